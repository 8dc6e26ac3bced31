//! Destroying a Terraform state.

use wavegraph_graph::events::PhaseIndex;
use wavegraph_hcl::{Declaration, Expr, ExprKind};

use super::atmos;
use super::cli::Cli;
use crate::engines::terraform::{Runner, State};
use crate::runbook::context::RunbookContext;
use crate::runbook::shell::sh;
use crate::runbook::teardown::Writer;
use crate::runbook::{Instruction, InstructionKind, prose};

pub(super) fn leave_state(
    writer: &Writer<'_>,
    cli: Cli<'_>,
    phase: PhaseIndex,
) -> Vec<Instruction> {
    let text = format!(
        "all that `{}` manages, since Terragrunt excludes it: {}.",
        writer.context.name(phase),
        contents(cli.state)
    );
    [
        vec![InstructionKind::Orphans.says(text)],
        writer.losses(phase),
        writer.early_deletions(phase),
    ]
    .concat()
}

pub(super) fn destroy_state(
    writer: &Writer<'_>,
    cli: Cli<'_>,
    phase: PhaseIndex,
) -> Vec<Instruction> {
    let state = cli.state;
    let generate = cli.generation().map(|(_, generate)| generate);
    if cli.is_stack() {
        let text =
            "Destroy the stack. Terragrunt lists its units and asks once; it shows no plan first.";
        let loss = InstructionKind::Destroys
            .says("all that the stack's units manage, with its data. They were not read.");
        let destroy = InstructionKind::Apply
            .says(text)
            .run([cli.run(sh!("stack run destroy"))]);
        return [loss]
            .into_iter()
            .chain(generate)
            .chain([destroy])
            .collect();
    }
    let mut instructions = vec![InstructionKind::Destroys.says(prose::sentence(&contents(state)))];
    instructions.extend(writer.losses(phase));
    if state.managed().any(|item| state.makes_cluster(item)) {
        instructions.push(InstructionKind::Destroys.says(
            "all that is left in the cluster, and the data of every volume on its nodes' own disks, protected or not.",
        ));
        instructions.push(InstructionKind::Orphans.says(
            "any load balancer, volume or machine that a controller in the cluster made and has not removed. \
             Look for them before the cluster goes.",
        ));
    }
    instructions.extend(generate);
    instructions.extend(cli.doubt_of_exclusion());
    let protected = protected(cli);
    if !protected.is_empty() {
        let text = format!(
            "remove `prevent_destroy` from {}, or nothing will be destroyed.",
            prose::names(protected)
        );
        instructions.push(InstructionKind::ByHand.says(text));
    }
    instructions.extend(writer.early_deletions(phase));
    instructions.extend(destroy(cli));
    instructions
}

fn destroy(cli: Cli<'_>) -> Vec<Instruction> {
    let state = cli.state;
    if let Runner::Atmos(component) = &state.runner {
        return atmos::destroy(cli, component);
    }
    let mut instructions = Vec::new();
    let mut commands = vec![cli.init([])];
    if !state.bootstrap.is_empty() {
        let text = format!(
            "Move the state out of {}, which it is about to destroy. Then empty that, old versions included.",
            prose::names(cli.backend_makers())
        );
        if state.backend.is_terragrunts {
            // Terragrunt passes its own backend settings, which no override file can withdraw.
            let text = format!(
                "point `remote_state` at a local file outside Terragrunt's cache, and run this. {text}"
            );
            instructions.push(
                InstructionKind::ByHand
                    .says(text)
                    .run([cli.run(sh!("init -migrate-state"))]),
            );
        } else {
            commands.extend([
                cli.write_override(),
                cli.run(sh!("init -migrate-state -force-copy")),
            ]);
            instructions.push(InstructionKind::Apply.says(text).run(commands.drain(..)));
        }
    }
    commands.push(cli.evaluate(sh!("destroy"), &[]));
    commands.extend(
        (!state.bootstrap.is_empty() && !state.backend.is_terragrunts)
            .then(|| cli.remove_override()),
    );
    instructions.push(
        InstructionKind::Apply
            .says("Destroy the state. It shows its plan, and asks.")
            .run(commands),
    );
    if state.backend.is_terragrunts
        && state.bootstrap.is_empty()
        && state.links.iter().all(|link| link.target.is_none())
    {
        instructions.push(
            InstructionKind::Orphans
                .says("the bucket that Terragrunt made for the states. Delete it last, by hand."),
        );
    }
    instructions
}

fn protected(cli: Cli<'_>) -> Vec<String> {
    let state = cli.state;
    let unit = cli
        .exclusion()
        .prevents_destroy
        .then(|| "terragrunt.hcl".to_owned());
    state
        .managed()
        .filter(|&item| prevents_destroy(state.outline.declaration(item)))
        .map(|item| state.outline.address(item))
        .chain(unit)
        .collect()
}

fn prevents_destroy(declaration: &Declaration) -> bool {
    declaration
        .body
        .blocks_named("lifecycle")
        .filter_map(|block| block.body.expr("prevent_destroy"))
        .any(|flag| !is_false(flag))
}

fn is_false(flag: &Expr) -> bool {
    matches!(&flag.kind, ExprKind::Literal(value) if value.to_bool() == Some(false))
}

/// Whether a state holds its own backend and needs no other state, so that it can be the very last.
pub(super) fn only_stores_state(context: &RunbookContext<'_>, phase: PhaseIndex) -> bool {
    Cli::of(context, phase).is_some_and(|cli| {
        !cli.state.bootstrap.is_empty()
            && cli.state.links.iter().all(|link| link.target.is_none())
            && context.objects(phase).is_empty()
    })
}

/// The types of a state's resources, and the modules whose content is not known.
pub(crate) fn contents(state: &State) -> String {
    let mut types: Vec<_> = state
        .managed()
        .map(|item| match state.outline.absent(item) {
            Some(_) => state.outline.address(item),
            None => state.outline.declaration(item).type_name.to_string(),
        })
        .collect();
    types.sort_unstable();
    types.dedup();
    if types.is_empty() {
        "nothing that could be read".into()
    } else {
        prose::names(types)
    }
}
