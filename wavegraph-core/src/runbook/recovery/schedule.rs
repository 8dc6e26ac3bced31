//! When each thing is done, and when each phase can be expected to be ready.

use crate::graph::{EventId, Graph, PhaseId};
use crate::plan::{Digraph, Plan};

/// The stage of each phase, from 0.
///
/// One command applies a leader with its followers, as a state does its Helm releases. So they share a
/// stage, which comes after all that any of them needs.
pub(super) fn stages(graph: &Graph, plan: &Plan, leaders: &[PhaseId]) -> Vec<usize> {
    // The plan's own phases are remedies that nobody has applied yet, so each stands for its origin.
    let origins = plan
        .remedies
        .iter()
        .filter_map(|remedy| graph.phase_id(&remedy.phase));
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

/// What each event surely waits for.
pub(super) struct Waits<'a> {
    graph: &'a Graph,
    events: Digraph,
}

impl<'a> Waits<'a> {
    pub(super) fn of(graph: &'a Graph) -> Waits<'a> {
        let gates = graph.gates().iter().map(|gate| (gate.before, gate.after));
        let needs = graph
            .needs()
            .iter()
            .filter(|need| !graph.is_granted(need.resource));
        let sole_provisions = needs.filter_map(|need| match graph.provisions(need.resource) {
            [only] => Some((only.event, need.holds)),
            _ => None,
        });
        let indices = |(before, after): (EventId, EventId)| (before.index(), after.index());
        Waits {
            graph,
            events: Digraph::new(
                graph.event_count(),
                gates.chain(sole_provisions).map(indices),
            ),
        }
    }

    /// For each phase, the first of `holders` that must start before it can be ready. A parent waits
    /// in this way for a child that is synced by hand.
    pub(super) fn held_by(
        &self,
        holders: impl IntoIterator<Item = PhaseId>,
    ) -> Vec<Option<PhaseId>> {
        let mut held_by = vec![None; self.events.len()];
        for holder in holders {
            let mut pending = vec![self.graph.events(holder).started.index()];
            while let Some(event) = pending.pop() {
                if held_by[event].is_none() {
                    held_by[event] = Some(holder);
                    pending.extend(self.events.edges(event).map(|(after, _)| after));
                }
            }
        }
        self.graph
            .phase_ids()
            .map(|phase| held_by[self.graph.events(phase).ready.index()])
            .collect()
    }
}
