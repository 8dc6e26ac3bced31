//! Proposed contents for files.

use std::collections::BTreeMap;
use std::fmt;
use std::panic::AssertUnwindSafe;
use std::path::Path;
use std::sync::Arc;

use wavegraph_source::Sources;

use super::diff;
use super::write::{self, WriteError};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Change {
    /// The content that was read; `None` for a new file.
    pub(super) before: Option<Vec<u8>>,
    /// `None` deletes the file.
    pub(super) after: Option<Vec<u8>>,
}

/// The repository that changes were made from, which tells where they go and what in them is secret.
/// Its caches survive a panic.
#[derive(Clone, Default)]
struct Origin(Option<Arc<AssertUnwindSafe<Sources>>>);

impl Origin {
    fn directory(&self) -> Option<&Path> {
        self.0.as_ref()?.directory()
    }
}

impl PartialEq for Origin {
    fn eq(&self, other: &Origin) -> bool {
        self.directory() == other.directory()
    }
}

impl Eq for Origin {}

impl fmt::Debug for Origin {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.directory().fmt(out)
    }
}

/// Changes to the files of a repository. Nothing on disk changes until [`Changes::write`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Changes {
    origin: Origin,
    files: BTreeMap<String, Change>,
}

impl Changes {
    pub(crate) fn new(sources: &Sources) -> Changes {
        let origin = Origin(Some(Arc::new(AssertUnwindSafe(sources.unread()))));
        Changes {
            origin,
            files: BTreeMap::new(),
        }
    }

    /// Records that `path` goes from `before` to `after`, where `None` is no file.
    pub(crate) fn record(&mut self, path: String, before: Option<Vec<u8>>, after: Option<Vec<u8>>) {
        let before = self
            .files
            .remove(&path)
            .map_or(before, |earlier| earlier.before);
        if before != after {
            self.files.insert(path, Change { before, after });
        }
    }

    /// These changes, followed by some that were made to their result.
    pub(crate) fn then(mut self, later: Changes) -> Changes {
        self.origin = Origin(self.origin.0.or(later.origin.0));
        later
            .files
            .into_iter()
            .for_each(|(path, change)| self.record(path, change.before, change.after));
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

    /// The changes as a unified diff, which shows no secret values and nothing of a private file.
    ///
    /// Such lines are left out of the context. If one of them changes, it is masked; the first line
    /// then says so, and the diff cannot be applied.
    pub fn diff(&self) -> String {
        self.origin
            .0
            .as_ref()
            .map(|sources| diff::render(sources, &self.files))
            .unwrap_or_default()
    }

    /// Writes every file, or none.
    ///
    /// It refuses if a file has changed since it was read, is read-only, or would be new but exists.
    /// Each file is replaced in one step and keeps its permissions.
    ///
    /// Signals are left to the program. If one ends it during this call, loading the repository
    /// fails until [`Loader::restore`](crate::Loader::restore) has undone the write.
    pub fn write(&self) -> Result<(), WriteError> {
        if self.is_empty() {
            return Ok(());
        }
        write::all_or_none(
            self.origin.directory().ok_or(WriteError::NotOnDisk)?,
            &self.files,
        )
    }
}
