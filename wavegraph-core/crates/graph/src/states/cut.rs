//! The cheapest levels, as a minimum cut (Ishikawa's construction for ordered labels).
//!
//! Each node has one vertex per boundary `j`, which is on the source's side if its level is at least `j`.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use petgraph::algo::dinics;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::unionfind::UnionFind;

use super::{Bounds, Division};
use crate::digraph::Digraph;

const SOURCE: usize = 0;
const SINK: usize = 1;
const UNBOUNDED: u64 = u64::MAX / 4;

impl Division {
    /// The levels that take the least weight from the level `home`, then let the fewest values
    /// cross, then are earliest.
    pub(super) fn nearest(&self, bounds: &Bounds, home: usize) -> Vec<usize> {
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
                if level != home {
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

#[derive(Clone, Copy)]
struct Arc {
    from: usize,
    to: usize,
    capacity: u64,
}

struct Network {
    vertices: usize,
    arcs: Vec<Arc>,
}

impl Network {
    fn new() -> Network {
        Network {
            vertices: [SOURCE, SINK].len(),
            arcs: Vec::new(),
        }
    }

    /// Returns the first of them.
    fn add_vertices(&mut self, count: usize) -> usize {
        self.vertices += count;
        self.vertices - count
    }

    /// Arcs that every cut or none would cross are left out.
    fn add_arc(&mut self, from: usize, to: usize, capacity: u64) {
        let is_settled = from == to || from == SINK || to == SOURCE || (from, to) == (SOURCE, SINK);
        if !is_settled && capacity > 0 {
            self.arcs.push(Arc { from, to, capacity });
        }
    }

    /// The vertices on the source's side of every minimum cut: those that it reaches in the residual
    /// network of a maximum flow.
    fn smallest_source_side(&self) -> FixedBitSet {
        let mut residual = Vec::new();
        for arcs in self.independent_parts() {
            let mut vertices = IndexSet::from([SOURCE, SINK]);
            let mut local = |vertex| vertices.insert_full(vertex).0 as u32;
            let part = DiGraph::<(), u64>::from_edges(
                arcs.iter()
                    .map(|arc| (local(arc.from), local(arc.to), arc.capacity)),
            );
            let (_, flows) = dinics(&part, NodeIndex::new(SOURCE), NodeIndex::new(SINK));
            for (arc, flow) in arcs.iter().zip(flows) {
                if flow < arc.capacity {
                    residual.push((arc.from, arc.to));
                }
                if flow > 0 {
                    residual.push((arc.to, arc.from));
                }
            }
        }
        Digraph::new(self.vertices, residual).reached_from([SOURCE])
    }

    /// The arcs, in groups that share only the source and the sink. petgraph takes time in proportion to a
    /// whole network for each path that it finds.
    fn independent_parts(&self) -> impl Iterator<Item = Vec<Arc>> {
        let mut parts = UnionFind::new(self.vertices);
        for arc in self
            .arcs
            .iter()
            .filter(|arc| arc.from != SOURCE && arc.to != SINK)
        {
            parts.union(arc.from, arc.to);
        }
        let mut arcs: BTreeMap<usize, Vec<Arc>> = BTreeMap::new();
        for arc in &self.arcs {
            let inner = if arc.from == SOURCE { arc.to } else { arc.from };
            arcs.entry(parts.find_mut(inner)).or_default().push(*arc);
        }
        arcs.into_values()
    }
}
