//! Regular expressions, in Go's dialect.
//!
//! Follows Sprig's `regex.go`.

use std::cell::RefCell;
use std::rc::Rc;

use regex::{Regex, RegexBuilder};
use rustc_hash::FxHashMap;

use super::{Function, function, list};
use crate::error::{Error, Result};
use crate::limits;
use crate::machine::Machine;
use crate::value::Value;

pub(super) const FUNCTIONS: &[Function] = &[
    function("regexMatch mustRegexMatch", "ss", |machine, a| {
        Ok(compile(machine, a)?.is_match(a[1].str()).into())
    }),
    function("regexFind mustRegexFind", "ss", |machine, a| {
        Ok(compile(machine, a)?
            .find(a[1].str())
            .map_or("", |found| found.as_str())
            .into())
    }),
    function("regexFindAll mustRegexFindAll", "ssi", |machine, a| {
        let regex = compile(machine, a)?;
        list(
            machine,
            regex
                .find_iter(a[1].str())
                .take(most(&a[2]))
                .map(|found| found.as_str()),
        )
    }),
    function("regexSplit mustRegexSplit", "ssi", split),
    function(
        "regexReplaceAll mustRegexReplaceAll",
        "sss",
        |machine, a| replace(machine, a, true),
    ),
    function(
        "regexReplaceAllLiteral mustRegexReplaceAllLiteral",
        "sss",
        |machine, a| replace(machine, a, false),
    ),
    function("regexQuoteMeta", "s", |_, a| {
        Ok(quote_meta(a[0].str()).into())
    }),
];

/// Go's `regexp.QuoteMeta`. `regex::escape` would also escape `-`, `&`, `~` and `#`.
fn quote_meta(string: &str) -> String {
    let mut out = String::with_capacity(string.len());
    for letter in string.chars() {
        if r"\.+*?()|[]{}^$".contains(letter) {
            out.push('\\');
        }
        out.push(letter);
    }
    out
}

/// In Go a negative limit means no limit.
fn most(limit: &Value) -> usize {
    limit
        .as_int()
        .and_then(|limit| usize::try_from(limit).ok())
        .unwrap_or(usize::MAX)
}

/// The pattern in the first argument, to be run on the second.
fn compile(machine: &mut Machine<'_>, arguments: &[Value]) -> Result<Rc<Regex>> {
    const KEPT: usize = 128;
    const LONGEST: usize = 10_000;
    const LARGEST: usize = 1 << 20;
    const STEPS_TO_COMPILE: usize = 5000;
    thread_local!(static COMPILED: RefCell<FxHashMap<String, Rc<Regex>>> = RefCell::default());

    let pattern = arguments[0].str();
    if pattern.len() > LONGEST {
        return Err(Error::limit(format!(
            "has a regular expression of more than {LONGEST} characters"
        )));
    }
    machine.budget.step(arguments[1].str().len() / 16)?;
    // Compiling is counted for each render, not for each miss of the thread's cache, so that reaching
    // the limit does not depend on which thread runs the template.
    if machine.patterns.insert(pattern.into()) || machine.patterns.len() > KEPT {
        machine.budget.step(STEPS_TO_COMPILE + pattern.len())?;
    }
    COMPILED.with_borrow_mut(|compiled| {
        if let Some(regex) = compiled.get(pattern) {
            return Ok(regex.clone());
        }
        let regex = RegexBuilder::new(&translate(pattern))
            .octal(true)
            .size_limit(LARGEST)
            .build();
        let regex =
            Rc::new(regex.map_err(|_| {
                Error::unsupported(format!("the regular expression {pattern:.80}"))
            })?);
        if compiled.len() >= KEPT {
            compiled.clear();
        }
        compiled.insert(pattern.to_owned(), regex.clone());
        Ok(regex)
    })
}

