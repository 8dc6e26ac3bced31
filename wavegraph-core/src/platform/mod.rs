//! The library's front door: load a repository, then ask it things.

mod absent;
mod catalog;
mod check;
mod ci;
mod fetch;
mod fix;
mod init;
mod loader;
mod objects;
mod picture;
mod plan;
mod query;
mod runbook;
mod split;

use std::fmt;
use std::sync::OnceLock;

pub use catalog::{catalog_entry, catalog_names};
pub use ci::Policy;
pub use fetch::{Download, FetchProgress};
pub use loader::Loader;
pub use objects::Object;
use wavegraph_graph::{Assumption, BlindSpot, Error, Graph, Phase, PhaseId, graph_of};

use crate::analysis::Analysis;
use crate::check::{Finding, Prerequisite};

/// A repository that has been read and judged. Get one from a [`Loader`].
pub struct Platform {
    pub(crate) analysis: Analysis,
    /// One for each of the analysis's faults, in the same order.
    findings: Vec<Finding>,
    prerequisites: Vec<Prerequisite>,
    blind_spots: Vec<BlindSpot>,
    /// These two are worked out on first use, since a plain check needs neither.
    assumptions: OnceLock<Vec<Assumption>>,
    graph: OnceLock<Graph>,
    /// How it was loaded, for loading another revision in the same way.
    loader: Loader,
}

impl Platform {
    fn new(analysis: Analysis, loader: Loader) -> Platform {
        let mut platform = Platform {
            findings: analysis
                .faults
                .iter()
                .map(|fault| analysis.finding(fault))
                .collect(),
            prerequisites: analysis.prerequisites(),
            blind_spots: analysis.blind_spots(),
            assumptions: OnceLock::new(),
            graph: OnceLock::new(),
            analysis,
            loader,
        };
        platform.explain_absent(|_| None);
        platform
    }

    /// Every phase, parents before their children.
    pub fn phases(&self) -> &[Phase] {
        &self.analysis.phases
    }

    /// Every finding that is not suppressed, gravest first.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// What is needed that nothing in the repository provides.
    pub fn prerequisites(&self) -> &[Prerequisite] {
        &self.prerequisites
    }

    /// What could not be read.
    pub fn blind_spots(&self) -> &[BlindSpot] {
        &self.blind_spots
    }

    /// Why the other needs are not reported: each that is granted or excused, with its reason and line.
    pub fn assumptions(&self) -> &[Assumption] {
        self.assumptions
            .get_or_init(|| self.analysis.waits().assumptions(&self.analysis.locator()))
    }

    /// The dependency graph, which can be walked, queried and saved.
    pub fn graph(&self) -> &Graph {
        let analysis = &self.analysis;
        self.graph.get_or_init(|| {
            graph_of(analysis.graph().clone(), |span, phase| {
                analysis.locate(span, phase)
            })
        })
    }

    /// The one phase with this id or name, or whose id ends so, as in `Kustomization/apps/web`.
    pub fn find_phase(&self, name: &str) -> Result<PhaseId, Error> {
        self.graph().find_phase(name)
    }
}

impl fmt::Debug for Platform {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut shown = out.debug_struct("Platform");
        shown
            .field("phases", &self.phases().len())
            .field("findings", &self.findings.len())
            .finish_non_exhaustive()
    }
}
