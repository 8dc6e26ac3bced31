//! A compact directed graph over numbered nodes, and the walks that the planner builds on.
//!
//! Edges keep their index in the list they were built from, so callers can look up what each means.

use std::collections::VecDeque;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

pub(crate) struct Digraph {
    /// Where each node's edges start in `outgoing`, and last where they all end.
    starts: Vec<u32>,
    /// Target and edge index.
    outgoing: Vec<(u32, u32)>,
}

impl Digraph {
    pub(crate) fn new(
        nodes: usize,
        edges: impl Iterator<Item = (usize, usize)> + Clone,
    ) -> Digraph {
        Digraph::with_indices(nodes, edges.enumerate())
    }

    /// A graph of some edges of a longer list, each with its index in that list.
    pub(crate) fn with_indices(
        nodes: usize,
        edges: impl Iterator<Item = (usize, (usize, usize))> + Clone,
    ) -> Digraph {
        let mut starts = vec![0u32; nodes + 1];
        edges
            .clone()
            .for_each(|(_, (from, _))| starts[from + 1] += 1);
        for node in 0..nodes {
            starts[node + 1] += starts[node];
        }
        let mut next = starts.clone();
        let mut outgoing = vec![(0, 0); starts[nodes] as usize];
        edges.for_each(|(index, (from, to))| {
            outgoing[next[from] as usize] = (to as u32, index as u32);
            next[from] += 1;
        });
        Digraph { starts, outgoing }
    }

    pub(crate) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// The target and index of each edge that leaves `node`.
    pub(crate) fn edges(&self, node: usize) -> impl Iterator<Item = (usize, usize)> {
        let range = self.starts[node] as usize..self.starts[node + 1] as usize;
        self.outgoing[range]
            .iter()
            .map(|&(to, edge)| (to as usize, edge as usize))
    }

    /// The nodes with every edge pointing forward, or `None` if there is a cycle.
    pub(crate) fn topological_order(&self) -> Option<Vec<usize>> {
        let mut waiting = vec![0u32; self.len()];
        self.outgoing
            .iter()
            .for_each(|&(to, _)| waiting[to as usize] += 1);
        let mut order: Vec<usize> = (0..self.len()).filter(|&node| waiting[node] == 0).collect();
        let mut done = 0;
        while let Some(&node) = order.get(done) {
            done += 1;
            for (to, _) in self.edges(node) {
                waiting[to] -= 1;
                if waiting[to] == 0 {
                    order.push(to);
                }
            }
        }
        (order.len() == self.len()).then_some(order)
    }

    /// Each node's strongly connected component, numbered so that no edge leads to a lower one.
    pub(crate) fn components(&self) -> Vec<usize> {
        let mut component = vec![0; self.len()];
        if let Some(order) = self.topological_order() {
            order
                .into_iter()
                .enumerate()
                .for_each(|(number, node)| component[node] = number);
            return component;
        }
        let mut graph = DiGraph::<(), ()>::with_capacity(self.len(), self.outgoing.len());
        let nodes: Vec<_> = (0..self.len()).map(|_| graph.add_node(())).collect();
        for from in 0..self.len() {
            for (to, _) in self.edges(from) {
                graph.add_edge(nodes[from], nodes[to], ());
            }
        }
        // Unlike petgraph's Tarjan, its Kosaraju does not recurse.
        for (number, members) in kosaraju_scc(&graph).into_iter().rev().enumerate() {
            members
                .into_iter()
                .for_each(|node| component[node.index()] = number);
        }
        component
    }

    /// For each node that `usable` edges lead to from `start`, the node and edge that reach it first.
    fn arrivals(
        &self,
        start: usize,
        usable: impl Fn(usize) -> bool,
    ) -> Vec<Option<(usize, usize)>> {
        let mut arrival = vec![None; self.len()];
        let mut queue = VecDeque::from([start]);
        while let Some(node) = queue.pop_front() {
            for (to, edge) in self.edges(node) {
                if arrival[to].is_none() && usable(edge) {
                    arrival[to] = Some((node, edge));
                    queue.push_back(to);
                }
            }
        }
        arrival
    }

    /// Whether one or more edges lead from `start` to each node.
    #[cfg(feature = "readers")]
    pub(crate) fn reached_from(&self, start: usize) -> Vec<bool> {
        self.arrivals(start, |_| true)
            .iter()
            .map(Option::is_some)
            .collect()
    }

    /// The edges of a shortest path over `usable` edges. From a node to itself it is empty.
    pub(crate) fn way(
        &self,
        start: usize,
        end: usize,
        usable: impl Fn(usize) -> bool,
    ) -> Option<Vec<usize>> {
        let arrival = self.arrivals(start, usable);
        let mut path = Vec::new();
        let mut node = end;
        while node != start {
            let (from, edge) = arrival[node]?;
            path.push(edge);
            node = from;
        }
        path.reverse();
        Some(path)
    }
}
