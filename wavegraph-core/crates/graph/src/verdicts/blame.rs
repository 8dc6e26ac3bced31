//! Finds the wait to blame when a run has stalled.
//!
//! Among the stuck events, the strongly connected components that wait for nothing outside themselves
//! (the sinks of the condensation) are the root causes; all else merely stands behind them. Inside one,
//! Dijkstra's algorithm finds the shortest cycle through each need, counting needs before hops. The
//! need with the fewest other needs on its cycle takes the blame.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use indexmap::IndexMap;
use petgraph::Direction::{Incoming, Outgoing};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, EdgeIndex, NodeIndex};
use petgraph::visit::EdgeRef;
use rustc_hash::FxHashMap;

use super::cycle::Waiting;
use super::run::{Blame, Run};
use super::{Cycle, nearby, tangle};
use crate::digraph::Digraph;
use crate::events::{EventGraph, EventId, GateKind, NeedId};
use crate::waits::Cause;

/// Past this many steps of search, the best cause found so far will do for one round.
const SEARCH_BUDGET: usize = 2_000_000;

/// Where one component would take more steps of search than this, the shortcut is tried first.
const COSTLY: usize = 200_000;

/// The steps of search that one run may spend on needs that block each other in costly components. Past
/// them, each such component is broken up at once, by cycles that may not be the shortest.
pub(super) const TANGLE_BUDGET: usize = 2_000_000;

/// The stuck part of the wait graph, turned round: each edge leads from what waits to what it waits
/// for. A node without an event is a resource, and the edges from there to its providers have no cause.
pub(super) type Stalled = DiGraph<Option<EventId>, Option<Cause>>;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Length {
    needs: u32,
    /// As a report would show them.
    hops: u32,
}

/// How a shortest path reaches a node.
#[derive(Clone, Copy)]
struct Arrival {
    length: Length,
    by: Option<EdgeIndex>,
}

type Paths = FxHashMap<NodeIndex, Arrival>;

/// At least one cycle.
pub(super) fn root_causes(run: &Run<'_>, tangle_budget: &mut usize) -> Vec<Blame> {
    let stalled = stalled(run);
    let mut components = kosaraju_scc(&stalled);
    let mut component_of = vec![0; stalled.node_count()];
    for (number, members) in components.iter_mut().enumerate() {
        members.sort_unstable();
        for node in members {
            component_of[node.index()] = number;
        }
    }
    let waits_outside = |&node: &NodeIndex| {
        let mut awaited = stalled.neighbors(node);
        awaited.any(|other| component_of[other.index()] != component_of[node.index()])
    };
    components.retain(|members| !members.iter().any(waits_outside));
    components.sort_unstable();
    let components: Vec<Component<'_>> = components
        .iter()
        .map(|members| Component {
            graph: run.graph,
            stalled: &stalled,
            members,
        })
        .collect();
    if components.iter().any(Component::is_costly) {
        let blames = nearby::root_causes(run);
        if !blames.is_empty() {
            return blames;
        }
    }
    let mut blames = Vec::new();
    for component in &components {
        blames.extend(component.blames(tangle_budget));
    }
    blames
}

fn stalled(run: &Run<'_>) -> Stalled {
    let Run {
        graph, wait_graph, ..
    } = *run;
    let mut stalled = Stalled::default();
    let stuck: Vec<_> = graph
        .event_ids()
        .filter(|&event| run.is_stuck(event))
        .collect();
    let mut nodes = vec![NodeIndex::end(); graph.event_count()];
    for &event in &stuck {
        nodes[event.index()] = stalled.add_node(Some(event));
    }
    let mut resources = FxHashMap::default();
    for event in stuck {
        let node = nodes[event.index()];
        for gate in wait_graph.gates_into(event) {
            let before = graph.gate(gate).before;
            if run.counts_gate(gate) && run.is_stuck(before) {
                stalled.add_edge(node, nodes[before.index()], Some(Cause::Gate(gate)));
            }
        }
        for need in wait_graph
            .needs_holding(event)
            .filter(|&need| run.is_unmet(need))
        {
            let resource = graph.need(need).resource;
            let awaited = *resources.entry(resource).or_insert_with(|| {
                let awaited = stalled.add_node(None);
                for given in graph.provisions(resource) {
                    stalled.add_edge(awaited, nodes[given.event.index()], None);
                }
                awaited
            });
            stalled.add_edge(node, awaited, Some(Cause::Need(need)));
        }
    }
    stalled
}

