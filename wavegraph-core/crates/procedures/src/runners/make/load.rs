//! Reads a Makefile from top to bottom. What a line means depends on the variables so far, so there is no
//! tree of it.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use wavegraph_source::{SourceFile, Span};

use super::variables::{Scope, find_outside, split_assignment};
use super::{Make, RecipeLine, Rule, functions};
use crate::reader::Reader;
use crate::shell::Shell;
use crate::{holes, limits};

/// An open `ifeq` or its like.
struct Condition {
    /// This branch is the one for a run in which no unknown variable is set.
    is_taken: bool,
    was_taken: bool,
    is_decided: bool,
}

struct Loader<'a> {
    make: &'a mut Make,
    file: &'a Arc<SourceFile>,
    conditions: Vec<Condition>,
    /// The targets of the rule whose recipe is being read.
    targets: Vec<String>,
    has_recipe: bool,
}

impl Make {
    /// `words` are the goals and assignments of the command line.
    pub(super) fn load(
        reader: &mut Reader,
        shell: &Shell,
        file: &Arc<SourceFile>,
        words: &[String],
    ) -> Make {
        let mut make = Make {
            file: file.clone(),
            scope: Scope::new(reader, shell, words),
            rules: FxHashMap::default(),
            order: Vec::new(),
            made: FxHashSet::default(),
        };
        make.include(reader, file);
        make
    }

    fn include(&mut self, reader: &mut Reader, file: &Arc<SourceFile>) {
        if !reader.spend_text(file.text.len()) {
            return;
        }
        self.scope.assign(
            reader,
            &format!("MAKEFILE_LIST += {}", crate::paths::absolute(&file.path)),
        );
        let mut loader = Loader {
            make: self,
            file,
            conditions: Vec::new(),
            targets: Vec::new(),
            has_recipe: false,
        };
        let mut lines = logical_lines(file).into_iter();
        while let Some(span) = lines.next().filter(|_| reader.spend(1)) {
            loader.read(reader, span, &mut lines);
        }
    }
}

/// Each line, with those that a backslash joins to it.
fn logical_lines(file: &SourceFile) -> Vec<Span> {
    let mut lines: Vec<Span> = Vec::new();
    let mut goes_on = false;
    for line in file.text.lines() {
        match lines.last_mut().filter(|_| goes_on) {
            Some(last) => last.end = file.span_of(line).end,
            None => lines.push(file.span_of(line)),
        }
        goes_on = line.ends_with('\\');
    }
    lines
}

/// A line that is no recipe: on one line, and without its comment.
fn clean(line: &str) -> String {
    let parts: Vec<&str> = line
        .lines()
        .map(|part| part.strip_suffix('\\').unwrap_or(part).trim())
        .collect();
    let joined = parts.join(" ").replace("\\#", "\0");
    let end = find_outside(&joined, |rest| rest.starts_with('#')).unwrap_or(joined.len());
    joined[..end].trim().replace('\0', "#")
}

