//! One Application whose waves may change, and the proposals for it.

use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;
use wavegraph_graph::events::{ObjectId, PhaseIndex};
use wavegraph_graph::verdicts::NeedStatus;
use wavegraph_source::manifest::{Delivery, Object, pod_template};

use super::annotations::{SKIP_DRY_RUN, set_wave, title, wave_span};
use super::demands::{Demand, Hierarchy, Hold};
use super::layout::{Layout, Limits, Solution, Solver};
use crate::analysis::Analysis;
use crate::edit::Editor;
use crate::engines::DiagnosticKind;
use crate::engines::argocd::wave_of;
use crate::fix::requests::Request;
use crate::fix::{FixOptions, Proposal, Round};

/// How often waves are worked out anew around what proves not to be editable.
const ATTEMPTS: usize = 8;

/// What the health check does for the waves between Applications.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Gating {
    InForce,
    /// It is part of the same proposal, and turns late providers into deadlocks.
    Coming,
    Lacking,
}

pub(super) struct Parent<'a> {
    pub(super) analysis: &'a Analysis,
    pub(super) phase: PhaseIndex,
    pub(super) objects: Vec<ObjectId>,
    /// Its objects that are phases themselves.
    pub(super) children: IndexMap<ObjectId, PhaseIndex>,
    /// Those of them with a blind spot in or below them.
    pub(super) unread: Vec<ObjectId>,
    /// The order to keep, and the order to bring about.
    pub(super) demands: Vec<Demand>,
    /// Its `argocd-cm`, if the health check is in force only once that is applied.
    pub(super) config_map: Option<ObjectId>,
    pub(super) gating: Gating,
    /// No cluster runs yet.
    pub(super) is_fresh: bool,
}

