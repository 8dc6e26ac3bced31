//! `&&`, `||`, `if` and `case`.
//!
//! A branch that ends the script with an error guards against a mistake, such as a file that is missing.
//! The person who runs the script puts that right, so the reading goes on as if it had not been taken.

use super::state::{Flow, Shell, Status};
use super::syntax::{Block, Form, Link, Pipeline, Statement, Word};
use crate::reader::Reader;
use crate::{holes, pattern};

/// What a dispatcher does without an argument, which says nothing of what it is for.
const HELP: [&str; 4] = ["help", "usage", "-h", "--help"];
/// Commands that pass a failure on, by the names that scripts give them.
const FAILURES: [&str; 7] = ["exit", "return", "false", "die", "fatal", "fail", "abort"];

/// The shells in which the branches of one undecided choice ended.
struct Outcomes {
    before: Shell,
    ends: Vec<Shell>,
    has_left: bool,
}

impl Outcomes {
    fn new(shell: &Shell) -> Outcomes {
        Outcomes {
            before: shell.clone(),
            ends: Vec::new(),
            has_left: false,
        }
    }

    fn add(&mut self, reader: &mut Reader, branch: impl FnOnce(&mut Reader, &mut Shell) -> Status) {
        let (mark, mut shell) = (reader.mark(), self.before.clone());
        let (printed, _) = reader.capture(|reader| branch(reader, &mut shell));
        reader.conditional_since(mark);
        if shell.flow != Flow::Abort {
            reader.write(printed);
        }
        match shell.flow {
            Flow::Next => self.ends.push(shell),
            Flow::Break | Flow::Continue => self.ends.push(Shell {
                flow: Flow::Next,
                ..shell
            }),
            Flow::Return | Flow::Exit => self.has_left = true,
            Flow::Abort => {}
        }
    }

    /// None of the branches may be taken.
    fn add_none(&mut self) {
        self.ends.insert(0, self.before.clone());
    }

    fn finish(self, shell: &mut Shell) -> Status {
        let mut ends = self.ends.into_iter();
        *shell = ends.next().unwrap_or(self.before);
        ends.for_each(|end| shell.merge(&end));
        shell.may_have_left |= self.has_left;
        Status::Presumed
    }
}

