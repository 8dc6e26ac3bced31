//! From a repository to its faults.

pub(crate) mod causes;
mod environment;
mod fault;
mod finding;
mod guesses;
pub(crate) mod idle_keys;
mod order;
mod prerequisites;
mod remedy;
pub(crate) mod rules;
pub(crate) mod since;
pub(crate) mod suppress;
mod swap;

pub use causes::Cause;
pub use environment::{Environment, Readiness, Skipped, Warning};
pub(crate) use fault::Fault;
pub use finding::{Confidence, CycleHop, Finding};
pub use prerequisites::{Prerequisite, PrerequisiteClass};
pub use rules::Rule;
