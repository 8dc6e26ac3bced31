//! What Flux deletes with each of its objects, and how to make it.

use serde_json::json;
use wavegraph_graph::PhaseKind;
use wavegraph_graph::events::{ClusterId, PhaseIndex};
use wavegraph_render::helm::ChartSource;
use wavegraph_source::manifest::Object;

use crate::check::Fault;
use crate::engines::Placed;
use crate::engines::flux::model::{DeletionPolicy, HelmRelease, Kustomization, UnitSpec};
use crate::engines::flux::{Flux, OPERATOR_GROUP, PRUNE_KEY};
use crate::runbook::context::{Declaration, RunbookContext};
use crate::runbook::kubectl::{on_each, patch};
use crate::runbook::recovery::Action;
use crate::runbook::shell::{Shell, sh};
use crate::runbook::teardown::Writer;
use crate::runbook::{
    ControllerTeardown, Fate, Footing, Hold, Means, Removal, RunbookNote, Teardown, Undoing,
};

const OPERATOR_RECONCILE: &str = "fluxcd.controlplane.io/reconcile";
const OPERATOR_PRUNE: &str = "fluxcd.controlplane.io/prune";
/// kustomize-controller takes each as a label or as an annotation, in any case.
const KUSTOMIZE_MARKS: [(&str, &str); 3] = [
    (PRUNE_KEY, "disabled"),
    ("kustomize.toolkit.fluxcd.io/reconcile", "disabled"),
    ("kustomize.toolkit.fluxcd.io/ssa", "ignore"),
];
const DEPEND_ON_MISSING_UNIT: &str = r#"{"spec":{"dependsOn":[{"name":"held-for-teardown"}]}}"#;
/// A ResourceSet's dependencies are objects of any kind, so they must state one.
const DEPEND_ON_MISSING_NAMESPACE: &str =
    r#"{"spec":{"dependsOn":[{"apiVersion":"v1","kind":"Namespace","name":"held-for-teardown"}]}}"#;
const WHY_NOT_SUSPEND: &str = "A dependency that does not exist holds a Flux object; suspending it would also stop it from pruning.";

impl Teardown for Flux {
    fn undoing(&self, context: &RunbookContext<'_>, phase: PhaseIndex) -> Undoing {
        Undoing::by(match context.declaration(phase) {
            Some(_) => Means::Command,
            None => Means::Nothing,
        })
    }

    fn take_down(&self, _: &Writer<'_>, _: PhaseIndex) -> Option<Action> {
        None
    }

    fn teardown_prerequisites(&self, _: &RunbookContext<'_>, _: PhaseIndex) -> Vec<RunbookNote> {
        Vec::new()
    }

    fn fate(&self, context: &RunbookContext<'_>, placed: &Placed) -> Fate {
        let object = &placed.object;
        match context.kind(placed.phase) {
            PhaseKind::Kustomization => Fate {
                is_marked: KUSTOMIZE_MARKS
                    .iter()
                    .any(|(key, value)| has_label_or_annotation(object, key, value)),
                is_left_by_phase: orphans_its_objects(context, placed.phase),
                ..Fate::DELETED
            },
            PhaseKind::ResourceSet => Fate {
                is_marked: has_label_or_annotation(object, OPERATOR_PRUNE, "disabled"),
                ..Fate::DELETED
            },
            PhaseKind::HelmRelease => Fate::under_helm(object),
            _ => Fate::DELETED,
        }
    }

    fn chart(&self, phase: PhaseIndex) -> Option<&str> {
        let unit = self.units.of(phase)?;
        match unit.release.as_ref().map(|release| &release.chart) {
            Some(ChartSource::Local(name) | ChartSource::Remote { name, .. }) => Some(name),
            None => HelmRelease::of(unit.spec()).chart().chart().non_empty(),
        }
    }
}

impl ControllerTeardown for Flux {
    fn hinders_teardown(&self, _: &Fault) -> bool {
        false
    }