impl Loader<'_> {
    fn is_taken(&self) -> bool {
        self.conditions.iter().all(|condition| condition.is_taken)
    }

    fn is_possible(&self) -> bool {
        self.conditions
            .iter()
            .all(|condition| condition.is_taken || !condition.is_decided)
    }

    fn read(&mut self, reader: &mut Reader, span: Span, rest: &mut impl Iterator<Item = Span>) {
        let file = self.file;
        let written = &file.text[span.range()];
        if written.starts_with('\t') && !self.targets.is_empty() {
            return self.add_recipe(reader, span);
        }
        let line = clean(written);
        let (keyword, operand) = line.split_once([' ', '\t']).unwrap_or((&line, ""));
        match keyword {
            "" => {}
            "ifeq" | "ifneq" | "ifdef" | "ifndef" if self.conditions.len() < limits::NESTING => {
                let (is_taken, is_decided) = self.test(reader, &line);
                self.conditions.push(Condition {
                    is_taken,
                    was_taken: is_taken,
                    is_decided,
                });
            }
            "else" => {
                let (holds, is_decided) = if operand.is_empty() {
                    (true, true)
                } else {
                    self.test(reader, operand)
                };
                if let Some(condition) = self.conditions.last_mut() {
                    condition.is_decided &= is_decided || condition.was_taken;
                    condition.is_taken = holds && !condition.was_taken;
                    condition.was_taken |= holds;
                }
            }
            "endif" => _ = self.conditions.pop(),
            "define" => {
                let lines = rest.map(|span| &file.text[span.range()]);
                let body: Vec<&str> = lines
                    .take_while(|line| line.trim() != "endef")
                    .flat_map(str::lines)
                    .collect();
                if self.is_taken() {
                    self.make
                        .scope
                        .define(operand.trim_end_matches([' ', ':', '=']), body.join("\n"));
                }
            }
            _ if !self.is_possible() => {}
            "include" | "-include" | "sinclude" => self.include(reader, operand),
            _ if split_assignment(&line).is_some() || keyword == "export" => {
                self.targets.clear();
                if self.is_taken() {
                    self.make.scope.assign(reader, &line);
                }
            }
            _ => self.add_rule(reader, &line, span),
        }
    }

    /// Whether a condition holds if no unknown variable is set, and whether it holds whatever they are.
    fn test(&mut self, reader: &mut Reader, line: &str) -> (bool, bool) {
        let (keyword, operand) = line.split_once([' ', '\t']).unwrap_or((line, ""));
        let (scope, operand) = (&mut self.make.scope, operand.trim());
        let (left, right) = match operand
            .strip_prefix('(')
            .and_then(|rest| rest.strip_suffix(')'))
        {
            _ if keyword.ends_with("def") => (format!("$({operand})"), ""),
            Some(inner) => {
                let sides = functions::arguments(inner, 2);
                (
                    sides[0].to_owned(),
                    sides.get(1).copied().unwrap_or_default(),
                )
            }
            None => {
                let mut sides = operand.split(['"', '\'']).skip(1).step_by(2);
                (
                    sides.next().unwrap_or_default().to_owned(),
                    sides.next().unwrap_or_default(),
                )
            }
        };
        let (left, right) = (
            scope.expand(reader, left.trim()),
            scope.expand(reader, right.trim()),
        );
        let unset =
            |text: &str| holes::replace(text, |name| (!name.starts_with('?')).then(String::new));
        let is_equal = unset(&left) == unset(&right);
        (
            is_equal == matches!(keyword, "ifeq" | "ifndef"),
            holes::are_equal(&left, &right).is_some(),
        )
    }

    fn include(&mut self, reader: &mut Reader, names: &str) {
        let names = self.make.scope.expand(reader, names);
        let directory = self.make.scope.shell.directory.clone();
        for name in names.split_whitespace() {
            for found in reader.glob(&directory, name) {
                if let Some(Ok(file)) = reader
                    .resolve_file(&directory, &found)
                    .map(|path| reader.sources.file(&path))
                {
                    reader.nested(|reader| self.make.include(reader, &file));
                }
            }
        }
    }

    fn add_rule(&mut self, reader: &mut Reader, line: &str, span: Span) {
        self.targets.clear();
        let Some(colon) = find_outside(line, |rest| rest.starts_with(':')) else {
            // It may be a call of `$(eval …)`.
            self.make.scope.expand(reader, line);
            return;
        };
        let targets = self.make.scope.expand(reader, &line[..colon]);
        // Each `::` rule adds to the recipe.
        self.has_recipe = line[colon..].starts_with("::");
        let rest = line[colon..].trim_start_matches(':');
        let semicolon = find_outside(rest, |rest| rest.starts_with(';'));
        let head = &rest[..semicolon.unwrap_or(rest.len())];
        let is_assignment = split_assignment(head).is_some();
        let prerequisites = if is_assignment {
            String::new()
        } else {
            self.make.scope.expand(reader, head)
        };
        let (pattern, prerequisites) = prerequisites
            .split_once(':')
            .unwrap_or(("", &prerequisites));
        for target in targets
            .split_whitespace()
            .filter(|target| !holes::has_hole(target))
        {
            if !reader.spend(1 + prerequisites.len() / 64) {
                return;
            }
            let stem = functions::stem(pattern.trim(), target).filter(|_| pattern.contains('%'));
            let names = prerequisites.split_whitespace().filter(|name| *name != "|");
            let rule = self.rule(target, span);
            rule.prerequisites
                .extend(names.map(|name| name.replacen('%', stem.unwrap_or("%"), 1)));
            rule.static_stem = stem.map(str::to_owned).or(rule.static_stem.take());
            rule.assignments
                .extend(is_assignment.then(|| rest.to_owned()));
            self.targets.push(target.to_owned());
        }
        if let Some((_, recipe)) = self.file.text[span.range()]
            .split_once(';')
            .filter(|_| semicolon.is_some() && !is_assignment)
        {
            self.add_recipe(reader, self.file.span_of(recipe));
        }
    }

    fn rule(&mut self, target: &str, span: Span) -> &mut Rule {
        let order = &mut self.make.order;
        Rc::make_mut(self.make.rules.entry(target.to_owned()).or_insert_with(|| {
            order.push(target.to_owned());
            let file = self.file.clone();
            Rc::new(Rule {
                file,
                span,
                prerequisites: Vec::new(),
                recipe: Vec::new(),
                assignments: Vec::new(),
                static_stem: None,
            })
        }))
    }

    fn add_recipe(&mut self, reader: &mut Reader, span: Span) {
        if !self.is_possible() || !reader.spend(self.targets.len() / 8) {
            return;
        }
        let is_conditional = self
            .conditions
            .iter()
            .any(|condition| !condition.is_decided);
        let is_new = !std::mem::replace(&mut self.has_recipe, true) && !is_conditional;
        let file = self.file;
        for target in self.targets.clone() {
            let rule = self.rule(&target, span);
            if is_new || rule.file.id != file.id {
                rule.recipe.clear();
                rule.file = file.clone();
            }
            rule.recipe.push(RecipeLine {
                span,
                is_conditional,
            });
        }
    }
}
