//! Edits for Argo CD, cheapest first: quote an annotation, change waves, add the health check, skip a
//! dry run, add an Application. Races that no waves can order get unlimited retries.

mod annotations;
mod barrier;
mod crds;
mod demands;
mod health;
mod layout;
mod offshoot;
mod parent;
mod relocation;
mod retries;
mod values;

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Minimize, Proposal, Round};
use crate::engine::argocd::{Application, HealthGate};
use crate::graph::{ClusterId, PhaseId};
use demands::{Demand, Hierarchy, Hold};
use parent::{Gating, Parent};

type Demands = BTreeMap<PhaseId, Vec<Demand>>;

pub(super) fn propose(round: &mut Round<'_>) {
    let engine = &round.analysis.engines.argocd;
    let is_concerned = |phase: Option<PhaseId>| phase.and_then(|phase| engine.application(phase)).is_some();
    let has_faults = round.faults().any(|(_, fault)| is_concerned(fault.phase) || !fault.need_ids.is_empty());
    if engine.applications.is_empty() || !(has_faults || round.options.minimize == Minimize::Waves) {
        return;
    }
    let before = round.proposals.len();
    quote(round);
    let hierarchy = Hierarchy::of(round.analysis);
    let mut by_home: BTreeMap<ClusterId, Demands> = BTreeMap::new();
    for (phase, demands) in hierarchy.demands(round) {
        if let Some(application) = engine.application(phase) {
            by_home.entry(application.home).or_default().insert(phase, demands);
        }
    }
    for (home, demands) in by_home {
        reorder(round, &hierarchy, home, &demands);
    }
    if round.proposals.len() == before {
        retries::propose(round);
    }
}

fn quote(round: &mut Round<'_>) {
    let faults: FxHashMap<_, _> =
        round.faults().map(|(index, fault)| ((fault.phase, fault.span), index)).collect();
    let analysis = round.analysis;
    for Application { phase, unquoted, .. } in &analysis.engines.argocd.applications {
        let fault_of = |span| faults.get(&(Some(*phase), span)).copied();
        let mut proposal = Proposal::mending(unquoted.iter().filter_map(|(_, value)| fault_of(value.span)));
        for (key, value) in unquoted {
            proposal.act(format!("quote the value of {key}"), value.span, move |editor| editor.quote(value));
        }
        if !proposal.faults.is_empty() {
            round.offer(proposal);
        }
    }
}

/// Proposes waves for the Applications of one Argo CD.
fn reorder<'a>(round: &mut Round<'a>, hierarchy: &Hierarchy, home: ClusterId, demands: &Demands) {
    let analysis = round.analysis;
    let is_gated = analysis.engines.argocd.settings[&home].gate == HealthGate::Sound;
    let renumbers = round.options.minimize == Minimize::Waves;
    let parents = |gating| {
        let has_work = |parent: &Parent| {
            parent.has_work() || (renumbers && gating != Gating::Lacking && parent.children.len() > 1)
        };
        Parent::all(analysis, hierarchy, demands, gating).into_iter().filter(has_work).collect::<Vec<_>>()
    };
    let awaiting_gate: Vec<usize> = demands
        .values()
        .flatten()
        .filter(|demand| demand.hold == Hold::UnderHealthCheck)
        .filter_map(|demand| demand.fault)
        .collect();
    if !is_gated
        && !awaiting_gate.is_empty()
        && offer_with_gate(round, home, &parents(Gating::Coming), awaiting_gate)
    {
        return;
    }
    for parent in parents(if is_gated { Gating::InForce } else { Gating::Lacking }) {
        parent.proposals(round).into_iter().any(|proposal| round.offer(proposal));
    }
}

/// The health check makes every wave wait, so it goes with the new waves of all parents at once.
fn offer_with_gate<'a>(
    round: &mut Round<'a>,
    home: ClusterId,
    parents: &[Parent<'a>],
    faults: Vec<usize>,
) -> bool {
    let choices: Vec<Vec<Proposal>> = parents.iter().map(|parent| parent.proposals(round)).collect();
    let bundle = |mut proposal: Proposal<'a>, choice: usize| {
        let chosen = choices.iter().filter_map(|proposals| proposals.get(choice).or(proposals.last()));
        chosen.for_each(|waves| proposal.absorb(waves.clone()));
        proposal
    };
    let checks = match health::proposals(round.analysis, home) {
        Ok(checks) => checks,
        Err(obstacle) => {
            round.advise(bundle(Proposal { faults, ..health::by_hand(obstacle) }, 0));
            return false;
        }
    };
    let most = choices.iter().map(Vec::len).max().unwrap_or(0);
    (0..most).any(|choice| checks.iter().any(|check| round.offer(bundle(check.clone(), choice))))
}
