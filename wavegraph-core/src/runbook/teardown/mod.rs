//! From a running platform to nothing: each thing goes before whatever it needs in order to go.

mod engines;
mod foundations;
mod hold;
mod losses;
mod objects;
mod protection;
mod scope;
mod states;
mod sweep;
mod volumes;

use losses::Losses;
use objects::Firsts;
use scope::Scope;
use wavegraph_graph::events::{ClusterId, PhaseIndex};
use wavegraph_source::Span;

use super::helmfile::helmfile;
use super::kubectl::by_cluster;
use super::shell::sh;
use super::site::Site;
use super::terraform::Cli;
use super::{Instruction, InstructionKind, Runbook, RunbookStep, notes};
use crate::check::Analysis;

/// What every step is written from.
struct Writer<'a> {
    site: &'a Site<'a>,
    scope: Scope<'a>,
    firsts: Firsts<'a>,
    losses: Losses<'a>,
}

pub(crate) fn teardown(analysis: &Analysis) -> Runbook {
    let site = Site::new(analysis);
    let groups: Vec<_> = waves(&site)
        .iter()
        .map(|wave| groups(&site, wave))
        .collect();
    let order = groups.concat().concat();
    let scope = Scope::new(&site);
    let firsts = Firsts::new(&site, &scope, &order);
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
    runbook.warnings = notes::warnings(&site, |fault| fault.rule == "teardown-order");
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
        .filter_map(|phase| Some(Cli::of(&site, phase)?.prerequisites(phase)));
    let in_hand = notes::programs(&runbook)
        .into_iter()
        .chain(clusters().map(kubeconfig));
    runbook.prerequisites = notes::merge(in_hand.chain(credentials.flatten()));
    runbook
}

/// The plan backwards, but for a state that only stores the others: that is of use until they are gone.
fn waves(site: &Site<'_>) -> Vec<Vec<PhaseIndex>> {
    let phases = |wave: &Vec<String>| {
        wave.iter()
            .filter_map(|id| site.graph.phase_with_id(id))
            .collect()
    };
    let mut waves: Vec<Vec<_>> = site.analysis.plan().teardown().iter().map(phases).collect();
    let mut last = Vec::new();
    for wave in &mut waves {
        last.extend(
            wave.extract_if(.., |phase| states::only_stores_state(site, *phase))
                .map(|phase| vec![phase]),
        );
    }
    [waves, last].concat()
}

/// The phases of each step: one for each cluster's engine objects, and one for each other phase.
fn groups(site: &Site<'_>, wave: &[PhaseIndex]) -> Vec<Vec<PhaseIndex>> {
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
        let (verb, instructions) = match (site.declaration(first), Cli::of(site, first)) {
            (Some(declared), _) => ("Remove", self.remove_declared(declared.cluster, group)),
            (None, Some(cli)) if cli.is_left_out_of_destroy() => {
                ("Leave", self.leave_state(cli, first))
            }
            (None, Some(cli)) => ("Destroy", self.destroy_state(cli, first)),
            (None, None) => ("Remove", self.remove_by_hand(first)),
        };
        site.step(
            format!("{verb} {}", site.heading(group)),
            group,
            instructions,
        )
    }

    fn remove_by_hand(&self, phase: PhaseIndex) -> Vec<Instruction> {
        let (site, name) = (self.site, self.site.name(phase));
        let Some(cluster) = site.cluster(phase) else {
            return vec![
                InstructionKind::ByHand.says(format!("undo `{name}`. No file shows how.")),
            ];
        };
        let mut instructions = self.losses.of(&[phase]);
        instructions.extend(self.firsts.delete(&[phase]));
        instructions.push(match site.helmfile_release(phase) {
            _ if self.scope.deleted_with(phase) != phase => InstructionKind::Note
                .says(format!("`{name}` itself goes when its state is destroyed.")),
            Some(release) if self.scope.goes(phase) => {
                // helmfile gives a release that names no namespace an empty label, which no selector matches.
                let is_written = release.entry.field("namespace").non_empty().is_some();
                let namespace = is_written.then(|| format!(",namespace={}", release.namespace));
                let selector = format!("name={}{}", release.name, namespace.unwrap_or_default());
                let command = sh!("{} --selector={} destroy", helmfile(release), selector);
                site.instruct(
                    cluster,
                    InstructionKind::Apply,
                    format!("Uninstall `{name}`."),
                    [command],
                )
            }
            _ => InstructionKind::Note.says(format!(
                "Leave the rest of `{name}`, which goes with the cluster."
            )),
        });
        instructions
    }
}
