//! Reading a graph: its edges, needs and provisions.

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::{Graph, PhaseId, UnitOrder};
use crate::events::{GateKind, NeedId, PhaseIndex};
use crate::verdicts::{NeedStatus, hops_between_phases};
use crate::waits::{Cause, Link};
use crate::{Location, Outcome, Resource, RetryPolicy, Span};

/// `then` waits for `first`, or ought to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edge {
    /// The phase that has to come first.
    pub first: PhaseId,
    /// The phase that waits.
    pub then: PhaseId,
    /// What ties them.
    pub kind: EdgeKind,
    /// Why, said of `then`: "needs Namespace/shop", "depends on infra".
    pub reason: String,
    /// What is needed, for an edge of that kind.
    pub resource: Option<Resource>,
    /// What comes of it, unless all is well. Every edge of a cycle that blocks is `Blocked`.
    pub outcome: Option<Outcome>,
    /// The line that makes it wait.
    pub location: Option<Location>,
}

/// What ties the two phases of an [`Edge`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum EdgeKind {
    /// `then` needs a resource that `first` provides.
    Need,
    /// `first` creates `then`.
    Creates,
    /// `dependsOn`, `after` or the like.
    Declared,
    /// `first` installs the engine that runs `then`.
    Handover,
    /// A wave, or a parent's wait for its child.
    Awaits,
}

/// A phase needs a resource.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Need {
    /// The phase with the need.
    pub phase: PhaseId,
    /// What it needs.
    pub resource: Resource,
    /// The phases that provide it. Any one will do.
    pub providers: Vec<PhaseId>,
    /// Whether it has to come from outside the graph.
    pub is_prerequisite: bool,
    /// What comes of it, unless all is well.
    pub outcome: Option<Outcome>,
    /// What the engine does while it is missing.
    pub retries: RetryPolicy,
    /// What has the need, such as "Job migrate".
    pub user: Option<String>,
    /// The line that needs it.
    pub location: Option<Location>,
}

/// A phase provides a resource.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Provision {
    /// The phase that provides it.
    pub phase: PhaseId,
    /// What it provides.
    pub resource: Resource,
    /// The line that provides it.
    pub location: Option<Location>,
}

impl Graph {
    /// Who waits for whom, with every cycle intact: creation, declared order, and for each need the
    /// provider that a plan relies on. Waves show only where they close a cycle. Two phases may have
    /// several edges, each with its own reason, and a phase that blocks itself has an edge to itself.
    pub fn edges(&self) -> Vec<Edge> {
        let waits = self.waits();
        let mut edges: IndexMap<_, Edge> = IndexMap::new();
        let mut add = |edge: Edge| {
            let key = match &edge.resource {
                Some(resource) => resource.to_string(),
                None => edge.reason.clone(),
            };
            let outcome = edge.outcome;
            let known = edges.entry((edge.first, edge.then, key)).or_insert(edge);
            known.outcome = known.outcome.into_iter().chain(outcome).min();
        };
        for link in waits.links() {
            add(self.edge(&link, link.reason(waits.graph), link.span(waits.graph)));
        }
        for cycle in &waits.verdicts().cycles {
            let mut hops = hops_between_phases(waits.graph, &cycle.hops);
            if hops.is_empty() {
                hops.push(cycle.hops[0].clone());
            }
            for hop in hops {
                let edge = self.edge(
                    &Link::new(hop.to, hop.from, hop.cause),
                    hop.reason,
                    hop.span,
                );
                add(Edge {
                    outcome: Some(Outcome::Blocked),
                    ..edge
                });
            }
        }
        for (&state, units) in &waits.graph.units {
            if let Some(edge) = units
                .edges
                .iter()
                .find(|edge| edge.order == UnitOrder::Strict)
            {
                add(Edge {
                    first: self.id(state),
                    then: self.id(state),
                    kind: EdgeKind::Need,
                    reason: units.describe(edge),
                    resource: Some(Resource::state(&units.units[edge.first].address)),
                    outcome: Some(Outcome::Blocked),
                    location: self.locate(edge.span, state),
                });
            }
        }
        edges.into_values().collect()
    }

    fn edge(&self, link: &Link, reason: String, span: Span) -> Edge {
        let waits = self.waits();
        let graph = waits.graph;
        let kind = match link.cause {
            Some(Cause::Gate(gate)) => match graph.gate(gate).kind {
                GateKind::Creates => EdgeKind::Creates,
                GateKind::Declared => EdgeKind::Declared,
                GateKind::Handover => EdgeKind::Handover,
                GateKind::Awaits | GateKind::Inside => EdgeKind::Awaits,
            },
            Some(Cause::Need(_)) | None => EdgeKind::Need,
        };
        Edge {
            first: self.ids[link.first],
            then: self.ids[link.then],
            kind,
            reason,
            resource: link
                .need()
                .map(|need| graph.resource(graph.need(need).resource).clone()),
            outcome: link.need().and_then(|need| waits.outcome(need)),
            location: self.locate(span, PhaseIndex::new(link.then)),
        }
    }

    /// Every need, once for each object or setting that has it.
    pub fn needs(&self) -> Vec<Need> {
        let waits = self.waits();
        // Such a need exists only in a graph that provides it, as a kind's controller.
        let is_void =
            |id| waits.graph.need(id).implied && waits.status(id) == NeedStatus::Unprovided;
        let needs = waits.graph.need_ids().filter(|&id| !is_void(id));
        needs.map(|id| self.describe_need(id)).collect()
    }

    fn describe_need(&self, id: NeedId) -> Need {
        let waits = self.waits();
        let need = waits.graph.need(id);
        let providers = waits.graph.providers(need.resource).into_iter();
        Need {
            phase: self.id(need.phase),
            resource: waits.graph.resource(need.resource).clone(),
            providers: providers.map(|phase| self.id(phase)).collect(),
            is_prerequisite: waits.is_prerequisite(id),
            outcome: waits.outcome(id),
            retries: need.retry_policy.clone(),
            user: (!need.user.is_empty()).then(|| need.user.to_string()),
            location: self.locate(need.span, need.phase),
        }
    }

    /// What each phase provides, in the order of the phases. Of a repository's objects, only those that
    /// something needs are here; `Platform::objects` has them all.
    pub fn provisions(&self) -> Vec<Provision> {
        let graph = &self.events;
        let mut seen = IndexSet::new();
        let mut provisions = Vec::new();
        for resource in graph.resource_ids() {
            for given in graph.provisions(resource) {
                let phase = graph.phase_of(given.event);
                if seen.insert((phase, graph.resource(resource))) {
                    provisions.push(Provision {
                        phase: self.id(phase),
                        resource: graph.resource(resource).clone(),
                        location: self.locate(given.span, phase),
                    });
                }
            }
        }
        provisions.sort_by(|a, b| (a.phase, &a.resource).cmp(&(b.phase, &b.resource)));
        provisions
    }
}
