//! The phases that are stuck behind a cycle: a depth-first search along the waits that are not met.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::run::Run;
use crate::events::{EventGraph, EventId, PhaseIndex};

/// All searches of one run together visit at most so many events, and so many more for each event of
/// the graph. Past that, cycles are reported without a count.
const BUDGET: usize = 200_000;
const BUDGET_PER_EVENT: usize = 8;

pub(super) struct Behind {
    budget: usize,
    /// The events that the current search has visited. Empty between searches.
    seen: FixedBitSet,
}

impl Behind {
    pub(super) fn new(graph: &EventGraph) -> Behind {
        Behind {
            budget: BUDGET + BUDGET_PER_EVENT * graph.event_count(),
            seen: FixedBitSet::with_capacity(graph.event_count()),
        }
    }

    /// The phases that cannot be applied while `start` is stuck.
    pub(super) fn phases(&mut self, run: &Run<'_>, start: EventId) -> FxHashSet<PhaseIndex> {
        let Run {
            graph, wait_graph, ..
        } = *run;
        let mut phases = FxHashSet::default();
        if self.budget == 0 {
            return phases;
        }
        let mut visited = Vec::new();
        let mut seen_resources = FxHashSet::default();
        let mut open = vec![start];
        while let Some(event) = open.pop() {
            if self.seen.put(event.index()) {
                continue;
            }
            visited.push(event);
            phases.extend(phase_held_at(graph, event));
            let gates = wait_graph
                .gates_from(event)
                .filter(|&gate| run.counts_gate(gate));
            open.extend(gates.map(|gate| graph.gate(gate).after));
            for resource in wait_graph.provided_by(event) {
                if seen_resources.insert(resource) {
                    let needs = wait_graph
                        .needs_of(resource)
                        .filter(|&need| run.is_unmet(need));
                    open.extend(needs.map(|need| graph.need(need).holds));
                }
            }
        }
        self.budget = self.budget.saturating_sub(visited.len());
        for event in visited {
            self.seen.remove(event.index());
        }
        phases
    }
}

/// The phase that cannot be applied while `event` is stuck, if it is one of a phase's own.
fn phase_held_at(graph: &EventGraph, event: EventId) -> Option<PhaseIndex> {
    let phase = graph.phase_of(event);
    let events = graph.events(phase);
    (event == events.started || event == events.applied).then_some(phase)
}
