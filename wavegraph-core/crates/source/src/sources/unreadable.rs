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
        "passes through a loop of symbolic links, or more than {} of them",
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
    #[error("is locked by git-crypt; run `git-crypt unlock` to have it read")]
    Locked,
    #[error("is only a Git LFS pointer; run `git lfs pull` to have it read")]
    LfsPointer,
    #[error("cannot be read: {0}")]
    Unreadable(String),
}

impl ReadError {
    /// Why `bytes` are not the file's content, or are too much of it.
    pub(super) fn of_content(bytes: &[u8]) -> Option<ReadError> {
        // From `docs/spec.md` of git-lfs.
        const LONGEST_POINTER: usize = 1024;
        let is_pointer = bytes.len() < LONGEST_POINTER
            && bytes.starts_with(b"version https://git-lfs.github.com/spec/")
            && memchr::memmem::find(bytes, b"\noid ").is_some();
        if bytes.starts_with(b"\0GITCRYPT\0") {
            Some(ReadError::Locked)
        } else if is_pointer {
            Some(ReadError::LfsPointer)
        } else {
            (bytes.len() as u64 > limits::FILE_SIZE).then_some(ReadError::TooLarge)
        }
    }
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
