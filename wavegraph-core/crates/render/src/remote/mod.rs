//! Remote content that `wavegraph fetch` or Helm has cached. Only `download` uses the network.

mod address;
pub(super) mod archive;
mod chart;
mod download;
mod git;
mod helm_home;
mod http;
mod index;
mod module;
mod program;
mod verify;

use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::{env, fs, io};

pub(crate) use address::name_and_version;
pub use address::shown;
pub use module::{ModuleAddress, Package};
use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};
use wavegraph_source::manifest::Remote;
use wavegraph_source::{DiskTree, Sources, Tree, path};

use self::helm_home::HelmHome;

/// The version of the cache's layout, and the directory that holds it.
const LAYOUT: &str = "v1";
/// What an entry calls its chart's archive, or its one file.
const ARCHIVE: &str = "chart.tgz";
const FILE: &str = "content.yaml";
/// The extension of the file beside an entry that holds its checksum. Entries of 0.1.0 have none.
const CHECKSUM: &str = "sum";

/// What the caches have of one remote.
#[derive(Clone)]
enum Cached {
    Nothing,
    /// With the path of the content in the tree.
    Whole(Arc<dyn Tree>, String),
    /// With the cause.
    Damaged(String),
}

/// Where cached content lies. The default has none.
#[derive(Clone, Default)]
pub struct Remotes {
    directory: Option<PathBuf>,
    helm: HelmHome,
    /// Each remote that was asked for, opened once.
    opened: Arc<Mutex<FxHashMap<Remote, Arc<OnceLock<Cached>>>>>,
}

impl Remotes {
    /// The cache in `directory`, or else the user's own, and Helm's.
    pub fn open(directory: Option<PathBuf>) -> Remotes {
        let directory = directory
            .or_else(|| variable("WAVEGRAPH_CACHE"))
            .or_else(|| Some(cache_home()?.join("wavegraph")));
        Remotes {
            directory,
            helm: HelmHome::of_user(),
            opened: Arc::default(),
        }
    }

    pub fn directory(&self) -> Option<&Path> {
        self.directory.as_deref()
    }

    /// The content's path in `sources`, mounted if need be: a chart's or checkout's top, a
    /// module's directory, or the file.
    /// A damaged entry counts as not fetched, so that the next `fetch` replaces it.
    pub fn find(&self, sources: &Sources, remote: &Remote) -> Option<String> {
        let Cached::Whole(tree, inside) = self.cached(remote) else {
            return None;
        };
        let Ok(top) = sources.mount(&shown(remote), || Ok::<_, Infallible>(tree));
        path::join(&top, &inside)
    }

    /// What is wrong with the entry for `remote`, if it has one that cannot be used.
    pub fn damage(&self, remote: &Remote) -> Option<String> {
        match self.cached(remote) {
            Cached::Damaged(cause) => Some(cause),
            Cached::Nothing | Cached::Whole(..) => None,
        }
    }

    fn cached(&self, remote: &Remote) -> Cached {
        let mut opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = opened.entry(remote.clone()).or_default().clone();
        drop(opened);
        slot.get_or_init(|| self.look_up(remote)).clone()
    }

    fn look_up(&self, remote: &Remote) -> Cached {
        match self.entry(remote).filter(|entry| entry.exists()) {
            Some(entry) => match open_entry(remote, &entry) {
                Ok((tree, inside)) => Cached::Whole(tree, inside),
                Err(error) => Cached::Damaged(error.to_string()),
            },
            None => self
                .in_helms_cache(remote)
                .map_or(Cached::Nothing, |tree| Cached::Whole(tree, String::new())),
        }
    }

    /// Helm's cache is Helm's to mend, so what cannot be used there is fetched anew.
    fn in_helms_cache(&self, remote: &Remote) -> Option<Arc<dyn Tree>> {
        let Remote::Chart {
            repository,
            name,
            version,
        } = remote
        else {
            return None;
        };
        let bytes = self.helm.archive(repository, name, version)?;
        Some(Arc::new(verify::chart(&bytes, name, version).ok()?))
    }

