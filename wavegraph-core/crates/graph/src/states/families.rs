//! A state for each family of nodes, as far as the edges allow. This is greedy list scheduling, so it may miss the best answer.

use std::collections::{BTreeMap, BTreeSet};

use super::Division;

/// The nodes placed so far. Those of one cycle go together.
#[derive(Clone)]
struct Progress {
    levels: Vec<Option<usize>>,
    /// The family of each level.
    owners: Vec<usize>,
}

struct Scheduler {
    component: Vec<usize>,
    /// Each component's family, if any member has one.
    families: Vec<Option<usize>>,
    /// The components that each needs, and whether strictly.
    needs: Vec<Vec<(usize, bool)>>,
}

impl Division {
    /// Each node's level, and each level's family. A node without a family goes with its first
    /// user. No cycle may hold a strict edge.
    pub fn by_family(&self, families: &[Option<usize>]) -> (Vec<usize>, Vec<usize>) {
        let scheduler = Scheduler::new(self, families);
        let mut progress = Progress {
            levels: vec![None; scheduler.needs.len()],
            owners: Vec::new(),
        };
        while progress.levels.contains(&None) {
            progress = scheduler.advance(&progress);
        }
        let levels = scheduler.with_followers_late(progress.levels.into_iter().flatten().collect());
        (
            scheduler
                .component
                .iter()
                .map(|&component| levels[component])
                .collect(),
            progress.owners,
        )
    }
}

impl Scheduler {
    fn new(division: &Division, families: &[Option<usize>]) -> Scheduler {
        let component = division.digraph().components();
        let count = component.iter().max().map_or(0, |last| last + 1);
        let mut shares = vec![BTreeMap::<usize, u64>::new(); count];
        for (node, family) in families.iter().enumerate() {
            family.inspect(|&family| {
                *shares[component[node]].entry(family).or_default() += division.weights[node]
            });
        }
        let heaviest =
            |share: BTreeMap<usize, u64>| share.into_iter().max_by_key(|it| it.1).map(|it| it.0);
        let mut needs = vec![Vec::new(); count];
        for edge in division
            .edges
            .iter()
            .filter(|edge| component[edge.from] != component[edge.to])
        {
            needs[component[edge.to]].push((component[edge.from], edge.is_strict));
        }
        Scheduler {
            component,
            families: shares.into_iter().map(heaviest).collect(),
            needs,
        }
    }

    /// Places on `level` everything that can go there and whose family is `welcome`.
    fn fill(&self, progress: &mut Progress, level: usize, welcome: impl Fn(usize) -> bool) {
        for (component, needs) in self.needs.iter().enumerate() {
            let is_met = |&(other, is_strict): &(usize, bool)| {
                progress.levels[other]
                    .is_some_and(|placed| placed + usize::from(is_strict) <= level)
            };
            if progress.levels[component].is_none()
                && self.families[component].is_none_or(&welcome)
                && needs.iter().all(is_met)
            {
                progress.levels[component] = Some(level);
            }
        }
    }

    fn left_of(&self, progress: &Progress, family: usize) -> usize {
        self.families
            .iter()
            .zip(&progress.levels)
            .filter(|(own, level)| **own == Some(family) && level.is_none())
            .count()
    }

    /// Adds a level: for a family that it completes, else for a new family, else for any that can go on.
    fn advance(&self, before: &Progress) -> Progress {
        let level = before.owners.len();
        let with_level_for = |family: usize| {
            let mut after = before.clone();
            after.owners.push(family);
            self.fill(&mut after, level, |own| own == family);
            // Stragglers of families that have had their state join this one.
            self.fill(&mut after, level, |own| {
                own == family || before.owners.contains(&own)
            });
            after
        };
        let waiting: BTreeSet<usize> = self.families.iter().flatten().copied().collect();
        let options = waiting
            .into_iter()
            .map(|family| (family, with_level_for(family)));
        let best = options.min_by_key(|(family, after)| {
            let left = self.left_of(after, *family);
            (
                left == self.left_of(before, *family),
                before.owners.contains(family),
                left > 0,
            )
        });
        best.map_or_else(|| with_level_for(0), |(_, after)| after)
    }

    fn with_followers_late(&self, mut levels: Vec<usize>) -> Vec<usize> {
        let mut limits: Vec<Option<usize>> = vec![None; levels.len()];
        for component in (0..levels.len()).rev() {
            if let (None, Some(limit)) = (self.families[component], limits[component]) {
                levels[component] = limit;
            }
            for &(other, is_strict) in &self.needs[component] {
                let limit = levels[component] - usize::from(is_strict);
                limits[other] = Some(limits[other].map_or(limit, |known| known.min(limit)));
            }
        }
        levels
    }
}
