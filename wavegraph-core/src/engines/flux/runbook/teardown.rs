//! What Flux deletes with each of its objects, and how to make it.

use serde_json::json;
use wavegraph_graph::PhaseKind;
use wavegraph_graph::events::{ClusterId, PhaseIndex};
use wavegraph_render::helm::ChartSource;
use wavegraph_source::manifest::Object;

use crate::check::Fault;
use crate::engines::Placed;
use crate::engines::flux::{Flux, OPERATOR_GROUP, PRUNE_KEY};
use crate::runbook::kubectl::{on_each, patch};
use crate::runbook::recovery::Action;
use crate::runbook::shell::{Shell, sh};
use crate::runbook::site::{Declaration, RunbookContext};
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
const WHY_NOT_SUSPEND: &str = "A dependency that does not exist holds a Flux object; suspending it would also stop it from pruning.";

impl Teardown for Flux {
    fn undoing(&self, site: &RunbookContext<'_>, phase: PhaseIndex) -> Undoing {
        Undoing::by(match site.declaration(phase) {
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

    fn fate(&self, site: &RunbookContext<'_>, placed: &Placed) -> Fate {
        let object = &placed.object;
        match site.kind(placed.phase) {
            PhaseKind::Kustomization => Fate {
                is_marked: KUSTOMIZE_MARKS
                    .iter()
                    .any(|(key, value)| bears(object, key, value)),
                is_left_by_phase: leaves_all(site, placed.phase),
                ..Fate::DELETED
            },
            PhaseKind::ResourceSet => Fate {
                is_marked: bears(object, OPERATOR_PRUNE, "disabled"),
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
            None => unit.spec().at("chart.spec.chart").non_empty(),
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
        declared.object.spec().field("targetNamespace").non_empty()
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
        site: &RunbookContext<'_>,
        phase: PhaseIndex,
        declared: Declaration<'_>,
    ) -> Option<Hold> {
        let on_namesake = r#"{"spec":{"dependsOn":[{"name":"held-for-teardown"}]}}"#;
        let on_namespace = r#"{"spec":{"dependsOn":[{"apiVersion":"v1","kind":"Namespace","name":"held-for-teardown"}]}}"#;
        let (change, remark) = match site.kind(phase) {
            PhaseKind::Kustomization => (on_namesake, Some(WHY_NOT_SUSPEND)),
            PhaseKind::ResourceSet => (on_namespace, Some(WHY_NOT_SUSPEND)),
            PhaseKind::HelmRelease if release_puts_back(declared.object) => (on_namesake, None),
            _ => return None,
        };
        Some(Hold {
            verb: patch(change),
            remark,
        })
    }

    fn cascades(
        &self,
        site: &RunbookContext<'_>,
        phase: PhaseIndex,
        declared: Declaration<'_>,
    ) -> bool {
        let spec = declared.object.spec();
        match site.kind(phase) {
            PhaseKind::Kustomization => match spec.field("deletionPolicy").str() {
                "" | "MirrorPrune" => spec.field("prune").is_true(),
                policy => policy != "Orphan",
            },
            PhaseKind::ResourceSet => !declared
                .object
                .annotation(OPERATOR_RECONCILE)
                .str()
                .eq_ignore_ascii_case("disabled"),
            _ => true,
        }
    }

    fn keep_annotation(&self, site: &RunbookContext<'_>, phase: PhaseIndex) -> Option<String> {
        (site.kind(phase) == PhaseKind::Kustomization).then(|| format!("{PRUNE_KEY}=disabled"))
    }

    fn removal(&self, site: &RunbookContext<'_>, _: ClusterId, phases: &[PhaseIndex]) -> Removal {
        let is_inert = |phase: PhaseIndex| {
            site.is_suspended(phase)
                || site
                    .declaration(phase)
                    .is_some_and(|it| !self.cascades(site, phase, it))
        };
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
            chosen.retain(|&it| site.kind(it) == kind && is_inert(it) && !leaves_all(site, it));
            removal.patches.extend(on_each(
                &patch(&change.to_string()),
                site.declarations(&chosen),
            ));
        }
        removal
    }
}

/// A HelmRelease does so only if it corrects drift. One that is suspended is resumed before it goes.
fn release_puts_back(release: &Object) -> bool {
    let spec = release.spec();
    spec.at("driftDetection.mode").str() == "enabled" || spec.field("suspend").is_true()
}

/// Whether the phase says outright that its objects outlive it. Merely not pruning does not.
fn leaves_all(site: &RunbookContext<'_>, phase: PhaseIndex) -> bool {
    site.kind(phase) == PhaseKind::Kustomization
        && site
            .declaration(phase)
            .is_some_and(|it| it.object.spec().field("deletionPolicy").str() == "Orphan")
}

fn bears(object: &Object, key: &str, value: &str) -> bool {
    [object.annotation(key), object.label(key)]
        .iter()
        .any(|own| own.str().eq_ignore_ascii_case(value))
}
