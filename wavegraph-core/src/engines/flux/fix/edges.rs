//! The fewest `dependsOn` entries that order late needs, each between two units of one kind.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;
use serde_json::json;
use wavegraph_graph::events::{EventId, Need, PhaseIndex, Provision};
use wavegraph_graph::verdicts::NeedStatus;
use wavegraph_graph::waits::Precedence;
use wavegraph_graph::{PhaseKind, ResourceKind};
use wavegraph_render::substitute::is_unknown;
use wavegraph_source::{Node, Span};

use super::timing::retry_sooner;
use super::written::{add_dependency, add_health_check, depends_on, is_its_own, span_of};
use super::{parent_of, unit_of};
use crate::analysis::Analysis;
use crate::check::Fault;
use crate::check::rules::missing_provider;
use crate::engines::Placed;
use crate::engines::flux::{Flux, Unit, reports_health};
use crate::engines::tofu_controller::TofuController;
use crate::fix::{Proposal, Round};

/// `waiter` depends on `target`, which is ready only once the provider is.
struct Edge<'a> {
    waiter: &'a Unit,
    target: &'a Unit,
    is_new: bool,
    /// The health checks to add, from the provider up to `target`.
    checks: Vec<(&'a Unit, &'a Placed)>,
}

impl<'a> Edge<'a> {
    fn gates(&self, analysis: &Analysis) -> Vec<(EventId, EventId)> {
        let events = |unit: &Unit| analysis.graph().events(unit.phase);
        let checks = self
            .checks
            .iter()
            .map(|(unit, checked)| (checked.ready, events(unit).ready));
        checks
            .chain(
                self.is_new
                    .then(|| (events(self.target).ready, events(self.waiter).started)),
            )
            .collect()
    }

    fn cost(&self) -> usize {
        self.checks.len() + usize::from(self.is_new)
    }

    /// Each edit as a place in a file and what goes there.
    fn edits(&self) -> impl Iterator<Item = (Span, &'a str)> {
        let checks = self
            .checks
            .iter()
            .map(|(unit, checked)| (unit.object.node.span, checked.object.name()));
        checks.chain(
            self.is_new
                .then(|| (self.waiter.object.node.span, self.target.name())),
        )
    }

    /// All that the waiter would then wait for.
    fn awaited(&self, analysis: &Analysis) -> Vec<EventId> {
        let checked = self.checks.iter().map(|(_, checked)| checked.ready);
        checked
            .chain([analysis.graph().events(self.target.phase).ready])
            .collect()
    }

    /// `slow` are the phases that would keep the waiter waiting for long after one failure.
    fn proposal(&self, analysis: &'a Analysis, fault: usize, slow: &[PhaseIndex]) -> Proposal<'a> {
        let mut proposal = Proposal::mending([fault]);
        if self.is_new {
            add_dependency(
                &mut proposal,
                self.waiter,
                self.target.name(),
                &self.target.namespace,
            );
        }
        for (unit, checked) in &self.checks {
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

struct Planner<'a> {
    analysis: &'a Analysis,
    /// With the edges chosen so far.
    precedence: Precedence,
    edits: FxHashSet<(Span, &'a str)>,
}

/// Early consumers go first, and each takes its latest provider first, so that one edge covers many needs.
pub(super) fn offer_all<'a>(round: &mut Round<'a, '_>, faults: &[(usize, &'a Fault)]) {
    let (analysis, graph) = (round.analysis, round.analysis.graph());
    let waves = analysis.waits().planned().wave_of;
    let needs = faults
        .iter()
        .flat_map(|&(index, fault)| fault.need_ids.iter().map(move |&need| (index, need)));
    let needs =
        needs.filter(|&(_, need)| analysis.verdicts().status(need) == NeedStatus::Unordered);
    let mut needs: Vec<_> = needs
        .map(|(index, need)| (index, graph.need(need)))
        .collect();
    needs.sort_by_key(|(_, need)| {
        let provided = graph
            .provisions(need.resource)
            .iter()
            .map(|given| waves[graph.phase_of(given.event).index()])
            .min();
        (waves[need.phase.index()], Reverse(provided))
    });
    let mut planner = Planner {
        analysis,
        precedence: analysis.waits().precedence(),
        edits: FxHashSet::default(),
    };
    for (index, need) in needs {
        let provisions = graph.provisions(need.resource);
        if !provisions.iter().any(|given| {
            planner
                .precedence
                .precedes(given.event, need.attempt, Some(need.phase))
        }) {
            planner.order(round, index, need, provisions);
        }
    }
}

impl<'a> Planner<'a> {
    fn order(
        &mut self,
        round: &mut Round<'a, '_>,
        fault: usize,
        need: &Need,
        provisions: &[Provision],
    ) {
        // Unread content that may hold a CRD is no ground for an edge.
        let is_kind = self.analysis.graph().resource(need.resource).kind() == ResourceKind::Api;
        let certain = provisions
            .iter()
            .filter(|given| !is_kind || given.object.is_some());
        let mut edges: Vec<_> = certain
            .flat_map(|given| self.edges(need, given.event))
            .collect();
        edges.sort_by_key(Edge::cost);
        let mut obstacle =
            "Flux has no dependsOn between these two, nor between any that create them";
        for edge in edges {
            // Clusters may share the file, and then one edit serves them all.
            if edge.edits().any(|edit| self.edits.contains(&edit)) {
                return;
            }
            let gates = edge.gates(self.analysis);
            self.precedence.add(&gates);
            if gates
                .iter()
                .any(|&(before, after)| self.precedence.precedes(after, before, None))
            {
                obstacle = "each would then wait for the other";
            } else if self.offer(round, fault, &edge) {
                self.edits.extend(edge.edits());
                return;
            }
            self.precedence.undo(&gates);
        }
        let (name, resource) = (
            self.analysis.name(need.phase),
            self.analysis.graph().resource(need.resource),
        );
        let summary = format!(
            "apply {name} from a Kustomization of its own that waits for {resource}, or let it retry"
        );
        round.explain(vec![fault], summary, need.span, obstacle.to_owned());
    }

