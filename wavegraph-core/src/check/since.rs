//! What a change introduced.

use rustc_hash::FxHashMap;
use wavegraph_graph::Outcome;
use wavegraph_graph::events::{EventGraph, PhaseIndex};

use super::{Age, Fault};
use crate::analysis::Analysis;

/// What makes a fault the same one in another revision: its rule, phase and need, never its place.
pub(crate) fn identity(graph: &EventGraph, fault: &Fault) -> String {
    // Phases of one name are numbered in the order read, which a moved line can change.
    let id = |phase: PhaseIndex| graph.phase(phase).id.split('#').next().unwrap_or_default();
    let phase = fault.phase.map(id).unwrap_or_default();
    let subject = match &fault.need {
        Some(need) => format!("{phase}\n{need}"),
        // Any member may be blamed for a loop of declared order.
        None if !fault.cycle.is_empty() => {
            let mut members: Vec<_> = fault.cycle.iter().map(|hop| id(hop.from)).collect();
            members.sort_unstable();
            members.join("\n")
        }
        // Numbers in a message are lines, waves and counts.
        None => format!(
            "{phase}\n{}",
            fault
                .message
                .replace(|digit: char| digit.is_ascii_digit(), "")
        ),
    };
    format!("{}\n{subject}", fault.rule)
}

/// Marks the faults that `before` has too. One that has become graver is new, as is one more of a kind.
pub(crate) fn mark_old(now: &mut Analysis, before: &Analysis) {
    let mut known: FxHashMap<String, Vec<(Outcome, &str)>> = FxHashMap::default();
    for fault in &before.faults {
        known
            .entry(identity(before.graph(), fault))
            .or_default()
            .push((fault.outcome, &fault.message));
    }
    let graph = &now.assembly.graph;
    // Unchanged messages pair up first, so that of two alike the new one is what remains.
    for exactly in [true, false] {
        for fault in now.faults.iter_mut().filter(|it| it.age == Age::New) {
            let Some(alike) = known.get_mut(&identity(graph, fault)) else {
                continue;
            };
            let is_same = |&(outcome, message): &(Outcome, &str)| {
                outcome <= fault.outcome && (!exactly || message == fault.message)
            };
            if let Some(index) = alike.iter().rposition(is_same) {
                alike.remove(index);
                fault.age = Age::Old;
            }
        }
    }
}
