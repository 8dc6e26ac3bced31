//! Files whose content is not meant to be committed as it reads, or to be shown.

use std::fmt;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::{ReadError, Sources, path};

/// Why a file's content must not be copied or shown. It displays as what completes "PATH …".
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Privacy {
    /// The file itself is encrypted, by this tool. Any edit would break it.
    Encrypted(&'static str),
    /// Git commits it through this filter, as git-crypt and transcrypt arrange. Here it may be plain text.
    Filtered(String),
    Ignored,
    /// Fewer people may read it than the files around it.
    Mode,
}

impl fmt::Display for Privacy {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Privacy::Encrypted(tool) => write!(out, "is encrypted with {tool}"),
            Privacy::Filtered(filter) => {
                write!(out, "is committed through the Git filter `{filter}`")
            }
            Privacy::Ignored => out.write_str("is ignored by Git"),
            Privacy::Mode => out.write_str("is kept private by its mode"),
        }
    }
}

/// How the files of tools that encrypt them whole begin.
const ENCRYPTED_STARTS: [(&str, &str); 5] = [
    ("$ANSIBLE_VAULT;", "ansible-vault"),
    ("\0GITCRYPT", "git-crypt"),
    ("age-encryption.org/", "age"),
    ("-----BEGIN AGE ENCRYPTED FILE-----", "age"),
    ("-----BEGIN PGP MESSAGE-----", "PGP"),
];

/// Where SOPS puts its metadata in YAML, JSON (binary files too), dotenv and INI.
static SOPS_METADATA: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?m)^sops:|(^|[{,])\s*"?sops"?\s*:\s*\{|^sops_\w+=|^\[sops\]"#)
        .expect("the pattern is valid")
});

/// The tool that encrypted `text`, if one did.
pub fn encrypted_with(text: &str) -> Option<&'static str> {
    // Chart values may have a key called `sops` too, but nothing that SOPS wrote under it.
    if (text.contains("ENC[") || text.contains("lastmodified")) && SOPS_METADATA.is_match(text) {
        return Some("SOPS");
    }
    ENCRYPTED_STARTS
        .iter()
        .find(|(start, _)| text.starts_with(start))
        .map(|(_, tool)| *tool)
}

impl Sources {
    /// Whether Git would leave this file or directory out of a commit. It need not exist; then it
    /// counts as a file. What Git tracks is not ignored, whatever the patterns say.
    pub fn is_ignored_by_git(&self, path: &str) -> bool {
        let (top, inside) = split_top(path);
        let read = |file: &str| self.text_or_nothing(&path::child(top, file));
        self.git_rules(top)
            .ignores(inside, self.is_directory(path), &read)
    }

    /// Why the file at `path`, or the one that it links to, is private. It need not exist.
    pub fn privacy(&self, path: &str) -> Option<Privacy> {
        let real = self
            .resolve(path)
            .map_or_else(|_| path.to_owned(), |(real, _)| real);
        let tool = match self.file(&real) {
            Ok(file) => encrypted_with(&file.text),
            Err(error) => (error == ReadError::Locked).then_some("git-crypt"),
        };
        if let Some(tool) = tool {
            return Some(Privacy::Encrypted(tool));
        }
        if let Some(filter) = self.git_filter(&real) {
            return Some(Privacy::Filtered(filter));
        }
        if self.is_ignored_by_git(path) || self.is_ignored_by_git(&real) {
            return Some(Privacy::Ignored);
        }
        self.is_private_by_mode(&real).then_some(Privacy::Mode)
    }

    /// A filter can have any name, so each counts but that of Git LFS, which hides nothing.
    fn git_filter(&self, file: &str) -> Option<String> {
        let (top, inside) = split_top(file);
        let read = |file: &str| self.text_or_nothing(&path::child(top, file));
        self.git_rules(top)
            .filter(inside, &read)
            .filter(|filter| filter != "lfs")
    }

    /// Under a strict umask every file is closed to others, so a mode counts only beside a more open one.
    fn is_private_by_mode(&self, file: &str) -> bool {
        let Some(own) = self.place_on_disk(file).and_then(|place| readers(&place)) else {
            return false;
        };
        let is_more_open = |other: u32| other & !own != 0;
        if !is_more_open(GROUP_AND_OTHERS_READ) {
            return false;
        }
        match self
            .git_rules(path::top(file))
            .own_file()
            .and_then(|usual| readers(&usual))
        {
            Some(usual) => is_more_open(usual),
            None => {
                let places = self
                    .all_files()
                    .iter()
                    .filter_map(|other| self.place_on_disk(other));
                places.filter_map(|place| readers(&place)).any(is_more_open)
            }
        }
    }

    fn text_or_nothing(&self, file: &str) -> String {
        self.file(file)
            .map(|file| file.text.clone())
            .unwrap_or_default()
    }
}

/// The top of the tree that holds `path`, and the way from there.
fn split_top(path: &str) -> (&str, &str) {
    let top = path::top(path);
    (top, path[top.len()..].trim_start_matches('/'))
}

const GROUP_AND_OTHERS_READ: u32 = 0o044;

/// The bits of a file's mode that let others than its owner read it.
#[cfg(unix)]
fn readers(file: &Path) -> Option<u32> {
    use std::os::unix::fs::MetadataExt;
    let found = file
        .symlink_metadata()
        .ok()
        .filter(std::fs::Metadata::is_file)?;
    Some(found.mode() & GROUP_AND_OTHERS_READ)
}

#[cfg(not(unix))]
fn readers(_: &Path) -> Option<u32> {
    None
}

#[cfg(test)]
mod tests;
