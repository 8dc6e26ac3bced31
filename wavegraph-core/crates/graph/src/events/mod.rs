//! The graph as engines build it.
//!
//! A phase is made of events. An event happens once every gate into it is open and every need that
//! holds it is met; any one provision meets a need. [`Graph`](crate::Graph) wraps this for users.

mod assumptions;
mod ids;
mod relations;
mod store;
mod supply;
mod union;
mod units;

pub use assumptions::{Assumption, Unread};
pub use ids::{ClusterId, EventId, GateId, NeedId, ObjectId, PhaseIndex, ResourceId};
pub use relations::{Events, Gate, GateKind, Mobility, Need, NewPhase, PhaseNode, Provision};
pub use store::{EventGraph, HOME_CLUSTER};
pub(crate) use supply::Supply;
pub use units::{Unit, UnitEdge, Units};
