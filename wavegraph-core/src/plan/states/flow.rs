//! Minimum cuts, by Dinic's algorithm without recursion.

use std::collections::VecDeque;

pub(super) const SOURCE: usize = 0;
pub(super) const SINK: usize = 1;
pub(super) const UNBOUNDED: u64 = u64::MAX / 4;

pub(super) struct Network {
    /// The arcs that leave each vertex.
    leaving: Vec<Vec<usize>>,
    /// Each arc's target and spare capacity. Arc `a ^ 1` is the reverse of arc `a`.
    arcs: Vec<(usize, u64)>,
}

impl Default for Network {
    fn default() -> Network {
        Network {
            leaving: vec![Vec::new(); 2],
            arcs: Vec::new(),
        }
    }
}

impl Network {
    /// Returns the first of them.
    pub(super) fn add_vertices(&mut self, count: usize) -> usize {
        self.leaving.resize(self.leaving.len() + count, Vec::new());
        self.leaving.len() - count
    }

    /// Arcs that every cut or none would cross are left out.
    pub(super) fn add_arc(&mut self, from: usize, to: usize, capacity: u64) {
        if from != to
            && from != SINK
            && to != SOURCE
            && (from, to) != (SOURCE, SINK)
            && capacity > 0
        {
            self.leaving[from].push(self.arcs.len());
            self.leaving[to].push(self.arcs.len() + 1);
            self.arcs.extend([(to, capacity), (from, 0)]);
        }
    }

    /// Which vertices are on the source's side of every minimum cut.
    pub(super) fn smallest_source_side(mut self) -> Vec<bool> {
        loop {
            let depths = self.depths();
            if depths[SINK].is_none() {
                return depths.iter().map(Option::is_some).collect();
            }
            self.fill_shortest_paths(&depths);
        }
    }

    fn depths(&self) -> Vec<Option<usize>> {
        let mut depths = vec![None; self.leaving.len()];
        depths[SOURCE] = Some(0);
        let mut queue = VecDeque::from([(SOURCE, 0)]);
        while let Some((vertex, depth)) = queue.pop_front() {
            for (to, spare) in self.leaving[vertex].iter().map(|&arc| self.arcs[arc]) {
                if spare > 0 && depths[to].is_none() {
                    depths[to] = Some(depth + 1);
                    queue.push_back((to, depth + 1));
                }
            }
        }
        depths
    }

    fn fill_shortest_paths(&mut self, depths: &[Option<usize>]) {
        let mut tried = vec![0; self.leaving.len()];
        let mut path: Vec<usize> = Vec::new();
        loop {
            let vertex = path.last().map_or(SOURCE, |&arc| self.arcs[arc].0);
            if vertex == SINK {
                let amount = path
                    .iter()
                    .map(|&arc| self.arcs[arc].1)
                    .min()
                    .unwrap_or_default();
                for arc in path.drain(..) {
                    self.arcs[arc].1 -= amount;
                    self.arcs[arc ^ 1].1 += amount;
                }
            } else if let Some(&arc) = self.leaving[vertex].get(tried[vertex]) {
                let (to, spare) = self.arcs[arc];
                if spare > 0 && depths[to] == Some(path.len() + 1) {
                    path.push(arc)
                } else {
                    tried[vertex] += 1
                }
            } else if let Some(dead_end) = path.pop() {
                tried[self.arcs[dead_end ^ 1].0] += 1;
            } else {
                return;
            }
        }
    }
}
