//! Where a module's `source` leads.

use wavegraph_hcl::{Body, Expr, resolve_path};
use wavegraph_render::remote::{ModuleAddress, Package};
use wavegraph_source::manifest::{Problem, Remote};
use wavegraph_source::{Span, path};

use super::knowledge::KnownModule;
use crate::engines::Context;

/// How deep submodules are followed into each other, since they may form a loop.
const SUBMODULE_DEPTH: usize = 12;

/// A module whose files are not at hand.
#[derive(Clone, Debug, Default)]
pub(crate) struct Absent {
    /// As written, without credentials or a query.
    pub(crate) source: String,
    /// In full, so never for reports.
    pub(super) written: String,
    /// It is a directory of this repository that does not exist.
    pub(super) is_missing: bool,
    /// Its files are here, but a limit keeps them from being read.
    pub(super) is_past_limit: bool,
    pub(super) remote: Option<Remote>,
    pub(super) known: Option<&'static KnownModule>,
    /// The provider that its registry address or repository is named after.
    pub(super) provider: Option<String>,
}

/// How reports name a source that is not a plain string.
pub(super) const COMPUTED: &str = "with a computed source";

impl Absent {
    pub(super) fn named(source: &str) -> Box<Absent> {
        Box::new(Absent {
            source: source.to_owned(),
            ..Absent::default()
        })
    }

    /// The fault or the blind spot of what names it as its source at `span`.
    pub(super) fn problem(&self, span: Span) -> Problem {
        if self.is_missing {
            return Problem::refused(format!("the source {} does not exist", self.source), span);
        }
        Problem {
            remote: self.remote.clone().map(Box::new),
            ..Problem::unread(format!("the source {} is not at hand", self.source), span)
        }
    }
}

/// An address without the credentials that it may hold.
pub(super) fn shown(source: &str) -> &str {
    source
        .split('?')
        .next()
        .and_then(|address| address.rsplit('@').next())
        .unwrap_or_default()
}

/// The directory that `source` means in `directory`.
pub(super) fn locate(
    context: &Context,
    directory: &str,
    source: &str,
) -> Result<String, Box<Absent>> {
    if is_path(source) {
        locate_path(context, directory, source)
    } else {
        locate_package(context, source, None)
    }
}

/// As `locate`, for the `source` of a `module` block, whose `version` a registry's module takes.
pub(super) fn locate_call(
    context: &Context,
    directory: &str,
    source: &str,
    call: &Body,
) -> Result<String, Box<Absent>> {
    let version = call.expr("version").map_or(Some(""), Expr::as_str);
    if is_path(source) {
        locate_path(context, directory, source)
    } else {
        locate_package(context, source, version)
    }
}

pub(super) fn is_path(source: &str) -> bool {
    source.starts_with(['.', '/'])
}

fn locate_path(context: &Context, directory: &str, source: &str) -> Result<String, Box<Absent>> {
    let absent = |is_missing, remote| {
        Box::new(Absent {
            written: source.to_owned(),
            is_missing,
            remote,
            ..*Absent::named(source)
        })
    };
    let local =
        resolve_path(directory, &source.replace('\\', "/")).ok_or_else(|| absent(false, None))?;
    follow(context, local.clone())
        .map_err(|remote| absent(!is_outside_checkout(context, &local), remote))
}

/// `version` is the constraint on a registry's module, if that is known.
fn locate_package(
    context: &Context,
    source: &str,
    version: Option<&str>,
) -> Result<String, Box<Absent>> {
    let address = ModuleAddress::parse(source);
    let ModuleAddress { name, inside, .. } = &address;
    let cached = |source: &str, version: &str| {
        let remote = Remote::Module {
            source: source.to_owned(),
            version: version.to_owned(),
        };
        let cache = &context.renderer.remotes;
        cache.find(context.sources(), &remote).ok_or(Some(remote))
    };
    let top = match (&address.package, version) {
        (Package::Git(url), _) => find_in_git(context, url, &address.parameter("ref")),
        (Package::Registry(module), _) if source.starts_with("tfr:") => {
            cached(module, &address.parameter("version"))
        }
        (Package::Registry(module), Some(version)) => cached(module, version),
        (Package::Archive(url), _) => cached(url, ""),
        (Package::Registry(_) | Package::Other, _) => Err(None),
    };
    let found =
        top.and_then(|top| follow(context, within_package(context, &top, inside).ok_or(None)?));
    found.map_err(|remote| {
        let provider = match (&address.package, path::file_name(name)) {
            (Package::Git(_), last) => last
                .strip_prefix("terraform-")
                .and_then(|rest| rest.split('-').next()),
            (_, last) => Some(last),
        };
        let shown = shown(name);
        Box::new(Absent {
            source: if inside.is_empty() {
                shown.to_owned()
            } else {
                format!("{shown}//{inside}")
            },
            written: source.to_owned(),
            is_missing: false,
            is_past_limit: false,
            remote,
            known: KnownModule::find(name, inside),
            provider: provider.map(str::to_owned),
        })
    })
}

fn find_in_git(context: &Context, url: &str, revision: &str) -> Result<String, Option<Remote>> {
    let found = context.repositories.find(&context.renderer, url, revision);
    found.map_err(Some)
}

/// A leading `*` stands for the one directory that an archive holds.
fn within_package(context: &Context, top: &str, inside: &str) -> Option<String> {
    match (inside.strip_prefix('*'), &*context.sources().list(top)) {
        (Some(rest), [only]) => path::join(&path::child(top, &only.name), rest),
        _ => path::join(top, inside),
    }
}

/// Where the files of `directory` are, which may lie in Git submodules that are not checked out.
/// Failing that, what `fetch` should bring, if anything would help.
fn follow(context: &Context, mut directory: String) -> Result<String, Option<Remote>> {
    let sources = context.sources();
    for _ in 0..SUBMODULE_DEPTH {
        if let Ok((real, true)) = sources.resolve(&directory)
            && !sources.list(&real).is_empty()
        {
            return Ok(real);
        }
        let Some((submodule, Remote::Git { url, revision })) = sources.submodule_source(&directory)
        else {
            break;
        };
        let top = find_in_git(context, &url, &revision)?;
        let inside = path::within(&submodule, &directory).unwrap_or_default();
        directory = path::join(&top, inside).ok_or(None)?;
    }
    Err(None)
}

/// Whether a missing directory may be one that Git or a build brings: only a near miss is surely a fault.
fn is_outside_checkout(context: &Context, missing: &str) -> bool {
    let sources = context.sources();
    sources.is_file(".gitmodules")
        || sources.is_directory(missing)
        || sources.list(path::parent(missing)).is_empty()
}
