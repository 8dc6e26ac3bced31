//! Why a run has stalled: the loops that wait for nothing outside themselves.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use indexmap::IndexMap;
use petgraph::Direction::{Incoming, Outgoing};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, EdgeIndex, NodeIndex};
use petgraph::visit::EdgeRef;
use rustc_hash::{FxHashMap, FxHashSet};

use super::run::Run;
use super::{Cause, Loop};
use crate::graph::{EventId, GateKind, Graph, NeedId, PhaseId};

/// Past this many steps of search, the best cause found so far will do for one round.
const SEARCH_BUDGET: usize = 2_000_000;

/// Each edge leads from what waits to what it waits for. A node without an event is a resource, and
/// the edges from there to its providers have no cause.
type Waits = DiGraph<Option<EventId>, Option<Cause>>;

/// The needs on a way, then the hops that a report would show.
type Length = (u32, u32);

/// For each node reached, how far it is and the edge that leads there.
type Ways = FxHashMap<NodeIndex, (Length, Option<EdgeIndex>)>;

/// At least one loop, each with the needs to assume met: those of one phase for one resource.
pub(super) fn root_causes(run: &Run<'_>) -> Vec<(Loop, Vec<NeedId>)> {
    let waits = waits(run);
    let mut knots = kosaraju_scc(&waits);
    let mut knot_of = vec![0; waits.node_count()];
    for (number, knot) in knots.iter_mut().enumerate() {
        knot.sort_unstable();
        knot.iter().for_each(|node| knot_of[node.index()] = number);
    }
    let is_closed = |knot: &Vec<NodeIndex>| {
        knot.iter().all(|&node| {
            waits
                .neighbors(node)
                .all(|awaited| knot_of[awaited.index()] == knot_of[node.index()])
        })
    };
    knots.retain(is_closed);
    knots.sort_unstable();
    knots
        .iter()
        .flat_map(|members| {
            Knot {
                graph: run.graph,
                waits: &waits,
                members,
            }
            .causes()
        })
        .collect()
}

fn waits(run: &Run<'_>) -> Waits {
    let Run { graph, index, .. } = *run;
    let mut waits = Waits::default();
    let stuck: Vec<_> = (0..graph.event_count())
        .map(EventId::new)
        .filter(|&event| run.is_stuck(event))
        .collect();
    let mut nodes = vec![NodeIndex::end(); graph.event_count()];
    for &event in &stuck {
        nodes[event.index()] = waits.add_node(Some(event));
    }
    let mut resources = FxHashMap::default();
    for event in stuck {
        for &gate in &index.gates_into[event.index()] {
            let before = graph.gate(gate).before;
            if run.counts_gate(gate) && run.is_stuck(before) {
                waits.add_edge(
                    nodes[event.index()],
                    nodes[before.index()],
                    Some(Cause::Gate(gate)),
                );
            }
        }
        for &need in index.needs_holding[event.index()]
            .iter()
            .filter(|&&need| run.is_unmet(need))
        {
            let resource = graph.need(need).resource;
            let awaited = *resources.entry(resource).or_insert_with(|| {
                let node = waits.add_node(None);
                for given in graph.provisions(resource) {
                    waits.add_edge(node, nodes[given.event.index()], None);
                }
                node
            });
            waits.add_edge(nodes[event.index()], awaited, Some(Cause::Need(need)));
        }
    }
    waits
}

/// Stuck things that all wait for each other, and for nothing else.
struct Knot<'a> {
    graph: &'a Graph,
    waits: &'a Waits,
    members: &'a [NodeIndex],
}

/// A need, and the shortest loop through its provider.
struct Suspect {
    need: NeedId,
    /// The fewest other needs that keep every one of its providers away.
    accomplices: u32,
    edges: Vec<EdgeIndex>,
}

