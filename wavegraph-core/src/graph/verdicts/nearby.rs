//! A shortcut for large graphs. Most loops are a need and the gates of a few related phases, and a
//! short search from both ends finds those without looking at the thousands of phases beside them.

use std::collections::hash_map::Entry;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::hops::phase_held_at;
use super::run::Run;
use super::{Cause, Loop};
use crate::graph::{EventId, GateId, NeedId, PhaseId};

/// The most events visited from either end of one loop.
const REACH: usize = 512;
/// An event with more gates than this is followed only along its first, which is its step's own.
const WIDE: usize = 32;
/// The most events visited in all to count the phases behind loops.
const COUNTING_BUDGET: usize = 5_000_000;

type Waits = Vec<(EventId, Cause)>;

/// Loops in which gates alone keep a need from all its providers, with the needs to assume met.
pub(super) fn loops(run: &Run<'_>) -> Vec<(Loop, Vec<NeedId>)> {
    let graph = run.graph;
    let mut faults: IndexMap<_, (Waits, EventId, Vec<NeedId>)> = IndexMap::new();
    for id in graph.need_ids().filter(|&need| run.is_unmet(need)) {
        let need = graph.need(id);
        let provisions = graph.provisions(need.resource);
        let loops = provisions
            .iter()
            .take(WIDE)
            .map_while(|given| way_between(run, id, given.event));
        let loops: Vec<_> = loops.collect();
        if let Some((waits, meeting)) = loops
            .iter()
            .min_by_key(|(waits, _)| waits.len())
            .filter(|_| loops.len() == provisions.len())
        {
            faults
                .entry((need.phase, need.resource))
                .or_insert_with(|| (waits.clone(), *meeting, Vec::new()))
                .2
                .push(id);
        }
    }
    let mut behind: FxHashMap<EventId, FxHashSet<PhaseId>> = FxHashMap::default();
    let mut budget = COUNTING_BUDGET;
    let describe = |(waits, meeting, needs): (Waits, EventId, Vec<NeedId>)| {
        let behind = behind
            .entry(meeting)
            .or_insert_with(|| phases_behind(run, meeting, &mut budget));
        (Loop::of(graph, &waits, behind), needs)
    };
    faults.into_values().map(describe).collect()
}

/// The loop from a need through one provider, and the event at which the two searches met.
fn way_between(run: &Run<'_>, need: NeedId, provider: EventId) -> Option<(Waits, EventId)> {
    let (graph, holds) = (run.graph, run.graph.need(need).holds);
    let awaited = search(
        run,
        provider,
        |event| &run.index.gates_into[event.index()],
        |gate| graph.gate(gate).before,
    );
    let waiting = search(
        run,
        holds,
        |event| &run.index.gates_from[event.index()],
        |gate| graph.gate(gate).after,
    );
    let meeting = waiting
        .order
        .iter()
        .copied()
        .find(|event| awaited.via.contains_key(event))?;
    let mut gates: Vec<_> = std::iter::successors(awaited.via[&meeting], |&gate| {
        awaited.via[&graph.gate(gate).after]
    })
    .collect();
    gates.reverse();
    gates.extend(std::iter::successors(waiting.via[&meeting], |&gate| {
        waiting.via[&graph.gate(gate).before]
    }));
    let gates = gates
        .into_iter()
        .map(|gate| (graph.gate(gate).after, Cause::Gate(gate)));
    Some((
        [(holds, Cause::Need(need))]
            .into_iter()
            .chain(gates)
            .collect(),
        meeting,
    ))
}

struct Search {
    /// Nearest first.
    order: Vec<EventId>,
    via: FxHashMap<EventId, Option<GateId>>,
}

/// The stuck events that gates lead to from `start`, within its phase and that phase's ancestors.
fn search<'a>(
    run: &Run<'_>,
    start: EventId,
    gates: impl Fn(EventId) -> &'a [GateId],
    other_end: impl Fn(GateId) -> EventId,
) -> Search {
    let lineage: Vec<_> = run.graph.lineage(run.graph.phase_of(start)).collect();
    let mut search = Search {
        order: vec![start],
        via: [(start, None)].into_iter().collect(),
    };
    let mut next = 0;
    while let Some(&event) = search.order.get(next).filter(|_| next < REACH) {
        let all = gates(event);
        for &gate in if all.len() > WIDE { &all[..1] } else { all } {
            let other = other_end(gate);
            let is_near = run.counts_gate(gate)
                && run.is_stuck(other)
                && lineage.contains(&run.graph.phase_of(other));
            if is_near && let Entry::Vacant(unseen) = search.via.entry(other) {
                unseen.insert(Some(gate));
                search.order.push(other);
            }
        }
        next += 1;
    }
    search
}

fn phases_behind(run: &Run<'_>, start: EventId, budget: &mut usize) -> FxHashSet<PhaseId> {
    let mut phases = FxHashSet::default();
    if *budget == 0 {
        return phases;
    }
    let mut seen = vec![false; run.graph.event_count()];
    let mut open = vec![start];
    *budget = budget.saturating_sub(seen.len() / 64);
    while let Some(event) = open.pop() {
        if !std::mem::replace(&mut seen[event.index()], true) {
            *budget = budget.saturating_sub(1);
            phases.extend(phase_held_at(run.graph, event));
            open.extend(
                run.index.gates_from[event.index()]
                    .iter()
                    .map(|&gate| run.graph.gate(gate).after),
            );
        }
    }
    phases
}
