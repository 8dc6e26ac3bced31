//! Saving and restoring the Secrets in which tofu-controller keeps Terraform state.

use wavegraph_graph::events::ClusterId;
use wavegraph_source::Span;

use crate::engines::flux::Unit;
use crate::engines::tofu_controller::TofuController;
use crate::engines::tofu_controller::state::state_secret;
use crate::runbook::context::RunbookContext;
use crate::runbook::kubectl::by_cluster;
use crate::runbook::recovery::Writer;
use crate::runbook::shell::{Shell, sh};
use crate::runbook::{Instruction, InstructionKind};

/// The shell variable that names the directory of saved Secrets.
const DIRECTORY: &str = "STATE_BACKUPS";
/// A patch that removes what ties a saved object to the cluster that it came from.
const FORGET_IDENTITY: &str = r#"{"metadata":{"uid":null,"resourceVersion":null,"creationTimestamp":null,"ownerReferences":null}}"#;

/// The Secret that holds the state of `unit`, in that unit's namespace.
struct StateSecret<'a> {
    unit: &'a Unit,
    name: String,
}

fn secrets<'a>(context: &RunbookContext<'a>) -> Vec<StateSecret<'a>> {
    let mut secrets = Vec::new();
    for unit in context.analysis.engine::<TofuController>().units.iter() {
        // No cluster has a namespace that starts with a dash, and `kubectl create` would take it for
        // an option.
        if !unit.namespace.starts_with('-')
            && let Some(name) = state_secret(unit)
        {
            secrets.push(StateSecret { unit, name });
        }
    }
    secrets
}

/// Defines a shell function that takes a Secret's namespace and name, and calls it for each Secret.
/// In `body`, `$file` is the saved copy.
fn for_each(
    context: &RunbookContext<'_>,
    secrets: &[StateSecret<'_>],
    function: &str,
    body: Vec<Shell>,
) -> Vec<Shell> {
    let ending = format!("{}.yaml", context.cluster_ending(secrets[0].unit.cluster));
    let file = sh!(r#"local file="${{{}:?}}/$1.${{2}}{}""#, DIRECTORY, ending);
    let mut lines = vec![sh!("{}() {{", function), sh!("  {}", file)];
    for line in body {
        lines.push(sh!("  {}", line));
    }
    lines.push(sh!("}}"));
    for secret in secrets {
        lines.push(sh!(
            "{} {} {}",
            function,
            secret.unit.namespace.as_str(),
            secret.name
        ));
    }
    lines
}

/// One instruction for each cluster that holds states.
pub(super) fn backups(context: &RunbookContext<'_>) -> Vec<Instruction> {
    let secrets = secrets(context).into_iter();
    let mut instructions = Vec::new();
    for (cluster, secrets) in by_cluster(secrets.map(|secret| (secret.unit.cluster, secret))) {
        instructions.push(backup(context, cluster, &secrets));
    }
    instructions
}

fn backup(
    context: &RunbookContext<'_>,
    cluster: ClusterId,
    secrets: &[StateSecret<'_>],
) -> Instruction {
    let phases: Vec<_> = secrets.iter().map(|secret| secret.unit.phase).collect();
    let text = format!(
        "The state of {} lives in {} and is lost with it. After every change, save it to \
         `{DIRECTORY}`, a directory that is kept elsewhere and as safe as any secret.",
        context.names(&phases, usize::MAX),
        context.cluster_name(cluster),
    );
    // A failed read must not empty the last good copy.
    let save = vec![
        sh!(r#"kubectl get --output=yaml --namespace="$1" -- secret "$2" |"#),
        sh!(r#"  kubectl patch --local --filename=- --output=yaml --type=merge \"#),
        sh!(r#"    --patch={} >"$file.new" &&"#, FORGET_IDENTITY),
        sh!(r#"  [ -s "$file.new" ] && mv "$file.new" "$file""#),
    ];
    let mut commands = vec![
        sh!("umask 077"),
        sh!("mkdir -p {}", Shell::variable(DIRECTORY)),
    ];
    commands.extend(for_each(context, secrets, "save", save));
    context.instruct(cluster, InstructionKind::Prepare, text, commands)
}

/// Restores a cluster's states. That must come before Flux starts, since the objects plan as soon as
/// they are applied.
pub(super) fn restore_state_secrets(
    writer: &mut Writer<'_>,
    cluster: ClusterId,
) -> Vec<Instruction> {
    let context = writer.context;
    let mut secrets = secrets(context);
    secrets.retain(|secret| secret.unit.cluster == cluster);
    if secrets.is_empty() || !writer.is_first_in("restore the states", cluster) {
        return Vec::new();
    }
    let phases: Vec<_> = secrets.iter().map(|secret| secret.unit.phase).collect();
    let text = format!(
        "`{DIRECTORY}`, set to the directory of saved state Secrets, or to `none` if nothing was ever applied"
    );
    writer.require(text, &phases, Span::NONE);

    // A state that is already there is newer than the saved one.
    let restore = vec![
        sh!(r#"kubectl get -- namespace "$1" &>/dev/null || kubectl create namespace "$1""#),
        sh!(
            r#"kubectl get --namespace="$1" -- secret "$2" 2>/dev/null || kubectl create --filename="$file""#
        ),
    ];
    let commands = for_each(context, &secrets, "restore", restore);
    let commands = sh!("[ {} != none ]", Shell::variable(DIRECTORY)).guarding(commands);
    let text = format!(
        "Restore the state of {} now. Without it they plan from nothing, against infrastructure that still exists.",
        context.names(&phases, usize::MAX)
    );
    vec![context.instruct(cluster, InstructionKind::Apply, text, commands)]
}
