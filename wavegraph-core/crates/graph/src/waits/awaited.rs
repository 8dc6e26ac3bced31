//! Waiting for a phase is waiting for all that it awaits.
//!
//! A Flux Kustomization with `wait: true` is ready only once its releases are, so whatever depends on
//! it starts after those releases too.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{Cause, Link, Waits};
use crate::events::{EventId, GateKind, PhaseIndex};

impl Waits<'_> {
    /// For each of `links`, one from every phase that its first phase awaits on the way.
    pub(super) fn through_awaited(self, links: &[Link]) -> Vec<Link> {
        if self
            .graph
            .gates()
            .iter()
            .all(|gate| gate.kind != GateKind::Awaits)
        {
            return Vec::new();
        }
        let mut awaited_by = FxHashMap::default();
        let mut implied = Vec::new();
        for link in links {
            let Some(event) = self.completion_awaited(link) else {
                continue;
            };
            let awaited = awaited_by
                .entry(event)
                .or_insert_with(|| self.awaited_by(event));
            implied.extend(awaited.iter().map(|phase| Link {
                first: phase.index(),
                through: Some(PhaseIndex::new(link.first)),
                ..*link
            }));
        }
        implied
    }

    /// The event that `link` waits for, unless that is an early step of its phase. What a parent awaits
    /// between its steps is its waves, which a plan is free to change.
    fn completion_awaited(self, link: &Link) -> Option<EventId> {
        match link.cause? {
            Cause::Gate(gate) => {
                let gate = self.graph.gate(gate);
                (gate.kind != GateKind::Creates).then_some(gate.before)
            }
            Cause::Need(need) => {
                let first = PhaseIndex::new(link.first);
                let resource = self.graph.need(need).resource;
                self.provides_only_when_ready(first, resource)
                    .then_some(self.graph.events(first).ready)
            }
        }
    }

    /// The phases that `event` waits for after its own phase has started, and those that they await.
    fn awaited_by(self, event: EventId) -> IndexSet<PhaseIndex, FxBuildHasher> {
        let graph = self.graph;
        let mut awaited = IndexSet::default();
        let mut seen = FxHashSet::default();
        let mut open = vec![event];
        while let Some(event) = open.pop() {
            if event == graph.events(graph.phase_of(event)).started || !seen.insert(event) {
                continue;
            }
            for gate in self.storage().gates_into(event).map(|id| graph.gate(id)) {
                if gate.kind == GateKind::Awaits {
                    awaited.insert(graph.phase_of(gate.before));
                }
                if matches!(gate.kind, GateKind::Awaits | GateKind::Inside) {
                    open.push(gate.before);
                }
            }
        }
        awaited.shift_remove(&graph.phase_of(event));
        awaited
    }
}
