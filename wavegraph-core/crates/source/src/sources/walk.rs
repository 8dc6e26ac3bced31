//! Listing directories, and walking trees depth first.

use std::sync::Arc;

use rayon::prelude::*;

use super::{ReadError, Sources, Unreadable, read, write};
use crate::{EntryKind, SourceFile, TreeEntry, limits, path};

/// Directories that hold tools' own data, never a platform.
const TOOL_DIRECTORIES: [&str; 7] = [
    ".git",
    ".terraform",
    ".terragrunt-cache",
    ".terragrunt-stack",
    ".venv",
    "node_modules",
    "__pycache__",
];

/// What a walk found, and where it could not look.
#[derive(Debug, Default)]
pub struct Walk {
    pub files: Vec<String>,
    pub unreadable: Vec<Unreadable>,
}

/// A directory that a walk is in the middle of.
struct OpenDirectory {
    path: String,
    entries: Arc<[TreeEntry]>,
    visited: usize,
}

impl Sources {
    /// A directory's entries, by name. A file, or a path that leads nowhere, has none.
    pub fn try_list(&self, directory: &str) -> Result<Arc<[TreeEntry]>, Unreadable> {
        let listed = match self.resolve(directory) {
            Ok((real, true)) => self.listing(&real),
            // A directory on the way there could not be listed.
            Err(error @ ReadError::Unreadable(_)) => Err(error),
            _ => return Ok(Arc::new([])),
        };
        listed.map_err(|error| Unreadable {
            path: directory.to_owned(),
            error,
        })
    }

    /// As `try_list`, for a search that has nobody to tell. A directory that cannot be listed is left
    /// for [`Sources::unreadable`].
    pub fn list(&self, directory: &str) -> Arc<[TreeEntry]> {
        self.try_list(directory).unwrap_or_default()
    }

    /// The files in and below `directory`, in the order of Go's `filepath.Walk`. Links to
    /// directories are left alone; other links count as files, so reading one may fail.
    pub fn try_walk(&self, directory: &str) -> Walk {
        self.walk_where(directory, |_, entry| {
            entry.kind == EntryKind::Directory && entry.name != ".git"
        })
    }

    /// The files of `try_walk`. Directories that cannot be listed are left for [`Sources::unreadable`].
    pub fn walk(&self, directory: &str) -> Vec<String> {
        self.try_walk(directory).files
    }

    /// As `try_walk`, but also through links to directories that do not hold the link.
    pub fn walk_through_links(&self, directory: &str) -> Result<Walk, ReadError> {
        let mut linked = 0;
        let walk = self.walk_where(directory, |inner, entry| {
            let Ok((real, _)) = self.resolve(inner) else {
                return false;
            };
            let Ok((holder, _)) = self.resolve(path::parent(inner)) else {
                return false;
            };
            if real != inner {
                linked += self.list(&real).len() + 1;
            }
            let is_loop = path::within(&real, &holder).is_some();
            linked <= limits::LINKED_FILES && entry.name != ".git" && !is_loop
        });
        if linked > limits::LINKED_FILES {
            return Err(ReadError::TooManyLinked);
        }
        Ok(walk)
    }

    /// A depth-first walk, with a stack of its own so that a deep tree cannot overflow the thread's.
    /// `enter` says whether to go into a directory.
    fn walk_where(&self, directory: &str, mut enter: impl FnMut(&str, &TreeEntry) -> bool) -> Walk {
        let mut walk = Walk::default();
        let mut stack = Vec::from_iter(self.open_directory(directory.to_owned(), &mut walk));
        while let Some(current) = stack.last_mut() {
            let Some(entry) = current.entries.get(current.visited) else {
                stack.pop();
                continue;
            };
            current.visited += 1;
            let inner = path::child(&current.path, &entry.name);
            let is_directory = match entry.kind {
                EntryKind::File => false,
                EntryKind::Directory => true,
                EntryKind::Link(_) => self.is_directory(&inner),
            };
            if !is_directory {
                walk.files.push(inner);
            } else if enter(&inner, entry) {
                stack.extend(self.open_directory(inner, &mut walk));
            }
        }
        walk
    }

    fn open_directory(&self, path: String, walk: &mut Walk) -> Option<OpenDirectory> {
        match self.try_list(&path) {
            Ok(entries) => Some(OpenDirectory {
                path,
                entries,
                visited: 0,
            }),
            Err(unreadable) => {
                walk.unreadable.push(unreadable);
                None
            }
        }
    }

    /// Every file that is the repository's own, for finding entry points. That leaves out tools'
    /// directories, what Git ignores, and other checkouts that lie inside this one.
    pub fn all_files(&self) -> &[String] {
        self.all_files.get_or_init(|| {
            let mut files = self
                .walk_where("", |directory, entry| {
                    entry.kind == EntryKind::Directory
                        && !TOOL_DIRECTORIES.contains(&entry.name.as_str())
                        && !self.is_checkout(directory)
                        && !self.is_ignored_by_git(directory)
                })
                .files;
            files.retain(|file| !self.is_ignored_by_git(file));
            files
        })
    }

    /// As `all_files`, but with what Git ignores and with other checkouts. It walks the tree afresh.
    pub fn files_with_ignored(&self) -> Vec<String> {
        self.walk_where("", |_, entry| {
            entry.kind == EntryKind::Directory && !TOOL_DIRECTORIES.contains(&entry.name.as_str())
        })
        .files
    }

    /// Whether `directory` is the top of a clone, a work tree or a submodule.
    fn is_checkout(&self, directory: &str) -> bool {
        self.list(directory)
            .iter()
            .any(|entry| entry.name == ".git")
    }

    /// The repository's YAML and JSON files whose text holds `marker`, each once. Those that cannot
    /// be read are left for [`Sources::unreadable`].
    pub fn manifests_mentioning(&self, marker: &str) -> Vec<Arc<SourceFile>> {
        if let Some(found) = read(&self.searches).get(marker) {
            return found.clone();
        }
        let finder = memchr::memmem::Finder::new(marker);
        let found: Vec<_> = self
            .all_files()
            .par_iter()
            .filter(|file| matches!(path::extension(file), "yaml" | "yml" | "json"))
            .filter_map(|file| self.file(file).ok().filter(|found| found.path == *file))
            .filter(|file| finder.find(file.text.as_bytes()).is_some())
            .collect();
        write(&self.searches).insert(marker.to_owned(), found.clone());
        found
    }

    /// As `manifests_mentioning`, but parsed already, which is quicker in parallel.
    pub fn parsed_manifests_mentioning(&self, marker: &str) -> Vec<Arc<SourceFile>> {
        let files = self.manifests_mentioning(marker);
        files.par_iter().for_each(|file| _ = file.yaml());
        files
    }
}