    /// An entry is a directory, named by a hash so that no name from a repository becomes a path.
    fn entry(&self, remote: &Remote) -> Option<PathBuf> {
        let key = match remote {
            Remote::Chart {
                repository,
                name,
                version,
            } => ["chart", repository.trim_end_matches('/'), name, version].join("\n"),
            Remote::Git { url, revision } => ["git", url, revision].join("\n"),
            Remote::File { url } => ["file", url].join("\n"),
            Remote::Module { source, version } => ["module", source, version].join("\n"),
        };
        Some(
            self.directory
                .as_ref()?
                .join(LAYOUT)
                .join(&digest(key.as_bytes())[..32]),
        )
    }

    /// Downloads `remote` into the cache. The entry appears whole and checked, or not at all.
    pub fn download(&self, remote: &Remote) -> io::Result<()> {
        let staging = self.staging_dir()?;
        let content = staging.path().join("content");
        fs::create_dir(&content)?;
        download::download(remote, &self.helm, staging.path(), &content)?;
        self.install(remote, &content)
    }

    /// Moves the entry for `remote` here from another cache on the same disk.
    pub fn take_from(&self, other: &Remotes, remote: &Remote) -> io::Result<()> {
        self.install(remote, &other.entry(remote).ok_or_else(no_directory)?)
    }

    /// A temporary directory in the cache, from which a rename reaches the entries.
    pub fn staging_dir(&self) -> io::Result<tempfile::TempDir> {
        let entries = std::path::absolute(self.directory().ok_or_else(no_directory)?.join(LAYOUT))?;
        let made = fs::create_dir_all(&entries).and_then(|()| {
            tempfile::Builder::new()
                .prefix(".partial-")
                .tempdir_in(&entries)
        });
        made.map_err(|error| {
            io::Error::other(format!("cannot write to {}: {error}", entries.display()))
        })
    }

    fn install(&self, remote: &Remote, content: &Path) -> io::Result<()> {
        let entry = self.entry(remote).ok_or_else(no_directory)?;
        let bin = self.staging_dir()?;
        let checksum = bin.path().join(CHECKSUM);
        fs::write(&checksum, verify::checksum(content)?)?;
        if entry.exists() {
            fs::rename(&entry, bin.path().join("old"))?;
        }
        // In this order, an interruption never leaves an entry beside another's checksum.
        fs::rename(checksum, entry.with_extension(CHECKSUM))?;
        fs::rename(content, entry)
    }
}

/// The entry's files, and the path of the content among them.
fn open_entry(remote: &Remote, entry: &Path) -> io::Result<(Arc<dyn Tree>, String)> {
    let is_checked = match fs::read(entry.with_extension(CHECKSUM)) {
        Ok(stored) if stored == verify::checksum(entry)?.as_bytes() => true,
        Ok(_) => return Err(io::Error::other("it has changed since it was fetched")),
        Err(error) if error.kind() == io::ErrorKind::NotFound => false,
        Err(error) => return Err(error),
    };
    match remote {
        Remote::Chart {
            repository,
            name,
            version,
        } => {
            let bytes = fs::read(entry.join(ARCHIVE))?;
            let chart = if is_checked || address::is_registry(repository) {
                verify::any_chart(&bytes)?
            } else {
                verify::chart(&bytes, name, version)?
            };
            return Ok((Arc::new(chart), String::new()));
        }
        Remote::Module { .. } => return module::open(entry),
        _ if is_checked => {}
        Remote::File { .. } => verify::manifest(&entry.join(FILE))?,
        Remote::Git { .. } => {
            if fs::read_dir(entry)?.next().is_none() {
                return Err(io::Error::other("it is empty"));
            }
        }
    }
    let is_file = matches!(remote, Remote::File { .. });
    let inside = if is_file { FILE } else { "" };
    Ok((Arc::new(DiskTree::open(entry)?), inside.to_owned()))
}

fn no_directory() -> io::Error {
    io::Error::other("there is no home directory for the cache; set WAVEGRAPH_CACHE")
}

fn digest(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name)
        .filter(|value| !value.is_empty())
        .map(PathBuf::from)
}

/// As Helm does, this honours `XDG_CACHE_HOME` on every system. Libraries for the job honour it only
/// where it is native, so with one, caches on macOS and Windows would no longer be found.
fn cache_home() -> Option<PathBuf> {
    variable("XDG_CACHE_HOME").or_else(|| match env::consts::OS {
        "windows" => variable("LOCALAPPDATA"),
        "macos" => Some(env::home_dir()?.join("Library/Caches")),
        _ => Some(env::home_dir()?.join(".cache")),
    })
}
