//! Dividing things among states that are applied in order: the fewest states, then the fewest
//! things moved, then the fewest values read across states.
//!
//! Longest paths, counting strict edges only, give the fewest states and the range that each node may
//! lie in. A minimum cut then picks the cheapest state within those ranges.

mod cut;
mod families;
mod groups;

#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

pub use groups::{Grouping, STATE_PRICE, Stage};

use crate::digraph::Digraph;

/// `to` needs `from`: in an earlier state if strict, else in that or the same one.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub is_strict: bool,
}

/// Something that one node gives to others.
#[derive(Clone, Debug)]
pub struct SharedValue {
    pub producer: usize,
    pub consumers: Vec<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Division {
    /// What it costs to move each node.
    pub weights: Vec<u64>,
    pub edges: Vec<Edge>,
    pub values: Vec<SharedValue>,
    /// Nodes, and the levels that they must have.
    pub pins: Vec<(usize, usize)>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// The edges of a cycle, starting with a strict one.
    Cycle(Vec<usize>),
    /// A pinned node, and the edges that push it later.
    Pin(usize, Vec<usize>),
}

/// The levels that each node can have, with as few levels as possible.
#[derive(Debug)]
pub struct Bounds {
    pub count: usize,
    pub earliest: Vec<usize>,
    pub latest: Vec<usize>,
    /// The edge that sets each bound, unless a pin or the end of the order does.
    pushed_by: Vec<Option<usize>>,
    pulled_by: Vec<Option<usize>>,
}

#[derive(Debug)]
pub struct Assignment {
    pub levels: Vec<usize>,
    /// The level that the others move away from.
    pub home: usize,
}

impl Division {
    fn digraph(&self) -> Digraph {
        Digraph::new(
            self.weights.len(),
            self.edges.iter().map(|edge| (edge.from, edge.to)),
        )
    }

    fn reversed(&self) -> Digraph {
        Digraph::new(
            self.weights.len(),
            self.edges.iter().map(|edge| (edge.to, edge.from)),
        )
    }

    /// The bounds with the fewest levels, but no fewer than `at_least`.
    pub fn bounds(&self, at_least: usize) -> Result<Bounds, Obstacle> {
        let forward = self.digraph();
        let component = forward.components();
        if let Some(index) = self
            .edges
            .iter()
            .position(|it| it.is_strict && component[it.from] == component[it.to])
        {
            let back = forward.path(self.edges[index].to, self.edges[index].from, |_| true);
            return Err(Obstacle::Cycle(
                [index]
                    .into_iter()
                    .chain(back.unwrap_or_default())
                    .collect(),
            ));
        }
        let (earliest, pushed_by) = self.longest_paths(&forward, self.pins.iter().copied());
        let count = earliest
            .iter()
            .map(|level| level + 1)
            .fold(at_least.max(1), usize::max);
        let from_end = self
            .pins
            .iter()
            .map(|&(node, level)| (node, count - 1 - level));
        let (distances, pulled_by) = self.longest_paths(&self.reversed(), from_end);
        let latest = distances
            .iter()
            .map(|&distance| (count - 1).saturating_sub(distance))
            .collect();
        let bounds = Bounds {
            count,
            earliest,
            latest,
            pushed_by,
            pulled_by,
        };
        match self
            .pins
            .iter()
            .find(|&&(node, level)| bounds.earliest[node] > level)
        {
            Some(&(node, _)) => Err(Obstacle::Pin(node, bounds.chain_to(self, node))),
            None => Ok(bounds),
        }
    }

    /// The most strict edges on a path to each node, and the last edge of a short such path.
    fn longest_paths(
        &self,
        graph: &Digraph,
        starts: impl Iterator<Item = (usize, usize)>,
    ) -> (Vec<usize>, Vec<Option<usize>>) {
        let (mut lengths, mut last_edges) =
            (vec![0; graph.node_count()], vec![None; graph.node_count()]);
        starts.for_each(|(node, length)| lengths[node] = length.max(lengths[node]));
        // In the order of their components, a node is met again only inside a cycle.
        let component = graph.components();
        let mut pending: BTreeSet<_> = (0..graph.node_count())
            .map(|node| (component[node], node))
            .collect();
        while let Some((_, node)) = pending.pop_first() {
            for (next, edge) in graph.edges(node) {
                let length = lengths[node] + usize::from(self.edges[edge].is_strict);
                if length > lengths[next] {
                    (lengths[next], last_edges[next]) = (length, Some(edge));
                    pending.insert((component[next], next));
                }
            }
        }
        (lengths, last_edges)
    }

    /// The cheapest assignment. Unless `home` is given, it is the cheapest level that leaves no level
    /// empty, and then the earliest.
    pub fn assign(&self, bounds: &Bounds, home: Option<usize>) -> Assignment {
        let around = |home| Assignment {
            levels: self.nearest(bounds, home),
            home,
        };
        let candidates = home
            .map_or(0..bounds.count, |home| home..home + 1)
            .map(around);
        candidates
            .min_by_key(|it| {
                let empty = self.first_empty(&it.levels, bounds.count);
                (empty.is_some(), self.cost(it))
            })
            .unwrap_or_else(|| around(0))
    }

    /// The first of `count` levels that nothing gives a reason to exist: no weight, pin or strict edge.
    pub fn first_empty(&self, levels: &[usize], count: usize) -> Option<usize> {
        let strict = self.edges.iter().filter(|edge| edge.is_strict);
        let used: BTreeSet<usize> = (0..levels.len())
            .filter(|&node| self.weights[node] > 0)
            .chain(strict.flat_map(|edge| [edge.from, edge.to]))
            .chain(self.pins.iter().map(|&(node, _)| node))
            .map(|node| levels[node])
            .collect();
        (0..count).find(|level| count > 1 && !used.contains(level))
    }

    /// The weight moved, and how many boundaries values cross.
    fn cost(&self, Assignment { levels, home }: &Assignment) -> (u64, usize) {
        let moved = self
            .weights
            .iter()
            .zip(levels)
            .filter(|(_, level)| *level != home)
            .map(|(weight, _)| weight);
        let crossings = |value: &SharedValue| {
            let last = value
                .consumers
                .iter()
                .map(|&consumer| levels[consumer])
                .max()
                .unwrap_or_default();
            last.saturating_sub(levels[value.producer])
        };
        (moved.sum(), self.values.iter().map(crossings).sum())
    }
}

impl Bounds {
    /// The edges, in order, of the path that keeps `node` from being earlier.
    pub fn chain_to(&self, division: &Division, node: usize) -> Vec<usize> {
        let before = |&edge: &usize| self.pushed_by[division.edges[edge].from];
        let mut chain: Vec<usize> = std::iter::successors(self.pushed_by[node], before).collect();
        chain.reverse();
        chain
    }

    /// The edges, in order, of the path that keeps `node` from being later.
    pub fn chain_from(&self, division: &Division, node: usize) -> Vec<usize> {
        std::iter::successors(self.pulled_by[node], |&edge| {
            self.pulled_by[division.edges[edge].to]
        })
        .collect()
    }

    /// A path with a strict edge for every boundary, which shows that no fewer levels will do.
    pub fn proof(&self, division: &Division) -> Vec<usize> {
        let ends_strictly =
            |&node: &usize| self.pushed_by[node].is_some_and(|edge| division.edges[edge].is_strict);
        let deepest = (0..self.earliest.len())
            .rev()
            .filter(ends_strictly)
            .max_by_key(|&node| self.earliest[node]);
        deepest
            .map(|node| self.chain_to(division, node))
            .unwrap_or_default()
    }
}
