//! Which cluster a provider reaches. Two reach the same when their settings trace to the same thing.

use wavegraph_graph::events::{ClusterId, HOME_CLUSTER};
use wavegraph_hcl::{Origin, Unknown, Value};
use wavegraph_source::path;

use super::Start;
use crate::engines::Assembly;
use crate::engines::handover::GitOps;
use crate::engines::terraform::knowledge::{PROVIDERS, RESOURCES};
use crate::engines::terraform::model::KubernetesProvider;
use crate::engines::terraform::state::{ItemId, State};

/// What tells one cluster from another. States are given by their numbers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum ClusterIdentity {
    /// The resource that makes it.
    Made { state: usize, item: ItemId },
    /// A name, host or kubeconfig that is written down.
    Named(String),
    /// The environment chooses it, so it is taken to be the same only within one state.
    Ambient { state: usize },
}

impl ClusterIdentity {
    /// The cluster that the provider of `item` reaches.
    pub(super) fn of(states: &[State], state: &State, item: ItemId) -> Self {
        let settings = state.provider_settings(item);
        let provider = KubernetesProvider::within(&settings);
        let known = match provider.first_of(&PROVIDERS.addresses) {
            Some(address) => {
                Self::traced(states, address).or_else(|| Self::written(provider, address))
            }
            // The environment gives the kubeconfig.
            None => (provider.config_context().as_str()).map(|it| Self::Named(it.to_owned())),
        };
        known.unwrap_or(Self::Ambient {
            state: state.number,
        })
    }

    /// The cluster that `address` comes from, or else any resource that it comes from.
    fn traced(states: &[State], address: &Value) -> Option<Self> {
        let mut origins = Unknown::needing([address]).origins;
        origins.retain(|origin| origin.state < states.len());
        if let Some(cluster) = origins
            .iter()
            .find_map(|origin| Self::behind(states, origin))
        {
            return Some(cluster);
        }
        let maker = origins
            .iter()
            .find(|origin| states[origin.state].outline.is_managed(origin.item))?;
        Some(Self::Made {
            state: maker.state,
            item: maker.item,
        })
    }

    /// The context, or else the address, if both are known.
    fn written(provider: KubernetesProvider, address: &Value) -> Option<Self> {
        let place = address.items().first().unwrap_or(address).as_str()?;
        let name = match provider.config_context() {
            Value::Null => place,
            context => context.as_str()?,
        };
        Some(Self::Named(name.to_owned()))
    }

    /// The cluster that `origin` makes or looks up.
    pub(super) fn behind(states: &[State], origin: &Origin) -> Option<Self> {
        let state = &states[origin.state];
        match state
            .outline
            .managed_in(origin.item)
            .find(|&item| state.makes_cluster(item))
        {
            Some(item) => Some(Self::Made {
                state: origin.state,
                item,
            }),
            None => Self::looked_up(state, origin.item),
        }
    }

    /// The cluster that the data source `lookup` finds: another state's, its own state's, or just a name.
    fn looked_up(state: &State, lookup: ItemId) -> Option<Self> {
        let (type_name, argument) =
            RESOURCES.lookup(&state.outline.declaration(lookup).type_name)?;
        if !RESOURCES.is_cluster(type_name) {
            return None;
        }
        let name = state.values.instances[lookup]
            .first()?
            .settings
            .at(argument);
        if let Some(link) = state
            .links
            .iter()
            .find(|link| link.reader == Some(lookup) && link.is_by_name())
            && let Some(target) = link.target
            && let Some(item) = link.maker
        {
            return Some(Self::Made {
                state: target,
                item,
            });
        }
        let own = state
            .made()
            .into_iter()
            .find(|made| made.type_name == type_name && made.name.is_same(name));
        match own {
            Some(made) => Some(Self::Made {
                state: state.number,
                item: made.item,
            }),
            None => Some(Self::Named(name.as_str()?.to_owned())),
        }
    }

    fn name(&self, states: &[State]) -> String {
        match self {
            Self::Made { state, item } => {
                let state = &states[*state];
                let makes_others = state
                    .managed()
                    .any(|other| other != *item && state.makes_cluster(other));
                if makes_others {
                    format!("{}/{}", state.name(), state.outline.address(*item))
                } else {
                    state.name().to_owned()
                }
            }
            // A context is often called `user@cluster`.
            Self::Named(name) => name.rsplit('@').next().unwrap_or(name).to_owned(),
            Self::Ambient { state } => states[*state].name().to_owned(),
        }
    }

    /// Records the type of resource that makes it, which tells its platform.
    pub(super) fn note_maker(&self, assembly: &mut Assembly, states: &[State], cluster: ClusterId) {
        let Self::Made { state, item } = *self else {
            return;
        };
        let outline = &states[state].outline;
        let known = outline.absent(item).and_then(|absent| absent.known);
        let by_module =
            known.and_then(|it| it.makes.keys().find(|made| RESOURCES.is_cluster(made)));
        let declaration = outline.declaration(item);
        let type_name = by_module.map_or(declaration.type_name.as_str(), String::as_str);
        assembly
            .cluster_makers
            .entry(cluster)
            .or_insert_with(|| (type_name.to_owned(), declaration.header));
    }

    /// Its cluster of the graph, when no GitOps entry point stands for it. `is_only` says that
    /// Terraform reaches no other.
    pub(super) fn add_to_graph(
        &self,
        assembly: &mut Assembly,
        states: &[State],
        is_only: bool,
    ) -> ClusterId {
        if is_only && assembly.handovers.entry_points.is_empty() {
            assembly.graph.cluster(HOME_CLUSTER)
        } else {
            assembly.graph.cluster(&self.name(states))
        }
    }
}

/// The cluster with GitOps entry points in which Terraform starts `own`. It starts the `ambiguous`
/// engines in more than one cluster.
pub(super) fn gitops_cluster(
    assembly: &Assembly,
    own: &[&Start],
    ambiguous: &[GitOps],
) -> Option<ClusterId> {
    let paths: Vec<String> = own
        .iter()
        .filter_map(|start| path::join("", start.path.as_ref()?))
        .collect();
    for entry in &assembly.handovers.entry_points {
        if entry.engine == GitOps::Flux
            && paths
                .iter()
                .any(|it| path::within(it, &entry.path).is_some())
        {
            return Some(entry.cluster);
        }
    }
    if paths.iter().any(|path| !path.contains("${")) {
        return None;
    }
    // No path is known, so the two can be matched only if each side has one cluster with this engine.
    let engine = own.first()?.engine;
    if ambiguous.contains(&engine) {
        return None;
    }
    only_cluster_of(assembly, engine)
}

/// The cluster that all of an engine's entry points are in, if there is one.
fn only_cluster_of(assembly: &Assembly, engine: GitOps) -> Option<ClusterId> {
    let mut entries = assembly
        .handovers
        .entry_points
        .iter()
        .filter(|entry| entry.engine == engine);
    let first = entries.next()?.cluster;
    entries.all(|entry| entry.cluster == first).then_some(first)
}
