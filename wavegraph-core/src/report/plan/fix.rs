//! What a fix does, for people.

use super::{counted, plain};
use crate::fix::{Fix, FixStep};

/// How many remaining findings are listed.
const LISTED: usize = 10;

const SECOND_RUN: &str = "Moving objects between phases could delete them from a running cluster, so this run \
    only protects them. Merge and sync it, then run `wavegraph fix` again to move them. If no cluster runs yet, \
    `--fresh` does both at once.";

impl Fix {
    /// What the edits do and what is left, for people. The diff is not part of it.
    pub fn summary(&self) -> String {
        let mut sections = Vec::new();
        for (title, steps) in [("Changes", &self.steps), ("To do by hand", &self.by_hand)] {
            if !steps.is_empty() {
                sections.push(format!("{title}:{}", steps.iter().map(line).collect::<String>()));
            }
        }
        let notes = self.notes.iter().map(String::as_str).chain(self.needs_second_run.then_some(SECOND_RUN));
        sections.extend(notes.map(|note| format!("Note: {}", plain(note))));
        if !self.remaining.is_empty() {
            let mut left =
                format!("{} left; `wavegraph check` says more:", counted(self.remaining.len(), "finding"));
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
        if sections.is_empty() { "Nothing to fix.".to_owned() } else { sections.join("\n\n") }
    }
}

fn line(step: &FixStep) -> String {
    let place = step.location.as_ref().map(|location| format!(" ({location})")).unwrap_or_default();
    let obstacle =
        step.obstacle.as_ref().map(|why| format!("\n    not done: {}", plain(why))).unwrap_or_default();
    format!("\n  {}{}{obstacle}", plain(&step.summary), plain(&place))
}
