//! The steps of a fix, each told once however many files it is made in.

use indexmap::{IndexMap, IndexSet};
use wavegraph_graph::Location;

use super::plain;
use crate::fix::FixStep;

/// A step, with all the places where it is made.
pub(super) struct Told<'a> {
    pub(super) summary: &'a str,
    pub(super) obstacle: Option<&'a str>,
    places: Vec<&'a Location>,
}

pub(super) fn told_once(steps: &[FixStep]) -> Vec<Told<'_>> {
    let mut told = IndexMap::new();
    for step in steps {
        let (summary, obstacle) = (step.summary.as_str(), step.obstacle.as_deref());
        let entry = told.entry((summary, obstacle)).or_insert(Told {
            summary,
            obstacle,
            places: Vec::new(),
        });
        entry.places.extend(&step.location);
    }
    told.into_values().collect()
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
