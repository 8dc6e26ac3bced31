//! What `kubectl wait` and its like wait for.

use wavegraph_graph::events::{ClusterId, EventId, GateKind, ObjectId};
use wavegraph_procedures::{Wait, has_hole};
use wavegraph_source::Span;

use crate::engines::{Assembly, Placed};

const POD_MAKERS: [&str; 3] = ["DaemonSet", "Deployment", "StatefulSet"];

/// A wait whose objects are known only once every phase is.
pub(super) struct Pending {
    pub(super) wait: Wait,
    pub(super) cluster: ClusterId,
    /// When the command returns.
    pub(super) end: EventId,
    /// How many objects had been placed before it.
    pub(super) earlier_objects: usize,
    /// How many of those the same wait has been through before.
    pub(super) awaited_objects: usize,
    /// All before it was read, so an object that only comes later is really the one meant.
    pub(super) may_be_for_later: bool,
    pub(super) span: Span,
}

impl Pending {
    pub(super) fn add_gates(&self, assembly: &mut Assembly) {
        for id in self.objects(assembly) {
            let placed = assembly.object(id);
            let event = match self.wait.is_for_existence {
                true => placed.exists,
                false => placed.ready,
            };
            let reason = format!(
                "waits for the {} {}",
                placed.object.kind(),
                placed.object.name()
            );
            let graph = &mut assembly.graph;
            let kind = match graph.phase_of(event) == graph.phase_of(self.end) {
                true => GateKind::Inside,
                false => GateKind::Declared,
            };
            graph.add_gate(event, self.end, kind, reason, self.span);
        }
    }

    fn objects(&self, assembly: &Assembly) -> Vec<ObjectId> {
        let namespace = self.wait.namespace.as_deref().filter(|it| !has_hole(it));
        let is_earlier = |id: &ObjectId| id.index() < self.earlier_objects;
        let Some(name) = self.wait.name.as_deref() else {
            // A selector is not evaluated: it is taken to mean all that its own phase has applied so far.
            let phase = assembly.graph.phase_of(self.end);
            let is_meant = |placed: &Placed| {
                let kind = placed.object.kind();
                placed.phase == phase
                    && namespace.is_none_or(|it| placed.namespace == it)
                    && (kind == self.wait.kind
                        || self.wait.kind == "Pod" && POD_MAKERS.contains(&kind))
            };
            let earlier = (self.awaited_objects..self.earlier_objects).map(ObjectId::new);
            return earlier
                .filter(|&id| is_meant(assembly.object(id)))
                .collect();
        };
        let named: Vec<ObjectId> = assembly
            .find(self.cluster, &self.wait.kind, namespace, name)
            .collect();
        // Of several copies, any one would end the wait, and a gate cannot say that.
        match named.as_slice() {
            [first, ..] if is_earlier(first) => vec![*first],
            [only] if self.may_be_for_later => vec![*only],
            _ => Vec::new(),
        }
    }
}
