//! Which tree a source's URL stands for.

use std::sync::{PoisonError, RwLock};

use rustc_hash::FxHashMap;
use wavegraph_source::manifest::Remote;
use wavegraph_source::{GitUrl, Sources, path};

use crate::Renderer;

/// One spelling for a repository's ssh, scp, https and `.git` URLs: `host/owner/name`.
pub fn normalize(url: &str) -> String {
    GitUrl::new(url.trim()).identity()
}

#[derive(Debug, Default)]
pub struct Repositories {
    /// The directory of each known URL, in its normal spelling.
    known: RwLock<FxHashMap<String, String>>,
    /// Configured URLs that are only a scheme, and the directory that holds what follows it.
    schemes: Vec<(String, String)>,
}

impl Repositories {
    /// Knows the checkout's own Git remotes, and `checkouts`: URLs with their directories.
    pub fn new(sources: &Sources, checkouts: &[(String, String)]) -> Repositories {
        let mut known = FxHashMap::default();
        for url in sources.git_remotes() {
            known.insert(normalize(&url), String::new());
        }
        let mut schemes = Vec::new();
        for (url, directory) in checkouts {
            if url.ends_with("://") {
                schemes.push((url.clone(), directory.clone()));
            } else {
                known.insert(normalize(url), directory.clone());
            }
        }
        Repositories {
            known: RwLock::new(known),
            schemes,
        }
    }

    /// The directory that `url` is checked out in, without looking in the cache.
    pub fn checkout(&self, url: &str) -> Option<String> {
        let by_scheme = |(scheme, directory): &(String, String)| {
            path::join(directory, url.strip_prefix(scheme)?)
        };
        let known = self.known.read().unwrap_or_else(PoisonError::into_inner);
        known
            .get(&normalize(url))
            .cloned()
            .or_else(|| self.schemes.iter().find_map(by_scheme))
    }

    /// The top of the tree for a Git source: a checkout, whatever the revision, else the cached
    /// copy. Failing both, what `fetch` should bring.
    pub fn find(&self, renderer: &Renderer, url: &str, revision: &str) -> Result<String, Remote> {
        let revision = if revision == "HEAD" { "" } else { revision };
        let remote = Remote::Git {
            url: url.into(),
            revision: revision.into(),
        };
        self.checkout(url)
            .or_else(|| renderer.remotes.find(&renderer.sources, &remote))
            .ok_or(remote)
    }

    /// Takes an unknown `url` for this checkout, because a root uses it with a path that exists
    /// here. Call it between parallel renders, never inside one.
    pub fn adopt(&self, url: &str) {
        if self.checkout(url).is_none() {
            self.known
                .write()
                .unwrap_or_else(PoisonError::into_inner)
                .insert(normalize(url), String::new());
        }
    }
}

impl Renderer {
    /// Remote content's path in the sources: in a checkout, if it names that repository's main
    /// line, or else in the cache.
    pub(crate) fn find_remote(&self, remote: &Remote) -> Option<String> {
        let at_hand = match remote {
            Remote::Git { url, revision } => self.checkout_at(url, revision),
            Remote::File { url } => self.raw_file_in_checkout(url),
            Remote::Chart { .. } => None,
        };
        at_hand.or_else(|| self.remotes.find(&self.sources, remote))
    }

    fn checkout_at(&self, url: &str, revision: &str) -> Option<String> {
        self.repositories
            .checkout(url)
            .filter(|_| is_main_line(revision))
    }

    /// The file that one of GitHub's raw URLs names, if its repository is checked out.
    fn raw_file_in_checkout(&self, url: &str) -> Option<String> {
        let rest = url.strip_prefix("https://raw.githubusercontent.com/")?;
        let rest = rest.replacen("/refs/heads/", "/", 1);
        let [owner, name, revision, file] = rest.splitn(4, '/').collect::<Vec<_>>()[..] else {
            return None;
        };
        let top = self.checkout_at(&format!("github.com/{owner}/{name}"), revision)?;
        path::join(&top, file)
    }
}

/// Whether a work tree can be taken to show this revision.
pub fn is_main_line(revision: &str) -> bool {
    matches!(revision, "" | "HEAD" | "main" | "master")
}
