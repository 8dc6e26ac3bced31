//! Functions on text and numbers.
//!
//! Follows `string.go`, `encoding.go` and `conversion.go` in OpenTofu's `internal/lang/funcs`, and
//! `string.go` and `format.go` in go-cty's `cty/function/stdlib`.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use wavegraph_source::Span;

use crate::operators::concatenate;
use crate::{Failure, Outcome, Sketch, Unknown, Value};

/// Functions whose result is unknown for as long as any argument is.
const NEED_ALL: [&str; 22] = [
    "base64decode",
    "base64encode",
    "basename",
    "ceil",
    "chomp",
    "dirname",
    "floor",
    "lower",
    "md5",
    "regex",
    "regexall",
    "replace",
    "sha1",
    "sha256",
    "split",
    "substr",
    "tonumber",
    "trim",
    "trimprefix",
    "trimspace",
    "trimsuffix",
    "upper",
];

pub(super) fn call(name: &str, arguments: &[Value], span: Span) -> Option<Outcome> {
    match (name, arguments) {
        ("tostring" | "tobool" | "tonumber", [value @ (Value::Null | Value::Unknown(..))]) => {
            Some(Ok(value.clone()))
        }
        ("format", [Value::Text(pattern, _), values @ ..]) => format(pattern, values, span),
        ("formatlist", [Value::Text(pattern, _), values @ ..]) => {
            format_list(pattern, values, span)
        }
        ("join", [separator, Value::List(items, _) | Value::Set(items, _)]) => {
            let pieces: Vec<Value> = items
                .iter()
                .flat_map(|item| [separator, item])
                .skip(1)
                .cloned()
                .collect();
            Some(concatenate(&pieces, span))
        }
        ("indent" | "chomp" | "trimspace", [.., Value::Unknown(text, _)])
            if matches!(text.sketch, Sketch::Text(_)) =>
        {
            (name != "indent").then(|| Ok(Unknown::clone(text).into()))
        }
        _ if arguments.iter().all(Value::is_known) => {
            let texts: Vec<_> = arguments
                .iter()
                .map(Value::to_text)
                .collect::<Option<_>>()?;
            on_known(
                name,
                &texts.iter().map(AsRef::as_ref).collect::<Vec<&str>>(),
            )
        }
        _ => NEED_ALL
            .contains(&name)
            .then(|| Ok(Unknown::needing(arguments).into())),
    }
}

fn number(text: &str) -> Result<f64, Failure> {
    text.parse().map_err(|_| Failure)
}

/// `None` makes the result unknown. It is the answer for a function that is not written here, and for
/// arguments that Rust cannot read but Go might.
fn on_known(name: &str, arguments: &[&str]) -> Option<Outcome> {
    let value = match (name, arguments) {
        ("tostring", [text]) => Value::text(*text),
        ("tobool", [text]) => return Some(text.parse().map(Value::Bool).map_err(|_| Failure)),
        ("tonumber", [text]) => return Some(number(text).map(Value::Number)),
        ("abs", [text]) => Value::Number(number(text).ok()?.abs()),
        ("ceil", [text]) => Value::Number(number(text).ok()?.ceil()),
        ("floor", [text]) => Value::Number(number(text).ok()?.floor()),
        ("lower", [text]) => Value::text(text.to_lowercase()),
        ("upper", [text]) => Value::text(text.to_uppercase()),
        ("trimspace", [text]) => Value::text(text.trim()),
        ("chomp", [text]) => Value::text(text.trim_end_matches(['\r', '\n'])),
        ("trim", [text, cut]) => Value::text(text.trim_matches(|c| cut.contains(c))),
        ("trimprefix", [text, prefix]) => Value::text(text.strip_prefix(prefix).unwrap_or(text)),
        ("trimsuffix", [text, suffix]) => Value::text(text.strip_suffix(suffix).unwrap_or(text)),
        ("startswith", [text, prefix]) => Value::Bool(text.starts_with(prefix)),
        ("endswith", [text, suffix]) => Value::Bool(text.ends_with(suffix)),
        ("strcontains", [text, part]) => Value::Bool(text.contains(part)),
        ("split", ["", text]) => Value::list(text.chars().map(|c| Value::text(c.to_string()))),
        ("split", [separator, text]) => Value::list(text.split(separator).map(Value::text)),
        ("substr", [text, offset, length]) => {
            substring(text, offset.parse().ok()?, length.parse().ok()?)
        }
        ("indent", [width, text]) if text.contains('\n') => {
            Value::text(text.replace('\n', &format!("\n{}", " ".repeat(width.parse().ok()?))))
        }
        ("indent", [_, text]) => Value::text(*text),
        ("basename", [path]) => Value::text(path.trim_end_matches('/').rsplit('/').next()?),
        ("dirname", [path]) => Value::text(
            path.rsplit_once('/')
                .map_or(".", |(directory, _)| directory),
        ),
        ("base64encode", [text]) => Value::text(STANDARD.encode(text)),
        ("base64decode", [text]) => {
            Value::text(String::from_utf8(STANDARD.decode(text).ok()?).ok()?)
        }
        // Between slashes it is a regular expression.
        ("replace", [text, old, new])
            if !(old.len() > 1 && old.starts_with('/') && old.ends_with('/')) =>
        {
            Value::text(text.replace(old, new))
        }
        _ => return None,
    };
    Some(Ok(value))
}

/// A negative offset counts from the end, and a negative length takes all the rest.
fn substring(text: &str, offset: i32, length: i32) -> Value {
    let start = if offset < 0 {
        text.chars()
            .count()
            .saturating_sub(offset.unsigned_abs() as usize)
    } else {
        offset as usize
    };
    Value::text(
        text.chars()
            .skip(start)
            .take(usize::try_from(length).unwrap_or(usize::MAX))
            .collect::<String>(),
    )
}

/// `None` for a verb that is not written here.
fn format(pattern: &str, values: &[Value], span: Span) -> Option<Outcome> {
    let mut pieces = Vec::new();
    let mut values = values.iter();
    let mut rest = pattern;
    while let Some((before, after)) = rest.split_once('%') {
        pieces.push(Value::text(before));
        let (verb, tail) =
            after.split_at(after.find(|c: char| c.is_ascii_alphabetic() || c == '%')? + 1);
        pieces.push(match verb {
            "%" => Value::text("%"),
            "s" | "d" | "v" | "t" => values
                .next()
                .filter(|value| value.as_items().is_none() && !value.is_object())?
                .clone(),
            _ => {
                let width: u8 = verb.strip_prefix('0')?.strip_suffix('d')?.parse().ok()?;
                Value::text(format!(
                    "{:01$}",
                    values.next()?.to_number()?,
                    usize::from(width)
                ))
            }
        });
        rest = tail;
    }
    pieces.push(Value::text(rest));
    Some(concatenate(&pieces, span))
}

fn format_list(pattern: &str, values: &[Value], span: Span) -> Option<Outcome> {
    let length = values.iter().find_map(Value::as_items)?.len();
    let mut lines = Vec::with_capacity(length);
    for at in 0..length {
        let mut row = Vec::with_capacity(values.len());
        for value in values {
            // An argument that is not a list is repeated in every row.
            row.push(match value.as_items() {
                Some(items) => items.get(at)?.clone(),
                None => value.clone(),
            });
        }
        lines.push(format(pattern, &row, span)?.ok()?);
    }
    Some(Ok(Value::list(lines)))
}
