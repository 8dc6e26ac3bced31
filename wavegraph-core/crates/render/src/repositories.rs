//! Which tree a source's URL stands for.

use std::sync::{PoisonError, RwLock};

use rustc_hash::FxHashMap;
use wavegraph_source::manifest::Remote;
use wavegraph_source::{Sources, path};

use crate::Renderer;

/// One spelling for a repository's ssh, scp, https and `.git` URLs: `host/owner/name`.
pub fn normalize(url: &str) -> String {
    let url = url.trim().to_lowercase();
    let (has_scheme, rest) = url
        .split_once("://")
        .map_or((false, url.as_str()), |(_, rest)| (true, rest));
    let (authority, inside) = rest.split_once('/').unwrap_or((rest, ""));
    let authority = authority.rsplit('@').next().unwrap_or_default();
    let (host, after_colon) = authority.split_once(':').unwrap_or((authority, ""));
    let is_port = has_scheme && after_colon.bytes().all(|byte| byte.is_ascii_digit());
    let parts = [host, if is_port { "" } else { after_colon }]
        .into_iter()
        .chain(inside.split('/'));
    let joined = parts
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join("/");
    joined.strip_suffix(".git").unwrap_or(&joined).to_owned()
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
        let git_config = sources.file(".git/config");
        let mut in_remote = false;
        let mut known = FxHashMap::default();
        for line in git_config
            .iter()
            .flat_map(|file| file.text.lines())
            .map(str::trim)
        {
            if line.starts_with('[') {
                in_remote = line.starts_with("[remote ");
            } else if let Some((_, url)) = line
                .split_once('=')
                .filter(|(key, _)| in_remote && key.trim() == "url")
            {
                known.insert(normalize(url), String::new());
            }
        }
        let (schemes, urls): (Vec<_>, Vec<_>) = checkouts
            .iter()
            .cloned()
            .partition(|(url, _)| url.ends_with("://"));
        known.extend(
            urls.into_iter()
                .map(|(url, directory)| (normalize(&url), directory)),
        );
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
        let checkout = |url: &str, revision: &str| {
            self.repositories
                .checkout(url)
                .filter(|_| is_main_line(revision))
        };
        let at_hand = match remote {
            Remote::Git { url, revision } => checkout(url, revision),
            Remote::File { url } => url
                .strip_prefix("https://raw.githubusercontent.com/")
                .and_then(|rest| {
                    let rest = rest.replacen("/refs/heads/", "/", 1);
                    let [owner, name, revision, file] =
                        rest.splitn(4, '/').collect::<Vec<_>>().try_into().ok()?;
                    path::join(
                        &checkout(&format!("github.com/{owner}/{name}"), revision)?,
                        file,
                    )
                }),
            Remote::Chart { .. } => None,
        };
        at_hand.or_else(|| self.remotes.find(&self.sources, remote))
    }
}

/// Whether a work tree can be taken to show this revision.
pub fn is_main_line(revision: &str) -> bool {
    matches!(revision, "" | "HEAD" | "main" | "master")
}

#[cfg(test)]
mod tests {
    use super::normalize;

    #[test]
    fn spellings_of_one_repository_agree() {
        for url in [
            "https://git.example/Team/infra",
            "https://user:token@git.example/team/infra.git/",
            "ssh://git@git.example:2222/team/infra.git",
            "git@git.example:team/infra.git",
            "git@git.example/team/infra",
        ] {
            assert_eq!(normalize(url), "git.example/team/infra", "{url}");
        }
    }
}
