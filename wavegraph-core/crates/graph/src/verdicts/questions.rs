//! Could this event happen without those? Questions are gathered, and answered together by sweeps.

use std::ops::Index;

use fixedbitset::{Block, FixedBitSet};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::run::Run;
use super::sweep::{SAFE, Sweep, TRIALS};
use crate::events::{EventGraph, EventId, ResourceId};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Removal {
    Event(EventId),
    Providers(ResourceId),
}

struct Trial {
    removed: Vec<EventId>,
    /// The number of each question, and the event that it asks about.
    asked: Vec<(usize, EventId)>,
}

impl Trial {
    /// The earliest node that it removes.
    fn first_node(&self, sweep: &Sweep) -> Option<usize> {
        let nodes = self.removed.iter().map(|&event| sweep.node(event));
        nodes.filter(|&node| node != SAFE).min()
    }
}

#[derive(Default)]
pub(super) struct Questions {
    trials: IndexMap<Removal, Trial, FxBuildHasher>,
    count: usize,
}

impl Questions {
    /// Must `first` happen for `then` to?
    pub(super) fn ask(&mut self, first: EventId, then: EventId) {
        self.add(Removal::Event(first), || vec![first], then);
    }

    /// Must some provider of `resource` happen for `then` to?
    pub(super) fn ask_of_resource(
        &mut self,
        graph: &EventGraph,
        resource: ResourceId,
        then: EventId,
    ) {
        let providers = || {
            graph
                .provisions(resource)
                .iter()
                .map(|given| given.event)
                .collect()
        };
        self.add(Removal::Providers(resource), providers, then);
    }

    fn add(&mut self, removal: Removal, removed: impl FnOnce() -> Vec<EventId>, then: EventId) {
        let trial = self.trials.entry(removal).or_insert_with(|| Trial {
            removed: removed(),
            asked: Vec::new(),
        });
        trial.asked.push((self.count, then));
        self.count += 1;
    }

    /// The answers, in the order asked.
    pub(super) fn answers(self, run: &Run<'_>) -> Vec<bool> {
        let mut answers = vec![false; self.count];
        if self.count == 0 {
            return answers;
        }
        let mut trials: Vec<Trial> = self.trials.into_values().collect();
        let asked = trials.iter().flat_map(|trial| &trial.asked);
        let relevant = with_causes(run, asked.map(|&(_, event)| event).collect());
        let removable = set_of(run, trials.iter().flat_map(|trial| &trial.removed));
        let mut sweep = Sweep::new(run, &relevant, &removable);
        for trial in &mut trials {
            // An event that happened before all the removed ones plainly did without them.
            let first = trial.first_node(&sweep).unwrap_or(usize::MAX);
            trial.asked.retain(|&(_, event)| first <= sweep.node(event));
        }
        trials.retain(|trial| !trial.asked.is_empty());
        // Trials that lie close together make a short sweep.
        trials.sort_by_cached_key(|trial| trial.first_node(&sweep));
        for batch in trials.chunks(TRIALS) {
            let removed: Vec<&[EventId]> = batch.iter().map(|it| it.removed.as_slice()).collect();
            let asked = batch.iter().flat_map(|trial| &trial.asked);
            let last = asked.map(|&(_, event)| sweep.node(event)).max();
            sweep.remove(&removed, last.map_or(0, |last| last + 1));
            for (bit, trial) in batch.iter().enumerate() {
                for &(question, event) in &trial.asked {
                    answers[question] = sweep.lost(sweep.node(event)) >> bit & 1 == 1;
                }
            }
        }
        answers
    }
}

fn set_of<'e>(run: &Run<'_>, events: impl Iterator<Item = &'e EventId>) -> FixedBitSet {
    let mut set = FixedBitSet::with_capacity(run.graph.event_count());
    set.extend(events.map(|event| event.index()));
    set
}

/// These events, and all that they may wait for.
fn with_causes(run: &Run<'_>, mut open: Vec<EventId>) -> FixedBitSet {
    let graph = run.graph;
    let mut found = FixedBitSet::with_capacity(graph.event_count());
    let mut needed = FixedBitSet::with_capacity(graph.resource_ids().len());
    while let Some(event) = open.pop() {
        if found.put(event.index()) {
            continue;
        }
        open.extend(run.gated_on(event));
        for resource in run.needed_by(event) {
            if !needed.put(resource.index()) {
                open.extend(graph.provisions(resource).iter().map(|given| given.event));
            }
        }
    }
    found
}

/// For each event, the numbers of the groups of events without which it could not happen.
pub struct Dependence {
    /// Events that always fare alike share a set.
    set_of: Vec<usize>,
    sets: Vec<FixedBitSet>,
}

impl Dependence {
    pub(super) fn on(run: &Run<'_>, groups: &[&[EventId]]) -> Dependence {
        let all = set_of(run, run.order.iter());
        let mut sweep = Sweep::new(run, &all, &set_of(run, groups.iter().copied().flatten()));
        let count = sweep.node_count();
        let mut sets = vec![FixedBitSet::new(); count];
        for (number, batch) in groups.chunks(TRIALS).enumerate() {
            sweep.remove(batch, count);
            for (node, set) in sets.iter_mut().enumerate() {
                if sweep.lost(node) != 0 {
                    set.grow(groups.len());
                    write_word(set, number, sweep.lost(node));
                }
            }
        }
        let events = run.graph.event_ids();
        Dependence {
            set_of: events.map(|event| sweep.node(event)).collect(),
            sets,
        }
    }
}

/// Sets the members of one batch at once. A block is half a word on a 32-bit machine.
fn write_word(set: &mut FixedBitSet, number: usize, word: u64) {
    let members = (set.len() - number * TRIALS).min(TRIALS);
    let word = word & u64::MAX >> (TRIALS - members);
    let block_size = Block::BITS as usize;
    for shift in (0..members).step_by(block_size) {
        set.as_mut_slice()[(number * TRIALS + shift) / block_size] = (word >> shift) as Block;
    }
}

impl Index<EventId> for Dependence {
    type Output = FixedBitSet;

    fn index(&self, event: EventId) -> &FixedBitSet {
        &self.sets[self.set_of[event.index()]]
    }
}
