//! From faults to byte edits. Engines propose; the driver keeps only what a new analysis bears out.

mod argocd;
mod driver;
mod evidence;
mod flux;
mod options;
mod outcome;
mod round;
mod trial;

pub(crate) use driver::mend;
pub use options::{FixOptions, Minimize};
pub use outcome::{Fix, FixStep};
use round::{Proposal, Round};

/// Each engine's turn to propose edits.
const ENGINES: [fn(&mut Round<'_>); 2] = [argocd::propose, flux::propose];
