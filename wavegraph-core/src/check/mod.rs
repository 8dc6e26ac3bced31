//! From a repository to its faults.

mod fault;
mod finding;
mod order;
pub(crate) mod rules;
pub(crate) mod since;
pub(crate) mod suppress;

pub(crate) use fault::Fault;
pub use finding::{CycleHop, Finding, Prerequisite};
pub use rules::Rule;
