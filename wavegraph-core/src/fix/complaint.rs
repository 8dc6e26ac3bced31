//! Says why a new wait is refused. It names all the holdups, so that one round of work can clear them.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::holdups::{Cure, Holdup};

/// The most names in one list.
const MOST_NAMES: usize = 8;

const CURES: [(Cure, &str); 3] = [
    (Cure::Fetch, "also unread"),
    (Cure::ListAsPresent, "also not provided"),
    (Cure::Other, "also in the way"),
];

#[derive(Default)]
pub(super) struct Complaint<'h> {
    /// What would wait for the first holdup.
    waiter: Option<String>,
    /// By their numbers.
    holdups: IndexMap<usize, &'h Holdup, FxBuildHasher>,
}

impl<'h> Complaint<'h> {
    pub(super) fn add(
        &mut self,
        number: usize,
        holdup: &'h Holdup,
        waiter: impl FnOnce() -> String,
    ) {
        self.waiter.get_or_insert_with(waiter);
        self.holdups.insert(number, holdup);
    }

    /// Nothing if no holdup was added.
    pub(super) fn text(&self) -> Option<String> {
        let (waiter, (_, first)) = (self.waiter.as_ref()?, self.holdups.first()?);
        let mut text = format!(
            "{waiter} would then wait for {}, {}",
            first.subject, first.clause
        );
        for (cure, label) in CURES {
            let alike = self.holdups.values().filter(|it| it.cure == cure);
            let others = alike
                .map(|it| it.subject.as_str())
                .filter(|&it| it != first.subject);
            let mut names = Vec::from_iter(IndexSet::<_>::from_iter(others));
            let more = names.len().saturating_sub(MOST_NAMES);
            names.truncate(MOST_NAMES);
            if !names.is_empty() {
                text += &format!("; {label}: {}", names.join(", "));
            }
            if more > 0 {
                text += &format!(" and {more} more");
            }
        }
        Some(text)
    }
}
