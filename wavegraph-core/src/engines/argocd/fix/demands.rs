//! From needs to waves. Waves compare only within one Application, so each need is lifted to the
//! nearest Application that applies, or creates the phases of, both its user and its provider.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use wavegraph_graph::events::{GateKind, NeedId, ObjectId, PhaseIndex, Provision};
use wavegraph_graph::verdicts::NeedStatus;
use wavegraph_graph::{PhaseKind, ResourceKind};
use wavegraph_source::manifest::Delivery;

use super::barrier::Barrier;
use crate::analysis::Analysis;
use crate::engines::argocd::{ArgoCd, Stage, wave_of};
use crate::fix::Round;

/// How many other phases' provisions of one resource are weighed against each other.
const PROVISIONS_WEIGHED: usize = 32;

/// Of two objects of one Application, `then` must not come in an earlier wave than `first`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Demand {
    pub(super) first: ObjectId,
    pub(super) then: ObjectId,
    /// Nor in the same wave.
    pub(super) strict: bool,
    /// How many waves `then` comes after `first` today.
    pub(super) gap: i64,
    pub(super) hold: Hold,
    /// The kind is looked up before any wave, so `then` must also skip the dry run.
    pub(super) needs_skip: bool,
    pub(super) need: NeedId,
    pub(super) provision: Provision,
    /// The fault that it would mend.
    pub(super) fault: Option<usize>,
}

/// When `first` holds its wave until the provision has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Hold {
    /// An ApplicationSet's health says nothing of its Applications. Waves can only avoid a deadlock.
    Never,
    UnderHealthCheck,
    Always,
}

impl Demand {
    pub(super) fn is_met(&self) -> bool {
        self.gap >= i64::from(self.strict)
    }
}

/// How waves bear on one provision meeting one need.
enum Bearing {
    /// It comes first under any waves.
    Settled,
    /// No waves order the two.
    Beyond(Barrier),
    Within(PhaseIndex, Demand),
}

pub(super) struct Hierarchy<'a> {
    analysis: &'a Analysis,
    /// The applied object that each event belongs to.
    owners: Vec<Option<ObjectId>>,
    /// The object that declares each phase.
    declarations: Vec<Option<ObjectId>>,
    /// When Argo CD applies each object.
    moments: Vec<(Stage, i64)>,
}

