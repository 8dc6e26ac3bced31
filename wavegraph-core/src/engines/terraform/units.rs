//! A state's blocks as units of the graph: references are weak edges, and hazards strict ones.

use smol_str::{SmolStr, format_smolstr};
use wavegraph_graph::UnitOrder;
use wavegraph_graph::events::{Unit, UnitEdge, Units};

use super::{Cause, Hazard, State};

/// The reason of the edge from a resource to a lookup of it.
pub(super) const LOOKS_UP: &str = "it looks it up while planning";

/// The units are numbered as the items of the state's outline.
pub(super) fn of(state: &State) -> Units {
    let outline = &state.outline;
    let mut units = Units::default();
    for (id, item) in outline.items.iter().enumerate() {
        units.add(Unit {
            address: outline.address(id).into(),
            is_managed: outline.is_managed(id),
            span: outline.declaration(id).header,
        });
        units.edges.extend(item.needs.iter().map(|need| UnitEdge {
            first: need.on,
            then: id,
            order: UnitOrder::Weak,
            reason: SmolStr::new_static("it refers to it"),
            span: need.span,
        }));
    }
    for hazard in &state.hazards {
        add_strict_edges(&mut units, state, hazard);
    }
    units
}

fn add_strict_edges(units: &mut Units, state: &State, hazard: &Hazard) {
    let reason = match &hazard.cause {
        Cause::Provider { block, setting, .. } => {
            let provider = &state.outline.declaration(*block).type_name;
            match hazard.makers.len() {
                1 => format_smolstr!("its {provider} provider takes `{setting}` from it"),
                // The others may feed other settings.
                _ => format_smolstr!("its {provider} provider is configured from it"),
            }
        }
        Cause::Kind(kind) => format_smolstr!("its plan needs the {kind} CRD from it"),
        Cause::Repetition(setting) => format_smolstr!("its `{setting}` is unknown until then"),
        Cause::Lookup | Cause::EmptyLookup => SmolStr::new_static(LOOKS_UP),
    };
    let blocked = hazard.blocked_users().len();
    for &first in &hazard.makers {
        for (rank, &then) in hazard.users.iter().enumerate() {
            let order = if rank < blocked {
                UnitOrder::Strict
            } else {
                UnitOrder::Fragile
            };
            units.edges.push(UnitEdge {
                first,
                then,
                order,
                reason: reason.clone(),
                span: hazard.span,
            });
        }
    }
}
