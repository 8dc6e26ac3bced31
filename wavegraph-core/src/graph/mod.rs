//! One dependency graph for every engine, and its verdicts.
//!
//! A phase is made of events. An event happens once every gate into it is open and every need that
//! holds it is met; any one provision meets a need.

mod builder;
mod ids;
mod outcome;
mod phase;
mod relations;
mod store;
mod verdicts;

pub use builder::Verdict;
pub use ids::PhaseId;
pub(crate) use ids::{ClusterId, EventId, GateId, NeedId, ObjectId, ResourceId};
pub use outcome::Outcome;
pub(crate) use phase::{Events, NewPhase};
pub use phase::{Phase, PhaseKind};
pub(crate) use relations::{Gate, GateKind, Need, Provision, RetryPolicy, WhenLate};
pub use store::Graph;
pub(crate) use store::HOME_CLUSTER;
pub(crate) use verdicts::{Cause, Hop, Loop, NeedStatus, Verdicts};
pub(crate) use wavegraph_graph::{Resource, ResourceKind};
