//! Phases, and what ties their events together: gates, needs and provisions.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::{Assumption, ClusterId, EventId, ObjectId, PhaseIndex, ResourceId};
use crate::{Attempts, PhaseKind, RetryPolicy, Span};

/// The three moments of a phase or of one of its steps, each gated on the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Events {
    pub started: EventId,
    pub applied: EventId,
    pub ready: EventId,
}

#[derive(Clone, Debug, Default)]
pub struct NewPhase {
    pub kind: PhaseKind,
    pub name: String,
    pub namespace: Option<String>,
    pub cluster: Option<ClusterId>,
    /// Naming a parent orders nothing: add a `GateKind::Creates` gate too.
    pub parent: Option<PhaseIndex>,
    pub wave: Option<i64>,
    pub span: Span,
}

/// A phase as the graph holds it. Users get a [`Phase`](crate::Phase), with names for its links.
#[derive(Clone, Debug)]
pub struct PhaseNode {
    pub id: String,
    pub kind: PhaseKind,
    pub name: String,
    pub namespace: Option<String>,
    pub cluster: Option<ClusterId>,
    pub parent: Option<PhaseIndex>,
    pub wave: Option<i64>,
    pub span: Span,
    pub events: Events,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GateKind {
    /// The order of one phase's own steps and objects, waves included.
    Inside,
    /// A phase starts once its parent has created it.
    Creates,
    /// A parent waits for a phase that it created, or a group of phases for the group before.
    Awaits,
    /// `dependsOn`, `after`, `needs` and the like. Plans keep it.
    Declared,
    /// An engine starts once something has installed it. Plans keep it.
    Handover,
}

/// The engine holds `after` until `before`. Only order that is really enforced is a gate.
#[derive(Clone, Debug)]
pub struct Gate {
    pub before: EventId,
    pub after: EventId,
    pub kind: GateKind,
    /// One hop of a cycle, said of the phase that waits: "depends on infra". A gate without one is
    /// left out of reports, and if it joins two phases, the next gate with a reason speaks for it.
    pub reason: SmolStr,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Need {
    pub phase: PhaseIndex,
    pub resource: ResourceId,
    /// When the engine first tries. The need is safe if this cannot happen before a provision.
    pub attempt: EventId,
    /// What cannot happen without the resource: `attempt` itself, or something gated on it.
    pub holds: EventId,
    pub retry_policy: RetryPolicy,
    /// Why a late provider is no fault after all. See `EventGraph::excuse`.
    pub excuse: Option<Assumption>,
    /// For a webhook: the need exists only once this has happened.
    pub armed_by: Option<EventId>,
    /// It counts only if something here provides it, so it is never a prerequisite.
    pub implied: bool,
    /// What has the need, as a noun: "Job migrate", "its valuesFrom". May be empty.
    pub user: SmolStr,
    pub object: Option<ObjectId>,
    pub span: Span,
}

impl Need {
    pub fn new(
        phase: PhaseIndex,
        resource: ResourceId,
        attempt: EventId,
        holds: EventId,
        retry_policy: RetryPolicy,
        span: Span,
    ) -> Need {
        Need {
            phase,
            resource,
            attempt,
            holds,
            retry_policy,
            excuse: None,
            armed_by: None,
            implied: false,
            user: SmolStr::default(),
            object: None,
            span,
        }
    }

    pub fn by(self, user: impl Into<SmolStr>) -> Need {
        Need {
            user: user.into(),
            ..self
        }
    }

    /// The attempts that it is judged by. An excused need counts as met in order, whatever its policy.
    pub fn attempts(&self) -> Attempts {
        match self.excuse {
            Some(_) => Attempts::InOrder,
            None => self.retry_policy.attempts(),
        }
    }
}

/// An event makes a resource exist.
#[derive(Clone, Copy, Debug)]
pub struct Provision {
    pub event: EventId,
    pub object: Option<ObjectId>,
    pub span: Span,
}

/// What a plan may do with an object in order to break a cycle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mobility {
    #[default]
    Fixed,
    /// A CRD that another phase could apply earlier.
    Earlier,
    /// A custom resource that another phase could apply later.
    Later,
}