impl<'a> Parent<'a> {
    pub(super) fn all(
        analysis: &'a Analysis,
        hierarchy: &Hierarchy,
        demands: &BTreeMap<PhaseIndex, Vec<Demand>>,
        gating: Gating,
        config_map: Option<ObjectId>,
        is_fresh: bool,
    ) -> Vec<Parent<'a>> {
        let graph = analysis.graph();
        let parent = |(&phase, demands): (&PhaseIndex, &Vec<Demand>)| {
            let demands = demands
                .iter()
                .filter_map(|demand| binding(analysis, demand, gating))
                .collect();
            (
                phase,
                Parent {
                    analysis,
                    phase,
                    objects: Vec::new(),
                    children: IndexMap::new(),
                    unread: Vec::new(),
                    demands,
                    config_map: config_map
                        .filter(|&id| analysis.assembly.object(id).phase == phase),
                    gating,
                    is_fresh,
                },
            )
        };
        let mut parents: BTreeMap<PhaseIndex, Parent> = demands.iter().map(parent).collect();
        for (id, placed) in analysis
            .assembly
            .objects()
            .filter(|(_, placed)| placed.object.delivery != Delivery::RunTime)
        {
            parents
                .entry(placed.phase)
                .and_modify(|parent| parent.objects.push(id));
        }
        let blind = analysis
            .assembly
            .diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.kind == DiagnosticKind::Unread);
        let unread: FxHashSet<PhaseIndex> = blind
            .flat_map(|diagnostic| graph.lineage(diagnostic.phase))
            .collect();
        for child in graph.phase_ids() {
            let Some(object) = hierarchy.declaration(child) else {
                continue;
            };
            parents
                .entry(analysis.assembly.object(object).phase)
                .and_modify(|parent| {
                    parent.children.insert(object, child);
                    parent
                        .unread
                        .extend(unread.contains(&child).then_some(object));
                });
        }
        parents.into_values().collect()
    }

    pub(super) fn object(&self, id: ObjectId) -> &'a Object {
        &self.analysis.assembly.object(id).object
    }

    pub(super) fn has_work(&self) -> bool {
        let must_come_first = self.gating == Gating::Coming && self.config_map.is_some();
        must_come_first
            || self
                .demands
                .iter()
                .any(|demand| demand.fault.is_some() || !demand.is_met())
    }

    pub(super) fn is_pinned(&self, id: ObjectId) -> bool {
        let pins = &self.analysis.config().pin;
        let child = self
            .children
            .get(&id)
            .map(|&child| self.analysis.graph().phase(child));
        child.is_some_and(|child| pins.contains_key(&child.name) || pins.contains_key(&child.id))
            || self.object(id).cataloged.is_some()
    }

    pub(super) fn runs(&self, id: ObjectId) -> bool {
        self.children.contains_key(&id) || pod_template(self.object(id)).is_some()
    }

    /// Proposals whose edits can be made, best first. What must be left to a person goes to `round`.
    pub(super) fn proposals(&self, round: &mut Round<'a, '_>) -> Vec<Proposal<'a>> {
        let FixOptions {
            minimize,
            split_crds,
            ..
        } = *round.options;
        let mut limits = Limits::default();
        let ideal = Solver::new(self, &limits).solve(minimize, split_crds);
        self.explain_impasses(&ideal, round);
        if split_crds {
            self.explain_impossible_splits(&ideal, round);
        }
        let mut retried = None;
        for attempt in 0..ATTEMPTS {
            let solution = retried.as_ref().unwrap_or(&ideal);
            let editable = solution
                .layouts
                .iter()
                .filter(|layout| self.is_editable(layout, &mut limits));
            let proposals: Vec<_> = editable
                .map(|layout| self.proposal(layout, solution))
                .collect();
            if !proposals.is_empty() {
                if attempt > 0 {
                    round.advise(self.proposal(&ideal.layouts[0], &ideal));
                }
                return proposals;
            }
            retried = Some(Solver::new(self, &limits).solve(minimize, split_crds));
        }
        if let Some(layout) = ideal.layouts.first() {
            round.advise(self.proposal(layout, &ideal));
        }
        Vec::new()
    }

    /// Whether every edit of a layout can be made. Those that cannot join `limits`.
    fn is_editable(&self, layout: &Layout, limits: &mut Limits) -> bool {
        let sources = self.analysis.sources();
        let mut editor = Editor::new(sources);
        let stuck = layout
            .moves
            .iter()
            .filter(|&&(id, wave)| set_wave(&mut editor, sources, self.object(id), wave).is_err());
        let stuck: Vec<_> = stuck.map(|&(id, _)| id).collect();
        let banned = layout
            .offshoots
            .iter()
            .filter(|(offshoot, wave)| offshoot.proposal(self, *wave).obstacle(sources).is_some());
        let banned: Vec<_> = banned.map(|&(offshoot, _)| offshoot).collect();
        let is_editable = stuck.is_empty() && banned.is_empty();
        limits.stuck.extend(stuck);
        limits.banned.extend(banned);
        is_editable
    }

    fn proposal(&self, layout: &Layout, solution: &Solution) -> Proposal<'a> {
        let sources = self.analysis.sources();
        let met = self
            .demands
            .iter()
            .enumerate()
            .filter(|(index, _)| !solution.given_up.contains_key(index));
        let mending: Vec<&Demand> = met
            .map(|(_, demand)| demand)
            .filter(|demand| demand.fault.is_some())
            .collect();
        let mut proposal = Proposal::mending(mending.iter().filter_map(|demand| demand.fault));
        for &(id, wave) in &layout.moves {
            let object = self.object(id);
            let summary = format!(
                "move {} from wave {} to {wave}",
                title(object),
                wave_of(object)
            );
            proposal.act(summary, wave_span(object), move |editor| {
                set_wave(editor, sources, object, wave)
            });
        }
        let is_moved_out = |demand: &Demand| {
            layout
                .offshoots
                .iter()
                .any(|(offshoot, _)| offshoot.uses(self, demand))
        };
        let looked_up = mending
            .iter()
            .filter(|demand| demand.needs_skip && !is_moved_out(demand));
        for object in looked_up
            .map(|demand| demand.then)
            .collect::<IndexSet<_>>()
            .into_iter()
            .map(|id| self.object(id))
        {
            let summary = format!("give {} the option {}", title(object), SKIP_DRY_RUN.entry);
            proposal.act(summary, object.span(), move |editor| {
                SKIP_DRY_RUN.add(editor, object)
            });
        }
        layout
            .offshoots
            .iter()
            .for_each(|(offshoot, wave)| proposal.absorb(offshoot.proposal(self, *wave)));
        if layout.has_fewest_waves {
            proposal.honours.push(Request::FewestWaves);
        }
        if !layout.exact {
            let name = self.analysis.name(self.phase);
            proposal.notes.push(format!(
                "The new waves in {name} work, but are not proven to be the least change."
            ));
        }
        proposal
    }

    fn explain_impossible_splits(&self, solution: &Solution, round: &mut Round<'a, '_>) {
        let offshoots = solution
            .layouts
            .iter()
            .take(1)
            .flat_map(|layout| &layout.offshoots);
        for (split, wave) in offshoots.filter(|(offshoot, _)| offshoot.is_split()) {
            if let Some(reason) = split
                .proposal(self, *wave)
                .obstacle(self.analysis.sources())
            {
                round.refusals.push((
                    Request::SplitCrds(self.object(split.of()).name().to_owned()),
                    reason,
                ));
            }
        }
    }

    fn explain_impasses(&self, solution: &Solution, round: &mut Round<'a, '_>) {
        let graph = self.analysis.graph();
        for (&index, chain) in &solution.given_up {
            let Demand {
                first,
                then,
                fault: Some(fault),
                ..
            } = self.demands[index]
            else {
                continue;
            };
            let chain = chain.iter().map(|&index| &self.demands[index]);
            let needs = chain.clone().map(|demand| {
                let resource = graph.resource(graph.need(demand.need).resource);
                format!(
                    "{} needs {resource} from {}",
                    title(self.object(demand.then)),
                    title(self.object(demand.first))
                )
            });
            let pinned: IndexSet<_> = chain
                .flat_map(|demand| [demand.first, demand.then])
                .filter(|&id| self.is_pinned(id))
                .collect();
            let pins = pinned.into_iter().map(|id| {
                format!(
                    "{} must stay in wave {}",
                    title(self.object(id)),
                    wave_of(self.object(id))
                )
            });
            let summary = format!(
                "make {} wait for {}",
                title(self.object(then)),
                title(self.object(first))
            );
            let obstacle = format!(
                "no waves will do: {}",
                needs.chain(pins).collect::<Vec<_>>().join("; ")
            );
            round.explain(vec![fault], summary, wave_span(self.object(then)), obstacle);
        }
    }
}

/// The demand as it binds new waves: in full if it is to be mended, and else only as far as it is met.
fn binding(analysis: &Analysis, demand: &Demand, gating: Gating) -> Option<Demand> {
    let status = analysis.verdicts().status(demand.need);
    if status == NeedStatus::Lapsed {
        // The user comes before the webhook. Sharing a wave with it would be a race.
        let (first, then) = (demand.then, demand.first);
        return (demand.gap < 0).then_some(Demand {
            first,
            then,
            strict: true,
            gap: -demand.gap,
            fault: None,
            ..*demand
        });
    }
    let can_be_ordered = demand.hold == Hold::Always
        || (demand.hold == Hold::UnderHealthCheck && gating != Gating::Lacking);
    let is_wanted = demand.fault.is_some() && (can_be_ordered || status != NeedStatus::Unordered);
    let would_block = gating == Gating::Coming && demand.gap < 0 && status == NeedStatus::Unordered;
    if is_wanted || would_block {
        return Some(*demand);
    }
    (demand.gap >= 0).then_some(Demand {
        strict: demand.strict && demand.gap > 0,
        fault: None,
        ..*demand
    })
}
