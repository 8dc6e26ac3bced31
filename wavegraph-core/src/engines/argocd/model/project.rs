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
    pub(crate) const CLUSTER_BLACKLIST: &'static str = "clusterResourceBlacklist";
    pub(crate) const NAMESPACE_BLACKLIST: &'static str = "namespaceResourceBlacklist";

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

    /// `list` is the key of a whitelist or a blacklist.
    pub(crate) fn kind_rules(self, list: &str) -> List<'a, KindRule<'a>> {
        FromNode::from_node(self.field(list))
    }

    pub(crate) fn has_list(self, list: &str) -> bool {
        !self.field(list).is_null()
    }

    /// Patterns of the namespaces, besides Argo CD's own, whose Applications may use it.
    pub(crate) fn source_namespaces(self) -> impl Iterator<Item = &'a str> {
        self.field("sourceNamespaces").strings()
    }

    pub(crate) fn permits_only_scoped_clusters(self) -> bool {
        self.field("permitOnlyProjectScopedClusters").is_true()
    }

    pub(crate) fn sync_windows(self) -> List<'a, SyncWindow<'a>> {
        FromNode::from_node(self.field("syncWindows"))
    }

    pub(crate) fn destination_accounts(self) -> List<'a, DestinationAccount<'a>> {
        FromNode::from_node(self.field("destinationServiceAccounts"))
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

view! {
    /// `SyncWindow`. Its three lists hold patterns.
    SyncWindow<'a> {
        /// `allow` or `deny`.
        kind: &'a str = "kind",
        schedule: &'a Node = "schedule",
        duration: &'a str = "duration",
        time_zone: &'a str = "timeZone",
        manual_sync: bool = "manualSync",
        applications: &'a Node = "applications",
        clusters: &'a Node = "clusters",
        namespaces: &'a Node = "namespaces",
        /// Whether every list that is given must match, and not only one.
        and_operator: bool = "andOperator",
    }
}

view! {
    /// `ApplicationDestinationServiceAccount`.
    DestinationAccount<'a> {
        server: &'a str = "server",
        namespace: &'a str = "namespace",
        account: &'a Node = "defaultServiceAccount",
    }
}
