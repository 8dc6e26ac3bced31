//! `$name` and `${name…}`.

use super::state::{Shell, Status};
use super::syntax::Parameter;
use crate::reader::Reader;
use crate::{holes, limits, pattern};

fn unknown() -> Vec<String> {
    vec![holes::UNKNOWN.to_owned()]
}

impl Reader<'_> {
    pub(super) fn parameter(&mut self, shell: &mut Shell, parameter: &Parameter) -> Vec<String> {
        let index = parameter
            .index
            .as_ref()
            .map(|index| self.text(shell, index));
        let is_list = matches!(index.as_deref().unwrap_or(&parameter.name), "@" | "*");
        let mut values = look_up(shell, &parameter.name, index.as_deref());
        self.spend_text(values.iter().map(|value| value.len() + 16).sum());
        let is_known = !values.iter().any(|value| holes::is_hole(value));
        match parameter.prefix {
            Some(_) if !is_known => return unknown(),
            Some('#') if is_list => return vec![values.len().to_string()],
            Some('#') => return vec![values.concat().chars().count().to_string()],
            Some(_) if is_list => return keys(shell, &parameter.name),
            Some(_) => values = look_up(shell, &values.concat(), None),
            None => {}
        }
        if parameter.operator.ends_with(['-', '=', '+']) {
            values = self.with_default(shell, parameter, values);
        } else if parameter.operator == ":" {
            values = slice(
                &self.text(shell, &parameter.operand),
                values,
                parameter,
                is_list,
            )
            .unwrap_or_else(unknown);
        } else if !parameter.operator.is_empty() && !parameter.operator.ends_with('?') {
            let pattern = self.pattern(shell, &parameter.operand);
            let replacement = self.text(shell, &parameter.replacement);
            for value in &mut values {
                *value = self.edit(value, parameter.operator, &pattern, &replacement);
            }
        }
        match is_list && index.as_deref().unwrap_or(&parameter.name) == "@" {
            true => values,
            false => vec![values.join(" ")],
        }
    }

    fn with_default(
        &mut self,
        shell: &mut Shell,
        parameter: &Parameter,
        values: Vec<String>,
    ) -> Vec<String> {
        let value = values.concat();
        let is_open = holes::is_unset(&value);
        let is_missing =
            values.is_empty() || value.is_empty() && parameter.operator.starts_with(':');
        if parameter.operator.ends_with('+') {
            return match (is_open, is_missing) {
                (true, _) => values,
                (_, true) => Vec::new(),
                _ if parameter.index.is_some() => {
                    self.fields(shell, std::slice::from_ref(&parameter.operand))
                }
                _ => vec![self.text(shell, &parameter.operand)],
            };
        }
        if !is_open && !is_missing {
            return values;
        }
        let default = self.text(shell, &parameter.operand);
        // `${NAME:-}` only keeps `set -u` quiet, and says nothing of the value.
        if is_open && default.is_empty() {
            return values;
        }
        if parameter.operator.ends_with('=') {
            shell.set(&parameter.name, default.clone());
        }
        vec![default]
    }

    fn edit(&mut self, value: &str, operator: &str, pattern: &str, replacement: &str) -> String {
        if holes::is_hole(value) {
            return value.to_owned();
        }
        let is_affordable = value.len() <= limits::SHORT_TEXT
            && self.spend(value.len() * value.len() * pattern.len() / 65_536)
            && self.spend_text(value.len() * replacement.len());
        let edited = match operator {
            _ if !is_affordable || holes::has_hole(pattern) => None,
            "^^" | ",," | "^" | "," if holes::has_hole(value) => None,
            "^^" => Some(value.to_uppercase()),
            ",," => Some(value.to_lowercase()),
            "/" | "//" => replace(value, pattern, replacement, operator == "//"),
            "#" | "##" | "%" | "%%" => Some(trim(value, operator, pattern).to_owned()),
            _ => None,
        };
        let is_whole = |text: &String| {
            !holes::has_hole(value) || !holes::known_part(text).contains(['{', '}'])
        };
        edited
            .filter(is_whole)
            .unwrap_or_else(|| holes::UNKNOWN.to_owned())
    }
}

