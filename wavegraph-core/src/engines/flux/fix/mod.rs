//! Remedies in Flux's terms, cheapest first: `dependsOn` with the health check that makes it mean
//! something, then a new Kustomization. No edge is ever removed.

mod advice;
mod companion;
mod dependency_namespace;
mod edges;
mod relocate;
mod split_crds;
mod timing;
mod written;

use wavegraph_graph::events::{Need, NeedId, PhaseIndex};
use wavegraph_graph::verdicts::NeedStatus;
use wavegraph_graph::{Outcome, PhaseKind};
use wavegraph_source::Node;
use wavegraph_source::manifest::{Object, RESOURCE_POLICY};
pub(super) use written::SharedPlaces;

use crate::analysis::Analysis;
use crate::check::Fault;
use crate::engines::flux::{Flux, PRUNE_KEY, Unit, phase_kind};
use crate::engines::tofu_controller::TofuController;
use crate::fix::renders::remove_at;
use crate::fix::{Fixes, Round};

pub(super) const FIXES: Fixes = Fixes {
    orders: &[PhaseKind::Kustomization],
    advise: advice::advise,
    propose,
    add_holdups: timing::add_holdups,
    remove_own_edits,
    makes_phase_of: |object| phase_kind(object).is_some(),
    is_ready_early,
};

const HOW_TO_RESUME: &str = "On a cluster that has already stalled, a HelmRelease that has spent its attempts stays \
    Stalled, since these changes give it no new ones. Once they have synced, run `flux reconcile helmrelease NAME \
    --namespace NAMESPACE --reset` for each.";

fn propose(round: &mut Round<'_, '_>) {
    let analysis = round.analysis;
    let mut blocked = Vec::new();
    let mut late = Vec::new();
    for (index, fault) in round.faults() {
        if unit_at_fault(analysis, fault).is_none() {
            continue;
        }
        match fault.outcome {
            Outcome::Blocked => blocked.push((index, fault)),
            _ => late.push((index, fault)),
        }
    }
    let first_new = round.proposals.len();
    let taken_before = round.taken();
    // Faults are sorted by phase.
    for of_one_phase in blocked.chunk_by(|(_, one), (_, next)| one.phase == next.phase) {
        for &(index, fault) in of_one_phase {
            unblock(round, of_one_phase, index, fault);
        }
    }
    if round.options.split_crds {
        for &(index, fault) in &late {
            split_crds::offer(round, index, fault);
        }
    }
    // New phases change what edges are needed, so edges are left to a round that adds none.
    if round.taken() == taken_before && !late.is_empty() {
        edges::offer_all(round, &late);
    }
    round.tell_how_to_resume(first_new, HOW_TO_RESUME);
    if !analysis.config().roots.is_empty()
        && analysis.config().scope.environment.is_none()
        && let Some(proposal) = round.proposals.get_mut(first_new)
    {
        let note = "Only the named roots were checked; other clusters may share the edited files.";
        proposal.notes.push(note.to_owned());
    }
}

/// Offers the remedies for one of a phase's `blocked` faults, cheapest first, until one is taken.
fn unblock<'a>(
    round: &mut Round<'a, '_>,
    blocked: &[(usize, &'a Fault)],
    index: usize,
    fault: &Fault,
) {
    if dependency_namespace::offer(round, index, fault) {
        return;
    }
    if relocate::offer(round, blocked, index, fault) {
        return;
    }
    if split_crds::offer(round, index, fault) {
        return;
    }
    relocate::offer_elsewhere_on_cycle(round, index, fault);
}

/// Removes the fields that these fixes write, so that the rest of an object can be compared before and
/// after them.
fn remove_own_edits(object: &Object, node: &mut Node) {
    remove_at(node, &["metadata", "annotations", PRUNE_KEY]);
    if object.is_crd() {
        remove_at(node, &["metadata", "annotations", RESOURCE_POLICY]);
    }
    let settings: &[&[&str]] = match phase_kind(object) {
        Some(PhaseKind::Kustomization) => &[
            &["dependsOn"],
            &["healthChecks"],
            &["retryInterval"],
            &["timeout"],
        ],
        // What a change of values does shows in the objects that the chart renders.
        Some(PhaseKind::HelmRelease) => &[
            &["dependsOn"],
            &["install", "crds"],
            &["upgrade", "crds"],
            &["values"],
        ],
        _ if object.kind() == "Terraform" => &[&["dependsOn"]],
        _ => &[],
    };
    for keys in settings {
        remove_at(node.slot("spec"), keys);
    }
}

fn is_ready_early(analysis: &Analysis, phase: PhaseIndex) -> bool {
    unit_of(analysis, phase)
        .is_some_and(|unit| unit.kind == PhaseKind::Kustomization && !unit.common().waits())
}

fn unit_of(analysis: &Analysis, phase: PhaseIndex) -> Option<&Unit> {
    analysis
        .engine::<Flux>()
        .units
        .of(phase)
        .or_else(|| analysis.engine::<TofuController>().units.of(phase))
}

fn unit_at_fault<'a>(analysis: &'a Analysis, fault: &Fault) -> Option<&'a Unit> {
    unit_of(analysis, fault.phase?)
}

/// Flux's units, and then tofu-controller's.
fn all_units(analysis: &Analysis) -> impl Iterator<Item = &Unit> {
    let terraform = analysis.engine::<TofuController>().units.iter();
    analysis.engine::<Flux>().units.iter().chain(terraform)
}

/// The needs on the cycle that blocks the fault, if one does.
fn needs_on_cycle<'a>(analysis: &'a Analysis, fault: &Fault) -> Option<&'a [NeedId]> {
    match analysis.verdicts().status(*fault.need_ids.first()?) {
        NeedStatus::Blocked(cycle) => Some(&analysis.verdicts().cycles[cycle].needs),
        _ => None,
    }
}

/// The needs whose status passes `test`.
fn needs_where(analysis: &Analysis, test: fn(NeedStatus) -> bool) -> impl Iterator<Item = &Need> {
    let graph = analysis.graph();
    let ids = graph
        .need_ids()
        .filter(move |&id| test(analysis.verdicts().status(id)));
    ids.map(|id| graph.need(id))
}

fn parent_of<'a>(analysis: &'a Analysis, unit: &Unit) -> Option<&'a Unit> {
    unit_of(analysis, analysis.graph().phase(unit.phase).parent?)
}
