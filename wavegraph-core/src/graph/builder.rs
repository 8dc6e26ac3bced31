//! Building and judging a graph by hand.

use wavegraph_graph::Span;

use super::{
    Cause, Events, GateKind, Graph, Need, NewPhase, Outcome, PhaseId, PhaseKind, Provision,
    Resource, RetryPolicy, Verdicts,
};
use crate::Error;

/// A reason why a [`Graph`] would not come up.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// How grave it is.
    pub outcome: Outcome,
    /// The phase that waits.
    pub phase: PhaseId,
    /// What it waits for, or `None` for a loop of declared order alone.
    pub need: Option<String>,
    /// The shortest loop, from `phase` on: each waits for the next, and the last for the first.
    pub cycle: Vec<PhaseId>,
}

impl Graph {
    /// A graph without phases.
    pub fn new() -> Graph {
        Graph::default()
    }

    /// Adds a phase. Names may repeat.
    pub fn add_phase(&mut self, name: impl Into<String>, kind: PhaseKind) -> PhaseId {
        self.insert_phase(NewPhase {
            kind,
            name: name.into(),
            ..NewPhase::default()
        })
    }

    /// Says that `phase` cannot be applied without `resource`, written `group/Kind`, `Kind/name` or
    /// `Kind/namespace/name`. What no phase provides is taken to exist already.
    pub fn add_need(&mut self, phase: PhaseId, resource: &str) -> Result<(), Error> {
        let Events {
            started, applied, ..
        } = self.own_events(phase)?;
        let resource = self.intern(None, Resource::parse(resource));
        self.insert_need(Need::new(
            phase,
            resource,
            started,
            applied,
            RetryPolicy::HARMLESS,
            Span::NONE,
        ));
        Ok(())
    }

    /// Says that `resource` exists once `phase` is ready.
    pub fn add_provision(&mut self, phase: PhaseId, resource: &str) -> Result<(), Error> {
        let event = self.own_events(phase)?.ready;
        let resource = self.intern(None, Resource::parse(resource));
        self.provide(
            resource,
            Provision {
                event,
                object: None,
                span: Span::NONE,
            },
        );
        Ok(())
    }

    /// Says that `then` starts only once `first` is ready.
    pub fn add_order(&mut self, first: PhaseId, then: PhaseId) -> Result<(), Error> {
        let (before, after) = (
            self.own_events(first)?.ready,
            self.own_events(then)?.started,
        );
        self.add_gate(
            before,
            after,
            GateKind::Declared,
            "is declared to come later",
            Span::NONE,
        );
        Ok(())
    }

    /// Every loop that keeps the graph from coming up. One never hides another.
    pub fn verdicts(&self) -> Vec<Verdict> {
        let verdict = |found: &super::Loop| Verdict {
            outcome: Outcome::Blocked,
            phase: found.phase,
            need: match found.cause {
                Cause::Need(need) => Some(self.resource(self.need(need).resource).to_string()),
                Cause::Gate(_) => None,
            },
            cycle: found.hops.iter().map(|hop| hop.from).collect(),
        };
        Verdicts::of(self).loops.iter().map(verdict).collect()
    }

    fn own_events(&self, phase: PhaseId) -> Result<Events, Error> {
        let found = self.get(phase).map(|phase| phase.events);
        found.ok_or_else(|| Error::UnknownName("that phase belongs to another graph".into()))
    }
}
