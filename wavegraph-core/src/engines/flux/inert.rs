//! A `dependsOn` whose target waits for nothing.

use wavegraph_graph::PhaseKind;

use super::model::Kustomization;
use super::sources::Reference;
use super::{Unit, Units};
use crate::engines::{Assembly, Diagnostic, DiagnosticKind};

/// Reports each `dependsOn` between Kustomizations that has no effect on a release.
pub(super) fn report(assembly: &mut Assembly, units: &Units) {
    for unit in units.of_kind(PhaseKind::Kustomization) {
        for entry in unit.common().depends_on().iter() {
            let wanted = unit.reference(entry.node, "Kustomization");
            if let Some(target) = units.named(unit.cluster, &wanted) {
                report_if_inert(assembly, units, unit, target, &wanted);
            }
        }
    }
}

/// A Kustomization that checks no health is ready once its HelmReleases exist, so to depend on it is
/// not to wait for their charts.
fn report_if_inert(
    assembly: &mut Assembly,
    units: &Units,
    unit: &Unit,
    target: &Unit,
    entry: &Reference,
) {
    let spec = Kustomization::of(target.spec());
    if spec.common().may_wait() || !spec.health_checks().is_empty() {
        return;
    }
    let Some(release) = units.releases_of(assembly, target).first().copied() else {
        return;
    };
    // Depending on an ancestor is a common way to come after what it applies.
    if assembly
        .graph
        .lineage(unit.phase)
        .any(|ancestor| ancestor == target.phase)
    {
        return;
    }
    let message = format!(
        "{} depends on {}, which is ready before its release {} is installed",
        unit.name(),
        target.name(),
        release.name()
    );
    let help = format!(
        "give {} a health check on that release, or `wait: true`",
        target.name()
    );
    let diagnostic = Diagnostic::new(DiagnosticKind::InertOrder, unit.phase, message, entry.span);
    assembly.diagnostic(diagnostic.help(help));
}
