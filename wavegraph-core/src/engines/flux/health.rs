//! What a Kustomization waits for when it lists `healthChecks`, and when it waits for nothing.
//!
//! It follows `checkHealth` in kustomize-controller's `internal/controller/kustomization_controller.go`.

use rustc_hash::FxHashSet;
use wavegraph_graph::PhaseKind;
use wavegraph_graph::events::{ClusterId, EventId, GateKind, PhaseIndex};

use super::model::{Kustomization, ObjectRef};
use super::sources::Reference;
use super::stages::healthy_at;
use super::{Unit, Units};
use crate::engines::{Assembly, Context, Diagnostic, DiagnosticKind};

/// Gates each Kustomization's readiness on its health checks. `may_be_unread` tells whether content
/// that was not read could create a unit in a namespace.
pub(super) fn add_checks(
    context: &Context,
    assembly: &mut Assembly,
    units: &Units,
    may_be_unread: impl Fn(ClusterId, &str) -> bool,
) {
    let depended_on = review_dependencies(assembly, units);
    // With `wait`, Flux checks all that it applies and ignores the list.
    for unit in kustomizations(units).filter(|unit| !unit.common().waits()) {
        for check in Kustomization::of(unit.spec()).health_checks().iter() {
            let wanted = unit.reference(check.node, "");
            // Flux drops a check on the Kustomization itself.
            let checked = units.named(unit.cluster, &wanted);
            if checked.is_some_and(|checked| checked.phase == unit.phase) {
                continue;
            }
            let passes = passing_events(context, assembly, units, unit, check);
            // A check that never passes only does harm if something waits for the result.
            let is_missing = passes.is_empty()
                && is_unit_kind(&wanted.kind)
                && depended_on.contains(&unit.phase)
                && !wanted.is_unknown()
                && !may_be_unread(unit.cluster, &wanted.namespace)
                && !units.may_be_called(unit, &wanted);
            if is_missing {
                report_missing(assembly, unit, &wanted);
            }
            for event in passes {
                gate_readiness(assembly, unit, &wanted, event);
            }
        }
    }
}

fn kustomizations(units: &Units) -> impl Iterator<Item = &Unit> {
    units
        .iter()
        .filter(|unit| unit.kind == PhaseKind::Kustomization)
}

/// No chart is expected to make these, so one that was not found does not exist.
fn is_unit_kind(kind: &str) -> bool {
    matches!(kind, "HelmRelease" | "Kustomization")
}

/// Reports each `dependsOn` that has no effect, and returns the Kustomizations that others depend on.
fn review_dependencies(assembly: &mut Assembly, units: &Units) -> FxHashSet<PhaseIndex> {
    let mut depended_on = FxHashSet::default();
    for unit in kustomizations(units) {
        for entry in unit.common().depends_on().iter() {
            let wanted = unit.reference(entry.node, "Kustomization");
            if let Some(target) = units.named(unit.cluster, &wanted) {
                depended_on.insert(target.phase);
                report_if_inert(assembly, units, unit, target, &wanted);
            }
        }
    }
    depended_on
}

fn report_missing(assembly: &mut Assembly, unit: &Unit, wanted: &Reference) {
    let message = format!(
        "{} checks the health of {}, which does not exist",
        unit.name(),
        wanted.resource()
    );
    let diagnostic = Diagnostic::new(DiagnosticKind::Missing, unit.phase, message, wanted.span)
        .need(wanted.resource())
        .help("it is never ready, so what depends on it never starts; correct the check");
    assembly.diagnostic(diagnostic);
}

fn gate_readiness(assembly: &mut Assembly, unit: &Unit, wanted: &Reference, passes: EventId) {
    let graph = &mut assembly.graph;
    // A check on another unit's object is an order that the author declared between the two.
    let is_own = graph
        .lineage(graph.phase_of(passes))
        .any(|phase| phase == unit.phase);
    let kind = if is_own {
        GateKind::Awaits
    } else {
        GateKind::Declared
    };
    let ready = graph.events(unit.phase).ready;
    let reason = format!("checks the health of {}", wanted.name);
    graph.add_gate(passes, ready, kind, reason, wanted.span);
}

/// The HelmReleases that `unit` creates.
fn releases_of<'a>(
    assembly: &'a Assembly,
    units: &'a Units,
    unit: &'a Unit,
) -> impl Iterator<Item = &'a Unit> {
    unit.objects.iter().filter_map(|&id| {
        let placed = assembly.object(id);
        let object = &placed.object;
        if super::phase_kind(object) != Some(PhaseKind::HelmRelease) {
            return None;
        }
        let name = Reference::new(
            object.metadata(),
            object.kind(),
            &placed.namespace,
            object.span(),
        );
        let child = units.named(placed.cluster, &name)?;
        (child.phase != unit.phase).then_some(child)
    })
}

/// What must have happened for one health check to pass.
fn passing_events(
    context: &Context,
    assembly: &mut Assembly,
    units: &Units,
    unit: &Unit,
    check: ObjectRef<'_>,
) -> Vec<EventId> {
    let cluster = unit.target_cluster(assembly);
    let kind = check.kind().unwrap_or("");
    if let Some(id) = assembly
        .find(cluster, kind, check.namespace(), check.name().str())
        .next()
    {
        return vec![healthy_at(
            context.catalog(),
            assembly.object(id),
            unit.common(),
        )];
    }
    if is_unit_kind(kind) {
        return Vec::new();
    }
    // The object must come from one of its charts that could not be rendered in full.
    let mut events = Vec::new();
    for release in releases_of(assembly, units, unit) {
        let installs_there = check
            .namespace()
            .is_none_or(|namespace| namespace == release.release_namespace());
        if installs_there && !is_rendered(assembly, release) {
            events.push(assembly.graph.events(release.phase).ready);
        }
    }
    events
}

/// Whether a release's objects come from its chart, and not from the catalog's summary of it.
fn is_rendered(assembly: &Assembly, release: &Unit) -> bool {
    let first = release.objects.first();
    first.is_some_and(|&id| assembly.object(id).object.cataloged.is_none())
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
    if spec.common().waits() || !spec.health_checks().is_empty() {
        return;
    }
    let Some(release) = releases_of(assembly, units, target).next() else {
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
