//! What ties events together: gates, needs and provisions.

use smol_str::SmolStr;
use wavegraph_graph::Span;

use super::{EventId, ObjectId, PhaseId, ResourceId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GateKind {
    /// The order of one phase's own steps and objects, waves included.
    Inside,
    /// A phase starts once its parent has created it.
    Creates,
    /// A parent waits for a phase that it created, or a group of releases for the group before.
    Awaits,
    /// `dependsOn`, `after`, `needs` and the like. Plans keep it.
    Declared,
    /// An engine starts once something has installed it. Plans keep it.
    Handover,
}

/// The engine holds `after` until `before`. Only order that is really enforced is a gate.
#[derive(Clone, Debug)]
pub(crate) struct Gate {
    pub(crate) before: EventId,
    pub(crate) after: EventId,
    pub(crate) kind: GateKind,
    /// One hop of a loop, said of the phase that waits: "depends on infra". A gate between two
    /// phases has one; a gate without one is left out of reports.
    pub(crate) reason: SmolStr,
    pub(crate) span: Span,
}

/// What happens when a resource comes, but only after the first attempt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum WhenLate {
    /// Attempts are bounded.
    Races,
    /// The step goes on without it, so the need never holds anything.
    Drops,
    /// Attempts are unbounded.
    Heals,
    /// Nothing worth a finding, as when people apply things in the planned order.
    Harmless,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct RetryPolicy {
    pub(crate) when_late: WhenLate,
    /// What the engine does, as a clause: "Flux retries every 10m".
    pub(crate) detail: SmolStr,
}

impl RetryPolicy {
    pub(crate) const HARMLESS: RetryPolicy = RetryPolicy {
        when_late: WhenLate::Harmless,
        detail: SmolStr::new_static(""),
    };

    pub(crate) fn new(when_late: WhenLate, detail: impl Into<SmolStr>) -> RetryPolicy {
        RetryPolicy {
            when_late,
            detail: detail.into(),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Need {
    pub(crate) phase: PhaseId,
    pub(crate) resource: ResourceId,
    /// When the engine first tries. The need is safe if this cannot happen before a provision.
    pub(crate) attempt: EventId,
    /// What cannot happen without the resource: `attempt` itself, or something gated on it.
    pub(crate) holds: EventId,
    pub(crate) retry_policy: RetryPolicy,
    /// For a webhook: the need exists only once this has happened.
    pub(crate) armed_by: Option<EventId>,
    /// It counts only if something here provides it, so it is never a prerequisite.
    pub(crate) implied: bool,
    /// What has the need, as a noun: "Job migrate", "its valuesFrom". May be empty.
    pub(crate) user: SmolStr,
    pub(crate) object: Option<ObjectId>,
    pub(crate) span: Span,
}

impl Need {
    pub(crate) fn new(
        phase: PhaseId,
        resource: ResourceId,
        attempt: EventId,
        holds: EventId,
        retry_policy: RetryPolicy,
        span: Span,
    ) -> Need {
        let user = SmolStr::default();
        Need {
            phase,
            resource,
            attempt,
            holds,
            retry_policy,
            armed_by: None,
            implied: false,
            user,
            object: None,
            span,
        }
    }

    pub(crate) fn by(self, user: impl Into<SmolStr>) -> Need {
        Need {
            user: user.into(),
            ..self
        }
    }
}

/// An event makes a resource exist.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Provision {
    pub(crate) event: EventId,
    pub(crate) object: Option<ObjectId>,
    pub(crate) span: Span,
}