/// Rewrites a Go pattern for the `regex` crate. In Go `\d`, `\w` and `\s` match only ASCII, classes
/// have no nesting or set operators, and a `{` that does not start a repetition is literal.
fn translate(pattern: &str) -> String {
    let mut out = String::with_capacity(pattern.len());
    let mut in_class = false;
    let mut rest = pattern;
    while let Some(letter) = rest.chars().next() {
        let mut taken = letter.len_utf8();
        match letter {
            '\\' => taken = translate_escape(rest, &mut out),
            '[' if !in_class => {
                in_class = true;
                taken = ["[^]", "[]", "[^", "["]
                    .iter()
                    .find(|start| rest.starts_with(**start))
                    .map_or(1, |start| start.len());
                out.push_str(&rest[..taken]);
            }
            '[' if rest.starts_with("[:") && rest.contains(":]") => {
                taken = rest.find(":]").unwrap_or_default() + 2;
                out.push_str(&rest[..taken]);
            }
            '[' | '&' | '~' if in_class => out.extend(['\\', letter]),
            '-' if in_class
                && (out.ends_with(['-', ']'])
                    || rest.starts_with("-\\w")
                    || rest.starts_with("-\\d")) =>
            {
                out.push_str(r"\-")
            }
            '{' if !starts_with_count(rest) => out.push_str(r"\{"),
            _ => {
                in_class &= letter != ']';
                out.push(letter);
            }
        }
        rest = &rest[taken..];
    }
    out
}

fn starts_with_count(text: &str) -> bool {
    let after =
        text[1..].trim_start_matches(|letter: char| letter.is_ascii_digit() || letter == ',');
    after.starts_with('}') && text[1..].starts_with(|letter: char| letter.is_ascii_digit())
}

/// Returns how much of `text` the escape takes.
fn translate_escape(text: &str, out: &mut String) -> usize {
    let mut taken = text.ceil_char_boundary(2);
    match &text[1..taken] {
        "d" => out.push_str("[0-9]"),
        "D" => out.push_str("[^0-9]"),
        "w" => out.push_str("[0-9A-Za-z_]"),
        "W" => out.push_str("[^0-9A-Za-z_]"),
        "s" => out.push_str(r"[\t\n\f\r ]"),
        "S" => out.push_str(r"[^\t\n\f\r ]"),
        "b" => out.push_str(r"(?-u:\b)"),
        literal @ ("<" | ">" | "_") => out.push_str(literal),
        "Q" => {
            let literal = text[2..].split(r"\E").next().unwrap_or_default();
            out.push_str(&regex::escape(literal));
            taken = text.len().min(literal.len() + 4);
        }
        name => {
            if matches!(name, "p" | "P" | "x") && text[2..].starts_with('{') {
                taken = text.find('}').map_or(taken, |end| end + 1);
            }
            out.push_str(&text[..taken]);
        }
    }
    taken
}

fn replace(machine: &mut Machine<'_>, arguments: &[Value], expands: bool) -> Result<Value> {
    let regex = compile(machine, arguments)?;
    let string = arguments[1].str();
    let replacement = arguments[2].str();
    let references = if expands {
        replacement.matches('$').count()
    } else {
        0
    };
    let mut out = String::new();
    let mut copied = 0;
    for captures in regex.captures_iter(string) {
        let found = captures.get_match();
        machine.budget.step(1)?;
        limits::check_size(out.len() + references * found.len())?;
        out.push_str(&string[copied..found.start()]);
        if expands {
            captures.expand(replacement, &mut out)
        } else {
            out.push_str(replacement)
        }
        copied = found.end();
    }
    Ok((out + &string[copied..]).into())
}

/// Go's `Regexp.Split`. Unlike `Regex::splitn`, it makes no empty part for an empty match at either
/// end.
fn split(machine: &mut Machine<'_>, arguments: &[Value]) -> Result<Value> {
    let regex = compile(machine, arguments)?;
    let string = arguments[1].str();
    let most = most(&arguments[2]);
    let mut parts = Vec::new();
    let mut start = 0;
    let mut last_match = 0;
    for found in regex
        .find_iter(string)
        .filter(|found| found.end() > 0)
        .take(most.saturating_sub(1))
    {
        machine.budget.step(1)?;
        parts.push(&string[start..found.start()]);
        start = found.end();
        last_match = found.start();
    }
    if most > 0 && (last_match < string.len() || string.is_empty()) {
        parts.push(&string[start..]);
    }
    list(machine, parts)
}
