//! The phases that cannot come up while some faults stand.

use fixedbitset::FixedBitSet;
use wavegraph_graph::Outcome;
use wavegraph_graph::events::EventId;

use crate::analysis::Analysis;
use crate::check::Fault;

/// Following a group through the graph takes a bit for each event, so only this many are followed.
const MOST_FOLLOWED: usize = 512;

/// For each group of faults, the set of their own phases and of all that wait for those.
pub(crate) fn phases(analysis: &Analysis, groups: &[Vec<&Fault>]) -> Vec<FixedBitSet> {
    let graph = analysis.graph();
    let mut held = vec![FixedBitSet::with_capacity(graph.phases().len()); groups.len()];
    for (faults, held) in groups.iter().zip(&mut held) {
        held.extend(faults.iter().filter_map(|it| Some(it.phase?.index())));
    }
    if groups.is_empty() {
        return held;
    }
    let mut stopped: Vec<Vec<EventId>> = Vec::new();
    for faults in groups.iter().take(MOST_FOLLOWED) {
        let events = faults.iter().flat_map(|it| stopped_events(analysis, it));
        stopped.push(events.collect());
    }
    let stopped = Vec::from_iter(stopped.iter().map(Vec::as_slice));
    let dependence = analysis.verdicts().dependence_on(graph, &stopped);
    for phase in graph.phase_ids() {
        for group in dependence[graph.events(phase).ready].ones() {
            held[group].insert(phase.index());
        }
    }
    held
}

/// What waits for the fault's needs. A fault of another sort keeps its phase from starting, or if it is
/// only a race, from being applied in full.
fn stopped_events(analysis: &Analysis, fault: &Fault) -> Vec<EventId> {
    let graph = analysis.graph();
    if let (Some(phase), []) = (fault.phase, fault.need_ids.as_slice()) {
        let events = graph.events(phase);
        return vec![if fault.outcome == Outcome::Blocked {
            events.started
        } else {
            events.applied
        }];
    }
    Vec::from_iter(fault.need_ids.iter().map(|&need| graph.need(need).holds))
}
