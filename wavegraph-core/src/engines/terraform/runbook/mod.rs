//! Terraform's part in runbooks. Its phases are states, and the Helm releases inside them.

mod apply;
mod atmos;
mod cli;
mod destroy;
mod kubeconfig;
mod pipeline;

use cli::Cli;
pub(super) use cli::Words;
pub(crate) use destroy::contents;
pub(crate) use pipeline::{atlantis_config, github_workflow};
use wavegraph_graph::events::PhaseIndex;

use super::Terraform;
use crate::runbook::context::RunbookContext;
use crate::runbook::recovery::Action;
use crate::runbook::{
    InstructionKind, Means, Recovery, RunbookNote, Teardown, Undoing, recovery, teardown,
};

impl Recovery for Terraform {
    fn programs(&self) -> &'static [&'static str] {
        &["tofu", "terraform", "terragrunt", "atmos"]
    }

    /// Each Helm release, with its state.
    fn leaders(&self, context: &RunbookContext<'_>) -> Vec<(PhaseIndex, PhaseIndex)> {
        let mut leaders = Vec::new();
        for phase in context.graph.phase_ids() {
            if let Some(parent) = context.graph.phase(phase).parent
                && context.declaration(phase).is_none()
                && Cli::of(context, parent).is_some()
            {
                leaders.push((phase, parent));
            }
        }
        leaders
    }

    fn bring_up(&self, writer: &mut recovery::Writer<'_>, group: &[PhaseIndex]) -> Option<Action> {
        apply::apply_state(writer, group)
    }
}

impl Teardown for Terraform {
    fn undoing(&self, context: &RunbookContext<'_>, phase: PhaseIndex) -> Undoing {
        let whole = context.graph.phase(phase).parent.unwrap_or(phase);
        let is_destroyed = Cli::of(context, whole).is_some_and(|cli| !cli.is_left_out_of_destroy());
        Undoing {
            means: Means::AllOrNothing {
                whole,
                is_destroyed,
            },
            is_last: destroy::only_stores_state(context, phase),
            tells_own_losses: whole == phase,
        }
    }

    fn take_down(&self, writer: &teardown::Writer<'_>, phase: PhaseIndex) -> Option<Action> {
        let (verb, instructions) = match Cli::of(writer.context, phase) {
            Some(cli) if cli.is_left_out_of_destroy() => {
                ("Leave", destroy::leave_state(writer, cli, phase))
            }
            Some(cli) => ("Destroy", destroy::destroy_state(writer, cli, phase)),
            None => {
                let name = writer.context.name(phase);
                let text = format!("`{name}` itself goes when its state is destroyed.");
                (
                    "Remove",
                    writer.ending_with(phase, InstructionKind::Note.says(text)),
                )
            }
        };
        Some((writer.title(verb, &[phase]), instructions))
    }

    fn teardown_prerequisites(
        &self,
        context: &RunbookContext<'_>,
        phase: PhaseIndex,
    ) -> Vec<RunbookNote> {
        Cli::of(context, phase).map_or_else(Vec::new, |cli| cli.prerequisites(phase))
    }

    fn chart(&self, _: PhaseIndex) -> Option<&str> {
        // A release goes with its state, whatever it installs.
        None
    }
}
