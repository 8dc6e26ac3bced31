//! A Git revision as a tree of files, read without touching the work tree, and Git's rules for paths.

mod checkout;
mod config;
mod index;
mod patterns;
mod program;
mod rules;
#[cfg(test)]
mod tests;
mod url;

use std::io;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use self::program::Blobs;
pub(super) use self::rules::GitRules;
pub use self::url::GitUrl;
use super::{DiskTree, EntryKind, Tree, TreeEntry, path};

/// A directory of a work tree as it was at some revision.
///
/// What Git does not store (ignored files such as downloaded charts, submodules' content, `.git`)
/// is shown as it is today, so that it never looks like part of a change.
pub struct GitTree {
    listings: FxHashMap<String, Vec<TreeEntry>>,
    blob_ids: FxHashMap<String, String>,
    blobs: Mutex<Blobs>,
    today: DiskTree,
    /// Stored files that could not be read.
    lost: Mutex<Vec<String>>,
}

impl GitTree {
    /// `directory` may lie anywhere in a work tree, and need not have existed at `revision`.
    pub fn open(directory: &Path, revision: &str) -> io::Result<GitTree> {
        let today = DiskTree::open(directory)?;
        let commit = resolve(directory, revision)?;
        let mut tree = GitTree {
            listings: FxHashMap::from_iter([(String::new(), Vec::new())]),
            blob_ids: FxHashMap::default(),
            blobs: Mutex::new(Blobs::open(directory)?),
            today,
            lost: Mutex::default(),
        };
        let submodules = tree.add_stored(&program::records(
            directory,
            &["ls-tree", "-r", "-z", &commit],
        )?)?;
        let ignored = [
            "ls-files",
            "-z",
            "--others",
            "--ignored",
            "--exclude-standard",
            "--directory",
        ];
        let ignored = program::records(directory, &ignored)?;
        let unstored = ignored
            .iter()
            .chain(&submodules)
            .map(|file| file.trim_end_matches('/'));
        tree.add_unstored(unstored.chain([".git"]).collect())?;
        Ok(tree)
    }

    /// A file that was asked for and that the clone does not hold, as happens in a partial clone.
    pub fn lost_file(&self) -> Option<String> {
        self.lost
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .iter()
            .min()
            .cloned()
    }

    /// Takes in the output of `git ls-tree`, and returns the submodules.
    fn add_stored(&mut self, records: &[String]) -> io::Result<Vec<String>> {
        let mut submodules = Vec::new();
        for (about, file) in records.iter().filter_map(|record| record.split_once('\t')) {
            // A hand-made tree can hold names, such as `..`, that no checkout would.
            if path::join("", file).as_deref() != Some(file) {
                continue;
            }
            match about.split(' ').collect::<Vec<_>>()[..] {
                [_, "commit", _] => submodules.push(file.to_owned()),
                ["120000", _, id] => {
                    let target = String::from_utf8_lossy(&self.blob(file, id)?).into_owned();
                    self.add(file, EntryKind::Link(target));
                }
                [_, _, id] => {
                    self.blob_ids.insert(file.to_owned(), id.to_owned());
                    self.add(file, EntryKind::File);
                }
                _ => {}
            }
        }
        Ok(submodules)
    }

    /// Walks down from the top, so that no link on the way to one of `paths` is followed.
    fn add_unstored(&mut self, paths: FxHashSet<&str>) -> io::Result<()> {
        let holders: FxHashSet<&str> = paths
            .iter()
            .flat_map(|file| file.match_indices('/').map(|(slash, _)| &file[..slash]))
            .collect();
        let mut open = vec![String::new()];
        while let Some(directory) = open.pop() {
            for entry in self.today.list(&directory)? {
                let inner = path::child(&directory, &entry.name);
                if self.blob_ids.contains_key(&inner) {
                    continue;
                }
                if entry.kind == EntryKind::Directory && holders.contains(inner.as_str()) {
                    open.push(inner);
                } else if paths.contains(inner.as_str()) && !self.listings.contains_key(&inner) {
                    self.add(&inner, entry.kind);
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, mut file: &str, mut kind: EntryKind) {
        loop {
            let directory = path::parent(file);
            let entry = TreeEntry {
                name: path::file_name(file).into(),
                kind,
            };
            if let Some(entries) = self.listings.get_mut(directory) {
                return entries.push(entry);
            }
            self.listings.insert(directory.to_owned(), vec![entry]);
            (file, kind) = (directory, EntryKind::Directory);
        }
    }

    fn blob(&self, file: &str, id: &str) -> io::Result<Vec<u8>> {
        let bytes = self
            .blobs
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .read(id);
        bytes.map_err(|_| {
            self.lost
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .push(file.to_owned());
            io::Error::other(format!("this clone does not hold {file} at that revision"))
        })
    }
}

fn resolve(directory: &Path, revision: &str) -> io::Result<String> {
    if program::line(directory, &["rev-parse", "--is-inside-work-tree"])? != "true" {
        return Err(io::Error::other("the directory is not in a Git work tree"));
    }
    let verify = |name: &str| {
        program::line(
            directory,
            &["rev-parse", "--verify", "--end-of-options", name],
        )
    };
    // Two steps, because a suffix would become part of a revision such as `:/subject`.
    let commit = verify(revision).and_then(|id| verify(&format!("{id}^{{commit}}")));
    commit
        .ok()
        .filter(|id| id.bytes().all(|digit| digit.is_ascii_hexdigit()))
        .ok_or_else(|| {
            io::Error::other("Git knows no such commit; a shallow clone must fetch it first")
        })
}

impl Tree for GitTree {
    fn list(&self, directory: &str) -> io::Result<Vec<TreeEntry>> {
        self.listings
            .get(directory)
            .cloned()
            .map_or_else(|| self.today.list(directory), Ok)
    }

    fn read(&self, file: &str) -> io::Result<Vec<u8>> {
        match self.blob_ids.get(file) {
            Some(id) => self.blob(file, id),
            None => self.today.read(file),
        }
    }

    fn work_directory(&self) -> Option<&Path> {
        self.today.directory()
    }
}
