//! Needs that are met in a workable order, though no gate says so.

use rustc_hash::{FxHashMap, FxHashSet};
use wavegraph_source::manifest::Delivery;

use crate::engines::{Assembly, StepId};
use crate::graph::{Need, ObjectId, PhaseId, ResourceId, ResourceKind, RetryPolicy};

/// Marks such needs as harmless when late. They can still be blocked.
pub(super) fn apply(assembly: &mut Assembly, first_need: usize) {
    let suppliers = Suppliers::of(assembly);
    let is_excused = |need: &Need| {
        assembly.graph.resource(need.resource).kind != ResourceKind::Webhook
            && (suppliers.is_its_own(assembly, need)
                || suppliers.comes_with_its_creation(assembly, need))
    };
    let needs = assembly.graph.need_ids().skip(first_need);
    let excused: Vec<_> = needs
        .filter(|&need| is_excused(assembly.graph.need(need)))
        .collect();
    for need in excused {
        assembly.graph.need_mut(need).retry_policy = RetryPolicy::HARMLESS;
    }
}

#[derive(Default)]
struct Suppliers {
    phases: FxHashSet<(ResourceId, PhaseId)>,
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
                    .insert((resource, graph.phase_of(given.event)));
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
    fn is_its_own(&self, assembly: &Assembly, need: &Need) -> bool {
        let Some(id) = need.object else { return false };
        let placed = assembly.object(id);
        if need.holds == placed.ready {
            return self.phases.contains(&(need.resource, need.phase));
        }
        need.holds == placed.exists
            && self
                .steps
                .get(&(need.resource, placed.step))
                .is_some_and(|&earliest| earliest < id)
    }

    /// What one step applies together with an Application is there long before that has rendered.
    fn comes_with_its_creation(&self, assembly: &Assembly, need: &Need) -> bool {
        let mut creators = assembly
            .graph
            .lineage(need.phase)
            .filter_map(|phase| assembly.creator(phase));
        creators.any(|creator| {
            self.steps
                .contains_key(&(need.resource, assembly.object(creator).step))
        })
    }
}
