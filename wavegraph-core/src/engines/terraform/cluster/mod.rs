//! What states do inside clusters, and how they hand over to a GitOps engine.

mod identity;
mod kinds;
mod objects;
mod steps;

use identity::Identity;
use indexmap::IndexMap;
use objects::Action;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use wavegraph_graph::events::ClusterId;

use super::state::State;
use crate::engines::{Assembly, Context};

/// By state: each action with the cluster that it reaches.
pub(super) type Work = Vec<Vec<(Action, Identity)>>;

/// One state's share of `Work`.
pub(super) fn work(context: &Context, states: &[State], state: &State) -> Vec<(Action, Identity)> {
    let mut by_provider = FxHashMap::default();
    let located = |action: Action| {
        let block = state.outline.items[action.item]
            .providers
            .first()
            .and_then(|provider| provider.block);
        let identity = by_provider
            .entry(block)
            .or_insert_with(|| Identity::of(states, state, action.item))
            .clone();
        (action, identity)
    };
    objects::actions(context, state)
        .into_iter()
        .map(located)
        .collect()
}

/// For each cluster that Terraform reaches, the one with GitOps entry points that it is, if any.
pub(super) fn match_clusters(
    assembly: &Assembly,
    work: &Work,
) -> IndexMap<Identity, Option<ClusterId>> {
    let mut all = IndexMap::<Identity, Vec<&Action>>::new();
    for (action, identity) in work.iter().flatten() {
        all.entry(identity.clone())
            .or_default()
            .extend(Some(action).filter(|it| it.starts.is_some()));
    }
    all.keys()
        .map(|identity| {
            (
                identity.clone(),
                identity::gitops_cluster(assembly, &all, identity),
            )
        })
        .collect()
}

/// Renders and places the work of the states that have a phase.
pub(super) fn place(
    context: &Context,
    assembly: &mut Assembly,
    states: &mut [State],
    mut work: Work,
    matched: &IndexMap<Identity, Option<ClusterId>>,
) {
    work.iter_mut()
        .zip(&*states)
        .filter(|(_, state)| state.phase.is_none())
        .for_each(|(actions, _)| actions.clear());
    work.par_iter_mut()
        .flatten()
        .for_each(|(action, _)| action.render(context));
    let mut clusters = matched.clone();
    let mut resolve = |(action, identity): (Action, Identity)| {
        let own = || identity::own_cluster(assembly, states, &identity, matched.len() == 1);
        (action, *clusters[&identity].get_or_insert_with(own))
    };
    let work: Vec<Vec<_>> = work
        .into_iter()
        .map(|actions| actions.into_iter().map(&mut resolve).collect())
        .collect();
    kinds::add_hazards(context, states, &work);
    let namespaces = work.iter().flatten().flat_map(|(action, cluster)| {
        action
            .namespaces()
            .chain(["default", "kube-system"])
            .map(|name| (*cluster, name.to_owned()))
    });
    let namespaces = namespaces.collect();
    for (state, actions) in states.iter().zip(work) {
        steps::add_steps(context.catalog(), assembly, state, actions, &namespaces);
    }
}
