//! What a deletion destroys outside the cluster, and what it leaves with no owner.

use indexmap::IndexMap;

use crate::engine::terraform::State;
use crate::engine::{Placed, tofu_controller};
use crate::graph::PhaseId;
use crate::runbook::kubectl::{on_each, patch};
use crate::runbook::site::Site;
use crate::runbook::{Instruction, InstructionKind, prose};

/// API groups, by their ending, whose objects stand for something in a cloud.
const CLOUD_GROUPS: [&str; 6] = [
    ".upbound.io",
    ".crossplane.io",
    ".services.k8s.aws",
    ".cnrm.cloud.google.com",
    ".azure.com",
    "cluster.x-k8s.io",
];
/// How many things of one sort are named.
const NAMED: usize = 12;

pub(super) fn of_objects(site: &Site<'_>, phases: &[PhaseId]) -> Vec<Instruction> {
    let mut losses: IndexMap<_, Vec<_>> = IndexMap::new();
    for placed in phases.iter().flat_map(|&phase| site.objects(phase)) {
        if let Some(loss) = loss(site, placed) {
            losses.entry(loss).or_default().push(format!(
                "{}/{}",
                placed.object.kind(),
                placed.object.name()
            ));
        }
    }
    let say = |((is_kept, what), objects)| {
        let kind = if is_kept { InstructionKind::Orphans } else { InstructionKind::Destroys };
        kind.says(format!("{what} {}.", prose::first_names(objects, NAMED)))
    };
    losses.into_iter().map(say).collect()
}

/// Whether what stands behind an object outlives it, and what that is.
fn loss(site: &Site<'_>, placed: &Placed) -> Option<(bool, &'static str)> {
    let (object, spec) = (&placed.object, placed.object.spec());
    let says = |key: &str, word: &str| object.annotation(key).str().contains(word);
    let is_protected = says("helm.sh/resource-policy", "keep")
        || says("argocd.argoproj.io/sync-options", "Delete=false")
        || says("kustomize.toolkit.fluxcd.io/prune", "disabled");
    match object.kind() {
        "PersistentVolumeClaim" => {
            Some((is_protected || is_retained(site, placed), "the volumes and data of"))
        }
        "StatefulSet" if !spec.field("volumeClaimTemplates").items().is_empty() => {
            let is_deleted = spec.at("persistentVolumeClaimRetentionPolicy.whenDeleted").str() == "Delete";
            Some((!is_deleted, "the claims and volumes of"))
        }
        "NodePool" if object.group() == "karpenter.sh" => Some((false, "the machines of")),
        kind if CLOUD_GROUPS.iter().any(|group| object.group().ends_with(group)) => {
            let is_crossplanes =
                object.group().ends_with(".upbound.io") || object.group().ends_with(".crossplane.io");
            let is_setting =
                is_crossplanes && spec.get("forProvider").is_none() || kind.ends_with("Template");
            let is_abandoned = spec.field("deletionPolicy").str() == "Orphan"
                || says("services.k8s.aws/deletion-policy", "retain")
                || says("cnrm.cloud.google.com/deletion-policy", "abandon")
                || says("serviceoperator.azure.com/reconcile-policy", "detach-on-delete");
            (!is_setting).then_some((is_abandoned, "the cloud resources behind"))
        }
        _ => None,
    }
}

fn is_retained(site: &Site<'_>, claim: &Placed) -> bool {
    let assembly = &site.analysis.assembly;
    let mut classes = assembly.find(
        claim.cluster,
        "StorageClass",
        None,
        claim.object.spec().field("storageClassName").str(),
    );
    classes.any(|class| assembly.object(class).object.node.field("reclaimPolicy").str() == "Retain")
}

/// What deleting a tofu-controller object does to its infrastructure.
pub(super) fn of_terraform_object(site: &Site<'_>, phase: PhaseId) -> Option<Instruction> {
    let unit = site.analysis.engines.tofu_controller.units.of(phase)?;
    let content = site.state(phase).map(|state| format!(": {}", contents(state))).unwrap_or_default();
    let all = format!("all that `{}` manages{content}.", unit.name());
    if unit.spec().field("destroyResourcesOnDeletion").is_true() {
        return Some(InstructionKind::Destroys.says(all));
    }
    let state = if tofu_controller::state_secret(unit).is_some() {
        " Its state is then lost with the cluster."
    } else {
        ""
    };
    let text = format!("{all}{state} To destroy that instead, run this first.");
    let commands =
        on_each(&patch(r#"{"spec":{"destroyResourcesOnDeletion":true}}"#), site.declaration(phase));
    Some(site.instruct(unit.cluster, InstructionKind::Orphans, text, commands))
}

/// The types of a state's resources, and the modules whose content is not known.
pub(super) fn contents(state: &State) -> String {
    let mut types: Vec<_> = state
        .managed()
        .map(|item| match state.outline.absent(item) {
            Some(_) => state.outline.address(item),
            None => state.outline.declaration(item).type_name.to_string(),
        })
        .collect();
    types.sort_unstable();
    types.dedup();
    if types.is_empty() { "nothing that could be read".into() } else { prose::first_names(types, NAMED) }
}
