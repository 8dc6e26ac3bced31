//! From a plan or an analysis to a picture.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::edges::Edges;
use super::{Card, EdgeKind, Needed, Order, Picture, Provided, VERSION, enforced};
use crate::check::Analysis;
use crate::graph::{GateKind, Graph, Hop, NeedId, NeedStatus, Outcome, Phase, WhenLate};
use crate::plan::{Link, Plan, Why, links_of};

impl Picture {
    /// A plan alone does not tell whether a need's order is enforced.
    pub(super) fn of_plan(plan: &Plan) -> Picture {
        let kind_of = |link: &Link| match link.why {
            Why::Gate(_)
                if plan.phases[link.then].parent.as_ref() == Some(&plan.phases[link.first].id) =>
            {
                EdgeKind::Creates
            }
            Why::Gate(_) => EdgeKind::Enforced,
            Why::Need(_) | Why::Remedy => EdgeKind::Needed,
        };
        let (cards, edges) = planned(plan, kind_of);
        Picture::new(Order::Planned, cards, edges, plan.critical_path.clone())
    }

    /// For [`Order::Fixed`], `analysis` is that of the fixed repository.
    pub(crate) fn of_analysis(analysis: &Analysis, order: Order) -> Picture {
        let mut picture = match order {
            Order::Planned => Picture::as_planned(analysis),
            Order::Today | Order::Fixed => Picture::as_enforced(analysis, order),
        };
        picture.add_verdicts(analysis);
        picture.add_needs(analysis);
        picture.add_provisions(analysis);
        picture
    }

    fn as_planned(analysis: &Analysis) -> Picture {
        let plan = analysis.plan();
        let (cards, mut edges) = planned(&plan, |link| kind_of(analysis, link));
        let loops = analysis
            .faults
            .iter()
            .flat_map(|fault| loop_edges(analysis.graph(), &fault.cycle));
        loops.for_each(|ends| edges.mark_cycle(ends));
        Picture::new(Order::Planned, cards, edges, plan.critical_path)
    }

    fn as_enforced(analysis: &Analysis, order: Order) -> Picture {
        let graph = analysis.graph();
        let links = links_of(graph, analysis);
        let mut edges = Edges::new(links.iter().map(|link| (link, kind_of(analysis, link))));
        for fault in &analysis.faults {
            // A plan has no link for some needs that are findings, such as a webhook that may come later.
            if let (Some(phase), [provider], [_, ..]) =
                (fault.phase, &fault.providers[..], &fault.need_ids[..])
            {
                edges.add((provider.index(), phase.index()), EdgeKind::Unenforced);
            }
            loop_edges(graph, &fault.cycle)
                .into_iter()
                .for_each(|ends| edges.add_cycle(ends, EdgeKind::Enforced));
        }
        let columns = enforced::rounds(graph, &analysis.verdicts, &links);
        Picture::new(order, cards(graph.phases(), &columns), edges, Vec::new())
    }

    fn new(order: Order, phases: Vec<Card>, edges: Edges, critical_path: Vec<String>) -> Picture {
        let edges = edges.finish(&phases);
        Picture {
            version: VERSION,
            order,
            phases,
            edges,
            critical_path,
            findings: Vec::new(),
        }
    }

    fn add_verdicts(&mut self, analysis: &Analysis) {
        for fault in &analysis.faults {
            self.findings.push(analysis.finding(fault));
            if let Some(phase) = fault.phase {
                self.phases[phase.index()]
                    .verdict
                    .get_or_insert(fault.outcome);
            }
        }
        for spot in analysis.blind_spots() {
            if let Some(phase) = analysis.graph().phase_id(&spot.phase) {
                self.phases[phase.index()].blind_spots.push(spot.reason);
            }
        }
    }

    fn add_needs(&mut self, analysis: &Analysis) {
        let graph = analysis.graph();
        let mut outcomes: FxHashMap<NeedId, Outcome> = FxHashMap::default();
        for fault in analysis.faults.iter().rev() {
            outcomes.extend(fault.need_ids.iter().map(|&need| (need, fault.outcome)));
        }
        let mut gravest_first: Vec<NeedId> = graph.need_ids().collect();
        gravest_first.sort_by_key(|need| {
            outcomes
                .get(need)
                .map_or((1, None), |&outcome| (0, Some(outcome)))
        });
        let mut seen = FxHashSet::default();
        let mut providers = FxHashMap::default();
        for id in gravest_first {
            let (need, outcome) = (graph.need(id), outcomes.get(&id).copied());
            let providers = providers
                .entry(need.resource)
                .or_insert_with(|| graph.providers(need.resource));
            let is_from_elsewhere = match analysis.verdicts.status(id) {
                NeedStatus::Granted | NeedStatus::Lapsed => false,
                NeedStatus::Unprovided => !need.implied,
                _ => providers.binary_search(&need.phase).is_err(),
            };
            if (is_from_elsewhere || outcome.is_some()) && seen.insert((need.phase, need.resource))
            {
                self.phases[need.phase.index()].needs.push(Needed {
                    resource: graph.resource(need.resource).to_string(),
                    providers: providers
                        .iter()
                        .map(|&phase| graph.phase(phase).id.clone())
                        .collect(),
                    outcome,
                    location: analysis.location(need.span, Some(need.phase)),
                });
            }
        }
    }

