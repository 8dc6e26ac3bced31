//! Taking down what Argo CD, Flux and tofu-controller manage, while they still run.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::losses;
use super::objects::Firsts;
use crate::engine::RemarkKind;
use crate::graph::{ClusterId, PhaseId, PhaseKind, ResourceKind};
use crate::runbook::kubectl::{on_each, patch};
use crate::runbook::shell::{Shell, sh};
use crate::runbook::site::{Declaration, Site};
use crate::runbook::{Instruction, InstructionKind, RunbookStep};

const ARGO_FINALIZER: &str = "resources-finalizer.argocd.argoproj.io";
/// Releases without which no pod, or no engine, could finish a deletion.
const FOUNDATIONS: [&str; 12] = [
    "tofu-controller",
    "tf-controller",
    "cilium",
    "calico",
    "tigera-operator",
    "flannel",
    "coredns",
    "flux-operator",
    "flux-instance",
    "flux2",
    "argo-cd",
    "argocd",
];

pub(super) struct Engines<'a> {
    site: &'a Site<'a>,
    /// What must outlast every deletion: the engine, what it runs on, and the phases that own those.
    kept: FxHashSet<PhaseId>,
}

impl<'a> Engines<'a> {
    pub(super) fn new(site: &'a Site<'a>) -> Engines<'a> {
        let (analysis, graph) = (site.analysis, site.graph);
        let remarks =
            analysis.assembly.remarks.iter().filter(|remark| remark.kind == RemarkKind::SelfManaged);
        let roots = analysis.engines.flux.roots.iter().map(|root| root.phase);
        let is_running =
            |&id: &_| graph.is_granted(id) && graph.resource(id).kind == ResourceKind::Controller;
        let adopters = graph.resource_ids().filter(is_running).flat_map(|id| graph.providers(id));
        let foundations = graph.phase_ids().filter(|&phase| FOUNDATIONS.contains(&site.name(phase)));
        // A release that was installed before the engine is uninstalled by whatever installed it.
        let releases = graph.phase_ids().filter(|&phase| site.kind(phase) == PhaseKind::HelmRelease);
        let (managed, installed): (Vec<_>, Vec<_>) =
            releases.partition(|&phase| site.declaration(phase).is_some());
        let installed: FxHashSet<_> =
            installed.into_iter().map(|phase| (site.cluster(phase), site.name(phase))).collect();
        let adopted =
            managed.into_iter().filter(|&phase| installed.contains(&(site.cluster(phase), site.name(phase))));
        let needed =
            remarks.map(|remark| remark.phase).chain(roots).chain(adopters).chain(adopted).chain(foundations);
        Engines { site, kept: needed.flat_map(|phase| graph.lineage(phase)).collect() }
    }

    pub(super) fn is_kept(&self, phase: PhaseId) -> bool {
        self.kept.contains(&phase)
    }

    /// Stops a cluster's engine from putting back what is deleted, parents first.
    pub(super) fn hold(&self, cluster: ClusterId) -> Option<RunbookStep> {
        let site = self.site;
        let mut layers: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for phase in site.graph.phase_ids() {
            if let Some(declared) = site.declaration(phase).filter(|declared| declared.cluster == cluster) {
                layers
                    .entry((site.graph.lineage(phase).count(), site.kind(phase)))
                    .or_default()
                    .push(declared);
            }
        }
        let held = layers
            .into_iter()
            .filter_map(|((_, kind), declared)| Some((kind, on_each(&hold_verb(kind)?, declared))));
        let (kinds, commands): (Vec<_>, Vec<_>) = held.unzip();
        let mut text = String::from("Stop the engine from putting back what you delete, parents first.");
        if kinds.iter().any(|kind| matches!(kind, PhaseKind::Kustomization | PhaseKind::ResourceSet)) {
            text += " A dependency that does not exist holds a Flux object; suspending it would also stop it from pruning.";
        }
        if kinds.contains(&PhaseKind::ApplicationSet) {
            text += " An ApplicationSet goes now, and leaves its Applications.";
        }
        let hold = site.instruct(cluster, InstructionKind::Apply, text, commands.concat());
        (!kinds.is_empty())
            .then(|| site.step(format!("Stop syncing {}", site.cluster_name(cluster)), &[], vec![hold]))
    }

    /// Removes phases whose objects are in one cluster, none of which needs another.
    pub(super) fn remove(
        &self,
        firsts: &Firsts<'_>,
        cluster: ClusterId,
        group: &[PhaseId],
    ) -> Vec<Instruction> {
        let site = self.site;
        let (kept, going): (Vec<_>, Vec<_>) = group.iter().partition(|&&phase| self.is_kept(phase));
        let mut instructions = losses::of_objects(site, group);
        instructions.extend(group.iter().flat_map(|&phase| losses::of_terraform_object(site, phase)));
        instructions.extend(firsts.delete(group));
        let (sets, going): (Vec<_>, Vec<_>) =
            going.into_iter().partition(|&phase| site.kind(phase) == PhaseKind::ApplicationSet);
        let declared: Vec<_> =
            going.iter().filter_map(|&phase| Some((site.kind(phase), site.declaration(phase)?))).collect();
        let mut commands = Vec::new();
        for (kind, verb) in [
            (PhaseKind::Application, format!(r#"{{"metadata":{{"finalizers":["{ARGO_FINALIZER}"]}}}}"#)),
            (
                PhaseKind::Kustomization,
                r#"{"spec":{"prune":true,"suspend":false,"deletionPolicy":null}}"#.into(),
            ),
            (PhaseKind::HelmRelease, r#"{"spec":{"suspend":false}}"#.into()),
        ] {
            let orphaning =
                declared.iter().filter(|(own, declared)| *own == kind && would_orphan(kind, declared));
            commands.extend(on_each(&patch(&verb), orphaning.map(|&(_, declared)| declared)));
        }
        let patched = if commands.is_empty() {
            ""
        } else {
            " As written, some would leave their objects behind, so those are patched first."
        };
        commands.extend(on_each(
            &sh!("delete --ignore-not-found"),
            declared.iter().map(|&(_, declared)| declared),
        ));
        let names = |phases: &[PhaseId]| site.names(phases, usize::MAX);
        if !going.is_empty() {
            let text = format!("Delete {}, and wait until the commands return.{patched}", names(&going));
            instructions.push(site.instruct(cluster, InstructionKind::Apply, text, commands));
        }
        if !sets.is_empty() {
            instructions.push(InstructionKind::Note.says(format!("Nothing is left of {}.", names(&sets))));
        }
        if !kept.is_empty() {
            let text = format!(
                "Leave the rest of {}: later deletions run on it, and it goes with the cluster.",
                names(&kept)
            );
            instructions.push(InstructionKind::Note.says(text));
        }
        instructions
    }
}

fn hold_verb(kind: PhaseKind) -> Option<Shell> {
    Some(match kind {
        PhaseKind::Application => patch(r#"{"spec":{"syncPolicy":{"automated":null}}}"#),
        PhaseKind::ApplicationSet => sh!("delete --cascade=orphan"),
        PhaseKind::Kustomization => patch(r#"{"spec":{"dependsOn":[{"name":"held-for-teardown"}]}}"#),
        PhaseKind::ResourceSet => patch(
            r#"{"spec":{"dependsOn":[{"apiVersion":"v1","kind":"Namespace","name":"held-for-teardown"}]}}"#,
        ),
        _ => return None,
    })
}

/// Whether deleting the object as it is written leaves what it applied.
fn would_orphan(kind: PhaseKind, declared: &Declaration<'_>) -> bool {
    let (metadata, spec) = (declared.object.metadata(), declared.object.spec());
    let prunes = match spec.field("deletionPolicy").str() {
        "" | "MirrorPrune" => spec.field("prune").is_true(),
        policy => policy != "Orphan",
    };
    match kind {
        PhaseKind::Application => {
            !metadata.field("finalizers").strings().any(|name| name.starts_with(ARGO_FINALIZER))
        }
        PhaseKind::Kustomization => !prunes || spec.field("suspend").is_true(),
        _ => spec.field("suspend").is_true(),
    }
}