/// Stuck things that all wait for each other, and for nothing else.
struct Component<'a> {
    graph: &'a EventGraph,
    stalled: &'a Stalled,
    /// Sorted.
    members: &'a [NodeIndex],
}

/// A need that may take the blame, and the shortest cycle through its providers.
struct Candidate {
    need: NeedId,
    /// The fewest other needs that keep every one of its providers away.
    other_blocking_needs: u32,
    length: Option<Length>,
    edges: Vec<EdgeIndex>,
}

impl Component<'_> {
    /// It takes one search of the component for each of its resources.
    fn is_costly(&self) -> bool {
        let resources = self
            .members
            .iter()
            .filter(|&&node| self.stalled[node].is_none());
        resources.count() * self.members.len() > COSTLY
    }

    fn blames(&self, tangle_budget: &mut usize) -> Vec<Blame> {
        if let Some(edges) = self.cycle_of_gates() {
            let cycle = self.describe(&edges);
            return vec![Blame {
                cycle,
                needs: Vec::new(),
            }];
        }
        if *tangle_budget == 0 && self.is_costly() {
            return self.blames_at_once();
        }
        let mut work = 0;
        let mut candidates = self.candidates(&mut work);
        // A need that gates alone keep from its providers is a fault whatever else is fixed.
        let fewest = candidates
            .iter()
            .map(|it| it.other_blocking_needs)
            .min()
            .unwrap_or(0);
        candidates.retain(|it| it.other_blocking_needs == fewest);
        // A cycle through a resource with several providers may only stand behind the real one.
        candidates.sort_by_key(|it| (fewest > 0 && self.passes_a_choice(&it.edges), it.need));
        let mut faults: IndexMap<_, Vec<Candidate>> = IndexMap::new();
        for candidate in candidates {
            let need = self.graph.need(candidate.need);
            faults
                .entry((need.phase, need.resource))
                .or_default()
                .push(candidate);
        }
        if fewest > 0 {
            // The needs block each other, so assuming one met may free the rest.
            faults.truncate(1);
            if self.is_costly() {
                *tangle_budget = tangle_budget.saturating_sub(work);
            }
        }
        let blame = |same: &Vec<Candidate>| Blame {
            cycle: self.describe(&same[0].edges),
            needs: same.iter().map(|it| it.need).collect(),
        };
        faults.values().map(blame).collect()
    }

    fn blames_at_once(&self) -> Vec<Blame> {
        let mut faults = IndexMap::new();
        for edges in tangle::cycles(self.stalled, self.members) {
            if let Some(Cause::Need(id)) = self.stalled[edges[0]] {
                let need = self.graph.need(id);
                let fault = faults.entry((need.phase, need.resource));
                let blame = fault.or_insert_with(|| Blame {
                    cycle: self.describe(&edges),
                    needs: Vec::new(),
                });
                blame.needs.push(id);
            }
        }
        faults.into_values().collect()
    }

    fn passes_a_choice(&self, edges: &[EdgeIndex]) -> bool {
        edges.iter().any(|edge| {
            let edge = &self.stalled.raw_edges()[edge.index()];
            edge.weight.is_none() && self.stalled.neighbors(edge.source()).nth(1).is_some()
        })
    }

    /// The shortest cycle without a need on it, starting with a declared gate if it has one.
    fn cycle_of_gates(&self) -> Option<Vec<EdgeIndex>> {
        let local = |node: NodeIndex| self.members.partition_point(|&member| member < node);
        let edges = self
            .members
            .iter()
            .flat_map(|&node| self.stalled.edges(node));
        let mut gates: Vec<_> = edges
            .filter(|edge| matches!(edge.weight(), Some(Cause::Gate(_))))
            .collect();
        let ends = gates
            .iter()
            .map(|edge| (local(edge.source()), local(edge.target())));
        let component = Digraph::new(self.members.len(), ends).components();
        gates.retain(|edge| component[local(edge.source())] == component[local(edge.target())]);
        if gates.iter().any(|edge| self.is_declared(*edge.weight())) {
            gates.retain(|edge| self.is_declared(*edge.weight()));
        }
        gates.truncate(1 + SEARCH_BUDGET / self.members.len() / 16);
        let cycles = gates.into_iter().filter_map(|edge| {
            let paths = self.paths_from(edge.target());
            let length = paths.get(&edge.source())?.length;
            Some((length, self.close(&[edge.id()], &paths, edge.source())))
        });
        cycles
            .min_by_key(|(length, _)| *length)
            .map(|(_, edges)| edges)
    }

    fn is_declared(&self, cause: Option<Cause>) -> bool {
        matches!(cause, Some(Cause::Gate(gate)) if self.graph.gate(gate).kind == GateKind::Declared)
    }

    fn candidates(&self, work: &mut usize) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        for &resource in self
            .members
            .iter()
            .filter(|&&node| self.stalled[node].is_none())
        {
            candidates.extend(self.candidates_needing(resource, work));
            let has_sure_cause = || candidates.iter().any(|it| it.other_blocking_needs == 0);
            if *work > SEARCH_BUDGET && has_sure_cause() || *work > 8 * SEARCH_BUDGET {
                break;
            }
        }
        candidates
    }

    fn candidates_needing(&self, resource: NodeIndex, work: &mut usize) -> Vec<Candidate> {
        let mut users = Vec::new();
        for edge in self.stalled.edges_directed(resource, Incoming) {
            if let Some(Cause::Need(need)) = *edge.weight()
                && self.members.binary_search(&edge.source()).is_ok()
            {
                let candidate = Candidate {
                    need,
                    other_blocking_needs: 0,
                    length: None,
                    edges: Vec::new(),
                };
                users.push((edge, candidate));
            }
        }
        let provisions = self.stalled.edges_directed(resource, Outgoing);
        for provision in provisions.take(1 + SEARCH_BUDGET / self.members.len()) {
            let paths = self.paths_from(provision.target());
            *work += self.members.len();
            for (edge, candidate) in &mut users {
                let length = paths[&edge.source()].length;
                candidate.other_blocking_needs = candidate.other_blocking_needs.max(length.needs);
                if candidate.length.is_none_or(|known| length <= known) {
                    candidate.length = Some(length);
                    candidate.edges =
                        self.close(&[edge.id(), provision.id()], &paths, edge.source());
                }
            }
        }
        users.into_iter().map(|(_, candidate)| candidate).collect()
    }

    /// Dijkstra's algorithm. petgraph's gives the lengths but not the paths.
    fn paths_from(&self, start: NodeIndex) -> Paths {
        let mut paths = Paths::default();
        let mut open = BinaryHeap::from([Reverse((Length::default(), start, None))]);
        while let Some(Reverse((length, node, by))) = open.pop() {
            if paths.contains_key(&node) {
                continue;
            }
            paths.insert(node, Arrival { length, by });
            for edge in self.stalled.edges(node) {
                if !paths.contains_key(&edge.target()) {
                    let longer = self.lengthened(length, *edge.weight());
                    open.push(Reverse((longer, edge.target(), Some(edge.id()))));
                }
            }
        }
        paths
    }

    fn lengthened(&self, length: Length, cause: Option<Cause>) -> Length {
        let is_need = matches!(cause, Some(Cause::Need(_)));
        let is_told =
            matches!(cause, Some(Cause::Gate(gate)) if !self.graph.gate(gate).reason.is_empty());
        Length {
            needs: length.needs + u32::from(is_need),
            hops: length.hops + u32::from(is_need || is_told),
        }
    }

    /// `first`, followed by the path to `end`.
    fn close(&self, first: &[EdgeIndex], paths: &Paths, end: NodeIndex) -> Vec<EdgeIndex> {
        let earlier = |&edge: &EdgeIndex| paths[&self.stalled.edge_endpoints(edge)?.0].by;
        let back: Vec<_> = std::iter::successors(paths[&end].by, earlier).collect();
        first
            .iter()
            .copied()
            .chain(back.into_iter().rev())
            .collect()
    }

    fn describe(&self, edges: &[EdgeIndex]) -> Cycle {
        let waiting = |edge: &EdgeIndex| {
            let edge = &self.stalled.raw_edges()[edge.index()];
            Some(Waiting {
                event: self.stalled[edge.source()]?,
                cause: edge.weight?,
            })
        };
        let waits: Vec<_> = edges.iter().filter_map(waiting).collect();
        Cycle::of(self.graph, &waits)
    }
}
