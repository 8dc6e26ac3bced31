//! Orders late needs with few `dependsOn` entries, each between two units of one kind.
//!
//! This is a greedy construction of a transitive reduction. The needs of early consumers go first, and
//! each consumer takes its latest provider first. A need gets an edge only if the edges so far do not
//! order it already, so one edge covers many needs. Of the edges that would do, it takes the one with
//! the fewest edits that closes no cycle.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;
use wavegraph_graph::events::{EventId, Need, PhaseIndex, Provision};
use wavegraph_graph::verdicts::NeedStatus;
use wavegraph_graph::waits::Precedence;
use wavegraph_graph::{PhaseKind, ResourceKind};
use wavegraph_render::substitute::is_unknown;
use wavegraph_source::Span;

use super::advice::can_depend;
use super::timing::retry_sooner;
use super::written::{
    add_dependency, add_health_check, depends_on, is_its_own, place_of_edit, sharers, span_of,
};
use super::{parent_of, unit_of};
use crate::analysis::Analysis;
use crate::check::Fault;
use crate::engines::Placed;
use crate::engines::flux::{Unit, reports_health};
use crate::fix::{Proposal, Round};

/// `waiter` depends on `target`, which is ready only once the provider is.
struct Edge<'a> {
    waiter: &'a Unit,
    target: &'a Unit,
    is_new: bool,
    /// The health checks to add, from the provider up to `target`.
    checks: Vec<HealthCheck<'a>>,
}

/// `unit` is to be ready only once one of its objects is healthy.
#[derive(Clone, Copy)]
struct HealthCheck<'a> {
    unit: &'a Unit,
    checked: &'a Placed,
}

/// A new entry in `dependsOn` or `healthChecks`.
#[derive(PartialEq, Eq, Hash)]
struct Edit<'a> {
    /// The list or the document that gets it.
    place: Span,
    /// The name that it refers to.
    name: &'a str,
}

impl<'a> Edge<'a> {
    /// The pairs of events that it puts in order, the earlier one first.
    fn gates(&self, analysis: &Analysis) -> Vec<(EventId, EventId)> {
        let graph = analysis.graph();
        let mut gates = Vec::new();
        for check in &self.checks {
            gates.push((check.checked.ready, graph.events(check.unit.phase).ready));
        }
        if self.is_new {
            gates.push((
                graph.events(self.target.phase).ready,
                graph.events(self.waiter.phase).started,
            ));
        }
        gates
    }

    fn cost(&self) -> usize {
        self.checks.len() + usize::from(self.is_new)
    }

    fn edits(&self) -> Vec<Edit<'a>> {
        let mut edits = Vec::new();
        for check in &self.checks {
            edits.push(Edit {
                place: check.unit.object.node.span,
                name: check.checked.object.name(),
            });
        }
        if self.is_new {
            edits.push(Edit {
                place: place_of_edit(self.waiter, "dependsOn"),
                name: self.target.name(),
            });
        }
        edits
    }

    /// All that the waiter would then wait for.
    fn awaited(&self, analysis: &Analysis) -> Vec<EventId> {
        let mut awaited: Vec<_> = self
            .checks
            .iter()
            .map(|check| check.checked.ready)
            .collect();
        awaited.push(analysis.graph().events(self.target.phase).ready);
        awaited
    }

    /// `slow` are the phases that would keep the waiter waiting for long after one failure.
    fn proposal(&self, analysis: &'a Analysis, fault: usize, slow: &[PhaseIndex]) -> Proposal<'a> {
        let mut proposal = Proposal::fixing([fault]);
        // Only the wait of `waiter` has been foreseen.
        proposal.is_independent = is_its_own(analysis, self.waiter, "dependsOn");
        if self.is_new {
            add_dependency(
                &mut proposal,
                analysis,
                self.waiter,
                self.target.name(),
                &self.target.namespace,
            );
        }
        for &HealthCheck { unit, checked } in &self.checks {
            add_health_check(
                &mut proposal,
                analysis,
                unit,
                &checked.object,
                &checked.namespace,
            );
        }
        for unit in slow.iter().filter_map(|&phase| unit_of(analysis, phase)) {
            retry_sooner(&mut proposal, analysis, unit);
        }
        proposal
    }
}

/// A need that nothing puts after its provider.
struct LateNeed<'a> {
    need: &'a Need,
    /// The index of the fault that reports it.
    fault: usize,
}

