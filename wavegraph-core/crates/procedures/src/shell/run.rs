//! Runs blocks, pipelines and simple commands.

use std::rc::Rc;

use super::script::Script;
use super::state::{Flow, Shell, Status};
use super::syntax::{Assigned, Assignment, Block, Form, Pipeline, Redirect, Stage, Word, literal};
use crate::reader::{Reader, Site};
use crate::stream::{Piece, Stream};
use crate::{holes, limits};

const DECLARATIONS: [&str; 5] = ["export", "local", "declare", "typeset", "readonly"];

impl Reader<'_> {
    /// Runs a script in `shell` itself, to its end or its `exit`.
    pub(crate) fn run_script(&mut self, shell: &mut Shell, script: Rc<Script>) -> Status {
        let status = self.include(shell, script);
        shell.flow = Flow::Next;
        match std::mem::take(&mut shell.may_have_left) {
            true => Status::Presumed,
            false => status,
        }
    }

    /// Runs a script as a part of the running one.
    pub(super) fn include(&mut self, shell: &mut Shell, script: Rc<Script>) -> Status {
        self.spend(script.size() / limits::STEP_TEXT);
        let body = script.body.clone();
        self.run_block_of(shell, script, &body)
    }

    pub(super) fn run_block_of(
        &mut self,
        shell: &mut Shell,
        script: Rc<Script>,
        block: &Block,
    ) -> Status {
        if !self.spend(1) {
            return Status::Unknown;
        }
        let outer = std::mem::replace(&mut self.site, Site::Shell(script, 0..0));
        let status = self.run_block(shell, block);
        self.site = outer;
        status
    }

    pub(super) fn run_block(&mut self, shell: &mut Shell, block: &Block) -> Status {
        let mut status = Status::Success;
        for statement in block {
            if shell.flow != Flow::Next {
                break;
            }
            status = self.run_statement(shell, statement);
        }
        status
    }

    pub(super) fn run_pipeline(&mut self, shell: &mut Shell, pipeline: &Pipeline) -> Status {
        let outer = self.site.clone();
        if let Site::Shell(_, range) = &mut self.site {
            *range = pipeline.range.clone();
        }
        // A copy of the variables is made for most commands.
        self.spend(shell.variables.len() / 64);
        let status = self.nested(|reader| reader.run_stages(shell, &pipeline.stages));
        self.site = outer;
        let mut status = status.unwrap_or_else(|| {
            shell.flow = Flow::Exit;
            Status::Unknown
        });
        if pipeline.is_negated {
            status = Status::of(status.answer().map(|answer| !answer));
        }
        shell.last_status = Some(status);
        status
    }

    fn run_stages(&mut self, shell: &mut Shell, stages: &[Stage]) -> Status {
        let [first, middle @ .., last] = stages else {
            return stages
                .first()
                .map_or(Status::Success, |only| self.run_stage(shell, only));
        };
        let (mut piped, _) = self.capture(|reader| reader.run_stage(&mut shell.clone(), first));
        let outer = self.input.take();
        for stage in middle {
            self.input = Some(piped);
            (piped, _) = self.capture(|reader| reader.run_stage(&mut shell.clone(), stage));
        }
        self.input = Some(piped);
        let status = self.run_stage(&mut shell.clone(), last);
        self.input = outer;
        status
    }

    fn run_stage(&mut self, shell: &mut Shell, stage: &Stage) -> Status {
        if !self.spend(1) {
            return Status::Unknown;
        }
        let (input, output) = self.redirections(shell, &stage.redirects);
        let outer = input.map(|input| self.input.replace(input));
        let status = match output {
            Some((target, mut content)) => {
                let directory = shell.directory.clone();
                let (written, status) = self.capture(|reader| reader.run_form(shell, &stage.form));
                content.extend(written);
                if !target.starts_with("/dev/") {
                    self.write_file(&directory, &target, content);
                }
                status
            }
            None => self.run_form(shell, &stage.form),
        };
        if let Some(outer) = outer {
            self.input = outer;
        }
        status
    }

    /// The input, and the file that is written with what it holds so far.
    fn redirections(
        &mut self,
        shell: &mut Shell,
        redirects: &[Redirect],
    ) -> (Option<Stream>, Option<(String, Stream)>) {
        let (mut input, mut output) = (None, None);
        for redirect in redirects {
            match redirect {
                Redirect::FromText(word) => input = Some(vec![Piece::Text(self.text(shell, word))]),
                Redirect::FromFile(word) => {
                    let file = self.text(shell, word);
                    input = Some(self.open(&shell.directory, &file));
                }
                Redirect::ToFile {
                    target,
                    is_appending,
                } => {
                    let file = self.text(shell, target);
                    let directory = &shell.directory;
                    let has_content = *is_appending
                        && (self.written_to(directory, &file).is_some()
                            || self.resolve_file(directory, &file).is_some());
                    let content = if has_content {
                        self.open(directory, &file)
                    } else {
                        Stream::new()
                    };
                    output = Some((file, content));
                }
            }
        }
        (input, output)
    }

    fn run_form(&mut self, shell: &mut Shell, form: &Form) -> Status {
        match form {
            Form::Simple(assignments, words) => self.run_simple(shell, assignments, words),
            Form::Test(words) => self.run_extended_test(shell, words),
            Form::Arithmetic(word) => {
                Status::of(self.calculate(shell, word).map(|value| value != 0))
            }
            Form::Group(block) => self.run_block(shell, block),
            Form::Subshell(block) => self.run_block(&mut shell.clone(), block),
            Form::If(arms) => self.run_if(shell, arms),
            Form::Case(subject, arms) => self.run_case(shell, subject, arms),
            Form::For { name, words, body } => self.run_for(shell, name, words.as_deref(), body),
            Form::While(form) => self.run_while(shell, form),
            Form::Function(name, body) => {
                if let Site::Shell(script, _) = &self.site {
                    Rc::make_mut(&mut shell.functions)
                        .insert(name.into(), (script.clone(), body.clone()));
                }
                Status::Success
            }
            Form::Unparsed(reason) => {
                self.unread(reason);
                Status::Unknown
            }
        }
    }

    fn run_simple(
        &mut self,
        shell: &mut Shell,
        assignments: &[Assignment],
        words: &[Word],
    ) -> Status {
        if words.is_empty() {
            if assignments.is_empty() && self.output.is_some() {
                // `$(< file)`.
                let input = self.input.take().unwrap_or_default();
                self.write(input);
            }
            shell.substitution_status = None;
            assignments
                .iter()
                .for_each(|assignment| self.assign(shell, assignment));
            return shell.substitution_status.unwrap_or(Status::Success);
        }
        let arguments = self.fields(shell, words);
        if literal(&words[0]).is_some_and(|name| DECLARATIONS.contains(&name)) {
            self.declare(shell, &arguments, assignments);
            return Status::Success;
        }
        let saved: Vec<_> = assignments
            .iter()
            .map(|assignment| shell.saved(&assignment.name))
            .collect();
        for assignment in assignments {
            self.assign(shell, assignment);
            shell.variable_mut(&assignment.name).is_exported = true;
        }
        let status = self.run_words(shell, &arguments);
        for (name, variable) in saved {
            shell.restore(name, variable);
        }
        status
    }

    fn declare(&mut self, shell: &mut Shell, arguments: &[String], assignments: &[Assignment]) {
        let Some((keyword, arguments)) = arguments.split_first() else {
            return;
        };
        let has_flag = |flag| {
            arguments
                .iter()
                .any(|word| word.starts_with('-') && word.contains(flag))
        };
        let is_local = !matches!(keyword.as_str(), "export" | "readonly") && !has_flag('g');
        let is_exported = keyword == "export" || has_flag('x');
        let prepare = |shell: &mut Shell, name: &str| {
            if is_local && !shell.hidden.iter().any(|(hidden, _)| hidden == name) {
                shell.hidden.push(shell.saved(name));
            }
            shell.variable_mut(name).is_exported |= is_exported;
        };
        for argument in arguments {
            let (name, value) = argument.split_once('=').unzip();
            let name = name.unwrap_or(argument);
            if super::is_name(name) {
                prepare(shell, name);
                match value {
                    Some(value) => shell.set(name, value.to_owned()),
                    None if keyword == "local" => shell.set_array(name, []),
                    None => {}
                }
            }
        }
        for assignment in assignments {
            prepare(shell, &assignment.name);
            self.assign(shell, assignment);
        }
    }

    fn assign(&mut self, shell: &mut Shell, assignment: &Assignment) {
        let name = assignment.name.as_str();
        match (&assignment.value, &assignment.index) {
            (Assigned::Array(words), _) => {
                let values = self.fields(shell, words);
                let entries = &mut shell.variable_mut(name).entries;
                if !assignment.is_appending {
                    entries.clear();
                }
                for value in values {
                    let keyed = value
                        .strip_prefix('[')
                        .and_then(|rest| rest.split_once("]="));
                    entries.push(match keyed {
                        Some((key, value)) => (key.into(), value.to_owned()),
                        None => (entries.len().to_string().into(), value),
                    });
                }
                self.spend_text(entries.iter().map(|(_, value)| value.len() + 16).sum());
            }
            (Assigned::Scalar(word), Some(index)) => {
                let (key, value) = (self.text(shell, index), self.text(shell, word));
                let entries = &mut shell.variable_mut(name).entries;
                self.spend(entries.len() / 16);
                entries.retain(|(other, _)| *other != key);
                entries.push((key.into(), value));
            }
            (Assigned::Scalar(word), None) => {
                let mut value = self.text(shell, word);
                if assignment.is_appending {
                    value = self.afford(format!("{}{value}", shell.get(name).unwrap_or_default()));
                } else if self.is_unknown_output(&value) {
                    value = self.asked(name);
                }
                shell.set(name, value);
            }
        }
    }

    /// The value of a variable that only a run would find out, unless the user has said what it is.
    pub(crate) fn asked(&self, name: &str) -> String {
        self.variables
            .get(name)
            .cloned()
            .unwrap_or_else(|| holes::named(name))
    }
}
