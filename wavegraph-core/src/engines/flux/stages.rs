//! The stages in which Flux applies a set of objects.
//!
//! It follows `ApplyAllStaged`, as `apply` calls it in kustomize-controller's
//! `internal/controller/kustomization_controller.go`.

use wavegraph_graph::RetryPolicy;
use wavegraph_graph::events::{ClusterId, EventId, ObjectId, PhaseIndex};
use wavegraph_render::catalog::{Catalog, Waiter};
use wavegraph_source::Node;
use wavegraph_source::manifest::Object;

use super::model::UnitSpec;
use super::phase_kind;
use crate::engines::{Assembly, Placed, Placing, StepRules};

/// What messages call each stage. The last one holds the bulk, and goes by the name of its phase.
const LABELS: [&str; 3] = [
    "the stage of CRDs and namespaces",
    "the stage of classes",
    "",
];

/// The annotation or label that, set to `disabled`, keeps an object from being pruned.
pub(crate) const PRUNE_KEY: &str = "kustomize.toolkit.fluxcd.io/prune";

pub(crate) fn is_kept(object: &Object) -> bool {
    [object.annotation(PRUNE_KEY), object.label(PRUNE_KEY)]
        .iter()
        .any(|value| value.str().eq_ignore_ascii_case("disabled"))
}

/// An index into [`LABELS`].
fn stage_of(object: &Object) -> usize {
    match (object.group(), object.kind()) {
        (_, "CustomResourceDefinition")
        | ("", "Namespace")
        | ("rbac.authorization.k8s.io", "ClusterRole") => 0,
        (_, kind) if kind.ends_with("Class") => 1,
        _ => 2,
    }
}

/// Whether a health check on this object says more than that it exists. `spec` is that of the unit
/// which checks, and may define checks of its own.
pub(crate) fn reports_health(catalog: &Catalog, object: &Object, spec: &Node) -> bool {
    let custom_checks = UnitSpec::of(spec).health_check_exprs();
    phase_kind(object).is_some()
        || matches!(object.kind(), "Terraform" | "ArtifactGenerator")
        || custom_checks.iter().any(|check| check.covers(object))
        || catalog.is_awaited(object, Waiter::Kstatus)
}

/// When a health check on this object passes.
pub(super) fn healthy_at(catalog: &Catalog, placed: &Placed, checker: UnitSpec<'_>) -> EventId {
    if reports_health(catalog, &placed.object, checker.node) {
        placed.ready
    } else {
        placed.exists
    }
}

/// How one set of objects is applied.
pub(super) struct Apply<'a> {
    pub(super) phase: PhaseIndex,
    pub(super) cluster: ClusterId,
    /// Where objects go that name no namespace.
    pub(super) namespace: &'a str,
    /// The spec that may ask to `wait`.
    pub(super) spec: UnitSpec<'a>,
    pub(super) retry_policy: RetryPolicy,
    /// Flux dry-runs a whole stage before it applies any of it; kubectl does not.
    pub(super) atomic: bool,
}

impl Apply<'_> {
    /// Places the objects after `start`, and gates the phase's `applied` and `ready` on them.
    pub(super) fn run(
        &self,
        catalog: &Catalog,
        assembly: &mut Assembly,
        start: EventId,
        objects: Vec<Object>,
    ) -> Vec<ObjectId> {
        let mut stages: [Vec<Object>; 3] = Default::default();
        let mut placed = Vec::with_capacity(objects.len());
        for object in objects {
            stages[stage_of(&object)].push(object);
        }
        let phase_events = assembly.graph.events(self.phase);
        let wait = self.spec.waits();
        let mut last = start;
        for (label, objects) in LABELS.into_iter().zip(stages) {
            if objects.is_empty() {
                continue;
            }
            let (step, events) = assembly.add_step(StepRules {
                phase: self.phase,
                cluster: self.cluster,
                label: label.into(),
                namespace: self.namespace.into(),
                atomic: self.atomic,
                kind_check: None,
                on_refusal: self.retry_policy.clone(),
                on_unready: self.retry_policy.clone(),
                on_omission: self.retry_policy.clone(),
            });
            assembly.graph.follow(last, events.started);
            assembly.graph.follow(events.ready, phase_events.ready);
            for object in objects {
                let placing = Placing {
                    awaited: wait && reports_health(catalog, &object, self.spec.node),
                    ..Placing::default()
                };
                placed.push(assembly.place(step, object, placing));
            }
            last = events.applied;
        }
        assembly.graph.follow(last, phase_events.applied);
        placed
    }
}
