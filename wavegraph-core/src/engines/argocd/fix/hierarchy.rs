//! From needs to constraints on waves.
//!
//! Waves compare only within one Application. So each need is lifted to the lowest common ancestor of
//! its user and its provider in the tree of phases, where it becomes a constraint between the two
//! objects that lead down to them.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use wavegraph_graph::events::{GateKind, NeedId, ObjectId, PhaseIndex, Provision, ResourceId};
use wavegraph_graph::verdicts::NeedStatus;
use wavegraph_graph::{PhaseKind, ResourceKind};
use wavegraph_source::manifest::Delivery;

use super::constraints::{ConstraintsByParent, WaitKind, WaveConstraint};
use super::unfixable::{self, Unfixable, UnfixableReason};
use crate::analysis::Analysis;
use crate::engines::argocd::{ArgoCd, Stage, wave_of};
use crate::fix::{FaultIndex, Round};

/// The most provisions of one resource that are compared for one need.
const PROVISIONS_COMPARED: usize = 32;

/// Whether waves can put one provision before one need.
pub(super) enum Orderability {
    /// It comes first under any waves.
    Settled,
    /// No waves order the two.
    Unfixable(UnfixableReason),
    /// It comes first if the waves of `parent` obey `constraint`.
    ByWaves {
        parent: PhaseIndex,
        constraint: WaveConstraint,
    },
}

/// How near a provision is to coming first. Later variants are nearer, and fields count in order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Ease {
    Unfixable,
    ByWaves {
        may_be_awaited: bool,
        is_met: bool,
        wait: WaitKind,
        gap: i64,
    },
    Settled,
}

impl Orderability {
    fn ease(&self) -> Ease {
        match self {
            Orderability::Unfixable(_) => Ease::Unfixable,
            Orderability::ByWaves { constraint, .. } => Ease::ByWaves {
                may_be_awaited: constraint.wait != WaitKind::Never,
                is_met: constraint.is_met(),
                wait: constraint.wait,
                gap: constraint.gap,
            },
            Orderability::Settled => Ease::Settled,
        }
    }

    /// Why waves cannot make the need wait for the provision.
    pub(super) fn unfixable_reason(&self) -> Option<UnfixableReason> {
        match self {
            Orderability::Settled => None,
            Orderability::Unfixable(reason) => Some(*reason),
            Orderability::ByWaves { constraint, .. } => {
                (constraint.wait == WaitKind::Never).then_some(UnfixableReason::Generated)
            }
        }
    }
}

/// A phase on the way from an object up to its root.
#[derive(Clone, Copy)]
struct Ancestor {
    phase: PhaseIndex,
    /// The object itself, or else the phase's object that declares the next phase down.
    via: Option<ObjectId>,
}

/// When Argo CD applies an object.
#[derive(Clone, Copy)]
struct Moment {
    stage: Stage,
    wave: i64,
}

/// The tree of phases, with the objects that link them.
pub(super) struct Hierarchy<'a> {
    analysis: &'a Analysis,
    links: &'a Links,
}

pub(crate) struct Links {
    /// For each event, the applied object that it belongs to.
    owners: Vec<Option<ObjectId>>,
    /// For each phase, the object that declares it.
    declarations: Vec<Option<ObjectId>>,
    /// For each object, when it is applied.
    moments: Vec<Moment>,
}

impl Links {
    fn of(analysis: &Analysis) -> Links {
        let graph = analysis.graph();
        let mut owners = vec![None; graph.event_count()];
        let mut moments = Vec::new();
        for (id, placed) in analysis.assembly.objects() {
            moments.push(Moment {
                stage: Stage::Sync,
                wave: wave_of(&placed.object),
            });
            if placed.object.delivery != Delivery::RunTime {
                owners[placed.exists.index()] = Some(id);
                owners[placed.ready.index()] = Some(id);
            }
        }
        let mut declarations = vec![None; graph.phases().len()];
        for gate in graph.gates() {
            if gate.kind == GateKind::Creates {
                declarations[graph.phase_of(gate.after).index()] = owners[gate.before.index()];
            }
        }
        for application in &analysis.engine::<ArgoCd>().applications {
            for step in &application.steps {
                for object in step.objects() {
                    moments[object.index()].stage = step.stage;
                }
            }
        }
        Links {
            owners,
            declarations,
            moments,
        }
    }
}

