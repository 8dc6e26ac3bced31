//! Where a module's `source` leads.

use wavegraph_hcl::resolve_path;
use wavegraph_source::manifest::Remote;
use wavegraph_source::path;

use super::knowledge::KnownModule;
use crate::engines::Context;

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
    let sources = context.sources();
    if source.starts_with(['.', '/']) {
        let absent = |is_missing| {
            Box::new(Absent {
                written: source.to_owned(),
                is_missing,
                ..*Absent::named(source)
            })
        };
        let local =
            resolve_path(directory, &source.replace('\\', "/")).ok_or_else(|| absent(false))?;
        return match sources.resolve(&local) {
            // An empty directory is a Git submodule that is not checked out.
            Ok((real, true)) if !sources.list(&real).is_empty() => Ok(real),
            _ => Err(absent(!is_outside_checkout(context, &local))),
        };
    }
    let Address {
        package,
        inside,
        revision,
        is_git,
    } = Address::parse(source);
    let found = is_git.then(|| {
        context
            .repositories
            .find(&context.renderer, &package, revision)
    });
    let checkout = found
        .as_ref()
        .and_then(|found| path::join(found.as_ref().ok()?, inside));
    checkout
        .filter(|directory| sources.is_directory(directory))
        .ok_or_else(|| {
            let name = path::file_name(&package);
            let provider = if is_git {
                name.strip_prefix("terraform-")
                    .and_then(|rest| rest.split('-').next())
            } else {
                Some(name)
            };
            let shown = shown(&package);
            Box::new(Absent {
                source: if inside.is_empty() {
                    shown.to_owned()
                } else {
                    format!("{shown}//{inside}")
                },
                written: source.to_owned(),
                is_missing: false,
                is_past_limit: false,
                remote: found.and_then(Result::err),
                known: KnownModule::find(&package, inside),
                provider: provider.map(str::to_owned),
            })
        })
}

/// Whether a missing directory may be one that Git or a build brings: only a near miss is surely a fault.
fn is_outside_checkout(context: &Context, missing: &str) -> bool {
    let sources = context.sources();
    sources.is_file(".gitmodules")
        || sources.is_directory(missing)
        || sources.list(path::parent(missing)).is_empty()
}

#[derive(Debug, PartialEq, Eq)]
struct Address<'a> {
    package: String,
    inside: &'a str,
    revision: &'a str,
    is_git: bool,
}

impl Address<'_> {
    fn parse(source: &str) -> Address<'_> {
        let (address, query) = source.split_once('?').unwrap_or((source, ""));
        let forced = address.strip_prefix("git::");
        let address = forced
            .unwrap_or(address)
            .trim_start_matches("tfr://")
            .trim_start_matches('/');
        let after_scheme = address.find("://").map_or(0, |at| at + 3);
        let (package, inside) = match address[after_scheme..].find("//") {
            Some(at) => (
                &address[..after_scheme + at],
                address[after_scheme + at..].trim_matches('/'),
            ),
            None => (address, ""),
        };
        let is_shorthand =
            package.starts_with("github.com/") || package.starts_with("bitbucket.org/");
        Address {
            package: if is_shorthand {
                format!("https://{package}")
            } else {
                package.to_owned()
            },
            inside: inside.trim_start_matches('.'),
            revision: query
                .split('&')
                .find_map(|pair| pair.strip_prefix("ref="))
                .unwrap_or_default(),
            is_git: forced.is_some() || is_shorthand || package.starts_with("git@"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Address;

    #[test]
    fn addresses_come_apart() {
        let parts = |source| {
            let Address {
                package,
                inside,
                revision,
                is_git,
            } = Address::parse(source);
            format!("{package} {inside} {revision} {is_git}")
        };
        assert_eq!(
            parts("git::https://git.example/a/b.git//x/y?depth=1&ref=v1"),
            "https://git.example/a/b.git x/y v1 true"
        );
        assert_eq!(
            parts("git@git.example:a/b.git?ref=main"),
            "git@git.example:a/b.git  main true"
        );
        assert_eq!(
            parts("tfr:///acme/vpc/aws//.?version=5"),
            "acme/vpc/aws   false"
        );
    }
}
