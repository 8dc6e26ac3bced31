//! When each thing is done, and when each phase can be expected to be ready.

use wavegraph_graph::digraph::Digraph;
use wavegraph_graph::events::PhaseIndex;
use wavegraph_graph::waits::Waits;

/// The stage of each phase, from 0.
///
/// One command applies a leader with its followers, as a state does its Helm releases. So they share a
/// stage, which comes after all that any of them needs.
pub(super) fn stages(waits: Waits<'_>, leaders: &[PhaseIndex]) -> Vec<usize> {
    let graph = waits.graph;
    let plan = waits.planned();
    // The plan's own phases are remedies that nobody has applied yet, so each stands for its origin.
    let origins = plan
        .extracted
        .iter()
        .map(|extracted| PhaseIndex::new(extracted.of));
    let node: Vec<_> = graph
        .phase_ids()
        .chain(origins)
        .map(|phase| leaders[phase.index()].index())
        .collect();
    let links = Digraph::new(
        leaders.len(),
        plan.links
            .iter()
            .map(|link| (node[link.first], node[link.then])),
    );
    // Merging can close a loop. Inside one, the plan's waves decide.
    let component = links.components();
    let rank = |node: usize| (component[node], plan.wave_of[node], node);
    let mut order: Vec<_> = (0..leaders.len()).collect();
    order.sort_unstable_by_key(|&node| rank(node));
    let mut stage = vec![0; leaders.len()];
    for first in order {
        for (then, _) in links
            .edges(first)
            .filter(|&(then, _)| rank(first) < rank(then))
        {
            stage[then] = stage[then].max(stage[first] + 1);
        }
    }
    leaders.iter().map(|leader| stage[leader.index()]).collect()
}

/// For each phase, the first of `holders` that must start before it can be ready. A parent waits in
/// this way for a child that is synced by hand.
pub(super) fn held_by(
    waits: Waits<'_>,
    holders: impl IntoIterator<Item = PhaseIndex>,
) -> Vec<Option<PhaseIndex>> {
    let graph = waits.graph;
    let mut stuck = waits.stuck();
    let mut held_by = vec![None; graph.phases().len()];
    for holder in holders {
        for held in stuck.hold_back([graph.events(holder).started]) {
            let phase = graph.phase_of(held.event);
            if held.event == graph.events(phase).ready {
                held_by[phase.index()] = Some(holder);
            }
        }
    }
    held_by
}
