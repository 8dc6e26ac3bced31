//! The findings one by one, and the counts that every report gives.

use rustc_hash::FxHashMap;
use wavegraph_graph::text::counted;
use wavegraph_graph::{BlindSpot, Outcome};
use wavegraph_source::{Location, path};

use crate::check::{Environment, Finding, Prerequisite, Skipped, Warning};

/// How loudly a finding is reported, the loudest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    /// It fails the check.
    Error,
    Warning,
    Note,
}

pub(crate) struct Entry<'a> {
    pub(crate) finding: &'a Finding,
    /// Where a code host can show it, even if it lies in another checkout.
    pub(crate) local: Location,
    pub(crate) level: Level,
    /// The same for this finding in every revision.
    pub(crate) identity: String,
    /// Other places that take part, each with a label.
    pub(crate) related: Vec<(Location, String)>,
}

pub(crate) struct Summary<'a> {
    /// The name of each phase, by its id.
    pub(crate) names: FxHashMap<&'a str, &'a str>,
    pub(crate) environments: &'a [Environment],
    pub(crate) skipped: &'a [Skipped],
    pub(crate) warnings: &'a [Warning],
    /// Those that fail the check first, then the gravest.
    pub(crate) entries: Vec<Entry<'a>>,
    pub(crate) prerequisites: &'a [Prerequisite],
    pub(crate) blind_spots: &'a [BlindSpot],
    /// The revision whose findings are left out.
    pub(crate) since: Option<&'a str>,
    /// The analysed directory from the top of its work tree, where code hosts start their paths.
    pub(crate) directory: String,
}

impl Summary<'_> {
    pub(super) fn file(&self, location: &Location) -> String {
        path::child(&self.directory, &location.file)
    }

    pub(super) fn place(&self, location: &Location) -> String {
        format!("{}:{}", self.file(location), location.line)
    }

    pub(super) fn name<'s>(&'s self, id: &'s str) -> &'s str {
        self.names.get(id).unwrap_or(&id)
    }

    /// Such as "2 findings: 1 blocked, 1 race".
    pub(crate) fn headline(&self) -> String {
        let noun = if self.since.is_some() {
            "new finding"
        } else {
            "finding"
        };
        let count = |&outcome: &Outcome| {
            let count = self
                .entries
                .iter()
                .filter(|entry| entry.finding.outcome == outcome)
                .count();
            (count > 0).then(|| format!("{count} {outcome}"))
        };
        match Outcome::ALL.iter().filter_map(count).collect::<Vec<_>>() {
            counts if counts.is_empty() => format!("No {noun}s"),
            counts => format!(
                "{}: {}",
                counted(self.entries.len(), noun),
                counts.join(", ")
            ),
        }
    }

    /// Such as "Read 23 of 24 phases; 1 blind spot, 2 prerequisites."
    pub(crate) fn coverage(&self) -> String {
        let phases = self.names.len();
        let unread = self.blind_spots.chunk_by(|a, b| a.phase == b.phase).count();
        format!(
            "Read {} of {}; {}, {}.",
            phases - unread,
            counted(phases, "phase"),
            counted(self.blind_spots.len(), "blind spot"),
            counted(self.prerequisites.len(), "prerequisite"),
        )
    }
}

impl Entry<'_> {
    /// The message, the notes and the help, as lines of plain text.
    pub(super) fn lines(&self) -> impl Iterator<Item = String> {
        let Finding {
            message,
            notes,
            help,
            ..
        } = self.finding;
        let notes = notes.iter().map(|note| format!("note: {note}"));
        [message.clone()]
            .into_iter()
            .chain(notes)
            .chain((!help.is_empty()).then(|| format!("help: {help}")))
    }
}
