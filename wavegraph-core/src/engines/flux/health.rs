//! What a Kustomization waits for when it lists `healthChecks`, and when it waits for nothing.

use rustc_hash::FxHashSet;
use wavegraph_graph::PhaseKind;
use wavegraph_graph::events::{ClusterId, EventId, GateKind, PhaseIndex};
use wavegraph_source::Node;

use super::sources::Reference;
use super::stages::reports_health;
use super::{Unit, Units};
use crate::engines::{Assembly, Context, Diagnostic, DiagnosticKind};

pub(super) fn add_checks(
    context: &Context,
    assembly: &mut Assembly,
    units: &Units,
    may_be_unread: impl Fn(ClusterId, &str) -> bool,
) {
    let kustomizations = || {
        units
            .iter()
            .filter(|unit| unit.kind == PhaseKind::Kustomization)
    };
    let mut depended_on: FxHashSet<PhaseIndex> = FxHashSet::default();
    for unit in kustomizations() {
        for entry in unit.spec().field("dependsOn").items() {
            let wanted = unit.reference(entry, "Kustomization");
            if let Some(target) = units.named(unit.cluster, &wanted) {
                depended_on.insert(target.phase);
                diagnostic_if_inert(assembly, units, unit, target, &wanted);
            }
        }
    }
    for unit in kustomizations().filter(|unit| !unit.spec().field("wait").is_true()) {
        for check in unit.spec().field("healthChecks").items() {
            let wanted = unit.reference(check, "");
            // Flux drops a check on the Kustomization itself.
            if units
                .named(unit.cluster, &wanted)
                .is_some_and(|checked| checked.phase == unit.phase)
            {
                continue;
            }
            let passes = passing_events(context, assembly, units, unit, check);
            let is_missing = passes.is_empty()
                && matches!(wanted.kind.as_str(), "HelmRelease" | "Kustomization")
                && depended_on.contains(&unit.phase)
                && !(wanted.is_unknown()
                    || may_be_unread(unit.cluster, &wanted.namespace)
                    || units.may_be_called(unit, &wanted));
            if is_missing {
                let message = format!(
                    "{} checks the health of {}, which does not exist",
                    unit.name(),
                    wanted.resource()
                );
                let diagnostic =
                    Diagnostic::new(DiagnosticKind::Missing, unit.phase, message, wanted.span)
                        .need(wanted.resource());
                assembly.diagnostic(diagnostic.help(
                    "it is never ready, so what depends on it never starts; correct the check",
                ));
            }
            for event in passes {
                let (ready, reason) = (
                    assembly.graph.events(unit.phase).ready,
                    format!("checks the health of {}", wanted.name),
                );
                let is_own = assembly
                    .graph
                    .lineage(assembly.graph.phase_of(event))
                    .any(|phase| phase == unit.phase);
                let kind = if is_own {
                    GateKind::Awaits
                } else {
                    GateKind::Declared
                };
                assembly
                    .graph
                    .add_gate(event, ready, kind, reason, wanted.span);
            }
        }
    }
}

/// The units that `unit` creates.
fn children<'a>(
    assembly: &'a Assembly,
    units: &'a Units,
    unit: &'a Unit,
) -> impl Iterator<Item = &'a Unit> {
    unit.objects.iter().filter_map(|&id| {
        let placed = assembly.object(id);
        super::phase_kind(&placed.object)?;
        let name = Reference::new(
            placed.object.metadata(),
            placed.object.kind(),
            &placed.namespace,
            placed.object.span(),
        );
        units
            .named(placed.cluster, &name)
            .filter(|child| child.phase != unit.phase)
    })
}

/// What must have happened for one health check to pass.
fn passing_events(
    context: &Context,
    assembly: &mut Assembly,
    units: &Units,
    unit: &Unit,
    check: &Node,
) -> Vec<EventId> {
    let cluster = unit.target_cluster(assembly);
    let (kind, namespace) = (
        check.field("kind").str(),
        check.field("namespace").non_empty(),
    );
    if let Some(id) = assembly
        .find(cluster, kind, namespace, check.field("name").str())
        .next()
    {
        let placed = assembly.object(id);
        return vec![
            if reports_health(context.catalog(), &placed.object, unit.spec()) {
                placed.ready
            } else {
                placed.exists
            },
        ];
    }
    if matches!(kind, "HelmRelease" | "Kustomization") {
        return Vec::new();
    }
    // The object must come from one of its charts that could not be rendered in full.
    let is_rendered = |release: &Unit| {
        release
            .objects
            .first()
            .is_some_and(|&id| assembly.object(id).object.cataloged.is_none())
    };
    let installs_there = |release: &Unit| {
        let target = release
            .spec()
            .field("targetNamespace")
            .non_empty()
            .unwrap_or(&release.namespace);
        namespace.is_none_or(|namespace| namespace == target)
    };
    let releases =
        children(assembly, units, unit).filter(|child| child.kind == PhaseKind::HelmRelease);
    let candidates = releases.filter(|release| installs_there(release) && !is_rendered(release));
    candidates
        .map(|release| assembly.graph.events(release.phase).ready)
        .collect()
}

fn diagnostic_if_inert(
    assembly: &mut Assembly,
    units: &Units,
    unit: &Unit,
    target: &Unit,
    entry: &Reference,
) {
    if target.spec().field("wait").is_true()
        || !target.spec().field("healthChecks").items().is_empty()
    {
        return;
    }
    let Some(release) =
        children(assembly, units, target).find(|child| child.kind == PhaseKind::HelmRelease)
    else {
        return;
    };
    // Depending on an ancestor is a common way to come after what it applies.
    if assembly
        .graph
        .lineage(unit.phase)
        .all(|ancestor| ancestor != target.phase)
    {
        let (name, target, release) = (unit.name(), target.name(), release.name());
        let message = format!(
            "{name} depends on {target}, which is ready before its release {release} is installed"
        );
        let diagnostic =
            Diagnostic::new(DiagnosticKind::InertOrder, unit.phase, message, entry.span);
        assembly.diagnostic(diagnostic.help(format!(
            "give {target} a health check on that release, or `wait: true`"
        )));
    }
}
