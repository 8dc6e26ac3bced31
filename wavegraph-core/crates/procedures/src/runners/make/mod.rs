//! GNU Make.

mod functions;
mod load;
mod variables;

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use wavegraph_source::{SourceFile, Span};

use super::Target;
use crate::commands::{Arguments, Flags};
use crate::reader::Reader;
use crate::shell::{Script, Shell};
use crate::{ProcedureKind, holes, paths};
use variables::Scope;

const MAKE: Flags = Flags {
    short: &[('C', "directory"), ('f', "file"), ('n', "dry-run")],
    switches: &[
        "dry-run",
        "s",
        "k",
        "i",
        "B",
        "e",
        "w",
        "j",
        "r",
        "silent",
        "no-print-directory",
        "keep-going",
    ],
};

#[derive(Clone)]
struct Rule {
    file: Arc<SourceFile>,
    span: Span,
    prerequisites: Vec<String>,
    recipe: Vec<RecipeLine>,
    /// The assignments that hold for this target alone.
    assignments: Vec<String>,
    /// What `%` stands for in a rule of the form `targets: pattern: prerequisites`.
    static_stem: Option<String>,
}

/// A line of a recipe, with those that continue it.
#[derive(Clone)]
struct RecipeLine {
    span: Span,
    is_conditional: bool,
}

struct Make {
    file: Arc<SourceFile>,
    scope: Scope,
    rules: FxHashMap<String, Rc<Rule>>,
    /// The targets, in the order of their first rules.
    order: Vec<String>,
    made: FxHashSet<String>,
}

pub(super) fn targets(reader: &mut Reader, shell: &Shell, file: &Arc<SourceFile>) -> Vec<Target> {
    let make = Make::load(reader, shell, file, &[]);
    let target = |name: &String| Target {
        name: name.clone(),
        span: make.rules[name].span,
        is_private: name.starts_with("%."),
    };
    make.order
        .iter()
        .filter(|name| !name.starts_with('.'))
        .map(target)
        .collect()
}

pub(super) fn call(reader: &mut Reader, shell: &Shell, words: &[String]) -> Result<(), String> {
    let arguments = Arguments::parse(words, &MAKE);
    if arguments.has("dry-run") {
        return Ok(());
    }
    let mut shell = shell.child();
    for directory in arguments.values("directory") {
        shell.directory = paths::join(&shell.directory, directory);
    }
    let file = reader.runner_file(
        ProcedureKind::Make,
        &shell.directory,
        arguments.value("file"),
    )?;
    if !arguments.has("file") {
        shell.directory = super::directory_of(&file);
    }
    let words: Vec<String> = arguments.words().into_iter().map(str::to_owned).collect();
    run(reader, &shell, &file, &words);
    Ok(())
}

/// `words` are goals and assignments.
pub(super) fn run(reader: &mut Reader, shell: &Shell, file: &Arc<SourceFile>, words: &[String]) {
    let mut make = Make::load(reader, shell, file, words);
    let mut goals: Vec<String> = words
        .iter()
        .filter(|word| !word.contains('='))
        .cloned()
        .collect();
    if goals.is_empty() {
        let first = make
            .order
            .iter()
            .find(|name| !name.starts_with('.') && !name.contains('%'))
            .cloned();
        let is_chosen = make.scope.is_defined(".DEFAULT_GOAL");
        goals.extend(if is_chosen {
            Some(make.scope.value(reader, ".DEFAULT_GOAL"))
        } else {
            first
        });
    }
    for goal in goals {
        if make.rule_for(&goal).is_none() && !holes::is_unset(&goal) {
            reader.unread(format!(
                "`{}` has no target `{}`",
                file.path,
                holes::plain(&goal)
            ));
        }
        make.build(reader, &goal);
    }
}

impl Make {
    /// The name of the rule that makes `target`, and what its `%` stands for.
    fn rule_for(&self, target: &str) -> Option<(&String, String)> {
        let stem = |pattern: &str| match pattern == target {
            true => Some(holes::UNKNOWN),
            false => functions::stem(pattern, target),
        };
        let exact = self.rules.get_key_value(target).map(|(name, _)| name);
        let has_recipe = |name: &&String| !self.rules[*name].recipe.is_empty();
        let mut patterns = self
            .order
            .iter()
            .filter(|name| name.contains('%') && *name != "%");
        let name = exact
            .filter(has_recipe)
            .or_else(|| patterns.find(|name| stem(name).is_some()))
            .or(exact)?;
        Some((name, stem(name)?.to_owned()))
    }

