//! Declared order that other declared order already implies.

use super::{Digraph, Link, Why};
use crate::graph::{GateKind, Graph, PhaseId};

/// The most declared links that are searched for redundant ones.
const MOST_LINKS: usize = 100_000;

/// Links followed in all, past which the remaining phases are not searched.
const SEARCH_BUDGET: usize = 10_000_000;

/// Each declared link whose phases a longer chain of declared links joins too.
pub(super) fn redundant_links(graph: &Graph, links: &[Link], wave_of: &[usize]) -> Vec<Link> {
    // Only a wait for a whole phase, before anything else is done, carries over to the next.
    let is_declared = |link: &&Link| {
        let Why::Gate(gate) = link.why else {
            return false;
        };
        let (gate, events) = (graph.gate(gate), |phase| graph.events(PhaseId::new(phase)));
        gate.kind == GateKind::Declared
            && gate.before == events(link.first).ready
            && gate.after == events(link.then).started
    };
    let declared: Vec<&Link> = links
        .iter()
        .filter(is_declared)
        .take(MOST_LINKS + 1)
        .collect();
    if declared.len() > MOST_LINKS {
        return Vec::new();
    }
    let waits = Digraph::new(
        wave_of.len(),
        declared.iter().map(|link| (link.then, link.first)),
    );
    let mut implied_for = vec![usize::MAX; wave_of.len()];
    let mut budget = SEARCH_BUDGET;
    let mut redundant = Vec::new();
    for phase in 0..wave_of.len() {
        let mut open: Vec<usize> = waits.edges(phase).map(|(first, _)| first).collect();
        let earliest = open.iter().map(|&first| wave_of[first]).min().unwrap_or(0);
        while let Some(reached) = open.pop().filter(|_| budget > 0) {
            for (first, _) in waits.edges(reached) {
                budget = budget.saturating_sub(1);
                if wave_of[first] >= earliest
                    && std::mem::replace(&mut implied_for[first], phase) != phase
                {
                    open.push(first);
                }
            }
        }
        let implied = waits
            .edges(phase)
            .filter(|&(first, _)| implied_for[first] == phase);
        redundant.extend(implied.map(|(_, link)| *declared[link]));
    }
    redundant
}
