//! A runbook as a page.

use rustc_hash::FxHashMap;

use super::shell::inert;
use super::{Instruction, InstructionKind, Runbook, RunbookNote, RunbookStep, prose};

/// How many of the phases that need a thing are named beside it.
const NAMED_USERS: usize = 6;

impl Runbook {
    /// The page to follow.
    pub fn to_markdown(&self) -> String {
        let mut page = Page {
            names: self.names(),
            blocks: Vec::new(),
        };
        let (title, command) = match self.teardown {
            true => ("Teardown runbook", "wavegraph runbook --teardown"),
            false => ("Recovery runbook", "wavegraph runbook"),
        };
        page.blocks.push(format!("# {title}"));
        page.blocks.push(format!(
            "Made from the repository by `{command}`; make it again after a change. \
             Run the commands in Bash, from the top of the repository."
        ));
        page.notes("Read this first", "-", &self.warnings);
        page.notes("Have in hand", "- [ ]", &self.prerequisites);
        if !self.backups.is_empty() {
            page.blocks.push("## While the cluster still runs".into());
            self.backups
                .iter()
                .for_each(|instruction| page.instruction(instruction));
        }
        page.blocks.push("## Steps".into());
        for stage in self.steps.chunk_by(|a, b| a.stage == b.stage) {
            stage.iter().for_each(|step| page.step(step, stage));
        }
        page.blocks.join("\n\n") + "\n"
    }

    /// The name of each phase, by id.
    pub(super) fn names(&self) -> FxHashMap<&str, &str> {
        self.phases
            .iter()
            .map(|phase| (phase.id.as_str(), phase.name.as_str()))
            .collect()
    }
}

impl RunbookNote {
    /// Its text, who it concerns and where it shows.
    pub(super) fn in_full(&self, names: &FxHashMap<&str, &str>) -> String {
        let mut users: Vec<_> = self
            .phases
            .iter()
            .filter_map(|id| names.get(id.as_str()))
            .collect();
        users.sort_unstable();
        users.dedup();
        let mut diagnostics = Vec::new();
        if !users.is_empty() {
            diagnostics.push(format!("for {}", prose::first_names(users, NAMED_USERS)));
        }
        diagnostics.extend(
            self.location
                .iter()
                .map(|at| format!("`{}:{}`", at.file, at.line)),
        );
        if diagnostics.is_empty() {
            self.text.clone()
        } else {
            format!("{} ({})", self.text, diagnostics.join("; "))
        }
    }
}

struct Page<'a> {
    names: FxHashMap<&'a str, &'a str>,
    blocks: Vec<String>,
}

impl Page<'_> {
    fn notes(&mut self, heading: &str, bullet: &str, notes: &[RunbookNote]) {
        if !notes.is_empty() {
            let items = notes
                .iter()
                .map(|note| format!("{bullet} {}", escape(&note.in_full(&self.names))));
            self.blocks.push(format!(
                "## {heading}\n\n{}",
                items.collect::<Vec<_>>().join("\n")
            ));
        }
    }

    fn step(&mut self, step: &RunbookStep, stage: &[RunbookStep]) {
        self.blocks
            .push(format!("### {}. {}", step.number, escape(&step.title)));
        if let [first, .., last] = stage {
            let between = if stage.len() == 2 { "and" } else { "to" };
            self.blocks.push(format!(
                "*Steps {} {between} {} can run in parallel.*",
                first.number, last.number
            ));
        }
        step.instructions
            .iter()
            .for_each(|instruction| self.instruction(instruction));
    }

    fn instruction(&mut self, instruction: &Instruction) {
        let label = match instruction.kind {
            InstructionKind::Prepare | InstructionKind::Apply | InstructionKind::Note => "",
            InstructionKind::Await => "**Wait:** ",
            InstructionKind::ByHand => "**By hand:** ",
            InstructionKind::Retry => "**May need a retry:** ",
            InstructionKind::Destroys => "**Destroys:** ",
            InstructionKind::Orphans => "**Orphans:** ",
        };
        self.blocks
            .push(format!("{label}{}", escape(&instruction.text)));
        if !instruction.commands.is_empty() {
            // Each line starts with a word of wavegraph's own, so none can close the fence.
            self.blocks
                .push(format!("```sh\n{}\n```", instruction.commands.join("\n")));
        }
    }
}

/// Keeps code spans, and makes everything else plain text. A backtick in a name can only swap the two.
fn escape(text: &str) -> String {
    let text = inert(text);
    let parts: Vec<_> = text.split('`').collect();
    let mut escaped = String::new();
    for (index, part) in parts.iter().enumerate() {
        let follows_backtick = index % 2 == 1;
        // Two spans that touch would be read as one with a longer delimiter.
        let is_closed_and_apart = index + 1 < parts.len() && !escaped.ends_with('`');
        if follows_backtick && is_closed_and_apart && !part.is_empty() {
            escaped.push_str(&format!("`{part}`"));
            continue;
        }
        for c in part.chars() {
            let starts_block = escaped.is_empty() && "-+=".contains(c);
            if starts_block || "\\*_[]<>&#|~$".contains(c) {
                escaped.push('\\');
            }
            escaped.push(c);
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::escape;

    #[test]
    fn names_cannot_become_markup() {
        assert_eq!(
            escape("Apply `a_b`, not <b>[x](y)"),
            "Apply `a_b`, not \\<b\\>\\[x\\](y)"
        );
        assert_eq!(escape("Apply `a`<img>`b`"), "Apply `a`\\<img\\>`b`");
        assert_eq!(
            escape("`a``<img>` and `<img>"),
            "`a`\\<img\\> and \\<img\\>"
        );
        assert_eq!(escape("`a\n# b`"), "`a\\n# b`");
    }
}
