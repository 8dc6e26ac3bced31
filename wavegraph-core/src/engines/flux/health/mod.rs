//! What a Kustomization waits for when it lists `healthChecks`.
//!
//! It follows `checkHealth` in kustomize-controller's `internal/controller/kustomization_controller.go`.
//! A check finds its object by group, kind, namespace and name. The version plays no part, and the
//! namespace has no default.

mod survey;

use survey::{Survey, has_operator};
use wavegraph_graph::events::{ClusterId, EventId, GateKind, Need};
use wavegraph_graph::{PhaseKind, Resource, holds_variable};
use wavegraph_render::catalog::Catalog;
use wavegraph_source::Span;

use super::absent::{Absent, Wait};
use super::model::ObjectRef;
use super::stages::healthy_at;
use super::{HOME_NAMESPACE, Unit, Units, is_unit_kind};
use crate::engines::{Assembly, Context, Diagnostic, DiagnosticKind, Placed, retries};

/// Kubernetes' groups that have no dot, which no CRD can add a kind to.
const CLOSED_GROUPS: [&str; 5] = ["", "apps", "autoscaling", "batch", "policy"];
/// Kinds whose objects Kubernetes and Flux make of others.
const DERIVED_KINDS: [&str; 5] = [
    "Endpoints",
    "HelmChart",
    "PersistentVolumeClaim",
    "Pod",
    "ReplicaSet",
];

/// Gates each Kustomization's readiness on its health checks, and returns the checks of units that
/// were not found.
pub(super) fn add_checks<'a>(
    context: &Context,
    assembly: &mut Assembly,
    units: &'a Units,
) -> Vec<Absent<'a>> {
    let mut absent = Vec::new();
    let mut survey = None;
    for unit in units.of_kind(PhaseKind::Kustomization) {
        let checks = unit.kustomization().health_checks();
        // With `wait`, Flux checks all that it applies and ignores the list.
        if checks.is_empty() || unit.common().may_wait() {
            continue;
        }
        let checker = Checker {
            catalog: context.catalog(),
            survey: survey.get_or_insert_with(|| Survey::of(context.catalog(), assembly)),
            units,
            unit,
            cluster: unit.target_cluster(assembly),
            unrendered: unrendered_releases(assembly, units, unit),
            applies_custom_kinds: unit
                .objects
                .iter()
                .any(|&id| has_operator(context.catalog(), assembly.object(id))),
        };
        for entry in checks.iter() {
            absent.extend(checker.add(assembly, &Check::of(unit, entry)));
        }
    }
    absent
}

/// One entry of `healthChecks`.
struct Check<'a> {
    entry: ObjectRef<'a>,
    group: &'a str,
    kind: &'a str,
    name: &'a str,
    span: Span,
}

impl<'a> Check<'a> {
    fn of(unit: &Unit, entry: ObjectRef<'a>) -> Check<'a> {
        // The default is that of `ReferenceToObjMetadataSet` in `internal/inventory/inventory.go`.
        let api_version = entry.api_version().unwrap_or("apps/v1");
        Check {
            entry,
            group: api_version.split_once('/').map_or("", |(group, _)| group),
            kind: entry.kind().unwrap_or(""),
            name: entry.name().str(),
            span: unit.span_or_name(entry.name()),
        }
    }

    fn is_unknown(&self) -> bool {
        let parts = self.entry.node.strings_within();
        self.kind.is_empty() || self.name.is_empty() || parts.into_iter().any(holds_variable)
    }
}

/// The releases of `unit` whose objects come from the catalog's summary of a chart, or are not known.
fn unrendered_releases<'a>(assembly: &Assembly, units: &'a Units, unit: &Unit) -> Vec<&'a Unit> {
    let mut releases = units.releases_of(assembly, unit);
    releases.retain(|release| {
        let first = release.objects.first();
        first.is_none_or(|&id| assembly.object(id).object.cataloged.is_some())
    });
    releases
}

