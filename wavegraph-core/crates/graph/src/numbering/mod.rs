//! New wave numbers that obey a set of constraints, with the fewest edits or the fewest waves.
//!
//! This is a system of difference constraints. Let d(u,v) be the most strict constraints on a path from u to v. Two waves conflict when
//! w(v) − w(u) < d(u,v). Conflict is transitive, so the most waves that can stay are a largest
//! antichain, and since waves may be negative, any set without conflicts extends to a full numbering.

mod antichain;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use self::antichain::largest_antichain;
use crate::digraph::Digraph;

/// Steps spent on listing conflicts, past which the numbering is valid but may not be the best.
const CONFLICT_BUDGET: usize = 20_000_000;

/// Far beyond any wave, with room left for arithmetic.
const UNBOUNDED: i64 = i64::MAX / 2;

/// Something that has a wave.
#[derive(Clone, Copy, Debug)]
pub struct Item {
    pub wave: i32,
    pub cost: Cost,
}

/// What it takes to change an item's wave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cost {
    /// The item is yet to be written, and its wave is only a wish.
    Nothing,
    Edit,
    Pinned,
}

/// `then` takes a later wave than `first`, or if not `strict`, the same. Two items share a wave
/// when such a lax constraint runs each way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Constraint {
    pub first: usize,
    pub then: usize,
    pub strict: bool,
}

/// Constraints that no numbering obeys together, by index and in order: a loop, or a chain between pins.
#[derive(Debug)]
pub struct Unsatisfiable(pub Vec<usize>);

/// What to move where moving either of two items would do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lean {
    Earlier,
    Later,
}

#[derive(Debug)]
pub struct Numbering {
    pub waves: Vec<i64>,
    /// Whether no numbering does better.
    pub exact: bool,
}

/// Items and constraints that some numbering satisfies.
pub struct Constraints<'a> {
    items: &'a [Item],
    constraints: &'a [Constraint],
    /// Each item's group, whose members must share a wave. Constraints lead to higher groups only.
    group: Vec<usize>,
    /// The constraints between groups.
    groups: Digraph,
}

