//! Phases that an engine holds until a person acts.

use wavegraph_graph::PhaseKind;
use wavegraph_graph::events::PhaseIndex;

use super::watch;
use crate::engines::Diagnostic;
use crate::runbook::shell::sh;
use crate::runbook::site::{Declaration, Site};
use crate::runbook::{Instruction, InstructionKind, kubectl, prose};

/// What a person does to the phase, as the start of a title.
pub(super) fn verb(site: &Site<'_>, phase: PhaseIndex) -> &'static str {
    match site.kind(phase) {
        _ if site.is_suspended(phase) => "Decide on",
        PhaseKind::Terraform => "Approve",
        PhaseKind::Application => "Sync",
        _ => "Start",
    }
}

/// What releases a phase that `diagnostic` says is held.
pub(super) fn release(site: &Site<'_>, diagnostic: &Diagnostic) -> Vec<Instruction> {
    let declared = site
        .declaration(diagnostic.phase)
        .filter(|_| diagnostic.need.is_none());
    let Some(declared) = declared else {
        return vec![InstructionKind::ByHand.says(prose::sentence(&diagnostic.message))];
    };
    let name = site.name(diagnostic.phase);
    let action = match site.kind(diagnostic.phase) {
        _ if site.is_suspended(diagnostic.phase) => resume(site, declared),
        PhaseKind::Terraform => approve(site, declared),
        PhaseKind::Application => {
            let text = format!("Nothing syncs `{name}` by itself, so start a sync.");
            site.instruct(
                declared.cluster,
                InstructionKind::Apply,
                text,
                watch::sync(declared),
            )
        }
        _ => InstructionKind::ByHand.says(prose::sentence(&diagnostic.message)),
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
fn resume(site: &Site<'_>, declared: Declaration<'_>) -> Instruction {
    let text = format!(
        "`{}` is suspended. If it should run, remove the suspension in the repository and push; a \
         change made only in the cluster is undone by the next sync.",
        declared.object.name(),
    );
    site.instruct(declared.cluster, InstructionKind::ByHand, text, [])
}

fn approve(site: &Site<'_>, declared: Declaration<'_>) -> Instruction {
    let (name, spec) = (declared.object.name(), declared.object.spec());
    if spec.field("approvePlan").str() == "disable" {
        let text = format!(
            "`{name}` only detects drift, and makes no plan. If it should apply, change `approvePlan` in the \
             repository and push."
        );
        return InstructionKind::ByHand.says(text);
    }
    let mut text = match spec.field("planOnly").is_true() {
        true => format!(
            "`{name}` only plans. Read its plan; to apply it, remove `planOnly` in the repository and push."
        ),
        false => format!(
            "read the plan of `{name}`. If it has one, set `approvePlan` in the repository to the id that \
             this prints, and push."
        ),
    };
    let mut commands = Vec::new();
    if matches!(spec.field("storeReadablePlan").str(), "human" | "json") {
        commands.push(sh!(
            "tfctl show plan --namespace={} -- {}",
            declared.namespace,
            name
        ));
    } else {
        text += " It stores no plan that can be read until you push `storeReadablePlan: human`; after that, \
                 `tfctl show plan` prints it.";
    }
    commands.extend(kubectl::on_each(
        &sh!("get --output={}", "jsonpath={.status.plan.pending}"),
        [declared],
    ));
    site.instruct(declared.cluster, InstructionKind::ByHand, text, commands)
}
