//! Needs that are met in a workable order, though no gate says so.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use wavegraph_graph::ResourceKind;
use wavegraph_graph::events::{Need, ObjectId, PhaseIndex, ResourceId};
use wavegraph_source::Span;
use wavegraph_source::manifest::Delivery;

use crate::engines::{Assembly, StepId};

/// Excuses such needs, from `first_need` on. They can still be blocked.
pub(super) fn apply(assembly: &mut Assembly, first_need: usize) {
    let suppliers = Suppliers::of(assembly);
    for id in assembly.graph.need_ids().skip(first_need) {
        let need = assembly.graph.need(id);
        if assembly.graph.resource(need.resource).kind() == ResourceKind::Webhook {
            continue;
        }
        let excuse = suppliers
            .own_provision(assembly, need)
            .or_else(|| suppliers.provision_beside_its_creation(assembly, need));
        if let Some(Excuse { reason, span }) = excuse {
            assembly.graph.excuse(id, SmolStr::new_static(reason), span);
        }
    }
}

struct Excuse {
    reason: &'static str,
    /// The provision.
    span: Span,
}

#[derive(Default)]
struct Suppliers {
    /// Where a phase provides a resource.
    phases: FxHashMap<(ResourceId, PhaseIndex), Span>,
    /// The first object of a step that provides the resource by merely being applied.
    steps: FxHashMap<(ResourceId, StepId), ObjectId>,
}

impl Suppliers {
    fn of(assembly: &Assembly) -> Suppliers {
        let (graph, mut suppliers) = (&assembly.graph, Suppliers::default());
        for resource in graph.resource_ids() {
            for given in graph.provisions(resource) {
                suppliers
                    .phases
                    .entry((resource, graph.phase_of(given.event)))
                    .or_insert(given.span);
                if let Some(id) = given
                    .object
                    .filter(|&id| assembly.object(id).exists == given.event)
                    && assembly.object(id).object.delivery != Delivery::RunTime
                {
                    let earliest = suppliers
                        .steps
                        .entry((resource, assembly.object(id).step))
                        .or_insert(id);
                    *earliest = id.min(*earliest);
                }
            }
        }
        suppliers
    }

    /// A pod waits for its phase's Secret, and a step applies a namespace before what goes in it.
    fn own_provision(&self, assembly: &Assembly, need: &Need) -> Option<Excuse> {
        let id = need.object?;
        let placed = assembly.object(id);
        if need.holds == placed.ready {
            let span = *self.phases.get(&(need.resource, need.phase))?;
            return Some(Excuse {
                reason: "its own phase provides it, and Kubernetes keeps trying until then",
                span,
            });
        }
        let earliest = *self.steps.get(&(need.resource, placed.step))?;
        (need.holds == placed.exists && earliest < id).then(|| Excuse {
            reason: "the same step applies it first",
            span: assembly.object(earliest).object.name_span(),
        })
    }

    /// What one step applies together with an Application is there long before that has rendered.
    fn provision_beside_its_creation(&self, assembly: &Assembly, need: &Need) -> Option<Excuse> {
        let mut creators = assembly
            .graph
            .lineage(need.phase)
            .filter_map(|phase| assembly.creator(phase));
        let provider = creators.find_map(|creator| {
            self.steps
                .get(&(need.resource, assembly.object(creator).step))
        })?;
        Some(Excuse {
            reason: "the step that creates this phase applies it too",
            span: assembly.object(*provider).object.name_span(),
        })
    }
}
