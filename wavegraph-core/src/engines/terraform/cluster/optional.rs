//! Keeps a resource that may not exist from making a fault in its state's own order.

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;
use wavegraph_graph::events::{EventGraph, EventId, Need, PhaseIndex, ResourceId};

use crate::engines::terraform::phases::state_of;

/// The events of the resources that Terraform may not make.
#[derive(Default)]
pub(in crate::engines::terraform) struct Optional(FixedBitSet);

impl Optional {
    /// Adds the events that the graph has gained since it had `first`.
    pub(super) fn add_since(&mut self, graph: &EventGraph, first: usize) {
        self.0.grow(graph.event_count());
        self.0.insert_range(first..);
    }

    fn has(&self, event: EventId) -> bool {
        self.0.contains(event.index())
    }

    /// Takes what a state makes for itself to be there from its start, if either all its makers or
    /// all its users there may not exist.
    pub(in crate::engines::terraform) fn excuse(&self, graph: &mut EventGraph) {
        if self.0.is_clear() {
            return;
        }
        let mut users = IndexMap::<(ResourceId, PhaseIndex), Vec<&Need>>::new();
        for need in graph.needs() {
            if let Some(state) = state_of(graph, need.phase) {
                users.entry((need.resource, state)).or_default().push(need);
            }
        }
        let mut excused = Vec::new();
        for ((resource, state), needs) in users {
            let makers = graph.provisions(resource);
            let is_own = |event| state_of(graph, graph.phase_of(event)) == Some(state);
            if !makers.is_empty()
                && makers.iter().all(|maker| is_own(maker.event))
                && (makers.iter().all(|maker| self.has(maker.event))
                    || needs.iter().all(|need| self.has(need.attempt)))
            {
                excused.push((resource, graph.events(state).started, makers[0].span));
            }
        }
        for (resource, start, span) in excused {
            let reason =
                "whether its maker or its users exist depends on a value that is not known here";
            graph.guess_provider(resource, start, reason, span);
        }
    }
}
