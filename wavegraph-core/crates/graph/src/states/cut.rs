//! The cheapest levels, as a minimum cut (Ishikawa's construction for ordered labels).
//!
//! Each node has one vertex per boundary `j`, which is on the source's side if its level is at least `j`.

use fixedbitset::FixedBitSet;
use petgraph::algo::dinics;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;

use super::{Bounds, Division};
use crate::digraph::Digraph;

const SOURCE: usize = 0;
const SINK: usize = 1;
const UNBOUNDED: u64 = u64::MAX / 4;

impl Division {
    /// The levels that take the least weight from where it is `wanted`, then let the fewest values
    /// cross, then are earliest.
    pub fn nearest(&self, bounds: &Bounds, wanted: &[usize]) -> Vec<usize> {
        let mut network = Network::new();
        let nodes = 0..self.weights.len();
        let firsts: Vec<usize> = nodes
            .clone()
            .map(|node| network.add_vertices(bounds.latest[node] - bounds.earliest[node]))
            .collect();
        let at_least = |node: usize, level: usize| match level {
            _ if level <= bounds.earliest[node] => SOURCE,
            _ if level > bounds.latest[node] => SINK,
            _ => firsts[node] + level - bounds.earliest[node] - 1,
        };
        let above_all_crossings = (self.values.len() * bounds.count + 1) as u64;
        for node in nodes.clone() {
            for level in bounds.earliest[node]..=bounds.latest[node] {
                let (this, next) = (at_least(node, level), at_least(node, level + 1));
                network.add_arc(next, this, UNBOUNDED);
                if level != wanted[node] {
                    network.add_arc(this, next, above_all_crossings * self.weights[node]);
                }
            }
        }
        for boundary in 1..bounds.count {
            for edge in &self.edges {
                let needed = boundary + usize::from(edge.is_strict);
                network.add_arc(
                    at_least(edge.from, boundary),
                    at_least(edge.to, needed),
                    UNBOUNDED,
                );
            }
            for value in &self.values {
                let is_read = network.add_vertices(1);
                value
                    .consumers
                    .iter()
                    .for_each(|&it| network.add_arc(at_least(it, boundary), is_read, UNBOUNDED));
                network.add_arc(is_read, at_least(value.producer, boundary), 1);
            }
        }
        let with_source = network.smallest_source_side();
        nodes
            .map(|node| {
                (1..bounds.count)
                    .filter(|&level| with_source[at_least(node, level)])
                    .count()
            })
            .collect()
    }
}

/// Arcs with their capacities.
struct Network(DiGraph<(), u64>);

impl Network {
    fn new() -> Network {
        let mut network = Network(DiGraph::new());
        network.add_vertices([SOURCE, SINK].len());
        network
    }

    /// Returns the first of them.
    fn add_vertices(&mut self, count: usize) -> usize {
        let first = self.0.node_count();
        for _ in 0..count {
            self.0.add_node(());
        }
        first
    }

    /// Arcs that every cut or none would cross are left out.
    fn add_arc(&mut self, from: usize, to: usize, capacity: u64) {
        let is_settled = from == to || from == SINK || to == SOURCE || (from, to) == (SOURCE, SINK);
        if !is_settled && capacity > 0 {
            self.0
                .add_edge(NodeIndex::new(from), NodeIndex::new(to), capacity);
        }
    }

    /// The vertices on the source's side of every minimum cut: those that it reaches in the residual
    /// network of a maximum flow.
    fn smallest_source_side(&self) -> FixedBitSet {
        let (_, flows) = dinics(&self.0, NodeIndex::new(SOURCE), NodeIndex::new(SINK));
        let mut residual = Vec::new();
        for (arc, flow) in self.0.edge_references().zip(flows) {
            if flow < *arc.weight() {
                residual.push((arc.source().index(), arc.target().index()));
            }
            if flow > 0 {
                residual.push((arc.target().index(), arc.source().index()));
            }
        }
        Digraph::new(self.0.node_count(), residual).reached_from([SOURCE])
    }
}