impl<'a> Hierarchy<'a> {
    pub(super) fn of(analysis: &'a Analysis) -> Hierarchy<'a> {
        let graph = analysis.graph();
        let mut owners = vec![None; graph.event_count()];
        for (id, placed) in analysis
            .assembly
            .objects()
            .filter(|(_, placed)| placed.object.delivery != Delivery::RunTime)
        {
            owners[placed.exists.index()] = Some(id);
            owners[placed.ready.index()] = Some(id);
        }
        let mut declarations = vec![None; graph.phases().len()];
        for gate in graph
            .gates()
            .iter()
            .filter(|gate| gate.kind == GateKind::Creates)
        {
            declarations[graph.phase_of(gate.after).index()] = owners[gate.before.index()];
        }
        let mut moments: Vec<_> = analysis
            .assembly
            .objects()
            .map(|(_, placed)| (Stage::Sync, wave_of(&placed.object)))
            .collect();
        for step in analysis
            .engine::<ArgoCd>()
            .applications
            .iter()
            .flat_map(|application| &application.steps)
        {
            step.objects()
                .for_each(|object| moments[object.index()].0 = step.stage);
        }
        Hierarchy {
            analysis,
            owners,
            declarations,
            moments,
        }
    }

    pub(super) fn declaration(&self, phase: PhaseIndex) -> Option<ObjectId> {
        self.declarations[phase.index()]
    }

    /// Each Application's demands. Faults that no waves bear on are explained to `round`.
    pub(super) fn demands(&self, round: &mut Round<'_, '_>) -> BTreeMap<PhaseIndex, Vec<Demand>> {
        let (graph, verdicts) = (self.analysis.graph(), &self.analysis.verdicts());
        let faults = faults_by_need(round);
        let mut own: FxHashMap<_, Vec<Provision>> = FxHashMap::default();
        for resource in graph.resource_ids() {
            for given in graph.provisions(resource) {
                own.entry((resource, graph.phase_of(given.event)))
                    .or_default()
                    .push(*given);
            }
        }
        // A parent has waves to tidy even if none of its children need each other.
        let parents = self
            .declarations
            .iter()
            .flatten()
            .map(|&object| self.analysis.assembly.object(object).phase);
        let mut demands: BTreeMap<_, Vec<_>> = parents.map(|parent| (parent, Vec::new())).collect();
        let mut barred: BTreeMap<Barrier, Vec<usize>> = BTreeMap::new();
        for (id, need) in graph.need_ids().zip(graph.needs()) {
            if matches!(
                verdicts.status(id),
                NeedStatus::Granted | NeedStatus::Unprovided
            ) {
                continue;
            }
            let provisions = own
                .get(&(need.resource, need.phase))
                .map_or(graph.provisions(need.resource), Vec::as_slice);
            let fault = faults.get(&id).copied();
            let barrier = match self.easiest(id, provisions) {
                Bearing::Settled => None,
                Bearing::Beyond(barrier) => Some(barrier),
                Bearing::Within(parent, demand) => {
                    demands
                        .entry(parent)
                        .or_default()
                        .push(Demand { fault, ..demand });
                    (demand.hold == Hold::Never).then_some(Barrier::Generated)
                }
            };
            if let (Some(barrier), Some(fault)) = (barrier, fault)
                && self
                    .analysis
                    .engine::<ArgoCd>()
                    .application(need.phase)
                    .is_some()
            {
                barred.entry(barrier).or_default().push(fault);
            }
        }
        barred
            .into_iter()
            .for_each(|(barrier, faults)| barrier.explain(round, faults));
        demands
    }

    /// The bearing of the provision that is nearest to coming first.
    fn easiest(&self, need: NeedId, provisions: &[Provision]) -> Bearing {
        let ease = |bearing: &Bearing| match bearing {
            Bearing::Beyond(_) => (0, None),
            Bearing::Within(_, demand) => (
                1,
                Some((
                    demand.hold != Hold::Never,
                    demand.is_met(),
                    demand.hold,
                    demand.gap,
                )),
            ),
            Bearing::Settled => (2, None),
        };
        let bearings = provisions
            .iter()
            .take(PROVISIONS_WEIGHED)
            .map(|provision| self.bearing(need, provision));
        bearings.rev().max_by_key(ease).unwrap_or(Bearing::Settled)
    }

    /// The phase and its ancestors, each with its object that leads to `object`.
    fn ascent(
        &self,
        phase: PhaseIndex,
        object: Option<ObjectId>,
    ) -> impl Iterator<Item = (PhaseIndex, Option<ObjectId>)> {
        std::iter::successors(Some((phase, object)), |&(child, _)| {
            Some((
                self.analysis.graph().phase(child).parent?,
                self.declaration(child),
            ))
        })
    }

    fn bearing(&self, id: NeedId, provision: &Provision) -> Bearing {
        let graph = self.analysis.graph();
        let (need, provider) = (graph.need(id), graph.phase_of(provision.event));
        let mut hold = Hold::Always;
        for (parent, first) in self.ascent(provider, self.owners[provision.event.index()]) {
            let kind = graph.phase(parent).kind;
            let Some((_, then)) = self
                .ascent(need.phase, need.object)
                .find(|&(phase, _)| phase == parent)
            else {
                hold = hold.min(if kind == PhaseKind::Application {
                    Hold::UnderHealthCheck
                } else {
                    Hold::Never
                });
                continue;
            };
            return match (kind, first, then) {
                (PhaseKind::Application, Some(first), Some(then)) if first != then => {
                    self.between([first, then], hold, id, provision)
                }
                (PhaseKind::Application, _, Some(_)) => Bearing::Settled,
                (PhaseKind::Application, _, None) => Bearing::Beyond(Barrier::BeforeTheSync),
                (PhaseKind::ApplicationSet, ..) => Bearing::Beyond(Barrier::Generated),
                _ => Bearing::Beyond(Barrier::Unrelated),
            };
        }
        Bearing::Beyond(Barrier::Unrelated)
    }

    /// The bearing of two objects of one Application, which lead to a provision and to a need.
    fn between(
        &self,
        [first, then]: [ObjectId; 2],
        hold: Hold,
        id: NeedId,
        provision: &Provision,
    ) -> Bearing {
        let (graph, assembly) = (self.analysis.graph(), &self.analysis.assembly);
        let (need, giver, taker) = (
            graph.need(id),
            assembly.object(first),
            assembly.object(then),
        );
        let kind = graph.resource(need.resource).kind();
        let is_own_need = need.phase == taker.phase;
        let is_inside = is_own_need && hold == Hold::Always;
        // Argo CD moves a CRD or Namespace up to its first user.
        if is_inside
            && provision.event == giver.exists
            && matches!(kind, ResourceKind::Api | ResourceKind::Namespace)
        {
            return Bearing::Settled;
        }
        let [(stage, wave), (later_stage, later_wave)] =
            [first, then].map(|object| self.moments[object.index()]);
        let needs_skip = kind == ResourceKind::Api && is_own_need && !taker.placing.unchecked;
        if needs_skip && taker.object.guard.is_some() {
            return Bearing::Beyond(Barrier::BeforeTheSync);
        }
        // An object that is merely unready without its need waits for it, so the two may share a wave.
        let strict = !(is_inside && need.holds == taker.ready) && hold != Hold::Never;
        let gap = later_wave.saturating_sub(wave);
        match stage.cmp(&later_stage) {
            Ordering::Less if !needs_skip => Bearing::Settled,
            Ordering::Less | Ordering::Greater => Bearing::Beyond(Barrier::Hook),
            Ordering::Equal => {
                let demand = Demand {
                    first,
                    then,
                    strict,
                    gap,
                    hold,
                    needs_skip,
                    need: id,
                    provision: *provision,
                    fault: None,
                };
                Bearing::Within(taker.phase, demand)
            }
        }
    }
}

/// The fault that each need is part of. Any need on a loop may be the one that waves can meet.
fn faults_by_need(round: &Round<'_, '_>) -> FxHashMap<NeedId, usize> {
    let verdicts = &round.analysis.verdicts();
    let mut faults = FxHashMap::default();
    let mut loops = BTreeMap::new();
    for (index, fault) in round.faults() {
        for &need in &fault.need_ids {
            faults.insert(need, index);
            if let NeedStatus::Blocked(found) = verdicts.status(need) {
                loops.entry(found).or_insert(index);
            }
        }
    }
    for (found, index) in loops {
        verdicts.cycles[found]
            .needs
            .iter()
            .for_each(|&need| _ = faults.entry(need).or_insert(index));
    }
    faults
}
