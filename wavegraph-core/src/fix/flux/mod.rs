//! Remedies in Flux's terms, cheapest first: `dependsOn` with the health check that makes it mean
//! something, then a new Kustomization. No edge is ever removed.

mod companion;
mod edges;
mod precedence;
mod relocate;
mod split_crds;
mod written;

use super::{Proposal, Round};
use crate::check::Analysis;
use crate::engine::flux::Unit;
use crate::graph::{Outcome, PhaseId};

pub(super) fn propose(round: &mut Round<'_>) {
    let analysis = round.analysis;
    let is_mine = |phase| unit_of(analysis, phase).is_some();
    let faults: Vec<_> = round.faults().filter(|(_, fault)| fault.phase.is_some_and(is_mine)).collect();
    let (blocked, late): (Vec<_>, Vec<_>) =
        faults.into_iter().partition(|(_, fault)| fault.outcome == Outcome::Blocked);
    let before = round.proposals.len();
    for &(index, fault) in &blocked {
        let _ = edges::name_the_namespace(round, index, fault)
            || relocate::offer(round, &blocked, index, fault)
            || split_crds::offer(round, index, fault)
            || relocate::offer_elsewhere_on_loop(round, index, fault);
    }
    if round.options.split_crds {
        late.iter().for_each(|&(index, fault)| _ = split_crds::offer(round, index, fault));
    }
    // New phases change what edges are needed, so edges wait for them.
    if round.proposals.len() == before && !late.is_empty() {
        edges::offer_all(round, &late);
    }
    if let Some(first) = round.proposals.get_mut(before).filter(|_| !analysis.config().roots.is_empty()) {
        first
            .notes
            .push("Only the named roots were checked; other clusters may share the edited files.".to_owned());
    }
}

fn unit_of(analysis: &Analysis, phase: PhaseId) -> Option<&Unit> {
    analysis.engines.flux.units.of(phase).or_else(|| analysis.engines.tofu_controller.units.of(phase))
}

fn parent_of<'a>(analysis: &'a Analysis, unit: &Unit) -> Option<&'a Unit> {
    unit_of(analysis, analysis.graph().phase(unit.phase).parent_id?)
}

/// Offers a proposal unless the same one is already in this round, as when clusters share files.
fn offer_once<'a>(round: &mut Round<'a>, proposal: Proposal<'a>) -> bool {
    let key = proposal.key(round.analysis);
    match round.proposals.iter_mut().find(|offered| offered.key(round.analysis) == key) {
        Some(offered) => {
            offered.faults.extend(proposal.faults);
            true
        }
        None => round.offer(proposal),
    }
}
