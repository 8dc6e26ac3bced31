//! Writing several files as one.
//!
//! Both contents of every file are staged first, so nothing that can fail for want of room comes after
//! a file is touched. A journal then says what is about to change, and lets a later process undo it.

mod disk;
mod error;
mod journal;
mod staging;
mod undo;

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use self::disk::Lock;
pub use self::error::WriteError;
use self::journal::{Entry, Journal, digest};
use self::staging::{STAGING, Staging};
pub(crate) use self::undo::{check_whole, restore};
use super::changes::Change;

pub(super) fn all_or_none(root: &Path, files: &BTreeMap<String, Change>) -> Result<(), WriteError> {
    let _lock = Lock::take(root)?;
    undo::leftovers(root)?;
    let check_all = || {
        files
            .iter()
            .try_for_each(|(path, change)| check(root, path, change))
    };
    check_all()?;
    let staging = Staging::create(root).map_err(|cause| WriteError::io(STAGING, cause))?;
    let written = stage(root, &staging, files).and_then(|journal| {
        check_all()?;
        journal
            .save(&staging)
            .map_err(|cause| WriteError::io(STAGING, cause))?;
        commit(root, &staging, &journal)
    });
    if written.is_err() {
        undo::leftovers(root)?;
    } else {
        // The files are written whether or not this works, and the next write tries again.
        let _ = staging.remove();
    }
    written
}

fn check(root: &Path, path: &str, change: &Change) -> Result<(), WriteError> {
    if !disk::is_plain_path(root, path) {
        return Err(WriteError::Outside(path.to_owned()));
    }
    let target = root.join(path);
    match (&change.before, fs::symlink_metadata(&target)) {
        (_, Err(cause)) if cause.kind() != io::ErrorKind::NotFound => {
            Err(WriteError::io(path, cause))
        }
        (None, Err(_)) => Ok(()),
        (None, Ok(_)) => Err(WriteError::Exists(path.to_owned())),
        (Some(_), Ok(found)) if found.permissions().readonly() => {
            Err(WriteError::ReadOnly(path.to_owned()))
        }
        (Some(before), Ok(found))
            if found.is_file() && fs::read(&target).is_ok_and(|now| now == *before) =>
        {
            Ok(())
        }
        (Some(_), _) => Err(WriteError::Changed(path.to_owned())),
    }
}

fn stage(
    root: &Path,
    staging: &Staging,
    files: &BTreeMap<String, Change>,
) -> Result<Journal, WriteError> {
    // Files that gain text go first: if the process is killed, what moves is there twice, never lost.
    let mut ordered: Vec<_> = files.iter().collect();
    let size = |content: &Option<Vec<u8>>| content.as_ref().map(Vec::len);
    ordered.sort_by_key(|(_, change)| {
        (
            change.before.is_some(),
            size(&change.after) < size(&change.before),
        )
    });
    let mut journal = Journal::new();
    for (number, (path, change)) in ordered.into_iter().enumerate() {
        stage_file(&root.join(path), staging, number, change)
            .map_err(|cause| WriteError::io(path, cause))?;
        let holders = wavegraph_source::path::ancestors(path).skip(1);
        let absent = holders.take_while(|holder| !root.join(holder).exists());
        journal.directories.extend(absent.map(str::to_owned));
        journal.files.push(Entry {
            path: path.clone(),
            before: change.before.as_deref().map(digest),
            after: change.after.as_deref().map(digest),
        });
    }
    Ok(journal)
}

fn stage_file(target: &Path, staging: &Staging, number: usize, change: &Change) -> io::Result<()> {
    let like = change
        .before
        .is_some()
        .then(|| fs::metadata(target))
        .transpose()?;
    if let Some(before) = &change.before {
        disk::create(&staging.old_content(number), before, like.as_ref())?;
    }
    if let Some(after) = &change.after {
        disk::create(&staging.new_content(number), after, like.as_ref())?;
    }
    Ok(())
}

fn commit(root: &Path, staging: &Staging, journal: &Journal) -> Result<(), WriteError> {
    for directory in &journal.directories {
        fs::create_dir(root.join(directory)).map_err(|cause| WriteError::io(directory, cause))?;
    }
    for (number, entry) in journal.files.iter().enumerate() {
        let target = root.join(&entry.path);
        if entry.before.is_none() && target.symlink_metadata().is_ok() {
            return Err(WriteError::Exists(entry.path.clone()));
        }
        let changed = match entry.after {
            Some(_) => disk::replace(&staging.new_content(number), &target),
            None => fs::remove_file(&target),
        };
        changed.map_err(|cause| WriteError::io(&entry.path, cause))?;
    }
    Ok(())
}
