//! Make's variables and their expansion.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::reader::Reader;
use crate::shell::{self, Shell};
use crate::{holes, limits};

/// Carries the command line's assignments to a Make that a recipe starts.
const OVERRIDES: &str = "MAKEOVERRIDES";

#[derive(Clone, Default)]
struct Variable {
    text: Rc<str>,
    is_expanded: bool,
    /// The command line has set it, so the Makefile cannot.
    is_fixed: bool,
}

#[derive(Clone)]
pub(super) struct Scope {
    pub(super) shell: Shell,
    variables: Rc<FxHashMap<SmolStr, Variable>>,
    exported: Vec<SmolStr>,
    exports_all: bool,
    /// The variables that are being expanded.
    open: Vec<SmolStr>,
}

/// The first place outside `$(…)` where the rest of `text` is wanted.
pub(super) fn find_outside(text: &str, is_wanted: impl Fn(&str) -> bool) -> Option<usize> {
    let mut depth = 0_usize;
    for (at, character) in text.char_indices() {
        match character {
            _ if depth == 0 && is_wanted(&text[at..]) => return Some(at),
            '(' | '{' => depth += 1,
            ')' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    None
}

/// The name, the operator and the value, if `line` is an assignment.
pub(super) fn split_assignment(line: &str) -> Option<(&str, &'static str, &str)> {
    const OPERATORS: [&str; 6] = ["::=", ":=", "?=", "+=", "!=", "="];
    let operator_at = |rest: &str| {
        OPERATORS
            .into_iter()
            .find(|operator| rest.starts_with(operator))
    };
    let at = find_outside(line, |rest| {
        rest.starts_with(':') || operator_at(rest).is_some()
    })?;
    let operator = operator_at(&line[at..])?;
    Some((
        line[..at].trim(),
        operator,
        line[at + operator.len()..].trim_start(),
    ))
}

impl Scope {
    pub(super) fn new(reader: &Reader, shell: &Shell, words: &[String]) -> Scope {
        let mut scope = Scope {
            shell: shell.clone(),
            variables: Rc::default(),
            exported: Vec::new(),
            exports_all: false,
            open: Vec::new(),
        };
        let (assignments, goals): (Vec<&str>, Vec<&str>) = words
            .iter()
            .map(String::as_str)
            .partition(|word| word.contains('='));
        scope.bind("MAKE", "make");
        scope.bind("MAKEFILE_LIST", "");
        scope.bind("MAKECMDGOALS", &goals.join(" "));
        scope.bind("CURDIR", &shell.directory);
        scope.bind("PWD", &shell.directory);
        let inherited = shell.get(OVERRIDES).unwrap_or_default().lines();
        let assignments: Vec<&str> = inherited.chain(assignments).collect();
        let given = reader
            .variables
            .iter()
            .filter(|(name, _)| shell::is_name(name));
        let given = given.map(|(name, value)| (name.as_str(), value.as_str()));
        for (name, value) in given.chain(assignments.iter().filter_map(|word| word.split_once('=')))
        {
            scope.put(
                name,
                Variable {
                    text: value.into(),
                    is_expanded: true,
                    is_fixed: true,
                },
            );
            scope.shell.export(name, value.to_owned());
        }
        scope.shell.export(OVERRIDES, assignments.join("\n"));
        scope
    }

    fn put(&mut self, name: &str, variable: Variable) {
        Rc::make_mut(&mut self.variables).insert(name.into(), variable);
    }

    /// Sets a variable to text that is expanded already.
    pub(super) fn bind(&mut self, name: &str, value: &str) {
        self.put(
            name,
            Variable {
                text: value.into(),
                is_expanded: true,
                is_fixed: false,
            },
        );
    }

    /// Does `work` with some variables bound.
    pub(super) fn with<T>(
        &mut self,
        bindings: &[(String, String)],
        work: impl FnOnce(&mut Scope) -> T,
    ) -> T {
        let hidden: Vec<_> = bindings
            .iter()
            .map(|(name, _)| self.variables.get(name.as_str()).cloned())
            .collect();
        bindings
            .iter()
            .for_each(|(name, value)| self.bind(name, value));
        let result = work(self);
        for ((name, _), variable) in bindings.iter().zip(hidden) {
            match variable {
                Some(variable) => self.put(name, variable),
                None => _ = Rc::make_mut(&mut self.variables).remove(name.as_str()),
            }
        }
        result
    }

    pub(super) fn define(&mut self, name: &str, text: String) {
        self.put(
            name,
            Variable {
                text: text.into(),
                ..Variable::default()
            },
        );
    }

    pub(super) fn is_defined(&self, name: &str) -> bool {
        self.variables.contains_key(name) || self.shell.get(name).is_some()
    }

    /// Reads an assignment or an `export`.
    pub(super) fn assign(&mut self, reader: &mut Reader, line: &str) {
        let (head, operator, value) = split_assignment(line).unwrap_or((line, "", ""));
        let head = self.expand(reader, head);
        let has = |keyword| head.split_whitespace().any(|word| word == keyword);
        let mut names = head
            .split_whitespace()
            .filter(|word| !matches!(*word, "export" | "override" | "private"));
        self.exports_all |= head == "export";
        if has("export") {
            self.exported.extend(names.clone().map(SmolStr::from));
        }
        let Some(name) = names.next() else {
            return;
        };
        let old = self.variables.get(name).cloned().unwrap_or_default();
        // `NAME ?=` only says that the variable is for the caller to set.
        let is_kept = operator == "?=" && (self.is_defined(name) || value.is_empty());
        if operator.is_empty() || is_kept || old.is_fixed && !has("override") {
            return;
        }
        let is_expanded = operator.starts_with([':', '!']) || operator == "+=" && old.is_expanded;
        let mut text = if is_expanded {
            self.expand(reader, value)
        } else {
            value.to_owned()
        };
        if operator == "!=" {
            text = reader.output_of(&self.shell, &text).replace('\n', " ");
        } else if operator == "+=" && !old.text.is_empty() {
            text = reader.afford(format!("{} {text}", old.text));
        }
        self.put(
            name,
            Variable {
                text: text.into(),
                is_expanded,
                is_fixed: old.is_fixed,
            },
        );
    }

    pub(super) fn value(&mut self, reader: &mut Reader, name: &str) -> String {
        let Some(variable) = self.variables.get(name).cloned() else {
            return match self.shell.get(name) {
                Some(value) => value.to_owned(),
                None if shell::is_name(name) => holes::named(name),
                None if name.parse::<u8>().is_ok() => String::new(),
                None => holes::UNKNOWN.to_owned(),
            };
        };
        let value = match variable.is_expanded {
            true => variable.text.to_string(),
            false if self.open.iter().any(|open| open == name) => holes::UNKNOWN.to_owned(),
            false => {
                self.open.push(name.into());
                let value = self.expand(reader, &variable.text);
                self.open.pop();
                value
            }
        };
        if shell::is_name(name) {
            reader.named_value(name, value)
        } else {
            value
        }
    }

    pub(super) fn expand(&mut self, reader: &mut Reader, text: &str) -> String {
        if !text.contains('$') {
            return text.to_owned();
        }
        reader.spend(text.len() / limits::STEP_TEXT);
        let expanded = reader.nested(|reader| self.expand_references(reader, text));
        reader.afford(expanded.unwrap_or_default())
    }

    fn expand_references(&mut self, reader: &mut Reader, mut rest: &str) -> String {
        let mut expanded = String::new();
        while let Some((before, after)) = rest
            .split_once('$')
            .filter(|_| expanded.len() <= limits::TEXT)
        {
            expanded.push_str(before);
            let Some(next) = after.chars().next() else {
                return expanded;
            };
            let Some(length) = reference_length(after, next) else {
                return expanded + holes::UNKNOWN;
            };
            let value = match next {
                '$' => "$".to_owned(),
                '(' | '{' => self.reference(reader, &after[1..length - 1]),
                _ => self.value(reader, &after[..length]),
            };
            expanded.push_str(&value);
            rest = &after[length..];
        }
        expanded + rest
    }

    /// The value of what stands between `$(` and `)`.
    fn reference(&mut self, reader: &mut Reader, inner: &str) -> String {
        if let Some((function, arguments)) = inner
            .split_once([' ', '\t'])
            .filter(|(name, _)| !name.contains(['$', ':']))
        {
            return self.call_function(reader, function, &arguments.replace("\\\n", " "));
        }
        let inner = self.expand(reader, inner);
        let (name, substitution) = inner.split_once(':').unwrap_or((&inner, ""));
        let value = self.value(reader, name);
        match substitution.split_once('=') {
            Some((from, to)) if from.contains('%') => {
                super::functions::substitute(from, to, &value)
            }
            Some((from, to)) => {
                super::functions::substitute(&format!("%{from}"), &format!("%{to}"), &value)
            }
            None => value,
        }
    }

    /// The shell that recipes run in.
    pub(super) fn environment(&mut self, reader: &mut Reader) -> Shell {
        let is_exported = |name: &&SmolStr| {
            let is_inherited = self.shell.get(name).is_some();
            shell::is_name(name)
                && (self.exports_all || is_inherited || self.exported.contains(name))
        };
        let mut names: Vec<SmolStr> = self.variables.keys().filter(is_exported).cloned().collect();
        names.sort();
        reader.spend(self.variables.len() * (1 + self.exported.len() / 16) / 64);
        let mut shell = self.shell.clone();
        // A macro of commands is no value, and expanding it here could run them.
        let mark = reader.mark();
        for name in names {
            shell.export(&name, self.value(reader, &name));
        }
        reader.forget_since(mark);
        shell
    }
}

/// The length of the reference that starts with `first`, which follows a `$`.
fn reference_length(text: &str, first: char) -> Option<usize> {
    let closer = match first {
        '(' => ')',
        '{' => '}',
        _ => return Some(first.len_utf8()),
    };
    let mut depth = 0;
    let end = text.find(|next| {
        depth += i32::from(next == first) - i32::from(next == closer);
        depth == 0
    });
    end.map(|end| end + 1)
}
