//! Questions about one phase: what it waits for, and what waits for it.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::{Graph, PhaseId};
use crate::answers::VERSION;
use crate::digraph::Digraph;
use crate::events::{GateKind, PhaseIndex};
use crate::text::Names;
use crate::waits::{Held, Link};
use crate::{Chain, Error, Impact, Reasons, Wait};

/// For each phase that is stuck, nearest first, the wait that holds it.
pub(super) type Causes = IndexMap<usize, Link>;

impl Graph {
    /// What `phase` waits for, and why each of its other needs is no fault.
    pub fn why(&self, phase: PhaseId) -> Result<Reasons, Error> {
        let phase = self.index_of(phase)?;
        let id = &self.events.phase(phase).id;
        let waits = self.waits_of(phase);
        let enforced = self.waits().enforced_before(phase).into_iter();
        let mut held_behind: Vec<String> = enforced
            .map(|other| self.events.phase(other).id.clone())
            .collect();
        let told: FxHashSet<&String> = waits.iter().map(|wait| &wait.to).collect();
        held_behind.retain(|other| !told.contains(other));
        let mut assumptions = self.assumptions();
        assumptions.retain(|assumption| assumption.phase == *id);
        let unread = self
            .blind_spots()
            .into_iter()
            .filter(|spot| spot.phase == *id);
        Ok(Reasons {
            version: VERSION,
            phase: id.clone(),
            waits,
            held_behind,
            prerequisites: self.prerequisites_of(phase),
            blind_spots: unread.map(|spot| spot.reason).collect(),
            assumptions,
            resource: None,
            names: Names::of(&self.phases),
        })
    }

    /// The chain by which `phase` waits for `other`, or else `other` for `phase`.
    pub fn chain(&self, phase: PhaseId, other: PhaseId) -> Result<Chain, Error> {
        let phase = self.index_of(phase)?;
        let other = self.index_of(other)?;
        let id = self.events.phase(phase).id.clone();
        if phase == other {
            return Err(Error::Impossible(format!(
                "both names mean {id}; name two phases"
            )));
        }
        let links = self
            .shortest_chain(phase, other)
            .or_else(|| self.shortest_chain(other, phase));
        Ok(Chain {
            version: VERSION,
            phase: id,
            other: self.events.phase(other).id.clone(),
            waits: links.iter().flatten().map(|link| self.wait(link)).collect(),
            names: Names::of(&self.phases),
        })
    }

    /// All that cannot come up in full without `phase`.
    pub fn impact(&self, phase: PhaseId) -> Result<Impact, Error> {
        let phase = self.index_of(phase)?;
        let id = self.events.phase(phase).id.clone();
        Ok(self.impact_from(id, &self.stuck_without(phase)))
    }

    pub(super) fn impact_from(&self, phase: String, causes: &Causes) -> Impact {
        Impact {
            version: VERSION,
            phase,
            stuck: causes
                .values()
                .map(|link| self.wait_behind(link, causes))
                .collect(),
            blind_spots: self.blind_spots().len(),
            resource: None,
            names: Names::of(&self.phases),
        }
    }

    pub(super) fn wait(&self, link: &Link) -> Wait {
        Wait::of(link, self.waits().graph, &self.phases, &self.locator())
    }

    /// What `phase` waits for directly: its creator, what it is declared to follow, and its needs.
    fn waits_of(&self, phase: PhaseIndex) -> Vec<Wait> {
        let mut links = self.waits().links();
        links.retain(|link| link.then == phase.index());
        links.sort_by_key(|link| link.first);
        let mut seen = FxHashSet::default();
        let waits = links.iter().map(|link| self.wait(link));
        waits
            .filter(|wait| seen.insert((wait.to.clone(), wait.reason.clone())))
            .collect()
    }

    fn prerequisites_of(&self, phase: PhaseIndex) -> Vec<String> {
        let waits = self.waits();
        let mut resources = BTreeSet::new();
        for (id, need) in waits.graph.need_ids().zip(waits.graph.needs()) {
            if need.phase == phase && waits.is_prerequisite(id) {
                resources.insert(waits.graph.resource(need.resource));
            }
        }
        resources.into_iter().map(ToString::to_string).collect()
    }

    /// The chain that a plan would show if there is one, else one that holds back the start of `phase`,
    /// else one that holds back any part of it.
    fn shortest_chain(&self, phase: PhaseIndex, other: PhaseIndex) -> Option<Vec<Link>> {
        let links = self.waits().links();
        let backwards = Digraph::new(
            self.phases.len(),
            links.iter().map(|link| (link.then, link.first)),
        );
        if let Some(path) = backwards.path(phase.index(), other.index(), |_| true) {
            return Some(path.into_iter().map(|link| links[link]).collect());
        }
        self.waits().enforced_chain(phase, other).or_else(|| {
            let causes = self.stuck_without(other);
            let last = causes.get(&phase.index())?;
            let chain = std::iter::successors(Some(last), |link| causes.get(&link.first));
            Some(chain.copied().collect())
        })
    }

    pub(super) fn stuck_without(&self, lost: PhaseIndex) -> Causes {
        let waits = self.waits();
        let own = waits
            .graph
            .event_ids()
            .filter(|&event| waits.graph.phase_of(event) == lost);
        causes_of(waits.stuck().hold_back(own))
    }

    /// As `wait`, but says what holds up a creator that has started.
    fn wait_behind(&self, link: &Link, causes: &Causes) -> Wait {
        let graph = self.waits().graph;
        let is_of_kind = |link: &Link, kind| {
            link.gate()
                .is_some_and(|gate| graph.gate(gate).kind == kind)
        };
        let mut wait = self.wait(link);
        if is_of_kind(link, GateKind::Creates)
            && let Some(cause) = causes.get(&link.first)
            && is_of_kind(cause, GateKind::Awaits)
        {
            wait.reason += &format!(", which first waits for {}", self.phases[cause.first].name);
        }
        wait
    }
}

pub(super) fn causes_of(held: Vec<Held>) -> Causes {
    let mut causes = Causes::new();
    for link in held.into_iter().filter_map(|held| held.by) {
        causes.entry(link.then).or_insert(link);
    }
    causes
}
