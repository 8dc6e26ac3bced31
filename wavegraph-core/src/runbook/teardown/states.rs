//! Destroying a Terraform state.

use super::losses;
use super::objects::Firsts;
use crate::engine::terraform::State;
use crate::graph::PhaseId;
use crate::render::hcl::{Expr, ExprKind};
use crate::runbook::shell::sh;
use crate::runbook::site::Site;
use crate::runbook::terraform::Cli;
use crate::runbook::{Instruction, InstructionKind, prose};

pub(super) fn destroy(cli: Cli<'_>, firsts: &Firsts<'_>, phase: PhaseId) -> Vec<Instruction> {
    let (site, state) = (cli.site, cli.state);
    let mut instructions = vec![InstructionKind::Destroys.says(prose::sentence(&losses::contents(state)))];
    instructions.extend(losses::of_objects(site, &[phase]));
    if state.managed().any(|item| state.makes_cluster(item)) {
        instructions.push(InstructionKind::Orphans.says(
            "any load balancer, volume or machine that a controller in the cluster made and has not removed. \
             Look for them before the cluster goes.",
        ));
    }
    let protected = protected(state);
    if !protected.is_empty() {
        let text = format!(
            "remove `prevent_destroy` from {}, or nothing will be destroyed.",
            prose::names(protected)
        );
        instructions.push(InstructionKind::ByHand.says(text));
    }
    instructions.extend(firsts.delete(&[phase]));
    let mut commands = vec![cli.init([])];
    if !state.bootstrap.is_empty() {
        let text = format!(
            "Move the state out of {}, which it is about to destroy. Then empty that, old versions included.",
            prose::names(cli.backend_makers())
        );
        commands.extend([cli.write_override(), cli.run(sh!("init -migrate-state -force-copy"))]);
        instructions.push(InstructionKind::Apply.says(text).run(commands.drain(..)));
    }
    commands.push(cli.evaluate(sh!("destroy"), &[]));
    commands.extend((!state.bootstrap.is_empty()).then(|| cli.remove_override()));
    instructions
        .push(InstructionKind::Apply.says("Destroy the state. It shows its plan, and asks.").run(commands));
    if state.backend.is_terragrunts && state.links.iter().all(|link| link.target.is_none()) {
        instructions.push(
            InstructionKind::Orphans
                .says("the bucket that Terragrunt made for the states. Delete it last, by hand."),
        );
    }
    instructions
}

fn protected(state: &State) -> Vec<String> {
    let is_protected = |&item: &usize| {
        let mut lifecycles = state.outline.declaration(item).body.blocks_named("lifecycle");
        lifecycles.any(|block| block.body.expr("prevent_destroy").is_some_and(|flag| !is_false(flag)))
    };
    state.managed().filter(is_protected).map(|item| state.outline.address(item)).collect()
}

fn is_false(flag: &Expr) -> bool {
    matches!(&flag.kind, ExprKind::Literal(value) if value.to_bool() == Some(false))
}

/// Whether a state holds its own backend and needs no other state, so that it can be the very last.
pub(super) fn only_stores_state(site: &Site<'_>, phase: PhaseId) -> bool {
    let needs_another = |state: &State| state.links.iter().any(|link| link.target.is_some());
    Cli::of(site, phase).is_some_and(|cli| {
        !cli.state.bootstrap.is_empty() && !needs_another(cli.state) && site.objects(phase).is_empty()
    })
}
