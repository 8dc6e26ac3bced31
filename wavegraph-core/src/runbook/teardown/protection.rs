//! What each engine leaves when it deletes a phase. An engine heeds only its own marks.

use wavegraph_graph::PhaseKind;
use wavegraph_graph::events::PhaseIndex;
use wavegraph_source::manifest::{Delivery, Object, RESOURCE_POLICY};

use crate::engines::Placed;
use crate::engines::argocd::{Origin, SYNC_OPTIONS};
use crate::runbook::site::Site;

pub(super) const ARGO_FINALIZER: &str = "resources-finalizer.argocd.argoproj.io";
pub(super) const OPERATOR_RECONCILE: &str = "fluxcd.controlplane.io/reconcile";
const OPERATOR_PRUNE: &str = "fluxcd.controlplane.io/prune";
/// kustomize-controller takes each as a label or as an annotation, in any case.
const KUSTOMIZE_MARKS: [(&str, &str); 3] = [
    ("kustomize.toolkit.fluxcd.io/prune", "disabled"),
    ("kustomize.toolkit.fluxcd.io/reconcile", "disabled"),
    ("kustomize.toolkit.fluxcd.io/ssa", "ignore"),
];

/// The API server refuses to delete these.
pub(super) fn is_permanent_namespace(name: &str) -> bool {
    matches!(name, "default" | "kube-system" | "kube-public")
}

/// Whether deleting its phase makes the engine delete the object.
pub(super) fn goes_with_its_phase(site: &Site<'_>, placed: &Placed) -> bool {
    let object = &placed.object;
    let is_never_deleted = match site.kind(placed.phase) {
        PhaseKind::Application => object.is_crd(),
        PhaseKind::HelmRelease => {
            object.delivery == Delivery::CrdDirectory
                || object.annotation("helm.sh/hook").non_empty().is_some()
        }
        _ => false,
    };
    object.delivery != Delivery::RunTime && !is_never_deleted && !is_protected(site, placed)
}

/// Whether its owner has told the engine to leave the object, on the object or on its phase.
pub(super) fn is_protected(site: &Site<'_>, placed: &Placed) -> bool {
    let is_left_by_option = site.kind(placed.phase) == PhaseKind::Application
        && delete_option(site, placed).is_some_and(|value| value == "false");
    is_marked(site, placed) || is_left_by_option || leaves_all(site, placed.phase)
}

/// Whether the object itself bears a mark that the engine of its phase heeds.
pub(super) fn is_marked(site: &Site<'_>, placed: &Placed) -> bool {
    let object = &placed.object;
    match site.kind(placed.phase) {
        PhaseKind::Application => {
            own_delete_option(object) == Some("false")
                || object
                    .annotation_entries(RESOURCE_POLICY)
                    .any(|it| it == "keep")
        }
        PhaseKind::Kustomization => KUSTOMIZE_MARKS
            .iter()
            .any(|(key, value)| bears(object, key, value)),
        PhaseKind::ResourceSet => bears(object, OPERATOR_PRUNE, "disabled"),
        PhaseKind::HelmRelease => object
            .annotation(RESOURCE_POLICY)
            .str()
            .trim()
            .eq_ignore_ascii_case("keep"),
        _ => false,
    }
}

/// The annotation that makes the engine of this kind of phase leave a live object.
pub(super) fn mark(kind: PhaseKind) -> Option<String> {
    match kind {
        PhaseKind::Application => Some(format!("{SYNC_OPTIONS}=Delete=false")),
        PhaseKind::Kustomization => {
            Some(format!("{}={}", KUSTOMIZE_MARKS[0].0, KUSTOMIZE_MARKS[0].1))
        }
        _ => None,
    }
}

/// Whether the phase says outright that its objects outlive it. Merely not pruning does not.
pub(super) fn leaves_all(site: &Site<'_>, phase: PhaseIndex) -> bool {
    let Some(declared) = site.declaration(phase) else {
        return false;
    };
    match site.kind(phase) {
        PhaseKind::Kustomization => {
            declared.object.spec().field("deletionPolicy").str() == "Orphan"
        }
        PhaseKind::Application => {
            let preserves = |set: &Object| {
                set.spec()
                    .at("syncPolicy.preserveResourcesOnDeletion")
                    .is_true()
            };
            generator(site, phase).is_some_and(preserves) && !has_finalizer(declared.object)
        }
        _ => false,
    }
}

/// Whether deleting the phase's object, as it is written, makes its engine delete anything.
pub(super) fn cascades(site: &Site<'_>, phase: PhaseIndex) -> bool {
    let Some(declared) = site.declaration(phase) else {
        return true;
    };
    let (object, spec) = (declared.object, declared.object.spec());
    match site.kind(phase) {
        _ if leaves_all(site, phase) || site.is_suspended(phase) => false,
        PhaseKind::Application => {
            // An ApplicationSet adds the finalizer to a template that lists none.
            let gets_one = generator(site, phase).is_some()
                && object.metadata().field("finalizers").items().is_empty();
            has_finalizer(object) || gets_one
        }
        PhaseKind::Kustomization => match spec.field("deletionPolicy").str() {
            "" | "MirrorPrune" => spec.field("prune").is_true(),
            _ => true,
        },
        PhaseKind::ResourceSet => !object
            .annotation(OPERATOR_RECONCILE)
            .str()
            .eq_ignore_ascii_case("disabled"),
        _ => true,
    }
}

/// Whether Argo CD deletes the object only once a person has confirmed it.
pub(super) fn asks_confirmation(site: &Site<'_>, placed: &Placed) -> bool {
    site.kind(placed.phase) == PhaseKind::Application
        && delete_option(site, placed) == Some("confirm")
        && goes_with_its_phase(site, placed)
}

/// The value of Argo CD's `Delete` option for all objects of an Application.
pub(super) fn applications_delete_option<'a>(
    site: &Site<'a>,
    phase: PhaseIndex,
) -> Option<&'a str> {
    let mut options = site
        .declaration(phase)?
        .object
        .spec()
        .at("syncPolicy.syncOptions")
        .strings();
    options.find_map(|option| option.strip_prefix("Delete="))
}

fn delete_option<'a>(site: &Site<'a>, placed: &'a Placed) -> Option<&'a str> {
    own_delete_option(&placed.object).or_else(|| applications_delete_option(site, placed.phase))
}

fn own_delete_option(object: &Object) -> Option<&str> {
    object
        .annotation_entries(SYNC_OPTIONS)
        .find_map(|option| option.strip_prefix("Delete="))
}

fn bears(object: &Object, key: &str, value: &str) -> bool {
    [object.annotation(key), object.label(key)]
        .iter()
        .any(|own| own.str().eq_ignore_ascii_case(value))
}

fn has_finalizer(application: &Object) -> bool {
    application
        .metadata()
        .field("finalizers")
        .strings()
        .any(|name| name.starts_with(ARGO_FINALIZER))
}

/// The ApplicationSet that made an Application.
fn generator<'a>(site: &Site<'a>, phase: PhaseIndex) -> Option<&'a Object> {
    match site.analysis.engines.argocd.application(phase)?.origin {
        Origin::Generated(set) => Some(site.declaration(set)?.object),
        _ => None,
    }
}
