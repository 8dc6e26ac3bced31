//! An AppProject's `spec`. It follows `pkg/apis/application/v1alpha1/types.go`.

use std::sync::LazyLock;

use wavegraph_source::manifest::Object;
use wavegraph_source::{Node, Span};

use super::{DEFAULT_PROJECT, Destination};
use crate::engines::view::{FromNode, List, view};

/// The project that `initializeDefaultProject` in `server/server.go` creates, open to all.
static DEFAULT_SPEC: LazyLock<Node> = LazyLock::new(|| {
    let spec = serde_json::json!({
        AppProjectSpec::SOURCE_REPOS: ["*"],
        AppProjectSpec::DESTINATIONS: [{"server": "*", "namespace": "*"}],
        AppProjectSpec::CLUSTER_WHITELIST: [{"group": "*", "kind": "*"}],
    });
    Node::from_json(&spec, Span::NONE)
});

/// `AppProjectSpec`.
#[derive(Clone, Copy)]
pub(crate) struct AppProjectSpec<'a> {
    node: &'a Node,
    is_default: bool,
}

impl<'a> AppProjectSpec<'a> {
    // Advice names these keys.
    pub(crate) const SOURCE_REPOS: &'static str = "sourceRepos";
    pub(crate) const DESTINATIONS: &'static str = "destinations";
    pub(crate) const CLUSTER_WHITELIST: &'static str = "clusterResourceWhitelist";
    pub(crate) const NAMESPACE_WHITELIST: &'static str = "namespaceResourceWhitelist";

    pub(crate) fn of(project: &'a Object) -> Self {
        Self {
            node: project.spec(),
            is_default: project.name() == DEFAULT_PROJECT,
        }
    }

    /// Patterns of repository URLs.
    pub(crate) fn source_repos(self) -> impl Iterator<Item = &'a str> {
        self.field(Self::SOURCE_REPOS).strings()
    }

    pub(crate) fn destinations(self) -> List<'a, Destination<'a>> {
        FromNode::from_node(self.field(Self::DESTINATIONS))
    }

    pub(crate) fn cluster_resource_whitelist(self) -> List<'a, KindRule<'a>> {
        FromNode::from_node(self.field(Self::CLUSTER_WHITELIST))
    }

    pub(crate) fn cluster_resource_blacklist(self) -> List<'a, KindRule<'a>> {
        FromNode::from_node(self.field("clusterResourceBlacklist"))
    }

    /// `None` permits every namespaced kind, while an empty list permits none.
    pub(crate) fn namespace_resource_whitelist(self) -> Option<List<'a, KindRule<'a>>> {
        let list = self.field(Self::NAMESPACE_WHITELIST);
        (!list.is_null()).then(|| FromNode::from_node(list))
    }

    pub(crate) fn namespace_resource_blacklist(self) -> List<'a, KindRule<'a>> {
        FromNode::from_node(self.field("namespaceResourceBlacklist"))
    }

    /// The default project exists before a manifest of it is applied, and an apply keeps the
    /// fields that the manifest omits.
    fn field(self, key: &str) -> &'a Node {
        if self.is_default && self.node.get(key).is_none() {
            DEFAULT_SPEC.field(key)
        } else {
            self.node.field(key)
        }
    }
}

view! {
    /// `ClusterResourceRestrictionItem`, or Kubernetes' `GroupKind`. Each field is a pattern.
    KindRule<'a> {
        group: &'a str = "group",
        kind: &'a str = "kind",
        /// Without one, the rule is for every object of the kind.
        name: Option<&'a str> = "name",
    }
}
