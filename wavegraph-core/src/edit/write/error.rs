//! Why changes were not written.

use std::io;

/// Why changes were not written. This attempt left the files as they were, unless it says otherwise.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// The repository was read from memory or from a Git revision.
    #[error("the repository was not read from a directory, so there is nowhere to write")]
    NotOnDisk,
    /// This file is no longer what the changes were made from.
    #[error("{0} has changed since it was read, so nothing was written; run the command again")]
    Changed(String),
    /// Something lies at this path, where a new file would go.
    #[error("{0} exists already, so nothing was written")]
    Exists(String),
    /// This file is read-only.
    #[error("{0} is read-only, so nothing was written")]
    ReadOnly(String),
    /// This path leaves the repository, or passes through a symbolic link.
    #[error("{0} is not a plain path inside the repository, so nothing was written")]
    Outside(String),
    /// Another process is writing to the repository.
    #[error("another wavegraph is writing to this repository, so nothing was written")]
    Busy,
    /// A write stopped halfway and cannot be undone. The message says why, and what to do.
    #[error("{0}")]
    Unfinished(String),
    /// The system refused.
    #[error("cannot write {path}, so nothing was written: {cause}")]
    Io {
        /// The file, from the top of the repository.
        path: String,
        /// The system's reason.
        cause: io::Error,
    },
}

impl WriteError {
    pub(super) fn io(path: &str, cause: io::Error) -> WriteError {
        WriteError::Io {
            path: path.to_owned(),
            cause,
        }
    }
}
