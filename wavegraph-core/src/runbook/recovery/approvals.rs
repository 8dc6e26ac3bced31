//! Phases that an engine holds until a person acts.

use wavegraph_graph::events::PhaseIndex;

use crate::engines::Diagnostic;
use crate::runbook::context::{Declaration, RunbookContext};
use crate::runbook::shell::sh;
use crate::runbook::{Instruction, InstructionKind, kubectl, prose};

/// What a person does to the phase, as the start of a title.
pub(super) fn verb(context: &RunbookContext<'_>, phase: PhaseIndex) -> &'static str {
    if context.is_suspended(phase) {
        return "Decide on";
    }
    let approval = context
        .controlled(phase)
        .and_then(|(controller, declared)| controller.approval(context, phase, declared));
    approval.map_or("Start", |approval| approval.verb)
}

/// What releases a phase that `diagnostic` says is held.
pub(super) fn release(context: &RunbookContext<'_>, diagnostic: &Diagnostic) -> Vec<Instruction> {
    let controlled = context
        .controlled(diagnostic.phase)
        .filter(|_| diagnostic.need.is_none());
    let Some((controller, declared)) = controlled else {
        return vec![InstructionKind::ByHand.says(prose::sentence(&diagnostic.message))];
    };
    let name = context.name(diagnostic.phase);
    let action = if context.is_suspended(diagnostic.phase) {
        resume(context, declared)
    } else if let Some(approval) = controller.approval(context, diagnostic.phase, declared) {
        approval.instruction
    } else {
        InstructionKind::ByHand.says(prose::sentence(&diagnostic.message))
    };
    let exists = kubectl::on_each(&sh!("get"), [declared]);
    vec![
        context.instruct(
            declared.cluster,
            InstructionKind::Await,
            format!("until `{name}` exists."),
            exists,
        ),
        action,
    ]
}

/// Someone suspended it on purpose, so the script does not undo that.
fn resume(context: &RunbookContext<'_>, declared: Declaration<'_>) -> Instruction {
    let text = format!(
        "`{}` is suspended. If it should run, remove the suspension in the repository and push; a \
         change made only in the cluster is undone by the next sync.",
        declared.object.name(),
    );
    context.instruct(declared.cluster, InstructionKind::ByHand, text, [])
}
