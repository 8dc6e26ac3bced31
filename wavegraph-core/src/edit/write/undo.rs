//! Noticing a write that stopped halfway, and undoing it.
//!
//! It is undone and not finished, so that running its command again gives what the first run would have.

use std::path::Path;
use std::{fs, io};

use wavegraph_source::Sources;

use super::journal::{Entry, Journal, content_at, digest};
use super::{Lock, STAGING, Staging, WriteError, disk};

/// How far a write got with one file.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Untouched,
    Written,
    /// Written, and changed by somebody since.
    Edited,
}

fn progress(root: &Path, staging: &Staging, number: usize, entry: &Entry) -> Progress {
    let now = content_at(&root.join(&entry.path))
        .ok()
        .map(|content| content.as_deref().map(digest));
    if now.as_ref() == Some(&entry.after) {
        return Progress::Written;
    }
    let is_still_to_come = entry.after.is_none() || staging.new_content(number).exists();
    if is_still_to_come || now.as_ref() == Some(&entry.before) {
        Progress::Untouched
    } else {
        Progress::Edited
    }
}

fn progress_of_all(root: &Path, staging: &Staging, journal: &Journal) -> Vec<Progress> {
    journal
        .files
        .iter()
        .enumerate()
        .map(|(number, entry)| progress(root, staging, number, entry))
        .collect()
}

/// The error for what only a person can settle.
fn unfinished(staging: &Staging, cause: &str) -> WriteError {
    WriteError::Unfinished(format!(
        "a write stopped halfway and cannot be undone, since {cause}; check the files with `git status`, \
         then delete {}, where the journal lists them and N.old is the earlier content of file N, from 0",
        staging.path().display()
    ))
}

fn load(root: &Path, staging: &Staging) -> Result<Option<Journal>, WriteError> {
    Journal::load(root, staging)
        .map_err(|cause| unfinished(staging, &format!("its journal {cause}")))
}

/// Fails if a write has left some of the repository's files new and others old. It changes nothing.
/// That write may have been made from a directory above or below this one.
pub(crate) fn check_whole(sources: &Sources) -> Result<(), WriteError> {
    let Some(top) = sources.directory() else {
        return Ok(());
    };
    let files = sources.files_with_ignored();
    let below = files
        .iter()
        .filter_map(|file| Staging::written_directory(file));
    for root in top
        .ancestors()
        .map(Path::to_owned)
        .chain(below.map(|directory| top.join(directory)))
    {
        let Some(staging) = Staging::find(&root) else {
            continue;
        };
        let journal = match load(&root, &staging) {
            Ok(Some(journal)) => journal,
            Err(error) if root.starts_with(top) => return Err(error),
            // What cannot be read in a directory above may be anybody's.
            _ => continue,
        };
        let progress = progress_of_all(&root, &staging, &journal);
        let touched = progress
            .iter()
            .filter(|file| **file != Progress::Untouched)
            .count();
        let concerns_us = journal
            .files
            .iter()
            .any(|entry| root.join(&entry.path).starts_with(top));
        if concerns_us && touched > 0 && touched < progress.len() {
            return Err(WriteError::Unfinished(format!(
                "a write stopped halfway, after {touched} of {} files; run `wavegraph restore` in {} to undo it",
                progress.len(),
                root.display()
            )));
        }
    }
    Ok(())
}

/// Undoes a write in `root` that stopped halfway, and returns the files that it put back.
pub(crate) fn restore(root: &Path) -> Result<Vec<String>, WriteError> {
    let _lock = Lock::take(root)?;
    leftovers(root)
}

/// As `restore`, for a caller that holds the lock. A write that got through all its files stays.
pub(super) fn leftovers(root: &Path) -> Result<Vec<String>, WriteError> {
    let Some(staging) = Staging::find(root) else {
        return Ok(Vec::new());
    };
    let mut restored = Vec::new();
    if let Some(journal) = load(root, &staging)? {
        let progress = progress_of_all(root, &staging, &journal);
        if progress.contains(&Progress::Untouched) {
            restored = undo(root, &staging, &journal, &progress)?;
        }
    }
    staging
        .remove()
        .map_err(|cause| WriteError::io(STAGING, cause))?;
    Ok(restored)
}

/// All files or none here too: with one left as it is, an object that moved could be lost.
fn undo(
    root: &Path,
    staging: &Staging,
    journal: &Journal,
    progress: &[Progress],
) -> Result<Vec<String>, WriteError> {
    let mut written = Vec::new();
    for (number, (entry, progress)) in journal.files.iter().zip(progress).enumerate() {
        let path = &entry.path;
        let kept = || {
            content_at(&staging.old_content(number))
                .ok()
                .flatten()
                .as_deref()
                .map(digest)
        };
        match progress {
            Progress::Untouched => {}
            Progress::Edited => {
                return Err(unfinished(
                    staging,
                    &format!("{path:?} has been edited since"),
                ));
            }
            Progress::Written if kept() == entry.before => written.push((number, entry)),
            Progress::Written => {
                return Err(unfinished(
                    staging,
                    &format!("its copy of {path:?} is damaged"),
                ));
            }
        }
    }
    for &(number, entry) in written.iter().rev() {
        put_back(root, staging, number, entry).map_err(|cause| {
            unfinished(
                staging,
                &format!("{:?} cannot be put back: {cause}", entry.path),
            )
        })?;
    }
    for directory in journal.directories.iter().rev() {
        // One that somebody has put a file in stays.
        let _ = fs::remove_dir(root.join(directory));
    }
    let mut paths: Vec<_> = written
        .into_iter()
        .map(|(_, entry)| entry.path.clone())
        .collect();
    paths.sort();
    Ok(paths)
}

fn put_back(root: &Path, staging: &Staging, number: usize, entry: &Entry) -> io::Result<()> {
    let target = root.join(&entry.path);
    match entry.before {
        Some(_) => disk::replace(&staging.old_content(number), &target),
        None => fs::remove_file(target),
    }
}