impl Reader<'_> {
    /// Reads a branch that may or may not be taken.
    pub(super) fn perhaps(
        &mut self,
        shell: &mut Shell,
        branch: impl FnOnce(&mut Reader, &mut Shell) -> Status,
    ) {
        let mut outcomes = Outcomes::new(shell);
        outcomes.add(self, branch);
        outcomes.add_none();
        outcomes.finish(shell);
    }

    /// Reads a branch that is taken. `None` if it turns out to be a guard.
    fn surely(
        &mut self,
        shell: &mut Shell,
        branch: impl FnOnce(&mut Reader, &mut Shell) -> Status,
    ) -> Option<Status> {
        let (mark, before) = (self.mark(), shell.clone());
        let status = branch(self, shell);
        if shell.flow != Flow::Abort {
            return Some(status);
        }
        *shell = before;
        self.conditional_since(mark);
        None
    }

    pub(super) fn run_statement(&mut self, shell: &mut Shell, statement: &Statement) -> Status {
        let mark = self.mark();
        let mut status = Status::Success;
        for pipeline in &statement.0 {
            if shell.flow != Flow::Next {
                break;
            }
            let is_retried = pipeline.program() == Some("break");
            if is_retried || pipeline.link == Link::Or && !passes_failure_on(shell, pipeline, true)
            {
                self.may_fail_since(mark);
            }
            let run = |reader: &mut Reader, shell: &mut Shell| reader.run_pipeline(shell, pipeline);
            status = match (pipeline.link, status) {
                (Link::First, _) => run(self, shell),
                (Link::And, Status::Failure) | (Link::Or, Status::Success) => status,
                (Link::And, Status::Success) | (Link::Or, Status::Failure) => {
                    self.surely(shell, run).unwrap_or(Status::Presumed)
                }
                (Link::And, Status::Presumed) if !leaves(pipeline) => match self.surely(shell, run)
                {
                    Some(Status::Failure) => Status::Failure,
                    Some(Status::Unknown) => Status::Unknown,
                    _ => Status::Presumed,
                },
                (Link::And, _) => {
                    self.perhaps(shell, run);
                    Status::Unknown
                }
                (Link::Or, _) => {
                    self.perhaps(shell, run);
                    Status::Presumed
                }
            };
        }
        status
    }

    pub(super) fn run_if(&mut self, shell: &mut Shell, arms: &[(Block, Block)]) -> Status {
        let mut undecided: Option<(Outcomes, usize)> = None;
        let mut is_complete = false;
        for (condition, body) in arms {
            let mark = self.mark();
            let answer = self.run_block(shell, condition).answer();
            if shell.is_in_loop
                && !arms
                    .iter()
                    .any(|(_, body)| ends_in_failure(shell, body, true))
            {
                self.may_fail_since(mark);
            }
            let run = |reader: &mut Reader, shell: &mut Shell| reader.run_block(shell, body);
            if answer == Some(false) {
                continue;
            }
            if answer == Some(true) && undecided.is_none() {
                match self.surely(shell, run) {
                    Some(status) => return status,
                    None => continue,
                }
            }
            let (outcomes, _) =
                undecided.get_or_insert_with(|| (Outcomes::new(shell), self.mark()));
            outcomes.add(self, run);
            is_complete = answer == Some(true);
            if is_complete {
                break;
            }
        }
        let Some((mut outcomes, mark)) = undecided else {
            return Status::Success;
        };
        self.conditional_since(mark);
        if !is_complete {
            outcomes.add_none();
        }
        outcomes.finish(shell)
    }

    pub(super) fn run_case(
        &mut self,
        shell: &mut Shell,
        subject: &Word,
        arms: &[(Vec<Word>, Block)],
    ) -> Status {
        let mut subject = self.text(shell, subject);
        if shell.has_unknown_arguments() && HELP.contains(&subject.as_str()) {
            subject = holes::UNKNOWN.to_owned();
        }
        let mut outcomes = Outcomes::new(shell);
        let mut is_decided = true;
        for (patterns, body) in arms {
            let answers: Vec<_> = patterns
                .iter()
                .map(|word| {
                    let pattern = self.pattern(shell, word);
                    self.matches(&pattern, &subject)
                })
                .collect();
            let run = |reader: &mut Reader, shell: &mut Shell| reader.run_block(shell, body);
            if answers.contains(&Some(true)) {
                if is_decided {
                    return self.surely(shell, run).unwrap_or(Status::Presumed);
                }
                outcomes.add(self, run);
                return outcomes.finish(shell);
            }
            if answers.contains(&None) {
                is_decided = false;
                outcomes.add(self, run);
            }
        }
        outcomes.add_none();
        outcomes.finish(shell)
    }

    /// Whether `text` matches a pattern, if holes let that be known.
    pub(super) fn matches(&mut self, pattern: &str, text: &str) -> Option<bool> {
        if pattern == "*" {
            return Some(true);
        }
        if !pattern.contains(['*', '?', '[', '\\']) {
            return holes::are_equal(pattern, text);
        }
        let is_known =
            !holes::has_hole(pattern) && !holes::has_hole(text) && !pattern.contains('(');
        (is_known && self.spend(pattern.len() * text.len() / 4096))
            .then(|| pattern::matches(pattern, text))
    }
}

fn leaves(pipeline: &Pipeline) -> bool {
    matches!(pipeline.program(), Some("exit" | "return" | "continue"))
}

/// Whether the right side of `||` makes the failure the script's own.
fn passes_failure_on(shell: &Shell, pipeline: &Pipeline, follows_functions: bool) -> bool {
    if let Some(Form::Group(block) | Form::Subshell(block)) =
        pipeline.stages.first().map(|stage| &stage.form)
    {
        return ends_in_failure(shell, block, follows_functions);
    }
    let Some(program) = pipeline.program() else {
        return false;
    };
    match shell.functions.get(program) {
        _ if FAILURES.contains(&program) => !exits_with_zero(pipeline),
        Some((_, body)) => follows_functions && ends_in_failure(shell, body, false),
        None => false,
    }
}

fn exits_with_zero(pipeline: &Pipeline) -> bool {
    let is_zero = |word| super::syntax::literal(word) == Some("0");
    matches!(pipeline.stages.first().map(|stage| &stage.form), Some(Form::Simple(_, words)) if words.get(1).is_some_and(is_zero))
}

fn ends_in_failure(shell: &Shell, block: &Block, follows_functions: bool) -> bool {
    let last = block.last().and_then(|statement| statement.0.last());
    last.is_some_and(|last| passes_failure_on(shell, last, follows_functions))
}
