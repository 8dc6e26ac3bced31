//! From faults to byte edits. Engines propose; the driver keeps only what a new analysis confirms.

mod complaint;
mod driver;
mod environments;
mod goal;
pub(crate) mod holdups;
mod mentions;
mod options;
mod outcome;
mod preview;
mod proposal;
mod protection;
pub(crate) mod renders;
pub(crate) mod requests;
mod round;
mod trial;
mod waits;

pub(crate) use driver::run;
pub(crate) use environments::run_all;
pub(crate) use goal::{Goal, Selection};
pub use options::FixOptions;
pub use outcome::{Fix, FixStep};
pub(crate) use preview::{Preview, preview};
pub(crate) use proposal::Proposal;
pub(crate) use round::Round;
use wavegraph_graph::PhaseKind;
use wavegraph_graph::events::{NeedId, PhaseIndex, Provision};
use wavegraph_source::Node;
use wavegraph_source::manifest::Object;

use crate::analysis::Analysis;

/// An index into an analysis's faults.
pub(crate) type FaultIndex = usize;

/// What the driver needs from an engine that has edits of its own.
#[derive(Clone, Copy)]
pub(crate) struct Fixes {
    /// The kinds of phase whose content its edits can put in order.
    pub(crate) orders: &'static [PhaseKind],
    /// How to have a need of one of its phases wait for a provision, in the terms of its edits. Nothing if
    /// it takes no more than to put the two phases in order.
    pub(crate) advise: fn(&Analysis, NeedId, &Provision) -> Option<String>,
    /// Its turn to propose edits.
    pub(crate) propose: fn(&mut Round<'_, '_>),
    /// Adds what may keep it waiting for reasons of its own.
    pub(crate) add_holdups: fn(&Analysis, &mut holdups::Holdups),
    /// Removes from a copy of an object all that its fixes may write there. Nothing else may change.
    pub(crate) remove_own_edits: fn(&Object, &mut Node),
    /// Whether it makes a phase of the object, and so knows exactly what that refers to.
    pub(crate) makes_phase_of: fn(&Object) -> bool,
    /// Whether one of its phases counts as ready before its workloads are.
    pub(crate) is_ready_early: fn(&Analysis, PhaseIndex) -> bool,
}