/// Adds the checks of one Kustomization.
struct Checker<'a, 'b> {
    catalog: &'b Catalog,
    survey: &'b Survey,
    units: &'a Units,
    unit: &'a Unit,
    cluster: ClusterId,
    unrendered: Vec<&'a Unit>,
    applies_custom_kinds: bool,
}

impl<'a> Checker<'a, '_> {
    fn add(&self, assembly: &mut Assembly, check: &Check<'_>) -> Option<Absent<'a>> {
        let unit = self.unit;
        let wanted = unit.reference(check.entry.node, "");
        let named_unit = self.units.named(self.cluster, &wanted);
        // Flux drops a check on the Kustomization itself, whatever its group.
        if check.entry.namespace().is_some() && named_unit.is_some_and(|it| it.phase == unit.phase)
        {
            return None;
        }
        let is_namespaced = self.is_namespaced(check);
        let namespace = check
            .entry
            .namespace()
            .filter(|_| is_namespaced != Some(false));
        let (found, namesakes): (Vec<&Placed>, Vec<&Placed>) = assembly
            .find(self.cluster, check.kind, namespace, check.name)
            .map(|id| assembly.object(id))
            .partition(|placed| placed.object.group() == check.group);
        let passes = found
            .first()
            .map(|placed| healthy_at(self.catalog, placed, unit.common()));
        let mistake = if check.is_unknown() {
            None
        } else if found.is_empty() && self.is_in_wrong_group(check, &namesakes) {
            Some(self.wrong_group(check, namesakes.first().copied()))
        } else if is_namespaced == Some(true) && namespace.is_none() {
            Some(self.no_namespace(check, found.first().copied()))
        } else {
            None
        };
        let has_namesake = !namesakes.is_empty();
        if let Some(mistake) = mistake {
            assembly.diagnostic(mistake);
        } else if let Some(passes) = passes {
            self.gate(assembly, check, passes);
        } else if !is_unit_kind(check.group, check.kind) {
            self.await_unseen(assembly, check, namespace, has_namesake);
        } else if let Some(root) = named_unit {
            self.gate(assembly, check, assembly.graph.events(root.phase).ready);
        } else if !check.is_unknown() {
            return Some(Absent {
                waiter: unit,
                wait: Wait::HealthCheck,
                cluster: self.cluster,
                wanted,
            });
        }
        None
    }

    fn is_namespaced(&self, check: &Check<'_>) -> Option<bool> {
        let defined = self
            .survey
            .defined
            .get(&Resource::api(check.group, check.kind));
        let by_crd = defined.copied().flatten();
        by_crd.or_else(|| self.catalog.is_namespaced(check.group, check.kind))
    }

    /// Whether the group cannot have the kind, or nothing has heard of it and another has the object.
    fn is_in_wrong_group(&self, check: &Check<'_>, namesakes: &[&Placed]) -> bool {
        let is_known = self.is_namespaced(check).is_some()
            || self.catalog.is_built_in(check.group, check.kind);
        let is_closed =
            CLOSED_GROUPS.contains(&check.group) || check.group.ends_with(".toolkit.fluxcd.io");
        if is_closed {
            return !is_known;
        }
        // Kubernetes had `extensions` once, so the catalog knows its kinds.
        let is_in_use =
            (is_known && check.group != "extensions") || self.survey.groups.contains(check.group);
        !is_in_use && !namesakes.is_empty()
    }

    fn wrong_group(&self, check: &Check<'_>, meant: Option<&Placed>) -> Diagnostic {
        let kind = check.kind;
        let cause = match check.entry.api_version() {
            None => format!("without an apiVersion, so Flux looks for the kind {kind} in `apps`"),
            Some(api_version) => format!("as {api_version}, which has no kind {kind}"),
        };
        let remedy = match meant {
            Some(meant) => format!("set `apiVersion: {}`", meant.object.api_version()),
            None => "correct its `apiVersion` and `kind`".to_owned(),
        };
        self.never_passes(check, &cause, &remedy)
    }

    fn no_namespace(&self, check: &Check<'_>, meant: Option<&Placed>) -> Diagnostic {
        let remedy = match meant.filter(|meant| !meant.namespace.is_empty()) {
            Some(meant) => format!("set `namespace: {}`", meant.namespace),
            None => "set its `namespace`".to_owned(),
        };
        self.never_passes(check, "without a namespace, and Flux assumes none", &remedy)
    }

    fn never_passes(&self, check: &Check<'_>, cause: &str, remedy: &str) -> Diagnostic {
        let Check { kind, name, .. } = check;
        let message = format!(
            "{} checks the health of {kind} {name} {cause}",
            self.unit.name()
        );
        Diagnostic::new(
            DiagnosticKind::Missing,
            self.unit.phase,
            message,
            check.span,
        )
        .need(Resource::object(kind, check.entry.namespace(), name))
        .help(format!(
            "the check fails on every retry, so it is never ready; {remedy}"
        ))
    }

    fn gate(&self, assembly: &mut Assembly, check: &Check<'_>, passes: EventId) {
        let graph = &mut assembly.graph;
        // A check on another unit's object is an order that the author declared between the two.
        let kind = if graph.is_within(graph.phase_of(passes), self.unit.phase) {
            GateKind::Awaits
        } else {
            GateKind::Declared
        };
        let ready = graph.events(self.unit.phase).ready;
        let reason = format!("checks the health of {}", check.name);
        graph.add_gate(passes, ready, kind, reason, check.span);
    }

    /// An object that no phase applies comes from one of the unit's charts that could not be rendered
    /// in full, or else is needed from whatever makes it.
    fn await_unseen(
        &self,
        assembly: &mut Assembly,
        check: &Check<'_>,
        namespace: Option<&str>,
        has_namesake: bool,
    ) {
        let mut is_from_chart = false;
        for release in &self.unrendered {
            if namespace.is_none_or(|namespace| namespace == release.release_namespace()) {
                self.gate(assembly, check, assembly.graph.events(release.phase).ready);
                is_from_chart = true;
            }
        }
        if is_from_chart || check.is_unknown() {
            return;
        }
        let is_ambiguous = self
            .catalog
            .is_namesake_of_built_in(check.group, check.kind)
            || (has_namesake && !self.catalog.is_built_in(check.group, check.kind));
        let wanted = if is_ambiguous {
            Resource::object(
                &format!("{}.{}", check.kind, check.group),
                namespace,
                check.name,
            )
        } else {
            Resource::object(check.kind, namespace, check.name)
        };
        let phase = self.unit.phase;
        let implied = self.may_appear_unseen(check, namespace);
        if implied {
            let reason = format!(
                "{wanted}, whose health it checks, may come from a controller or from what was not read"
            );
            assembly.graph.doubt(phase, reason, check.span);
        }
        let resource = assembly.resource(self.cluster, wanted);
        let events = assembly.graph.events(phase);
        let policy = retries::in_order("the health check waits for it");
        let need = Need::new(
            phase,
            resource,
            events.applied,
            events.ready,
            policy,
            check.span,
        );
        assembly.graph.insert_need(Need {
            implied,
            ..need.by("its healthChecks")
        });
    }

    fn may_appear_unseen(&self, check: &Check<'_>, namespace: Option<&str>) -> bool {
        let is_fluxs_own = match check.kind {
            "CustomResourceDefinition" => check.name.contains(".fluxcd."),
            "Deployment" => {
                namespace == Some(HOME_NAMESPACE) && check.name.ends_with("-controller")
            }
            _ => false,
        };
        let place = (self.cluster, namespace.unwrap_or_default().into());
        is_fluxs_own
            || self.applies_custom_kinds
            || DERIVED_KINDS.contains(&check.kind)
            || self.survey.partly_read.contains(&self.unit.cluster)
            || self.survey.with_makers.contains(&place)
    }
}
