//! From a plan or a judged graph to a drawing.

use rustc_hash::FxHashMap;

use super::edges::Edges;
use super::{Card, Drawing, EdgeKind, Order};
use crate::events::{EventGraph, GateKind, PhaseIndex};
use crate::verdicts::{Hop, NeedStatus, hops_between_phases};
use crate::waits::{Cause, Fans, Link, Waits};
use crate::{Attempts, Phase, Plan};

impl Drawing {
    /// A plan alone does not tell whether a need's order is enforced.
    pub(crate) fn of_plan(plan: &Plan) -> Drawing {
        let kind_of = |link: &Link| {
            let is_child =
                plan.phases[link.then].parent.as_ref() == Some(&plan.phases[link.first].id);
            match link.gate() {
                Some(_) if is_child => EdgeKind::Creates,
                Some(_) => EdgeKind::Enforced,
                None => EdgeKind::Needed,
            }
        };
        let (cards, edges) = planned(plan, kind_of);
        Drawing::new(Order::Planned, cards, edges, plan.critical_path.clone())
    }

    /// The planned view, in which the edges of `cycles` stand out.
    pub fn as_planned(waits: Waits<'_>, plan: Plan, cycles: &[&[Hop]]) -> Drawing {
        let (cards, mut edges) = planned(&plan, |link| kind_of(waits, link));
        for ends in cycle_edges(waits.graph, cycles) {
            edges.mark_cycle(ends);
        }
        Drawing::new(Order::Planned, cards, edges, plan.critical_path)
    }

    /// The enforced view, with the edges of `cycles`. `unenforced` are providers and their users that have
    /// a finding, since a plan has no link for some of those, such as a webhook that may come later.
    pub fn as_enforced(
        waits: Waits<'_>,
        order: Order,
        phases: &[Phase],
        unenforced: &[(PhaseIndex, PhaseIndex)],
        cycles: &[&[Hop]],
    ) -> Drawing {
        let mut fans = Fans::thin();
        let mut links = waits.links_with(&mut fans);
        let rounds = waits.rounds(&links);
        if fans.add_latest(&rounds) {
            links = waits.links_with(&mut fans);
        }
        let mut edges = Edges::new(links.iter().map(|link| (link, kind_of(waits, link))));
        for (provider, user) in unenforced {
            edges.add((provider.index(), user.index()), EdgeKind::Unenforced);
        }
        for ends in cycle_edges(waits.graph, cycles) {
            edges.add_cycle(ends, EdgeKind::Enforced);
        }
        Drawing::new(order, cards(phases, &rounds), edges, Vec::new())
    }

    fn new(order: Order, phases: Vec<Card>, edges: Edges, critical_path: Vec<String>) -> Drawing {
        let edges = edges.finish(&phases);
        Drawing {
            order,
            phases,
            edges,
            critical_path,
        }
    }
}

fn cycle_edges(graph: &EventGraph, cycles: &[&[Hop]]) -> Vec<(usize, usize)> {
    let hops = cycles
        .iter()
        .flat_map(|hops| hops_between_phases(graph, hops));
    hops.map(|hop| (hop.to.index(), hop.from.index())).collect()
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

fn kind_of(waits: Waits<'_>, link: &Link) -> EdgeKind {
    match link.cause {
        Some(Cause::Gate(gate)) if waits.graph.gate(gate).kind == GateKind::Creates => {
            EdgeKind::Creates
        }
        Some(Cause::Gate(_)) => EdgeKind::Enforced,
        Some(Cause::Need(need)) => match waits.status(need) {
            NeedStatus::Unordered | NeedStatus::Blocked(_) => EdgeKind::Unenforced,
            _ if waits.graph.need(need).attempts() == Attempts::InOrder => EdgeKind::Needed,
            _ => EdgeKind::Enforced,
        },
        None => EdgeKind::Needed,
    }
}
