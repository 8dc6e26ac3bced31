//! What a fix does, for people.

use std::collections::BTreeSet;

use indexmap::IndexMap;

use super::steps::{Told, told_once};
use super::{counted, plain, section};
use crate::check::Finding;
use crate::fix::Fix;

/// How many remaining causes are listed.
const LISTED: usize = 10;

const SECOND_RUN: &str = "A move takes two runs, which must be merged and synced apart: in one sync, the objects \
    would be deleted. Commit the protection, merge it and let every cluster sync it. Then run `wavegraph fix` \
    again to move them. If no cluster runs yet, `--fresh` does both at once.";

impl Fix {
    /// What the edits do and what is left, for people. The diff is not part of it.
    pub fn summary(&self) -> String {
        let mut sections = Vec::new();
        if self.steps.is_empty() && self.remaining.is_empty() {
            sections.push(match self.healing {
                0 => "Nothing to fix.".to_owned(),
                1 => "Nothing to fix. 1 finding heals by retrying; `--all` mends that too."
                    .to_owned(),
                many => format!(
                    "Nothing to fix. {many} findings heal by retrying; `--all` mends those too."
                ),
            });
        }
        let lists = [
            ("Changes", &self.steps),
            ("For the next run", &self.next_run),
            ("To do by hand", &self.by_hand),
        ];
        for (title, steps) in lists {
            let lines = told_once(steps).iter().map(Told::lines).collect();
            sections.extend(section(title, lines));
        }
        let notes = self
            .notes
            .iter()
            .map(String::as_str)
            .chain(self.needs_second_run.then_some(SECOND_RUN));
        sections.extend(notes.map(|note| format!("Note: {}", plain(note))));
        if !self.remaining.is_empty() {
            sections.push(self.what_is_left());
        }
        sections.join("\n\n")
    }

    fn what_is_left(&self) -> String {
        let mut causes: IndexMap<usize, Vec<&Finding>> = IndexMap::new();
        for (finding, &cause) in self.remaining.iter().zip(&self.remaining_causes) {
            causes.entry(cause).or_default().push(finding);
        }
        let mut text = counted(self.remaining.len(), "finding") + " left";
        if causes.len() < self.remaining.len() {
            text += &format!(", with {}", counted(causes.len(), "cause"));
        }
        text += "; `wavegraph check` says more:";
        for findings in causes.values().take(LISTED) {
            text += &format!("\n  {}", plain(&cause_line(findings)));
        }
        if causes.len() > LISTED {
            text += &format!("\n  and {} more", causes.len() - LISTED);
        }
        text
    }
}

/// The first finding of a cause, and how far the others reach.
fn cause_line(findings: &[&Finding]) -> String {
    let first = findings[0];
    let mut line = format!(
        "{}[{}]: {} ({})",
        first.outcome, first.rule, first.message, first.location
    );
    if findings.len() > 1 {
        line += &format!(", and {} more", findings.len() - 1);
    }
    let environments = BTreeSet::from_iter(findings.iter().flat_map(|it| &it.environments));
    if environments.len() > 1 {
        line += &format!(", in {} environments", environments.len());
    }
    line
}
