//! Writing several files as one: all that can fail for want of room happens before any is touched.

use std::collections::BTreeMap;
use std::fs::{self, Metadata};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use tempfile::TempPath;

use super::changes::Change;

/// Why changes were not written. The files are as they were.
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
    /// The system refused.
    #[error("cannot write {path}, so nothing was written: {cause}")]
    Io {
        /// The file, from the top of the repository.
        path: String,
        /// The system's reason.
        cause: io::Error,
    },
}

/// One change, with both its contents on disk beside the file.
struct Staged<'a> {
    path: &'a str,
    target: PathBuf,
    old: Option<TempPath>,
    new: Option<TempPath>,
}

pub(super) fn all_or_none(root: &Path, files: &BTreeMap<String, Change>) -> Result<(), WriteError> {
    let check_all = || files.iter().try_for_each(|(path, change)| check(root, path, change));
    check_all()?;
    // Files that gain text go first: if the process is killed, what moves is there twice, never lost.
    let mut ordered: Vec<_> = files.iter().collect();
    let size = |content: &Option<Vec<u8>>| content.as_ref().map(Vec::len);
    ordered.sort_by_key(|(_, change)| (change.before.is_some(), size(&change.after) < size(&change.before)));
    let mut directories = Vec::new();
    let staged: Result<Vec<Staged>, WriteError> = ordered
        .into_iter()
        .map(|(path, change)| {
            stage(root, path, change, &mut directories).map_err(|cause| failed(path, cause))
        })
        .collect();
    let result = staged.and_then(|staged| check_all().and_then(|()| commit(staged)));
    if result.is_err() {
        directories.iter().rev().for_each(|directory| drop(fs::remove_dir(directory)));
    }
    result
}

fn failed(path: &str, cause: io::Error) -> WriteError {
    WriteError::Io { path: path.to_owned(), cause }
}

fn check(root: &Path, path: &str, change: &Change) -> Result<(), WriteError> {
    let target = root.join(path);
    let is_plain =
        |part: Component| matches!(part, Component::Normal(name) if !name.eq_ignore_ascii_case(".git"));
    let mut holders = target.ancestors().skip(1).take_while(|holder| *holder != root);
    if !Path::new(path).components().all(is_plain) || holders.any(Path::is_symlink) {
        return Err(WriteError::Outside(path.to_owned()));
    }
    match (&change.before, fs::symlink_metadata(&target)) {
        (_, Err(cause)) if cause.kind() != io::ErrorKind::NotFound => Err(failed(path, cause)),
        (None, Err(_)) => Ok(()),
        (None, Ok(_)) => Err(WriteError::Exists(path.to_owned())),
        (Some(_), Ok(found)) if found.permissions().readonly() => Err(WriteError::ReadOnly(path.to_owned())),
        (Some(before), Ok(found)) if found.is_file() && fs::read(&target).is_ok_and(|now| now == *before) => {
            Ok(())
        }
        (Some(_), _) => Err(WriteError::Changed(path.to_owned())),
    }
}

fn stage<'a>(root: &Path, path: &'a str, change: &Change, made: &mut Vec<PathBuf>) -> io::Result<Staged<'a>> {
    let target = root.join(path);
    let absent: Vec<&Path> = target.ancestors().skip(1).take_while(|holder| !holder.exists()).collect();
    for directory in absent.into_iter().rev() {
        fs::create_dir(directory)?;
        made.push(directory.to_owned());
    }
    let like = change.before.is_some().then(|| fs::metadata(&target)).transpose()?;
    let beside = |content: &Option<Vec<u8>>| {
        content
            .as_ref()
            .map(|bytes| temporary(target.parent().unwrap_or(root), bytes, like.as_ref()))
            .transpose()
    };
    Ok(Staged { path, old: beside(&change.before)?, new: beside(&change.after)?, target })
}

fn temporary(directory: &Path, bytes: &[u8], like: Option<&Metadata>) -> io::Result<TempPath> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".wavegraph-").suffix(".tmp");
    #[cfg(unix)]
    if like.is_none() {
        let mode = if bytes.starts_with(b"#!") { 0o777 } else { 0o666 };
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(mode));
    }
    let mut file = builder.tempfile_in(directory)?;
    file.as_file_mut().write_all(bytes)?;
    if let Some(like) = like {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only a privileged user may give a file away; for any other, it becomes theirs.
            drop(fchown(file.as_file(), Some(like.uid()), Some(like.gid())));
        }
        file.as_file().set_permissions(like.permissions())?;
    }
    file.as_file().sync_all()?;
    Ok(file.into_temp_path())
}

fn commit(staged: Vec<Staged>) -> Result<(), WriteError> {
    let mut done: Vec<(PathBuf, Option<TempPath>)> = Vec::new();
    for Staged { path, target, old, new } in staged {
        let result = match new {
            Some(new) if old.is_some() => new.persist(&target).map_err(io::Error::from),
            Some(new) => new.persist_noclobber(&target).map_err(io::Error::from),
            None => fs::remove_file(&target),
        };
        if let Err(cause) = result {
            done.into_iter().rev().for_each(|(target, old)| restore(&target, old));
            return Err(failed(path, cause));
        }
        done.push((target, old));
    }
    Ok(())
}

fn restore(target: &Path, old: Option<TempPath>) {
    match old {
        // If even this fails, the copy stays beside the file.
        Some(old) => drop(old.persist(target).map_err(|error| error.path.keep())),
        None => drop(fs::remove_file(target)),
    }
}
