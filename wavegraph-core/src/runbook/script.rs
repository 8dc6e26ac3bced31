//! A runbook as a Bash script.

use super::shell::{Shell, inert, sh};
use super::{Instruction, InstructionKind, Runbook};
use crate::Error;

/// The options, and one function for each kind of instruction.
const PRELUDE: &str = include_str!("prelude.sh");

impl Runbook {
    /// A Bash script that follows the steps. It asks before each apply, stops at the first failure
    /// and resumes from any step; its `--help` says how.
    ///
    /// # Errors
    ///
    /// A teardown is never a script.
    pub fn to_script(&self) -> Result<String, Error> {
        if self.teardown {
            return Err(Error::Impossible(
                "a teardown is a page to follow and never a script, since a person must look before \
                 each deletion; use --format markdown"
                    .into(),
            ));
        }
        // A checkout on Windows may have given the prelude line ends that Bash refuses.
        let mut lines: Vec<_> = PRELUDE.lines().chain([""]).map(str::to_owned).collect();
        let mut add = |line: Shell| lines.push(line.to_string());
        add(sh!("count_steps {}", self.steps.len().to_string()));
        let names = self.names();
        for (label, notes) in [
            ("Warning", &self.warnings),
            ("Have in hand", &self.prerequisites),
        ] {
            notes
                .iter()
                .for_each(|note| add(sh!("note {}", spoken(label, &note.in_full(&names)))));
        }
        for step in &self.steps {
            lines.push(
                sh!(
                    "\nstep {} {}",
                    step.number.to_string(),
                    spoken("", &step.title)
                )
                .to_string(),
            );
            lines.extend(step.instructions.iter().map(instruction));
        }
        lines.push("\n\"$dry_run\" || printf '\\nEvery step is done.\\n'\n".into());
        Ok(lines.join("\n"))
    }
}

fn instruction(instruction: &Instruction) -> String {
    let (function, label) = match instruction.kind {
        InstructionKind::Prepare => ("prepare", ""),
        InstructionKind::Apply => ("apply", ""),
        InstructionKind::Await => ("await", "Wait"),
        InstructionKind::ByHand => ("by_hand", ""),
        InstructionKind::Retry => ("note", "May need a retry"),
        InstructionKind::Note | InstructionKind::Destroys | InstructionKind::Orphans => {
            ("note", "")
        }
    };
    let call = sh!("{} {}", function, spoken(label, &instruction.text));
    if instruction.commands.is_empty() {
        return call.to_string();
    }
    format!(
        "commands() {{\n  {}\n}}\n{call}",
        instruction.commands.join("\n  ")
    )
}

/// Text as the script prints it.
fn spoken(label: &str, text: &str) -> String {
    let text = inert(text).replace('`', "");
    if label.is_empty() {
        text
    } else {
        format!("{label}: {text}")
    }
}
