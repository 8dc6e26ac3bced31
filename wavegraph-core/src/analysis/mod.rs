//! One reading and judging of a repository.

mod environments;
mod passes;

use std::sync::{Arc, OnceLock};

pub(crate) use environments::{MOST_DISCOVERED, Part};
use rustc_hash::FxHashSet;
use wavegraph_graph::events::{EventGraph, NeedId, PhaseIndex};
use wavegraph_graph::text::Names;
use wavegraph_graph::verdicts::Verdicts;
use wavegraph_graph::waits::Waits;
use wavegraph_graph::{Location, Outcome, Phase, Plan};
use wavegraph_render::Renderer;
use wavegraph_render::catalog::Catalog;
use wavegraph_render::remote::Remotes;
use wavegraph_source::{Sources, Span, path};

use crate::Error;
use crate::check::{Fault, Prerequisite};
use crate::config::Config;
use crate::engines::repositories::Repositories;
use crate::engines::{
    Assembly, Context, Diagnostic, DiagnosticKind, Engine, Engines, Shared, Volume,
};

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
    verdicts: OnceLock<Verdicts>,
    needs_by_phase: OnceLock<Vec<Vec<NeedId>>>,
    environments: OnceLock<Vec<Part>>,
    names: OnceLock<Names>,
    pub(crate) prerequisites: OnceLock<Vec<Prerequisite>>,
    /// The graph's phases as users see them.
    pub(crate) phases: Vec<Phase>,
    /// Gravest first, without the suppressed ones. Empty while rules run.
    pub(crate) faults: Vec<Fault>,
    /// The environments that another analysis judges, with inputs that this one lacks.
    pub(crate) left_to_others: Vec<String>,
}

impl Analysis {
    pub(crate) fn run(shared: &Arc<Shared>, inputs: Inputs) -> Result<Analysis, Error> {
        let first = Analysis::within(Volume::default(), shared, inputs.clone())?;
        let Some(volume) = first.context.volume.for_second_analysis() else {
            return Ok(first);
        };
        drop(first);
        Analysis::within(volume, shared, inputs)
    }

    /// It is unfinished if it spends `volume`.
    fn within(volume: Volume, shared: &Arc<Shared>, inputs: Inputs) -> Result<Analysis, Error> {
        let repositories = Arc::new(Repositories::new(&shared.sources, &inputs.checkouts));
        let mut environments = inputs.config.environments.values();
        let has_common_repos = environments.all(|it| it.repos.is_empty());
        let renderer = Renderer {
            sources: shared.sources.clone(),
            catalog: inputs.catalog.clone(),
            remotes: inputs.remotes.clone(),
            repositories: repositories.clone(),
            charts: shared.charts.clone(),
            kustomizations: match has_common_repos {
                true => shared.kustomizations.clone(),
                false => Arc::default(),
            },
        };
        let context = Context {
            shared: shared.clone(),
            renderer,
            config: inputs.config.clone(),
            repositories,
            volume,
        };
        let mut analysis = Analysis {
            assembly: Assembly::new(&inputs.config),
            inputs,
            context,
            engines: Engines::new(),
            verdicts: OnceLock::new(),
            needs_by_phase: OnceLock::new(),
            environments: OnceLock::new(),
            names: OnceLock::new(),
            prerequisites: OnceLock::new(),
            phases: Vec::new(),
            faults: Vec::new(),
            left_to_others: Vec::new(),
        };
        passes::run_all(&mut analysis)?;
        Ok(analysis)
    }

    /// The analysis that the repository would get with these files replaced or added.
    pub(crate) fn with_edits(&self, edits: Vec<(String, Vec<u8>)>) -> Result<Analysis, Error> {
        self.again_with(&self.edited_files(edits))
    }

    /// What analyses of the same files can share, once some of those are replaced or added.
    pub(crate) fn edited_files(&self, edits: Vec<(String, Vec<u8>)>) -> Arc<Shared> {
        Shared::new(self.sources().with_edits(edits))
    }

    /// `files` are the [`Analysis::edited_files`] of an analysis that shares its own with this one.
    pub(crate) fn again_with(&self, files: &Arc<Shared>) -> Result<Analysis, Error> {
        let mut edited = Analysis::run(files, self.inputs.clone())?;
        edited.left_to_others.clone_from(&self.left_to_others);
        Ok(edited)
    }

    /// The records of one engine, for that engine's own rules, fixes and commands.
    pub(crate) fn engine<E: Engine>(&self) -> &E {
        self.engines.get()
    }

    pub(crate) fn graph(&self) -> &EventGraph {
        &self.assembly.graph
    }

    pub(crate) fn sources(&self) -> &Sources {
        self.context.sources()
    }

