//! Edits for Argo CD, cheapest first: quote an annotation, change waves, add the health check, skip a
//! dry run, add an Application. Races that no waves can order get unlimited retries, on request.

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
mod safety;
mod values;

use std::collections::BTreeMap;

use demands::{Demand, Hierarchy, Hold};
use parent::{Gating, Parent};
use rustc_hash::FxHashMap;
use wavegraph_graph::events::{ClusterId, ObjectId, PhaseIndex};
use wavegraph_graph::{Minimize, PhaseKind};

use crate::engines::argocd::{Application, ArgoCd, HealthGate};
use crate::fix::requests::Request;
use crate::fix::{Fixes, Proposal, Round};

type Demands = BTreeMap<PhaseIndex, Vec<Demand>>;

pub(super) const FIXES: Fixes = Fixes {
    orders: &[PhaseKind::Application],
    propose,
    add_holdups: safety::add_holdups,
    remove_own_edits: safety::remove_own_edits,
    makes_phase_of: super::is_definition,
    is_ready_early: |_, _| false,
};

const HOW_TO_RESUME: &str = "A cluster that has already stalled does not take these changes by itself. Stop each \
    sync that hangs, the root's first, with `argocd app terminate-op NAME`. Then run `argocd app sync NAME` for \
    the root, and for each Application that has spent its retries.";

fn propose(round: &mut Round<'_, '_>) {
    let engine = round.analysis.engine::<ArgoCd>();
    let is_concerned =
        |phase: Option<PhaseIndex>| phase.and_then(|phase| engine.application(phase)).is_some();
    let has_faults = round
        .faults()
        .any(|(_, fault)| is_concerned(fault.phase) || !fault.need_ids.is_empty());
    if engine.applications.is_empty() || !(has_faults || round.options.minimize == Minimize::Waves)
    {
        return;
    }
    let (first, taken) = (round.proposals.len(), round.taken());
    quote(round);
    let hierarchy = Hierarchy::of(round.analysis);
    let mut by_home: BTreeMap<ClusterId, Demands> = BTreeMap::new();
    for (phase, demands) in hierarchy.demands(round) {
        if let Some(application) = engine.application(phase) {
            by_home
                .entry(application.home)
                .or_default()
                .insert(phase, demands);
        }
    }
    for (home, demands) in by_home {
        reorder(round, &hierarchy, home, &demands);
    }
    if round.taken() == taken {
        retries::propose(round);
    }
    round.tell_how_to_resume(first, HOW_TO_RESUME);
}

fn quote(round: &mut Round<'_, '_>) {
    let faults: FxHashMap<_, _> = round
        .faults()
        .map(|(index, fault)| ((fault.phase, fault.span), index))
        .collect();
    let analysis = round.analysis;
    for Application {
        phase, unquoted, ..
    } in &analysis.engine::<ArgoCd>().applications
    {
        let fault_of = |span| faults.get(&(Some(*phase), span)).copied();
        let mut proposal = Proposal::mending(
            unquoted
                .iter()
                .filter_map(|(_, value)| fault_of(value.span)),
        );
        for (key, value) in unquoted {
            proposal.act(
                format!("quote the value of {key}"),
                value.span,
                move |editor| editor.quote(value),
            );
        }
        if !proposal.faults.is_empty() {
            round.offer(proposal);
        }
    }
}

/// Proposes waves for the Applications of one Argo CD.
fn reorder<'a>(
    round: &mut Round<'a, '_>,
    hierarchy: &Hierarchy,
    home: ClusterId,
    demands: &Demands,
) {
    let analysis = round.analysis;
    let settings = &analysis.engine::<ArgoCd>().settings[&home];
    let is_gated = settings.gate == HealthGate::Sound;
    let renumbers = round.options.minimize == Minimize::Waves;
    let is_fresh = round.options.fresh;
    let parents = |gating, config_map: Option<ObjectId>| {
        let has_work = |parent: &Parent| {
            parent.has_work()
                || (renumbers && gating != Gating::Lacking && parent.children.len() > 1)
        };
        let mut parents = Parent::all(analysis, hierarchy, demands, gating, config_map, is_fresh);
        parents.retain(has_work);
        parents
    };
    let under_gate = demands
        .values()
        .flatten()
        .filter(|demand| demand.hold == Hold::UnderHealthCheck);
    let awaiting_gate: Vec<usize> = under_gate.filter_map(|demand| demand.fault).collect();
    if (!is_gated || settings.gate_is_late)
        && !awaiting_gate.is_empty()
        && offer_with_gate(round, home, awaiting_gate, |config_map| {
            parents(Gating::Coming, config_map)
        })
    {
        return;
    }
    if renumbers && !is_gated {
        let reason =
            "without a health check that waits for them to sync, waves do not order Applications";
        round
            .refusals
            .push((Request::FewestWaves, reason.to_owned()));
    }
    let note_on_installing = health::note_on_installing(analysis, home);
    for parent in parents(
        if is_gated {
            Gating::InForce
        } else {
            Gating::Lacking
        },
        settings.gate_from,
    ) {
        let mut proposals = parent.proposals(round);
        for proposal in proposals.iter_mut().filter(|_| !parent.children.is_empty()) {
            proposal.notes.extend(note_on_installing.clone());
        }
        offer_first_that_works(round, proposals);
    }
}

/// The health check makes every wave wait, so it goes with the new waves of all parents at once.
/// `parents` gives them, with the `argocd-cm` that must come before their Applications.
fn offer_with_gate<'a>(
    round: &mut Round<'a, '_>,
    home: ClusterId,
    faults: Vec<usize>,
    parents: impl Fn(Option<ObjectId>) -> Vec<Parent<'a>>,
) -> bool {
    let places = match health::places(round.analysis, home) {
        Ok(places) => places,
        Err(obstacle) => {
            let check = Proposal {
                faults,
                ..health::by_hand(obstacle)
            };
            for bundle in with_waves(round, &check, &parents(None))
                .into_iter()
                .take(1)
            {
                round.advise(bundle);
            }
            return false;
        }
    };
    places.into_iter().any(|place| {
        let bundles = with_waves(round, &place.proposal, &parents(place.config_map));
        offer_first_that_works(round, bundles)
    })
}

/// The check together with every parent's best waves, then with their second best, and so on.
fn with_waves<'a>(
    round: &mut Round<'a, '_>,
    check: &Proposal<'a>,
    parents: &[Parent<'a>],
) -> Vec<Proposal<'a>> {
    let choices: Vec<Vec<Proposal>> = parents
        .iter()
        .map(|parent| parent.proposals(round))
        .collect();
    let most = choices.iter().map(Vec::len).max().unwrap_or(0);
    let bundle = |choice: usize| {
        let mut bundle = check.clone();
        for waves in choices
            .iter()
            .filter_map(|proposals| proposals.get(choice).or(proposals.last()))
        {
            bundle.absorb(waves.clone());
        }
        bundle
    };
    (0..most).map(bundle).collect()
}

fn offer_first_that_works<'a>(round: &mut Round<'a, '_>, proposals: Vec<Proposal<'a>>) -> bool {
    for proposal in proposals
        .into_iter()
        .filter(|proposal| !proposal.actions.is_empty())
    {
        let requests = proposal.honours.clone();
        if round.offer(proposal) {
            return true;
        }
        let reason = round.last_obstacle.clone();
        round.refusals.extend(
            requests
                .into_iter()
                .map(|request| (request, reason.clone())),
        );
    }
    false
}
