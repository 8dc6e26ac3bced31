//! What an engine owes the drivers.
//!
//! No method here, or in the traits that these name, has a default. An engine with nothing to offer
//! says so, and a new duty stops every engine from compiling until it has an answer.

use std::any::Any;

use wavegraph_graph::events::{ClusterId, ObjectId, PhaseIndex};
use wavegraph_source::Node;
use wavegraph_source::manifest::Object;

use super::deletion::{Fate, PhaseNeed, Subject, Sweep};
use super::{Assembly, Context, Placed};
use crate::check::Rule;
use crate::fix::Fixes;
use crate::runbook::{Controller, Recovery, Teardown};

/// A tool that applies phases. Its value holds its records of one analysis.
pub(crate) trait Engine: Reader + Deleter + Recovery + Teardown + Any + Send + Sync {
    fn about(&self) -> About;

    /// `None` if it fetches nothing from inside a cluster.
    fn sourcing<'a>(&'a self, assembly: &'a Assembly) -> Option<Sourcing<'a>>;

    /// `None` if `fix` has no edits of its own for it.
    fn fixes(&self) -> Option<Fixes>;

    /// `None` if none of its phases is an object in a cluster.
    fn controller(&self) -> Option<&dyn Controller>;
}

/// An engine's part in the passes of an analysis, in their order.
pub(crate) trait Reader {
    /// Claims named roots, or finds entry points if none are named. Places nothing.
    fn discover(&mut self, context: &Context, assembly: &mut Assembly);

    /// Adds the phases that a person starts, and records their roots in the assembly.
    fn start(&mut self, context: &Context, assembly: &mut Assembly);

    /// Makes phases of the objects placed since its last turn, by any engine, and says whether it
    /// did anything. `stalled` says that no engine could go on, so waiting for more is in vain.
    fn advance(&mut self, context: &Context, assembly: &mut Assembly, stalled: bool) -> bool;

    /// Adds the gates and needs that take knowing every phase.
    fn finish(&mut self, context: &Context, assembly: &mut Assembly);

    /// Adjusts or inspects the needs and provisions that linking added.
    fn linked(&mut self, context: &Context, assembly: &mut Assembly);
}

/// What an engine's own deletions do and need. A phase or an object is passed only to the engine that
/// made it.
pub(crate) trait Deleter {
    /// What becomes of an object when the phase that applied it is deleted.
    fn fate(&self, assembly: &Assembly, placed: &Placed) -> Fate;

    /// `None` unless deleting the phase, as it is written, deletes its objects in an order that the
    /// engine chooses without regard to what they need.
    fn sweep(&self, assembly: &Assembly, phase: PhaseIndex) -> Option<Sweep>;

    /// What it needs in order to finish deleting each of its phases.
    fn deletion_needs(&self, context: &Context, assembly: &Assembly) -> Vec<PhaseNeed>;

    /// Each thing whose deletion it holds back, with the thing that must be gone first.
    fn deletion_holds(&self, assembly: &Assembly) -> Vec<(Subject, Subject)>;
}

/// What is true of an engine in every repository.
#[derive(Clone, Copy)]
pub(crate) struct About {
    /// The name of its directory.
    pub(crate) name: &'static str,
    /// What it starts from, as in "found no Flux root". `None` if only other engines lead to it.
    pub(crate) entry_point: Option<&'static str>,
    pub(crate) rules: &'static [Rule],
    /// How to mend a need of one of its phases that is met too late, if the usual advice does not fit.
    pub(crate) order_help: Option<&'static str>,
    /// How to mend a race between two parts of one of its roots, if it can order those.
    pub(crate) race_help: Option<&'static str>,
    /// The keys of the config that have no effect unless an engine that lists them has a phase.
    pub(crate) config_keys: &'static [&'static str],
}

/// The servers that an engine fetches from, and its phases that may be such a server.
pub(crate) struct Sourcing<'a> {
    pub(crate) urls: Vec<SourceUrl<'a>>,
    pub(crate) releases: Vec<NamedRelease<'a>>,
}

pub(crate) struct SourceUrl<'a> {
    /// The phase that names it.
    pub(crate) phase: PhaseIndex,
    /// The cluster that fetches from it.
    pub(crate) cluster: ClusterId,
    pub(crate) url: &'a Node,
    /// The object that holds it, if other phases read through that. Otherwise the phase itself reads.
    pub(crate) holder: Option<ObjectId>,
}

/// A phase that may install a chart under the name of its own object.
pub(crate) struct NamedRelease<'a> {
    pub(crate) phase: PhaseIndex,
    pub(crate) object: &'a Object,
    /// Where the chart's objects go.
    pub(crate) namespace: &'a str,
}
