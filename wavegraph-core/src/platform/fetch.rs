//! Brings remote content into the cache. Nothing else in the crate uses the network.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};

use indexmap::IndexMap;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use serde::Serialize;
use wavegraph_render::remote::{self, Remotes};
use wavegraph_source::manifest::Remote;

use super::{Loader, Platform};
use crate::{Error, LoadError};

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
        self.remotes().into_iter().map(remote::shown).collect()
    }

    fn remotes(&self) -> BTreeSet<&Remote> {
        let analyses = self.analyses.iter();
        analyses.flat_map(|it| &it.assembly.remotes).collect()
    }
}

impl Loader {
    /// Downloads the charts, Git sources and files that the repository names and the cache lacks, and
    /// then what those name. It runs the user's `curl`, `git` and `helm`, and calls `watch` as each
    /// download starts. A download that fails is no error: its cause is in the result.
    pub fn fetch(&self, watch: impl Fn(FetchProgress<'_>) + Sync) -> Result<Vec<Download>, Error> {
        let mut fetch = Fetch::new(self, &watch)?;
        fetch.load(self)?;
        Ok(fetch.finish()?.into_values().collect())
    }

    /// As [`fetch`](Loader::fetch), but also downloads what the cache has, since branches and ranges
    /// of versions move. What cannot be downloaded stays as it was.
    pub fn refetch(
        &self,
        watch: impl Fn(FetchProgress<'_>) + Sync,
    ) -> Result<Vec<Download>, Error> {
        let cache = Remotes::open(self.cache.clone());
        let staging = cache.staging_dir().map_err(unwritable)?;
        let loader = self.clone().cache(staging.path());
        let mut fetch = Fetch::new(&loader, &watch)?;
        fetch.load(&loader)?;
        let staged = fetch.cache.clone();
        let mut downloads = Vec::new();
        for (remote, download) in fetch.finish()? {
            if download.error.is_none() {
                cache.take_from(&staged, &remote).map_err(unwritable)?;
            }
            downloads.push(download);
        }
        Ok(downloads)
    }

    /// [`fetch`](Loader::fetch) and [`try_load`](Loader::try_load) in one step, as `wavegraph check
    /// --fetch`. What is not downloaded, for whatever reason, is a blind spot that gives the reason.
    ///
    /// ```no_run
    /// let loader = wavegraph_core::Loader::new(".");
    /// let (platform, downloads) = loader.fetch_and_load(|now| eprintln!("{}", now.source))?;
    /// # Ok::<(), wavegraph_core::Error>(())
    /// ```
    pub fn fetch_and_load(
        &self,
        watch: impl Fn(FetchProgress<'_>) + Sync,
    ) -> Result<(Platform, Vec<Download>), LoadError> {
        let mut fetch = Fetch::new(self, &watch)?;
        let mut platform = fetch.load(self)?;
        platform.has_fetched = true;
        platform.explain_absent(|remote| {
            let Download { source, error } = fetch.downloads.get(remote)?;
            Some(format!(
                "{source} could not be fetched: {}",
                error.as_ref()?
            ))
        });
        Ok((platform, fetch.downloads.into_values().collect()))
    }
}

/// One fetch under way.
struct Fetch<'a> {
    cache: Remotes,
    pool: ThreadPool,
    watch: Watcher<'a>,
    /// All that was wanted so far, in order.
    downloads: IndexMap<Remote, Download>,
    /// Why some were not even tried.
    refusal: Option<Error>,
}

impl<'a> Fetch<'a> {
    fn new(loader: &Loader, watch: Watcher<'a>) -> Result<Fetch<'a>, Error> {
        let pool = ThreadPoolBuilder::new().num_threads(WORKERS).build();
        Ok(Fetch {
            cache: Remotes::open(loader.cache.clone()),
            pool: pool.map_err(|error| {
                Error::Impossible(format!("cannot start the downloads: {error}"))
            })?,
            watch,
            downloads: IndexMap::new(),
            refusal: None,
        })
    }

    /// The platform, read with all that could be downloaded.
    fn load(&mut self, loader: &Loader) -> Result<Platform, LoadError> {
        // Without the earlier revision's content, its faults in that content would pass for new ones.
        if let Some(revision) = &loader.since {
            let mut earlier = loader.clone().revision(revision);
            earlier.since = None;
            // Nobody can mend the past. A revision that does not exist is an error of the load below.
            self.follow(&earlier).ok();
        }
        self.follow(loader)
    }

    /// Loads and downloads in turn, until what is loaded names nothing new.
    fn follow(&mut self, loader: &Loader) -> Result<Platform, LoadError> {
        let mut rounds = 0;
        loop {
            let platform = loader.try_load()?;
            let named = platform.remotes().into_iter();
            let wanted: Vec<Remote> = named
                .filter(|remote| !self.downloads.contains_key(*remote))
                .cloned()
                .collect();
            if wanted.is_empty() {
                return Ok(platform);
            }
            if let Err(refusal) = self.admit(wanted.len(), rounds) {
                self.refuse(wanted, refusal);
                return Ok(platform);
            }
            drop(platform);
            self.download(wanted);
            rounds += 1;
        }
    }

    fn admit(&self, more: usize, rounds: usize) -> Result<(), Error> {
        if self.downloads.len() + more > DOWNLOADS || rounds == ROUNDS {
            return Err(Error::Impossible(format!(
                "the repository leads to more than {DOWNLOADS} downloads, or to a chain of more than {ROUNDS}, the limit; \
                 fetch for one --root at a time"
            )));
        }
        self.cache.staging_dir().map(drop).map_err(unwritable)
    }

    fn refuse(&mut self, wanted: Vec<Remote>, refusal: Error) {
        for remote in wanted {
            let download = Download {
                source: remote::shown(&remote),
                error: Some(refusal.to_string()),
            };
            self.downloads.insert(remote, download);
        }
        self.refusal = Some(refusal);
    }

    fn download(&mut self, wanted: Vec<Remote>) {
        let done = AtomicUsize::new(self.downloads.len());
        let total = self.downloads.len() + wanted.len();
        let download = |remote: Remote| {
            let source = remote::shown(&remote);
            (self.watch)(FetchProgress {
                source: &source,
                done: done.load(Ordering::Relaxed),
                total,
            });
            let error = self
                .cache
                .download(&remote)
                .err()
                .map(|error| error.to_string());
            done.fetch_add(1, Ordering::Relaxed);
            (remote, Download { source, error })
        };
        let ended: Vec<_> = self.pool.install(|| {
            wanted
                .into_par_iter()
                .with_max_len(1)
                .map(download)
                .collect()
        });
        self.downloads.extend(ended);
    }

    fn finish(self) -> Result<IndexMap<Remote, Download>, Error> {
        self.refusal.map_or(Ok(self.downloads), Err)
    }
}

fn unwritable(error: std::io::Error) -> Error {
    Error::Write(error.to_string())
}
