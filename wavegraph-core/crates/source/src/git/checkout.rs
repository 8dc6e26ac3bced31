//! What a checkout says about a directory from outside it: in `.git`, and in the directories above.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::config::GitConfig;
use super::index::{self, Index};
use crate::{Encoding, path};

/// The Git work tree that a directory on disk lies in.
pub(super) struct Checkout {
    top: PathBuf,
    /// The way from `top` to the directory.
    pub(super) prefix: String,
    /// The `.git` directory, or a linked work tree's own part of it.
    own: PathBuf,
    /// The part that all work trees share.
    common: PathBuf,
}

impl Checkout {
    /// The checkout that `directory` is or lies in. The layout is in `gitrepository-layout(5)`.
    pub(super) fn around(directory: &Path) -> io::Result<Option<Checkout>> {
        let Some(top) = directory
            .ancestors()
            .find(|outer| outer.join(".git").exists())
        else {
            return Ok(None);
        };
        // In a linked work tree or a submodule, `.git` is a file that names the directory.
        let mut own = top.join(".git");
        if own.is_file() {
            own = gix_discover::path::from_gitdir_file(&own)
                .map_err(|_| io::Error::other("it does not name a Git directory"))?;
        }
        let pointer = own.join("commondir");
        let mut common = own.clone();
        // The library would wait for ever on a pipe.
        if pointer.is_file()
            && let Some(shared) = gix_discover::path::from_plain_file_relative_to_file(&pointer)
        {
            common = shared?;
        }
        let prefix = directory.strip_prefix(top).map_err(io::Error::other)?;
        Ok(Some(Checkout {
            top: top.to_owned(),
            prefix: prefix
                .to_string_lossy()
                .replace(std::path::MAIN_SEPARATOR, "/"),
            own,
            common,
        }))
    }

    /// The repository's settings, which all its work trees share.
    pub(super) fn config(&self) -> io::Result<GitConfig> {
        // A work tree that was copied without its clone names a directory that is not there.
        fs::metadata(&self.common)?;
        GitConfig::parse(&read_bytes(&self.common.join("config"))?)
    }

    /// The text of a file in `.git/info`.
    pub(super) fn info(&self, name: &str) -> String {
        read_patterns(&self.common.join("info").join(name))
    }

    /// The text of the file `name` in each directory above, outermost first, with that directory.
    pub(super) fn files_above(&self, name: &str) -> Vec<(String, String)> {
        let read = |outer: &str| {
            (
                outer.to_owned(),
                read_patterns(&self.top.join(outer).join(name)),
            )
        };
        let mut files: Vec<_> = path::ancestors(&self.prefix).skip(1).map(read).collect();
        files.reverse();
        files
    }

    /// What is tracked, by its path from `top`.
    pub(super) fn index(&self) -> Index {
        let is_sha256 = self.config().is_ok_and(|config| config.uses_sha256());
        let id_size = if is_sha256 { 32 } else { 20 };
        // Without an index, Git's patterns alone decide what is ignored, as before a first commit.
        let index = read_bytes(&self.own.join("index")).unwrap_or_default();
        index::read(&index, id_size).unwrap_or_default()
    }

    /// A file that Git wrote, whose mode shows what is usual here.
    pub(super) fn head(&self) -> PathBuf {
        self.own.join("HEAD")
    }
}

/// Nothing for what is absent, and for a pipe or a device, which might never end.
fn read_bytes(file: &Path) -> io::Result<Vec<u8>> {
    if file.is_file() {
        fs::read(file)
    } else {
        Ok(Vec::new())
    }
}

/// A file of patterns. Git too goes on without one that it cannot read.
pub(super) fn read_patterns(file: &Path) -> String {
    let (text, _) = Encoding::decode(read_bytes(file).unwrap_or_default());
    text
}
