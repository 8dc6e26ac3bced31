//! The order that needs and creation call for, in the fewest waves.

mod hitting_set;
mod layers;
mod order;
mod report;
#[cfg(test)]
mod tests;
mod untangle;

pub use hitting_set::{RemedySet, smallest_hitting_set};
pub use order::{ExtractedPhase, PlannedOrder, name_suffix};
pub use report::{Plan, Remedy, RemedyKind, Wait, describe};
