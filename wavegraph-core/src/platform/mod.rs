//! The library's front door: load a repository, then ask it things.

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

pub use catalog::{catalog_entry, catalog_names};
pub use ci::Policy;
pub use fetch::{Download, FetchProgress};
pub use loader::Loader;
pub use objects::Object;
use wavegraph_graph::{Error, did_you_mean};

use crate::check::{Analysis, BlindSpot, Finding, Prerequisite};
use crate::graph::{Graph, Phase, PhaseId};

/// A repository that has been read and judged. Get one from a [`Loader`].
pub struct Platform {
    pub(crate) analysis: Analysis,
    /// One for each of the analysis's faults, in the same order.
    findings: Vec<Finding>,
    prerequisites: Vec<Prerequisite>,
    blind_spots: Vec<BlindSpot>,
    /// How it was loaded, for loading another revision in the same way.
    loader: Loader,
}

impl Platform {
    fn new(analysis: Analysis, loader: Loader) -> Platform {
        Platform {
            findings: analysis
                .faults
                .iter()
                .map(|fault| analysis.finding(fault))
                .collect(),
            prerequisites: analysis.prerequisites(),
            blind_spots: analysis.blind_spots(),
            analysis,
            loader,
        }
    }

    /// Every phase, parents before their children.
    pub fn phases(&self) -> &[Phase] {
        self.graph().phases()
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

    /// The dependency graph.
    pub fn graph(&self) -> &Graph {
        self.analysis.graph()
    }

    /// The one phase with this id or name, or whose id ends so, as in `Kustomization/apps/web`.
    pub fn find_phase(&self, name: &str) -> Result<PhaseId, Error> {
        let graph = self.graph();
        let is_meant = |phase: &Phase| {
            let qualified = phase
                .id
                .strip_suffix(name)
                .is_some_and(|start| start.ends_with(':'));
            phase.name == name
                || qualified
                || name.split_once('/') == Some((&phase.kind.to_string(), &phase.name))
        };
        let meant: Vec<_> = graph
            .phase_ids()
            .filter(|&phase| is_meant(graph.phase(phase)))
            .collect();
        match (graph.phase_id(name), meant.as_slice()) {
            (Some(phase), _) | (None, &[phase]) => Ok(phase),
            (None, []) => {
                let nearest =
                    did_you_mean(name, self.phases().iter().map(|phase| phase.name.as_str()));
                Err(Error::UnknownName(format!(
                    "no phase is called `{name}`{nearest}"
                )))
            }
            (None, several) => {
                let ids: Vec<_> = several
                    .iter()
                    .map(|&phase| graph.phase(phase).id.as_str())
                    .collect();
                Err(Error::UnknownName(format!(
                    "several phases are called `{name}`; use one of {}",
                    ids.join(", ")
                )))
            }
        }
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
