//! `for`, `while` and `until`.

use super::state::{Flow, Shell, Status};
use super::syntax::{Block, Loop, Word};
use crate::reader::{Reader, Site};
use crate::{Action, holes, limits};

impl Reader<'_> {
    /// Runs the body once, and says whether the loop goes on.
    fn turn(&mut self, shell: &mut Shell, body: &Block) -> bool {
        let was_in_loop = std::mem::replace(&mut shell.is_in_loop, true);
        self.run_block(shell, body);
        shell.is_in_loop = was_in_loop;
        let flow = shell.flow;
        if matches!(flow, Flow::Break | Flow::Continue) {
            shell.flow = Flow::Next;
        }
        matches!(flow, Flow::Next | Flow::Continue) && self.spend(1)
    }

    /// Reads the body once, for a loop that may have no turn.
    fn possible_turn(&mut self, shell: &mut Shell, body: &Block, reads_options: bool) {
        let before = shell.clone();
        self.perhaps(shell, |reader, shell| {
            reader.turn(shell, body);
            Status::Presumed
        });
        if reads_options {
            shell.keep_defaults(&before);
        }
    }

    pub(super) fn run_for(
        &mut self,
        shell: &mut Shell,
        name: &str,
        words: Option<&[Word]>,
        body: &Block,
    ) -> Status {
        let mut items = match words {
            Some(words) => self.fields(shell, words),
            None => shell.arguments.to_vec(),
        };
        let counts = items.len() > 1 && items.iter().all(|item| item.parse::<u32>().is_ok());
        let is_retry = counts && is_retry(self.loop_text());
        if is_retry {
            items.truncate(1);
        }
        for item in self.bounded(items) {
            if holes::is_hole(&item) {
                shell.set(name, self.asked(name));
                self.possible_turn(shell, body, item == holes::MORE_ARGUMENTS);
                continue;
            }
            shell.set(name, item);
            let mark = self.mark();
            let goes_on = self.turn(shell, body);
            if is_retry {
                self.may_fail_since(mark);
            }
            if !goes_on {
                break;
            }
        }
        Status::Success
    }

    /// The text of the loop that is being read.
    fn loop_text(&self) -> &str {
        match &self.site {
            Site::Shell(script, range) => script.written(range.clone()),
            Site::Named(..) => "",
        }
    }

    pub(super) fn run_while(&mut self, shell: &mut Shell, form: &Loop) -> Status {
        let program = form
            .condition
            .first()
            .and_then(|statement| statement.0.first()?.program());
        let reads_input = program == Some("read");
        for _ in 0..limits::TURNS {
            let (mark, variables) = (self.mark(), shell.variables.clone());
            let was_polling = std::mem::replace(&mut self.is_polling, true);
            let answer = self.run_block(shell, &form.condition).answer();
            self.is_polling = was_polling;
            let waits_for_absence = answer.map_or(!form.is_until && !form.is_negated, |answer| {
                answer == form.is_until
            });
            if waits_for_absence {
                let mut asked = self.commands.split_off(mark);
                asked.retain(|command| !matches!(&command.action, Action::Wait(wait) if wait.is_for_existence));
                self.commands.append(&mut asked);
            }
            self.retried_since(mark);
            let asks_cluster = self.mark() > mark;
            match answer {
                Some(answer) if answer == form.is_until => return Status::Success,
                Some(_) => {}
                None => {
                    self.possible_turn(shell, &form.body, form.reads_options);
                    return Status::Success;
                }
            }
            let arguments = shell.arguments.clone();
            if !self.turn(shell, &form.body) {
                return Status::Success;
            }
            self.run_block(shell, &form.step);
            // A loop that waits for the world to change has shown all that it does after one turn.
            let has_advanced = reads_input
                || form.reads_options
                    && (arguments != shell.arguments || variables != shell.variables);
            if !has_advanced
                && (asks_cluster
                    || variables == shell.variables
                    || self.loop_text().contains("sleep")
                    || matches!(program, Some("true" | ":")))
            {
                return Status::Success;
            }
        }
        self.give_up(format!("a loop has more than {} turns", limits::TURNS));
        Status::Unknown
    }
}

/// Whether a loop that counts only tries one thing until it works.
fn is_retry(text: &str) -> bool {
    text.contains("sleep")
        && ["break", "return", "exit"]
            .iter()
            .any(|word| text.contains(word))
}
