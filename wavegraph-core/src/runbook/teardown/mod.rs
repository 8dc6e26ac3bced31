//! From a running platform to nothing: each thing goes before whatever it needs in order to go.

mod engines;
mod losses;
mod objects;
mod states;

use super::helmfile::helmfile;
use super::kubectl::by_cluster;
use super::shell::sh;
use super::site::Site;
use super::terraform::Cli;
use super::{Instruction, InstructionKind, Runbook, RunbookStep, notes};
use crate::check::Analysis;
use crate::graph::{ClusterId, PhaseId};
use crate::source::Span;
use engines::Engines;
use objects::Firsts;

pub(crate) fn teardown(analysis: &Analysis) -> Runbook {
    let site = Site::new(analysis);
    let engines = Engines::new(&site);
    let clusters = || site.graph.cluster_ids();
    let mut stages = vec![
        clusters().filter_map(|cluster| engines.hold(cluster)).collect(),
        objects::release_load_balancers(&site),
    ];
    let waves = waves(&site);
    let firsts = Firsts::new(&site, waves.iter().flatten().copied().filter(|&phase| !engines.is_kept(phase)));
    stages.extend(waves.iter().map(|wave| steps(&site, &engines, &firsts, wave)));

    let mut runbook = Runbook::new(true, site.graph.phases(), stages);
    runbook.warnings = notes::warnings(&site, |fault| fault.rule == "teardown-order");
    let kubeconfig = |cluster: ClusterId| {
        let (name, variable) = (site.cluster_name(cluster), site.kubeconfig_variable(cluster));
        let place = variable
            .map_or("as the current context".into(), |variable| format!("with its path in `{variable}`"));
        site.note(format!("An administrator's kubeconfig for {name}, {place}"), &[], Span::NONE)
    };
    let credentials =
        site.graph.phase_ids().filter_map(|phase| Some(Cli::of(&site, phase)?.prerequisites(phase)));
    let in_hand = notes::programs(&runbook).into_iter().chain(clusters().map(kubeconfig));
    runbook.prerequisites = notes::merge(in_hand.chain(credentials.flatten()));
    runbook
}

/// The plan backwards, but for a state that only stores the others: that is of use until they are gone.
fn waves(site: &Site<'_>) -> Vec<Vec<PhaseId>> {
    let phases = |wave: &Vec<String>| wave.iter().filter_map(|id| site.graph.phase_id(id)).collect();
    let mut waves: Vec<Vec<_>> = site.analysis.plan().teardown().iter().map(phases).collect();
    let mut last = Vec::new();
    for wave in &mut waves {
        last.extend(
            wave.extract_if(.., |phase| states::only_stores_state(site, *phase)).map(|phase| vec![phase]),
        );
    }
    [waves, last].concat()
}

/// One step for each cluster's engine objects, and one for each other phase.
fn steps(site: &Site<'_>, engines: &Engines<'_>, firsts: &Firsts<'_>, wave: &[PhaseId]) -> Vec<RunbookStep> {
    let declared = wave.iter().filter_map(|&phase| Some((site.declaration(phase)?.cluster, phase)));
    let groups = by_cluster(declared)
        .into_iter()
        .map(|(cluster, group)| (engines.remove(firsts, cluster, &group), group));
    let others = wave.iter().filter(|&&phase| site.declaration(phase).is_none());
    let singles = others.map(|&phase| (remove_by_hand(site, engines, firsts, phase), vec![phase]));
    let step = |(instructions, group): (Vec<Instruction>, Vec<PhaseId>)| {
        let verb = if site.state(group[0]).is_some() && site.declaration(group[0]).is_none() {
            "Destroy"
        } else {
            "Remove"
        };
        site.step(format!("{verb} {}", site.heading(&group)), &group, instructions)
    };
    groups.chain(singles).map(step).collect()
}

fn remove_by_hand(
    site: &Site<'_>,
    engines: &Engines<'_>,
    firsts: &Firsts<'_>,
    phase: PhaseId,
) -> Vec<Instruction> {
    if let Some(cli) = Cli::of(site, phase) {
        return states::destroy(cli, firsts, phase);
    }
    let name = site.name(phase);
    let Some(cluster) = site.cluster(phase) else {
        return vec![InstructionKind::ByHand.says(format!("undo `{name}`. No file shows how."))];
    };
    let mut instructions = losses::of_objects(site, &[phase]);
    instructions.extend(firsts.delete(&[phase]));
    let owner = site.graph.phase(phase).parent_id.and_then(|parent| Cli::of(site, parent));
    instructions.push(match (owner, site.helmfile_release(phase)) {
        (Some(_), _) => {
            InstructionKind::Note.says(format!("`{name}` itself goes when its state is destroyed."))
        }
        (_, Some(release)) if !release.crds_only && !engines.is_kept(phase) => {
            let selector = format!("name={},namespace={}", release.name, release.namespace);
            let command = sh!("{} --selector={} destroy", helmfile(release), selector);
            site.instruct(cluster, InstructionKind::Apply, format!("Uninstall `{name}`."), [command])
        }
        _ => InstructionKind::Note.says(format!("Leave the rest of `{name}`, which goes with the cluster.")),
    });
    instructions
}