/// No values stand for a variable that is known to be unset.
fn look_up(shell: &Shell, name: &str, index: Option<&str>) -> Vec<String> {
    let value = match name {
        "@" | "*" => return shell.arguments.to_vec(),
        "#" if !shell.has_unknown_arguments() => shell.arguments.len().to_string(),
        "?" if shell.last_status == Some(Status::Success) => "0".to_owned(),
        "?" if shell.last_status == Some(Status::Failure) => "1".to_owned(),
        "#" | "?" | "$" | "!" | "" => return unknown(),
        "0" => shell.name.to_string(),
        "PWD" => shell.directory.clone(),
        _ => match name.parse() {
            Ok(number) => return Vec::from_iter(shell.argument(number)),
            Err(_) => return elements(shell, name, index),
        },
    };
    vec![value]
}

fn elements(shell: &Shell, name: &str, index: Option<&str>) -> Vec<String> {
    let Some(variable) = shell.variables.get(name) else {
        return vec![holes::named(name)];
    };
    let mut entries = variable.entries.iter();
    let entry = match index {
        Some("@" | "*") => return entries.map(|(_, value)| value.clone()).collect(),
        None if variable.entries.is_empty() && variable.is_exported => {
            return vec![holes::named(name)];
        }
        None => entries.next(),
        Some("-1") => entries.next_back(),
        Some(index) => {
            let find = |key: &str| variable.entries.iter().find(|(other, _)| other == key);
            match find(index).or_else(|| find(shell.get(index)?)) {
                None if holes::has_hole(index) || shell.get(name).is_some_and(holes::is_hole) => {
                    return unknown();
                }
                entry => entry,
            }
        }
    };
    Vec::from_iter(entry.map(|(_, value)| value.clone()))
}

fn keys(shell: &Shell, name: &str) -> Vec<String> {
    let entries = shell
        .variables
        .get(name)
        .into_iter()
        .flat_map(|variable| &variable.entries);
    entries.map(|(key, _)| key.to_string()).collect()
}

/// `${name:offset:length}`.
fn slice(
    bounds: &str,
    values: Vec<String>,
    parameter: &Parameter,
    is_list: bool,
) -> Option<Vec<String>> {
    let (offset, length) = match bounds.split_once(':') {
        Some((offset, length)) => (offset, length.trim().parse().ok()?),
        None => (bounds, usize::MAX),
    };
    let offset: usize = offset.trim().parse().ok()?;
    if is_list {
        let skipped = offset.saturating_sub(usize::from(parameter.index.is_none()));
        let is_open = values.last().is_some_and(|last| holes::is_hole(last));
        return (!is_open || skipped < values.len())
            .then(|| values.into_iter().skip(skipped).take(length).collect());
    }
    let value = values.concat();
    (!holes::has_hole(&value)).then(|| vec![value.chars().skip(offset).take(length).collect()])
}

fn trim<'a>(value: &'a str, operator: &str, pattern: &str) -> &'a str {
    let mut cuts: Vec<usize> = (0..=value.len())
        .filter(|at| value.is_char_boundary(*at))
        .collect();
    if matches!(operator, "##" | "%") {
        cuts.reverse();
    }
    let trimmed = cuts.into_iter().find_map(|cut| {
        let (head, tail) = value.split_at(cut);
        let (removed, kept) = if operator.starts_with('#') {
            (head, tail)
        } else {
            (tail, head)
        };
        pattern::matches(pattern, removed).then_some(kept)
    });
    trimmed.unwrap_or(value)
}

fn replace(value: &str, pattern: &str, replacement: &str, is_global: bool) -> Option<String> {
    if pattern.is_empty() || pattern.starts_with(['#', '%']) || pattern.contains('*') {
        return None;
    }
    if pattern::is_pattern(pattern) {
        let is_one_character = pattern.starts_with('[') && pattern.ends_with(']') && is_global;
        let replaced =
            value
                .split_inclusive(|_| true)
                .map(|next| match pattern::matches(pattern, next) {
                    true => replacement,
                    false => next,
                });
        return is_one_character.then(|| replaced.collect());
    }
    Some(value.replacen(pattern, replacement, if is_global { usize::MAX } else { 1 }))
}
