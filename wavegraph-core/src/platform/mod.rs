//! The library's front door: load a repository, then ask it things.

mod absent;
mod advice;
mod catalog;
mod causes;
mod check;
mod ci;
mod coverage;
mod fetch;
mod findings;
mod fix;
mod init;
mod loader;
mod objects;
mod picture;
mod plan;
mod query;
mod remedies;
mod runbook;
mod since;
mod split;
mod state_order;
mod summary;

use std::fmt;
use std::sync::OnceLock;

pub use catalog::{catalog_entry, catalog_names};
pub use ci::Policy;
use coverage::Coverage;
pub use fetch::{Download, FetchProgress};
pub use loader::Loader;
pub use objects::Object;
use wavegraph_graph::{Assumption, BlindSpot, Error, Graph, Phase, PhaseId, graph_of, union_of};

use crate::analysis::Analysis;
use crate::check::{Environment, Fault, Finding, Prerequisite, Skipped, Warning};

/// A repository that has been read and judged. Get one from a [`Loader`].
pub struct Platform {
    /// One for each environment with inputs of its own, after one for all the others. Never empty.
    analyses: Vec<Analysis>,
    findings: Vec<Finding>,
    /// One for each of `findings`.
    origins: Vec<findings::Origin>,
    prerequisites: Vec<Prerequisite>,
    blind_spots: Vec<BlindSpot>,
    coverage: Coverage,
    earlier: since::Earlier,
    /// It was loaded after a try at downloading all its remote content.
    has_fetched: bool,
    /// These are worked out on first use, since not every command needs them.
    environments: OnceLock<Vec<Environment>>,
    assumptions: OnceLock<Vec<Assumption>>,
    graph: OnceLock<Graph>,
    ranking: OnceLock<causes::Ranking>,
    known_remedies: remedies::KnownRemedies,
    /// How it was loaded, for loading another revision in the same way.
    loader: Loader,
}

impl Platform {
    fn new(analyses: Vec<Analysis>, loader: Loader) -> Platform {
        let (findings, origins) = findings::findings(&analyses);
        let mut platform = Platform {
            findings,
            origins,
            prerequisites: findings::prerequisites(&analyses),
            blind_spots: findings::blind_spots(&analyses),
            coverage: Coverage::of(&analyses),
            earlier: since::Earlier::default(),
            has_fetched: false,
            environments: OnceLock::new(),
            assumptions: OnceLock::new(),
            graph: OnceLock::new(),
            ranking: OnceLock::new(),
            known_remedies: remedies::KnownRemedies::default(),
            analyses,
            loader,
        };
        platform.explain_absent(|_| None);
        platform
    }

    /// The analysis that stands for all in what can be of only one, such as a runbook.
    pub(crate) fn main(&self) -> &Analysis {
        &self.analyses[0]
    }

    /// The finding with this index, with the analysis and the fault behind it.
    fn fault(&self, index: usize) -> (&Analysis, &Fault, &Finding) {
        let origin = self.origins[index];
        let analysis = &self.analyses[origin.analysis];
        (
            analysis,
            &analysis.faults[origin.fault],
            &self.findings[index],
        )
    }

    fn faults(&self) -> impl Iterator<Item = (&Analysis, &Fault, &Finding)> {
        (0..self.findings.len()).map(|index| self.fault(index))
    }

    /// Every phase, parents before their children. One that environments share is there once.
    pub fn phases(&self) -> &[Phase] {
        match self.analyses.as_slice() {
            [only] => &only.phases,
            _ => self.graph().phases(),
        }
    }

    /// The environments that were read, each with its verdict.
    pub fn environments(&self) -> &[Environment] {
        self.environments.get_or_init(|| {
            let describe = |it: &Analysis| it.describe_environments(self.coverage.is_whole);
            let mut all: Vec<_> = self.analyses.iter().flat_map(describe).collect();
            all.sort_by(|a, b| a.name.cmp(&b.name));
            all
        })
    }

    /// What could be taken for an entry point and was not read, with the reason.
    pub fn skipped(&self) -> &[Skipped] {
        &self.coverage.skipped
    }

    /// Signs that the repository was not read as its owner meant: manifests that no root leads to, and
    /// keys of the config that have no effect.
    pub fn warnings(&self) -> &[Warning] {
        &self.coverage.warnings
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
            .get_or_init(|| findings::assumptions(&self.analyses))
    }

    /// The dependency graph, which can be walked, queried and saved. A phase that environments share
    /// has the needs and gates that it has in any of them.
    pub fn graph(&self) -> &Graph {
        self.graph.get_or_init(|| match self.analyses.as_slice() {
            [only] => graph_of(only.graph().clone(), |span, phase| only.locate(span, phase)),
            all => {
                let parts = all.iter().map(|it| (it.graph().clone(), it.own_phases()));
                union_of(parts.collect(), |it, span, phase| {
                    all[it].locate(span, phase)
                })
            }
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
