//! A level for each group of nodes, beside one for the nodes that are in no group: the rest.
//!
//! Groups that need each other are one *part*. Each part goes before or after the rest, and takes along
//! what then cannot stay. A part with strict edges inside it is divided into stages, as a whole state is.

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;

use super::{Bounds, Division, Edge, Obstacle, SharedValue};
use crate::digraph::Digraph;

/// What one more level is taken to cost, in the weight of nodes.
pub const STATE_PRICE: u64 = 10;

#[derive(Debug)]
pub struct Grouping {
    pub levels: Vec<usize>,
    /// One for each level.
    pub stages: Vec<Stage>,
}

#[derive(Debug)]
pub struct Stage {
    /// The groups of its part, in order. The rest has none.
    pub groups: Vec<usize>,
    /// How many levels after the part's main stage it comes.
    pub offset: isize,
}

/// The groups that share a part, and their nodes.
#[derive(Default)]
struct Part {
    groups: BTreeSet<usize>,
    nodes: Vec<usize>,
}

impl Division {
    /// Ignores pins. `followers` are in no group, and go where [`Division::settled`] puts them.
    pub fn by_group(
        &self,
        groups: &[Option<usize>],
        followers: &[usize],
    ) -> Result<Grouping, Obstacle> {
        let mut is_rest: Vec<bool> = (0..groups.len())
            .map(|node| groups[node].is_none() && self.weights[node] > 0)
            .collect();
        followers.iter().for_each(|&node| is_rest[node] = false);
        let (before, after) = self.sides(self.parts(groups), &is_rest);
        let home = before.len();
        let parts: Vec<Part> = before
            .into_iter()
            .chain([Part::default()])
            .chain(after)
            .collect();

        let places = self.places(&parts, home, &is_rest, followers)?;
        let mut grouping = Grouping {
            levels: vec![0; groups.len()],
            stages: Vec::new(),
        };
        let inner = self.within(&places, parts.len());
        for (part, (nodes, division)) in parts.iter().zip(inner) {
            if nodes.is_empty() {
                continue;
            }
            let bounds = division.bounds(1)?;
            let assignment = division.assign(&bounds, None);
            for (node, level) in nodes.into_iter().zip(assignment.levels) {
                grouping.levels[node] = grouping.stages.len() + level;
            }
            grouping.stages.extend((0..bounds.count).map(|level| Stage {
                groups: part.groups.iter().copied().collect(),
                offset: level as isize - assignment.home as isize,
            }));
        }
        Ok(grouping)
    }

    /// `levels`, with each follower beside the first node that needs it, or else beside the last that it needs.
    pub fn settled(
        &self,
        levels: &[usize],
        count: usize,
        followers: &[usize],
    ) -> Result<Vec<usize>, Obstacle> {
        let mut is_fixed: Vec<bool> = self.weights.iter().map(|&weight| weight > 0).collect();
        followers.iter().for_each(|&node| is_fixed[node] = false);
        let fixed = (0..levels.len()).filter(|&node| is_fixed[node]);
        let mut pinned = self.clone();
        pinned.pins.extend(fixed.map(|node| (node, levels[node])));
        let needed = self
            .reversed()
            .reached_from(pinned.pins.iter().map(|&(node, _)| node));
        let latest = pinned.bounds(count)?.latest;
        let serving = followers.iter().filter(|&&node| needed[node]);
        pinned.pins.extend(serving.map(|&it| (it, latest[it])));
        Ok(pinned.bounds(count)?.earliest)
    }

    /// The edges by which each of two groups needs the other. There are none unless both do.
    pub fn cycle_of_groups(
        &self,
        groups: &[Option<usize>],
        one: usize,
        other: usize,
    ) -> Vec<usize> {
        let graph = self.with_hubs(groups);
        let path = |from, to| graph.path(groups.len() + from, groups.len() + to, |_| true);
        let (Some(there), Some(back)) = (path(one, other), path(other, one)) else {
            return Vec::new();
        };
        let edges = there.into_iter().chain(back);
        edges.filter(|&edge| edge < self.edges.len()).collect()
    }

    /// The graph with one more node for each group, which ties its members into a cycle.
    fn with_hubs(&self, groups: &[Option<usize>]) -> Digraph {
        let hubs = groups.iter().flatten().max().map_or(0, |last| last + 1);
        let mut edges: Vec<_> = self.edges.iter().map(|it| (it.from, it.to)).collect();
        for (node, group) in groups.iter().enumerate() {
            if let Some(hub) = group.map(|group| groups.len() + group) {
                edges.extend([(node, hub), (hub, node)]);
            }
        }
        Digraph::new(groups.len() + hubs, edges)
    }

