//! A graph's relations, looked up from either end.

use std::ops;

use crate::graph::{GateId, Graph, NeedId, ResourceId};

/// A list for each key, all in one allocation.
pub(super) struct Lists<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy> Lists<T> {
    fn new(keys: usize, pairs: impl Iterator<Item = (usize, T)>) -> Lists<T> {
        let pairs: Vec<_> = pairs.collect();
        let mut starts = vec![0; keys + 1];
        for &(key, _) in &pairs {
            starts[key] += 1;
        }
        for key in 1..=keys {
            starts[key] += starts[key - 1];
        }
        let mut items: Vec<T> = pairs.iter().map(|&(_, item)| item).collect();
        for &(key, item) in pairs.iter().rev() {
            starts[key] -= 1;
            items[starts[key] as usize] = item;
        }
        Lists { starts, items }
    }
}

impl<T> ops::Index<usize> for Lists<T> {
    type Output = [T];

    fn index(&self, key: usize) -> &[T] {
        &self.items[self.starts[key] as usize..self.starts[key + 1] as usize]
    }
}

/// All but `needs_of` are keyed by event.
pub(super) struct Index {
    pub(super) gates_from: Lists<GateId>,
    pub(super) gates_into: Lists<GateId>,
    pub(super) needs_holding: Lists<NeedId>,
    pub(super) provided_by: Lists<ResourceId>,
    pub(super) needs_of: Lists<NeedId>,
}

impl Index {
    pub(super) fn new(graph: &Graph) -> Index {
        let events = graph.event_count();
        let gates = || {
            graph
                .gates()
                .iter()
                .enumerate()
                .map(|(id, gate)| (gate, GateId::new(id)))
        };
        let needs = || graph.need_ids().map(|id| (graph.need(id), id));
        let provisions = graph.resource_ids().flat_map(|resource| {
            graph
                .provisions(resource)
                .iter()
                .map(move |given| (given.event.index(), resource))
        });
        Index {
            gates_from: Lists::new(events, gates().map(|(gate, id)| (gate.before.index(), id))),
            gates_into: Lists::new(events, gates().map(|(gate, id)| (gate.after.index(), id))),
            needs_holding: Lists::new(events, needs().map(|(need, id)| (need.holds.index(), id))),
            provided_by: Lists::new(events, provisions),
            needs_of: Lists::new(
                graph.resource_ids().len(),
                needs().map(|(need, id)| (need.resource.index(), id)),
            ),
        }
    }
}