impl Knot<'_> {
    fn causes(&self) -> Vec<(Loop, Vec<NeedId>)> {
        let behind = self.phases_behind();
        if let Some(edges) = self.loop_of_gates() {
            return vec![(self.describe(&edges, &behind), Vec::new())];
        }
        let mut suspects = self.suspects();
        // A need that gates alone keep from its providers is a fault whatever else is mended.
        let fewest = suspects
            .iter()
            .map(|suspect| suspect.accomplices)
            .min()
            .unwrap_or_default();
        suspects.retain(|suspect| suspect.accomplices == fewest);
        // A loop through a resource with several providers may only stand behind the real one.
        let is_choice = |edge: &EdgeIndex| {
            let edge = &self.waits.raw_edges()[edge.index()];
            edge.weight.is_none() && self.waits.neighbors(edge.source()).nth(1).is_some()
        };
        suspects.sort_by_key(|suspect| {
            (
                fewest > 0 && suspect.edges.iter().any(is_choice),
                suspect.need,
            )
        });
        let mut faults: IndexMap<_, Vec<Suspect>> = IndexMap::new();
        for suspect in suspects {
            let need = self.graph.need(suspect.need);
            faults
                .entry((need.phase, need.resource))
                .or_default()
                .push(suspect);
        }
        if fewest > 0 {
            faults.truncate(1);
        }
        let needs = |same: &[Suspect]| same.iter().map(|suspect| suspect.need).collect();
        faults
            .values()
            .map(|same| (self.describe(&same[0].edges, &behind), needs(same)))
            .collect()
    }

    /// The shortest loop without a need on it, starting with a declared gate if it has one.
    fn loop_of_gates(&self) -> Option<Vec<EdgeIndex>> {
        let mut gates = DiGraph::<(), EdgeIndex>::default();
        self.members.iter().for_each(|_| _ = gates.add_node(()));
        let local =
            |node: NodeIndex| NodeIndex::new(self.members.binary_search(&node).unwrap_or_default());
        for edge in self.members.iter().flat_map(|&node| self.waits.edges(node)) {
            if let Some(Cause::Gate(_)) = edge.weight() {
                gates.add_edge(local(edge.source()), local(edge.target()), edge.id());
            }
        }
        let mut component = vec![0; gates.node_count()];
        for (number, nodes) in kosaraju_scc(&gates).iter().enumerate() {
            nodes
                .iter()
                .for_each(|node| component[node.index()] = number);
        }
        let looping = gates
            .edge_references()
            .filter(|edge| component[edge.source().index()] == component[edge.target().index()]);
        let mut candidates: Vec<_> = looping.map(|edge| *edge.weight()).collect();
        let is_declared = |edge: &EdgeIndex| matches!(self.waits[*edge], Some(Cause::Gate(gate)) if self.graph.gate(gate).kind == GateKind::Declared);
        if candidates.iter().any(is_declared) {
            candidates.retain(is_declared);
        }
        candidates.truncate(1 + SEARCH_BUDGET / self.members.len() / 16);
        let closed = candidates.into_iter().filter_map(|edge| {
            let (waiting, awaited) = self.waits.edge_endpoints(edge)?;
            let ways = self.ways_from(awaited);
            Some((ways.get(&waiting)?.0, self.close(&[edge], &ways, waiting)))
        });
        closed
            .min_by_key(|(length, _)| *length)
            .map(|(_, edges)| edges)
    }

    fn suspects(&self) -> Vec<Suspect> {
        let mut suspects = Vec::new();
        let mut work = 0;
        for &resource in self
            .members
            .iter()
            .filter(|&&node| self.waits[node].is_none())
        {
            let wanted = self.waits.edges_directed(resource, Incoming);
            let mut users: Vec<_> = wanted
                .filter(|edge| self.members.binary_search(&edge.source()).is_ok())
                .map(|edge| (edge, 0, None))
                .collect();
            for supply in self
                .waits
                .edges_directed(resource, Outgoing)
                .take(1 + SEARCH_BUDGET / self.members.len())
            {
                let ways = self.ways_from(supply.target());
                work += self.members.len();
                for (edge, accomplices, shortest) in &mut users {
                    let length = ways[&edge.source()].0;
                    *accomplices = length.0.max(*accomplices);
                    if shortest.as_ref().is_none_or(|(known, _)| length <= *known) {
                        *shortest = Some((
                            length,
                            self.close(&[edge.id(), supply.id()], &ways, edge.source()),
                        ));
                    }
                }
            }
            suspects.extend(
                users
                    .into_iter()
                    .filter_map(|(edge, accomplices, shortest)| match edge.weight() {
                        Some(Cause::Need(need)) => Some(Suspect {
                            need: *need,
                            accomplices,
                            edges: shortest?.1,
                        }),
                        _ => None,
                    }),
            );
            if work > SEARCH_BUDGET && suspects.iter().any(|suspect| suspect.accomplices == 0)
                || work > 8 * SEARCH_BUDGET
            {
                break;
            }
        }
        suspects
    }

    fn ways_from(&self, start: NodeIndex) -> Ways {
        let mut ways = Ways::default();
        let mut open = BinaryHeap::from([Reverse(((0, 0), start, None))]);
        while let Some(Reverse(((needs, hops), node, via))) = open.pop() {
            if ways.contains_key(&node) {
                continue;
            }
            ways.insert(node, ((needs, hops), via));
            for edge in self
                .waits
                .edges(node)
                .filter(|edge| !ways.contains_key(&edge.target()))
            {
                let length = match *edge.weight() {
                    Some(Cause::Need(_)) => (needs + 1, hops + 1),
                    Some(Cause::Gate(gate)) if !self.graph.gate(gate).reason.is_empty() => {
                        (needs, hops + 1)
                    }
                    _ => (needs, hops),
                };
                open.push(Reverse((length, edge.target(), Some(edge.id()))));
            }
        }
        ways
    }

    /// `first`, followed by the way to `end`.
    fn close(&self, first: &[EdgeIndex], ways: &Ways, end: NodeIndex) -> Vec<EdgeIndex> {
        let earlier = |&edge: &EdgeIndex| ways[&self.waits.edge_endpoints(edge)?.0].1;
        let back: Vec<_> = std::iter::successors(ways[&end].1, earlier).collect();
        first
            .iter()
            .copied()
            .chain(back.into_iter().rev())
            .collect()
    }

    /// The phases that cannot be applied while the knot holds.
    fn phases_behind(&self) -> FxHashSet<PhaseId> {
        let mut seen: FxHashSet<_> = self.members.iter().copied().collect();
        let mut open = self.members.to_vec();
        let mut phases = FxHashSet::default();
        while let Some(node) = open.pop() {
            open.extend(
                self.waits
                    .neighbors_directed(node, Incoming)
                    .filter(|&waiting| seen.insert(waiting)),
            );
            if let Some(event) = self.waits[node] {
                phases.extend(super::hops::phase_held_at(self.graph, event));
            }
        }
        phases
    }

    fn describe(&self, edges: &[EdgeIndex], behind: &FxHashSet<PhaseId>) -> Loop {
        let edges = edges
            .iter()
            .map(|edge| &self.waits.raw_edges()[edge.index()]);
        let waits: Vec<_> = edges
            .filter_map(|edge| Some((self.waits[edge.source()]?, edge.weight?)))
            .collect();
        Loop::of(self.graph, &waits, behind)
    }
}
