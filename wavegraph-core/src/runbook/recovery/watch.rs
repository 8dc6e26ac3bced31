//! What engines do by themselves: how to see that it is done, and what is known to fail at first.

use indexmap::IndexMap;
use wavegraph_graph::Outcome;
use wavegraph_graph::events::PhaseIndex;

use super::schedule::held_by;
use crate::engines::DiagnosticKind;
use crate::runbook::kubectl::{self, by_cluster};
use crate::runbook::shell::sh;
use crate::runbook::site::{Declaration, RunbookContext};
use crate::runbook::{Instruction, InstructionKind, RunbookStep, prose};

/// The causes that one instruction spells out.
const MOST_CAUSES: usize = 5;

/// Ends each step by waiting for the phases that can then be ready.
pub(super) fn add_waits(site: &RunbookContext<'_>, steps: &mut [RunbookStep]) {
    let graph = site.graph;
    let phases_of = |step: &RunbookStep| {
        step.phases
            .iter()
            .filter_map(|id| graph.phase_with_id(id))
            .collect()
    };
    let members: Vec<Vec<PhaseIndex>> = steps.iter().map(phases_of).collect();
    let mut step_of = vec![0; graph.phases().len()];
    for (index, phases) in members.iter().enumerate() {
        phases
            .iter()
            .for_each(|phase| step_of[phase.index()] = index);
    }
    for (phase, instruction) in self_management(site) {
        steps[step_of[phase.index()]].instructions.push(instruction);
    }

    let by_hand = steps
        .iter()
        .zip(&members)
        .rev()
        .filter(|(step, _)| !step.automatic);
    let last_act = held_by(
        site.analysis.waits(),
        by_hand.flat_map(|(_, phases)| phases).copied(),
    );
    // A person may well leave a suspended phase as it is, so nothing behind one is awaited.
    let suspension = held_by(
        site.analysis.waits(),
        graph.phase_ids().filter(|&phase| site.is_suspended(phase)),
    );
    let (mut due, mut deferred) = (vec![Vec::new(); steps.len()], vec![Vec::new(); steps.len()]);
    for phase in graph
        .phase_ids()
        .filter(|&phase| site.declaration(phase).is_some())
    {
        let own = step_of[phase.index()];
        let ready = last_act[phase.index()].map_or(own, |act| own.max(step_of[act.index()]));
        let is_awaited = suspension[phase.index()].is_none();
        due[ready].extend(is_awaited.then_some(phase));
        deferred[own].extend((ready > own || !is_awaited).then_some(phase));
    }
    for (step, (due, deferred)) in steps.iter_mut().zip(due.iter().zip(&deferred)) {
        let names = site.names(deferred, usize::MAX);
        let text = format!(
            "Do not wait here for {names}, which cannot be ready until a person has acted."
        );
        step.instructions
            .extend((!deferred.is_empty()).then(|| InstructionKind::Note.says(text)));
        step.instructions.extend(waits(site, due));
    }
}

/// Waits until these phases are ready, where an object shows it.
fn waits(site: &RunbookContext<'_>, phases: &[PhaseIndex]) -> Vec<Instruction> {
    let declared = phases
        .iter()
        .filter_map(|&phase| Some((phase, site.declaration(phase)?)));
    let named = declared.filter(|(_, declaration)| kubectl::is_named(declaration));
    let wait = |(cluster, members): (_, Vec<(PhaseIndex, Declaration<'_>)>)| {
        let mut by_condition: IndexMap<_, Vec<_>> = IndexMap::new();
        for &(phase, declaration) in &members {
            let Some((controller, _)) = site.controlled(phase) else {
                continue;
            };
            for condition in controller.ready_conditions(site, phase) {
                by_condition
                    .entry(*condition)
                    .or_default()
                    .push(declaration);
            }
        }
        let commands = by_condition.into_iter().flat_map(|(condition, objects)| {
            kubectl::on_each(&sh!("wait --timeout=5m --for={}", condition), objects)
        });
        let phases: Vec<_> = members.iter().map(|&(phase, _)| phase).collect();
        let verb = if phases.len() == 1 { "is" } else { "are" };
        let text = format!("until {} {verb} ready.", site.names(&phases, usize::MAX));
        site.instruct(cluster, InstructionKind::Await, text, commands)
    };
    by_cluster(named.map(|member| (member.1.cluster, member)))
        .into_iter()
        .map(wait)
        .collect()
}

/// What to expect of these phases on a first run, and how to give each another attempt.
pub(super) fn cautions(site: &RunbookContext<'_>, phases: &[PhaseIndex]) -> Vec<Instruction> {
    let mut instructions = Vec::new();
    for &phase in phases {
        for (outcome, advice) in [
            (
                Outcome::Race,
                "If its attempts run out, start it again once that is there.",
            ),
            (
                Outcome::Silent,
                "Nothing reports this, so apply it again once the last step is done.",
            ),
        ] {
            let Some(causes) = causes(site, &[phase], outcome) else {
                continue;
            };
            let (kind, text) = (InstructionKind::Retry, format!("{causes} {advice}"));
            instructions.push(match site.controlled(phase) {
                Some((controller, declared)) => site.instruct(
                    declared.cluster,
                    kind,
                    text,
                    controller.another_attempt(site, phase, declared),
                ),
                None => kind.says(text),
            });
        }
    }
    let heals = causes(site, phases, Outcome::Heals);
    instructions.extend(heals.map(|causes| {
        InstructionKind::Note.says(format!("These errors clear by themselves: {causes}"))
    }));
    instructions
}

fn causes(site: &RunbookContext<'_>, phases: &[PhaseIndex], outcome: Outcome) -> Option<String> {
    let faults = phases
        .iter()
        .flat_map(|&phase| site.faults(phase))
        .filter(|fault| fault.outcome == outcome);
    let mut causes: Vec<_> = faults
        .map(|fault| prose::sentence(&fault.message))
        .collect();
    if causes.len() > MOST_CAUSES {
        let rest = causes.len() - MOST_CAUSES;
        causes.truncate(MOST_CAUSES);
        causes.push(format!("`wavegraph check -v` lists {rest} more."));
    }
    (!causes.is_empty()).then(|| causes.join(" "))
}

/// What to watch while an engine takes over its own installation.
fn self_management(site: &RunbookContext<'_>) -> Vec<(PhaseIndex, Instruction)> {
    let diagnostics = site
        .analysis
        .assembly
        .diagnostics
        .iter()
        .filter(|diagnostic| diagnostic.kind == DiagnosticKind::SelfManaged);
    let watch = |phase: PhaseIndex| {
        let declared = site.declaration(phase)?;
        let text = format!(
            "`{}` takes over the engine that applies it, so the controllers may restart and interrupt it. \
             Watch that they come back, and that the repository's settings have not replaced the \
             credentials that the engine was started with.",
            site.name(phase),
        );
        let pods = sh!(
            "kubectl get pods --watch --namespace={}",
            declared.namespace
        );
        Some((
            phase,
            site.instruct(declared.cluster, InstructionKind::Note, text, [pods]),
        ))
    };
    let mut phases: Vec<_> = diagnostics.map(|diagnostic| diagnostic.phase).collect();
    phases.sort_unstable();
    phases.dedup();
    phases.into_iter().filter_map(watch).collect()
}
