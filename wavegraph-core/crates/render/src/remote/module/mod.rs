//! Terraform modules from a registry or an archive, and their entries in the cache.

mod constraint;
mod hosts;
mod registry;
mod source;

use std::path::Path;
use std::sync::Arc;
use std::{fs, io};

pub(super) use source::InRegistry;
pub use source::{ModuleAddress, Package};
use wavegraph_graph::matches_pattern;
use wavegraph_source::manifest::Remote;
use wavegraph_source::{DiskTree, EntryKind, GitUrl, Tree, path, read_text};

use super::git::Git;
use super::http::{self, Setting};
use super::program::Quota;
use super::{address, archive, verify};

/// An entry holds a package in one of these two forms.
const CHECKOUT: &str = "checkout";
const ARCHIVE: &str = "archive";
/// The file that names the module's directory in the package.
const INSIDE: &str = "inside";

/// Fills the empty directory `content`, and checks it.
pub(super) fn download(
    source: &str,
    version: &str,
    staging: &Path,
    content: &Path,
) -> io::Result<()> {
    let inside = match InRegistry::parse(source) {
        Some(module) => {
            let location = registry::locate(module, version, staging)?;
            let address = ModuleAddress::parse(&location.source);
            download_package(&address, &location.login, staging, content)?;
            address.inside
        }
        None => {
            download_archive(source, &[], content)?;
            String::new()
        }
    };
    fs::write(content.join(INSIDE), inside)?;
    open(content).map(drop)
}

/// What a registry names is trusted no more than what a repository does.
fn download_package(
    address: &ModuleAddress,
    login: &[Setting],
    staging: &Path,
    content: &Path,
) -> io::Result<()> {
    let (url, done) = match &address.package {
        Package::Git(url) => (
            url,
            check_out(url, &address.parameter("ref"), staging, content),
        ),
        Package::Archive(url) => (url, download_archive(url, login, content)),
        Package::Registry(_) | Package::Other => {
            return Err(io::Error::other(
                "the registry keeps it neither in Git nor in an archive on the web",
            ));
        }
    };
    done.map_err(|error| io::Error::other(GitUrl::new(url).redact(&error.to_string())))
}

fn check_out(url: &str, revision: &str, staging: &Path, content: &Path) -> io::Result<()> {
    let remote = Remote::Git {
        url: url.into(),
        revision: revision.into(),
    };
    address::vet(&remote).map_err(io::Error::other)?;
    let checkout = content.join(CHECKOUT);
    fs::create_dir(&checkout)?;
    let git = Git {
        directory: &staging.join("git"),
    };
    git.export(url, revision, &checkout)
}

fn download_archive(url: &str, login: &[Setting], content: &Path) -> io::Result<()> {
    address::vet(&Remote::File { url: url.into() }).map_err(io::Error::other)?;
    let quota = Quota {
        path: &content.join(ARCHIVE),
        bytes: archive::UNPACKED_SIZE,
    };
    http::get(url, login, quota)
}

/// The files of an entry's package, and the module's directory among them.
pub(super) fn open(entry: &Path) -> io::Result<(Arc<dyn Tree>, String)> {
    let tree: Arc<dyn Tree> = if entry.join(CHECKOUT).is_dir() {
        Arc::new(DiskTree::open(&entry.join(CHECKOUT))?)
    } else {
        let invalid =
            |cause: &str| io::Error::other(format!("it is not a module's archive: {cause}"));
        let bytes = fs::read(entry.join(ARCHIVE))?;
        verify::is_data(&bytes).map_err(invalid)?;
        Arc::new(archive::unpack_any(&bytes).map_err(|error| invalid(&error.to_string()))?)
    };
    let inside = directory_in(&*tree, &read_text(&entry.join(INSIDE))?).ok_or_else(|| {
        io::Error::other("its package lacks the directory that the registry names")
    })?;
    Ok((tree, inside))
}

/// The only directory that `pattern` matches. A `*` stands for the name that a code host gives an archive's top.
fn directory_in(tree: &dyn Tree, pattern: &str) -> Option<String> {
    let mut directory = String::new();
    for part in pattern.split('/').filter(|part| !part.is_empty()) {
        let mut entries = tree.list(&directory).ok()?;
        entries.retain(|it| it.kind == EntryKind::Directory && matches_pattern(part, &it.name));
        let [only] = &entries[..] else { return None };
        directory = path::child(&directory, &only.name);
    }
    Some(directory)
}
