//! Could this event happen without those?
//!
//! This is bit-parallel reachability. One sweep goes through the events in the order that they happened,
//! with a 64-bit word for each, in which every bit stands for one trial that removes some events.

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::run::Run;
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
        let asked = self
            .trials
            .values()
            .flat_map(|trial| &trial.asked)
            .map(|&(_, event)| event);
        let mut sweep = Sweep::over_causes_of(run, asked.collect());
        let mut trials: Vec<Trial> = self.trials.into_values().collect();
        for trial in &mut trials {
            // An event that happened before all the removed ones plainly did without them.
            let first = trial
                .removed
                .iter()
                .filter_map(|event| sweep.place[event.index()])
                .min();
            trial
                .asked
                .retain(|(_, event)| first.is_some() && first <= sweep.place[event.index()]);
        }
        trials.retain(|trial| !trial.asked.is_empty());
        for batch in trials.chunks(u64::BITS as usize) {
            sweep.remove(batch);
            for (bit, trial) in batch.iter().enumerate() {
                for &(question, event) in &trial.asked {
                    answers[question] = sweep.place[event.index()]
                        .is_some_and(|at| sweep.lost[at as usize] >> bit & 1 == 1);
                }
            }
        }
        answers
    }
}

/// Removes each group of events in turn, and notes for every event whether it could still happen.
pub(super) fn dependence_on(run: &Run<'_>, groups: &[&[EventId]]) -> Vec<FixedBitSet> {
    let mut dependence = vec![FixedBitSet::with_capacity(groups.len()); run.graph.event_count()];
    let mut sweep = Sweep::over_causes_of(run, run.order.clone());
    let trials: Vec<Trial> = groups
        .iter()
        .map(|events| Trial {
            removed: events.to_vec(),
            asked: Vec::new(),
        })
        .collect();
    let batch_size = u64::BITS as usize;
    for (number, batch) in trials.chunks(batch_size).enumerate() {
        sweep.remove(batch);
        for (event, &lost) in run.order.iter().zip(&sweep.lost) {
            let mut bits = lost;
            while bits != 0 {
                dependence[event.index()]
                    .insert(number * batch_size + bits.trailing_zeros() as usize);
                // Clears the lowest bit.
                bits &= bits - 1;
            }
        }
    }
    dependence
}

/// One input of an event, in a sweep's own compact numbering.
enum Input {
    Gate(u32),
    Need(ResourceId),
    Provides(ResourceId),
    /// The event's own bits are final; its provisions follow.
    Happens,
}

/// The events that bear on the questions, in the order that they happened.
struct Sweep {
    place: Vec<Option<u32>>,
    inputs: Vec<Input>,
    /// For each event, a bit for each trial in which it cannot happen.
    lost: Vec<u64>,
    resources: usize,
}

impl Sweep {
    fn over_causes_of(run: &Run<'_>, mut open: Vec<EventId>) -> Sweep {
        let Run {
            graph, wait_graph, ..
        } = *run;
        let gates = |event: EventId| {
            let counted = wait_graph
                .gates_into(event)
                .filter(|&gate| run.counts_gate(gate));
            counted.map(|gate| graph.gate(gate).before)
        };
        let needs = |event: EventId| {
            let counted = wait_graph
                .needs_holding(event)
                .filter(|&need| run.counts_need(need));
            counted.map(|need| graph.need(need).resource)
        };
        let mut bears = vec![false; graph.event_count()];
        let mut is_needed = vec![false; graph.resource_ids().len()];
        while let Some(event) = open.pop() {
            if !std::mem::replace(&mut bears[event.index()], true) {
                open.extend(gates(event));
                for resource in needs(event)
                    .filter(|resource| !std::mem::replace(&mut is_needed[resource.index()], true))
                {
                    open.extend(graph.provisions(resource).iter().map(|given| given.event));
                }
            }
        }
        let mut sweep = Sweep {
            place: vec![None; bears.len()],
            inputs: Vec::new(),
            lost: Vec::new(),
            resources: is_needed.len(),
        };
        for &event in run.order.iter().filter(|event| bears[event.index()]) {
            sweep.place[event.index()] = Some(sweep.lost.len() as u32);
            sweep.lost.push(0);
            sweep.inputs.extend(
                gates(event)
                    .filter_map(|before| sweep.place[before.index()])
                    .map(Input::Gate),
            );
            sweep.inputs.extend(needs(event).map(Input::Need));
            sweep.inputs.push(Input::Happens);
            let provided = wait_graph
                .provided_by(event)
                .filter(|resource| is_needed[resource.index()]);
            sweep.inputs.extend(provided.map(Input::Provides));
        }
        sweep
    }

    fn remove(&mut self, trials: &[Trial]) {
        let mut removed = vec![0; self.lost.len()];
        for (bit, trial) in trials.iter().enumerate() {
            for at in trial
                .removed
                .iter()
                .filter_map(|event| self.place[event.index()])
            {
                removed[at as usize] |= 1 << bit;
            }
        }
        let mut unprovided = vec![u64::MAX; self.resources];
        let mut was_read = vec![false; self.resources];
        // A second provider may come after a consumer and still rescue it, so sweep until none does.
        loop {
            let (mut next, mut bits, mut rescued) = (0, 0, false);
            for input in &self.inputs {
                match *input {
                    Input::Gate(before) => bits |= self.lost[before as usize],
                    Input::Need(resource) => {
                        bits |= unprovided[resource.index()];
                        was_read[resource.index()] = true;
                    }
                    Input::Happens => {
                        self.lost[next] = std::mem::take(&mut bits) | removed[next];
                        next += 1;
                    }
                    Input::Provides(resource) => {
                        let still = unprovided[resource.index()] & self.lost[next - 1];
                        rescued |=
                            was_read[resource.index()] && still != unprovided[resource.index()];
                        unprovided[resource.index()] = still;
                    }
                }
            }
            if !rescued {
                return;
            }
        }
    }
}
