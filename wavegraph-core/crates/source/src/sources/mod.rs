//! Every file of one analysis. Each is read once and shared between threads.

#[cfg(test)]
mod tests;
mod unreadable;
mod walk;

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use rustc_hash::FxHashMap;

pub use self::unreadable::{ReadError, Unreadable};
pub use self::walk::Walk;
use super::git::GitRules;
use super::{
    Encoding, EntryKind, FileId, Location, MemoryTree, SourceFile, Span, Tree, TreeEntry, limits,
    path,
};

/// A directory's entries, sorted by name.
type Listing = Result<Arc<[TreeEntry]>, ReadError>;

#[derive(Clone, Default)]
struct Files {
    by_id: Vec<Arc<SourceFile>>,
    by_path: FxHashMap<String, FileId>,
}

impl Files {
    fn get(&self, real: &str) -> Option<Arc<SourceFile>> {
        let id = self.by_path.get(real)?;
        Some(self.by_id[id.0 as usize].clone())
    }
}

pub struct Sources {
    tree: Arc<dyn Tree>,
    /// Proposed contents, which hide the tree's.
    edits: Vec<Arc<MemoryTree>>,
    mounts: RwLock<FxHashMap<String, Arc<dyn Tree>>>,
    listings: RwLock<FxHashMap<String, Listing>>,
    files: RwLock<Files>,
    all_files: OnceLock<Vec<String>>,
    /// The manifests that hold each text that was searched for.
    searches: RwLock<FxHashMap<String, Vec<Arc<SourceFile>>>>,
    unreadable: RwLock<BTreeMap<String, ReadError>>,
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
            searches: RwLock::default(),
            unreadable: RwLock::default(),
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
        let mut unreadable = read(&self.unreadable).clone();
        for (file, _) in &edits {
            if matches!(path::file_name(file), ".gitignore" | ".gitmodules") {
                git_rules.clear();
            }
            files.by_path.remove(file);
            unreadable.remove(file);
            for directory in path::ancestors(file) {
                listings.remove(directory);
            }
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
            searches: RwLock::default(),
            unreadable: RwLock::new(unreadable),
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
            let tree = open()?;
            write(&self.mounts).entry(top.clone()).or_insert(tree);
        }
        Ok(top)
    }

    /// `path` for people: a mounted tree goes by its label.
    pub fn shown(&self, path: &str) -> String {
        match read(&self.mounts).contains_key(path::top(path)) {
            true => path::labelled(path),
            false => path::shown(path).to_owned(),
        }
    }

    fn tree_of<'p>(&self, path: &'p str) -> Option<(Arc<dyn Tree>, &'p str)> {
        match path::top(path) {
            "" => Some((self.tree.clone(), path)),
            top => Some((read(&self.mounts).get(top)?.clone(), path::in_tree(path))),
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

    /// Where the repository lies on disk, even if an earlier revision of it is being read.
    pub(super) fn work_directory(&self) -> Option<&Path> {
        self.tree.work_directory()
    }

    /// Where a path without links lies, if its tree is a directory.
    pub(super) fn place_on_disk(&self, real: &str) -> Option<PathBuf> {
        let (tree, inside) = self.tree_of(real)?;
        Some(tree.directory()?.join(inside))
    }

    /// `real` is a directory, and has no link in it.
    fn listing(&self, real: &str) -> Listing {
        if let Some(known) = read(&self.listings).get(real) {
            return known.clone();
        }
        let listing = self.read_listing(real);
        if let Err(error @ ReadError::Unreadable(_)) = &listing {
            self.record_unreadable(real, error);
        }
        write(&self.listings)
            .entry(real.to_owned())
            .or_insert(listing)
            .clone()
    }

    fn read_listing(&self, real: &str) -> Listing {
        let mut added = Vec::new();
        for edits in &self.edits {
            added.extend(edits.entries(real));
        }
        let (tree, inside) = self.tree_of(real).ok_or(ReadError::Missing)?;
        let mut entries = match tree.list(inside) {
            Ok(entries) => entries,
            // Only the edits make this directory.
            Err(error) if error.kind() == io::ErrorKind::NotFound && !added.is_empty() => {
                Vec::new()
            }
            Err(error) => return Err(ReadError::Unreadable(error.to_string())),
        };
        entries.extend(added);
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        entries.dedup_by(|a, b| a.name == b.name);
        Ok(entries.into())
    }

    /// The path with its links followed, and whether it is a directory.
    ///
    /// This is `realpath(3)` inside a tree: it goes down one part at a time, and starts again after
    /// each link. Only directories without links in their path are ever listed, so a path that has a
    /// listing is resolved already.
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
                let entries = self.listing(&wanted[..end])?;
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

    fn real_bytes(&self, real: &str) -> Result<Vec<u8>, ReadError> {
        if let Some(edited) = self.edits.iter().find_map(|edits| edits.get(real)) {
            return Ok(edited.to_vec());
        }
        if let Some(known) = read(&self.unreadable).get(real) {
            return Err(known.clone());
        }
        let (tree, inside) = self.tree_of(real).ok_or(ReadError::Missing)?;
        let error = match tree.read(inside) {
            Ok(bytes) => match ReadError::of_content(&bytes) {
                Some(error) => error,
                None => return Ok(bytes),
            },
            Err(error) => ReadError::Unreadable(error.to_string()),
        };
        self.record_unreadable(real, &error);
        Err(error)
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
        if let Some(file) = read(&self.files).get(path) {
            return Ok(file);
        }
        let real = self.real_file_path(path)?;
        if real != path {
            return self.file(&real);
        }
        let (text, encoding) = Encoding::decode(self.real_bytes(&real)?);
        let mut files = write(&self.files);
        if let Some(read_meanwhile) = files.get(&real) {
            return Ok(read_meanwhile);
        }
        let id = FileId(files.by_id.len() as u32);
        let file = Arc::new(SourceFile::new(id, real.clone(), text, encoding));
        files.by_id.push(file.clone());
        files.by_path.insert(real, id);
        Ok(file)
    }

    /// The files of the repository itself that have been read so far, in no fixed order.
    pub fn paths_read(&self) -> Vec<String> {
        let files = read(&self.files);
        let paths = files.by_id.iter().map(|file| file.path.clone());
        paths.filter(|it| path::top(it).is_empty()).collect()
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
