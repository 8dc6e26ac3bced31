//! What `local-exec` provisioners apply to a cluster.

use wavegraph_graph::events::{Assumption, PhaseIndex};
use wavegraph_hcl::{Kind, resolve_path};
use wavegraph_source::Sources;

use super::State;
use crate::engines::applied::AppliedPath;
use crate::engines::{Assembly, Context, applied};

/// Their own needs are not followed.
pub(super) fn report(assembly: &mut Assembly, state: &State, phase: PhaseIndex) {
    for item in state.outline.of_kind(Kind::Resource) {
        let declaration = state.outline.declaration(item);
        let body = &declaration.body;
        // In JSON it cannot be told from an attribute.
        if body.blocks_named("provisioner").next().is_none()
            && body.attribute("provisioner").is_none()
        {
            continue;
        }
        let file = state
            .outline
            .module_of(item)
            .module
            .files
            .iter()
            .find(|file| file.id == declaration.span.file);
        let text = file
            .and_then(|file| file.text.get(declaration.span.range()))
            .unwrap_or_default();
        let mut commands = ["kubectl apply", "helm install", "helm upgrade"].into_iter();
        if let Some(command) =
            commands.find(|command| text.contains("local-exec") && text.contains(command))
        {
            let reason = format!(
                "{} runs `{command}`, which is not followed",
                state.outline.address(item)
            );
            assembly.blind_spot(phase, reason, declaration.header);
        }
    }
}

/// What the provisioners of a state that runs first apply is there from the start.
pub(super) fn grant_adopted(context: &Context, assembly: &mut Assembly, states: &[State]) {
    let is_run_first = |state: &&State| {
        state
            .phase
            .is_some_and(|phase| assembly.graph.phase(phase).parent.is_none())
    };
    let paths = states
        .iter()
        .filter(is_run_first)
        .flat_map(|state| applied_paths(context.sources(), state));
    for (resource, span) in applied::resources(context, assembly, paths.collect()) {
        assembly.graph.grant(
            resource,
            Assumption::granted("a provisioner applies it first", span),
        );
    }
}

/// The kustomizations and manifests that commands with `kubectl apply` name.
fn applied_paths(sources: &Sources, state: &State) -> Vec<AppliedPath> {
    let mut found = Vec::new();
    for command in &state.values.commands {
        let text = command.text.pattern();
        let directory = if command.directory.is_null() {
            Some("")
        } else {
            command.directory.as_str()
        };
        let base = directory.and_then(|it| resolve_path(&state.outline.root().directory, it));
        let Some(base) = base.filter(|_| text.contains("kubectl apply")) else {
            continue;
        };
        found.extend(applied::named_paths(sources, &text, command.span, |word| {
            resolve_path(&base, word)
        }));
    }
    found
}
