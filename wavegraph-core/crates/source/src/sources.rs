//! Every file of one analysis. Each is read once and shared between threads.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::git::GitRules;
use super::{
    Encoding, EntryKind, FileId, Location, MemoryTree, SourceFile, Span, Tree, TreeEntry, limits,
    path,
};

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
        "passes through more than {} symbolic links, the limit",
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
    #[error("cannot be read: {0}")]
    Unreadable(String),
}

#[derive(Clone, Default)]
struct Files {
    by_id: Vec<Arc<SourceFile>>,
    by_path: FxHashMap<String, FileId>,
}

#[derive(Clone)]
struct Mount {
    label: String,
    tree: Arc<dyn Tree>,
}

pub struct Sources {
    tree: Arc<dyn Tree>,
    /// Proposed contents, which hide the tree's.
    edits: Vec<Arc<MemoryTree>>,
    mounts: RwLock<FxHashMap<String, Mount>>,
    listings: RwLock<FxHashMap<String, Arc<[TreeEntry]>>>,
    files: RwLock<Files>,
    all_files: OnceLock<Vec<String>>,
    /// By the top of each tree.
    git_rules: RwLock<FxHashMap<String, Arc<GitRules>>>,
}

fn read<T>(lock: &RwLock<T>) -> RwLockReadGuard<'_, T> {
    lock.read().unwrap_or_else(PoisonError::into_inner)
}

fn write<T>(lock: &RwLock<T>) -> RwLockWriteGuard<'_, T> {
    lock.write().unwrap_or_else(PoisonError::into_inner)
}

impl Sources {
    pub fn new(tree: Arc<dyn Tree>) -> Sources {
        Sources {
            tree,
            edits: Vec::new(),
            mounts: RwLock::default(),
            listings: RwLock::default(),
            files: RwLock::default(),
            all_files: OnceLock::new(),
            git_rules: RwLock::default(),
        }
    }

    pub fn in_memory<P: AsRef<str>, B: Into<Vec<u8>>>(
        files: impl IntoIterator<Item = (P, B)>,
    ) -> Sources {
        Sources::new(Arc::new(files.into_iter().collect::<MemoryTree>()))
    }

    /// The repository with some files replaced or added. Other files are not parsed again, and
    /// spans from `self` still resolve, to the text as it was.
    pub fn with_edits(&self, edits: Vec<(String, Vec<u8>)>) -> Sources {
        let mut files = read(&self.files).clone();
        let mut listings = read(&self.listings).clone();
        let mut git_rules = read(&self.git_rules).clone();
        for (file, _) in &edits {
            if path::file_name(file) == ".gitignore" {
                git_rules.clear();
            }
            files.by_path.remove(file);
            path::ancestors(file).for_each(|directory| _ = listings.remove(directory));
        }
        Sources {
            tree: self.tree.clone(),
            edits: [Arc::new(edits.into_iter().collect())]
                .into_iter()
                .chain(self.edits.clone())
                .collect(),
            mounts: RwLock::new(read(&self.mounts).clone()),
            listings: RwLock::new(listings),
            files: RwLock::new(files),
            all_files: OnceLock::new(),
            git_rules: RwLock::new(git_rules),
        }
    }

    /// The same repository with nothing read yet, which is cheap to keep.
    pub fn unread(&self) -> Sources {
        Sources {
            edits: self.edits.clone(),
            ..Sources::new(self.tree.clone())
        }
    }

    /// The repository's directory, if it was read from disk.
    pub fn directory(&self) -> Option<&Path> {
        self.tree.directory()
    }

    /// Adds another tree (a checkout, an archive) and returns the path of its top. `label` names it
    /// to people; `open` runs only the first time that a label is seen.
    pub fn mount<E>(
        &self,
        label: &str,
        open: impl FnOnce() -> Result<Arc<dyn Tree>, E>,
    ) -> Result<String, E> {
        let top = format!("/{}", label.replace('%', "%25").replace('/', "%2F"));
        if !read(&self.mounts).contains_key(&top) {
            let mount = Mount {
                label: label.to_owned(),
                tree: open()?,
            };
            write(&self.mounts).entry(top.clone()).or_insert(mount);
        }
        Ok(top)
    }

    /// `path` for people: a mounted tree goes by its label.
    pub fn shown(&self, path: &str) -> String {
        let top = path::top(path);
        match read(&self.mounts).get(top) {
            Some(mount) => [&mount.label, &path[top.len()..]].concat(),
            None => path::shown(path).to_owned(),
        }
    }

