//! The repositories that the user's Helm knows, and the charts that it has cached.
//!
//! Its counterpart is Helm's `pkg/helmpath/lazypath.go`.

use std::path::PathBuf;
use std::{env, fs};

use wavegraph_source::{Span, read_text, yaml};

use super::{cache_home, digest, variable};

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

    /// The name under which `helm repo add` has stored this URL, and with it any credentials.
    /// A list that cannot be read is left for Helm to complain about, when a download runs it.
    pub(super) fn alias(&self, url: &str) -> Option<String> {
        let text = read_text(self.repositories.as_ref()?).ok()?;
        let known = yaml::parse(&text, |_| Span::NONE).single().ok()?;
        let mut repositories = known.field("repositories").items().iter();
        let same = repositories.find(|entry| {
            entry.field("url").str().trim_end_matches('/') == url.trim_end_matches('/')
        })?;
        same.field("name").non_empty().map(str::to_owned)
    }

    /// The archive of this exact version.
    pub(super) fn archive(&self, repository: &str, name: &str, version: &str) -> Option<PathBuf> {
        let file = format!("{name}-{version}.tgz");
        if !file
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"._+-".contains(&byte))
        {
            return None;
        }
        Some(self.by_name.as_ref()?.join(&file))
            .filter(|path| path.is_file())
            .or_else(|| self.by_content(repository, &file))
    }

    /// An index can take tens of megabytes, so it is searched and not parsed. Helm sorts its keys:
    /// an entry's digest comes before its URL.
    fn by_content(&self, repository: &str, file: &str) -> Option<PathBuf> {
        let store = self.by_digest.as_ref().filter(|store| store.is_dir())?;
        let index = self
            .by_name
            .as_ref()?
            .join(format!("{}-index.yaml", self.alias(repository)?));
        let index = read_text(&index).ok()?;
        let (url, _) = index
            .match_indices(file)
            .find(|(at, _)| index[..*at].ends_with(['/', ' ']))?;
        let (_, from_digest) = index[..url].rsplit_once(" digest: ")?;
        let sum = from_digest
            .get(..64)
            .filter(|sum| sum.bytes().all(|byte| byte.is_ascii_hexdigit()))?;
        let archive = store.join(&sum[..2]).join(format!("{sum}.chart"));
        (digest(&fs::read(&archive).ok()?) == sum).then_some(archive)
    }
}

fn config_home() -> Option<PathBuf> {
    variable("XDG_CONFIG_HOME").or_else(|| match env::consts::OS {
        "windows" => variable("APPDATA"),
        "macos" => Some(env::home_dir()?.join("Library/Preferences")),
        _ => Some(env::home_dir()?.join(".config")),
    })
}
