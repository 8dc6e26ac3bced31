//! Which phases and objects wait for which holdups, so that no edit makes one wait for a new holdup.
//!
//! This is reachability in the graph of events, with a bit set of holdups for each event. An edit is
//! judged by the difference between the sets after it and before it.

use std::cell::OnceCell;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
use wavegraph_graph::events::{EventId, ObjectId, PhaseIndex};
use wavegraph_graph::verdicts::Dependence;
use wavegraph_graph::{Attempts, ResourceKind};
use wavegraph_source::manifest::pod_template;

use super::complaint::Complaint;
use super::holdups::{Holdup, Holdups, Nature};
use crate::analysis::Analysis;

/// A phase, or one of its objects.
#[derive(Clone, Copy)]
struct Waiter {
    phase: PhaseIndex,
    object: Option<ObjectId>,
    /// When it has come up.
    event: EventId,
}

pub(crate) struct Waits<'a> {
    analysis: &'a Analysis,
    holdups: Holdups,
    /// For each event, the numbers of the holdups that it is behind.
    behind: Dependence,
    /// For each phase, its events.
    events: Vec<Vec<EventId>>,
    /// For each phase, the holdups that anything in it or below it is behind. Few are ever asked for.
    needed: Vec<OnceCell<FixedBitSet>>,
    /// For each object that needs all of a phase, the holdups that this phase is behind.
    accepted: FxHashMap<ObjectId, FixedBitSet>,
    /// For each phase, the objects that it applies.
    objects: Vec<Vec<ObjectId>>,
    children: Vec<Vec<PhaseIndex>>,
}

/// Some objects can only be sure of what they need once all of its provider is ready: pods of their
/// injector, and a custom resource of a chart that was not read.
fn behind_whole_providers(
    analysis: &Analysis,
    behind: &Dependence,
) -> FxHashMap<ObjectId, FixedBitSet> {
    let graph = analysis.graph();
    let mut accepted: FxHashMap<_, FixedBitSet> = FxHashMap::default();
    for need in graph.needs() {
        let is_injector = need.attempts() == Attempts::GoesOn
            && graph.resource(need.resource).kind() == ResourceKind::Webhook;
        let Some(object) = need
            .object
            .filter(|_| is_injector || graph.guess(need.resource).is_some())
        else {
            continue;
        };
        for given in graph.provisions(need.resource) {
            if is_injector
                || analysis
                    .assembly
                    .inferred
                    .contains(&(need.resource, given.event))
            {
                let ready = graph.events(graph.phase_of(given.event)).ready;
                accepted
                    .entry(object)
                    .or_default()
                    .union_with(&behind[ready]);
            }
        }
    }
    accepted
}

impl<'a> Waits<'a> {
    pub(super) fn of(analysis: &'a Analysis) -> Waits<'a> {
        Waits::behind(analysis, Holdups::of(analysis))
    }

    fn behind(analysis: &'a Analysis, holdups: Holdups) -> Waits<'a> {
        let graph = analysis.graph();
        let groups: Vec<&[EventId]> = holdups
            .0
            .values()
            .map(|holdup| holdup.events.as_slice())
            .collect();
        let behind = analysis.verdicts().dependence_on(graph, &groups);
        let mut events = vec![Vec::new(); graph.phases().len()];
        for event in graph.event_ids() {
            events[graph.phase_of(event).index()].push(event);
        }
        let mut children = vec![Vec::new(); graph.phases().len()];
        for phase in graph.phase_ids().rev() {
            if let Some(parent) = graph.phase(phase).parent {
                children[parent.index()].push(phase);
            }
        }
        let mut objects = vec![Vec::new(); graph.phases().len()];
        for (id, placed) in analysis.assembly.objects() {
            objects[placed.phase.index()].push(id);
        }
        Waits {
            analysis,
            holdups,
            accepted: behind_whole_providers(analysis, &behind),
            behind,
            events,
            needed: vec![OnceCell::new(); graph.phases().len()],
            objects,
            children,
        }
    }

    /// The waits of another analysis, in which the holdups that both have keep their numbers.
    fn after<'b>(&self, analysis: &'b Analysis) -> Waits<'b> {
        let mut holdups = Holdups::default();
        for (key, old) in &self.holdups.0 {
            let gone = Holdup::new(old.nature.clone(), "", "");
            holdups.0.insert(key.clone(), gone);
        }
        holdups.0.extend(Holdups::of(analysis).0);
        Waits::behind(analysis, holdups)
    }

    fn needed(&self, phase: PhaseIndex) -> &FixedBitSet {
        self.needed[phase.index()].get_or_init(|| {
            let mut needed = FixedBitSet::new();
            for &event in &self.events[phase.index()] {
                needed.union_with(&self.behind[event]);
            }
            for accepted in self.objects[phase.index()]
                .iter()
                .filter_map(|id| self.accepted.get(id))
            {
                needed.union_with(accepted);
            }
            for &child in &self.children[phase.index()] {
                needed.union_with(self.needed(child));
            }
            needed
        })
    }

