//! From a running platform to nothing: each thing goes before whatever it needs in order to go.

mod declared;
mod foundations;
mod hold;
mod losses;
mod objects;
mod protection;
mod scope;

mod sweep;
mod volumes;

use losses::Losses;
use objects::EarlyDeletions;
use scope::Scope;
use wavegraph_graph::events::{ClusterId, PhaseIndex};
use wavegraph_source::Span;

use super::kubectl::by_cluster;
use super::site::RunbookContext;
use super::{Instruction, InstructionKind, Runbook, RunbookStep, notes};
use crate::analysis::Analysis;
use crate::check::Fault;

/// What every step is written from.
pub(crate) struct Writer<'a> {
    pub(crate) site: &'a RunbookContext<'a>,
    scope: Scope<'a>,
    firsts: EarlyDeletions<'a>,
    losses: Losses<'a>,
}

pub(crate) fn teardown(analysis: &Analysis) -> Runbook {
    let site = RunbookContext::new(analysis);
    let groups: Vec<_> = waves(&site)
        .iter()
        .map(|wave| groups(&site, wave))
        .collect();
    let order = groups.concat().concat();
    let scope = Scope::new(&site);
    let firsts = EarlyDeletions::new(&site, &scope, &order);
    let losses = Losses::new(&site, &scope, &firsts, &order);
    let clusters = || site.graph.cluster_ids();
    let mut stages = vec![
        clusters()
            .filter_map(|cluster| hold::step(&site, cluster))
            .collect(),
        objects::release_load_balancers(&site, &scope),
    ];
    let writer = Writer {
        site: &site,
        scope,
        firsts,
        losses,
    };
    stages.extend(
        groups
            .iter()
            .map(|stage| stage.iter().map(|group| writer.step(group)).collect()),
    );

    let mut runbook = Runbook::new(true, &site.analysis.phases, stages);
    let hinders = |fault: &Fault| site.controllers().any(|it| it.hinders_teardown(fault));
    runbook.warnings = notes::warnings(&site, hinders);
    let kubeconfig = |cluster: ClusterId| {
        let (name, variable) = (
            site.cluster_name(cluster),
            site.kubeconfig_variable(cluster),
        );
        let place = variable.map_or("as the current context".into(), |variable| {
            format!("with its path in `{variable}`")
        });
        site.note(
            format!("An administrator's kubeconfig for {name}, {place}"),
            &[],
            Span::NONE,
        )
    };
    let credentials = site
        .graph
        .phase_ids()
        .filter_map(|phase| Some(site.maker(phase)?.teardown_prerequisites(&site, phase)));
    let in_hand = notes::programs(&site, &runbook)
        .into_iter()
        .chain(clusters().map(kubeconfig));
    runbook.prerequisites = notes::merge(in_hand.chain(credentials.flatten()));
    runbook
}

/// The plan backwards, but for a state that only stores the others: that is of use until they are gone.
fn waves(site: &RunbookContext<'_>) -> Vec<Vec<PhaseIndex>> {
    let phases = |wave: &Vec<String>| {
        wave.iter()
            .filter_map(|id| site.graph.phase_with_id(id))
            .collect()
    };
    let mut waves: Vec<Vec<_>> = site.analysis.plan().teardown().iter().map(phases).collect();
    let mut last = Vec::new();
    for wave in &mut waves {
        last.extend(
            wave.extract_if(.., |phase| site.undoing(*phase).is_last)
                .map(|phase| vec![phase]),
        );
    }
    [waves, last].concat()
}

/// The phases of each step: one for each cluster's engine objects, and one for each other phase.
fn groups(site: &RunbookContext<'_>, wave: &[PhaseIndex]) -> Vec<Vec<PhaseIndex>> {
    let declared = wave
        .iter()
        .filter_map(|&phase| Some((site.declaration(phase)?.cluster, phase)));
    let others = wave
        .iter()
        .filter(|&&phase| site.declaration(phase).is_none());
    by_cluster(declared)
        .into_values()
        .chain(others.map(|&phase| vec![phase]))
        .collect()
}

impl Writer<'_> {
    fn step(&self, group: &[PhaseIndex]) -> RunbookStep {
        let (site, first) = (self.site, group[0]);
        let own = match site.declaration(first) {
            Some(declared) => Some((
                self.title("Remove", group),
                self.remove_declared(declared.cluster, group),
            )),
            None => site
                .maker(first)
                .and_then(|engine| engine.take_down(self, first)),
        };
        let (title, instructions) =
            own.unwrap_or_else(|| (self.title("Remove", group), self.leave(first)));
        site.step(title, group, instructions)
    }

    /// For a phase that no command deletes.
    fn leave(&self, phase: PhaseIndex) -> Vec<Instruction> {
        let name = self.site.name(phase);
        if self.site.cluster(phase).is_none() {
            return vec![
                InstructionKind::ByHand.says(format!("undo `{name}`. No file shows how.")),
            ];
        }
        let text = format!("Leave the rest of `{name}`, which goes with the cluster.");
        self.ending_with(phase, InstructionKind::Note.says(text))
    }

    pub(crate) fn title(&self, verb: &str, group: &[PhaseIndex]) -> String {
        format!("{verb} {}", self.site.heading(group))
    }

    /// Whether some step is to delete what the phase applied.
    pub(crate) fn goes(&self, phase: PhaseIndex) -> bool {
        self.scope.goes(phase)
    }

    /// What the phase's step destroys and orphans in its cluster.
    pub(crate) fn losses(&self, phase: PhaseIndex) -> Vec<Instruction> {
        self.losses.of(&[phase])
    }

    /// Deletes the objects that must go before the phase.
    pub(crate) fn early_deletions(&self, phase: PhaseIndex) -> Vec<Instruction> {
        self.firsts.delete(&[phase])
    }

    /// The usual step: its losses, its early deletions, and `last`.
    pub(crate) fn ending_with(&self, phase: PhaseIndex, last: Instruction) -> Vec<Instruction> {
        [self.losses(phase), self.early_deletions(phase), vec![last]].concat()
    }
}
