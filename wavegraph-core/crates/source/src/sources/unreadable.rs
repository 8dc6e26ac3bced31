//! What could not be read, and why. `Sources` remembers it all, so that none of it passes for empty.

use super::{Sources, read, write};
use crate::manifest::Problem;
use crate::{Span, limits, path};

/// Why a path could not be read. Each message completes "PATH …".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReadError {
    #[error("does not exist")]
    Missing,
    #[error("is a directory, not a file")]
    Directory,
    #[error("is a link that leaves the repository")]
    Outside,
    #[error(
        "passes through more than {} symbolic links, the limit",
        limits::LINK_HOPS
    )]
    LinkLoop,
    #[error(
        "reaches more than {} files through symbolic links, the limit",
        limits::LINKED_FILES
    )]
    TooManyLinked,
    #[error("is larger than {} MiB, the limit for one file", limits::FILE_SIZE >> 20)]
    TooLarge,
    #[error("cannot be read: {0}")]
    Unreadable(String),
}

/// A file or directory that exists, and whose content is unknown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unreadable {
    pub path: String,
    pub error: ReadError,
}

impl Unreadable {
    /// The blind spot of a render that wanted this content because of the text at `span`.
    pub fn problem(&self, sources: &Sources, span: Span) -> Problem {
        let message = format!("{} {}", sources.shown(&self.path), self.error);
        Problem::unread(message, span)
    }
}

impl Sources {
    /// Every file and directory that was asked for so far and could not be read, sorted by path.
    /// What Git ignores is left out, since no engine would get it.
    pub fn unreadable(&self) -> Vec<Unreadable> {
        // A copy, because asking Git's rules reads files, which may add to the record.
        let recorded = read(&self.unreadable).clone();
        let mut found = Vec::new();
        for (path, error) in recorded {
            let is_gits_own = path::within(".git", &path).is_some();
            if is_gits_own || !self.is_ignored_by_git(&path) {
                found.push(Unreadable { path, error });
            }
        }
        found
    }

    pub(crate) fn record_unreadable(&self, path: &str, error: &ReadError) {
        write(&self.unreadable).insert(path.to_owned(), error.clone());
    }
}
