//! The directory that holds a write's files until they take their places.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// Its name, at the top of the repository.
pub(super) const STAGING: &str = ".wavegraph-write";
const JOURNAL: &str = "journal";
const GITIGNORE: &str = ".gitignore";

pub(super) struct Staging(PathBuf);

impl Staging {
    /// It may hold copies of private files, so only its owner can enter it and Git ignores it.
    pub(super) fn create(root: &Path) -> io::Result<Staging> {
        let staging = Staging(root.join(STAGING));
        let mut builder = fs::DirBuilder::new();
        builder.recursive(false);
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.create(&staging.0)?;
        if let Err(cause) = fs::write(staging.0.join(GITIGNORE), "*\n") {
            let _ = staging.remove();
            return Err(cause);
        }
        Ok(staging)
    }

    /// The one in `root`. A link of that name is none, since it may lead anywhere.
    pub(super) fn find(root: &Path) -> Option<Staging> {
        let place = root.join(STAGING);
        place
            .symlink_metadata()
            .is_ok_and(|found| found.is_dir())
            .then_some(Staging(place))
    }

    /// The directory whose write `file` is the journal of, if it is one.
    pub(super) fn written_directory(file: &str) -> Option<&str> {
        file.strip_suffix(JOURNAL)?
            .strip_suffix('/')?
            .strip_suffix(STAGING)?
            .strip_suffix('/')
    }

    pub(super) fn path(&self) -> &Path {
        &self.0
    }

    pub(super) fn journal(&self) -> PathBuf {
        self.0.join(JOURNAL)
    }

    /// `number` is the file's place in the journal. No reader takes these names for manifests.
    pub(super) fn old_content(&self, number: usize) -> PathBuf {
        self.0.join(format!("{number}.old"))
    }

    pub(super) fn new_content(&self, number: usize) -> PathBuf {
        self.0.join(format!("{number}.new"))
    }

    /// The journal goes first, since it is wrong without the copies, and what hides them from Git last.
    pub(super) fn remove(&self) -> io::Result<()> {
        let entries = fs::read_dir(&self.0)?.map(|entry| Ok(entry?.file_name()));
        let mut names = entries.collect::<io::Result<Vec<_>>>()?;
        names.sort_by_key(|name| (name != JOURNAL, name == GITIGNORE));
        for name in names {
            fs::remove_file(self.0.join(name))?;
        }
        fs::remove_dir(&self.0)
    }
}
