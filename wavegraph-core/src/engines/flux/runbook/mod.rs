//! Flux's part in runbooks.

mod handover;
mod teardown;

use wavegraph_graph::PhaseKind;
use wavegraph_graph::events::{ClusterId, PhaseIndex};
use wavegraph_source::manifest::Object;

use super::Flux;
use crate::runbook::context::{Declaration, RunbookContext};
use crate::runbook::kubectl::on_each;
use crate::runbook::recovery::{Action, Writer};
use crate::runbook::shell::{Shell, sh};
use crate::runbook::{Approval, Controller, Instruction, PhaseObject, Recovery};

impl Recovery for Flux {
    fn programs(&self) -> &'static [&'static str] {
        &["flux"]
    }

    fn leaders(&self, _: &RunbookContext<'_>) -> Vec<(PhaseIndex, PhaseIndex)> {
        Vec::new()
    }

    fn bring_up(&self, writer: &mut Writer<'_>, group: &[PhaseIndex]) -> Option<Action> {
        handover::start_flux(writer, group[0])
    }
}

impl Controller for Flux {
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
        object.group().contains("fluxcd.")
    }

    fn installs(&self, _: &Object) -> bool {
        false
    }

    fn ready_conditions(&self, _: &RunbookContext<'_>, _: PhaseIndex) -> &'static [&'static str] {
        &["condition=Ready"]
    }

    fn another_attempt(
        &self,
        context: &RunbookContext<'_>,
        phase: PhaseIndex,
        declared: Declaration<'_>,
    ) -> Vec<Shell> {
        if context.kind(phase) != PhaseKind::HelmRelease {
            return request_reconciliation(declared);
        }
        vec![sh!(
            "flux reconcile helmrelease --reset --force --namespace={} -- {}",
            declared.namespace,
            declared.object.name()
        )]
    }

    fn approval(
        &self,
        _: &RunbookContext<'_>,
        _: PhaseIndex,
        _: Declaration<'_>,
    ) -> Option<Approval> {
        None
    }

    fn backups(&self, _: &RunbookContext<'_>) -> Vec<Instruction> {
        Vec::new()
    }

    fn restore(&self, _: &mut Writer<'_>, _: ClusterId) -> Vec<Instruction> {
        Vec::new()
    }
}

/// Wakes any controller that is built on Flux's toolkit.
pub(crate) fn request_reconciliation(declared: Declaration<'_>) -> Vec<Shell> {
    on_each(&sh!("annotate --overwrite"), [declared])
        .into_iter()
        .map(|command| {
            sh!(
                "{} reconcile.fluxcd.io/requestedAt=\"$(date +%s)\"",
                command
            )
        })
        .collect()
}
