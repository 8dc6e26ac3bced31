//! The clusters that each Argo CD knows, from its Secrets and from wavegraph's config.

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use wavegraph_graph::events::{ClusterId, EventGraph, HOME_CLUSTER, ObjectId};
use wavegraph_source::Node;
use wavegraph_source::manifest::Object;

use super::Definition;
use super::installations::Signs;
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
    /// wavegraph's config lists it, and does not say all that its Secret would.
    pub(super) is_from_config: bool,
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
            is_from_config: false,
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

/// A cluster that a Secret registers with the Argo CD in its namespace.
struct Registration {
    namespace: SmolStr,
    cluster: KnownCluster,
}

/// The registrations in one cluster.
#[derive(Default)]
struct Registry {
    all: Vec<Registration>,
    /// Indices into `all`.
    by_name: FxHashMap<String, Vec<usize>>,
    by_server: FxHashMap<String, Vec<usize>>,
}

impl Registry {
    fn at<'a>(&'a self, indices: Option<&'a Vec<usize>>) -> impl Iterator<Item = &'a Registration> {
        indices.into_iter().flatten().map(|&index| &self.all[index])
    }

    fn add(&mut self, new: Registration) {
        let KnownCluster { name, server, .. } = &new.cluster;
        let is_repeated = self
            .at(self.by_name.get(name))
            .any(|seen| seen.cluster.server == *server && seen.namespace == new.namespace);
        if !is_repeated {
            self.by_name
                .entry(name.clone())
                .or_default()
                .push(self.all.len());
            self.by_server
                .entry(server.clone())
                .or_default()
                .push(self.all.len());
            self.all.push(new);
        }
    }
}

#[derive(Default)]
pub(super) struct Clusters {
    registries: FxHashMap<ClusterId, Registry>,
    /// Which Secrets belong to another Argo CD. Any other counts, since it may be copied to the right place.
    pub(super) signs: Signs,
    /// The names by which each Argo CD is taken to address its own cluster, though no Secret says so.
    pub(super) own_names: FxHashSet<(ClusterId, String)>,
}

impl Clusters {
    /// Registers the cluster that `object` describes, if it is a cluster's Secret. `id` is `None` for
    /// one that a person applies.
    pub(super) fn notice(
        &mut self,
        home: ClusterId,
        namespace: &str,
        object: &Object,
        id: Option<ObjectId>,
    ) {
        self.signs.notice(home, namespace, object);
        let Some(secret) = ClusterSecret::of(object) else {
            return;
        };
        let cluster = KnownCluster {
            name: secret.name(),
            server: secret.server(),
            project: secret.project(),
            is_from_config: false,
            metadata: object.metadata().clone(),
            secret: id,
        };
        self.registries.entry(home).or_default().add(Registration {
            namespace: namespace.into(),
            cluster,
        });
    }

    /// For a definition in `namespace`: the config's clusters, then those of its Argo CD's Secrets that
    /// the config does not list.
    pub(super) fn known_to(
        &self,
        context: &Context,
        home: ClusterId,
        namespace: &str,
    ) -> Vec<KnownCluster> {
        let listed = 0..context.config.clusters.len();
        let mut clusters: Vec<_> = listed.map(|index| configured(context, index)).collect();
        let mut seen = FxHashSet::default();
        for registration in self
            .registries
            .get(&home)
            .iter()
            .flat_map(|registry| &registry.all)
        {
            let cluster = &registration.cluster;
            if self.counts(context, home, namespace, registration)
                && seen.insert((&cluster.name, &cluster.server))
            {
                clusters.push(cluster.clone());
            }
        }
        clusters
    }

    fn counts(
        &self,
        context: &Context,
        home: ClusterId,
        namespace: &str,
        registration: &Registration,
    ) -> bool {
        !self
            .signs
            .are_apart(home, namespace, &registration.namespace)
            && context
                .config
                .clusters
                .iter()
                .all(|listed| listed.name != registration.cluster.name)
    }

    /// The cluster that the `destination` of an Application in `namespace` names, if it is known
    /// (`GetDestinationCluster` in `util/argo/argo.go`).
    pub(super) fn find(
        &self,
        context: &Context,
        home: ClusterId,
        namespace: &str,
        destination: Destination<'_>,
    ) -> Option<KnownCluster> {
        let name = destination.name();
        let server = destination.server().trim_end_matches('/');
        let mut listed = context.config.clusters.iter();
        let position = match server {
            "" => listed.position(|cluster| cluster.name == name),
            _ => listed
                .position(|cluster| configured_server(&cluster.name, &cluster.server) == server),
        };
        if let Some(index) = position {
            return Some(configured(context, index));
        }
        if let Some(registry) = self.registries.get(&home) {
            let indices = match server {
                "" => registry.by_name.get(name),
                _ => registry.by_server.get(server),
            };
            if let Some(found) = registry
                .at(indices)
                .find(|found| self.counts(context, home, namespace, found))
            {
                return Some(found.cluster.clone());
            }
        }
        if server.is_empty() {
            return matches!(name, "" | HOME_CLUSTER).then(KnownCluster::own);
        }
        // It keeps the spelling of the destination, which a project's patterns are matched against.
        let unregistered = KnownCluster {
            server: server.into(),
            ..KnownCluster::own()
        };
        unregistered.is_own().then_some(unregistered)
    }

    /// Whether a Secret that is yet to be placed could change what `definition` means.
    pub(super) fn may_learn_more_for(&self, context: &Context, definition: &Definition) -> bool {
        let object = &definition.object;
        if object.kind() == "Application" {
            let destination = ApplicationSpec::of_object(object).destination();
            self.find(context, definition.home, &definition.namespace, destination)
                .is_none()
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
        let name = match self.find(context, definition.home, &definition.namespace, destination) {
            Some(known) if known.is_own() => return definition.home,
            Some(known) if !known.name.is_empty() => known.name,
            _ => fallback_name(destination).to_owned(),
        };
        if self.own_names.contains(&(definition.home, name.clone())) {
            return definition.home;
        }
        // Each Argo CD has its own names for clusters.
        match graph.cluster_name(definition.home) {
            HOME_CLUSTER => graph.cluster(&name),
            environment => graph.cluster(&format!("{environment}/{name}")),
        }
    }
}

/// A cluster in wavegraph's config, as if a Secret registered it.
fn configured(context: &Context, index: usize) -> KnownCluster {
    let cluster = &context.config.clusters[index];
    // The document has the labels and annotations with their spans.
    let nodes = context.config.document.field("clusters").items();
    let mut metadata = nodes.get(index).cloned().unwrap_or_default();
    ClusterSecret::add_label(&mut metadata);
    KnownCluster {
        name: cluster.name.clone(),
        server: configured_server(&cluster.name, &cluster.server).into(),
        project: String::new(),
        is_from_config: true,
        metadata,
        secret: None,
    }
}

fn configured_server<'a>(name: &str, server: &'a str) -> &'a str {
    if server.is_empty() && name == HOME_CLUSTER {
        OWN_SERVER
    } else {
        server
    }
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
