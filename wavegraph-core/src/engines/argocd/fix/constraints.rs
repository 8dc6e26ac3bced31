//! What one need asks of the waves of one Application.

use std::collections::BTreeMap;

use wavegraph_graph::events::{NeedId, ObjectId, PhaseIndex, Provision};

use crate::fix::FaultIndex;

/// The constraints on the waves of each Application.
pub(super) type ConstraintsByParent = BTreeMap<PhaseIndex, Vec<WaveConstraint>>;

/// An index into the constraints of one Application.
pub(super) type ConstraintIndex = usize;

/// Of two objects of one Application, `then` must not come in an earlier wave than `first`.
#[derive(Clone, Copy, Debug)]
pub(super) struct WaveConstraint {
    pub(super) first: ObjectId,
    pub(super) then: ObjectId,
    /// They must not share a wave either.
    pub(super) strict: bool,
    /// How many waves `then` comes after `first` today.
    pub(super) gap: i64,
    pub(super) wait: WaitKind,
    /// The kind is looked up before any wave, so `then` must also skip the dry run.
    pub(super) needs_skip: bool,
    pub(super) need: NeedId,
    pub(super) provision: Provision,
    /// The fault that meeting it would fix.
    pub(super) fault: Option<FaultIndex>,
}

/// Whether the wave of `first` waits until the provision is there. The weakest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum WaitKind {
    /// An ApplicationSet's health says nothing of its Applications. Waves can only avoid a deadlock.
    Never,
    /// `first` is an Application, which a wave waits for only with a custom health check.
    UnderHealthCheck,
    Always,
}

impl WaveConstraint {
    /// Whether today's waves obey it.
    pub(super) fn is_met(&self) -> bool {
        self.gap >= i64::from(self.strict)
    }
}
