//! Phases that an engine holds until a person acts.

use wavegraph_graph::events::PhaseIndex;

use crate::engines::Diagnostic;
use crate::runbook::shell::sh;
use crate::runbook::site::{Declaration, RunbookContext};
use crate::runbook::{Instruction, InstructionKind, kubectl, prose};

/// What a person does to the phase, as the start of a title.
pub(super) fn verb(site: &RunbookContext<'_>, phase: PhaseIndex) -> &'static str {
    if site.is_suspended(phase) {
        return "Decide on";
    }
    let approval = site
        .controlled(phase)
        .and_then(|(controller, declared)| controller.approval(site, phase, declared));
    approval.map_or("Start", |approval| approval.verb)
}

/// What releases a phase that `diagnostic` says is held.
pub(super) fn release(site: &RunbookContext<'_>, diagnostic: &Diagnostic) -> Vec<Instruction> {
    let controlled = site
        .controlled(diagnostic.phase)
        .filter(|_| diagnostic.need.is_none());
    let Some((controller, declared)) = controlled else {
        return vec![InstructionKind::ByHand.says(prose::sentence(&diagnostic.message))];
    };
    let name = site.name(diagnostic.phase);
    let action = if site.is_suspended(diagnostic.phase) {
        resume(site, declared)
    } else if let Some(approval) = controller.approval(site, diagnostic.phase, declared) {
        approval.instruction
    } else {
        InstructionKind::ByHand.says(prose::sentence(&diagnostic.message))
    };
    let exists = kubectl::on_each(&sh!("get"), [declared]);
    vec![
        site.instruct(
            declared.cluster,
            InstructionKind::Await,
            format!("until `{name}` exists."),
            exists,
        ),
        action,
    ]
}

/// Someone suspended it on purpose, so the script does not undo that.
fn resume(site: &RunbookContext<'_>, declared: Declaration<'_>) -> Instruction {
    let text = format!(
        "`{}` is suspended. If it should run, remove the suspension in the repository and push; a \
         change made only in the cluster is undone by the next sync.",
        declared.object.name(),
    );
    site.instruct(declared.cluster, InstructionKind::ByHand, text, [])
}
