//! What a trial must know about Argo CD: what it waits for, and what its fixes write.

use rustc_hash::FxHashSet;
use wavegraph_graph::events::{ObjectId, PhaseIndex};
use wavegraph_graph::verdicts::NeedStatus;
use wavegraph_graph::{Resource, ResourceKind};
use wavegraph_source::Node;
use wavegraph_source::manifest::{Object, pod_template};

use super::annotations::COMPARE_OPTIONS;
use crate::analysis::Analysis;
use crate::engines::Placed;
use crate::engines::argocd::model::{ArgoCdConfig, OperatorSpec};
use crate::engines::argocd::{ArgoCd, HEALTH_KEY, SYNC_OPTIONS, WAVE, is_definition};
use crate::fix::holdups::{Holdups, Nature};
use crate::fix::renders::remove_at;

pub(super) fn add_holdups(analysis: &Analysis, holdups: &mut Holdups) {
    add_shared_objects(analysis, holdups);
    add_unwatched_children(analysis, holdups);
    add_objects_without_controller(analysis, holdups);
}

fn add_shared_objects(analysis: &Analysis, holdups: &mut Holdups) {
    for sharing in &analysis.engine::<ArgoCd>().sharings {
        let object = &analysis.assembly.object(sharing.object).object;
        let clause = format!(
            "which cannot stay in sync, since {} applies its {} {} too",
            analysis.name(analysis.assembly.object(sharing.rival).phase),
            object.kind(),
            object.name()
        );
        let healthy = analysis.assembly.object(sharing.declaration).ready;
        holdups.add_to_phase(
            analysis,
            sharing.application,
            Nature::Doubtful,
            healthy,
            &clause,
        );
    }
}

/// An Application that no Argo CD watches gets no status, so it never looks healthy to its parent.
fn add_unwatched_children(analysis: &Analysis, holdups: &mut Holdups) {
    let engine = analysis.engine::<ArgoCd>();
    for &(object, child) in &engine.placements {
        let declared = analysis.assembly.object(object);
        if let Some(parent) = engine.application(declared.phase)
            && let Some(child) = engine.application(child)
            && (parent.home != child.home || parent.namespace != child.namespace)
        {
            let clause = "which lies in another namespace or cluster than its parent, where no Argo CD may look";
            holdups.add_to_phase(
                analysis,
                child.phase,
                Nature::Doubtful,
                declared.ready,
                clause,
            );
        }
    }
}

fn add_objects_without_controller(analysis: &Analysis, holdups: &mut Holdups) {
    let engine = analysis.engine::<ArgoCd>();
    if engine.applications.is_empty() {
        return;
    }
    let served = objects_with_a_known_controller(analysis);
    let workloads = analysis
        .assembly
        .objects()
        .filter(|(_, placed)| pod_template(&placed.object).is_some());
    let running: FxHashSet<PhaseIndex> = workloads.map(|(_, placed)| placed.phase).collect();
    for (id, placed) in analysis.assembly.objects() {
        if placed.placing.awaited
            && engine.application(placed.phase).is_some()
            && needs_a_controller(analysis, &placed.object)
            && !served.contains(&id)
            && !comes_with_its_operator(analysis, placed, &running)
        {
            holdups.add_to_object(
                analysis,
                placed,
                Nature::Doubtful,
                "which no controller here is known to make healthy",
            );
        }
    }
}

/// Whether it takes more than Kubernetes and Argo CD themselves to make the object healthy.
fn needs_a_controller(analysis: &Analysis, object: &Object) -> bool {
    let wants_an_address = object.is("networking.k8s.io", "Ingress")
        || (object.is("", "Service") && object.spec().field("type").str() == "LoadBalancer");
    wants_an_address
        || !(analysis
            .context
            .catalog()
            .is_built_in(object.group(), object.kind())
            || is_definition(object))
}

/// The objects for which the graph knows when their controller runs.
fn objects_with_a_known_controller(analysis: &Analysis) -> FxHashSet<ObjectId> {
    let graph = analysis.graph();
    let mut served = FxHashSet::default();
    for (id, need) in graph.need_ids().zip(graph.needs()) {
        let resource = graph.resource(need.resource);
        let is_controller =
            resource.kind() == ResourceKind::Controller || resource.is_object("IngressClass");
        if is_controller && analysis.verdicts().status(id) != NeedStatus::Unprovided {
            served.extend(need.object);
        }
    }
    served
}

/// A phase that installs a CRD and runs pods is taken to run that kind's controller.
fn comes_with_its_operator(
    analysis: &Analysis,
    placed: &Placed,
    running: &FxHashSet<PhaseIndex>,
) -> bool {
    let graph = analysis.graph();
    let kind = graph.find_resource(
        Some(placed.cluster),
        Resource::api(placed.object.group(), placed.object.kind()),
    );
    kind.is_some_and(|kind| {
        graph
            .providers(kind)
            .iter()
            .any(|provider| running.contains(provider))
    })
}

pub(super) fn remove_own_edits(object: &Object, node: &mut Node) {
    for annotation in [WAVE, SYNC_OPTIONS, COMPARE_OPTIONS] {
        remove_at(node, &["metadata", "annotations", annotation]);
    }
    if is_definition(object) {
        remove_at(node, &["spec", "syncPolicy", "retry"]);
        remove_at(node, &["spec", "template", "spec", "syncPolicy", "retry"]);
        // What a change of values does shows in the objects that the chart renders.
        remove_at(node, &["spec", "source", "helm"]);
        for source in node
            .slot("spec")
            .slot("sources")
            .items_mut()
            .into_iter()
            .flatten()
        {
            source.remove("helm");
        }
    } else if object.is("", "ConfigMap") && object.name() == ArgoCdConfig::NAME {
        remove_at(node, &["data", HEALTH_KEY]);
        remove_at(node, &["data", "resource.customizations"]);
    } else if OperatorSpec::of_object(object).is_some() {
        for key in ["resourceHealthChecks", "resourceCustomizations"] {
            remove_at(node, &["spec", key]);
        }
        remove_at(node, &["spec", "extraConfig", HEALTH_KEY]);
    } else if pod_template(object).is_some() {
        // The argo-cd chart restarts its pods when `argocd-cm` changes.
        remove_at(
            node,
            &["spec", "template", "metadata", "annotations", "checksum/cm"],
        );
    }
}
