//! wavegraph's typed graph, its verdicts and its planners. Nothing here reads a file or knows an engine.
//!
//! Users depend on `wavegraph-core`, which re-exports what is theirs. All else here serves the rest of
//! wavegraph, and may change.

#![warn(unreachable_pub)]
#![warn(
    clippy::unwrap_used,
    clippy::print_stdout,
    clippy::print_stderr,
    clippy::exit
)]

pub mod deletions;
pub mod digraph;
pub mod drawing;
pub mod events;
pub mod numbering;
pub mod plan;
pub mod states;
pub mod text;
pub mod verdicts;
pub mod waits;

mod answers;
mod assumption;
mod error;
mod graph;
mod outcome;
mod phase;
mod resource;
mod retry;
mod span;
#[cfg(test)]
mod testing;

pub use answers::{Chain, Impact, Reasons, ResourceUse, Supply};
pub use assumption::{Assumption, AssumptionKind, BlindSpot};
pub use deletions::DeletionNeedKind;
pub use drawing::Order;
pub use error::{Error, LoadError, did_you_mean};
pub use graph::{
    DeletionNeed, Edge, EdgeKind, Graph, Minimize, Need, PhaseId, PhaseSpec, Provision,
    RenumberOptions, Renumbering, StateSplit, StateSplitOptions, Unit, UnitEdge, UnitOrder,
    Verdict, graph_of, held_up_by, union_of,
};
pub use outcome::Outcome;
pub use phase::{Phase, PhaseKind};
pub use plan::{Plan, Remedy, RemedyKind, Wait};
pub use resource::{
    Name, Resource, ResourceKind, as_pattern, holds_ciphertext, holds_variable, matches_pattern,
};
pub use retry::{Attempts, RetryPolicy};
pub use span::{FileId, Locate, Location, Span};