    /// A trial would find a harmful wait too, but only at the cost of an analysis for each.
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
    fn edges(&self, need: &Need, provided: EventId) -> Vec<Edge<'a>> {
        let analysis = self.analysis;
        let upward = |unit: Option<&'a Unit>| {
            std::iter::successors(unit, move |unit| parent_of(analysis, unit))
        };
        let mut edges = Vec::new();
        let (mut checks, mut awaited) = (Vec::new(), provided);
        for target in upward(unit_of(analysis, analysis.graph().phase_of(provided))) {
            if target.spec().field("suspend").is_true() {
                return Vec::new();
            }
            let ready = analysis.graph().events(target.phase).ready;
            if !self.precedence.precedes(awaited, ready, None) {
                let Some(checked) = self.health_check(target, awaited) else {
                    break;
                };
                checks.push((target, checked));
            }
            awaited = ready;
            for waiter in upward(unit_of(analysis, need.phase)) {
                let is_new = !depends_on(waiter, target);
                let is_legal = waiter.kind == target.kind
                    && waiter.kind != PhaseKind::ResourceSet
                    && waiter.cluster == target.cluster
                    // tofu-controller refuses a reference to another namespace, unless told otherwise.
                    && (waiter.kind != PhaseKind::Terraform || waiter.namespace == target.namespace);
                let can_write = || {
                    waiter.placed.is_some()
                        && !is_unknown(target.name())
                        && !is_unknown(&target.namespace)
                        && is_its_own(analysis, waiter, "dependsOn")
                };
                if is_legal && waiter.phase != target.phase && (!is_new || can_write()) {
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

    /// The object of `unit` whose health implies `event`, if the unit can be told to check it.
    fn health_check(&self, unit: &Unit, event: EventId) -> Option<&'a Placed> {
        let analysis = self.analysis;
        let can_check = unit.kind == PhaseKind::Kustomization
            && unit.placed.is_some()
            && !unit.spec().field("wait").is_true();
        let objects = unit.objects.iter().map(|&id| analysis.assembly.object(id));
        let mut checkable = objects.filter(|placed| {
            reports_health(analysis.context.catalog(), &placed.object, unit.spec())
                && !is_unknown(placed.object.name())
                && !is_unknown(&placed.namespace)
        });
        let implies_it = |placed: &&Placed| {
            self.precedence
                .precedes(event, placed.ready, Some(unit.phase))
        };
        checkable
            .find(implies_it)
            .filter(|_| can_check && is_its_own(analysis, unit, "healthChecks"))
    }
}

/// A `dependsOn` entry without a namespace, whose only namesake lives in another.
pub(super) fn name_the_namespace<'a>(
    round: &mut Round<'a, '_>,
    index: usize,
    fault: &Fault,
) -> bool {
    let analysis = round.analysis;
    let Some(unit) = fault
        .phase
        .and_then(|phase| unit_of(analysis, phase))
        .filter(|_| fault.rule == missing_provider::RULE.id)
    else {
        return false;
    };
    let is_meant = |entry: &&Node| {
        entry.field("name").span == fault.span && entry.field("namespace").is_null()
    };
    let Some(entry) = unit.spec().field("dependsOn").items().iter().find(is_meant) else {
        return false;
    };
    let units = analysis
        .engine::<Flux>()
        .units
        .iter()
        .chain(analysis.engine::<TofuController>().units.iter());
    let is_namesake = |other: &&Unit| {
        (other.cluster, other.kind, other.name())
            == (unit.cluster, unit.kind, entry.field("name").str())
    };
    let [target] = units.filter(is_namesake).collect::<Vec<_>>()[..] else {
        return false;
    };
    let mut proposal = Proposal::mending([index]);
    let summary = format!(
        "point {}'s dependsOn at {} in {}",
        unit.name(),
        target.name(),
        target.namespace
    );
    proposal.act(summary, fault.span.or(span_of(unit)), move |editor| {
        editor.set(entry, &["namespace"], &json!(target.namespace))
    });
    super::offer_once(round, proposal)
}
