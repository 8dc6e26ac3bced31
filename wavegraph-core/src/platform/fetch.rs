//! Brings remote content into the cache. Nothing else in the crate uses the network.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use serde::Serialize;
use wavegraph_render::remote::{self, Remotes};
use wavegraph_source::manifest::Remote;

use super::{Loader, Platform};
use crate::Error;

/// How many downloads run at once.
const WORKERS: usize = 4;
/// The most downloads of one fetch. What was fetched can name more, without end.
const DOWNLOADS: usize = 2000;
/// The longest chain of remote content that names further content.
const ROUNDS: usize = 12;

/// One chart, Git revision or file that a fetch tried to get.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Download {
    /// Where it lies, without credentials, as `host/path@version`.
    pub source: String,
    /// Why it is not in the cache, if it is not.
    pub error: Option<String>,
}

/// How far a fetch has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct FetchProgress<'a> {
    /// What is being downloaded.
    pub source: &'a str,
    /// How many downloads have ended.
    pub done: usize,
    /// How many are known. It grows when fetched content names more.
    pub total: usize,
}

type Watcher<'a> = &'a (dyn Fn(FetchProgress<'_>) + Sync);

impl Platform {
    /// The remote content that the repository names and the cache lacks, as [`Download::source`].
    pub fn unfetched(&self) -> Vec<String> {
        self.analysis
            .assembly
            .remotes
            .iter()
            .map(remote::shown)
            .collect()
    }
}

impl Loader {
    /// Downloads the charts, Git sources and files that the repository names and the cache lacks, and
    /// then what those name. It runs the user's `helm`, `git` and `curl`, and calls `watch` as each
    /// download starts. A download that fails is no error: its cause is in the result.
    pub fn fetch(&self, watch: impl Fn(FetchProgress<'_>) + Sync) -> Result<Vec<Download>, Error> {
        Ok(self
            .fetch_all(&watch)?
            .into_iter()
            .map(|(_, download)| download)
            .collect())
    }

    /// As [`fetch`](Loader::fetch), but also downloads what the cache has, since branches and ranges
    /// of versions move. What cannot be downloaded stays as it was.
    pub fn refetch(
        &self,
        watch: impl Fn(FetchProgress<'_>) + Sync,
    ) -> Result<Vec<Download>, Error> {
        let cache = Remotes::open(self.cache.clone());
        let staging = cache.staging_dir().map_err(unwritable)?;
        let staged = Remotes::open(Some(staging.path().to_owned()));
        let mut downloads = Vec::new();
        for (remote, download) in self.clone().cache(staging.path()).fetch_all(&watch)? {
            if download.error.is_none() {
                cache.take_from(&staged, &remote).map_err(unwritable)?;
            }
            downloads.push(download);
        }
        Ok(downloads)
    }

    fn fetch_all(&self, watch: Watcher<'_>) -> Result<Vec<(Remote, Download)>, Error> {
        let cache = Remotes::open(self.cache.clone());
        let pool = rayon::ThreadPoolBuilder::new().num_threads(WORKERS).build();
        let pool = pool
            .map_err(|error| Error::Impossible(format!("cannot start the downloads: {error}")))?;
        let mut results: Vec<(Remote, Download)> = Vec::new();
        for round in 0..=ROUNDS {
            let tried: BTreeSet<&Remote> = results.iter().map(|(remote, _)| remote).collect();
            let named = self.load()?.analysis.assembly.remotes;
            let wanted: Vec<Remote> = named
                .into_iter()
                .filter(|remote| !tried.contains(remote))
                .collect();
            let done = AtomicUsize::new(results.len());
            let total = results.len() + wanted.len();
            if wanted.is_empty() {
                return Ok(results);
            } else if total > DOWNLOADS || round == ROUNDS {
                break;
            }
            cache.staging_dir().map_err(unwritable)?;
            let download = |remote: Remote| {
                let source = remote::shown(&remote);
                watch(FetchProgress {
                    source: &source,
                    done: done.load(Ordering::Relaxed),
                    total,
                });
                let error = cache.download(&remote).err().map(|error| error.to_string());
                done.fetch_add(1, Ordering::Relaxed);
                (remote, Download { source, error })
            };
            results.extend(pool.install(|| {
                wanted
                    .into_par_iter()
                    .with_max_len(1)
                    .map(download)
                    .collect::<Vec<_>>()
            }));
        }
        Err(Error::Impossible(format!(
            "the repository leads to more than {DOWNLOADS} downloads, or to a chain of more than {ROUNDS}, the limit; \
             fetch for one --root at a time"
        )))
    }
}

fn unwritable(error: std::io::Error) -> Error {
    Error::Write(error.to_string())
}
