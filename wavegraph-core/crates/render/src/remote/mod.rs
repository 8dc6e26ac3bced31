//! Remote content that `wavegraph fetch` or Helm has cached. Only `download` uses the network.

mod address;
pub(super) mod archive;
mod download;
mod helm_home;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::{env, fs, io};

pub use address::shown;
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

/// Where cached content lies. The default has none.
#[derive(Clone, Debug, Default)]
pub struct Remotes {
    directory: Option<PathBuf>,
    helm: HelmHome,
    /// Where each remote that was asked for lies on disk.
    located: Arc<Mutex<FxHashMap<Remote, Option<PathBuf>>>>,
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
            located: Arc::default(),
        }
    }

    pub fn directory(&self) -> Option<&Path> {
        self.directory.as_deref()
    }

    /// The content's path in `sources`, mounted if need be: a chart's or checkout's top, or the file.
    pub fn find(&self, sources: &Sources, remote: &Remote) -> Option<String> {
        let found = self.locate(remote)?;
        let open = || match remote {
            Remote::Chart { .. } => archive::unpack(&fs::read(&found)?),
            Remote::Git { .. } | Remote::File { .. } => {
                Ok::<Arc<dyn Tree>, io::Error>(Arc::new(DiskTree::open(&found)?))
            }
        };
        // A damaged entry counts as not fetched, so that the next `fetch` replaces it.
        let top = sources.mount(&shown(remote), open).ok()?;
        Some(if matches!(remote, Remote::File { .. }) {
            path::child(&top, FILE)
        } else {
            top
        })
    }

    fn locate(&self, remote: &Remote) -> Option<PathBuf> {
        let search = || {
            let entry = self.entry(remote).filter(|entry| entry.is_dir());
            match remote {
                Remote::Chart {
                    repository,
                    name,
                    version,
                } => entry
                    .map(|entry| entry.join(ARCHIVE))
                    .or_else(|| self.helm.archive(repository, name, version)),
                Remote::Git { .. } | Remote::File { .. } => entry,
            }
        };
        let mut located = self.located.lock().unwrap_or_else(PoisonError::into_inner);
        located.entry(remote.clone()).or_insert_with(search).clone()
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
        };
        Some(
            self.directory
                .as_ref()?
                .join(LAYOUT)
                .join(&digest(key.as_bytes())[..32]),
        )
    }

    /// Downloads `remote` into the cache. The entry appears whole or not at all.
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
        if entry.exists() {
            fs::rename(&entry, bin.path().join("old"))?;
        }
        fs::rename(content, entry)
    }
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
