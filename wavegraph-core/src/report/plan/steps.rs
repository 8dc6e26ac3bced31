//! The steps of a fix, each told once however many files it is made in.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;
use wavegraph_graph::Location;

use super::plain;
use crate::fix::FixStep;

/// A step, with all the places where it is made.
pub(super) struct Told<'a> {
    summary: &'a str,
    obstacle: Option<&'a str>,
    places: Vec<&'a Location>,
    /// How many other steps have the same obstacle on the same line.
    alike: usize,
}

pub(super) fn told_once<'a>(steps: impl IntoIterator<Item = &'a FixStep>) -> Vec<Told<'a>> {
    let mut told = IndexMap::new();
    for step in steps {
        let (summary, obstacle) = (step.summary.as_str(), step.obstacle.as_deref());
        let entry = told.entry((summary, obstacle)).or_insert(Told {
            summary,
            obstacle,
            places: Vec::new(),
            alike: 0,
        });
        entry.places.extend(&step.location);
    }
    fold_by_line(told.into_values())
}

/// One line of a template or component may stand in the way of each thing that is made from it.
fn fold_by_line<'a>(steps: impl Iterator<Item = Told<'a>>) -> Vec<Told<'a>> {
    let mut folded: Vec<Told> = Vec::new();
    let mut first_at = FxHashMap::default();
    for step in steps {
        let key = step.obstacle.zip(step.places.first().copied());
        match key.map(|key| *first_at.entry(key).or_insert(folded.len())) {
            Some(first) if first < folded.len() => folded[first].alike += 1,
            _ => folded.push(step),
        }
    }
    folded
}

impl Told<'_> {
    /// "move op from wave 5 to 1, in 30 files".
    pub(super) fn clause(&self) -> String {
        let files = IndexSet::<&str>::from_iter(self.places.iter().map(|it| it.file.as_str()));
        match files.len() {
            0 | 1 => plain(self.summary),
            many => format!("{}, in {many} files", plain(self.summary)),
        }
    }

    /// The clause with its first place, and the obstacle on a line of its own.
    pub(super) fn lines(&self) -> String {
        let mut text = self.clause();
        if self.alike > 0 {
            text += &format!("; likewise for {} more", self.alike);
        }
        match self.places.as_slice() {
            [] => {}
            [only] => text += &plain(&format!(" ({only})")),
            [first, ..] => text += &plain(&format!(" ({first}, …)")),
        }
        if let Some(obstacle) = self.obstacle {
            text += &format!("\n    not done: {}", plain(obstacle));
        }
        text
    }
}
