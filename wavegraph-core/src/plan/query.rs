//! Questions about one phase: what it waits for, and what waits for it.

use std::collections::VecDeque;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::links::links_of;
use super::{Digraph, Evidence, Link, Wait, Why};
use crate::graph::{EventId, GateId, GateKind, Graph, NeedId, NeedStatus, PhaseId, WhenLate};

pub(crate) struct Query<'a> {
    pub(crate) graph: &'a Graph,
    pub(crate) evidence: &'a dyn Evidence,
}

impl Query<'_> {
    fn wait(&self, Link { first, then, why }: Link) -> Wait {
        let (reason, span) = why.describe(self.graph);
        let id = |phase: usize| self.graph.phases()[phase].id.clone();
        Wait {
            from: id(then),
            to: id(first),
            reason,
            location: self.evidence.locate(span, PhaseId::new(then)),
        }
    }

    /// What `phase` waits for directly: its creator, what it is declared to follow, and its needs.
    pub(crate) fn waits_of(&self, phase: PhaseId) -> Vec<Wait> {
        let mut links = links_of(self.graph, self.evidence);
        links.retain(|link| link.then == phase.index());
        links.sort_by_key(|link| link.first);
        let mut seen = FxHashSet::default();
        let waits = links.into_iter().map(|link| self.wait(link));
        waits
            .filter(|wait| seen.insert((wait.to.clone(), wait.reason.clone())))
            .collect()
    }

    /// The gates, each from the event that waits to the one that it waits for.
    fn gates_backwards(&self) -> Digraph {
        let ends = self
            .graph
            .gates()
            .iter()
            .map(|gate| (gate.after.index(), gate.before.index()));
        Digraph::new(self.graph.event_count(), ends)
    }

    /// The phases that the engine makes ready before it starts `phase`, needed or not.
    pub(crate) fn enforced_before(&self, phase: PhaseId) -> Vec<PhaseId> {
        let reached = self
            .gates_backwards()
            .reached_from(self.graph.events(phase).started.index());
        self.graph
            .phase_ids()
            .filter(|&other| other != phase && reached[self.graph.events(other).ready.index()])
            .collect()
    }

    /// A shortest chain by which `phase` waits for `other`: of needs, creation and declared order if
    /// there is one, and otherwise of whatever the engine enforces.
    pub(crate) fn chain(&self, phase: PhaseId, other: PhaseId) -> Option<Vec<Wait>> {
        let links = links_of(self.graph, self.evidence);
        let backwards = Digraph::new(
            self.graph.phases().len(),
            links.iter().map(|link| (link.then, link.first)),
        );
        if let Some(way) = backwards.way(phase.index(), other.index(), |_| true) {
            return Some(way.into_iter().map(|link| self.wait(links[link])).collect());
        }
        let (start, end) = (
            self.graph.events(phase).started,
            self.graph.events(other).ready,
        );
        let way = self
            .gates_backwards()
            .way(start.index(), end.index(), |_| true)?;
        let waits = way
            .into_iter()
            .map(|gate| self.wait(self.link_of(GateId::new(gate))));
        Some(waits.filter(|wait| !wait.reason.is_empty()).collect())
    }

    fn link_of(&self, id: GateId) -> Link {
        let (gate, phase) = (self.graph.gate(id), |event| {
            self.graph.phase_of(event).index()
        });
        Link {
            first: phase(gate.before),
            then: phase(gate.after),
            why: Why::Gate(id),
        }
    }

    /// Whether a need keeps its event from happening for as long as no provider comes.
    fn holds(&self, id: NeedId) -> bool {
        let status = self.evidence.verdicts().status(id);
        self.graph.need(id).retry_policy.when_late != WhenLate::Drops
            && !matches!(status, NeedStatus::Granted | NeedStatus::Lapsed)
    }

    /// Every phase that cannot come up in full without `lost`, nearest first, each with the reason.
    pub(crate) fn stuck_without(&self, lost: PhaseId) -> Vec<Wait> {
        let graph = self.graph;
        let gates = graph
            .gates()
            .iter()
            .map(|gate| (gate.before.index(), gate.after.index()));
        let gates = Digraph::new(graph.event_count(), gates);
        let gives = graph.resource_ids().flat_map(|resource| {
            graph
                .provisions(resource)
                .iter()
                .map(move |given| (given.event.index(), resource.index()))
        });
        let gives = Digraph::new(graph.event_count(), gives.collect::<Vec<_>>().into_iter());
        let users = graph
            .needs()
            .iter()
            .map(|need| (need.resource.index(), need.holds.index()));
        let users = Digraph::new(graph.resource_ids().len(), users);
        let mut providers_left: Vec<usize> = graph
            .resource_ids()
            .map(|id| graph.provisions(id).len())
            .collect();

        let mut is_stuck: Vec<bool> = (0..graph.event_count())
            .map(|event| graph.phase_of(EventId::new(event)) == lost)
            .collect();
        let mut queue: VecDeque<usize> = (0..is_stuck.len())
            .filter(|&event| is_stuck[event])
            .collect();
        let mut causes: IndexMap<usize, Link> = IndexMap::new();
        while let Some(event) = queue.pop_front() {
            let mut held: Vec<_> = gates
                .edges(event)
                .map(|(after, gate)| (after, Why::Gate(GateId::new(gate))))
                .collect();
            for (resource, _) in gives.edges(event) {
                providers_left[resource] -= 1;
                if providers_left[resource] == 0 {
                    let needs = users
                        .edges(resource)
                        .map(|(holds, need)| (holds, NeedId::new(need)));
                    // A webhook that is never configured refuses nothing.
                    let is_armed = |need| {
                        graph
                            .need(need)
                            .armed_by
                            .is_none_or(|armer| !is_stuck[armer.index()])
                    };
                    let needs = needs.filter(|&(_, need)| self.holds(need) && is_armed(need));
                    held.extend(needs.map(|(holds, need)| (holds, Why::Need(need))));
                }
            }
            for (next, why) in held {
                if !std::mem::replace(&mut is_stuck[next], true) {
                    let [first, then] =
                        [event, next].map(|event| graph.phase_of(EventId::new(event)).index());
                    causes.entry(then).or_insert(Link { first, then, why });
                    queue.push_back(next);
                }
            }
        }
        causes
            .values()
            .map(|&link| self.wait_behind(link, &causes))
            .collect()
    }

    /// As `wait`, but says what holds up a creator that has started.
    fn wait_behind(&self, link: Link, causes: &IndexMap<usize, Link>) -> Wait {
        let kind = |link: &Link| {
            if let Why::Gate(gate) = link.why {
                Some(self.graph.gate(gate).kind)
            } else {
                None
            }
        };
        let mut wait = self.wait(link);
        let awaited = causes
            .get(&link.first)
            .filter(|cause| kind(cause) == Some(GateKind::Awaits));
        if let Some(cause) = awaited.filter(|_| kind(&link) == Some(GateKind::Creates)) {
            wait.reason += &format!(
                ", which first waits for {}",
                self.graph.phases()[cause.first].name
            );
        }
        wait
    }
}