    fn waiters_in(&self, phase: PhaseIndex) -> impl Iterator<Item = Waiter> {
        let whole = Waiter {
            phase,
            object: None,
            event: self.analysis.graph().events(phase).applied,
        };
        let objects = self.objects[phase.index()].iter();
        std::iter::once(whole).chain(objects.map(|&id| self.waiter(id)))
    }

    fn waiter(&self, id: ObjectId) -> Waiter {
        let placed = self.analysis.assembly.object(id);
        Waiter {
            phase: placed.phase,
            object: Some(id),
            event: placed.ready,
        }
    }

    /// Whether it does no harm to put `waiter` behind a holdup that it is not behind today.
    /// `object` is the waiter's object in the analysis that the holdup is from.
    fn tolerates(
        &self,
        waiter: Waiter,
        object: Option<ObjectId>,
        number: usize,
        nature: &Nature,
    ) -> bool {
        match nature {
            Nature::Blocked => false,
            Nature::MayUse(named) => object.is_none_or(|id| !named.contains(&id)),
            // The rest of a phase may wait for what part of it needs anyway. Pods that ran must still run.
            Nature::Doubtful | Nature::Slow(_) => {
                let is_workload = waiter.object.is_some_and(|id| {
                    pod_template(&self.analysis.assembly.object(id).object).is_some()
                });
                let accepted = waiter.object.and_then(|id| self.accepted.get(&id));
                let is_accepted = accepted.is_some_and(|holdups| holdups.contains(number));
                self.needed(waiter.phase).contains(number) && (is_accepted || !is_workload)
            }
        }
    }

    fn name_of(&self, waiter: Waiter) -> String {
        match waiter
            .object
            .map(|id| &self.analysis.assembly.object(id).object)
        {
            Some(object) => format!("{} {}", object.kind(), object.name()),
            None => self.analysis.name(waiter.phase).to_owned(),
        }
    }

    /// Judges a wait before it is written. If `phase` may wait for all of `awaited`, gives the phases
    /// that must first be made to retry sooner. The error says what would be held up.
    pub(crate) fn foresee(
        &self,
        phase: PhaseIndex,
        awaited: &[EventId],
    ) -> Result<Vec<PhaseIndex>, String> {
        let mut ahead = FixedBitSet::new();
        for &event in awaited {
            ahead.union_with(&self.behind[event]);
        }
        let mut slow = Vec::new();
        let mut complaint = Complaint::default();
        let mut open = vec![phase];
        while let Some(phase) = open.pop() {
            open.extend(&self.children[phase.index()]);
            for waiter in self.waiters_in(phase) {
                for number in ahead.difference(&self.behind[waiter.event]) {
                    let holdup = &self.holdups.0[number];
                    match holdup.nature {
                        _ if self.tolerates(waiter, waiter.object, number, &holdup.nature) => {}
                        Nature::Slow(phase) => slow.push(phase),
                        _ => complaint.add(number, holdup, || self.name_of(waiter)),
                    }
                }
            }
        }
        slow.sort_unstable();
        slow.dedup();
        complaint.text().map_or(Ok(slow), Err)
    }

    /// In the result of [`Self::after`], the numbers of the deadlocks that are gone.
    fn lifted_deadlocks(&self) -> FixedBitSet {
        self.holdups
            .0
            .values()
            .enumerate()
            .filter(|(_, holdup)| holdup.nature == Nature::Blocked && holdup.events.is_empty())
            .map(|(number, _)| number)
            .collect()
    }

    /// Something that would wait in the analysis `after` for a holdup that it does without today.
    /// `successors` gives each object's id there.
    pub(super) fn new_wait(
        &self,
        after: &Analysis,
        successors: &FxHashMap<ObjectId, ObjectId>,
    ) -> Option<String> {
        let later = self.after(after);
        let lifted = later.lifted_deadlocks();
        let graph = self.analysis.graph();
        let mut complaint = Complaint::default();
        for waiter in graph.phase_ids().flat_map(|phase| self.waiters_in(phase)) {
            let object = waiter.object.and_then(|id| successors.get(&id).copied());
            let event = match object {
                Some(id) => after.assembly.object(id).ready,
                None => {
                    after
                        .graph()
                        .events(after.graph().phase_with_id(&graph.phase(waiter.phase).id)?)
                        .applied
                }
            };
            let today = &self.behind[waiter.event];
            // What the edits free from a deadlock did not come up before, so it can only gain.
            let is_freed = !today.is_disjoint(&lifted);
            for number in later.behind[event].difference(today) {
                let holdup = &later.holdups.0[number];
                let is_excused = is_freed && !matches!(holdup.nature, Nature::MayUse(_));
                if !is_excused && !self.tolerates(waiter, object, number, &holdup.nature) {
                    complaint.add(number, holdup, || self.name_of(waiter));
                }
            }
        }
        complaint.text()
    }
}