    fn tree_of<'p>(&self, path: &'p str) -> Option<(Arc<dyn Tree>, &'p str)> {
        match path::top(path) {
            "" => Some((self.tree.clone(), path)),
            top => Some((
                read(&self.mounts).get(top)?.tree.clone(),
                path[top.len()..].trim_start_matches('/'),
            )),
        }
    }

    /// Git's rules for the tree whose top is `top`.
    pub(super) fn git_rules(&self, top: &str) -> Arc<GitRules> {
        if let Some(known) = read(&self.git_rules).get(top) {
            return known.clone();
        }
        let tree = self.tree_of(top).map(|(tree, _)| tree);
        let rules = GitRules::new(tree.as_ref().and_then(|tree| tree.work_directory()));
        write(&self.git_rules)
            .entry(top.to_owned())
            .or_insert(Arc::new(rules))
            .clone()
    }

    /// Where a path without links lies, if its tree is a directory.
    pub(super) fn place_on_disk(&self, real: &str) -> Option<PathBuf> {
        let (tree, inside) = self.tree_of(real)?;
        Some(tree.directory()?.join(inside))
    }

    fn listing(&self, real: &str) -> Arc<[TreeEntry]> {
        if let Some(known) = read(&self.listings).get(real) {
            return known.clone();
        }
        let listed = self
            .tree_of(real)
            .and_then(|(tree, inside)| tree.list(inside).ok());
        let mut entries = listed.unwrap_or_default();
        entries.extend(
            self.edits
                .iter()
                .flat_map(|edits| edits.list(real).unwrap_or_default()),
        );
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        entries.dedup_by(|a, b| a.name == b.name);
        write(&self.listings)
            .entry(real.to_owned())
            .or_insert(entries.into())
            .clone()
    }

    /// The path with its links followed, and whether it is a directory.
    pub fn resolve(&self, path: &str) -> Result<(String, bool), ReadError> {
        if read(&self.listings).contains_key(path) {
            return Ok((path.to_owned(), true));
        }
        let mut wanted = path.to_owned();
        'hops: for _ in 0..=limits::LINK_HOPS {
            let parent_is_real = read(&self.listings).contains_key(path::parent(&wanted));
            let mut end = if parent_is_real {
                path::parent(&wanted)
            } else {
                path::top(&wanted)
            }
            .len();
            while end < wanted.len() {
                let start = end + usize::from(end > 0);
                let stop = wanted[start..]
                    .find('/')
                    .map_or(wanted.len(), |slash| start + slash);
                let entries = self.listing(&wanted[..end]);
                let found =
                    entries.binary_search_by(|entry| entry.name.as_str().cmp(&wanted[start..stop]));
                match &entries[found.map_err(|_| ReadError::Missing)?].kind {
                    EntryKind::Directory => end = stop,
                    EntryKind::File if stop == wanted.len() => return Ok((wanted, false)),
                    EntryKind::File => return Err(ReadError::Missing),
                    EntryKind::Link(target) => {
                        let onward = [target, &wanted[stop..]].concat();
                        wanted = path::join(&wanted[..end], &onward).ok_or(ReadError::Outside)?;
                        continue 'hops;
                    }
                }
            }
            return Ok((wanted, true));
        }
        Err(ReadError::LinkLoop)
    }

    pub fn is_file(&self, path: &str) -> bool {
        matches!(self.resolve(path), Ok((_, false)))
    }

    pub fn is_directory(&self, path: &str) -> bool {
        matches!(self.resolve(path), Ok((_, true)))
    }

    /// The Git submodule that `path` is or lies in, if that has not been checked out.
    pub fn absent_submodule(&self, path: &str) -> Option<String> {
        let top = path::top(path);
        let modules = self.file(&path::child(top, ".gitmodules")).ok()?;
        let settings = modules.text.lines().filter_map(|line| line.split_once('='));
        settings
            .filter(|(key, _)| key.trim() == "path")
            .filter_map(|(_, module)| path::join(top, module.trim()))
            .find(|module| path::within(module, path).is_some() && self.list(module).is_empty())
    }

    /// A directory's entries, by name. Anything else has none.
    pub fn list(&self, directory: &str) -> Arc<[TreeEntry]> {
        match self.resolve(directory) {
            Ok((real, true)) => self.listing(&real),
            _ => Arc::new([]),
        }
    }

    /// The files in and below `directory`, in the order of Go's `filepath.Walk`. Links to
    /// directories are left alone; other links count as files, so reading one may fail.
    pub fn walk(&self, directory: &str) -> Vec<String> {
        self.walk_where(directory, |_, entry| {
            entry.kind == EntryKind::Directory && entry.name != ".git"
        })
    }

    /// As `walk`, but also through links to directories that do not hold the link.
    pub fn walk_through_links(&self, directory: &str) -> Result<Vec<String>, ReadError> {
        let mut linked = 0;
        let files = self.walk_where(directory, |inner, entry| {
            let (Ok((real, _)), Ok((holder, _))) =
                (self.resolve(inner), self.resolve(path::parent(inner)))
            else {
                return false;
            };
            if real != inner {
                linked += self.listing(&real).len() + 1;
            }
            linked <= limits::LINKED_FILES
                && entry.name != ".git"
                && path::within(&real, &holder).is_none()
        });
        if linked > limits::LINKED_FILES {
            Err(ReadError::TooManyLinked)
        } else {
            Ok(files)
        }
    }

    fn walk_where(
        &self,
        directory: &str,
        mut enter: impl FnMut(&str, &TreeEntry) -> bool,
    ) -> Vec<String> {
        let mut found = Vec::new();
        let mut open = vec![(directory.to_owned(), self.list(directory), 0)];
        while let Some((holder, entries, next)) = open.last_mut() {
            let Some(entry) = entries.get(*next) else {
                open.pop();
                continue;
            };
            *next += 1;
            let inner = path::child(holder, &entry.name);
            let is_directory = match entry.kind {
                EntryKind::File => false,
                EntryKind::Directory => true,
                EntryKind::Link(_) => self.is_directory(&inner),
            };
            if !is_directory {
                found.push(inner);
            } else if enter(&inner, entry) {
                let entries = self.list(&inner);
                open.push((inner, entries, 0));
            }
        }
        found
    }

    /// Every file that is the repository's own, for finding entry points. That leaves out tools'
    /// directories, what Git ignores, and other checkouts that lie inside this one.
    pub fn all_files(&self) -> &[String] {
        self.all_files.get_or_init(|| {
            let mut files = self.walk_where("", |directory, entry| {
                entry.kind == EntryKind::Directory
                    && !TOOL_DIRECTORIES.contains(&entry.name.as_str())
                    && !self.is_checkout(directory)
                    && !self.is_ignored_by_git(directory)
            });
            files.retain(|file| !self.is_ignored_by_git(file));
            files
        })
    }

    /// As `all_files`, but with what Git ignores and with other checkouts. It walks the tree afresh.
    pub fn files_with_ignored(&self) -> Vec<String> {
        self.walk_where("", |_, entry| {
            entry.kind == EntryKind::Directory && !TOOL_DIRECTORIES.contains(&entry.name.as_str())
        })
    }

    /// Whether `directory` is the top of a clone, a work tree or a submodule.
    fn is_checkout(&self, directory: &str) -> bool {
        self.list(directory)
            .iter()
            .any(|entry| entry.name == ".git")
    }

    /// The repository's YAML and JSON files whose text holds `marker`, each once.
    pub fn manifests_mentioning(&self, marker: &str) -> Vec<Arc<SourceFile>> {
        let finder = memchr::memmem::Finder::new(marker);
        self.all_files()
            .par_iter()
            .filter(|file| matches!(path::extension(file), "yaml" | "yml" | "json"))
            .filter_map(|file| self.file(file).ok().filter(|found| found.path == *file))
            .filter(|file| finder.find(file.text.as_bytes()).is_some())
            .collect()
    }

    /// As `manifests_mentioning`, but parsed already, which is quicker in parallel.
    pub fn parsed_manifests_mentioning(&self, marker: &str) -> Vec<Arc<SourceFile>> {
        let files = self.manifests_mentioning(marker);
        files.par_iter().for_each(|file| _ = file.yaml());
        files
    }

    fn real_bytes(&self, real: &str) -> Result<Vec<u8>, ReadError> {
        if let Some(edited) = self.edits.iter().find_map(|edits| edits.get(real)) {
            return Ok(edited.to_vec());
        }
        let (tree, inside) = self.tree_of(real).ok_or(ReadError::Missing)?;
        let bytes = tree
            .read(inside)
            .map_err(|error| ReadError::Unreadable(error.to_string()))?;
        if bytes.len() as u64 > limits::FILE_SIZE {
            Err(ReadError::TooLarge)
        } else {
            Ok(bytes)
        }
    }

    fn real_file_path(&self, path: &str) -> Result<String, ReadError> {
        let (real, is_directory) = self.resolve(path)?;
        if is_directory {
            Err(ReadError::Directory)
        } else {
            Ok(real)
        }
    }

    /// A file's bytes, read afresh.
    pub fn bytes(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        self.real_bytes(&self.real_file_path(path)?)
    }

    /// A file's text.
    pub fn file(&self, path: &str) -> Result<Arc<SourceFile>, ReadError> {
        let known = |files: &Files, path: &str| {
            files
                .by_path
                .get(path)
                .map(|id| files.by_id[id.0 as usize].clone())
        };
        if let Some(file) = known(&read(&self.files), path) {
            return Ok(file);
        }
        let real = self.real_file_path(path)?;
        if real != path {
            return self.file(&real);
        }
        let (text, encoding) = Encoding::decode(self.real_bytes(&real)?);
        let mut files = write(&self.files);
        if let Some(read_meanwhile) = known(&files, &real) {
            return Ok(read_meanwhile);
        }
        let id = FileId(files.by_id.len() as u32);
        let file = Arc::new(SourceFile::new(id, real.clone(), text, encoding));
        files.by_id.push(file.clone());
        files.by_path.insert(real, id);
        Ok(file)
    }

    /// The file that `span` lies in.
    pub fn file_of(&self, span: Span) -> Option<Arc<SourceFile>> {
        read(&self.files).by_id.get(span.file.0 as usize).cloned()
    }

    /// Whether `span` lies in the repository itself, where a user can open and edit it.
    pub fn is_local(&self, span: Span) -> bool {
        self.file_of(span)
            .is_some_and(|file| path::top(&file.path).is_empty())
    }

    pub fn locate(&self, span: Span) -> Option<Location> {
        let file = self.file_of(span)?;
        let (line, column) = file.position(span.start);
        Some(Location::new(self.shown(&file.path), line, column))
    }
}
