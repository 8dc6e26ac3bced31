//! Functions that take a regular expression. Follows `regexp.go` in go-cty's `cty/function/stdlib`.

use std::rc::Rc;

use regex::{Captures, Regex, RegexBuilder};
use wavegraph_source::Span;

use crate::{Evaluator, Failure, Outcome, Value, limits};

/// The sizes that a pattern is compiled within, each with the steps that trying counts as.
const ATTEMPTS: [(usize, u64); 2] = [(1 << 14, 200), (limits::PATTERN_SIZE, 20_000)];

/// `None` for another function, and for a pattern that Rust cannot read but Go might.
pub(super) fn call(
    evaluator: &mut Evaluator,
    name: &str,
    arguments: &[Value],
    span: Span,
) -> Option<Outcome> {
    Some(match (name, arguments) {
        ("replace", [text, Value::Text(old, _), new]) => {
            let pattern = old.strip_prefix('/')?.strip_suffix('/')?;
            let (text, new) = (text.to_text()?, new.to_text()?);
            let regex = compiled(evaluator, pattern, span)?;
            Ok(Value::text(regex.replace_all(&text, &*new)))
        }
        ("regex", [pattern, text]) => {
            let text = text.to_text()?;
            let regex = compiled(evaluator, &pattern.to_text()?, span)?;
            let found = regex.captures(&text);
            found.map(|found| captured(&regex, &found)).ok_or(Failure)
        }
        ("regexall", [pattern, text]) => {
            let text = text.to_text()?;
            let regex = compiled(evaluator, &pattern.to_text()?, span)?;
            let all = regex.captures_iter(&text);
            Ok(Value::list(all.map(|found| captured(&regex, &found))))
        }
        _ => return None,
    })
}

/// Each call keeps its latest pattern, since loops mostly repeat it.
fn compiled(evaluator: &mut Evaluator, written: &str, span: Span) -> Option<Rc<Regex>> {
    let pattern = with_ascii_classes(written);
    if let Some(regex) = evaluator.last_patterns.get(&span)
        && regex.as_str() == pattern
    {
        return Some(regex.clone());
    }
    for (size, steps) in ATTEMPTS {
        if !evaluator.spend(steps, span) {
            return None;
        }
        match RegexBuilder::new(&pattern).size_limit(size).build() {
            Ok(regex) => {
                let regex = Rc::new(regex);
                evaluator.last_patterns.insert(span, regex.clone());
                return Some(regex);
            }
            Err(regex::Error::CompiledTooBig(_)) => {}
            Err(_) => return None,
        }
    }
    let mebibytes = limits::PATTERN_SIZE >> 20;
    evaluator.refuse(
        &format!("a regular expression takes more than {mebibytes} MiB"),
        span,
    );
    None
}

/// In Go `\d`, `\s` and `\w` hold only ASCII. Rust's hold all of Unicode, and so are far larger too.
fn with_ascii_classes(pattern: &str) -> String {
    let mut rewritten = String::with_capacity(pattern.len());
    let mut letters = pattern.chars();
    while let Some(letter) = letters.next() {
        if letter != '\\' {
            rewritten.push(letter);
            continue;
        }
        match letters.next() {
            Some('d') => rewritten.push_str("[0-9]"),
            Some('s') => rewritten.push_str(r"[\t\n\f\r ]"),
            Some('w') => rewritten.push_str("[0-9A-Za-z_]"),
            escaped => rewritten.extend(['\\'].into_iter().chain(escaped)),
        }
    }
    rewritten
}

/// The match, or its groups: by name if they have names.
fn captured(regex: &Regex, found: &Captures) -> Value {
    let mut names = regex.capture_names().flatten().peekable();
    if names.peek().is_some() {
        Value::object(names.map(|name| (name, group_text(found.name(name)))))
    } else if found.len() > 1 {
        Value::list(found.iter().skip(1).map(group_text))
    } else {
        group_text(found.get(0))
    }
}

/// A group that took no part in the match is null.
fn group_text(group: Option<regex::Match>) -> Value {
    group.map_or(Value::Null, |group| Value::text(group.as_str()))
}