pub(super) fn offer_all<'a>(round: &mut Round<'a, '_>, faults: &[(usize, &'a Fault)]) {
    let analysis = round.analysis;
    let needs = late_needs(analysis, faults);
    let mut planner = Planner {
        analysis,
        late_for: late_for(analysis, &needs),
        precedence: analysis.waits().precedence(),
        edits: FxHashSet::default(),
    };
    for LateNeed { need, fault } in needs {
        let provisions = analysis.graph().provisions(need.resource);
        let is_ordered = provisions.iter().any(|given| {
            planner
                .precedence
                .precedes(given.event, need.attempt, Some(need.phase))
        });
        if !is_ordered {
            planner.order(round, fault, need, provisions);
        }
    }
}

/// The faults' unordered needs, by the consumer's wave, and within it the latest provider first.
fn late_needs<'a>(analysis: &'a Analysis, faults: &[(usize, &Fault)]) -> Vec<LateNeed<'a>> {
    let graph = analysis.graph();
    let mut needs = Vec::new();
    for &(index, fault) in faults {
        for &id in &fault.need_ids {
            if analysis.verdicts().status(id) == NeedStatus::Unordered {
                needs.push(LateNeed {
                    need: graph.need(id),
                    fault: index,
                });
            }
        }
    }
    let waves = analysis.waits().planned().wave_of;
    needs.sort_by_key(|late| {
        let provisions = graph.provisions(late.need.resource).iter();
        let first_provided = provisions
            .map(|given| waves[graph.phase_of(given.event).index()])
            .min();
        (waves[late.need.phase.index()], Reverse(first_provided))
    });
    needs
}

fn late_for(analysis: &Analysis, needs: &[LateNeed]) -> FxHashSet<(PhaseIndex, PhaseIndex)> {
    let graph = analysis.graph();
    let mut pairs = FxHashSet::default();
    for LateNeed { need, .. } in needs {
        for given in graph.provisions(need.resource) {
            for provider in graph.lineage(graph.phase_of(given.event)) {
                pairs.extend(graph.lineage(need.phase).map(|user| (user, provider)));
            }
        }
    }
    pairs
}

struct Planner<'a> {
    analysis: &'a Analysis,
    /// The order of events, with the edges chosen so far.
    precedence: Precedence,
    edits: FxHashSet<Edit<'a>>,
    /// The pairs of phases of which the first, or one below it, has a late need of the second or one below.
    late_for: FxHashSet<(PhaseIndex, PhaseIndex)>,
}

impl<'a> Planner<'a> {
    /// Offers the cheapest edge that puts a provision before the need, or explains why there is none.
    fn order(
        &mut self,
        round: &mut Round<'a, '_>,
        fault: usize,
        need: &Need,
        provisions: &[Provision],
    ) {
        let resource = self.analysis.graph().resource(need.resource);
        let mut edges = Vec::new();
        for given in provisions {
            // Unread content that may hold a CRD is no ground for an edge, unless its name leaves no doubt.
            let is_guess = resource.kind() == ResourceKind::Api && given.object.is_none();
            if !is_guess
                || self
                    .analysis
                    .assembly
                    .inferred
                    .contains(&(need.resource, given.event))
            {
                edges.extend(self.edges(need, given.event));
            }
        }
        edges.sort_by_key(Edge::cost);
        let mut obstacle = self.why_no_edge(need, provisions);
        for edge in edges {
            // Clusters may share the file, and then one edit serves them all.
            if edge.edits().iter().any(|edit| self.edits.contains(edit)) {
                return;
            }
            let gates = edge.gates(self.analysis);
            self.precedence.add(&gates);
            let closes_cycle = gates
                .iter()
                .any(|&(before, after)| self.precedence.precedes(after, before, None));
            if closes_cycle {
                obstacle = "a dependsOn would make each wait for the other, so what needs it must move to a Kustomization of its own";
            } else if self.offer(round, fault, &edge) {
                self.edits.extend(edge.edits());
                return;
            }
            self.precedence.undo(&gates);
        }
        let summary = self.analysis.faults[fault].help.clone();
        round.explain(vec![fault], summary, need.span, obstacle.to_owned());
    }

