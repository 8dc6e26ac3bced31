//! What a change introduced.

mod lines;
mod order;
mod removals;

pub(crate) use lines::{ChangedLines, Clues};
pub(crate) use order::{OrderChange, Shift, Shifted};
pub(crate) use removals::Removal;
use rustc_hash::FxHashMap;
use wavegraph_graph::events::{EventGraph, PhaseIndex};
use wavegraph_graph::{BlindSpot, Outcome};

use super::{Fault, suppress};
use crate::Error;
use crate::analysis::Analysis;

/// What makes a fault the same one in another revision: its rule, phase and need, never its place.
pub(crate) fn identity(graph: &EventGraph, fault: &Fault) -> String {
    let id = |phase: PhaseIndex| unnumbered(&graph.phase(phase).id);
    let phase = fault.phase.map(id).unwrap_or_default();
    let subject = match &fault.need {
        Some(need) => format!("{phase}\n{need}"),
        // Any member may be blamed for a loop of declared order.
        None if !fault.cycle.is_empty() => {
            let mut members: Vec<_> = fault.cycle.iter().map(|hop| id(hop.from)).collect();
            members.sort_unstable();
            members.join("\n")
        }
        None => format!("{phase}\n{}", without_digits(&fault.message)),
    };
    format!("{}\n{subject}", fault.rule)
}

/// The same for a blind spot. A chart that stays unread is no news when its version moves.
pub(crate) fn spot_identity(spot: &BlindSpot) -> String {
    format!(
        "{}\n{}",
        unnumbered(&spot.phase),
        without_digits(&spot.reason)
    )
}

/// Phases of one name are numbered in the order read, which a moved line can change.
fn unnumbered(id: &str) -> &str {
    id.split('#').next().unwrap_or_default()
}

/// Numbers in a message are lines, waves, versions and counts.
fn without_digits(message: &str) -> String {
    message.replace(|digit: char| digit.is_ascii_digit(), "")
}

/// Adds a fault for each need whose provider is gone since `before`, unless it is suppressed.
pub(crate) fn add_removals(now: &mut Analysis, before: &Analysis) -> Result<(), Error> {
    let found = removals::faults(now, before);
    if !found.is_empty() {
        let mut kept = suppress::apply(now, found)?;
        kept.retain(|fault| fault.removal.is_some());
        now.faults.extend(kept);
    }
    Ok(())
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
        for fault in now.faults.iter_mut().filter(|it| !it.is_old) {
            let Some(alike) = known.get_mut(&identity(graph, fault)) else {
                continue;
            };
            let is_same = |&(outcome, message): &(Outcome, &str)| {
                outcome <= fault.outcome && (!exactly || message == fault.message)
            };
            if let Some(index) = alike.iter().rposition(is_same) {
                alike.remove(index);
                fault.is_old = true;
            }
        }
    }
}
