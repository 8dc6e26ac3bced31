//! Lets every event happen: Kahn's topological sort, in which any one provision meets a need.

use super::{Cycle, blame};
use crate::events::{EventGraph, EventId, GateId, NeedId, ResourceId};
use crate::waits::{Cause, WaitGraph};

/// A cycle, and the needs to assume met because of it: those of one phase for one resource.
pub(super) struct Blame {
    pub(super) cycle: Cycle,
    pub(super) needs: Vec<NeedId>,
}

pub(super) struct Run<'a> {
    pub(super) graph: &'a EventGraph,
    pub(super) wait_graph: &'a WaitGraph,
    /// The events in the order that they happened.
    pub(super) order: Vec<EventId>,
    pub(super) cycles: Vec<Cycle>,
    /// The needs that were assumed met, each with its cycle.
    pub(super) blocked: Vec<(NeedId, usize)>,
    /// The events that nothing holds any more. Taking the newest keeps related events together in `order`.
    free: Vec<EventId>,
    /// How many gates and needs still hold each event.
    pending: Vec<u32>,
    is_met: Vec<bool>,
    need_counts: Vec<bool>,
    gate_counts: Vec<bool>,
}

impl<'a> Run<'a> {
    /// Only the needs in `holding` hold their events, and only the gates that are not `open`.
    pub(super) fn to_the_end(
        graph: &'a EventGraph,
        wait_graph: &'a WaitGraph,
        holding: &[NeedId],
        open: &[GateId],
    ) -> Run<'a> {
        let events = graph.event_count();
        let mut pending = vec![0; events];
        for gate in graph.gates() {
            pending[gate.after.index()] += 1;
        }
        let mut gate_counts = vec![true; graph.gates().len()];
        for &gate in open {
            gate_counts[gate.index()] = false;
            pending[graph.gate(gate).after.index()] -= 1;
        }
        let mut need_counts = vec![false; graph.needs().len()];
        for need in holding {
            need_counts[need.index()] = true;
            pending[graph.need(*need).holds.index()] += 1;
        }
        let mut run = Run {
            graph,
            wait_graph,
            order: Vec::with_capacity(events),
            free: (0..events)
                .filter(|&event| pending[event] == 0)
                .map(EventId::new)
                .collect(),
            cycles: Vec::new(),
            blocked: Vec::new(),
            pending,
            is_met: vec![false; graph.resource_ids().len()],
            need_counts,
            gate_counts,
        };
        let mut tangle_budget = blame::TANGLE_BUDGET;
        loop {
            while let Some(event) = run.free.pop() {
                run.happen(event);
            }
            if run.order.len() == events {
                return run;
            }
            for blame in blame::root_causes(&run, &mut tangle_budget) {
                run.assume_met(blame);
            }
        }
    }

    fn happen(&mut self, event: EventId) {
        let Run {
            graph, wait_graph, ..
        } = *self;
        self.order.push(event);
        for gate in wait_graph.gates_from(event) {
            if self.counts_gate(gate) {
                self.release(graph.gate(gate).after);
            }
        }
        for resource in wait_graph.provided_by(event) {
            if !std::mem::replace(&mut self.is_met[resource.index()], true) {
                for need in wait_graph.needs_of(resource) {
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
            self.free.push(event);
        }
    }

    fn assume_met(&mut self, Blame { cycle, needs }: Blame) {
        if let Cause::Gate(gate) = cycle.cause {
            self.gate_counts[gate.index()] = false;
            self.release(self.graph.gate(gate).after);
        }
        for need in needs {
            self.need_counts[need.index()] = false;
            self.release(self.graph.need(need).holds);
            self.blocked.push((need, self.cycles.len()));
        }
        self.cycles.push(cycle);
    }

    /// The events that hold `event` by a gate that counts.
    pub(super) fn gated_on(&self, event: EventId) -> impl Iterator<Item = EventId> {
        let gates = self.wait_graph.gates_into(event);
        gates
            .filter(|&gate| self.counts_gate(gate))
            .map(|gate| self.graph.gate(gate).before)
    }

    /// The resources that hold `event` by a need that counts.
    pub(super) fn needed_by(&self, event: EventId) -> impl Iterator<Item = ResourceId> {
        let needs = self.wait_graph.needs_holding(event);
        needs
            .filter(|&need| self.counts_need(need))
            .map(|need| self.graph.need(need).resource)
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
