//! Things that can be needed.

use std::fmt;

use smol_str::{SmolStr, format_smolstr};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum ResourceKind {
    /// A served API kind: `group/Kind`.
    Api,
    /// `Namespace/name`.
    Namespace,
    /// A webhook or aggregated API that answers, named after its configuration.
    Webhook,
    /// A named object: `Kind/name` or `Kind/namespace/name`.
    Object,
    /// A running controller: `Controller/name`.
    Controller,
    /// A Terraform state, output or backend, or something that a state makes.
    State,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Resource {
    pub kind: ResourceKind,
    /// As reports write it. A provision or grant may use `*` for any run of characters.
    pub text: SmolStr,
}

impl Resource {
    pub fn new(kind: ResourceKind, text: impl Into<SmolStr>) -> Resource {
        Resource {
            kind,
            text: text.into(),
        }
    }

    pub fn api(group: &str, kind: &str) -> Resource {
        Resource::new(ResourceKind::Api, format_smolstr!("{group}/{kind}"))
    }

    pub fn namespace(name: &str) -> Resource {
        Resource::new(ResourceKind::Namespace, format_smolstr!("Namespace/{name}"))
    }

    pub fn controller(name: &str) -> Resource {
        Resource::new(
            ResourceKind::Controller,
            format_smolstr!("Controller/{name}"),
        )
    }

    /// A named object; `namespace` is `None` for a cluster-scoped kind.
    pub fn object(kind: &str, namespace: Option<&str>, name: &str) -> Resource {
        match namespace {
            None if kind == "Namespace" => Resource::namespace(name),
            Some(namespace) => Resource::new(
                ResourceKind::Object,
                format_smolstr!("{kind}/{namespace}/{name}"),
            ),
            None => Resource::new(ResourceKind::Object, format_smolstr!("{kind}/{name}")),
        }
    }

    /// A resource as users write it. Kinds start with a capital and API groups never do.
    pub fn parse(text: &str) -> Resource {
        let kind = match text.split_once('/') {
            None => ResourceKind::State,
            Some(("Namespace", _)) => ResourceKind::Namespace,
            Some(("Controller", _)) => ResourceKind::Controller,
            Some((first, _)) if first.starts_with(char::is_uppercase) => ResourceKind::Object,
            Some(_) => ResourceKind::Api,
        };
        Resource::new(kind, text)
    }

    pub fn is_pattern(&self) -> bool {
        self.text.contains('*')
    }

    /// Whether this resource, read as a pattern, covers `other`.
    pub fn covers(&self, other: &Resource) -> bool {
        let mut pieces = self.text.split('*');
        let Some(mut rest) = other.text.strip_prefix(pieces.next().unwrap_or_default()) else {
            return false;
        };
        let Some(last) = pieces.next_back() else {
            return self == other;
        };
        for piece in pieces {
            let Some((_, after)) = rest.split_once(piece) else {
                return false;
            };
            rest = after;
        }
        self.kind == other.kind && rest.ends_with(last)
    }
}

impl fmt::Display for Resource {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_cover_their_own_kind() {
        let covers = |pattern, text| Resource::parse(pattern).covers(&Resource::parse(text));
        assert!(covers("cilium.io/*", "cilium.io/CiliumNode"));
        assert!(covers("*.upbound.io/*", "s3.aws.upbound.io/Bucket"));
        assert!(covers("Secret/a/b", "Secret/a/b"));
        assert!(!covers("Secret/a/b", "Secret/a/bc"));
        assert!(!covers("*/*", "Secret/a/b"));
    }
}
