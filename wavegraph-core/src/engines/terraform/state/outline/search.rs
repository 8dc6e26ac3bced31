//! Searches of what an item waits for, however indirectly.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::{ItemId, Outline};

impl Outline {
    /// What `start` waits for, the nearest first. The search goes on only past the items that it `passes`.
    pub(crate) fn upstream(
        &self,
        start: ItemId,
        passes: impl Fn(ItemId) -> bool,
    ) -> impl Iterator<Item = ItemId> {
        let needs = |item: ItemId| self.items[item].needs.iter().map(|need| need.on);
        let mut seen = FxHashSet::from_iter([start]);
        let mut queue: VecDeque<ItemId> = needs(start).filter(|&on| seen.insert(on)).collect();
        std::iter::from_fn(move || {
            let item = queue.pop_front()?;
            if passes(item) {
                queue.extend(needs(item).filter(|&on| seen.insert(on)));
            }
            Some(item)
        })
    }

    /// Whether `item` surely waits for `other`. An output of an absent module may not need every input.
    pub(crate) fn waits_for(&self, item: ItemId, other: ItemId) -> bool {
        self.upstream(item, |it| self.absent(it).is_none())
            .any(|it| it == other)
    }

    /// The managed items that `start` waits for with no other between, apart from those to look through.
    pub(crate) fn nearest_managed(
        &self,
        start: ItemId,
        looks_through: impl Fn(ItemId) -> bool,
    ) -> Vec<ItemId> {
        let passes = |item| !self.is_managed(item) || looks_through(item);
        self.upstream(start, passes)
            .filter(|&it| !passes(it))
            .collect()
    }
}
