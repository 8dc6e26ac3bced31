//! Which events are lost if some others never happen?
//!
//! This is bit-parallel reachability in an and-or graph. One sweep goes through the events in the order
//! that they happened, with a 64-bit word for each, in which every bit stands for one trial that removes
//! some events. There may be hundreds of sweeps, so the graph is contracted first: most events are lost
//! exactly when some earlier one is, and share its node.

use std::ops::Range;

use fixedbitset::FixedBitSet;

use super::run::Run;
use crate::events::{EventId, ResourceId};

/// How many trials one sweep makes.
pub(super) const TRIALS: usize = u64::BITS as usize;

/// The node of the events that no trial affects.
pub(super) const SAFE: usize = 0;

struct Node {
    /// A part of `Sweep::inputs`. Those of an event are sorted, and are all earlier nodes.
    inputs: Range<usize>,
    /// It is a resource with several providers, and is lost only if they all are.
    is_choice: bool,
}

pub(super) struct Sweep {
    node_of: Vec<u32>,
    nodes: Vec<Node>,
    inputs: Vec<u32>,
    choices: Vec<usize>,
    /// For each node, a bit for each trial in which it cannot happen.
    lost: Vec<u64>,
    /// The nodes that the last sweep went through. All others have no bits.
    swept: Range<usize>,
}

impl Sweep {
    /// Prepares for trials that remove some of `removable`, and that ask only about `relevant` events,
    /// which must include their own causes.
    pub(super) fn new(run: &Run<'_>, relevant: &FixedBitSet, removable: &FixedBitSet) -> Sweep {
        let graph = run.graph;
        let mut sweep = Sweep {
            node_of: vec![SAFE as u32; graph.event_count()],
            nodes: Vec::new(),
            inputs: Vec::new(),
            choices: Vec::new(),
            lost: Vec::new(),
            swept: 0..0,
        };
        sweep.add_node(&[]);
        let mut choice_of: Vec<Option<u32>> = vec![None; graph.resource_ids().len()];
        let mut chosen: Vec<ResourceId> = Vec::new();
        let mut inputs = Vec::new();
        for &event in run.order.iter().filter(|event| relevant[event.index()]) {
            inputs.clear();
            inputs.extend(run.gated_on(event).map(|it| sweep.node_of[it.index()]));
            for resource in run.needed_by(event) {
                inputs.push(match graph.provisions(resource) {
                    [only] => sweep.node_of[only.event.index()],
                    _ => *choice_of[resource.index()].get_or_insert_with(|| {
                        chosen.push(resource);
                        sweep.add_choice()
                    }),
                });
            }
            inputs.retain(|&node| node as usize != SAFE);
            inputs.sort_unstable();
            inputs.dedup();
            sweep.node_of[event.index()] = match sweep.deciding(&inputs) {
                Some(node) if !removable[event.index()] => node,
                _ => sweep.add_node(&inputs),
            };
        }
        // A provider may come after the first consumer, so only now do all of them have a node.
        for (&choice, resource) in sweep.choices.iter().zip(chosen) {
            let start = sweep.inputs.len();
            let provisions = graph.provisions(resource).iter();
            sweep
                .inputs
                .extend(provisions.map(|given| sweep.node_of[given.event.index()]));
            sweep.nodes[choice].inputs = start..sweep.inputs.len();
        }
        sweep.lost = vec![0; sweep.nodes.len()];
        sweep
    }

    fn add_node(&mut self, inputs: &[u32]) -> u32 {
        let start = self.inputs.len();
        self.inputs.extend(inputs);
        self.nodes.push(Node {
            inputs: start..self.inputs.len(),
            is_choice: false,
        });
        self.nodes.len() as u32 - 1
    }

    fn add_choice(&mut self) -> u32 {
        let node = self.add_node(&[]);
        self.nodes[node as usize].is_choice = true;
        self.choices.push(node as usize);
        node
    }

    fn inputs_of(&self, node: usize) -> &[u32] {
        &self.inputs[self.nodes[node].inputs.clone()]
    }

    /// The one of these sorted nodes that is lost whenever any is, if that is plain to see.
    fn deciding(&self, inputs: &[u32]) -> Option<u32> {
        let Some((&last, others)) = inputs.split_last() else {
            return Some(SAFE as u32);
        };
        let of_last = self.inputs_of(last as usize);
        let is_covered = |other| of_last.binary_search(other).is_ok();
        others.iter().all(is_covered).then_some(last)
    }

    /// Nodes are numbered in the order that they happened.
    pub(super) fn node(&self, event: EventId) -> usize {
        self.node_of[event.index()] as usize
    }

    pub(super) fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// After a sweep, a bit for each trial in which the node cannot happen.
    pub(super) fn lost(&self, node: usize) -> u64 {
        self.lost[node]
    }

    /// Makes up to [`TRIALS`] trials, each of which removes some events. The result holds for the nodes
    /// before `end`.
    pub(super) fn remove(&mut self, trials: &[&[EventId]], end: usize) {
        let mut removals: Vec<(usize, u64)> = Vec::new();
        for (bit, events) in trials.iter().enumerate() {
            removals.extend(events.iter().map(|&event| (self.node(event), 1 << bit)));
        }
        removals.retain(|&(node, _)| node != SAFE);
        removals.sort_unstable();
        // Nothing before the first removal is lost. Past `end`, only a late provider can matter.
        let end = if self.choices.is_empty() {
            end
        } else {
            self.nodes.len()
        };
        let start = removals.first().map_or(end, |&(node, _)| node.min(end));
        self.lost[self.swept.clone()].fill(0);
        self.swept = start..end;
        self.lost[start..end].fill(u64::MAX);
        // A second provider may come after a consumer and still rescue it, so sweep until none does.
        loop {
            let mut removals = removals.iter().peekable();
            for node in start..end {
                let mut bits = self.lost_by_inputs(node);
                while let Some((_, bit)) = removals.next_if(|(removed, _)| *removed == node) {
                    bits |= bit;
                }
                self.lost[node] = bits;
            }
            let is_settled = |&node: &usize| self.lost[node] == self.lost_by_inputs(node);
            if self.choices.iter().all(is_settled) {
                return;
            }
        }
    }

    fn lost_by_inputs(&self, node: usize) -> u64 {
        let inputs = self.inputs_of(node).iter();
        let bits = inputs.map(|&input| self.lost[input as usize]);
        if self.nodes[node].is_choice {
            bits.fold(u64::MAX, |all, lost| all & lost)
        } else {
            bits.fold(0, |any, lost| any | lost)
        }
    }
}
