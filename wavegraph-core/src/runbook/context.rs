//! An analysis, indexed by phase for those who write instructions.

use rustc_hash::FxHashSet;
use wavegraph_graph::PhaseKind;
use wavegraph_graph::events::{ClusterId, EventGraph, HOME_CLUSTER, ObjectId, PhaseIndex};
use wavegraph_render::catalog::Catalog;
use wavegraph_source::Span;
use wavegraph_source::manifest::Object;

use super::shell::{Shell, sh};
use super::{
    Controller, Instruction, InstructionKind, Means, PhaseObject, RunbookNote, RunbookStep,
    Undoing, prose,
};
use crate::analysis::Analysis;
use crate::check::Fault;
use crate::engines::{Engine, Placed};

/// How many phases a title names.
const NAMED_IN_TITLE: usize = 3;

/// The object that an engine makes a phase of.
#[derive(Clone, Copy)]
pub(crate) struct Declaration<'a> {
    pub(crate) object: &'a Object,
    pub(crate) namespace: &'a str,
    /// The cluster that holds the object, wherever its content goes.
    pub(crate) cluster: ClusterId,
}

impl<'a> From<&'a Placed> for Declaration<'a> {
    fn from(placed: &'a Placed) -> Self {
        Declaration {
            object: &placed.object,
            namespace: &placed.namespace,
            cluster: placed.cluster,
        }
    }
}

pub(crate) struct RunbookContext<'a> {
    pub(crate) analysis: &'a Analysis,
    pub(crate) graph: &'a EventGraph,
    declarations: Vec<Option<Declaration<'a>>>,
    objects: Vec<Vec<&'a Placed>>,
    object_ids: Vec<Vec<ObjectId>>,
    faults: Vec<Vec<&'a Fault>>,
    has_several_clusters: bool,
    cluster_endings: Vec<String>,
}

impl<'a> RunbookContext<'a> {
    pub(crate) fn new(analysis: &'a Analysis) -> RunbookContext<'a> {
        let graph = analysis.graph();
        let mut objects = vec![Vec::new(); graph.phases().len()];
        let mut object_ids = vec![Vec::new(); graph.phases().len()];
        for (id, placed) in analysis.assembly.objects() {
            objects[placed.phase.index()].push(placed);
            object_ids[placed.phase.index()].push(id);
        }
        let mut faults = vec![Vec::new(); graph.phases().len()];
        for fault in &analysis.faults {
            fault
                .phase
                .into_iter()
                .for_each(|phase| faults[phase.index()].push(fault));
        }
        RunbookContext {
            analysis,
            graph,
            declarations: declarations(analysis),
            objects,
            object_ids,
            faults,
            has_several_clusters: graph.cluster_ids().nth(1).is_some(),
            cluster_endings: variable_endings(graph.cluster_ids().map(|id| graph.cluster_name(id))),
        }
    }

    pub(crate) fn name(&self, phase: PhaseIndex) -> &'a str {
        &self.graph.phase(phase).name
    }

    pub(crate) fn kind(&self, phase: PhaseIndex) -> PhaseKind {
        self.graph.phase(phase).kind
    }

