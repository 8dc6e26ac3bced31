//! Single steps on the file system.

use std::fs::{self, File, Metadata, TryLockError};
use std::io::{self, Write};
use std::path::{Component, Path};

use super::{STAGING, WriteError};

/// Keeps two writers apart. The system releases it when its process dies, so it cannot go stale.
pub(super) struct Lock(Option<File>);

impl Lock {
    /// Where a directory cannot be locked, as on Windows and some network file systems, this does nothing.
    pub(super) fn take(root: &Path) -> Result<Lock, WriteError> {
        let directory = File::open(root).ok();
        match directory.as_ref().map(File::try_lock) {
            Some(Err(TryLockError::WouldBlock)) => Err(WriteError::Busy),
            _ => Ok(Lock(directory)),
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing would not do while a child process that is just starting holds the file too.
        let _ = self.0.as_ref().map(File::unlock);
    }
}

/// Whether `path` leads to a place in `root`, through no link and into no tool's own directory.
pub(super) fn is_plain_path(root: &Path, path: &str) -> bool {
    let is_plain = |part: Component| match part {
        Component::Normal(name) => {
            !name.eq_ignore_ascii_case(".git") && !name.eq_ignore_ascii_case(STAGING)
        }
        _ => false,
    };
    let target = root.join(path);
    let mut holders = target
        .ancestors()
        .skip(1)
        .take_while(|holder| *holder != root);
    !path.is_empty() && Path::new(path).components().all(is_plain) && !holders.any(Path::is_symlink)
}

/// Makes a new file with the owner and mode of `like`, or else the usual ones.
pub(super) fn create(place: &Path, bytes: &[u8], like: Option<&Metadata>) -> io::Result<()> {
    let mut options = File::options();
    options.write(true).create_new(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(
        &mut options,
        if bytes.starts_with(b"#!") {
            0o777
        } else {
            0o666
        },
    );
    fill(&options.open(place)?, bytes, like)
}

fn fill(mut file: &File, bytes: &[u8], like: Option<&Metadata>) -> io::Result<()> {
    file.write_all(bytes)?;
    if let Some(like) = like {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only a privileged user may give a file away; for any other, it becomes theirs.
            let _ = fchown(file, Some(like.uid()), Some(like.gid()));
        }
        file.set_permissions(like.permissions())?;
    }
    file.sync_all()
}

/// Moves a staged file to its place, which holds the old content or the new at every moment.
pub(super) fn replace(staged: &Path, target: &Path) -> io::Result<()> {
    match fs::rename(staged, target) {
        // Another file system is mounted inside the repository.
        Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {
            let beside =
                tempfile::NamedTempFile::with_prefix_in(".wavegraph-", target.with_file_name(""))?;
            fill(
                beside.as_file(),
                &fs::read(staged)?,
                Some(&fs::metadata(staged)?),
            )?;
            beside.persist(target)?;
            fs::remove_file(staged)
        }
        result => result,
    }
}
