//! Make's functions.

use wavegraph_source::path;

use super::variables::{Scope, find_outside};
use crate::reader::Reader;
use crate::{holes, limits, paths};

/// At most `most` arguments, of which the last keeps its commas.
pub(super) fn arguments(mut text: &str, most: usize) -> Vec<&str> {
    let mut arguments = Vec::new();
    while let Some(comma) =
        find_outside(text, |rest| rest.starts_with(',')).filter(|_| arguments.len() + 1 < most)
    {
        arguments.push(&text[..comma]);
        text = &text[comma + 1..];
    }
    arguments.push(text);
    arguments
}

/// What `%` stands for if `word` matches `pattern`.
pub(super) fn stem<'a>(pattern: &str, word: &'a str) -> Option<&'a str> {
    match pattern.split_once('%') {
        Some((head, tail)) => word.strip_prefix(head)?.strip_suffix(tail),
        None => (pattern == word).then_some(""),
    }
}

pub(super) fn substitute(from: &str, to: &str, text: &str) -> String {
    each(text, |word| {
        stem(from, word).map_or_else(|| word.to_owned(), |stem| to.replacen('%', stem, 1))
    })
}

fn each(text: &str, mut change: impl FnMut(&str) -> String) -> String {
    let mut changed = String::new();
    for word in text
        .split_whitespace()
        .map(&mut change)
        .filter(|word| !word.is_empty())
    {
        if changed.len() > limits::TEXT {
            break;
        }
        changed.push_str(if changed.is_empty() { "" } else { " " });
        changed.push_str(&word);
    }
    changed
}

/// Whether a condition holds when no unknown variable is set.
fn is_set(text: &str) -> bool {
    !text.trim().is_empty() && !holes::is_unset(text.trim())
}

impl Scope {
    pub(super) fn call_function(&mut self, reader: &mut Reader, name: &str, text: &str) -> String {
        let most = match name {
            "call" | "or" | "and" => limits::NESTING,
            "if" | "foreach" | "subst" | "patsubst" | "wordlist" => 3,
            "filter" | "filter-out" | "findstring" | "addprefix" | "addsuffix" | "word" => 2,
            _ => 1,
        };
        let written = arguments(text.trim_start(), most);
        match (name, written.as_slice()) {
            ("info" | "warning" | "error", _) => String::new(),
            ("if", [condition, branches @ ..]) => {
                let branch = branches.get(usize::from(!is_set(&self.expand(reader, condition))));
                self.expand(reader, branch.unwrap_or(&""))
            }
            ("foreach", [variable, list, body]) => {
                let list = self.expand(reader, list);
                each(&list, |word| match reader.spend(1) {
                    true => self.with(&[(variable.trim().to_owned(), word.to_owned())], |scope| {
                        scope.expand(reader, body)
                    }),
                    false => String::new(),
                })
            }
            _ => {
                let values: Vec<String> = written
                    .iter()
                    .map(|argument| self.expand(reader, argument))
                    .collect();
                let values: Vec<&str> = values.iter().map(String::as_str).collect();
                let value = self.call_with_values(reader, name, &values);
                value.unwrap_or_else(|| holes::UNKNOWN.to_owned())
            }
        }
    }

    fn call_with_values(
        &mut self,
        reader: &mut Reader,
        name: &str,
        values: &[&str],
    ) -> Option<String> {
        let directory = self.shell.directory.clone();
        Some(match (name, values) {
            ("call", [variable, values @ ..]) => {
                let numbered = values
                    .iter()
                    .zip(1..)
                    .map(|(value, number): (_, u32)| (number.to_string(), (*value).to_owned()));
                self.with(&numbered.collect::<Vec<_>>(), |scope| {
                    scope.value(reader, variable.trim())
                })
            }
            ("eval", [line]) if !line.contains('\n') => {
                self.assign(reader, line);
                String::new()
            }
            ("shell", [command]) => reader.output_of(&self.shell, command).replace('\n', " "),
            ("origin", [variable]) => if self.is_defined(variable) {
                "file"
            } else {
                "undefined"
            }
            .to_owned(),
            ("wildcard", [patterns]) if !holes::has_hole(patterns) => {
                each(patterns, |word| reader.glob(&directory, word).join(" "))
            }
            ("abspath" | "realpath", [words]) => each(words, |word| paths::join(&directory, word)),
            (_, [first, rest @ ..]) if reader.spend(first.len() * rest.concat().len() / 4096) => {
                return on_text(name, values);
            }
            _ => return None,
        })
    }
}

/// The functions that only work on text.
fn on_text(name: &str, values: &[&str]) -> Option<String> {
    let is_known = !values.iter().any(|value| holes::has_hole(value));
    Some(match (name, values) {
        ("or", _) => values
            .iter()
            .find(|value| is_set(value))
            .or(values.last())?
            .trim()
            .to_owned(),
        ("and", _) => values
            .iter()
            .find(|value| !is_set(value))
            .or(values.last())?
            .trim()
            .to_owned(),
        ("strip", [text]) => each(text, str::to_owned),
        ("subst", [_, _, text]) if holes::is_hole(text) => (*text).to_owned(),
        ("subst", [from, to, text])
            if !from.is_empty() && text.len() * to.len() <= limits::TEXT =>
        {
            text.replace(from, to)
        }
        ("patsubst", [from, to, text]) => substitute(from.trim(), to.trim(), text),
        ("addprefix", [prefix, text]) => each(text, |word| format!("{prefix}{word}")),
        ("addsuffix", [suffix, text]) => each(text, |word| format!("{word}{suffix}")),
        ("dir", [text]) => each(text, |word| {
            word.rfind('/')
                .map_or("./", |slash| &word[..=slash])
                .to_owned()
        }),
        ("notdir", [text]) => each(text, |word| path::file_name(word).to_owned()),
        ("basename", [text]) => each(text, |word| match path::extension(word) {
            "" => word.to_owned(),
            extension => word[..word.len() - extension.len() - 1].to_owned(),
        }),
        ("firstword", [text]) => text
            .split_whitespace()
            .next()
            .unwrap_or_default()
            .to_owned(),
        ("lastword", [text]) => text
            .split_whitespace()
            .last()
            .unwrap_or_default()
            .to_owned(),
        _ if !is_known => return None,
        ("filter" | "filter-out", [patterns, text]) => each(text, |word| {
            let is_matched = patterns
                .split_whitespace()
                .any(|pattern| stem(pattern, word).is_some());
            if is_matched == (name == "filter") {
                word
            } else {
                ""
            }
            .to_owned()
        }),
        ("findstring", [wanted, text]) => {
            if text.contains(wanted) { wanted } else { "" }.to_owned()
        }
        ("words", [text]) => text.split_whitespace().count().to_string(),
        ("word", [number, text]) => {
            let index = number.trim().parse::<usize>().ok()?.checked_sub(1)?;
            text.split_whitespace()
                .nth(index)
                .unwrap_or_default()
                .to_owned()
        }
        ("sort", [text]) => {
            let words: std::collections::BTreeSet<&str> = text.split_whitespace().collect();
            Vec::from_iter(words).join(" ")
        }
        _ => return None,
    })
}
