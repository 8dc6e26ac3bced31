//! The lines that a change touched, and which of them a cause is put down to.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use similar::{Algorithm, DiffTag};
use wavegraph_graph::Location;
use wavegraph_source::{Sources, path};

use super::Removal;

/// The files that either revision read, and that differ.
#[derive(Default)]
pub(crate) struct ChangedLines {
    /// Those that exist now.
    edited: BTreeMap<String, Vec<Hunk>>,
    deleted: BTreeSet<String>,
}

struct Hunk {
    /// Line numbers in the earlier revision.
    was: Range<u32>,
    /// Line numbers now. Where lines were only removed, it is the one that has taken their place.
    is: Range<u32>,
    /// What was removed and what was added.
    text: String,
}

/// What is known of where a cause lies.
pub(crate) struct Clues<'a> {
    /// The lines that take part in it, the most telling first.
    pub(crate) places: Vec<Location>,
    /// The names of the phases and resources that do.
    pub(crate) names: Vec<&'a str>,
    pub(crate) removal: Option<&'a Removal>,
}

impl ChangedLines {
    pub(crate) fn between(before: &Sources, now: &Sources) -> ChangedLines {
        let mut changed = ChangedLines::default();
        let paths = BTreeSet::from_iter([before.paths_read(), now.paths_read()].concat());
        for path in paths {
            let Ok(new) = now.file(&path) else {
                changed.deleted.insert(path);
                continue;
            };
            let old = before.file(&path).ok();
            let hunks = hunks(old.as_ref().map_or("", |file| &file.text), &new.text);
            if !hunks.is_empty() {
                changed.edited.insert(path, hunks);
            }
        }
        changed
    }

    /// The touched line that most likely brought a cause about, if any has to do with it.
    pub(crate) fn culprit(&self, clues: &Clues<'_>) -> Option<Location> {
        let touched = || clues.places.iter().find(|it| self.is_touched(it)).cloned();
        let removed = clues.removal.and_then(|it| self.place_of_removal(it));
        removed
            .or_else(touched)
            .or_else(|| clues.places.iter().find_map(|it| self.nearest_to(it)))
            .or_else(|| clues.names.iter().find_map(|it| self.mentioning(it)))
            .or_else(|| self.only_edit())
    }

    fn hunks_of(&self, file: &str) -> &[Hunk] {
        self.edited.get(file).map_or(&[], Vec::as_slice)
    }

    fn is_touched(&self, place: &Location) -> bool {
        let mut hunks = self.hunks_of(&place.file).iter();
        hunks.any(|hunk| hunk.is.contains(&place.line))
    }

    fn nearest_to(&self, place: &Location) -> Option<Location> {
        let hunks = self.hunks_of(&place.file).iter();
        let nearest = hunks.min_by_key(|hunk| hunk.is.start.abs_diff(place.line))?;
        Some(nearest.place(&place.file))
    }

    fn mentioning(&self, word: &str) -> Option<Location> {
        self.edited.iter().find_map(|(file, hunks)| {
            let hunk = hunks.iter().find(|hunk| hunk.text.contains(word))?;
            Some(hunk.place(file))
        })
    }

    fn only_edit(&self) -> Option<Location> {
        let (file, hunks) = self.edited.first_key_value()?;
        (self.edited.len() + self.deleted.len() == 1).then(|| hunks[0].place(file))
    }

    /// A code host shows nothing beside a deleted file, so the line that listed the file is better.
    fn place_of_removal(&self, removal: &Removal) -> Option<Location> {
        let Removal { provider, was_at } = removal;
        let mut hunks = self.hunks_of(&was_at.file).iter();
        if let Some(hunk) = hunks.find(|hunk| hunk.was.contains(&was_at.line)) {
            return Some(hunk.place(&was_at.file));
        }
        let in_list = [provider, path::file_name(&was_at.file)];
        let listed = in_list.into_iter().find_map(|word| self.mentioning(word));
        listed
            .or_else(|| self.deleted.contains(&was_at.file).then(|| was_at.clone()))
            .or_else(|| self.nearest_to(was_at))
    }
}

impl Hunk {
    fn place(&self, file: &str) -> Location {
        Location::new(file, self.is.start, 1)
    }
}

/// Line ends are not compared, since Git may convert them on checkout.
fn hunks(old: &str, new: &str) -> Vec<Hunk> {
    if old == new {
        return Vec::new();
    }
    let (old, new) = (Vec::from_iter(old.lines()), Vec::from_iter(new.lines()));
    let numbers = |range: Range<usize>| range.start as u32 + 1..range.end as u32 + 1;
    let mut hunks = Vec::new();
    for operation in similar::capture_diff_slices(Algorithm::Myers, &old, &new) {
        let (tag, removed, added) = operation.as_tag_tuple();
        if tag == DiffTag::Equal {
            continue;
        }
        let first = added.start.min(new.len().saturating_sub(1));
        hunks.push(Hunk {
            text: [&old[removed.clone()], &new[added.clone()]]
                .concat()
                .join("\n"),
            was: numbers(removed),
            is: numbers(first..added.end.max(first + 1)),
        });
    }
    hunks
}
