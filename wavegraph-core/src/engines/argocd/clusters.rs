//! The clusters that each Argo CD knows, from its Secrets and from wavegraph's config.

use wavegraph_graph::events::{ClusterId, EventGraph, HOME_CLUSTER, ObjectId};
use wavegraph_source::Node;
use wavegraph_source::manifest::Object;

use super::Definition;
use super::model::{ApplicationSetSpec, ApplicationSpec, ClusterSecret, Destination, ObjectMeta};
use crate::engines::Context;

/// How Argo CD addresses the cluster that it runs in: `KubernetesInternalAPIServerAddr` upstream.
const OWN_SERVER: &str = "https://kubernetes.default.svc";

#[derive(Clone, Debug)]
pub(super) struct KnownCluster {
    pub(super) name: String,
    pub(super) server: String,
    /// The project that it is scoped to, or empty.
    pub(super) project: String,
    metadata: Node,
    /// The Secret that registers it, unless it is there from the start.
    pub(super) secret: Option<ObjectId>,
}

impl KnownCluster {
    /// The cluster that Argo CD runs in, which needs no Secret.
    pub(super) fn own() -> KnownCluster {
        KnownCluster {
            name: HOME_CLUSTER.into(),
            server: OWN_SERVER.into(),
            project: String::new(),
            metadata: Node::default(),
            secret: None,
        }
    }

    pub(super) fn is_own(&self) -> bool {
        self.server
            .trim_end_matches(":443")
            .trim_end_matches(".cluster.local")
            == OWN_SERVER
    }

    /// Its labels and annotations.
    pub(super) fn metadata(&self) -> ObjectMeta<'_> {
        ObjectMeta::of(&self.metadata)
    }
}

/// A cluster that a Secret registers with the Argo CD in `home`.
struct Registration {
    home: ClusterId,
    cluster: KnownCluster,
}

#[derive(Default)]
pub(super) struct Clusters {
    registrations: Vec<Registration>,
}

impl Clusters {
    /// Registers the cluster that `object` describes, if it is a cluster's Secret. `id` is `None` for
    /// one that a person applies.
    pub(super) fn notice(&mut self, home: ClusterId, object: &Object, id: Option<ObjectId>) {
        let Some(secret) = ClusterSecret::of(object) else {
            return;
        };
        let cluster = KnownCluster {
            name: secret.name(),
            server: secret.server(),
            project: secret.project(),
            metadata: object.metadata().clone(),
            secret: id,
        };
        let is_repeated = self
            .registered_with(home)
            .any(|seen| seen.name == cluster.name && seen.server == cluster.server);
        if !is_repeated {
            self.registrations.push(Registration { home, cluster });
        }
    }

    fn registered_with(&self, home: ClusterId) -> impl Iterator<Item = &KnownCluster> {
        self.registrations
            .iter()
            .filter(move |registration| registration.home == home)
            .map(|registration| &registration.cluster)
    }

    /// The config's clusters, then those of `home`'s Secrets that the config does not list.
    pub(super) fn of(&self, context: &Context, home: ClusterId) -> Vec<KnownCluster> {
        let mut clusters = configured(context);
        for registered in self.registered_with(home) {
            if context
                .config
                .clusters
                .iter()
                .all(|listed| listed.name != registered.name)
            {
                clusters.push(registered.clone());
            }
        }
        clusters
    }

    /// The cluster that an Application's `destination` names, if it is known
    /// (`GetDestinationCluster` in `util/argo/argo.go`).
    pub(super) fn find(
        &self,
        context: &Context,
        home: ClusterId,
        destination: Destination<'_>,
    ) -> Option<KnownCluster> {
        let name = destination.name();
        let server = destination.server().trim_end_matches('/');
        let mut known = self.of(context, home).into_iter();
        if server.is_empty() {
            let found = known.find(|cluster| cluster.name == name);
            return found.or_else(|| matches!(name, "" | HOME_CLUSTER).then(KnownCluster::own));
        }
        known.find(|cluster| cluster.server == server).or_else(|| {
            // It keeps the spelling of the destination, which a project's patterns are matched against.
            let unregistered = KnownCluster {
                server: server.into(),
                ..KnownCluster::own()
            };
            unregistered.is_own().then_some(unregistered)
        })
    }

    /// Whether a Secret that is yet to be placed could change what `definition` means.
    pub(super) fn may_learn_more_for(&self, context: &Context, definition: &Definition) -> bool {
        let object = &definition.object;
        if object.kind() == "Application" {
            let destination = ApplicationSpec::of_object(object).destination();
            self.find(context, definition.home, destination).is_none()
        } else {
            ApplicationSetSpec::of_object(object).lists_clusters()
        }
    }

    /// The graph's cluster for an Application's destination. It is added if it is new.
    pub(super) fn destination(
        &self,
        context: &Context,
        graph: &mut EventGraph,
        definition: &Definition,
    ) -> ClusterId {
        let destination = ApplicationSpec::of_object(&definition.object).destination();
        let name = match self.find(context, definition.home, destination) {
            Some(known) if known.is_own() => return definition.home,
            Some(known) if !known.name.is_empty() => known.name,
            _ => fallback_name(destination).to_owned(),
        };
        // Each Argo CD has its own names for clusters.
        match graph.cluster_name(definition.home) {
            HOME_CLUSTER => graph.cluster(&name),
            environment => graph.cluster(&format!("{environment}/{name}")),
        }
    }
}

/// The clusters in wavegraph's config, as if a Secret registered each.
fn configured(context: &Context) -> Vec<KnownCluster> {
    // The document has the labels and annotations with their spans.
    let nodes = context.config.document.field("clusters").items();
    let mut clusters = Vec::new();
    for (cluster, node) in context.config.clusters.iter().zip(nodes) {
        let mut metadata = node.clone();
        ClusterSecret::add_label(&mut metadata);
        let is_own = cluster.server.is_empty() && cluster.name == HOME_CLUSTER;
        let server = if is_own { OWN_SERVER } else { &cluster.server };
        clusters.push(KnownCluster {
            name: cluster.name.clone(),
            server: server.into(),
            project: String::new(),
            metadata,
            secret: None,
        });
    }
    clusters
}

/// What to call a destination that nothing describes.
pub(super) fn fallback_name(destination: Destination<'_>) -> &str {
    match destination.name() {
        "" => destination
            .server()
            .trim_start_matches("https://")
            .trim_end_matches('/'),
        name => name,
    }
}