    pub(crate) fn declaration(&self, phase: PhaseIndex) -> Option<Declaration<'a>> {
        self.declarations[phase.index()]
    }

    /// The declarations of those of the phases that have one.
    pub(crate) fn declarations(&self, phases: &[PhaseIndex]) -> Vec<Declaration<'a>> {
        phases
            .iter()
            .filter_map(|&phase| self.declaration(phase))
            .collect()
    }

    /// The engine that made the phase; none if the config declares it.
    pub(super) fn maker(&self, phase: PhaseIndex) -> Option<&'a dyn Engine> {
        self.analysis.engines.maker(phase)
    }

    /// For a phase that is an object in a cluster, what runs it there and that object.
    pub(super) fn controlled(
        &self,
        phase: PhaseIndex,
    ) -> Option<(&'a dyn Controller, Declaration<'a>)> {
        Some((self.maker(phase)?.controller()?, self.declaration(phase)?))
    }

    pub(super) fn controllers(&self) -> impl Iterator<Item = &'a dyn Controller> + use<'a> {
        self.analysis
            .engines
            .iter()
            .filter_map(|engine| engine.controller())
    }

    pub(super) fn undoing(&self, phase: PhaseIndex) -> Undoing {
        match self.maker(phase) {
            Some(engine) => engine.undoing(self, phase),
            None => Undoing::by(Means::Nothing),
        }
    }

    pub(crate) fn is_suspended(&self, phase: PhaseIndex) -> bool {
        self.declaration(phase)
            .is_some_and(|declared| declared.object.spec().field("suspend").is_true())
    }

    /// What the phase applies.
    pub(crate) fn objects(&self, phase: PhaseIndex) -> &[&'a Placed] {
        &self.objects[phase.index()]
    }

    pub(crate) fn object_ids(&self, phase: PhaseIndex) -> &[ObjectId] {
        &self.object_ids[phase.index()]
    }

    pub(crate) fn catalog(&self) -> &'a Catalog {
        self.analysis.context.catalog()
    }

    pub(crate) fn faults(&self, phase: PhaseIndex) -> &[&'a Fault] {
        &self.faults[phase.index()]
    }

    /// The names of these phases, for a sentence. A name that two share is given once.
    pub(crate) fn names(&self, phases: &[PhaseIndex], most: usize) -> String {
        let mut seen = FxHashSet::default();
        prose::first_names(
            phases
                .iter()
                .map(|&phase| self.name(phase))
                .filter(|name| seen.insert(*name)),
            most,
        )
    }

    /// The phases of one step, for its title.
    pub(crate) fn heading(&self, phases: &[PhaseIndex]) -> String {
        let cluster = self
            .cluster(phases[0])
            .filter(|_| self.has_several_clusters);
        let place = cluster
            .map(|cluster| format!(" in {}", self.cluster_name(cluster)))
            .unwrap_or_default();
        self.names(phases, NAMED_IN_TITLE) + &place
    }

    /// "the cluster", or its name where there are several.
    pub(crate) fn cluster_name(&self, cluster: ClusterId) -> String {
        match self.graph.cluster_name(cluster) {
            _ if !self.has_several_clusters => "the cluster".into(),
            HOME_CLUSTER => "the engine's own cluster".into(),
            name => format!("cluster `{name}`"),
        }
    }

    /// The variable that names a cluster's kubeconfig, where there are several.
    pub(crate) fn kubeconfig_variable(&self, cluster: ClusterId) -> Option<String> {
        self.has_several_clusters
            .then(|| format!("KUBECONFIG{}", self.cluster_ending(cluster)))
    }

    /// Letters, digits and underscores that tell a cluster from the others; none if it is alone.
    pub(crate) fn cluster_ending(&self, cluster: ClusterId) -> &str {
        if self.has_several_clusters {
            &self.cluster_endings[cluster.index()]
        } else {
            ""
        }
    }

    /// The cluster in which a person would look at the phase.
    pub(crate) fn cluster(&self, phase: PhaseIndex) -> Option<ClusterId> {
        self.declaration(phase)
            .map(|declared| declared.cluster)
            .or(self.graph.phase(phase).cluster)
    }

    /// The path of the file that holds `span`.
    pub(crate) fn file(&self, span: Span) -> Option<String> {
        self.analysis
            .sources()
            .locate(span)
            .map(|location| location.file)
    }

    /// An instruction for one cluster. Where there are several it picks its own first, so that a
    /// resumed run cannot act on the wrong one.
    pub(crate) fn instruct(
        &self,
        cluster: ClusterId,
        kind: InstructionKind,
        text: impl Into<String>,
        commands: impl IntoIterator<Item = Shell>,
    ) -> Instruction {
        let mut commands = commands.into_iter().peekable();
        let variable = self
            .kubeconfig_variable(cluster)
            .filter(|_| commands.peek().is_some());
        let select =
            variable.map(|variable| sh!("export KUBECONFIG={}", Shell::variable(&variable)));
        kind.says(text).run(select).run(commands)
    }

    pub(crate) fn note(
        &self,
        text: impl Into<String>,
        phases: &[PhaseIndex],
        span: Span,
    ) -> RunbookNote {
        let location = self
            .analysis
            .sources()
            .locate(self.analysis.shown_span(span, phases.first().copied()));
        RunbookNote {
            text: text.into(),
            phases: self.ids(phases),
            location,
        }
    }

    /// A step that [`super::Runbook::new`] is yet to number.
    pub(crate) fn step(
        &self,
        title: String,
        phases: &[PhaseIndex],
        instructions: Vec<Instruction>,
    ) -> RunbookStep {
        let acts = |instruction: &Instruction| {
            matches!(
                instruction.kind,
                InstructionKind::Apply | InstructionKind::ByHand
            )
        };
        let automatic = !instructions.iter().any(acts);
        RunbookStep {
            number: 0,
            stage: 0,
            title,
            phases: self.ids(phases),
            automatic,
            instructions,
        }
    }

    fn ids(&self, phases: &[PhaseIndex]) -> Vec<String> {
        phases
            .iter()
            .map(|&phase| self.graph.phase(phase).id.clone())
            .collect()
    }
}

fn declarations(analysis: &Analysis) -> Vec<Option<Declaration<'_>>> {
    let mut declarations = vec![None; analysis.graph().phases().len()];
    let controllers = analysis
        .engines
        .iter()
        .filter_map(|engine| engine.controller());
    for PhaseObject {
        phase,
        object,
        cluster,
    } in controllers.flat_map(|it| it.phase_objects())
    {
        let namespace = analysis
            .graph()
            .phase(phase)
            .namespace
            .as_deref()
            .unwrap_or_default();
        declarations[phase.index()] = Some(Declaration {
            object,
            namespace,
            cluster,
        });
    }
    declarations
}

/// For each name, a different ending for the name of a shell variable.
pub(crate) fn variable_endings<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut taken = FxHashSet::default();
    let mut endings = Vec::new();
    for (index, name) in names.enumerate() {
        let ending: String = name
            .split(|c: char| !c.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty())
            .map(|word| format!("_{}", word.to_ascii_uppercase()))
            .collect();
        if taken.insert(ending.clone()) {
            endings.push(ending);
        } else {
            endings.push(format!("{ending}__{index}"));
        }
    }
    endings
}
