//! Moves the objects that a stage cannot apply yet to a new, later Kustomization.
//!
//! This file chooses the objects. `proposal` writes the new Kustomization and its waits, and
//! `documents` moves the objects' text.

mod documents;
mod proposal;

use indexmap::IndexSet;
use wavegraph_graph::PhaseKind;
use wavegraph_graph::events::{Need, ObjectId};

use super::companion::Copying;
use super::{needs_on_cycle, unit_of};
use crate::analysis::Analysis;
use crate::check::Fault;
use crate::engines::Placed;
use crate::engines::flux::Unit;
use crate::fix::Round;

/// Some objects that leave `unit`.
struct Move<'a> {
    analysis: &'a Analysis,
    unit: &'a Unit,
    moved: IndexSet<ObjectId>,
}

impl<'a> Move<'a> {
    fn objects(&self) -> impl Iterator<Item = &'a Placed> {
        self.moved
            .iter()
            .map(|&id| self.analysis.assembly.object(id))
    }

    fn includes(&self, object: Option<ObjectId>) -> bool {
        object.is_some_and(|id| self.moved.contains(&id))
    }
}

/// Moves all that the fault's Kustomization applies too early for its own releases. `blocked` are all
/// the faults that block it.
pub(super) fn offer<'a>(
    round: &mut Round<'a, '_>,
    blocked: &[(usize, &'a Fault)],
    index: usize,
    fault: &Fault,
) -> bool {
    let analysis = round.analysis;
    if needs_met_from_inside(analysis, fault).is_empty() {
        return false;
    }
    let mut needs = Vec::new();
    for (_, other) in blocked {
        needs.extend(needs_met_from_inside(analysis, other));
    }
    offer_move(round, index, &needs)
}

/// The fault's movable needs that its own Kustomization meets, itself or through a phase below it.
fn needs_met_from_inside<'a>(analysis: &'a Analysis, fault: &Fault) -> Vec<&'a Need> {
    let graph = analysis.graph();
    let mut needs = Vec::new();
    for &id in &fault.need_ids {
        let need = graph.need(id);
        let providers = graph.providers(need.resource).into_iter();
        let mut providers_and_ancestors = providers.flat_map(|provider| graph.lineage(provider));
        if is_movable(analysis, need) && providers_and_ancestors.any(|phase| phase == need.phase) {
            needs.push(need);
        }
    }
    needs
}

/// Breaks a longer cycle at any Kustomization on it that holds a refused object.
pub(super) fn offer_elsewhere_on_cycle(round: &mut Round<'_, '_>, index: usize, fault: &Fault) {
    let analysis = round.analysis;
    let graph = analysis.graph();
    let Some(on_cycle) = needs_on_cycle(analysis, fault) else {
        return;
    };
    for &id in on_cycle {
        let need = graph.need(id);
        if !is_movable(analysis, need) {
            continue;
        }
        // Any other object with the same need would keep the cycle closed.
        let alike: Vec<&Need> = analysis
            .needs_of(need.phase)
            .iter()
            .map(|&other| graph.need(other))
            .filter(|other| other.resource == need.resource)
            .collect();
        if offer_move(round, index, &alike) {
            return;
        }
    }
}

/// Whether the need keeps an object of a Kustomization out of the cluster.
fn is_movable(analysis: &Analysis, need: &Need) -> bool {
    unit_of(analysis, need.phase).is_some_and(|unit| unit.kind == PhaseKind::Kustomization)
        && need
            .object
            .is_some_and(|id| analysis.assembly.object(id).exists == need.holds)
}

/// Offers to move the objects that have these needs, which are all of one Kustomization.
fn offer_move(round: &mut Round<'_, '_>, fault: usize, needs: &[&Need]) -> bool {
    let analysis = round.analysis;
    let Some(first) = needs.first() else {
        return false;
    };
    let Some(unit) = unit_of(analysis, first.phase) else {
        return false;
    };
    let moved = needs.iter().filter_map(|need| need.object).collect();
    let plan = Move {
        analysis,
        unit,
        moved,
    };
    for copying in Copying::IN_TURN {
        match plan.proposal(fault, copying) {
            Ok(proposal) => {
                if round.offer_once(proposal) {
                    return true;
                }
            }
            Err(obstacle) => {
                let summary = format!(
                    "move {} out of {}, to a Kustomization that depends on it",
                    first.user,
                    unit.name()
                );
                round.explain(vec![fault], summary, first.span, obstacle.to_owned());
            }
        }
    }
    false
}
