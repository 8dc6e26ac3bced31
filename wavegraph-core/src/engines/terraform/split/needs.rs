//! What a state's blocks need of each other in a cluster, such as a namespace that is only named.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use wavegraph_graph::UnitOrder;
use wavegraph_graph::events::{ObjectId, PhaseIndex};

use super::environments::Constraint;
use crate::analysis::Analysis;
use crate::engines::terraform::State;

/// A weak constraint for each need that one other block of `state` meets.
pub(super) fn in_cluster(analysis: &Analysis, phase: PhaseIndex, state: &State) -> Vec<Constraint> {
    let graph = analysis.graph();
    // A release is known by its block, so not in a module that is called twice.
    let mut by_header = FxHashMap::default();
    for item in state.managed() {
        by_header
            .entry(state.outline.declaration(item).header)
            .and_modify(|only| *only = None)
            .or_insert(Some(item));
    }
    let address_of = |object: Option<ObjectId>| {
        let placed = analysis.assembly.object(object?);
        let holder = graph.phase(placed.phase);
        if placed.phase == phase {
            return Some(analysis.assembly.step(placed.step).rules.label.to_string());
        }
        let item = by_header
            .get(&holder.span)
            .filter(|_| holder.parent == Some(phase));
        Some(state.outline.address((*item?)?))
    };
    let mut constraints = Vec::new();
    for need in graph.needs().iter().filter(|need| !need.implied) {
        let Some(to) = address_of(need.object) else {
            continue;
        };
        let provisions = graph.provisions(need.resource).iter();
        let mut makers: BTreeSet<String> =
            provisions.filter_map(|it| address_of(it.object)).collect();
        if let Some(from) = makers
            .pop_first()
            .filter(|it| makers.is_empty() && *it != to)
        {
            constraints.push(Constraint {
                from,
                to,
                order: UnitOrder::Weak,
                is_supposed: false,
                reason: format!("it needs {} from it", graph.resource(need.resource)),
                span: analysis.local_span(need.span, Some(need.phase)),
            });
        }
    }
    constraints
}
