//! The record of a write in progress. A repository can hold a forged one, so it is checked when read.

use std::collections::BTreeSet;
use std::path::Path;
use std::{fs, io};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use wavegraph_source::limits;

use super::{Staging, disk};

const FORMAT_VERSION: u32 = 1;

#[derive(Deserialize, Serialize)]
pub(super) struct Journal {
    version: u32,
    /// The directories to make. Sorted, each comes before those in it.
    pub(super) directories: BTreeSet<String>,
    /// In the order of writing.
    pub(super) files: Vec<Entry>,
}

/// A file, with the digest of each of its contents. `None` is no file.
#[derive(Deserialize, Serialize)]
pub(super) struct Entry {
    pub(super) path: String,
    pub(super) before: Option<String>,
    pub(super) after: Option<String>,
}

pub(super) fn digest(content: &[u8]) -> String {
    format!("{:x}", Sha256::digest(content))
}

/// The content of a plain file, or `None` if nothing is there. Anything else is an error.
pub(super) fn content_at(place: &Path) -> io::Result<Option<Vec<u8>>> {
    match place.symlink_metadata() {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(cause),
        // An edit may take a file a little past the limit for reading it.
        Ok(found) if found.is_file() && found.len() <= 2 * limits::FILE_SIZE => {
            fs::read(place).map(Some)
        }
        Ok(_) => Err(io::Error::other("it is not a file that wavegraph wrote")),
    }
}

impl Journal {
    pub(super) fn new() -> Journal {
        Journal {
            version: FORMAT_VERSION,
            directories: BTreeSet::new(),
            files: Vec::new(),
        }
    }

    /// It appears whole or not at all.
    pub(super) fn save(&self, staging: &Staging) -> io::Result<()> {
        let draft = staging.journal().with_extension("draft");
        disk::create(&draft, &serde_json::to_vec_pretty(self)?, None)?;
        fs::rename(draft, staging.journal())
    }

    /// `None` if the write stopped before it touched a file, or after its last. An error completes "it …".
    pub(super) fn load(root: &Path, staging: &Staging) -> Result<Option<Journal>, String> {
        let content =
            content_at(&staging.journal()).map_err(|cause| format!("cannot be read: {cause}"))?;
        let Some(bytes) = content else {
            return Ok(None);
        };
        let damaged = |cause| format!("is damaged: {cause}");
        let json: serde_json::Value = serde_json::from_slice(&bytes).map_err(damaged)?;
        if json["version"] != FORMAT_VERSION {
            return Err(format!(
                "is not in format {FORMAT_VERSION}, the only one that this wavegraph reads"
            ));
        }
        let journal: Journal = serde_json::from_value(json).map_err(damaged)?;
        let mut paths = journal
            .files
            .iter()
            .map(|entry| &entry.path)
            .chain(&journal.directories);
        if let Some(path) = paths.find(|path| !disk::is_plain_path(root, path)) {
            return Err(format!(
                "names {path:?}, which is not a plain path inside the repository"
            ));
        }
        Ok(Some(journal))
    }
}
