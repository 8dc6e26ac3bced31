//! What follows from a hand-built graph as a whole: the gates of its waves, and where patterns reach.
//! Neither can be added piece by piece, since users may add things in any order.

use std::collections::BTreeMap;

use super::Graph;
use crate::events::{EventGraph, EventId, GateKind, PhaseIndex};

/// Siblings by wave.
type Waves = BTreeMap<i64, Vec<PhaseIndex>>;

/// A copy of the graph's events with all that follows from them, or `None` if nothing does.
pub(super) fn complete(graph: &Graph) -> Option<EventGraph> {
    let families = families_with_waves(graph);
    let shares = !graph.events.twins_outside_clusters().is_empty();
    if families.is_empty() && !shares && !graph.events.has_patterns() {
        return None;
    }
    let mut events = graph.events.clone();
    if shares {
        events.share_with_clusters();
    }
    events.spread_patterns();
    if !families.is_empty() {
        let done = add_events_for_whole_trees(&mut events);
        for waves in &families {
            add_wave_gates(&mut events, waves, &done);
        }
    }
    Some(events)
}

/// The hand-built siblings that lie in more than one wave. Engines have added their own waves' gates.
fn families_with_waves(graph: &Graph) -> Vec<Waves> {
    if graph.phases.iter().all(|phase| phase.wave.is_none()) {
        return Vec::new();
    }
    let mut families: BTreeMap<Option<PhaseIndex>, Waves> = BTreeMap::new();
    for phase in graph
        .events
        .phase_ids()
        .filter(|phase| graph.by_hand[phase.index()].is_some())
    {
        let node = graph.events.phase(phase);
        let waves = families.entry(node.parent).or_default();
        waves.entry(node.wave.unwrap_or(0)).or_default().push(phase);
    }
    families
        .into_values()
        .filter(|waves| waves.len() > 1)
        .collect()
}

/// For each phase, an event that happens once it and all that it creates are ready.
fn add_events_for_whole_trees(events: &mut EventGraph) -> Vec<EventId> {
    let done: Vec<EventId> = events
        .phase_ids()
        .map(|phase| events.add_event(phase))
        .collect();
    for phase in events.phase_ids() {
        events.follow(events.events(phase).ready, done[phase.index()]);
        if let Some(parent) = events.phase(phase).parent {
            events.follow(done[phase.index()], done[parent.index()]);
        }
    }
    done
}

/// One event stands between two waves, so that they take a gate for each phase and not for each pair.
fn add_wave_gates(events: &mut EventGraph, waves: &Waves, done: &[EventId]) {
    for ((earlier, before), (later, after)) in waves.iter().zip(waves.iter().skip(1)) {
        let boundary = events.add_event(after[0]);
        for phase in before {
            events.follow(done[phase.index()], boundary);
        }
        let reason = format!("is in wave {later}, which waits for wave {earlier}");
        for &phase in after {
            let node = events.phase(phase);
            events.add_gate(
                boundary,
                node.events.started,
                GateKind::Awaits,
                &reason,
                node.span,
            );
        }
    }
}