impl<'a> Hierarchy<'a> {
    pub(super) fn of(analysis: &'a Analysis) -> Hierarchy<'a> {
        let links = &analysis.engine::<ArgoCd>().links;
        Hierarchy {
            analysis,
            links: links.get_or_init(|| Links::of(analysis)),
        }
    }

    pub(super) fn declaration(&self, phase: PhaseIndex) -> Option<ObjectId> {
        self.links.declarations[phase.index()]
    }

    /// The objects that lead down to a phase which takes over a cluster's network, and then its DNS.
    pub(super) fn leaders(&self) -> Vec<ObjectId> {
        let phases = self.analysis.assembly.machines.leaders.iter();
        let ancestors = phases.flat_map(|&phase| self.ancestors(phase, None));
        ancestors.filter_map(|ancestor| ancestor.via).collect()
    }

    /// Each Application's constraints. Faults that no waves can fix are explained to `round`.
    pub(super) fn constraints(&self, round: &mut Round<'_, '_>) -> ConstraintsByParent {
        let graph = self.analysis.graph();
        let engine = self.analysis.engine::<ArgoCd>();
        let faults = faults_by_need(round);
        let provisions_by_phase = self.provisions_by_phase();
        let mut constraints = ConstraintsByParent::new();
        // A parent has waves to tidy even if none of its children need each other.
        for &object in self.links.declarations.iter().flatten() {
            constraints
                .entry(self.analysis.assembly.object(object).phase)
                .or_default();
        }
        let mut unfixable = Vec::new();
        for (id, need) in graph.need_ids().zip(graph.needs()) {
            if matches!(
                self.analysis.verdicts().status(id),
                NeedStatus::Granted | NeedStatus::Unprovided
            ) {
                continue;
            }
            // If the phase provides the resource itself, other providers are not considered.
            let provisions = provisions_by_phase
                .get(&(need.resource, need.phase))
                .map_or(graph.provisions(need.resource), Vec::as_slice);
            let fault = faults.get(&id).copied();
            let easiest = self.easiest(id, provisions);
            if let Some(reason) = easiest.unfixable_reason()
                && let Some(fault) = fault
                && engine.application(need.phase).is_some()
            {
                unfixable.push(Unfixable {
                    fault,
                    need,
                    reason,
                });
            }
            if let Orderability::ByWaves { parent, constraint } = easiest {
                constraints.entry(parent).or_default().push(WaveConstraint {
                    fault,
                    ..constraint
                });
            }
        }
        unfixable::explain_all(round, unfixable);
        constraints
    }

    fn provisions_by_phase(&self) -> FxHashMap<(ResourceId, PhaseIndex), Vec<Provision>> {
        let graph = self.analysis.graph();
        let mut provisions: FxHashMap<_, Vec<Provision>> = FxHashMap::default();
        for resource in graph.resource_ids() {
            for provision in graph.provisions(resource) {
                provisions
                    .entry((resource, graph.phase_of(provision.event)))
                    .or_default()
                    .push(*provision);
            }
        }
        provisions
    }

    /// The orderability of the provision that is nearest to coming first.
    fn easiest(&self, need: NeedId, provisions: &[Provision]) -> Orderability {
        provisions
            .iter()
            .take(PROVISIONS_COMPARED)
            .map(|provision| self.orderability(need, provision))
            // Of equals, `max_by_key` takes the last, and the first is wanted.
            .rev()
            .max_by_key(Orderability::ease)
            .unwrap_or(Orderability::Settled)
    }

    /// The phase of `object`, and then its ancestors.
    fn ancestors(
        &self,
        phase: PhaseIndex,
        object: Option<ObjectId>,
    ) -> impl Iterator<Item = Ancestor> {
        std::iter::successors(Some(Ancestor { phase, via: object }), |child| {
            Some(Ancestor {
                phase: self.analysis.graph().phase(child.phase).parent?,
                via: self.declaration(child.phase),
            })
        })
    }

    pub(super) fn orderability(&self, id: NeedId, provision: &Provision) -> Orderability {
        let graph = self.analysis.graph();
        let need = graph.need(id);
        let provider = graph.phase_of(provision.event);
        // Each phase between the provision and the common ancestor can only weaken the wait.
        let mut wait = WaitKind::Always;
        for of_provider in self.ancestors(provider, self.links.owners[provision.event.index()]) {
            let kind = graph.phase(of_provider.phase).kind;
            let common = self
                .ancestors(need.phase, need.object)
                .find(|of_user| of_user.phase == of_provider.phase);
            let Some(of_user) = common else {
                wait = wait.min(match kind {
                    PhaseKind::Application => WaitKind::UnderHealthCheck,
                    _ => WaitKind::Never,
                });
                continue;
            };
            return match (kind, of_provider.via, of_user.via) {
                (PhaseKind::Application, Some(first), Some(then)) if first != then => {
                    self.between(first, then, wait, id, provision)
                }
                (PhaseKind::Application, _, Some(_)) => Orderability::Settled,
                (PhaseKind::Application, _, None) => {
                    Orderability::Unfixable(UnfixableReason::BeforeTheSync)
                }
                (PhaseKind::ApplicationSet, ..) => {
                    Orderability::Unfixable(UnfixableReason::Generated)
                }
                _ => Orderability::Unfixable(UnfixableReason::Unrelated),
            };
        }
        Orderability::Unfixable(UnfixableReason::Unrelated)
    }

    /// For two objects of one Application: `first` leads to the provision, and `then` to the need.
    fn between(
        &self,
        first: ObjectId,
        then: ObjectId,
        wait: WaitKind,
        id: NeedId,
        provision: &Provision,
    ) -> Orderability {
        let graph = self.analysis.graph();
        let need = graph.need(id);
        let provider = self.analysis.assembly.object(first);
        let user = self.analysis.assembly.object(then);
        let kind = graph.resource(need.resource).kind();
        let is_own_need = need.phase == user.phase;
        let is_inside = is_own_need && wait == WaitKind::Always;
        // Argo CD moves a CRD or Namespace up to its first user.
        if is_inside
            && provision.event == provider.exists
            && matches!(kind, ResourceKind::Api | ResourceKind::Namespace)
        {
            return Orderability::Settled;
        }
        let needs_skip = kind == ResourceKind::Api && is_own_need && !user.placing.unchecked;
        if needs_skip && user.object.guard.is_some() {
            return Orderability::Unfixable(UnfixableReason::BeforeTheSync);
        }
        // An object that is merely unready without its need waits for it, so the two may share a wave.
        let strict = !(is_inside && need.holds == user.ready) && wait != WaitKind::Never;
        let provided = self.links.moments[first.index()];
        let used = self.links.moments[then.index()];
        match provided.stage.cmp(&used.stage) {
            Ordering::Less if !needs_skip => Orderability::Settled,
            Ordering::Less | Ordering::Greater => Orderability::Unfixable(UnfixableReason::Hook),
            Ordering::Equal => Orderability::ByWaves {
                parent: user.phase,
                constraint: WaveConstraint {
                    first,
                    then,
                    strict,
                    gap: used.wave.saturating_sub(provided.wave),
                    wait,
                    needs_skip,
                    need: id,
                    provision: *provision,
                    fault: None,
                },
            },
        }
    }
}

/// The fault that each need is part of. Any need on a cycle may be the one that waves can meet.
fn faults_by_need(round: &Round<'_, '_>) -> FxHashMap<NeedId, FaultIndex> {
    let verdicts = round.analysis.verdicts();
    let mut faults = FxHashMap::default();
    let mut faults_by_cycle = BTreeMap::new();
    for (index, fault) in round.faults() {
        for &need in &fault.need_ids {
            faults.insert(need, index);
            if let NeedStatus::Blocked(cycle) = verdicts.status(need) {
                faults_by_cycle.entry(cycle).or_insert(index);
            }
        }
    }
    for (cycle, index) in faults_by_cycle {
        for &need in &verdicts.cycles[cycle].needs {
            faults.entry(need).or_insert(index);
        }
    }
    faults
}
