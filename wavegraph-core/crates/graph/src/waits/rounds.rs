//! The order in which the engines start phases as things are: longest-path layering of the enforced view.

use rustc_hash::FxHashSet;

use super::{Cause, Link, Waits};
use crate::Attempts;
use crate::digraph::Digraph;
use crate::events::EventId;

impl Waits<'_> {
    /// For each phase, the most phases that must start one after another before it can.
    ///
    /// Gates count, and so do those `links` that people keep by applying things in order. A wait that a
    /// cycle is blamed on does not, which leaves it pointing backwards in the picture.
    pub fn rounds(self, links: &[Link]) -> Vec<usize> {
        let graph = self.graph;
        let cycles = self.verdicts().cycles.iter();
        let blamed: FxHashSet<Cause> = cycles.map(|cycle| cycle.cause).collect();
        let mut ends = Vec::new();
        for id in graph
            .gate_ids()
            .filter(|&id| !blamed.contains(&Cause::Gate(id)))
        {
            ends.push((graph.gate(id).before.index(), graph.gate(id).after.index()));
        }
        let mut by_people = Vec::new();
        for link in links {
            let (first, then) = (&graph.phases()[link.first], &graph.phases()[link.then]);
            let is_kept_by_people = then.parent.is_none()
                && link.need().is_some_and(|need| {
                    graph.need(need).attempts() == Attempts::InOrder
                        && !blamed.contains(&Cause::Need(need))
                });
            if is_kept_by_people {
                by_people.push((first.events.ready.index(), then.events.started.index()));
            }
        }
        // Nobody can keep an order that the gates contradict, as when a script needs what it leads to.
        let all = ends.iter().chain(&by_people).copied();
        let tangle = Digraph::new(graph.event_count(), all).components();
        by_people.retain(|&(first, then)| tangle[first] != tangle[then]);
        ends.extend(by_people);
        let waits = Digraph::new(graph.event_count(), ends);

        let component = waits.components();
        let mut in_order: Vec<usize> = (0..waits.node_count()).collect();
        in_order.sort_by_key(|&event| component[event]);
        let mut round = vec![0; waits.node_count()];
        for event in in_order {
            for (next, _) in waits.edges(event) {
                let phase = graph.phase_of(EventId::new(next));
                let starts_a_phase = graph.events(phase).started.index() == next;
                round[next] = round[next].max(round[event] + usize::from(starts_a_phase));
            }
        }
        let phases = graph.phases().iter();
        phases
            .map(|phase| round[phase.events.started.index()])
            .collect()
    }
}