    fn build(&mut self, reader: &mut Reader, target: &str) {
        if !self.made.insert(target.to_owned()) || !reader.spend(1 + self.order.len() / 64) {
            return;
        }
        let Some((name, stem)) = self.rule_for(target) else {
            return;
        };
        reader.note_call(format!("{}:{name}", self.file.path));
        let rule = self.rules[name].clone();
        let own = self.rules.get(target).filter(|_| name != target).cloned();
        let outer = self.scope.clone();
        let mut prerequisites = Vec::new();
        for rule in std::iter::once(&rule).chain(&own) {
            prerequisites.extend(
                rule.prerequisites
                    .iter()
                    .map(|name| name.replacen('%', &stem, 1)),
            );
            for assignment in &rule.assignments {
                self.scope.assign(reader, assignment);
            }
        }
        reader.nested(|reader| {
            for prerequisite in &prerequisites {
                self.build(reader, prerequisite);
            }
            self.scope.bind("@", &target.replace('%', &stem));
            self.scope
                .bind("*", rule.static_stem.as_ref().unwrap_or(&stem));
            self.scope
                .bind("<", prerequisites.first().map_or("", String::as_str));
            self.scope.bind("^", &prerequisites.join(" "));
            self.run_recipe(reader, &rule);
        });
        if !rule.assignments.is_empty() || own.is_some() {
            self.scope = outer;
        }
    }

    fn run_recipe(&mut self, reader: &mut Reader, rule: &Rule) {
        if rule.recipe.is_empty() {
            return;
        }
        let shell = self.scope.environment(reader);
        let is_one_shell = self.rules.contains_key(".ONESHELL");
        let mut whole = Vec::new();
        for line in &rule.recipe {
            let mark = reader.mark();
            let mut command = Vec::new();
            let mut ignores_errors = false;
            for (text, span) in self.expand_line(reader, &rule.file, line.span) {
                let mut start = 0;
                if command.is_empty() && (!is_one_shell || !text.starts_with("--")) {
                    let rest = if is_one_shell {
                        text.trim_start_matches(['@', '+'])
                    } else {
                        text.trim_start_matches(['@', '-', '+', ' ', '\t'])
                    };
                    start = text.len() - rest.len();
                    ignores_errors = text[..start].contains('-');
                }
                command.push((
                    text[start..].to_owned(),
                    without_prefix(&rule.file, span, &text[..start]),
                ));
                if is_one_shell {
                    whole.append(&mut command);
                } else if !text.ends_with('\\') {
                    let mark = reader.mark();
                    reader.run_script(
                        &mut shell.clone(),
                        Script::of_lines(reader.cache, &rule.file, command.drain(..)),
                    );
                    if ignores_errors {
                        reader.may_fail_since(mark);
                    }
                }
            }
            if line.is_conditional {
                reader.conditional_since(mark);
            }
        }
        if !whole.is_empty() {
            reader.run_script(
                &mut shell.clone(),
                Script::of_lines(reader.cache, &rule.file, whole),
            );
        }
    }

    /// The lines that a line of a recipe expands to, each with the text that it comes from.
    fn expand_line(
        &mut self,
        reader: &mut Reader,
        file: &SourceFile,
        span: Span,
    ) -> Vec<(String, Span)> {
        let written = file.text[span.range()].lines();
        let written: Vec<&str> = written
            .map(|line| line.strip_prefix('\t').unwrap_or(line))
            .collect();
        let outer = std::mem::replace(
            &mut reader.site,
            crate::reader::Site::Named(written.join("\n"), span),
        );
        let expanded = self.scope.expand(reader, &written.join("\n"));
        reader.site = outer;
        let is_aligned = expanded.lines().count() == written.len();
        let span_at = |index: usize| {
            if is_aligned {
                file.span_of(written[index])
            } else {
                span
            }
        };
        expanded
            .lines()
            .enumerate()
            .map(|(index, line)| (line.to_owned(), span_at(index)))
            .collect()
    }
}

fn without_prefix(file: &SourceFile, span: Span, prefix: &str) -> Span {
    let written = &file.text[span.range()];
    file.span_of(written.strip_prefix(prefix).unwrap_or(written))
}