    fn why_no_edge(&self, need: &Need, provisions: &[Provision]) -> &'static str {
        let analysis = self.analysis;
        let mut providers = provisions
            .iter()
            .map(|it| analysis.graph().phase_of(it.event));
        let is_shared = |user| !is_its_own(analysis, user, "dependsOn");
        if !providers.any(|provider| can_depend(analysis, need.phase, provider)) {
            "Flux has no dependsOn between these two, nor between any that create them"
        } else if unit_of(analysis, need.phase).is_some_and(is_shared) {
            "one template or patch sets its dependsOn for others too, and not all of them need this"
        } else {
            "no dependsOn or health check that can be written here is known to wait until it is there"
        }
    }

    /// Offers the edge unless its wait would do harm. A trial would show that too, but costs a whole
    /// analysis.
    fn offer(&self, round: &mut Round<'a, '_>, fault: usize, edge: &Edge<'a>) -> bool {
        match round
            .baseline
            .waits()
            .foresee(edge.waiter.phase, &edge.awaited(self.analysis))
        {
            Ok(slow) => round.offer(edge.proposal(self.analysis, fault, &slow)),
            Err(obstacle) => {
                let summary = format!(
                    "make {} wait until {} is ready",
                    edge.waiter.name(),
                    edge.target.name()
                );
                round.explain(vec![fault], summary, span_of(edge.waiter), obstacle);
                false
            }
        }
    }

    /// Every legal edge that would put `provided` before the need, nearest first.
    ///
    /// An edge may lead from the consumer or any unit above it to the provider or any unit above that.
    /// Each step up from the provider takes a health check, unless that unit waits already.
    fn edges(&self, need: &Need, provided: EventId) -> Vec<Edge<'a>> {
        let analysis = self.analysis;
        let mut edges = Vec::new();
        let mut checks = Vec::new();
        let mut awaited = provided;
        for target in unit_and_ancestors(analysis, analysis.graph().phase_of(provided)) {
            if target.is_suspended() {
                return Vec::new();
            }
            let ready = analysis.graph().events(target.phase).ready;
            if !self.precedence.precedes(awaited, ready, None) {
                let Some(checked) = self.object_to_check(target, awaited) else {
                    break;
                };
                checks.push(HealthCheck {
                    unit: target,
                    checked,
                });
            }
            awaited = ready;
            for waiter in unit_and_ancestors(analysis, need.phase) {
                let is_new = !depends_on(waiter, target);
                if may_depend_on(waiter, target)
                    && (!is_new || self.can_write_dependency(waiter, target))
                {
                    edges.push(Edge {
                        waiter,
                        target,
                        is_new,
                        checks: checks.clone(),
                    });
                }
            }
        }
        edges.retain(|edge| edge.cost() > 0);
        edges
    }

    /// Where one template or patch sets the `dependsOn` of several units, all of them must need the entry.
    fn can_write_dependency(&self, waiter: &Unit, target: &Unit) -> bool {
        let needs_it = |&phase: &PhaseIndex| {
            let unit = unit_of(self.analysis, phase);
            unit.is_some_and(|unit| {
                may_depend_on(unit, target) && unit.namespace == waiter.namespace
            }) && self.late_for.contains(&(phase, target.phase))
        };
        waiter.placed.is_some()
            && !is_unknown(target.name())
            && !is_unknown(&target.namespace)
            && sharers(self.analysis, waiter, "dependsOn")
                .is_none_or(|all| all.iter().all(needs_it))
    }

    /// The object of `unit` whose health implies `event`, if the unit can be told to check it.
    fn object_to_check(&self, unit: &Unit, event: EventId) -> Option<&'a Placed> {
        let analysis = self.analysis;
        // Flux ignores the `healthChecks` of a Kustomization that waits for everything.
        if unit.kind != PhaseKind::Kustomization || unit.placed.is_none() || unit.common().waits() {
            return None;
        }
        let mut objects = unit.objects.iter().map(|&id| analysis.assembly.object(id));
        let checked = objects.find(|placed| {
            reports_health(analysis.context.catalog(), &placed.object, unit.spec())
                && !is_unknown(placed.object.name())
                && !is_unknown(&placed.namespace)
                && self
                    .precedence
                    .precedes(event, placed.ready, Some(unit.phase))
        })?;
        is_its_own(analysis, unit, "healthChecks").then_some(checked)
    }
}

pub(super) fn unit_and_ancestors(
    analysis: &Analysis,
    phase: PhaseIndex,
) -> impl Iterator<Item = &Unit> {
    std::iter::successors(unit_of(analysis, phase), move |unit| {
        parent_of(analysis, unit)
    })
}

/// Whether the controller of `waiter` accepts `target` in its `dependsOn`.
pub(super) fn may_depend_on(waiter: &Unit, target: &Unit) -> bool {
    if waiter.phase == target.phase
        || waiter.kind != target.kind
        || waiter.cluster != target.cluster
    {
        return false;
    }
    match waiter.kind {
        PhaseKind::ResourceSet => false,
        // tofu-controller refuses a reference to another namespace, unless told otherwise.
        PhaseKind::Terraform => waiter.namespace == target.namespace,
        _ => true,
    }
}
