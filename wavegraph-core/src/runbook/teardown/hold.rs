//! Stopping an engine from putting back what a teardown deletes.

use std::collections::BTreeMap;

use wavegraph_graph::PhaseKind;
use wavegraph_graph::events::ClusterId;

use super::protection::OPERATOR_RECONCILE;
use crate::runbook::kubectl::{on_each, patch};
use crate::runbook::shell::{Shell, sh};
use crate::runbook::site::{Declaration, Site};
use crate::runbook::{InstructionKind, RunbookStep};

/// Holds every phase of a cluster's engine, parents first.
pub(super) fn step(site: &Site<'_>, cluster: ClusterId) -> Option<RunbookStep> {
    let mut layers: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for phase in site.graph.phase_ids() {
        let (kind, depth) = (site.kind(phase), site.graph.lineage(phase).count());
        if let Some(declared) = site
            .declaration(phase)
            .filter(|it| it.cluster == cluster && puts_back(kind, it))
        {
            layers.entry((depth, kind)).or_default().push(declared);
        }
    }
    let mut commands = Vec::from_iter(hold_operator(site, cluster));
    let mut kinds = Vec::new();
    for ((_, kind), declared) in layers {
        if let Some(verb) = verb(kind) {
            kinds.push(kind);
            commands.extend(on_each(&verb, declared));
        }
    }
    let mut text =
        String::from("Stop the engine from putting back what you delete, parents first.");
    if kinds
        .iter()
        .any(|kind| matches!(kind, PhaseKind::Kustomization | PhaseKind::ResourceSet))
    {
        text += " A dependency that does not exist holds a Flux object; suspending it would also stop it from pruning.";
    }
    if kinds.contains(&PhaseKind::ApplicationSet) {
        text += " An ApplicationSet goes now, and leaves its Applications.";
    }
    let hold = site.instruct(cluster, InstructionKind::Apply, text, commands);
    (!kinds.is_empty()).then(|| {
        site.step(
            format!("Stop syncing {}", site.cluster_name(cluster)),
            &[],
            vec![hold],
        )
    })
}

/// A HelmRelease does so only if it corrects drift. One that is suspended is resumed before it goes.
fn puts_back(kind: PhaseKind, declared: &Declaration<'_>) -> bool {
    let spec = declared.object.spec();
    kind != PhaseKind::HelmRelease
        || spec.at("driftDetection.mode").str() == "enabled"
        || spec.field("suspend").is_true()
}

/// The Flux operator owns the first Kustomization, and would undo its hold.
fn hold_operator(site: &Site<'_>, cluster: ClusterId) -> Option<Shell> {
    let mut roots = site.analysis.engines.flux.roots.iter();
    roots.any(|root| root.cluster == cluster && !root.instance.is_null()).then(|| {
        sh!("kubectl annotate --overwrite --all --all-namespaces fluxinstance.fluxcd.controlplane.io {}=disabled", OPERATOR_RECONCILE)
    })
}

fn verb(kind: PhaseKind) -> Option<Shell> {
    Some(match kind {
        PhaseKind::Application => patch(r#"{"spec":{"syncPolicy":{"automated":null}}}"#),
        PhaseKind::ApplicationSet => sh!("delete --ignore-not-found --cascade=orphan"),
        PhaseKind::Kustomization | PhaseKind::HelmRelease => {
            patch(r#"{"spec":{"dependsOn":[{"name":"held-for-teardown"}]}}"#)
        }
        PhaseKind::ResourceSet => patch(
            r#"{"spec":{"dependsOn":[{"apiVersion":"v1","kind":"Namespace","name":"held-for-teardown"}]}}"#,
        ),
        _ => return None,
    })
}
