//! Where a procedure and an engine apply the same things. What the procedure applied first counts, and
//! the engine only adopts it.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use wavegraph_graph::events::{EventId, ObjectId, PhaseIndex};
use wavegraph_graph::{Attempts, PhaseKind, ResourceKind};

use super::Segment;
use crate::engines::Assembly;

/// A command whose failure does not stop its script, which has no `set -e`.
pub(super) struct Unchecked {
    /// The numbers of its objects.
    pub(super) objects: Range<usize>,
    /// What the next command follows.
    pub(super) end: EventId,
}

/// An engine's phase that applies the same object again.
fn adopter(assembly: &Assembly, id: ObjectId) -> Option<PhaseIndex> {
    let placed = assembly.object(id);
    let object = &placed.object;
    let copies = assembly.find(placed.cluster, object.kind(), None, object.name());
    let mut copies = copies.map(|copy| assembly.object(copy));
    let copy = copies.find(|copy| {
        let namespaces = [&placed.namespace, &copy.namespace];
        copy.phase != placed.phase
            && assembly.graph.phase(copy.phase).kind != PhaseKind::Script
            && (namespaces[0] == namespaces[1] || namespaces.iter().any(|it| it.is_empty()))
    });
    copy.map(|copy| copy.phase)
}

/// A script that goes on after a failure loses only the objects that nothing applies again. So those
/// alone must be in before its next command.
pub(super) fn hold_for_orphans(assembly: &mut Assembly, commands: &[Unchecked]) {
    for command in commands {
        for id in command.objects.clone().map(ObjectId::new) {
            if adopter(assembly, id).is_none() {
                let exists = assembly.object(id).exists;
                assembly.graph.follow(exists, command.end);
            }
        }
    }
}

/// It does no lasting harm if a command misses an object that an engine applies again.
pub(super) fn excuse_adopted(
    assembly: &mut Assembly,
    segments: &FxHashMap<PhaseIndex, Segment>,
    commands: &[Unchecked],
) {
    let is_unchecked = |id: ObjectId| commands.iter().any(|it| it.objects.contains(&id.index()));
    for id in assembly.graph.need_ids() {
        let need = assembly.graph.need(id);
        // Any other failure stops the procedure.
        if segments.contains_key(&need.phase)
            && (need.retry_policy.attempts() == Attempts::GoesOn
                || need.object.is_some_and(is_unchecked))
            && let Some(adopter) = need.object.and_then(|object| adopter(assembly, object))
        {
            let adopter = assembly.graph.phase(adopter);
            let (reason, span) = (format!("{} applies it again", adopter.name), adopter.span);
            assembly.graph.excuse(id, reason, span);
        }
    }
}

/// Excuses the needs of what the `early` events provide, except those of commands that come no later.
pub(super) fn excuse_early(
    assembly: &mut Assembly,
    early: &FxHashMap<EventId, Arc<str>>,
    segments: &FxHashMap<PhaseIndex, Segment>,
) {
    if early.is_empty() {
        return;
    }
    let graph = &mut assembly.graph;
    let mut by_resource = Vec::new();
    for resource in graph.resource_ids() {
        let mut provisions = graph.provisions(resource).iter();
        by_resource.push(provisions.find_map(|it| Some((early.get(&it.event)?, *it))));
    }
    for id in graph.need_ids() {
        let need = graph.need(id);
        let is_of_command = early.contains_key(&need.holds) || segments.contains_key(&need.phase);
        // A procedure's events are numbered in its order.
        let comes_first = |event: EventId| {
            let is_applied = graph.resource(need.resource).kind() != ResourceKind::Webhook;
            !is_of_command || is_applied && event < need.attempt
        };
        if let Some((reason, given)) = by_resource[need.resource.index()]
            && comes_first(given.event)
        {
            graph.excuse(id, &**reason, given.span);
        }
    }
}
