//! The commands for a state that Atmos runs: one for each of its instances.

use super::apply::early_targets;
use super::cli::Cli;
use crate::engines::terraform::atmos::{Component, Deployed};
use crate::runbook::shell::{Shell, sh};
use crate::runbook::{Instruction, InstructionKind, prose};

pub(super) fn command(
    cli: Cli<'_>,
    component: &Component,
    verb: Shell,
    instance: &Deployed,
    targets: &[String],
) -> Shell {
    let place = (!component.top.is_empty()).then(|| sh!("--chdir={}", Shell::path(&component.top)));
    let options = cli.options(targets);
    let separator = (!options.is_empty()).then(|| sh!("--"));
    let (name, stack) = (instance.name.as_str(), instance.stack.as_str());
    sh!("atmos")
        .with(place)
        .with([sh!("terraform {} {} --stack={}", verb, name, stack)])
        .with(separator)
        .with(options)
}

/// Each instance in turn, since one may read another's outputs. `targets` is empty for the whole state.
pub(super) fn apply(cli: Cli<'_>, component: &Component, targets: &[String]) -> Vec<Instruction> {
    let mut rounds = early_targets(cli.state);
    rounds.push(targets.to_vec());
    let mut instructions = Vec::new();
    for instance in &component.instances {
        for targets in &rounds {
            let part = match &targets[..] {
                [] => String::new(),
                _ => format!("only {} of ", prose::names(targets)),
            };
            let text = format!(
                "Apply {part}{}. It shows its plan, and asks.",
                described(instance)
            );
            let apply = command(cli, component, sh!("apply"), instance, targets);
            instructions.push(InstructionKind::Apply.says(text).run([apply]));
        }
    }
    instructions
}

pub(super) fn destroy(cli: Cli<'_>, component: &Component) -> Vec<Instruction> {
    let mut instructions = Vec::from_iter(with_local_state(
        cli,
        "move its state to a local file first",
    ));
    if component.instances.is_empty() {
        let text = "it could not be read. Destroy its components with `atmos terraform destroy`.";
        instructions.push(InstructionKind::ByHand.says(text));
    }
    for instance in component.instances.iter().rev() {
        let text = format!(
            "Destroy {}. It shows its plan, and asks.",
            described(instance)
        );
        let destroy = command(cli, component, sh!("destroy"), instance, &[]);
        instructions.push(InstructionKind::Apply.says(text).run([destroy]));
    }
    instructions
}

/// What a person must `do_so` for a state that makes its own backend, whose file Atmos writes on every run.
pub(super) fn with_local_state(cli: Cli<'_>, do_so: &str) -> Option<Instruction> {
    cli.makes_own_backend().then(|| {
        InstructionKind::ByHand.says(format!(
            "this state makes its own backend, with {}, so {do_so}. `--auto-generate-backend-file=false` keeps Atmos from writing `backend.tf.json`.",
            prose::names(cli.backend_makers())
        ))
    })
}

fn described(instance: &Deployed) -> String {
    format!("`{}` in the stack `{}`", instance.name, instance.stack)
}
