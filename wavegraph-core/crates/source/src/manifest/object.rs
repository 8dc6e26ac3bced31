//! One Kubernetes object.

use std::sync::Arc;

use smol_str::SmolStr;

use crate::{Node, Span};

/// The annotation by which Helm, and Argo CD too, are told to keep an object.
pub const RESOURCE_POLICY: &str = "helm.sh/resource-policy";

/// How an object reaches the cluster.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Delivery {
    /// The engine applies it.
    #[default]
    Applied,
    /// It lies in a chart's `crds/`, which Helm installs first.
    CrdDirectory,
    /// No engine applies it: the workloads rendered with it make it once they run.
    RunTime,
}

/// What a chart does when the API that it tests for is absent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GuardMode {
    Omits,
    Fails,
}

/// A `.Capabilities` test that an object depends on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Guard {
    /// The API that must be served, as `group/Kind`.
    pub api: SmolStr,
    pub mode: GuardMode,
}

#[derive(Clone, Debug, Default)]
pub struct Object {
    pub node: Node,
    pub delivery: Delivery,
    pub guard: Option<Arc<Guard>>,
    /// The chart or manifest whose catalog entry stands in for this object. Its spans then show the
    /// value that switched it on, or else the reference to the chart.
    pub cataloged: Option<SmolStr>,
    /// The catalog has not checked the version in use, so nothing is missing on this evidence.
    pub assumed: bool,
    /// For a stand-in: the real object is too large to be copied into an annotation, as a client-side
    /// apply does.
    pub is_large: bool,
    /// For a chart's stand-in, the user's values. The real object may use more of them.
    pub chart_values: Option<Arc<Node>>,
}

impl Object {
    pub fn new(node: Node) -> Object {
        Object {
            node,
            ..Object::default()
        }
    }

    /// The objects in a document: itself, or the items of a `List` kind.
    pub fn all_in(document: &Node) -> Vec<Object> {
        match document.get("items") {
            Some(items)
                if document.field("kind").str().ends_with("List") && !items.is_mapping() =>
            {
                items.items().iter().flat_map(Object::all_in).collect()
            }
            _ => vec![Object::new(document.clone())],
        }
    }

    pub fn api_version(&self) -> &str {
        self.node.field("apiVersion").str()
    }

    /// The API group; the core group is `""`.
    pub fn group(&self) -> &str {
        self.api_version()
            .split_once('/')
            .map_or("", |(group, _)| group)
    }

    pub fn version(&self) -> &str {
        self.api_version().rsplit('/').next().unwrap_or_default()
    }

    pub fn kind(&self) -> &str {
        self.node.field("kind").str()
    }

    pub fn is(&self, group: &str, kind: &str) -> bool {
        self.kind() == kind && self.group() == group
    }

    pub fn is_crd(&self) -> bool {
        self.is("apiextensions.k8s.io", "CustomResourceDefinition")
    }

    /// Whether its chart leaves it out when an API is absent.
    pub fn is_optional(&self) -> bool {
        self.guard
            .as_ref()
            .is_some_and(|guard| guard.mode == GuardMode::Omits)
    }

    pub fn metadata(&self) -> &Node {
        self.node.field("metadata")
    }

    pub fn spec(&self) -> &Node {
        self.node.field("spec")
    }

    pub fn name(&self) -> &str {
        self.metadata().field("name").str()
    }

    /// The namespace that the object itself names.
    pub fn namespace(&self) -> Option<&str> {
        self.metadata().field("namespace").non_empty()
    }

    /// An annotation's value, or a null.
    pub fn annotation(&self, key: &str) -> &Node {
        self.metadata().field("annotations").field(key)
    }

    /// The entries of an annotation that holds a list with commas.
    pub fn annotation_entries<'a>(&'a self, key: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.annotation(key)
            .str()
            .split(',')
            .map(str::trim)
            .filter(|entry| !entry.is_empty())
    }

    /// A label's value, or a null.
    pub fn label(&self, key: &str) -> &Node {
        self.metadata().field("labels").field(key)
    }

    /// The line that stands for the object: its kind.
    pub fn span(&self) -> Span {
        self.node.field("kind").span.or(self.node.span)
    }

    /// The line of its name.
    pub fn name_span(&self) -> Span {
        self.metadata().field("name").span.or(self.span())
    }
}
