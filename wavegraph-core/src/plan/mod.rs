//! The order that needs and creation call for, and the arithmetic of changing waves to match it.
//! Nothing here knows an engine.

mod digraph;
mod layers;
mod links;
mod order;
mod redundant;
mod remedies;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod untangle;

#[cfg(feature = "readers")]
pub(crate) mod numbering;
#[cfg(feature = "readers")]
pub(crate) mod query;
#[cfg(feature = "readers")]
pub(crate) mod states;

pub(crate) use digraph::Digraph;
#[cfg(feature = "readers")]
pub(crate) use links::links_of;
pub(crate) use links::{Evidence, Link, Why};
pub use order::{Plan, Remedy, RemedyKind, Wait};
pub(crate) use remedies::smallest_cure;
