//! The order in which the engines start phases as things are.

use rustc_hash::FxHashSet;

use crate::graph::{Cause, EventId, GateId, Graph, Verdicts, WhenLate};
use crate::plan::{Digraph, Link, Why};

/// For each phase, the most phases that must start one after another before it can.
///
/// Gates count, and so do the needs that people meet by applying things in order. A wait that a loop
/// is blamed on does not, which leaves it pointing backwards in the picture.
pub(super) fn rounds(graph: &Graph, verdicts: &Verdicts, links: &[Link]) -> Vec<usize> {
    let as_wait = |cause| match cause {
        Cause::Gate(gate) => Why::Gate(gate),
        Cause::Need(need) => Why::Need(need),
    };
    let blamed: FxHashSet<Why> = verdicts
        .loops
        .iter()
        .map(|found| as_wait(found.cause))
        .collect();
    let gates = graph.gates().iter().enumerate();
    let gates = gates.filter(|&(index, _)| !blamed.contains(&Why::Gate(GateId::new(index))));
    let is_kept_by_people = |link: &&Link| {
        matches!(link.why, Why::Need(need) if graph.need(need).retry_policy.when_late == WhenLate::Harmless)
            && graph.phases()[link.then].parent.is_none()
            && !blamed.contains(&link.why)
    };
    let events = |phase: usize| graph.phases()[phase].events;
    let by_people = links.iter().filter(is_kept_by_people);
    let ends = gates
        .map(|(_, gate)| (gate.before, gate.after))
        .chain(by_people.map(|link| (events(link.first).ready, events(link.then).started)));
    let waits = Digraph::new(
        graph.event_count(),
        ends.map(|(before, after)| (before.index(), after.index())),
    );

    let component = waits.components();
    let mut in_order: Vec<usize> = (0..waits.len()).collect();
    in_order.sort_by_key(|&event| component[event]);
    let mut round = vec![0; waits.len()];
    for event in in_order {
        for (next, _) in waits.edges(event) {
            let starts_a_phase = graph
                .events(graph.phase_of(EventId::new(next)))
                .started
                .index()
                == next;
            round[next] = round[next].max(round[event] + usize::from(starts_a_phase));
        }
    }
    graph
        .phases()
        .iter()
        .map(|phase| round[phase.events.started.index()])
        .collect()
}