    /// Each after those that it needs, and otherwise in the order of the groups (Kahn's algorithm).
    fn parts(&self, groups: &[Option<usize>]) -> Vec<Part> {
        let component = self.with_hubs(groups).components();
        let mut parts: Vec<Part> = component.iter().map(|_| Part::default()).collect();
        for (node, group) in groups.iter().enumerate() {
            parts[component[node]].groups.extend(group);
            parts[component[node]].nodes.push(node);
        }
        let mut users = vec![Vec::new(); parts.len()];
        let mut unmet = vec![0; parts.len()];
        for edge in &self.edges {
            let (from, to) = (component[edge.from], component[edge.to]);
            if from != to {
                users[from].push(to);
                unmet[to] += 1;
            }
        }
        let rank = |parts: &[Part], part: usize| (parts[part].groups.first().copied(), part);
        let mut ready: BTreeSet<_> = (0..parts.len())
            .filter(|&part| unmet[part] == 0)
            .map(|part| rank(&parts, part))
            .collect();
        let mut ordered = Vec::new();
        while let Some((group, part)) = ready.pop_first() {
            for &user in &users[part] {
                unmet[user] -= 1;
                if unmet[user] == 0 {
                    ready.insert(rank(&parts, user));
                }
            }
            if group.is_some() {
                ordered.push(std::mem::take(&mut parts[part]));
            }
        }
        ordered
    }

    /// The parts that go before the rest and those that go after it, each where it takes less along.
    fn sides(&self, parts: Vec<Part>, is_rest: &[bool]) -> (Vec<Part>, Vec<Part>) {
        let (forward, backward) = (self.digraph(), self.reversed());
        let strict: Vec<&Edge> = self.edges.iter().filter(|it| it.is_strict).collect();
        let price = |graph: &Digraph, part: &Part| {
            let taken = graph.reached_from(part.nodes.iter().copied());
            let rest = taken.ones().filter(|&node| is_rest[node]);
            let weight: u64 = rest.map(|node| self.weights[node]).sum();
            let needs_stage = weight > 0 && strict.iter().any(|it| taken[it.from] && taken[it.to]);
            weight + STATE_PRICE * u64::from(needs_stage)
        };
        let (mut before, mut after) = (Vec::new(), Vec::new());
        let mut late = FixedBitSet::with_capacity(is_rest.len());
        for part in parts {
            let must_wait = part.nodes.iter().any(|&node| late[node]);
            if must_wait || price(&forward, &part) <= price(&backward, &part) {
                late.union_with(&forward.reached_from(part.nodes.iter().copied()));
                after.push(part);
            } else {
                before.push(part);
            }
        }
        (before, after)
    }

    /// The index of each node's part, where `home` is that of the rest.
    fn places(
        &self,
        parts: &[Part],
        home: usize,
        is_rest: &[bool],
        followers: &[usize],
    ) -> Result<Vec<usize>, Obstacle> {
        let mut loose = self.clone();
        loose.edges.iter_mut().for_each(|it| it.is_strict = false);
        loose.pins.clear();
        for (place, part) in parts.iter().enumerate() {
            loose.pins.extend(part.nodes.iter().map(|&it| (it, place)));
        }
        let Bounds {
            earliest, latest, ..
        } = loose.bounds(parts.len())?;
        let nodes = 0..is_rest.len();
        let near_home = |node: usize| home.max(earliest[node]).min(latest[node]);
        let places: Vec<usize> = nodes.clone().map(near_home).collect();
        let places = loose.settled(&places, parts.len(), followers)?;

        // What has no weight goes late, so that a strict edge to it divides no part without need.
        let weighty = nodes.filter(|&node| self.weights[node] > 0);
        loose.pins.extend(weighty.map(|node| (node, places[node])));
        let is_home_used = places
            .iter()
            .zip(is_rest)
            .any(|(&at, &is)| is && at == home);
        let is_last_unused = home + 1 == parts.len() && !is_home_used;
        Ok(loose
            .bounds(parts.len() - usize::from(is_last_unused))?
            .latest)
    }

    /// For each of `count` places, its nodes and the division of those alone.
    fn within(&self, places: &[usize], count: usize) -> Vec<(Vec<usize>, Division)> {
        let mut all = vec![(Vec::new(), Division::default()); count];
        let mut local = Vec::new();
        for (node, &place) in places.iter().enumerate() {
            let (nodes, division) = &mut all[place];
            local.push(nodes.len());
            nodes.push(node);
            division.weights.push(self.weights[node]);
        }
        for edge in &self.edges {
            if places[edge.from] == places[edge.to] {
                all[places[edge.to]].1.edges.push(Edge {
                    from: local[edge.from],
                    to: local[edge.to],
                    ..*edge
                });
            }
        }
        for value in &self.values {
            let place = places[value.producer];
            let consumers = value.consumers.iter().filter(|&&it| places[it] == place);
            all[place].1.values.push(SharedValue {
                producer: local[value.producer],
                consumers: consumers.map(|&it| local[it]).collect(),
            });
        }
        all
    }
}
