//! Proposed contents for files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use similar::TextDiff;

use super::write::{self, WriteError};
use crate::source::{Encoding, Sources};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Change {
    /// The content that was read; `None` for a new file.
    pub(super) before: Option<Vec<u8>>,
    /// `None` deletes the file.
    pub(super) after: Option<Vec<u8>>,
}

/// Changes to the files of a repository. Nothing on disk changes until [`Changes::write`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Changes {
    directory: Option<PathBuf>,
    files: BTreeMap<String, Change>,
}

impl Changes {
    pub(crate) fn new(sources: &Sources) -> Changes {
        Changes { directory: sources.directory().map(Path::to_owned), files: BTreeMap::new() }
    }

    /// Records that `path` goes from `before` to `after`, where `None` is no file.
    pub(crate) fn record(&mut self, path: String, before: Option<Vec<u8>>, after: Option<Vec<u8>>) {
        let before = self.files.remove(&path).map_or(before, |earlier| earlier.before);
        if before != after {
            self.files.insert(path, Change { before, after });
        }
    }

    /// These changes, followed by some that were made to their result.
    pub(crate) fn then(mut self, later: Changes) -> Changes {
        self.directory = self.directory.or(later.directory);
        later.files.into_iter().for_each(|(path, change)| self.record(path, change.before, change.after));
        self
    }

    /// The new contents, for `Sources::with_edits`. A deleted file is empty.
    pub(crate) fn contents(&self) -> Vec<(String, Vec<u8>)> {
        self.files
            .iter()
            .map(|(path, change)| (path.clone(), change.after.clone().unwrap_or_default()))
            .collect()
    }

    /// Whether there is nothing to change.
    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    /// The files that would be changed, added or deleted, from the top of the repository, sorted.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    /// The changes as a unified diff.
    pub fn diff(&self) -> String {
        let mut diff = String::new();
        for (path, change) in &self.files {
            let side = |prefix, content: &Option<Vec<u8>>| match content {
                Some(bytes) => (format!("{prefix}/{path}"), shown(bytes)),
                None => ("/dev/null".to_owned(), String::new()),
            };
            let ((old_name, old), (new_name, new)) = (side("a", &change.before), side("b", &change.after));
            diff += &TextDiff::from_lines(&old, &new).unified_diff().header(&old_name, &new_name).to_string();
        }
        diff
    }

    /// Writes every file, or none.
    ///
    /// It refuses if a file has changed since it was read, is read-only, or would be new but exists.
    /// Each file is replaced in one step and keeps its permissions, so whatever interrupts this
    /// leaves every file whole.
    pub fn write(&self) -> Result<(), WriteError> {
        if self.is_empty() {
            return Ok(());
        }
        write::all_or_none(self.directory.as_deref().ok_or(WriteError::NotOnDisk)?, &self.files)
    }
}

/// A UTF-8 byte-order mark stays, so that the diff applies.
fn shown(bytes: &[u8]) -> String {
    String::from_utf8(bytes.to_vec()).unwrap_or_else(|error| Encoding::decode(error.into_bytes()).0)
}
