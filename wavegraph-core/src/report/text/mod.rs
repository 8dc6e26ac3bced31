//! The report of `check` for a terminal: the verdicts, the causes, what to have in hand, and what to do next.

mod causes;
mod outside;
mod roots;
mod secrets;
mod snippet;
pub(crate) mod unsearched;
mod verdicts;

use indexmap::IndexSet;
use wavegraph_graph::Assumption;
use wavegraph_graph::text::escape::one_line;

use super::account::Account;
use crate::analysis::Analysis;
use crate::engines::DiagnosticKind;

/// How much a text report shows, and how.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct TextStyle {
    pub(crate) verbose: bool,
    colour: bool,
}

impl TextStyle {
    /// Shows every cause in full, and lists prerequisites, blind spots and assumptions.
    pub fn verbose(self, verbose: bool) -> TextStyle {
        TextStyle { verbose, ..self }
    }

    /// Uses a terminal's colours.
    pub fn colour(self, colour: bool) -> TextStyle {
        TextStyle { colour, ..self }
    }
}

pub(crate) struct TextReport<'a> {
    pub(crate) analyses: &'a [Analysis],
    pub(crate) account: Account<'a>,
    /// Those to list.
    pub(crate) assumptions: &'a [Assumption],
    pub(crate) style: TextStyle,
}

impl TextReport<'_> {
    pub(crate) fn render(&self) -> String {
        let (account, verbose) = (&self.account, self.style.verbose);
        let warnings = account.summary.warnings.iter();
        let warnings = warnings.map(|it| one_line(&format!("warning: {it}")) + "\n");
        let mut paragraphs = vec![
            verdicts::lines(&account.verdicts, self.style.colour),
            warnings.collect(),
        ];
        paragraphs.extend(causes::paragraphs(account, self.style));
        paragraphs.extend([
            outside::prerequisite_lines(account, verbose),
            outside::blind_spot_lines(account, verbose),
            outside::assumption_lines(account, self.assumptions),
            self.note_lines(),
            self.closing(),
            account
                .next
                .iter()
                .map(|it| one_line(&format!("Next: {it}")))
                .collect(),
        ]);
        paragraphs.retain(|paragraph| !paragraph.is_empty());
        let paragraphs = Vec::from_iter(paragraphs.iter().map(|it| it.trim_end()));
        paragraphs.join("\n\n") + "\n"
    }

    /// What the verdicts rest on: what to have in hand, what was read and what was not, and the counts.
    fn closing(&self) -> String {
        let (summary, verbose) = (&self.account.summary, self.style.verbose);
        let mut text = String::new();
        // Otherwise each has had a line of its own.
        if !verbose && summary.since.is_none() {
            text += &outside::digest(&self.account);
        }
        text += &roots::environment_lines(summary.environments, verbose);
        text += &roots::skipped_lines(summary.skipped, verbose);
        let main = &self.analyses[0];
        let unsearched = unsearched::lines(main.sources(), summary.blind_spots, verbose)
            + &unsearched::other_configs(main.sources(), main.config());
        text.extend(unsearched.lines().skip(1).map(|line| format!("{line}\n")));
        let counts = [
            summary.entries.len(),
            summary.prerequisites.len(),
            summary.blind_spots.len(),
        ];
        let more = if verbose || counts == [0; 3] {
            ""
        } else {
            " -v shows more."
        };
        text + &format!("{}. {}{more}", summary.headline(), summary.coverage())
    }

    fn note_lines(&self) -> String {
        let mut lines = IndexSet::new();
        for analysis in self.analyses.iter().filter(|_| self.style.verbose) {
            for note in analysis.diagnostics_of(DiagnosticKind::Note) {
                let line = format!("note: {}: {}", analysis.name(note.phase), note.message);
                lines.insert(one_line(&line) + "\n");
            }
        }
        lines.into_iter().collect()
    }
}
