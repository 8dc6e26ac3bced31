//! The `dependsOn` between units of one kind.
//!
//! It follows `checkDependencies` in kustomize-controller's
//! `internal/controller/kustomization_controller.go` and helm-controller's
//! `internal/controller/helmrelease_controller.go`.

use wavegraph_graph::events::{ClusterId, EventId, GateKind, Need};
use wavegraph_graph::{Resource, did_you_mean};
use wavegraph_render::substitute::is_unknown;
use wavegraph_source::Span;

use super::model::Dependency;
use super::sources::Reference;
use super::{Unit, Units};
use crate::engines::{Assembly, Context, Diagnostic, DiagnosticKind, retries};

impl Units {
    /// Gates a unit on its `dependsOn`, which can only name units of its own kind. `may_be_unread`
    /// tells whether content that was not read could create a unit in a namespace.
    pub(crate) fn add_dependencies(
        &self,
        context: &Context,
        assembly: &mut Assembly,
        unit: &Unit,
        may_be_unread: impl Fn(ClusterId, &str) -> bool,
    ) {
        let started = assembly.graph.events(unit.phase).started;
        for entry in unit.common().depends_on().iter() {
            let wanted = Reference {
                kind: unit.object.kind().into(),
                ..unit.reference(entry.node, "")
            };
            if let Some(target) = self.named(unit.cluster, &wanted) {
                let met = met_at(assembly, entry, target);
                let reason = format!("depends on {}", wanted.name);
                assembly
                    .graph
                    .add_gate(met, started, GateKind::Declared, reason, wanted.span);
            } else if wanted.is_unknown() {
                let reason = format!(
                    "it depends on {}, whose name is not known here",
                    wanted.name
                );
                assembly.blind_spot(unit.phase, reason, wanted.span);
            } else if may_be_unread(unit.cluster, &wanted.namespace)
                || self.may_be_called(unit, &wanted)
                || is_configured_as_present(context, &wanted)
            {
                wait_for_resource(assembly, unit, wanted.resource(), wanted.span);
            } else {
                let message = format!(
                    "{} depends on {}, which does not exist",
                    unit.name(),
                    wanted.resource()
                );
                let diagnostic =
                    Diagnostic::new(DiagnosticKind::Missing, unit.phase, message, wanted.span)
                        .need(wanted.resource())
                        .help(self.advice(unit, &wanted));
                assembly.diagnostic(diagnostic);
            }
        }
    }

    /// Whether a unit whose name or namespace is unknown could be the one wanted.
    pub(super) fn may_be_called(&self, asker: &Unit, wanted: &Reference) -> bool {
        self.iter().any(|unit| {
            unit.cluster == asker.cluster
                && unit.object.kind() == wanted.kind
                && could_be(unit.name(), &wanted.name)
                && could_be(&unit.namespace, &wanted.namespace)
        })
    }

    /// What the author of a dependency that does not exist may have meant.
    fn advice(&self, unit: &Unit, wanted: &Reference) -> String {
        let name = &wanted.name;
        let (same_kind, other_kinds): (Vec<&Unit>, Vec<&Unit>) = self
            .iter()
            .filter(|other| other.cluster == unit.cluster && other.phase != unit.phase)
            .partition(|other| other.kind == unit.kind);
        if let Some(other) = same_kind.iter().find(|other| other.name() == wanted.name) {
            let namespace = &other.namespace;
            format!("{name} is in another namespace: set `namespace: {namespace}` on this entry")
        } else if let Some(other) = other_kinds.iter().find(|other| other.name() == wanted.name) {
            let kind = unit.kind;
            format!(
                "{name} is a {}, and a {kind} can only depend on a {kind}",
                other.kind
            )
        } else {
            let suggestion = did_you_mean(name, same_kind.into_iter().map(Unit::name));
            format!("it waits for ever; correct or remove the entry{suggestion}")
        }
    }
}

/// When a dependency on `target` is met. An expression replaces the test for Ready, and one that does
/// not look at the status may pass as soon as the target exists.
fn met_at(assembly: &Assembly, entry: Dependency<'_>, target: &Unit) -> EventId {
    let events = assembly.graph.events(target.phase);
    if entry
        .ready_expr()
        .is_none_or(|test| test.contains("status"))
    {
        return events.ready;
    }
    target
        .placed
        .map_or(events.started, |id| assembly.object(id).exists)
}

/// Holds a unit back until something provides an object that its `dependsOn` names.
pub(super) fn wait_for_resource(
    assembly: &mut Assembly,
    unit: &Unit,
    wanted: Resource,
    span: Span,
) {
    let started = assembly.graph.events(unit.phase).started;
    let resource = assembly.resource(unit.cluster, wanted);
    let retry_policy = retries::in_order("Flux waits for what `dependsOn` names");
    let need = Need::new(unit.phase, resource, started, started, retry_policy, span);
    assembly.graph.insert_need(need.by("its dependsOn"));
}

fn could_be(written: &str, wanted: &str) -> bool {
    written == wanted || written.is_empty() || is_unknown(written)
}

/// Whether the config's `present` lists it, with its namespace or without.
fn is_configured_as_present(context: &Context, wanted: &Reference) -> bool {
    let with_namespace = wanted.resource();
    let without_namespace = Resource::object(&wanted.kind, None, &wanted.name);
    context.config.present.iter().any(|text| {
        let present = Resource::from_text(text);
        present.covers(&with_namespace) || present.covers(&without_namespace)
    })
}
