//! The stages in which Flux applies a set of objects.

use wavegraph_graph::RetryPolicy;
use wavegraph_graph::events::{ClusterId, EventId, ObjectId, PhaseIndex};
use wavegraph_render::catalog::{Catalog, Waiter};
use wavegraph_source::Node;
use wavegraph_source::manifest::Object;

use super::phase_kind;
use crate::engines::{Assembly, Placing, StepRules};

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

fn stage_of(object: &Object) -> usize {
    match (object.group(), object.kind()) {
        (_, "CustomResourceDefinition")
        | ("", "Namespace")
        | ("rbac.authorization.k8s.io", "ClusterRole") => 0,
        (_, kind) if kind.ends_with("Class") => 1,
        _ => 2,
    }
}

/// Whether a health check on this object says more than that it exists.
pub(crate) fn reports_health(catalog: &Catalog, object: &Object, spec: &Node) -> bool {
    let covers = |rule: &Node| {
        rule.field("kind")
            .non_empty()
            .is_none_or(|kind| kind == object.kind())
            && rule.field("apiVersion").str().split('/').next() == Some(object.group())
    };
    phase_kind(object).is_some()
        || matches!(object.kind(), "Terraform" | "ArtifactGenerator")
        || spec.field("healthCheckExprs").items().iter().any(covers)
        || catalog.is_awaited(object, Waiter::Kstatus)
}

pub(super) struct Apply<'a> {
    pub(super) phase: PhaseIndex,
    pub(super) cluster: ClusterId,
    /// Where objects go that name no namespace.
    pub(super) namespace: &'a str,
    /// The spec that may ask to `wait`.
    pub(super) spec: &'a Node,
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
        objects
            .into_iter()
            .for_each(|object| stages[stage_of(&object)].push(object));
        let (phase_events, wait) = (
            assembly.graph.events(self.phase),
            self.spec.field("wait").is_true(),
        );
        let mut last = start;
        for (label, objects) in LABELS
            .into_iter()
            .zip(stages)
            .filter(|(_, objects)| !objects.is_empty())
        {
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
                let awaited = wait && reports_health(catalog, &object, self.spec);
                placed.push(assembly.place(
                    step,
                    object,
                    Placing {
                        awaited,
                        ..Placing::default()
                    },
                ));
            }
            last = events.applied;
        }
        assembly.graph.follow(last, phase_events.applied);
        placed
    }
}
