//! Remedies in Flux's terms, cheapest first: `dependsOn` with the health check that makes it mean
//! something, then a new Kustomization. No edge is ever removed.

mod companion;
mod crd_installer;
mod edges;

mod relocate;
mod split_crds;
mod timing;
mod written;

use wavegraph_graph::events::PhaseIndex;
use wavegraph_graph::{Outcome, PhaseKind};
use wavegraph_source::Node;
use wavegraph_source::manifest::{Object, RESOURCE_POLICY};

use crate::analysis::Analysis;
use crate::engines::flux::{Flux, PRUNE_KEY, Unit, phase_kind};
use crate::engines::tofu_controller::TofuController;
use crate::fix::renders::remove_at;
use crate::fix::{Fixes, Proposal, Round};

pub(super) const FIXES: Fixes = Fixes {
    orders: &[PhaseKind::Kustomization],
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
    let is_mine = |phase| unit_of(analysis, phase).is_some();
    let faults: Vec<_> = round
        .faults()
        .filter(|(_, fault)| fault.phase.is_some_and(is_mine))
        .collect();
    let (blocked, late): (Vec<_>, Vec<_>) = faults
        .into_iter()
        .partition(|(_, fault)| fault.outcome == Outcome::Blocked);
    let (first, taken) = (round.proposals.len(), round.taken());
    for &(index, fault) in &blocked {
        let _ = edges::name_the_namespace(round, index, fault)
            || relocate::offer(round, &blocked, index, fault)
            || split_crds::offer(round, index, fault)
            || relocate::offer_elsewhere_on_loop(round, index, fault);
    }
    if round.options.split_crds {
        late.iter()
            .for_each(|&(index, fault)| _ = split_crds::offer(round, index, fault));
    }
    // New phases change what edges are needed, so edges wait for them.
    if round.taken() == taken && !late.is_empty() {
        edges::offer_all(round, &late);
    }
    round.tell_how_to_resume(first, HOW_TO_RESUME);
    if let Some(first) = round
        .proposals
        .get_mut(first)
        .filter(|_| !analysis.config().roots.is_empty())
    {
        first.notes.push(
            "Only the named roots were checked; other clusters may share the edited files."
                .to_owned(),
        );
    }
}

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
    unit_of(analysis, phase).is_some_and(|unit| {
        unit.kind == PhaseKind::Kustomization && !unit.spec().field("wait").is_true()
    })
}

fn unit_of(analysis: &Analysis, phase: PhaseIndex) -> Option<&Unit> {
    analysis
        .engine::<Flux>()
        .units
        .of(phase)
        .or_else(|| analysis.engine::<TofuController>().units.of(phase))
}

fn parent_of<'a>(analysis: &'a Analysis, unit: &Unit) -> Option<&'a Unit> {
    unit_of(analysis, analysis.graph().phase(unit.phase).parent?)
}

/// Offers a proposal unless the same one is already in this round, as when clusters share files.
fn offer_once<'a>(round: &mut Round<'a, '_>, proposal: Proposal<'a>) -> bool {
    let key = proposal.key(round.analysis);
    match round
        .proposals
        .iter_mut()
        .find(|offered| offered.key(round.analysis) == key)
    {
        Some(offered) => {
            offered.faults.extend(proposal.faults);
            true
        }
        None => round.offer(proposal),
    }
}
