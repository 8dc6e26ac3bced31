//! Waiting for a phase is waiting for all that it awaits.
//!
//! A Flux Kustomization with `wait: true` is ready only once its releases are, so whatever depends on
//! it starts after those releases too.
//!
//! The phases that an event awaits and the links that wait for that event form a *fan*, which takes a
//! link for every pair. Of a wide fan, a plan needs only the awaited phases that come last.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::links::Suppliers;
use super::{Cause, Link, Waits};
use crate::events::{EventId, GateKind, PhaseIndex};

/// A fan is wide if it has more than this many phases on both of its sides.
const WIDE: usize = 100;

type Phases = IndexSet<PhaseIndex, FxBuildHasher>;

/// Which phases of wide fans get links.
pub(crate) struct Fans {
    is_whole: bool,
    wide: FxHashMap<EventId, WideFan>,
}

struct WideFan {
    awaited: Phases,
    linked: Phases,
}

impl Fans {
    pub(crate) fn whole() -> Fans {
        Fans {
            is_whole: true,
            wide: FxHashMap::default(),
        }
    }

    /// At first, only one phase of each wide fan.
    pub(crate) fn thin() -> Fans {
        Fans {
            is_whole: false,
            ..Fans::whole()
        }
    }

    /// Links the phase of each wide fan that comes last in these waves, unless one as late has its links.
    /// Says whether that changed anything.
    pub(crate) fn add_latest(&mut self, wave_of: &[usize]) -> bool {
        let wave = |phase: &PhaseIndex| wave_of[phase.index()];
        let mut has_changed = false;
        for fan in self.wide.values_mut() {
            if let Some(latest) = fan.awaited.iter().copied().max_by_key(wave)
                && fan.linked.iter().all(|linked| wave(linked) < wave(&latest))
            {
                has_changed |= fan.linked.insert(latest);
            }
        }
        has_changed
    }

    /// Those of the phases that `event` awaits that get a link to each of its `waiters`.
    fn linked(&mut self, event: EventId, awaited: Phases, waiters: usize) -> Phases {
        if self.is_whole || awaited.len().min(waiters) <= WIDE {
            return awaited;
        }
        let fan = self.wide.entry(event).or_insert_with(|| WideFan {
            linked: awaited.first().copied().into_iter().collect(),
            awaited,
        });
        fan.linked.clone()
    }
}

impl Waits<'_> {
    /// For each of `links`, one from every phase that its first phase awaits on the way.
    pub(super) fn through_awaited(
        self,
        links: &[Link],
        suppliers: &Suppliers,
        fans: &mut Fans,
    ) -> Vec<Link> {
        if self
            .graph
            .gates()
            .iter()
            .all(|gate| gate.kind != GateKind::Awaits)
        {
            return Vec::new();
        }
        let mut waiting = Vec::new();
        let mut waiters: IndexMap<EventId, usize, FxBuildHasher> = IndexMap::default();
        for link in links {
            if let Some(event) = self.completion_awaited(link, suppliers) {
                waiting.push((link, event));
                *waiters.entry(event).or_default() += 1;
            }
        }
        let mut linked = FxHashMap::default();
        for (event, count) in waiters {
            linked.insert(event, fans.linked(event, self.awaited_by(event), count));
        }
        let mut implied = Vec::new();
        for (link, event) in waiting {
            implied.extend(linked[&event].iter().map(|phase| Link {
                first: phase.index(),
                through: Some(PhaseIndex::new(link.first)),
                ..*link
            }));
        }
        implied
    }

    /// The event that `link` waits for, unless that is an early step of its phase. What a parent awaits
    /// between its steps is its waves, which a plan is free to change.
    fn completion_awaited(self, link: &Link, suppliers: &Suppliers) -> Option<EventId> {
        match link.cause? {
            Cause::Gate(gate) => {
                let gate = self.graph.gate(gate);
                (gate.kind != GateKind::Creates).then_some(gate.before)
            }
            Cause::Need(need) => {
                let first = PhaseIndex::new(link.first);
                let resource = self.graph.need(need).resource;
                suppliers
                    .provides_only_when_ready(first, resource)
                    .then_some(self.graph.events(first).ready)
            }
        }
    }

    /// The phases that `event` waits for after its own phase has started, and those that they await.
    fn awaited_by(self, event: EventId) -> Phases {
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