    fn add_provisions(&mut self, analysis: &Analysis) {
        let graph = analysis.graph();
        let mut given = IndexMap::new();
        for resource in graph.resource_ids() {
            for provision in graph.provisions(resource) {
                given
                    .entry((graph.phase_of(provision.event), resource))
                    .or_insert(provision.span);
            }
        }
        let foreign = graph
            .needs()
            .iter()
            .filter(|need| !given.contains_key(&(need.phase, need.resource)));
        let wanted: FxHashSet<_> = foreign.map(|need| need.resource).collect();
        let mut given: Vec<_> = given.into_iter().collect();
        given.sort_by_key(|&((phase, resource), _)| {
            (phase, !wanted.contains(&resource), graph.resource(resource))
        });
        for ((phase, resource), span) in given {
            let (resource, location) = (
                graph.resource(resource).to_string(),
                analysis.location(span, Some(phase)),
            );
            self.phases[phase.index()]
                .provides
                .push(Provided { resource, location });
        }
    }
}

/// A loop's edges. Where a parent creates one child only once another is ready, the edge joins the
/// two children, which is how people think of waves.
fn loop_edges(graph: &Graph, hops: &[Hop]) -> Vec<(usize, usize)> {
    let members: Vec<_> = hops
        .iter()
        .filter(|hop| hop.from != hop.to)
        .map(|hop| hop.from)
        .collect();
    let at = |index: usize| members[index % members.len()];
    let is_between_children = |index: usize| {
        let neighbours = [at(index + members.len() - 1), at(index + 1)];
        members.len() > 2
            && neighbours
                .iter()
                .all(|&phase| graph.phase(phase).parent_id == Some(at(index)))
    };
    let kept: Vec<_> = (0..members.len())
        .filter(|&index| !is_between_children(index))
        .map(at)
        .collect();
    kept.iter()
        .cycle()
        .skip(1)
        .zip(&kept)
        .map(|(awaited, waiting)| (awaited.index(), waiting.index()))
        .collect()
}

fn planned(plan: &Plan, kind_of: impl Fn(&Link) -> EdgeKind) -> (Vec<Card>, Edges) {
    let index: FxHashMap<&String, usize> =
        plan.phases.iter().map(|phase| &phase.id).zip(0..).collect();
    let mut cards = cards(&plan.phases, &plan.wave_of);
    let mut edges = Edges::new(plan.links.iter().map(|link| (link, kind_of(link))));
    for remedy in &plan.remedies {
        cards[index[&remedy.new_phase]].proposed = true;
    }
    for pair in plan.critical_path.windows(2) {
        let (from, to) = (index[&pair[0]], index[&pair[1]]);
        (cards[from].critical, cards[to].critical) = (true, true);
        edges.mark_critical((from, to));
    }
    for wait in plan.cycles.iter().flatten() {
        edges.add_cycle((index[&wait.to], index[&wait.from]), EdgeKind::Needed);
    }
    (cards, edges)
}

/// `columns` are counted from 0.
fn cards(phases: &[Phase], columns: &[usize]) -> Vec<Card> {
    let card = |(phase, column): (Phase, &usize)| Card {
        id: phase.id,
        kind: phase.kind,
        name: phase.name,
        namespace: phase.namespace,
        cluster: phase.cluster,
        parent: phase.parent,
        wave: phase.wave,
        location: phase.location,
        column: column + 1,
        proposed: false,
        verdict: None,
        blind_spots: Vec::new(),
        needs: Vec::new(),
        provides: Vec::new(),
        critical: false,
    };
    phases.iter().cloned().zip(columns).map(card).collect()
}

fn kind_of(analysis: &Analysis, link: &Link) -> EdgeKind {
    let graph = analysis.graph();
    match link.why {
        Why::Gate(gate) if graph.gate(gate).kind == GateKind::Creates => EdgeKind::Creates,
        Why::Gate(_) => EdgeKind::Enforced,
        Why::Need(need) => match analysis.verdicts.status(need) {
            NeedStatus::Unordered | NeedStatus::Blocked(_) => EdgeKind::Unenforced,
            _ if graph.need(need).retry_policy.when_late == WhenLate::Harmless => EdgeKind::Needed,
            _ => EdgeKind::Enforced,
        },
        Why::Remedy => EdgeKind::Needed,
    }
}
