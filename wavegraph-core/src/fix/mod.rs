//! From faults to byte edits. Engines propose; the driver keeps only what a new analysis bears out.

mod argocd;
mod driver;

mod flux;
mod holdups;
mod mentions;
mod options;
mod outcome;
mod protection;
mod renders;
mod requests;
mod round;
mod trial;
mod waits;

pub(crate) use driver::mend;
pub use options::FixOptions;
pub use outcome::{Fix, FixStep};
use round::{Proposal, Round};
use wavegraph_source::Node;
use wavegraph_source::manifest::Object;

use crate::check::Analysis;

/// What an engine owes the driver.
struct Engine {
    /// Its turn to propose edits.
    propose: fn(&mut Round<'_, '_>),
    /// Adds what may keep it waiting for reasons of its own.
    add_holdups: fn(&Analysis, &mut holdups::Holdups),
    /// Removes from a copy of an object all that its fixes may write there. Nothing else may change.
    remove_own_edits: fn(&Object, &mut Node),
}

const ENGINES: [Engine; 2] = [argocd::ENGINE, flux::ENGINE];
