//! Which tree a source's URL stands for.

use std::sync::{PoisonError, RwLock};

use rustc_hash::{FxHashMap, FxHashSet};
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
    knows_own_url: bool,
    /// The URLs that have led to a checkout, in their normal spelling, and the schemes that have.
    used: RwLock<FxHashSet<String>>,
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
            knows_own_url: known.values().any(String::is_empty),
            known: RwLock::new(known),
            schemes,
            used: RwLock::default(),
        }
    }

    /// Whether a Git remote or the config says which repository this checkout is.
    pub fn knows_own_url(&self) -> bool {
        self.knows_own_url
    }

    /// The directory that `url` is checked out in, without looking in the cache.
    pub fn checkout(&self, url: &str) -> Option<String> {
        let by_scheme = |(scheme, directory): &(String, String)| {
            Some((
                scheme.clone(),
                path::join(directory, url.strip_prefix(scheme)?)?,
            ))
        };
        let normal = normalize(url);
        let known = self.known.read().unwrap_or_else(PoisonError::into_inner);
        let (key, directory) = match known.get(&normal) {
            Some(directory) => (normal, directory.clone()),
            None => self.schemes.iter().find_map(by_scheme)?,
        };
        let mut used = self.used.write().unwrap_or_else(PoisonError::into_inner);
        used.insert(key);
        Some(directory)
    }

    /// Whether anything has asked for the checkout of this configured URL.
    pub fn is_used(&self, url: &str) -> bool {
        let used = self.used.read().unwrap_or_else(PoisonError::into_inner);
        used.contains(url) || used.contains(&normalize(url))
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
            Remote::Chart { .. } | Remote::Module { .. } => None,
        };
        at_hand.or_else(|| self.remotes.find(&self.sources, remote))
    }

    /// The directory of a chart whose repository is mapped to a checkout, whatever its version there.
    /// Of several charts with that name, the one nearest to the top is taken.
    pub(crate) fn chart_in_checkout(&self, repository: &str, name: &str) -> Option<String> {
        let whole = format!("{}/{name}", repository.trim_end_matches('/'));
        let mut urls = [repository, &whole].into_iter();
        let top = urls.find_map(|url| self.repositories.checkout(url))?;
        let is_it = |file: &String| {
            let metadata = self.sources.file(file).ok();
            let metadata = metadata.and_then(|file| file.yaml().single().ok());
            metadata.is_some_and(|metadata| metadata.field("name").str() == name)
        };
        let usual = [
            format!("{name}/Chart.yaml"),
            format!("charts/{name}/Chart.yaml"),
        ];
        let usual = usual.map(|file| path::child(&top, &file));
        let found = usual.into_iter().find(is_it).or_else(|| {
            let mut files = self.sources.walk(&top);
            files.retain(|file| path::file_name(file) == "Chart.yaml");
            files.sort_by_key(|file| file.split('/').count());
            files.into_iter().find(is_it)
        })?;
        Some(path::parent(&found).to_owned())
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
