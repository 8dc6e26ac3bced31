//! The repositories that the user's Helm knows, and the charts that it has cached.
//!
//! Its counterpart is Helm's `pkg/helmpath/lazypath.go`.

use std::path::PathBuf;
use std::{env, fs};

use wavegraph_source::{GitUrl, Node, Span, read_text, yaml};

use super::http::Setting;
use super::{cache_home, digest, index, variable};

#[derive(Clone, Debug, Default)]
pub(super) struct HelmHome {
    /// `repositories.yaml`.
    repositories: Option<PathBuf>,
    /// Indexes, and Helm 3's archives.
    by_name: Option<PathBuf>,
    /// Helm 4's archives.
    by_digest: Option<PathBuf>,
}

impl HelmHome {
    pub(super) fn of_user() -> HelmHome {
        let cache = variable("HELM_CACHE_HOME").or_else(|| {
            let home = if cfg!(windows) {
                variable("XDG_CACHE_HOME").or_else(|| variable("TEMP"))
            } else {
                cache_home()
            };
            Some(home?.join("helm"))
        });
        let config = variable("HELM_CONFIG_HOME").or_else(|| Some(config_home()?.join("helm")));
        HelmHome {
            repositories: variable("HELM_REPOSITORY_CONFIG")
                .or_else(|| Some(config?.join("repositories.yaml"))),
            by_name: variable("HELM_REPOSITORY_CACHE")
                .or_else(|| Some(cache.as_ref()?.join("repository"))),
            by_digest: variable("HELM_CONTENT_CACHE")
                .or_else(|| Some(cache.as_ref()?.join("content"))),
        }
    }

    /// What `helm repo add` has stored for this URL. A list that cannot be read has no repositories,
    /// and a server that wants their credentials then says so.
    pub(super) fn added(&self, url: &str) -> Option<Added> {
        let text = read_text(self.repositories.as_ref()?).ok()?;
        let known = yaml::parse(&text, |_| Span::NONE).single().ok()?;
        let mut repositories = known.field("repositories").items().iter();
        let same = repositories.find(|entry| {
            entry.field("url").str().trim_end_matches('/') == url.trim_end_matches('/')
        })?;
        Some(Added(same.clone()))
    }

    /// The archive of this exact version. Helm 3 names its files by chart and version alone, whichever
    /// repository they came from, so only the digest in that repository's index tells whose one is.
    pub(super) fn archive(&self, repository: &str, name: &str, version: &str) -> Option<Vec<u8>> {
        let file = format!("{name}-{version}.tgz");
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"._+-".contains(&byte);
        if !file.bytes().all(is_plain) {
            return None;
        }
        let (by_name, by_digest) = (self.by_name.as_ref()?, self.by_digest.as_ref());
        let named = by_name.join(file);
        if !named.is_file() && !by_digest.is_some_and(|store| store.is_dir()) {
            return None;
        }
        let alias = self.added(repository)?.0.field("name").text()?.into_owned();
        let index = read_text(&by_name.join(format!("{alias}-index.yaml"))).ok()?;
        let listing = index::choose(&index, name, version).ok()?;
        let is_sum = |sum: &String| sum.len() == 64 && sum.bytes().all(|it| it.is_ascii_hexdigit());
        let sum = listing
            .digest()
            .filter(|sum| is_sum(sum) && listing.version == version)?;
        let stored = by_digest.map(|store| store.join(&sum[..2]).join(format!("{sum}.chart")));
        let mut archives = stored.into_iter().chain([named]).flat_map(fs::read);
        archives.find(|bytes| digest(bytes) == sum)
    }
}

/// An entry of `repositories.yaml`: `Entry` in Helm's `pkg/repo/v1/chartrepo.go`.
#[derive(Default)]
pub(super) struct Added(Node);

impl Added {
    /// How curl reaches `url` for this repository. As in Helm's `pkg/getter/httpgetter.go`, the password
    /// goes only to the repository's own scheme, host and port, unless the user has said otherwise.
    pub(super) fn settings_for(&self, url: &str) -> Vec<Setting> {
        let text = |key| self.0.field(key).text().filter(|text| !text.is_empty());
        let mut settings = Vec::new();
        for (option, key) in [
            ("cert", "certFile"),
            ("key", "keyFile"),
            ("cacert", "caFile"),
        ] {
            settings.extend(text(key).map(|file| (option, Some(file.into_owned()))));
        }
        if self.0.field("insecure_skip_tls_verify").is_true() {
            settings.push(("insecure", None));
        }
        let (own, other) = (GitUrl::new(self.0.field("url").str()), GitUrl::new(url));
        let is_own = own.scheme() == other.scheme() && own.authority() == other.authority();
        if (is_own || self.0.field("pass_credentials_all").is_true())
            && let (Some(user), Some(password)) = (text("username"), text("password"))
        {
            settings.push(("user", Some(format!("{user}:{password}"))));
        }
        settings
    }
}

fn config_home() -> Option<PathBuf> {
    variable("XDG_CONFIG_HOME").or_else(|| match env::consts::OS {
        "windows" => variable("APPDATA"),
        "macos" => Some(env::home_dir()?.join("Library/Preferences")),
        _ => Some(env::home_dir()?.join(".config")),
    })
}
