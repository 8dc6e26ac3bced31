//! What tofu-controller refuses to do, and what it leaves to a person.

use wavegraph_graph::events::ClusterId;

use super::state::state_suffix;
use super::{dependencies_of, source_of, spec_of};
use crate::config::Release;
use crate::engines::flux::model::{HelmRelease, TofuChartValues};
use crate::engines::flux::{HELM_GROUP, Unit};
use crate::engines::{Assembly, Diagnostic, DiagnosticKind};

/// From this version on, the controller's chart refuses references to other namespaces by default.
const FIRST_STRICT_CHART: Release = Release(0, 16);

/// Reports an object that does not apply its plans by itself.
pub(super) fn report_manual_approval(assembly: &mut Assembly, unit: &Unit) {
    let spec = spec_of(unit);
    let approval = spec.approve_plan();
    let (behaviour, field) = match approval.str() {
        _ if spec.plan_only().is_true() => ("only plans", spec.plan_only()),
        _ if spec.is_forced() => return,
        "auto" | "force" => return,
        "disable" => ("only detects drift", approval),
        _ => ("plans, and then waits for a person to approve", approval),
    };
    let message = format!("{} {behaviour}", unit.name());
    let diagnostic = Diagnostic::new(
        DiagnosticKind::Manual,
        unit.phase,
        message,
        unit.span_or_name(field),
    )
    .help("set `approvePlan` to the plan's id to apply it once, or to `auto`");
    assembly.diagnostic(diagnostic);
}

/// A Secret's name cannot end in a dash, so `init` fails. `backendConfigsFrom` may still give a suffix.
pub(super) fn refuse_empty_suffix(assembly: &mut Assembly, unit: &Unit) {
    let spec = spec_of(unit);
    if state_suffix(unit) != Some("") || !spec.backend_configs_from().is_null() {
        return;
    }
    let message = format!(
        "{} has a backendConfig without a secretSuffix, so the name of its state Secret is not valid",
        unit.name()
    );
    let span = unit.span_or_name(spec.backend_config().node);
    let diagnostic = Diagnostic::new(DiagnosticKind::Refused, unit.phase, message, span)
        .help(format!("set `backendConfig.secretSuffix: {}`", unit.name()));
    assembly.diagnostic(diagnostic);
}

/// Only a HelmRelease of the controller shows its settings. One that is installed in another way is
/// assumed to allow such references.
pub(super) fn clusters_that_refuse_other_namespaces(assembly: &Assembly) -> Vec<ClusterId> {
    let mut clusters = Vec::new();
    for (_, placed) in assembly.objects() {
        if placed.object.is(HELM_GROUP, "HelmRelease")
            && installs_strict_controller(HelmRelease::of(placed.object.spec()))
        {
            clusters.push(placed.cluster);
        }
    }
    clusters
}

fn installs_strict_controller(release: HelmRelease<'_>) -> bool {
    if release.chart().chart().str() != "tofu-controller" {
        return false;
    }
    let values = TofuChartValues::of(release.values());
    if let Some(allows) = values.allow_cross_namespace_refs().as_bool() {
        return !allows;
    }
    // Values from elsewhere may allow them, and a pre-release may be older than the strict default.
    let version = release.chart().version_field().str();
    release.values_from().node.is_null()
        && !version.contains('-')
        && Release::parse(version).is_some_and(|version| version >= FIRST_STRICT_CHART)
}

/// Reports the first source or dependency that is in another namespace.
pub(super) fn refuse_other_namespaces(assembly: &mut Assembly, unit: &Unit) {
    let mut references = std::iter::once(source_of(unit)).chain(dependencies_of(unit));
    let Some(foreign) = references.find(|it| !it.is_unknown() && it.namespace != unit.namespace)
    else {
        return;
    };
    let message = format!(
        "{} refers to {} in another namespace, which tofu-controller refuses",
        unit.name(),
        foreign.resource()
    );
    let diagnostic = Diagnostic::new(DiagnosticKind::Refused, unit.phase, message, foreign.span)
        .need(foreign.resource());
    assembly.diagnostic(diagnostic.help(
        "put both in one namespace, or set `allowCrossNamespaceRefs: true` in the controller's chart",
    ));
}
