//! One reading and judging of a repository.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use wavegraph_render::Renderer;
use wavegraph_render::catalog::Catalog;
use wavegraph_render::remote::Remotes;
use wavegraph_source::{Sources, Span};

use super::{Fault, rules, suppress};
use crate::Error;
use crate::config::Config;
use crate::engines::repositories::Repositories;
use crate::engines::{self, Assembly, Context, DiagnosticKind, Engines};
use crate::graph::{Graph, NeedId, NeedStatus, Outcome, PhaseId, Verdicts};

/// Everything but the files that an analysis depends on.
#[derive(Clone)]
pub(crate) struct Inputs {
    pub(crate) config: Arc<Config>,
    pub(crate) catalog: Arc<Catalog>,
    pub(crate) remotes: Remotes,
    /// The config's `repos`, with each directory as a path of the sources.
    pub(crate) checkouts: Vec<(String, String)>,
}

pub(crate) struct Analysis {
    pub(crate) inputs: Inputs,
    pub(crate) context: Context,
    pub(crate) assembly: Assembly,
    pub(crate) engines: Engines,
    pub(crate) verdicts: Verdicts,
    /// Gravest first, without the suppressed ones. Empty while rules run.
    pub(crate) faults: Vec<Fault>,
}

impl Analysis {
    pub(crate) fn run(sources: Sources, inputs: Inputs) -> Result<Analysis, Error> {
        let repositories = Arc::new(Repositories::new(&sources, &inputs.checkouts));
        let mut renderer = Renderer::new(
            Arc::new(sources),
            inputs.catalog.clone(),
            inputs.remotes.clone(),
        );
        renderer.repositories = repositories;
        let context = Context::new(renderer, inputs.config.clone());
        let (assembly, engines) = engines::assemble(&context)?;
        let verdicts = Verdicts::of(&assembly.graph);
        let mut analysis = Analysis {
            inputs,
            context,
            assembly,
            engines,
            verdicts,
            faults: Vec::new(),
        };
        for phase in analysis.graph().phase_ids() {
            let location = analysis
                .sources()
                .locate(analysis.local_span(Span::NONE, Some(phase)));
            analysis.assembly.graph.phase_mut(phase).location = location;
        }
        let mut faults = suppress::apply(&analysis, rules::find_all(&analysis))?;
        faults.sort_by_key(|fault| (fault.outcome, fault.phase));
        analysis.faults = faults;
        Ok(analysis)
    }

    /// The analysis that the repository would get with these files replaced or added.
    pub(crate) fn with_edits(&self, edits: Vec<(String, Vec<u8>)>) -> Result<Analysis, Error> {
        Analysis::run(self.sources().with_edits(edits), self.inputs.clone())
    }

    pub(crate) fn graph(&self) -> &Graph {
        &self.assembly.graph
    }

    pub(crate) fn sources(&self) -> &Sources {
        self.context.sources()
    }

    pub(crate) fn config(&self) -> &Config {
        &self.context.config
    }

    /// Whether something outside what was read must meet this need.
    pub(crate) fn is_prerequisite(&self, id: NeedId) -> bool {
        let need = self.graph().need(id);
        let is_left_to_others = self.verdicts.status(id) == NeedStatus::Unprovided
            || self.assembly.applied_by_hand.contains_key(&need.resource);
        is_left_to_others && !need.implied
    }

    pub(crate) fn name(&self, phase: PhaseId) -> &str {
        &self.graph().phase(phase).name
    }

    /// The name of `phase`, with its kind if `other` is a different phase of the same name.
    pub(crate) fn name_beside(&self, phase: PhaseId, other: PhaseId) -> String {
        match self.graph().phase(phase) {
            same if phase != other && same.name == self.name(other) => {
                format!("the {} {}", same.kind, same.name)
            }
            distinct => distinct.name.clone(),
        }
    }

    /// A fault for each distinct diagnostic of one kind.
    pub(super) fn faults_of(
        &self,
        kind: DiagnosticKind,
        outcome: Outcome,
        usual_help: &str,
    ) -> Vec<Fault> {
        let mut seen = FxHashSet::default();
        let diagnostics = self
            .assembly
            .diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.kind == kind);
        let distinct = diagnostics.filter(|diagnostic| {
            seen.insert((
                diagnostic.phase,
                diagnostic.need.as_ref().unwrap_or(&diagnostic.message),
            ))
        });
        distinct
            .map(|diagnostic| Fault::of_diagnostic(diagnostic, outcome, usual_help))
            .collect()
    }

    /// `span` if it lies in the repository, else the nearest declaration of `phase` that does.
    pub(crate) fn local_span(&self, span: Span, phase: Option<PhaseId>) -> Span {
        let lineage = phase
            .into_iter()
            .flat_map(|phase| self.graph().lineage(phase));
        let spans =
            || std::iter::once(span).chain(lineage.map(|phase| self.graph().phase(phase).span));
        let mut elsewhere = Span::NONE;
        for candidate in spans() {
            if self.sources().is_local(candidate) {
                return candidate;
            }
            elsewhere = elsewhere.or(candidate);
        }
        elsewhere
    }
}
