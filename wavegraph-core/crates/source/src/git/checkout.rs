//! What a checkout says about a directory from outside it: in `.git`, and in the directories above.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::index;
use crate::path;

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
    pub(super) fn around(directory: &Path) -> Option<Checkout> {
        let top = directory
            .ancestors()
            .find(|outer| outer.join(".git").exists())?;
        let dot_git = top.join(".git");
        let own = match read_text(&dot_git).strip_prefix("gitdir:") {
            Some(elsewhere) => top.join(elsewhere.trim()),
            None => dot_git,
        };
        let prefix = directory.strip_prefix(top).ok()?.to_string_lossy();
        Some(Checkout {
            top: top.to_owned(),
            prefix: prefix.replace(std::path::MAIN_SEPARATOR, "/"),
            common: own.join(read_text(&own.join("commondir")).trim()),
            own,
        })
    }

    /// The text of a file in `.git/info`.
    pub(super) fn info(&self, name: &str) -> String {
        read_text(&self.common.join("info").join(name))
    }

    /// The text of the file `name` in each directory above, outermost first, with that directory.
    pub(super) fn files_above(&self, name: &str) -> Vec<(String, String)> {
        let read = |outer: &str| {
            (
                outer.to_owned(),
                read_text(&self.top.join(outer).join(name)),
            )
        };
        let mut files: Vec<_> = path::ancestors(&self.prefix).skip(1).map(read).collect();
        files.reverse();
        files
    }

    /// The tracked files, from `top`.
    pub(super) fn tracked_files(&self) -> BTreeSet<String> {
        let is_sha256 = |line: &str| line.contains("objectformat") && line.contains("sha256");
        let config = read_text(&self.common.join("config")).to_lowercase();
        let id_size = if config.lines().any(is_sha256) {
            32
        } else {
            20
        };
        index::tracked_files(&read_bytes(&self.own.join("index")), id_size).unwrap_or_default()
    }

    /// A file that Git wrote, whose mode shows what is usual here.
    pub(super) fn head(&self) -> PathBuf {
        self.own.join("HEAD")
    }
}

/// Nothing for what is absent, and for a pipe or a device, which might never end.
fn read_bytes(file: &Path) -> Vec<u8> {
    if file.is_file() {
        fs::read(file).unwrap_or_default()
    } else {
        Vec::new()
    }
}

pub(super) fn read_text(file: &Path) -> String {
    String::from_utf8_lossy(&read_bytes(file)).into_owned()
}
