//! What cannot happen while some events are held back.
//!
//! This is a breadth-first search of the needed view in which a resource is passed only once all its
//! providers have been reached (forward chaining on an and-or graph).

use std::collections::VecDeque;

use super::{Cause, Link, Waits};
use crate::events::{EventId, NeedId, PhaseIndex};

/// An event that cannot happen.
#[derive(Clone, Copy, Debug)]
pub struct Held {
    pub event: EventId,
    /// The wait that holds it, unless it is one of those held back, or the wait has no words.
    pub by: Option<Link>,
    /// The phase that the next wait with words is said to be for.
    speaker: PhaseIndex,
}

pub struct Stuck<'a> {
    waits: Waits<'a>,
    is_stuck: Vec<bool>,
    providers_left: Vec<usize>,
}

impl<'a> Waits<'a> {
    /// A start at which nothing is held back.
    pub fn stuck(self) -> Stuck<'a> {
        let graph = self.graph;
        Stuck {
            waits: self,
            is_stuck: vec![false; graph.event_count()],
            providers_left: graph
                .resource_ids()
                .map(|id| graph.provisions(id).len())
                .collect(),
        }
    }
}

impl Stuck<'_> {
    /// Holds back `events` too, and returns all that this newly keeps from happening, nearest first.
    pub fn hold_back(&mut self, events: impl IntoIterator<Item = EventId>) -> Vec<Held> {
        let graph = self.waits.graph;
        let mut queue = VecDeque::new();
        for event in events {
            if self.mark(event) {
                let speaker = graph.phase_of(event);
                queue.push_back(Held {
                    event,
                    by: None,
                    speaker,
                });
            }
        }
        let mut all = Vec::new();
        while let Some(held) = queue.pop_front() {
            for (event, cause) in self.waiting_for(held.event) {
                if !self.mark(event) {
                    continue;
                }
                let has_words = match cause {
                    Cause::Gate(gate) => !graph.gate(gate).reason.is_empty(),
                    Cause::Need(_) => true,
                };
                let phase = graph.phase_of(event);
                queue.push_back(Held {
                    event,
                    by: has_words.then(|| Link::new(held.speaker, phase, cause)),
                    speaker: if has_words { phase } else { held.speaker },
                });
            }
            all.push(held);
        }
        all
    }

    /// Marks an event as stuck, and says whether that is news.
    fn mark(&mut self, event: EventId) -> bool {
        !std::mem::replace(&mut self.is_stuck[event.index()], true)
    }

    /// The events behind a gate from `event`, and those that need what only stuck events provide.
    fn waiting_for(&mut self, event: EventId) -> Vec<(EventId, Cause)> {
        let graph = self.waits.graph;
        let storage = self.waits.storage();
        let mut waiting: Vec<_> = storage
            .gates_from(event)
            .map(|gate| (graph.gate(gate).after, Cause::Gate(gate)))
            .collect();
        for resource in storage.provided_by(event) {
            self.providers_left[resource.index()] -= 1;
            if self.providers_left[resource.index()] == 0 {
                let needs = storage.needs_of(resource).filter(|&need| self.counts(need));
                waiting.extend(needs.map(|need| (graph.need(need).holds, Cause::Need(need))));
            }
        }
        waiting
    }

    fn counts(&self, need: NeedId) -> bool {
        // A webhook that is never configured refuses nothing.
        let armed_by = self.waits.graph.need(need).armed_by;
        self.waits.holds(need) && armed_by.is_none_or(|event| !self.is_stuck[event.index()])
    }
}