    pub(crate) fn config(&self) -> &Config {
        &self.context.config
    }

    pub(crate) fn waits(&self) -> Waits<'_> {
        Waits::new(self.graph(), &self.verdicts)
    }

    pub(crate) fn verdicts(&self) -> &Verdicts {
        self.waits().verdicts()
    }

    pub(crate) fn needs_of(&self, phase: PhaseIndex) -> &[NeedId] {
        let by_phase = self.needs_by_phase.get_or_init(|| {
            let mut by_phase = vec![Vec::new(); self.graph().phases().len()];
            for id in self.graph().need_ids() {
                by_phase[self.graph().need(id).phase.index()].push(id);
            }
            by_phase
        });
        &by_phase[phase.index()]
    }

    pub(crate) fn plan(&self) -> Plan {
        wavegraph_graph::plan::describe(self.waits(), &self.phases, &self.locator())
    }

    /// Where a user should look for `span`, which concerns `phase`.
    pub(crate) fn locate(&self, span: Span, phase: Option<PhaseIndex>) -> Option<Location> {
        self.sources().locate(self.shown_span(span, phase))
    }

    /// As `local_span`, but a line of another checkout will do.
    pub(crate) fn shown_span(&self, span: Span, phase: Option<PhaseIndex>) -> Span {
        self.nearest_span(span, phase, |span| self.is_at_hand(span))
    }

    /// Whether users can open the file of `span`: it is not one that was fetched or unpacked.
    pub(crate) fn is_at_hand(&self, span: Span) -> bool {
        self.sources().is_local(span) || self.is_in_checkout(span)
    }

    /// Whether `span` lies in another checkout that the config names.
    fn is_in_checkout(&self, span: Span) -> bool {
        let mut tops = self.inputs.checkouts.iter().map(|(_, top)| top);
        let file = self.sources().file_of(span);
        file.is_some_and(|file| tops.any(|top| top == path::top(&file.path)))
    }

    pub(crate) fn locator(&self) -> impl Fn(Span, PhaseIndex) -> Option<Location> {
        |span, phase| self.locate(span, Some(phase))
    }

    pub(crate) fn name(&self, phase: PhaseIndex) -> &str {
        &self.graph().phase(phase).name
    }

    /// What a sentence calls `phase`, so that it is not taken for a namesake. Only rules and reports may
    /// ask, since it takes knowing every phase.
    pub(crate) fn spoken_name(&self, phase: PhaseIndex) -> String {
        let names = self.names.get_or_init(|| Names::of(&self.phases));
        names.spoken(&self.graph().phase(phase).id)
    }

    /// The name of `phase`, with its kind if `other` is a different phase of the same name.
    pub(crate) fn name_beside(&self, phase: PhaseIndex, other: PhaseIndex) -> String {
        match self.graph().phase(phase) {
            same if phase != other && same.name == self.name(other) => {
                format!("the {} {}", same.kind, same.name)
            }
            distinct => distinct.name.clone(),
        }
    }

    /// A fault for each distinct diagnostic of one kind.
    pub(crate) fn faults_of(
        &self,
        kind: DiagnosticKind,
        outcome: Outcome,
        usual_help: &str,
    ) -> Vec<Fault> {
        self.diagnostics_of(kind)
            .map(|diagnostic| Fault::of_diagnostic(diagnostic, outcome, usual_help))
            .collect()
    }

    /// The distinct diagnostics of one kind.
    pub(crate) fn diagnostics_of(&self, kind: DiagnosticKind) -> impl Iterator<Item = &Diagnostic> {
        let mut seen = FxHashSet::default();
        self.assembly.diagnostics.iter().filter(move |&diagnostic| {
            let subject = diagnostic.need.as_ref().unwrap_or(&diagnostic.message);
            diagnostic.kind == kind && seen.insert((diagnostic.phase, subject))
        })
    }

    /// `span` if it lies in the repository, else the nearest declaration of `phase` that does.
    pub(crate) fn local_span(&self, span: Span, phase: Option<PhaseIndex>) -> Span {
        self.nearest_span(span, phase, |span| self.sources().is_local(span))
    }

    fn nearest_span(
        &self,
        span: Span,
        phase: Option<PhaseIndex>,
        is_wanted: impl Fn(Span) -> bool,
    ) -> Span {
        let lineage = phase
            .into_iter()
            .flat_map(|phase| self.graph().lineage(phase));
        let spans =
            || std::iter::once(span).chain(lineage.map(|phase| self.graph().phase(phase).span));
        let mut elsewhere = Span::NONE;
        for candidate in spans() {
            if is_wanted(candidate) {
                return candidate;
            }
            elsewhere = elsewhere.or(candidate);
        }
        elsewhere
    }
}
