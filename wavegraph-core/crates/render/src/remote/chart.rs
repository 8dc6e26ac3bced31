//! Downloads a chart, from a repository with an index or from a registry.
//!
//! Helm reads a reply of any size, ignores `Retry-After` and never compares an archive with the
//! index's digest. So only registries are left to it, whose client does verify what it gets.

use std::path::Path;
use std::process::Command;
use std::{fs, io};

use wavegraph_source::manifest::Remote;
use wavegraph_source::{GitUrl, read_text};

use super::helm_home::HelmHome;
use super::program::{self, Quota};
use super::{address, archive, digest, http, index, verify};

/// The largest index, in bytes.
const INDEX_SIZE: u64 = 128 << 20;

/// The chart that is asked for.
pub(super) struct Wanted<'a> {
    pub(super) repository: &'a str,
    pub(super) name: &'a str,
    pub(super) version: &'a str,
}

impl Wanted<'_> {
    /// Saves the archive as `destination`. `staging` is for anything else that it takes.
    pub(super) fn download(
        &self,
        helm: &HelmHome,
        staging: &Path,
        destination: &Path,
    ) -> io::Result<()> {
        if address::is_registry(self.repository) {
            self.pull(staging, destination)?;
            // A copy in a registry may go by any name and tag, and is still what the engine would get.
            verify::any_chart(&fs::read(destination)?).map(drop)
        } else {
            self.download_by_index(helm, staging, destination)
        }
    }

    fn pull(&self, staging: &Path, destination: &Path) -> io::Result<()> {
        let mut pull = Command::new("helm");
        pull.arg("pull");
        if matches!(
            GitUrl::new(self.repository).host(),
            "localhost" | "127.0.0.1"
        ) {
            pull.arg("--plain-http");
        }
        let chart = format!("{}/{}", self.repository.trim_end_matches('/'), self.name);
        match address::digest_in(self.version) {
            Some(digest) => pull.arg(format!("{chart}@{digest}")),
            None => pull.arg(format!("--version={}", self.version)).arg(chart),
        };
        let pulled = staging.join("pulled");
        fs::create_dir(&pulled)?;
        program::run(pull.current_dir(&pulled), archive_quota(&pulled))?;
        let saved = fs::read_dir(&pulled)?
            .next()
            .ok_or_else(|| io::Error::other("helm saved no archive"))??;
        fs::rename(saved.path(), destination)
    }

    fn download_by_index(
        &self,
        helm: &HelmHome,
        staging: &Path,
        destination: &Path,
    ) -> io::Result<()> {
        let added = helm.added(self.repository).unwrap_or_default();
        let index_url = http::resolve(self.repository, "index.yaml");
        let mut settings = added.settings_for(&index_url);
        settings.push(("compressed", None));
        let quota = Quota {
            path: &staging.join("index.yaml"),
            bytes: INDEX_SIZE,
        };
        http::get(&index_url, &settings, quota)
            .map_err(|error| io::Error::other(format!("index.yaml: {error}")))?;
        let listing = index::choose(&read_text(quota.path)?, self.name, self.version)?;
        let Some(reference) = listing.urls.iter().flatten().next() else {
            return Err(io::Error::other("the index gives no URL for it"));
        };

        let url = http::resolve(self.repository, reference);
        let got = if address::is_registry(&url) {
            pull_listed(&url, &listing.version, staging, destination)
        } else {
            get_listed(&url, &added.settings_for(&url), destination)
        };
        got.map_err(|error| io::Error::other(GitUrl::new(&url).redact(&error.to_string())))?;
        let bytes = fs::read(destination)?;
        verify::chart(&bytes, self.name, &listing.version)?;
        // Beside a registry's URL, the digest may be that of the manifest.
        match listing.digest().filter(|_| !address::is_registry(&url)) {
            Some(listed) if listed != digest(&bytes) => Err(io::Error::other(
                "the archive's digest is not the one that the index gives",
            )),
            _ => Ok(()),
        }
    }
}

fn archive_quota(path: &Path) -> Quota<'_> {
    Quota {
        path,
        bytes: archive::UNPACKED_SIZE,
    }
}

/// An index is no more trusted than the repository that names it.
fn vet_listed(remote: &Remote) -> io::Result<()> {
    address::vet(remote).map_err(|cause| io::Error::other(format!("in the index, {cause}")))
}

fn get_listed(url: &str, settings: &[http::Setting], destination: &Path) -> io::Result<()> {
    vet_listed(&Remote::File { url: url.into() })?;
    http::get(url, settings, archive_quota(destination))
}

fn pull_listed(url: &str, version: &str, staging: &Path, destination: &Path) -> io::Result<()> {
    let (repository, reference) = url.rsplit_once('/').unwrap_or(("", url));
    let [name, version] = address::name_and_version(repository, reference, version);
    vet_listed(&Remote::Chart {
        repository: repository.into(),
        name: name.clone(),
        version: version.clone(),
    })?;
    let listed = Wanted {
        repository,
        name: &name,
        version: &version,
    };
    listed.pull(staging, destination)
}
