//! The cheapest levels, as a minimum cut.
//!
//! Each node has one vertex per boundary `j`, which is on the source's side if its level is at least `j`.

use super::flow::{Network, SINK, SOURCE, UNBOUNDED};
use super::{Bounds, Division};

impl Division {
    /// The levels that take the least weight from where it is `wanted`, then let the fewest values
    /// cross, then are earliest.
    pub(crate) fn nearest(&self, bounds: &Bounds, wanted: &[usize]) -> Vec<usize> {
        let mut network = Network::default();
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