    fn footing(&self) -> Footing<'_> {
        Footing {
            phases: self.roots.iter().map(|root| root.phase).collect(),
            namespaces: Vec::new(),
        }
    }

    fn target_namespace<'a>(&self, declared: Declaration<'a>) -> Option<&'a str> {
        UnitSpec::of(declared.object.spec())
            .target_namespace()
            .non_empty()
    }

    fn outlasts(&self, group: &str) -> bool {
        group.ends_with("toolkit.fluxcd.io") || group == OPERATOR_GROUP
    }

    /// The Flux operator owns the first Kustomization, and would undo its hold.
    fn hold_installation(&self, cluster: ClusterId) -> Option<Shell> {
        let has_operator = self
            .roots
            .iter()
            .any(|root| root.cluster == cluster && !root.instance.is_null());
        has_operator.then(|| {
            sh!(
                "kubectl annotate --overwrite --all --all-namespaces fluxinstance.fluxcd.controlplane.io {}=disabled",
                OPERATOR_RECONCILE
            )
        })
    }

    fn hold(
        &self,
        context: &RunbookContext<'_>,
        phase: PhaseIndex,
        declared: Declaration<'_>,
    ) -> Option<Hold> {
        match context.kind(phase) {
            PhaseKind::Kustomization => Some(Hold {
                verb: patch(DEPEND_ON_MISSING_UNIT),
                remark: Some(WHY_NOT_SUSPEND),
            }),
            PhaseKind::ResourceSet => Some(Hold {
                verb: patch(DEPEND_ON_MISSING_NAMESPACE),
                remark: Some(WHY_NOT_SUSPEND),
            }),
            PhaseKind::HelmRelease if recreates_deleted_objects(declared.object) => Some(Hold {
                verb: patch(DEPEND_ON_MISSING_UNIT),
                remark: None,
            }),
            _ => None,
        }
    }

    fn cascades(
        &self,
        context: &RunbookContext<'_>,
        phase: PhaseIndex,
        declared: Declaration<'_>,
    ) -> bool {
        match context.kind(phase) {
            PhaseKind::Kustomization => {
                // Under an unknown policy, the runbook must warn of what may be deleted.
                let spec = Kustomization::of(declared.object.spec());
                spec.deletes_its_objects().unwrap_or(true)
            }
            PhaseKind::ResourceSet => !declared
                .object
                .annotation(OPERATOR_RECONCILE)
                .str()
                .eq_ignore_ascii_case("disabled"),
            _ => true,
        }
    }

    fn keep_annotation(&self, context: &RunbookContext<'_>, phase: PhaseIndex) -> Option<String> {
        (context.kind(phase) == PhaseKind::Kustomization).then(|| format!("{PRUNE_KEY}=disabled"))
    }

    fn removal(
        &self,
        context: &RunbookContext<'_>,
        _: ClusterId,
        phases: &[PhaseIndex],
    ) -> Removal {
        let changes = [
            (
                PhaseKind::Kustomization,
                json!({"spec": {"prune": true, "suspend": false}}),
            ),
            (PhaseKind::HelmRelease, json!({"spec": {"suspend": false}})),
            (
                PhaseKind::ResourceSet,
                json!({"metadata": {"annotations": {OPERATOR_RECONCILE: "enabled"}}}),
            ),
        ];
        let mut removal = Removal::default();
        for (kind, change) in changes {
            let mut chosen = phases.to_vec();
            chosen
                .retain(|&it| context.kind(it) == kind && self.must_be_made_to_delete(context, it));
            removal.patches.extend(on_each(
                &patch(&change.to_string()),
                context.declarations(&chosen),
            ));
        }
        removal
    }
}

impl Flux {
    /// Whether deleting the phase as it stands would leave its objects behind, though it does not ask
    /// for that.
    fn must_be_made_to_delete(&self, context: &RunbookContext<'_>, phase: PhaseIndex) -> bool {
        if orphans_its_objects(context, phase) {
            return false;
        }
        let declared = context.declaration(phase);
        context.is_suspended(phase) || declared.is_some_and(|it| !self.cascades(context, phase, it))
    }
}

/// A HelmRelease recreates them if it corrects drift. A suspended one may too, since the teardown
/// resumes it before deleting it.
fn recreates_deleted_objects(release: &Object) -> bool {
    let spec = HelmRelease::of(release.spec());
    spec.drift_detection_mode() == "enabled" || spec.common().suspend().is_true()
}

/// Whether the phase has the policy `Orphan`. With `prune: false` alone, the teardown deletes its objects.
fn orphans_its_objects(context: &RunbookContext<'_>, phase: PhaseIndex) -> bool {
    let Some(declared) = context.declaration(phase) else {
        return false;
    };
    let policy = Kustomization::of(declared.object.spec()).deletion_policy();
    context.kind(phase) == PhaseKind::Kustomization && policy == DeletionPolicy::Orphan
}

fn has_label_or_annotation(object: &Object, key: &str, value: &str) -> bool {
    [object.annotation(key), object.label(key)]
        .iter()
        .any(|own| own.str().eq_ignore_ascii_case(value))
}
