//! Saving and restoring the Secrets in which tofu-controller keeps Terraform state.

use wavegraph_graph::events::ClusterId;
use wavegraph_source::Span;

use crate::engines::flux::Unit;
use crate::engines::tofu_controller::{TofuController, state_secret};
use crate::runbook::kubectl::by_cluster;
use crate::runbook::recovery::Writer;
use crate::runbook::shell::{Shell, sh};
use crate::runbook::site::RunbookContext;
use crate::runbook::{Instruction, InstructionKind};

/// Names the directory of saved Secrets.
const DIRECTORY: &str = "STATE_BACKUPS";
/// What ties a saved object to the cluster that it came from.
const FORGET_IDENTITY: &str = r#"{"metadata":{"uid":null,"resourceVersion":null,"creationTimestamp":null,"ownerReferences":null}}"#;

/// No cluster has a namespace that starts with a dash, and `kubectl create` would take it for an option.
fn secrets<'a>(site: &RunbookContext<'a>) -> impl Iterator<Item = (&'a Unit, String)> + use<'a> {
    site.analysis
        .engine::<TofuController>()
        .units
        .iter()
        .filter(|unit| !unit.namespace.starts_with('-'))
        .filter_map(|unit| Some((unit, state_secret(unit)?)))
}

/// Defines a function that takes a Secret's namespace and name, and calls it for each.
fn for_each(
    site: &RunbookContext<'_>,
    secrets: &[(&Unit, String)],
    name: &str,
    body: Vec<Shell>,
) -> Vec<Shell> {
    let ending = format!("{}.yaml", site.cluster_ending(secrets[0].0.cluster));
    let file = sh!(r#"local file="${{{}:?}}/$1.${{2}}{}""#, DIRECTORY, ending);
    let body = std::iter::once(file)
        .chain(body)
        .map(|line| sh!("  {}", line));
    let calls = secrets
        .iter()
        .map(|(unit, secret)| sh!("{} {} {}", name, unit.namespace.as_str(), secret));
    std::iter::once(sh!("{}() {{", name))
        .chain(body)
        .chain([sh!("}}")])
        .chain(calls)
        .collect()
}

pub(super) fn backups(site: &RunbookContext<'_>) -> Vec<Instruction> {
    let instruction = |(cluster, secrets): (ClusterId, Vec<(&Unit, String)>)| {
        let phases: Vec<_> = secrets.iter().map(|(unit, _)| unit.phase).collect();
        let text = format!(
            "The state of {} lives in {} and is lost with it. After every change, save it to \
             `{DIRECTORY}`, a directory that is kept elsewhere and as safe as any secret.",
            site.names(&phases, usize::MAX),
            site.cluster_name(cluster),
        );
        // A failed read must not empty the last good copy.
        let save = vec![
            sh!(r#"kubectl get --output=yaml --namespace="$1" -- secret "$2" |"#),
            sh!(r#"  kubectl patch --local --filename=- --output=yaml --type=merge \"#),
            sh!(r#"    --patch={} >"$file.new" &&"#, FORGET_IDENTITY),
            sh!(r#"  [ -s "$file.new" ] && mv "$file.new" "$file""#),
        ];
        let private = [
            sh!("umask 077"),
            sh!("mkdir -p {}", Shell::variable(DIRECTORY)),
        ];
        let commands = private
            .into_iter()
            .chain(for_each(site, &secrets, "save", save));
        site.instruct(cluster, InstructionKind::Prepare, text, commands)
    };
    by_cluster(secrets(site).map(|secret| (secret.0.cluster, secret)))
        .into_iter()
        .map(instruction)
        .collect()
}

/// What must come before a cluster's engine starts, since its objects then plan at once.
pub(super) fn restore_state_secrets(
    writer: &mut Writer<'_>,
    cluster: ClusterId,
) -> Vec<Instruction> {
    let site = writer.site;
    let secrets: Vec<_> = secrets(site)
        .filter(|(unit, _)| unit.cluster == cluster)
        .collect();
    if secrets.is_empty() || !writer.is_first_in("restore the states", cluster) {
        return Vec::new();
    }
    let phases: Vec<_> = secrets.iter().map(|(unit, _)| unit.phase).collect();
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
    let commands = for_each(site, &secrets, "restore", restore);
    let commands = sh!("[ {} != none ]", Shell::variable(DIRECTORY)).guarding(commands);
    let text = format!(
        "Restore the state of {} now. Without it they plan from nothing, against infrastructure that still exists.",
        site.names(&phases, usize::MAX)
    );
    vec![site.instruct(cluster, InstructionKind::Apply, text, commands)]
}
