//! What a fix does, for people.

use super::{counted, plain};
use crate::fix::{Fix, FixStep};

/// How many remaining findings are listed.
const LISTED: usize = 10;

const SECOND_RUN: &str = "A move takes two runs, which must be merged and synced apart: in one sync, the objects \
    would be deleted. Commit the protection, merge it and let every cluster sync it. Then run `wavegraph fix` \
    again to move them. If no cluster runs yet, `--fresh` does both at once.";

impl Fix {
    /// What the edits do and what is left, for people. The diff is not part of it.
    pub fn summary(&self) -> String {
        let mut sections = Vec::new();
        if self.steps.is_empty() && self.remaining.is_empty() {
            sections.push("Nothing to fix.".to_owned());
        }
        let lists = [
            ("Changes", &self.steps),
            ("For the next run", &self.next_run),
            ("To do by hand", &self.by_hand),
        ];
        for (title, steps) in lists {
            if !steps.is_empty() {
                sections.push(format!(
                    "{title}:{}",
                    steps.iter().map(line).collect::<String>()
                ));
            }
        }
        let notes = self
            .notes
            .iter()
            .map(String::as_str)
            .chain(self.needs_second_run.then_some(SECOND_RUN));
        sections.extend(notes.map(|note| format!("Note: {}", plain(note))));
        if !self.remaining.is_empty() {
            let mut left = format!(
                "{} left; `wavegraph check` says more:",
                counted(self.remaining.len(), "finding")
            );
            for finding in self.remaining.iter().take(LISTED) {
                let text = format!(
                    "{}[{}]: {} ({})",
                    finding.outcome, finding.rule, finding.message, finding.location
                );
                left += &format!("\n  {}", plain(&text));
            }
            if self.remaining.len() > LISTED {
                left += &format!("\n  and {} more", self.remaining.len() - LISTED);
            }
            sections.push(left);
        }
        sections.join("\n\n")
    }
}

fn line(step: &FixStep) -> String {
    let place = step
        .location
        .as_ref()
        .map(|location| format!(" ({location})"))
        .unwrap_or_default();
    let obstacle = step
        .obstacle
        .as_ref()
        .map(|why| format!("\n    not done: {}", plain(why)))
        .unwrap_or_default();
    format!("\n  {}{}{obstacle}", plain(&step.summary), plain(&place))
}