impl<'a> Constraints<'a> {
    pub fn new(
        items: &'a [Item],
        constraints: &'a [Constraint],
    ) -> Result<Constraints<'a>, Unsatisfiable> {
        let graph = Digraph::new(
            items.len(),
            constraints
                .iter()
                .map(|constraint| (constraint.first, constraint.then)),
        );
        let group = graph.components();
        let is_inside = |constraint: &Constraint| group[constraint.first] == group[constraint.then];
        if let Some(closing) = constraints
            .iter()
            .position(|constraint| constraint.strict && is_inside(constraint))
        {
            let Constraint { first, then, .. } = constraints[closing];
            let back = graph.path(then, first, |_| true);
            return Err(Unsatisfiable(
                [closing]
                    .into_iter()
                    .chain(back.unwrap_or_default())
                    .collect(),
            ));
        }
        // Each of a phase's objects may bring the same constraint, and one is enough.
        let mut seen = FxHashSet::default();
        let mut between = Vec::new();
        for (index, constraint) in constraints.iter().enumerate() {
            let ends = (group[constraint.first], group[constraint.then]);
            if !is_inside(constraint) && seen.insert((ends, constraint.strict)) {
                between.push((index, ends));
            }
        }
        let groups = Digraph::with_indices(items.len(), between.into_iter());
        let problem = Constraints {
            items,
            constraints,
            group,
            groups,
        };
        problem.chain_between_pins(&graph).map_or(Ok(problem), Err)
    }

    /// A chain of constraints that is too long for the pins at its ends.
    fn chain_between_pins(&self, graph: &Digraph) -> Option<Unsatisfiable> {
        let is_pinned = |item: usize| self.items[item].cost == Cost::Pinned;
        let floor = self.floors(is_pinned);
        let floor = |item: usize| floor[self.group[item]];
        let end =
            (0..self.items.len()).find(|&item| is_pinned(item) && floor(item) > self.wave(item))?;
        let is_tight = |index: usize| {
            let Constraint {
                first,
                then,
                strict,
            } = self.constraints[index];
            floor(first) + i64::from(strict) == floor(then)
        };
        let mut starts =
            (0..self.items.len()).filter(|&item| is_pinned(item) && floor(item) == self.wave(item));
        starts
            .find_map(|start| graph.path(start, end, is_tight))
            .map(Unsatisfiable)
    }

    fn wave(&self, item: usize) -> i64 {
        self.items[item].wave.into()
    }

    /// The groups that must follow `group`, and by how many waves at least.
    fn followers(&self, group: usize) -> impl Iterator<Item = (usize, i64)> {
        self.groups
            .edges(group)
            .map(|(next, constraint)| (next, self.constraints[constraint].strict.into()))
    }

    /// The lowest wave of each group, if the items that `stay` do.
    fn floors(&self, stays: impl Fn(usize) -> bool) -> Vec<i64> {
        let mut floor = vec![-UNBOUNDED; self.groups.node_count()];
        for item in (0..self.items.len()).filter(|&item| stays(item)) {
            floor[self.group[item]] = floor[self.group[item]].max(self.wave(item));
        }
        for group in 0..floor.len() {
            for (next, gap) in self.followers(group) {
                floor[next] = floor[next].max(floor[group] + gap);
            }
        }
        floor
    }

    /// The highest wave of each group, if the items that `stay` do.
    fn ceilings(&self, stays: impl Fn(usize) -> bool) -> Vec<i64> {
        let mut ceiling = vec![UNBOUNDED; self.groups.node_count()];
        for item in (0..self.items.len()).filter(|&item| stays(item)) {
            ceiling[self.group[item]] = ceiling[self.group[item]].min(self.wave(item));
        }
        for group in (0..ceiling.len()).rev() {
            for (next, gap) in self.followers(group) {
                ceiling[group] = ceiling[group].min(ceiling[next] - gap);
            }
        }
        ceiling
    }

    /// Numbers the groups in order. `choose` gets a group and the lowest wave that is open to it.
    fn number(&self, mut choose: impl FnMut(usize, i64) -> i64) -> Vec<i64> {
        let mut wave = vec![-UNBOUNDED; self.groups.node_count()];
        for group in 0..self.group.iter().max().map_or(0, |last| last + 1) {
            wave[group] = choose(group, wave[group]);
            for (next, gap) in self.followers(group) {
                wave[next] = wave[next].max(wave[group] + gap);
            }
        }
        self.group.iter().map(|&group| wave[group]).collect()
    }

    /// Changes as few waves as possible, and each by as little as the others allow.
    pub fn fewest_edits(&self, lean: Lean) -> Numbering {
        let is_pinned = |item: usize| self.items[item].cost == Cost::Pinned;
        let (floor, ceiling) = (self.floors(is_pinned), self.ceilings(is_pinned));
        let may_stay = |item: usize| {
            let suits_pins =
                (floor[self.group[item]]..=ceiling[self.group[item]]).contains(&self.wave(item));
            suits_pins && self.items[item].cost != Cost::Nothing
        };
        let stays = self
            .conflicts(may_stay, lean)
            .map(|conflicts| largest_antichain(&conflicts));
        let exact = stays.is_some();
        let stays = |item: usize| {
            stays
                .as_ref()
                .map_or(is_pinned(item), |stays| stays[item] && may_stay(item))
        };
        let ceiling = self.ceilings(stays);
        let mut wanted = vec![0; self.groups.node_count()];
        let (staying, moving): (Vec<usize>, Vec<usize>) =
            (0..self.items.len()).partition(|&item| stays(item));
        for item in moving.into_iter().chain(staying) {
            wanted[self.group[item]] = self.wave(item);
        }
        Numbering {
            waves: self.number(|group, floor| wanted[group].min(ceiling[group]).max(floor)),
            exact,
        }
    }

    /// For each item, those it conflicts with and that `lean` would rather keep. `None` past the budget.
    fn conflicts(&self, counts: impl Fn(usize) -> bool, lean: Lean) -> Option<Vec<Vec<u32>>> {
        let ceiling = self.ceilings(&counts);
        let counted = (0..self.items.len()).filter(|&item| counts(item));
        let members = Digraph::new(
            self.groups.node_count(),
            counted.clone().map(|item| (self.group[item], item)),
        );
        let mut conflicts = vec![Vec::new(); self.items.len()];
        let mut budget = CONFLICT_BUDGET;
        for first in counted {
            // Groups that `first` pushes up, with how far. Only above a ceiling can that hurt.
            let mut pushed = BTreeMap::from([(self.group[first], self.wave(first))]);
            while let Some((group, floor)) = pushed
                .pop_first()
                .filter(|&(group, floor)| floor > ceiling[group])
            {
                for (then, _) in members
                    .edges(group)
                    .filter(|&(then, _)| self.wave(then) < floor)
                {
                    budget = budget.checked_sub(1)?;
                    match lean {
                        Lean::Earlier => conflicts[first].push(then as u32),
                        Lean::Later => conflicts[then].push(first as u32),
                    }
                }
                for (next, gap) in self.followers(group) {
                    budget = budget.checked_sub(1)?;
                    if floor + gap > ceiling[next] {
                        let known = pushed.entry(next).or_insert(-UNBOUNDED);
                        *known = (floor + gap).max(*known);
                    }
                }
            }
        }
        Some(conflicts)
    }

    /// Uses as few distinct waves as possible, from 0 up unless pins call for others.
    pub fn fewest_waves(&self) -> Numbering {
        let is_pinned = |item: usize| self.items[item].cost == Cost::Pinned;
        let (pin_floor, ceiling) = (self.floors(is_pinned), self.ceilings(is_pinned));
        let mut used: BTreeSet<i64> = (0..self.items.len())
            .filter(|&item| is_pinned(item))
            .map(|item| self.wave(item))
            .collect();
        let start = if used.is_empty() {
            0
        } else {
            ceiling.iter().copied().min().unwrap_or(0)
        };
        let waves = self.number(|group, floor| {
            let floor = floor.max(pin_floor[group]).max(start);
            let wave = used
                .range(floor..)
                .next()
                .copied()
                .filter(|&wave| wave <= ceiling[group])
                .unwrap_or(floor);
            used.insert(wave);
            wave
        });
        let longest_chain = self
            .number(|_, floor| floor.max(0))
            .into_iter()
            .max()
            .map_or(0, |last| last + 1);
        Numbering {
            waves,
            exact: used.len() as i64 == longest_chain,
        }
    }
}
