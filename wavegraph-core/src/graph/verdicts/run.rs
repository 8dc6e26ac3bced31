//! Lets every event happen.

use super::index::Index;
use super::{Cause, Loop, loops, nearby};
use crate::graph::{EventId, GateId, Graph, NeedId};

/// With more events than this, searching the whole graph for each loop would take too long.
const LARGE: usize = 30_000;

pub(super) struct Run<'a> {
    pub(super) graph: &'a Graph,
    pub(super) index: &'a Index,
    /// The events in the order that they happened.
    pub(super) order: Vec<EventId>,
    pub(super) loops: Vec<Loop>,
    /// The needs that were assumed met, each with its loop.
    pub(super) blocked: Vec<(NeedId, usize)>,
    /// How many gates and needs still hold each event.
    pending: Vec<u32>,
    is_met: Vec<bool>,
    need_counts: Vec<bool>,
    gate_counts: Vec<bool>,
}

impl<'a> Run<'a> {
    /// Only the needs in `holding` hold their events.
    pub(super) fn to_the_end(graph: &'a Graph, index: &'a Index, holding: &[NeedId]) -> Run<'a> {
        let events = graph.event_count();
        let mut pending: Vec<_> = (0..events)
            .map(|event| index.gates_into[event].len() as u32)
            .collect();
        let mut need_counts = vec![false; graph.needs().len()];
        for need in holding {
            need_counts[need.index()] = true;
            pending[graph.need(*need).holds.index()] += 1;
        }
        let mut run = Run {
            graph,
            index,
            order: (0..events)
                .filter(|&event| pending[event] == 0)
                .map(EventId::new)
                .collect(),
            loops: Vec::new(),
            blocked: Vec::new(),
            pending,
            is_met: vec![false; graph.resource_ids().len()],
            need_counts,
            gate_counts: vec![true; graph.gates().len()],
        };
        let mut done = 0;
        let mut tries_shortcut = events > LARGE;
        loop {
            while let Some(&event) = run.order.get(done) {
                run.happen(event);
                done += 1;
            }
            if done == events {
                return run;
            }
            let mut causes = if std::mem::take(&mut tries_shortcut) {
                nearby::loops(&run)
            } else {
                Vec::new()
            };
            if causes.is_empty() {
                causes = loops::root_causes(&run);
            }
            for (found, same_fault) in causes {
                run.assume_met(found, same_fault);
            }
        }
    }

    fn happen(&mut self, event: EventId) {
        let Run { graph, index, .. } = *self;
        for &gate in &index.gates_from[event.index()] {
            if self.counts_gate(gate) {
                self.release(graph.gate(gate).after);
            }
        }
        for resource in &index.provided_by[event.index()] {
            if !std::mem::replace(&mut self.is_met[resource.index()], true) {
                for &need in &index.needs_of[resource.index()] {
                    if self.counts_need(need) {
                        self.release(graph.need(need).holds);
                    }
                }
            }
        }
    }

    fn release(&mut self, event: EventId) {
        self.pending[event.index()] -= 1;
        if self.pending[event.index()] == 0 {
            self.order.push(event);
        }
    }

    fn assume_met(&mut self, found: Loop, same_fault: Vec<NeedId>) {
        if let Cause::Gate(gate) = found.cause {
            self.gate_counts[gate.index()] = false;
            self.release(self.graph.gate(gate).after);
        }
        for need in same_fault {
            self.need_counts[need.index()] = false;
            self.release(self.graph.need(need).holds);
            self.blocked.push((need, self.loops.len()));
        }
        self.loops.push(found);
    }

    pub(super) fn is_stuck(&self, event: EventId) -> bool {
        self.pending[event.index()] > 0
    }

    pub(super) fn counts_gate(&self, gate: GateId) -> bool {
        self.gate_counts[gate.index()]
    }

    pub(super) fn counts_need(&self, need: NeedId) -> bool {
        self.need_counts[need.index()]
    }

    pub(super) fn is_unmet(&self, need: NeedId) -> bool {
        self.counts_need(need) && !self.is_met[self.graph.need(need).resource.index()]
    }
}
