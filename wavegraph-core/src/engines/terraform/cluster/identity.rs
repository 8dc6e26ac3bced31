//! Which cluster a provider reaches. Two reach the same when their settings trace to the same thing.

use indexmap::IndexMap;
use wavegraph_graph::events::{ClusterId, HOME_CLUSTER};
use wavegraph_hcl::{Origin, Unknown, Value};
use wavegraph_source::path;

use super::Action;
use crate::engines::Assembly;
use crate::engines::handover::GitOps;
use crate::engines::terraform::knowledge::{PROVIDERS, RESOURCES};
use crate::engines::terraform::state::{ItemId, State};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Identity {
    /// A resource of the state with this number.
    Made(usize, ItemId),
    /// A name, host or kubeconfig that is written down.
    Named(String),
    /// Nothing says, so it is taken to be the same only within the state with this number.
    Ambient(usize),
}

impl Identity {
    /// The cluster that the provider of `item` reaches.
    pub(crate) fn of(states: &[State], state: &State, item: ItemId) -> Identity {
        let settings = state.provider_settings(item);
        let settings = Some(settings.at("kubernetes"))
            .filter(|it| !it.is_null())
            .unwrap_or(&settings);
        let address = PROVIDERS
            .addresses
            .iter()
            .map(|name| settings.at(name))
            .find(|it| !it.is_null());
        let Some(address) = address else {
            return Identity::Ambient(state.number);
        };
        let origins = Unknown::needing([address]).origins;
        let in_range = || origins.iter().filter(|origin| origin.state < states.len());
        let made = |origin: &Origin| Identity::Made(origin.state, origin.item);
        let traced = in_range().find_map(|origin| Identity::behind(states, origin));
        traced
            .or_else(|| {
                in_range()
                    .find(|it| states[it.state].outline.is_managed(it.item))
                    .map(made)
            })
            .unwrap_or_else(|| {
                let place = address.items().first().unwrap_or(address).as_str();
                match (place, settings.at("config_context")) {
                    (Some(place), context @ (Value::Null | Value::Text(..))) => {
                        Identity::Named(context.as_str().unwrap_or(place).to_owned())
                    }
                    _ => Identity::Ambient(state.number),
                }
            })
    }

    /// The cluster that `origin` makes or looks up.
    fn behind(states: &[State], origin: &Origin) -> Option<Identity> {
        let state = &states[origin.state];
        if let Some(maker) = state
            .outline
            .managed_in(origin.item)
            .find(|&item| state.makes_cluster(item))
        {
            return Some(Identity::Made(origin.state, maker));
        }
        let (type_name, argument) =
            RESOURCES.lookup(&state.outline.declaration(origin.item).type_name)?;
        let name = state.values.instances[origin.item]
            .first()
            .filter(|_| RESOURCES.is_cluster(type_name))?
            .settings
            .at(argument);
        let link = state
            .links
            .iter()
            .find(|link| link.reader == Some(origin.item));
        let elsewhere = link.and_then(|link| Some(Identity::Made(link.target?, link.maker?)));
        let own = || {
            state
                .made()
                .into_iter()
                .find(|it| it.type_name == type_name && it.name.is_same(name))
        };
        elsewhere
            .or_else(|| own().map(|made| Identity::Made(origin.state, made.item)))
            .or_else(|| name.as_str().map(|name| Identity::Named(name.to_owned())))
    }

    fn name(&self, states: &[State]) -> String {
        match self {
            Identity::Made(state, item) => {
                let has_others = states[*state]
                    .managed()
                    .any(|it| it != *item && states[*state].makes_cluster(it));
                let name = states[*state].name();
                if has_others {
                    format!("{name}/{}", states[*state].outline.address(*item))
                } else {
                    name.to_owned()
                }
            }
            Identity::Named(name) => name.rsplit('@').next().unwrap_or_default().to_owned(),
            Identity::Ambient(state) => states[*state].name().to_owned(),
        }
    }
}

/// The GitOps clusters that each of Terraform's stands for, given the engines that are started in it.
pub(super) fn gitops_cluster(
    assembly: &Assembly,
    all: &IndexMap<Identity, Vec<&Action>>,
    identity: &Identity,
) -> Option<ClusterId> {
    let starts = |identity: &Identity| {
        all[identity]
            .iter()
            .filter_map(|action| action.starts.as_ref())
    };
    let entry_points = &assembly.handovers.entry_points;
    let paths: Vec<String> = starts(identity)
        .filter_map(|(_, it)| path::join("", it.as_ref()?))
        .collect();
    let is_pointed_at = |entry: &str| paths.iter().any(|it| path::within(it, entry).is_some());
    if let Some(entry) = entry_points
        .iter()
        .find(|it| it.engine == GitOps::Flux && is_pointed_at(&it.path))
    {
        return Some(entry.cluster);
    }
    // Without a path to go by, only a lone cluster on each side can be matched.
    let (engine, _) = starts(identity)
        .next()
        .filter(|_| paths.iter().all(|it| it.contains("${")))?;
    let is_alone = all
        .keys()
        .filter(|other| starts(other).any(|(theirs, _)| theirs == engine))
        .count()
        == 1;
    let mut clusters = entry_points
        .iter()
        .filter(|it| it.engine == *engine)
        .map(|it| it.cluster);
    let first = clusters.next()?;
    (is_alone && clusters.all(|other| other == first)).then_some(first)
}

/// The cluster of the graph for one that no GitOps entry point stands for.
pub(super) fn own_cluster(
    assembly: &mut Assembly,
    states: &[State],
    identity: &Identity,
    is_only: bool,
) -> ClusterId {
    let is_home = is_only && assembly.handovers.entry_points.is_empty();
    assembly.graph.cluster(&if is_home {
        HOME_CLUSTER.to_owned()
    } else {
        identity.name(states)
    })
}
