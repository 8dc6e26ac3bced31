//! A shortcut for large tangles, by bidirectional breadth-first search.
//!
//! Most cycles are one need and the gates of a few related phases. A short search from both ends of the
//! need finds those without looking at the thousands of phases beside them.

use std::collections::hash_map::Entry;
use std::iter::successors;

use indexmap::IndexMap;
use petgraph::Direction::{self, Incoming, Outgoing};
use rustc_hash::FxHashMap;

use super::Cycle;
use super::cycle::Waiting;
use super::run::{Blame, Run};
use crate::digraph::Digraph;
use crate::events::{EventId, GateId, NeedId, Provision};
use crate::waits::Cause;

/// The most events visited from either end of one cycle.
const REACH: usize = 512;
/// An event with more gates than this is followed only along its first, which is its step's own.
const WIDE: usize = 32;

/// Cycles in which gates alone keep a need from all its providers.
pub(super) fn root_causes(run: &Run<'_>) -> Vec<Blame> {
    let graph = run.graph;
    let mut faults: IndexMap<_, (Vec<Waiting>, Vec<NeedId>)> = IndexMap::new();
    let gates = graph
        .gates()
        .iter()
        .map(|gate| (gate.before.index(), gate.after.index()));
    let rank = Digraph::new(graph.event_count(), gates).components();
    for id in graph.need_ids().filter(|&need| run.is_unmet(need)) {
        let need = graph.need(id);
        // Gates never lead to a lower rank, which rules out most needs without a search.
        let may_wait = |given: &Provision| rank[given.event.index()] >= rank[need.holds.index()];
        if graph.provisions(need.resource).iter().all(may_wait)
            && let Some(found) = shortest_through_every_provider(run, id)
        {
            let (_, needs) = faults
                .entry((need.phase, need.resource))
                .or_insert((found, Vec::new()));
            needs.push(id);
        }
    }
    let mut blames = Vec::new();
    for (found, needs) in faults.into_values() {
        let cycle = Cycle::of(graph, &found);
        blames.push(Blame { cycle, needs });
    }
    blames
}

/// The shortest cycle, if there is one through each provider.
fn shortest_through_every_provider(run: &Run<'_>, need: NeedId) -> Option<Vec<Waiting>> {
    let provisions = run.graph.provisions(run.graph.need(need).resource);
    if provisions.len() > WIDE {
        return None;
    }
    let cycles: Option<Vec<Vec<Waiting>>> = provisions
        .iter()
        .map(|given| cycle_through(run, need, given.event))
        .collect();
    cycles?.into_iter().min_by_key(Vec::len)
}

fn cycle_through(run: &Run<'_>, need: NeedId, provider: EventId) -> Option<Vec<Waiting>> {
    let graph = run.graph;
    let holds = graph.need(need).holds;
    let awaited = search(run, provider, Incoming);
    let waiting = search(run, holds, Outgoing);
    let meeting = *waiting
        .order
        .iter()
        .find(|event| awaited.via.contains_key(event))?;
    let mut gates: Vec<_> = successors(awaited.via[&meeting], |&gate| {
        awaited.via[&graph.gate(gate).after]
    })
    .collect();
    gates.reverse();
    gates.extend(successors(waiting.via[&meeting], |&gate| {
        waiting.via[&graph.gate(gate).before]
    }));
    let mut waits = vec![Waiting {
        event: holds,
        cause: Cause::Need(need),
    }];
    waits.extend(gates.into_iter().map(|gate| Waiting {
        event: graph.gate(gate).after,
        cause: Cause::Gate(gate),
    }));
    Some(waits)
}

struct Search {
    /// Nearest first.
    order: Vec<EventId>,
    via: FxHashMap<EventId, Option<GateId>>,
}

/// The stuck events that gates lead to from `start`, within its phase and that phase's ancestors.
fn search(run: &Run<'_>, start: EventId, direction: Direction) -> Search {
    let graph = run.graph;
    let lineage: Vec<_> = graph.lineage(graph.phase_of(start)).collect();
    let mut search = Search {
        order: vec![start],
        via: [(start, None)].into_iter().collect(),
    };
    let mut next = 0;
    while next < REACH
        && let Some(&event) = search.order.get(next)
    {
        let is_wide = run.wait_graph.gates(event, direction).nth(WIDE).is_some();
        for gate in run
            .wait_graph
            .gates(event, direction)
            .take(if is_wide { 1 } else { WIDE })
        {
            let other = match direction {
                Incoming => graph.gate(gate).before,
                Outgoing => graph.gate(gate).after,
            };
            let is_near = run.counts_gate(gate)
                && run.is_stuck(other)
                && lineage.contains(&graph.phase_of(other));
            if is_near && let Entry::Vacant(unseen) = search.via.entry(other) {
                unseen.insert(Some(gate));
                search.order.push(other);
            }
        }
        next += 1;
    }
    search
}
