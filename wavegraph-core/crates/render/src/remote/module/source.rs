//! What the `source` of a Terraform module names.
//!
//! Follows `internal/getmodules/getter.go` in opentofu/opentofu at f831fa1.

use wavegraph_source::path;

use crate::remote::address::is_word;

/// The registry of an address that names none.
const DEFAULT_REGISTRY: &str = "registry.terraform.io";
/// The hosts whose repositories may be named without a scheme, as `host/owner/name`.
const SHORTHANDS: [&str; 2] = ["github.com/", "bitbucket.org/"];

/// A `source` that is no local path.
#[derive(Debug)]
pub struct ModuleAddress<'a> {
    pub package: Package,
    /// The package as it is written, without a query or a prefix such as `git::`.
    pub name: String,
    /// The module's directory in the package.
    pub inside: String,
    query: &'a str,
}

/// How a module's package is had.
#[derive(Debug, PartialEq, Eq)]
pub enum Package {
    /// By Git, from this URL.
    Git(String),
    /// From a registry, as `host/namespace/name/system`.
    Registry(String),
    /// As an archive, from this URL.
    Archive(String),
    /// In a way that `fetch` does not know, such as from a bucket.
    Other,
}

impl<'a> ModuleAddress<'a> {
    /// Also reads Terragrunt's `tfr://HOST/…`, whose host may be empty.
    pub fn parse(source: &'a str) -> ModuleAddress<'a> {
        let (address, query) = source.split_once('?').unwrap_or((source, ""));
        let (getter, address) = match address.split_once("::") {
            Some((getter, rest)) if is_word(getter, "") => (getter, rest),
            _ => ("", address),
        };
        let address = address.trim_start_matches("tfr://").trim_start_matches('/');
        let (name, inside) = split_package(address);
        let is_web = name.starts_with("https://") || name.starts_with("http://");
        let is_shorthand = is_shorthand(name);
        let name = if is_shorthand {
            format!("https://{name}")
        } else {
            name.to_owned()
        };
        let package = match getter {
            "git" => Package::Git(name.clone()),
            "" if is_shorthand || name.starts_with("git@") => Package::Git(name.clone()),
            "" | "http" | "https" if is_web => Package::Archive(archive_url(&name, query)),
            "" => in_registry(&name).map_or(Package::Other, Package::Registry),
            _ => Package::Other,
        };
        ModuleAddress {
            package,
            name,
            inside: path::join("", inside).unwrap_or_else(|| inside.to_owned()),
            query,
        }
    }

    /// A parameter of the query, such as `ref`, or nothing.
    pub fn parameter(&self, name: &str) -> String {
        let mut pairs = self.query.split('&');
        let value = pairs.find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='));
        let decoded = percent_encoding::percent_decode_str(value.unwrap_or_default());
        decoded.decode_utf8_lossy().into_owned()
    }
}

fn is_shorthand(address: &str) -> bool {
    SHORTHANDS.iter().any(|host| address.starts_with(host))
}

/// The package, and the directory in it. That follows `//`, or the repository's name in a shorthand.
fn split_package(address: &str) -> (&str, &str) {
    let after_scheme = address.find("://").map_or(0, |at| at + 3);
    let end = match address.match_indices('/').nth(2) {
        Some((third_slash, _)) if is_shorthand(address) => Some(third_slash),
        _ => address[after_scheme..]
            .find("//")
            .map(|at| after_scheme + at),
    };
    address.split_at(end.unwrap_or(address.len()))
}

/// `archive` and `checksum` are for Terraform, and a signed URL would not survive them.
fn archive_url(name: &str, query: &str) -> String {
    let mut pairs: Vec<&str> = query.split('&').collect();
    pairs.retain(|pair| !matches!(pair.split('=').next(), Some("" | "archive" | "checksum")));
    if pairs.is_empty() {
        name.to_owned()
    } else {
        format!("{name}?{}", pairs.join("&"))
    }
}

/// `name` with its host, if it is a registry's address.
fn in_registry(name: &str) -> Option<String> {
    let whole = match name.split('/').count() {
        3 => format!("{DEFAULT_REGISTRY}/{name}"),
        _ => name.to_owned(),
    };
    InRegistry::parse(&whole).is_some().then_some(whole)
}

/// A module of a registry. Its parts are safe to put in a URL.
#[derive(Clone, Copy)]
pub(in crate::remote) struct InRegistry<'a> {
    /// With its port, if it has one.
    pub(super) host: &'a str,
    /// `namespace/name/system`.
    pub(super) module: &'a str,
}

impl<'a> InRegistry<'a> {
    pub(in crate::remote) fn parse(source: &'a str) -> Option<InRegistry<'a>> {
        let (host, module) = source.split_once('/')?;
        let is_plain = is_word(host, ".-:")
            && module.split('/').count() == 3
            && module.split('/').all(|part| is_word(part, "-_"));
        is_plain.then_some(InRegistry { host, module })
    }

    /// As with registries of charts, one on this machine is reached over plain HTTP.
    pub(in crate::remote) fn origin(self) -> String {
        let is_local = matches!(self.host.split(':').next(), Some("localhost" | "127.0.0.1"));
        format!("http{}://{}", if is_local { "" } else { "s" }, self.host)
    }
}

#[cfg(test)]
mod tests {
    use super::ModuleAddress;

    #[test]
    fn addresses_come_apart() {
        for (source, parts) in [
            (
                "git::https://git.example/a/b.git//x/y?depth=1&ref=v1",
                r#"Git("https://git.example/a/b.git") x/y v1"#,
            ),
            (
                "git@git.example:a/b.git?ref=fix%2Fone",
                r#"Git("git@git.example:a/b.git")  fix/one"#,
            ),
            (
                "github.com/a/b/.x/y",
                r#"Git("https://github.com/a/b") .x/y "#,
            ),
            (
                "tfr:///a/vpc/aws//.?version=5",
                r#"Registry("registry.terraform.io/a/vpc/aws")  "#,
            ),
            (
                "r.example:8443/a/vpc/aws//x",
                r#"Registry("r.example:8443/a/vpc/aws") x "#,
            ),
            (
                "https://h.example/m//*?archive=zip&s=1",
                r#"Archive("https://h.example/m?s=1") * "#,
            ),
            ("s3::https://h.example/m.zip", "Other  "),
            ("b.s3.amazonaws.com/a/m.zip", "Other  "),
            ("modules/vpc", "Other  "),
        ] {
            let it = ModuleAddress::parse(source);
            let found = format!("{:?} {} {}", it.package, it.inside, it.parameter("ref"));
            assert_eq!(found, parts);
        }
    }
}
