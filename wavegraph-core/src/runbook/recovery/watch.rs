//! What engines do by themselves: how to see that it is done, and what is known to fail at first.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use wavegraph_graph::Outcome;
use wavegraph_graph::events::{ClusterId, PhaseIndex};

use super::schedule::held_by;
use crate::engines::DiagnosticKind;
use crate::runbook::context::RunbookContext;
use crate::runbook::kubectl::{self, by_cluster};
use crate::runbook::shell::sh;
use crate::runbook::{Instruction, InstructionKind, RunbookStep, prose};

/// The causes that one instruction spells out.
const MOST_CAUSES: usize = 5;

/// Ends each step by waiting for the phases that can then be ready.
pub(super) fn add_waits(context: &RunbookContext<'_>, steps: &mut [RunbookStep]) {
    let graph = context.graph;
    let mut members: Vec<Vec<PhaseIndex>> = Vec::new();
    for step in steps.iter() {
        members.push(
            step.phases
                .iter()
                .filter_map(|id| graph.phase_with_id(id))
                .collect(),
        );
    }
    let mut step_of = vec![0; graph.phases().len()];
    for (index, phases) in members.iter().enumerate() {
        phases
            .iter()
            .for_each(|phase| step_of[phase.index()] = index);
    }
    for phase in self_managing_phases(context) {
        steps[step_of[phase.index()]]
            .instructions
            .extend(watch_takeover(context, phase));
    }

    let by_hand = steps
        .iter()
        .zip(&members)
        .rev()
        .filter(|(step, _)| !step.automatic);
    let last_act = held_by(
        context.analysis.waits(),
        by_hand.flat_map(|(_, phases)| phases).copied(),
    );
    // A person may well leave a suspended phase as it is, so nothing behind one is awaited.
    let suspension = held_by(
        context.analysis.waits(),
        graph
            .phase_ids()
            .filter(|&phase| context.is_suspended(phase)),
    );
    let mut due = vec![Vec::new(); steps.len()];
    let mut deferred = vec![Vec::new(); steps.len()];
    for phase in graph
        .phase_ids()
        .filter(|&phase| context.declaration(phase).is_some())
    {
        let own = step_of[phase.index()];
        let ready = last_act[phase.index()].map_or(own, |act| own.max(step_of[act.index()]));
        let is_awaited = suspension[phase.index()].is_none();
        due[ready].extend(is_awaited.then_some(phase));
        deferred[own].extend((ready > own || !is_awaited).then_some(phase));
    }
    for (step, (due, deferred)) in steps.iter_mut().zip(due.iter().zip(&deferred)) {
        let names = context.names(deferred, usize::MAX);
        let text = format!(
            "Do not wait here for {names}, which cannot be ready until a person has acted."
        );
        step.instructions
            .extend((!deferred.is_empty()).then(|| InstructionKind::Note.says(text)));
        step.instructions.extend(waits(context, due));
    }
}

/// Waits until these phases are ready, where an object shows it.
fn waits(context: &RunbookContext<'_>, phases: &[PhaseIndex]) -> Vec<Instruction> {
    let named = phases.iter().filter_map(|&phase| {
        let declared = context.declaration(phase).filter(kubectl::is_named)?;
        Some((declared.cluster, phase))
    });
    by_cluster(named)
        .into_iter()
        .map(|(cluster, phases)| wait_in(context, cluster, &phases))
        .collect()
}

fn wait_in(context: &RunbookContext<'_>, cluster: ClusterId, phases: &[PhaseIndex]) -> Instruction {
    let mut by_condition: IndexMap<_, Vec<_>> = IndexMap::new();
    for &phase in phases {
        let Some((controller, declared)) = context.controlled(phase) else {
            continue;
        };
        for condition in controller.ready_conditions(context, phase) {
            by_condition.entry(*condition).or_default().push(declared);
        }
    }
    let commands = by_condition.into_iter().flat_map(|(condition, objects)| {
        kubectl::on_each(&sh!("wait --timeout=5m --for={}", condition), objects)
    });
    let verb = if phases.len() == 1 { "is" } else { "are" };
    let text = format!("until {} {verb} ready.", context.names(phases, usize::MAX));
    context.instruct(cluster, InstructionKind::Await, text, commands)
}

/// What to expect of these phases on a first run, and how to give each another attempt.
pub(super) fn cautions(context: &RunbookContext<'_>, phases: &[PhaseIndex]) -> Vec<Instruction> {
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
            let Some(causes) = causes(context, &[phase], outcome) else {
                continue;
            };
            let kind = InstructionKind::Retry;
            let text = format!("{causes} {advice}");
            instructions.push(match context.controlled(phase) {
                Some((controller, declared)) => context.instruct(
                    declared.cluster,
                    kind,
                    text,
                    controller.another_attempt(context, phase, declared),
                ),
                None => kind.says(text),
            });
        }
    }
    let heals = causes(context, phases, Outcome::Heals);
    instructions.extend(heals.map(|causes| {
        InstructionKind::Note.says(format!("These errors clear by themselves: {causes}"))
    }));
    instructions
}

fn causes(context: &RunbookContext<'_>, phases: &[PhaseIndex], outcome: Outcome) -> Option<String> {
    let faults = phases
        .iter()
        .flat_map(|&phase| context.faults(phase))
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

fn self_managing_phases(context: &RunbookContext<'_>) -> BTreeSet<PhaseIndex> {
    let diagnostics = context.analysis.assembly.diagnostics.iter();
    diagnostics
        .filter(|diagnostic| diagnostic.kind == DiagnosticKind::SelfManaged)
        .map(|diagnostic| diagnostic.phase)
        .collect()
}

/// What to watch while an engine takes over its own installation.
fn watch_takeover(context: &RunbookContext<'_>, phase: PhaseIndex) -> Option<Instruction> {
    let declared = context.declaration(phase)?;
    let text = format!(
        "`{}` takes over the engine that applies it, so the controllers may restart and interrupt it. \
         Watch that they come back, and that the repository's settings have not replaced the \
         credentials that the engine was started with.",
        context.name(phase),
    );
    let pods = sh!(
        "kubectl get pods --watch --namespace={}",
        declared.namespace
    );
    Some(context.instruct(declared.cluster, InstructionKind::Note, text, [pods]))
}
