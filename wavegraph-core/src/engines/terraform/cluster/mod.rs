//! What states do inside clusters, and how they hand over to a GitOps engine.

mod action;
mod handover;
mod identity;
mod kinds;
mod lookups;
mod machines;
mod objects;
mod optional;
mod release;
mod steps;
mod switches;

use action::{Action, Start};
use identity::ClusterIdentity;
use indexmap::IndexMap;
pub(super) use optional::Optional;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use wavegraph_graph::events::{ClusterId, EventId};
use wavegraph_source::{Sources, path};

use super::provisioners;
use super::state::{ItemId, State};
use crate::engines::handover::{GitOps, Pointer};
use crate::engines::{Assembly, Context};

/// An action and its cluster: first as the provider names it, then as the graph does.
struct Located<C = ClusterId> {
    action: Action,
    cluster: C,
}

/// The namespaces that are there without a GitOps engine, by cluster.
type Namespaces = FxHashSet<(ClusterId, String)>;

/// What all states do inside clusters.
#[derive(Default)]
pub(super) struct Work {
    by_state: Vec<Vec<Located<ClusterIdentity>>>,
}

/// For each cluster that Terraform reaches, the one with GitOps entry points that it is, if any.
pub(super) struct Matches(IndexMap<ClusterIdentity, Option<ClusterId>>);

impl Work {
    pub(super) fn of(context: &Context, states: &[State]) -> Work {
        Work {
            by_state: states
                .par_iter()
                .map(|state| located_actions(context, states, state))
                .collect(),
        }
    }

    /// Tells the GitOps engines which paths Terraform points them at.
    pub(super) fn announce_paths(
        &self,
        sources: &Sources,
        assembly: &mut Assembly,
        states: &[State],
    ) {
        let handovers = &mut assembly.handovers;
        for (state, actions) in states.iter().zip(&self.by_state) {
            for Located { action, .. } in actions {
                let Some(Start {
                    engine,
                    path: Some(written),
                }) = &action.starts
                else {
                    continue;
                };
                if let Some(directory) = path::join("", written)
                    && sources.is_directory(&directory)
                {
                    let span = state.outline.declaration(action.item).header;
                    handovers.bootstrap_paths.extend([(directory, span)]);
                }
                handovers.pointers.push(Pointer {
                    engine: *engine,
                    cluster: None,
                });
            }
        }
    }

    pub(super) fn match_clusters(&self, assembly: &Assembly) -> Matches {
        let mut starts = IndexMap::<&ClusterIdentity, Vec<&Start>>::new();
        for Located { action, cluster } in self.by_state.iter().flatten() {
            starts.entry(cluster).or_default().extend(&action.starts);
        }
        let mut ambiguous = vec![GitOps::ArgoCd, GitOps::Flux];
        ambiguous.retain(|&engine| {
            let with_engine = starts
                .values()
                .filter(|own| own.iter().any(|start| start.engine == engine));
            with_engine.count() > 1
        });
        let mut matches = IndexMap::new();
        for (&cluster, own) in &starts {
            matches.insert(
                cluster.clone(),
                identity::gitops_cluster(assembly, own, &ambiguous),
            );
        }
        Matches(matches)
    }

    /// Whether the state with this number works in a cluster that has GitOps entry points.
    pub(super) fn reaches_gitops_cluster(&self, state: usize, matches: &Matches) -> bool {
        self.by_state[state]
            .iter()
            .any(|located| matches.0[&located.cluster].is_some())
    }

    /// Renders and places the work of the states that have a phase. Also gives the block that starts
    /// with each event.
    pub(super) fn place(
        mut self,
        context: &Context,
        assembly: &mut Assembly,
        states: &mut [State],
        matches: Matches,
    ) -> (Optional, FxHashMap<EventId, ItemId>) {
        for (actions, state) in self.by_state.iter_mut().zip(&*states) {
            if state.phase.is_none() {
                actions.clear();
            }
        }
        self.by_state
            .par_iter_mut()
            .flatten()
            .for_each(|located| located.action.render(context));
        for (number, actions) in self.by_state.iter().enumerate() {
            let hazards = lookups::hazards(context, states, &states[number], actions);
            states[number].hazards.extend(hazards);
        }
        let (by_state, uses) = self.into_graph_clusters(assembly, states, matches);
        kinds::add_hazards(context, states, &by_state);
        let namespaces = namespaces(&by_state);
        let mut optional = Optional::default();
        let mut by_number = Vec::new();
        for (state, actions) in states.iter().zip(by_state) {
            let first = actions.first().map(|it| it.cluster);
            let cluster = first.filter(|&first| actions.iter().all(|it| it.cluster == first));
            let progress = steps::add_steps(
                context.catalog(),
                assembly,
                state,
                actions,
                &namespaces,
                &mut optional,
            );
            provisioners::hand_over(context, assembly, state, cluster, &progress.done);
            by_number.push(progress);
        }
        machines::add(context, assembly, states, &uses, &by_number);
        let mut started = FxHashMap::default();
        for (&item, events) in by_number.iter().flat_map(|progress| &progress.starts) {
            started.extend(events.iter().map(|&event| (event, item)));
        }
        (optional, started)
    }

    /// Gives each action a cluster of the graph, and adds the clusters that no GitOps engine has.
    fn into_graph_clusters(
        self,
        assembly: &mut Assembly,
        states: &[State],
        Matches(mut clusters): Matches,
    ) -> (Vec<Vec<Located>>, Vec<machines::Use>) {
        let is_only = clusters.len() == 1;
        let mut by_state = Vec::new();
        let mut uses = Vec::new();
        for (state, actions) in self.by_state.into_iter().enumerate() {
            let mut located = Vec::with_capacity(actions.len());
            for Located {
                action,
                cluster: identity,
            } in actions
            {
                let cluster = *clusters[&identity]
                    .get_or_insert_with(|| identity.add_to_graph(assembly, states, is_only));
                identity.note_maker(assembly, states, cluster);
                let item = action.item;
                uses.push(machines::Use {
                    state,
                    item,
                    identity,
                    cluster,
                });
                located.push(Located { action, cluster });
            }
            by_state.push(located);
        }
        (by_state, uses)
    }
}

fn located_actions(
    context: &Context,
    states: &[State],
    state: &State,
) -> Vec<Located<ClusterIdentity>> {
    let mut by_provider_block = FxHashMap::default();
    let mut located = Vec::new();
    for action in Action::all_in(context, state) {
        let provider = state.outline.items[action.item].providers.first();
        let cluster = by_provider_block
            .entry(provider.and_then(|provider| provider.block))
            .or_insert_with(|| ClusterIdentity::of(states, state, action.item))
            .clone();
        located.push(Located { action, cluster });
    }
    located
}

fn namespaces(by_state: &[Vec<Located>]) -> Namespaces {
    let mut namespaces = Namespaces::default();
    for Located { action, cluster } in by_state.iter().flatten() {
        for name in action
            .namespaces()
            .into_iter()
            .chain(["default", "kube-system"])
        {
            namespaces.insert((*cluster, name.to_owned()));
        }
    }
    namespaces
}
