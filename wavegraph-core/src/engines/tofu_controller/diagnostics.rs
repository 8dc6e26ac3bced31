//! What tofu-controller refuses to do, and what it leaves to a person.

use wavegraph_graph::events::ClusterId;
use wavegraph_graph::holds_variable;
use wavegraph_source::Node;

use super::state::state_suffix;
use super::{dependencies_of, source_of, spec_of};
use crate::config::Release;
use crate::engines::flux::model::{HelmRelease, TofuChartValues};
use crate::engines::flux::{HELM_GROUP, Unit};
use crate::engines::{Assembly, Diagnostic, DiagnosticKind};

/// From this version on, the controller's chart refuses references to other namespaces by default.
const FIRST_STRICT_CHART: Release = Release(0, 16);

/// Reports an object that does not apply its plans by itself. It follows `reconcile` in
/// `controllers/tf_controller_reconcile.go`, and `shouldApply` in `tf_controller_apply.go` beside it.
pub(super) fn report_manual_approval(assembly: &mut Assembly, unit: &Unit) {
    const APPROVE: &str = "set `approvePlan` to the plan's id to apply it once, or to `auto`";
    let spec = spec_of(unit);
    let (approval, force) = (spec.approve_plan(), spec.force());
    let (behaviour, field, help) = match approval.str() {
        "disable" => (
            "only detects drift",
            approval,
            "set `approvePlan` to `auto`",
        ),
        _ if force.is_true() => return,
        _ if holds_variable(force.str()) => return assume_approval(assembly, unit, force),
        _ if spec.plan_only().is_true() => ("only plans", spec.plan_only(), "remove `planOnly`"),
        "auto" => return,
        text if holds_variable(text) => return assume_approval(assembly, unit, approval),
        "" => (
            "plans, and then waits for a person to approve",
            approval,
            APPROVE,
        ),
        // The id holds the source's revision, and a prefix of it fails the check before the apply.
        id if id.starts_with("plan-") => (
            "applies only the plan with exactly this id, and waits for a person to approve any other",
            approval,
            APPROVE,
        ),
        _ => (
            "waits for a person to approve its plan, since `approvePlan` is neither `auto` nor a plan's id",
            approval,
            APPROVE,
        ),
    };
    let message = format!("{} {behaviour}", unit.name());
    let span = unit.span_or_name(field);
    let diagnostic = Diagnostic::new(DiagnosticKind::Manual, unit.phase, message, span);
    assembly.diagnostic(diagnostic.help(help));
}

fn assume_approval(assembly: &mut Assembly, unit: &Unit, field: &Node) {
    let reason = "a value that is not known here is taken to approve its plans";
    assembly.graph.doubt(unit.phase, reason, field.span);
}

/// `ShouldRetry` in `api/v1alpha2/terraform_types.go` is asked before the first attempt too.
pub(super) fn refuse_no_attempts(assembly: &mut Assembly, unit: &Unit) {
    let spec = spec_of(unit);
    let remediation = spec.remediation();
    let is_empty = remediation.is_mapping() && remediation.entries().is_empty();
    if spec.remediation_retries() != Some(0) && !is_empty {
        return;
    }
    let message = format!(
        "{} never runs, since `remediation.retries` counts the first attempt and is 0",
        unit.name()
    );
    let span = unit.span_or_name(remediation);
    let diagnostic = Diagnostic::new(DiagnosticKind::Refused, unit.phase, message, span);
    assembly.diagnostic(diagnostic.help("allow 1 or more, or remove `remediation` for no limit"));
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
