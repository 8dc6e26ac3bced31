//! Objects that live in a namespace and are given none.

use indexmap::IndexMap;
use wavegraph_graph::events::PhaseIndex;
use wavegraph_render::catalog::Catalog;
use wavegraph_source::manifest::Delivery;

use super::{Judged, Kinds, describe};
use crate::engines::{Assembly, Diagnostic, DiagnosticKind, Placed};

/// One refusal for each phase that has such objects, under an engine without a default namespace.
pub(super) fn report_missing(
    catalog: &Catalog,
    assembly: &mut Assembly,
    kinds: &Kinds,
    judged: &Judged,
) {
    // What was not read may be a component that sets the namespace, here or in the phase's definition.
    let unread = assembly.phases_with(DiagnosticKind::Unread);
    let mut homeless: IndexMap<PhaseIndex, Vec<&Placed>> = IndexMap::new();
    for placed in assembly.placed.iter().filter(|it| it.namespace.is_empty()) {
        let object = &placed.object;
        // The catalog does not say whether a chart's real object names its namespace.
        let is_seen_whole = || {
            object.cataloged.is_none()
                && assembly
                    .graph
                    .lineage(placed.phase)
                    .all(|phase| !unread.contains(&phase))
        };
        if assembly
            .without_default_namespace
            .contains_key(&placed.phase)
            && judged.includes(placed)
            && object.delivery != Delivery::RunTime
            && !object.is_optional()
            && kinds.is_namespaced(catalog, object) == Some(true)
            && is_seen_whole()
        {
            homeless.entry(placed.phase).or_default().push(placed);
        }
    }
    let mut refusals = Vec::new();
    for (phase, objects) in homeless {
        let others = match objects.len() - 1 {
            0 => String::new(),
            1 => " and 1 other object".into(),
            many => format!(" and {many} other objects"),
        };
        let message = format!(
            "{} gives {}{others} no namespace, so every attempt is refused",
            assembly.graph.phase(phase).name,
            describe(objects[0])
        );
        let refusal = Diagnostic::new(
            DiagnosticKind::Refused,
            phase,
            message,
            objects[0].object.name_span(),
        );
        refusals.push(refusal.help(assembly.without_default_namespace[&phase]));
    }
    assembly.diagnostics.extend(refusals);
}
