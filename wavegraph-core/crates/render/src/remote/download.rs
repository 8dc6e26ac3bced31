//! Downloads through the user's own `curl`, `git` and `helm`, so that their credentials apply.

use std::io;
use std::path::Path;

use wavegraph_source::manifest::Remote;

use super::chart::Wanted;
use super::git::Git;
use super::helm_home::HelmHome;
use super::program::Quota;
use super::{ARCHIVE, FILE, address, http, module, verify};

/// The largest manifest, in bytes.
const MANIFEST_SIZE: u64 = 32 << 20;

/// Fills the empty directory `content`, and checks it. `staging` is for anything else that it takes.
pub(super) fn download(
    remote: &Remote,
    helm: &HelmHome,
    staging: &Path,
    content: &Path,
) -> io::Result<()> {
    address::vet(remote).map_err(io::Error::other)?;
    let done = match remote {
        Remote::Chart {
            repository,
            name,
            version,
        } => {
            let chart = Wanted {
                repository,
                name,
                version,
            };
            chart.download(helm, staging, &content.join(ARCHIVE))
        }
        Remote::Git { url, revision } => {
            let git = Git {
                directory: &staging.join("git"),
            };
            git.export(url, revision, content)
        }
        Remote::File { url } => manifest(url, &content.join(FILE)),
        Remote::Module { source, version } => module::download(source, version, staging, content),
    };
    done.map_err(|error| io::Error::other(address::url_of(remote).redact(&error.to_string())))
}

fn manifest(url: &str, destination: &Path) -> io::Result<()> {
    let quota = Quota {
        path: destination,
        bytes: MANIFEST_SIZE,
    };
    http::get(url, &[], quota)?;
    verify::manifest(destination)
}
