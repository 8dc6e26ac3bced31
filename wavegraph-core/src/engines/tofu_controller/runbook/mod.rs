//! tofu-controller's part in runbooks.

mod state_secrets;
mod teardown;

use wavegraph_graph::events::{ClusterId, PhaseIndex};
use wavegraph_source::manifest::Object;

use super::{GROUP, TofuController};
use crate::engines::flux::model::Terraform;
use crate::engines::flux::request_reconciliation;
use crate::runbook::context::{Declaration, RunbookContext};
use crate::runbook::recovery::{Action, Writer};
use crate::runbook::shell::{Shell, sh};
use crate::runbook::{
    Approval, Controller, Instruction, InstructionKind, PhaseObject, Recovery, kubectl,
};

impl Recovery for TofuController {
    fn programs(&self) -> &'static [&'static str] {
        &["tfctl"]
    }

    fn leaders(&self, _: &RunbookContext<'_>) -> Vec<(PhaseIndex, PhaseIndex)> {
        Vec::new()
    }

    fn bring_up(&self, _: &mut Writer<'_>, _: &[PhaseIndex]) -> Option<Action> {
        // Flux applies each Terraform object, so a person starts none.
        None
    }
}

impl Controller for TofuController {
    fn phase_objects(&self) -> Vec<PhaseObject<'_>> {
        self.units
            .iter()
            .map(|unit| PhaseObject {
                phase: unit.phase,
                object: &unit.object,
                cluster: unit.cluster,
            })
            .collect()
    }

    fn reads(&self, object: &Object) -> bool {
        object.group() == GROUP
    }

    fn installs(&self, _: &Object) -> bool {
        false
    }

    fn ready_conditions(&self, _: &RunbookContext<'_>, _: PhaseIndex) -> &'static [&'static str] {
        &["condition=Ready"]
    }

    fn another_attempt(
        &self,
        _: &RunbookContext<'_>,
        _: PhaseIndex,
        declared: Declaration<'_>,
    ) -> Vec<Shell> {
        request_reconciliation(declared)
    }

    fn approval(
        &self,
        context: &RunbookContext<'_>,
        _: PhaseIndex,
        declared: Declaration<'_>,
    ) -> Option<Approval> {
        Some(Approval {
            verb: "Approve",
            instruction: approve(context, declared),
        })
    }

    fn backups(&self, context: &RunbookContext<'_>) -> Vec<Instruction> {
        state_secrets::backups(context)
    }

    fn restore(&self, writer: &mut Writer<'_>, cluster: ClusterId) -> Vec<Instruction> {
        state_secrets::restore_state_secrets(writer, cluster)
    }
}

fn approve(context: &RunbookContext<'_>, declared: Declaration<'_>) -> Instruction {
    let name = declared.object.name();
    let spec = Terraform::of(declared.object.spec());
    if spec.approve_plan().str() == "disable" {
        let text = format!(
            "`{name}` only detects drift, and makes no plan. If it should apply, change `approvePlan` in the \
             repository and push."
        );
        return InstructionKind::ByHand.says(text);
    }
    let mut text = match spec.plan_only().is_true() {
        true => format!(
            "`{name}` only plans. Read its plan; to apply it, remove `planOnly` in the repository and push."
        ),
        false => format!(
            "read the plan of `{name}`. If it has one, set `approvePlan` in the repository to the id that \
             this prints, and push."
        ),
    };
    let mut commands = Vec::new();
    if spec.stores_readable_plan() {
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
    context.instruct(declared.cluster, InstructionKind::ByHand, text, commands)
}
