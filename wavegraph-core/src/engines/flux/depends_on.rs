//! The `dependsOn` between units of one kind.
//!
//! It follows `checkDependencies` in kustomize-controller's
//! `internal/controller/kustomization_controller.go` and helm-controller's
//! `internal/controller/helmrelease_controller.go`.

use wavegraph_graph::Resource;
use wavegraph_graph::events::{EventId, GateKind, Need};
use wavegraph_source::Span;

use super::absent::{Absent, Wait, settle_all};
use super::model::Dependency;
use super::sources::Reference;
use super::{Unit, Units};
use crate::engines::{Assembly, Context, retries};

impl Units {
    /// Gates the units of another controller on their `dependsOn`, and judges the targets that are absent.
    pub(crate) fn add_dependencies(&self, context: &Context, assembly: &mut Assembly) {
        let mut absent = Vec::new();
        for unit in self.iter() {
            absent.extend(self.gate_on_dependencies(assembly, unit));
        }
        settle_all(context, assembly, self, &absent);
    }

    /// Gates a unit on its `dependsOn`, which can only name units of its own kind, and returns the
    /// targets that were not found.
    pub(super) fn gate_on_dependencies<'a>(
        &self,
        assembly: &mut Assembly,
        unit: &'a Unit,
    ) -> Vec<Absent<'a>> {
        let started = assembly.graph.events(unit.phase).started;
        let mut absent = Vec::new();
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
            } else {
                absent.push(Absent {
                    waiter: unit,
                    wait: Wait::Dependency,
                    cluster: unit.cluster,
                    wanted,
                });
            }
        }
        absent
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
