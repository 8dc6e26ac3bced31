//! Where files come from.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::{fs, iter};

use smol_str::SmolStr;

use super::{limits, path};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EntryKind {
    File,
    Directory,
    /// A symbolic link, with its target from the link's directory.
    Link(String),
}

#[derive(Clone, Debug)]
pub struct TreeEntry {
    pub name: SmolStr,
    pub kind: EntryKind,
}

/// A tree of files. It is only asked for paths without links in them: `Sources` follows those.
pub trait Tree: Send + Sync {
    /// The entries of a directory, in any order.
    fn list(&self, directory: &str) -> io::Result<Vec<TreeEntry>>;

    /// A file's content, or at least `limits::FILE_SIZE + 1` bytes of it.
    fn read(&self, file: &str) -> io::Result<Vec<u8>>;

    /// The directory on disk that the tree shows, if writing there would change it.
    fn directory(&self) -> Option<&Path> {
        None
    }

    /// The directory on disk that the tree shows, as it is or as it was.
    fn work_directory(&self) -> Option<&Path> {
        self.directory()
    }
}

pub struct DiskTree {
    root: PathBuf,
}

impl DiskTree {
    pub fn open(root: &Path) -> io::Result<DiskTree> {
        let root = root.canonicalize()?;
        if !root.is_dir() {
            return Err(io::Error::new(
                io::ErrorKind::NotADirectory,
                "it is not a directory",
            ));
        }
        // A top that cannot be listed would otherwise look like a tree with nothing in it.
        fs::read_dir(&root)?;
        Ok(DiskTree { root })
    }

    fn link_target(&self, directory: &str, link: &Path) -> io::Result<String> {
        let slashed = |path: &Path| {
            path.to_string_lossy()
                .replace(std::path::MAIN_SEPARATOR, "/")
        };
        let target = fs::read_link(link)?;
        if target.is_relative() {
            return Ok(slashed(&target));
        }
        Ok(match target.strip_prefix(&self.root) {
            Ok(inside) => path::relative(directory, &slashed(inside)),
            Err(_) => iter::repeat_n("../", directory.split('/').count() + 1).collect(),
        })
    }
}

/// A name that is not UTF-8 is listed with a stand-in for those bytes, and is not found by that name.
fn explained(path: &str, error: io::Error) -> io::Error {
    if error.kind() == io::ErrorKind::NotFound && path.contains(char::REPLACEMENT_CHARACTER) {
        return io::Error::new(io::ErrorKind::InvalidFilename, "its name is not UTF-8");
    }
    error
}

impl Tree for DiskTree {
    fn list(&self, directory: &str) -> io::Result<Vec<TreeEntry>> {
        let mut entries = Vec::new();
        for entry in
            fs::read_dir(self.root.join(directory)).map_err(|error| explained(directory, error))?
        {
            let entry = entry?;
            let kind = match entry.file_type()? {
                kind if kind.is_file() => EntryKind::File,
                kind if kind.is_dir() => EntryKind::Directory,
                kind if kind.is_symlink() => {
                    EntryKind::Link(self.link_target(directory, &entry.path())?)
                }
                // Reading a pipe or a device might never end.
                _ => continue,
            };
            entries.push(TreeEntry {
                name: entry.file_name().to_string_lossy().into(),
                kind,
            });
        }
        Ok(entries)
    }

    fn read(&self, file: &str) -> io::Result<Vec<u8>> {
        let file = fs::File::open(self.root.join(file)).map_err(|error| explained(file, error))?;
        let size = file.metadata()?.len().min(limits::FILE_SIZE) + 1;
        let mut bytes = Vec::with_capacity(usize::try_from(size).unwrap_or_default());
        file.take(limits::FILE_SIZE + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn directory(&self) -> Option<&Path> {
        Some(&self.root)
    }
}

#[derive(Clone, Debug, Default)]
pub struct MemoryTree {
    files: BTreeMap<String, Vec<u8>>,
}

impl MemoryTree {
    pub fn get(&self, file: &str) -> Option<&[u8]> {
        self.files.get(file).map(Vec::as_slice)
    }

    pub(crate) fn entries(&self, directory: &str) -> Vec<TreeEntry> {
        let prefix = path::child(directory, "");
        let from_prefix = self
            .files
            .range::<str, _>((Bound::Included(prefix.as_str()), Bound::Unbounded));
        let mut entries: Vec<TreeEntry> = Vec::new();
        for rest in from_prefix.map_while(|(file, _)| file.strip_prefix(&prefix)) {
            let (name, kind) = match rest.split_once('/') {
                Some((name, _)) => (name, EntryKind::Directory),
                None => (rest, EntryKind::File),
            };
            if entries.last().is_none_or(|last| last.name != name) {
                entries.push(TreeEntry {
                    name: name.into(),
                    kind,
                });
            }
        }
        entries
    }
}

/// Paths that leave the tree are dropped.
impl<P: AsRef<str>, B: Into<Vec<u8>>> FromIterator<(P, B)> for MemoryTree {
    fn from_iter<I: IntoIterator<Item = (P, B)>>(files: I) -> MemoryTree {
        let inside = |(file, bytes): (P, B)| Some((path::join("", file.as_ref())?, bytes.into()));
        MemoryTree {
            files: files.into_iter().filter_map(inside).collect(),
        }
    }
}

impl Tree for MemoryTree {
    fn list(&self, directory: &str) -> io::Result<Vec<TreeEntry>> {
        Ok(self.entries(directory))
    }

    fn read(&self, file: &str) -> io::Result<Vec<u8>> {
        self.files
            .get(file)
            .cloned()
            .ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}
