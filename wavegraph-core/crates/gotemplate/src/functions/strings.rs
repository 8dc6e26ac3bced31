//! Printing, quoting, cutting and joining. What passes through unchanged keeps its origin.
//!
//! Follows Sprig's `strings.go` and `functions.go`.

use std::collections::BTreeSet;
use std::ops::Range;

use wavegraph_source::Span;

use super::{Function, count, function, list, lists};
use crate::error::{Result, refuse};
use crate::machine::Machine;
use crate::text::Output;
use crate::value::Value;
use crate::{format, limits};

pub(super) const FUNCTIONS: &[Function] = &[
    function("print", "v*", print),
    function("println", "v*", |_, a| {
        Ok((a.iter().map(Value::to_string).collect::<Vec<_>>().join(" ") + "\n").into())
    }),
    function("printf", "sv*", |_, a| {
        Ok(passed_through(
            format::printf(a[0].str(), &a[1..])?,
            &a[a.len() - 1],
        ))
    }),
    function("toString", "v", print),
    function("cat", "v*", |_, a| {
        Ok(each_given(a, |value, output| {
            value.write(output, Span::NONE)
        }))
    }),
    function("quote", "v*", |_, a| Ok(each_given(a, quote))),
    function("squote", "v*", |_, a| {
        Ok(each_given(a, |value, output| enclose("'", value, output)))
    }),
    function("indent", "is", |_, a| indent("", a)),
    function("nindent", "is", |_, a| indent("\n", a)),
    function("trim", "s", |_, a| Ok(trim(&a[0], char::is_whitespace))),
    function("trimAll trimall", "ss", |_, a| {
        let unwanted: BTreeSet<char> = a[0].str().chars().collect();
        Ok(trim(&a[1], |letter| unwanted.contains(&letter)))
    }),
    function("trimPrefix", "ss", |_, a| {
        let start = if a[1].str().starts_with(a[0].str()) {
            a[0].str().len()
        } else {
            0
        };
        Ok(cut(&a[1], start..a[1].str().len()))
    }),
    function("trimSuffix", "ss", |_, a| {
        Ok(cut(
            &a[1],
            0..a[1]
                .str()
                .strip_suffix(a[0].str())
                .unwrap_or(a[1].str())
                .len(),
        ))
    }),
    function("trunc", "is", |_, a| {
        // A negative count keeps the end.
        let kept = a[0].as_int().unwrap_or_default();
        let length = a[1].str().len();
        let size = (kept.unsigned_abs() as usize).min(length);
        Ok(cut(
            &a[1],
            if kept < 0 {
                length - size..length
            } else {
                0..size
            },
        ))
    }),
    function("substr", "iis", |_, a| {
        let length = a[2].str().len();
        let end = if a[1].as_int() < Some(0) {
            length
        } else {
            count(&a[1]).min(length)
        };
        if count(&a[0]) > end {
            refuse("the bounds are out of range")
        } else {
            Ok(cut(&a[2], count(&a[0])..end))
        }
    }),
    function("upper", "s", |_, a| {
        Ok(passed_through(a[0].str().to_uppercase(), &a[0]))
    }),
    function("lower", "s", |_, a| {
        Ok(passed_through(a[0].str().to_lowercase(), &a[0]))
    }),
    function("nospace", "s", |_, a| {
        Ok(passed_through(
            a[0].str().split_whitespace().collect(),
            &a[0],
        ))
    }),
    function("contains", "ss", |_, a| {
        Ok(a[1].str().contains(a[0].str()).into())
    }),
    function("hasPrefix", "ss", |_, a| {
        Ok(a[1].str().starts_with(a[0].str()).into())
    }),
    function("hasSuffix", "ss", |_, a| {
        Ok(a[1].str().ends_with(a[0].str()).into())
    }),
    function("repeat", "is", |_, a| {
        limits::check_size(count(&a[0]).saturating_mul(a[1].str().len()))?;
        Ok(a[1].str().repeat(count(&a[0])).into())
    }),
    function("replace", "sss", |_, a| {
        limits::check_size(
            a[2].str()
                .matches(a[0].str())
                .count()
                .saturating_mul(a[1].str().len()),
        )?;
        Ok(passed_through(
            a[2].str().replace(a[0].str(), a[1].str()),
            &a[2],
        ))
    }),
    function("plural", "ssi", |_, a| {
        let form = if a[2].as_int() == Some(1) {
            &a[0]
        } else {
            &a[1]
        };
        Ok(form.clone())
    }),
    function("join", "sv", |_, a| {
        let parts = lists::strings(&a[1]);
        limits::check_size(parts.len().saturating_mul(a[0].str().len()))?;
        Ok(parts.join(a[0].str()).into())
    }),
    function("splitList", "ss", |machine, a| {
        split(machine, &a[0], &a[1], usize::MAX)
    }),
    function("split", "ss", |machine, a| {
        split(machine, &a[0], &a[1], usize::MAX).map(numbered)
    }),
    function("splitn", "sis", |machine, a| {
        let most = if a[1].as_int() < Some(0) {
            usize::MAX
        } else {
            count(&a[1])
        };
        split(machine, &a[0], &a[2], most).map(numbered)
    }),
];

/// `result`, with the origin of `input` if that prints the same.
fn passed_through(result: String, input: &Value) -> Value {
    match input.as_str() {
        Some(string) if string == result => input.clone(),
        None if !input.is_collection() && input.to_string() == result => {
            Value::from(result).at(input.origin)
        }
        _ => result.into(),
    }
}

fn print(_: &mut Machine<'_>, values: &[Value]) -> Result<Value> {
    if let [only] = values {
        return Ok(if only.as_str().is_some() {
            only.clone()
        } else {
            Value::from(only.to_string()).at(only.origin)
        });
    }
    let mut output = Output::default();
    for (index, value) in values.iter().enumerate() {
        if index > 0 && value.as_str().is_none() && values[index - 1].as_str().is_none() {
            output.push(" ");
        }
        value.write(&mut output, Span::NONE);
    }
    Ok(output.finish().into())
}

/// Writes every value but the nils, with spaces between.
fn each_given(values: &[Value], write: impl Fn(&Value, &mut Output)) -> Value {
    let mut output = Output::default();
    for (index, value) in values.iter().filter(|value| !value.is_nil()).enumerate() {
        output.push(if index > 0 { " " } else { "" });
        write(value, &mut output);
    }
    output.finish().into()
}

fn enclose(quote: &str, value: &Value, output: &mut Output) {
    output.push(quote);
    value.write(output, Span::NONE);
    output.push(quote);
}

fn quote(value: &Value, output: &mut Output) {
    let plain = value.to_string();
    let quoted = format::quoted(&plain);
    // If nothing was escaped, the text between the quotes can keep its exact origins.
    if quoted.len() == plain.len() + 2 {
        enclose("\"", value, output)
    } else {
        output.push_from(&quoted, value.origin)
    }
}

fn indent(lead: &str, arguments: &[Value]) -> Result<Value> {
    let width = count(&arguments[0]);
    let text = arguments[1].text();
    let lines = memchr::memchr_iter(b'\n', text.as_str().as_bytes()).count() + 1;
    limits::check_size(lines.saturating_mul(width.max(8)))?;
    let padding = " ".repeat(width);
    let mut output = Output::default();
    output.push(lead);
    let mut start = 0;
    for line in text.as_str().split('\n') {
        let end = (start + line.len() + 1).min(text.as_str().len());
        output.push(&padding);
        output.push_slice(&text, start..end, true);
        start = end;
    }
    Ok(output.finish().into())
}

/// Go cuts by bytes; a character that it would cut through is dropped.
fn cut(value: &Value, range: Range<usize>) -> Value {
    let string = value.str();
    if range.len() == string.len() {
        return value.clone();
    }
    let start = string.ceil_char_boundary(range.start);
    value
        .text()
        .slice(start..string.floor_char_boundary(range.end).max(start))
        .into()
}

fn trim(value: &Value, unwanted: impl Fn(char) -> bool) -> Value {
    let end = value.str().trim_end_matches(&unwanted).len();
    cut(
        value,
        end - value.str()[..end].trim_start_matches(&unwanted).len()..end,
    )
}

fn split(
    machine: &mut Machine<'_>,
    separator: &Value,
    string: &Value,
    most: usize,
) -> Result<Value> {
    match separator.str() {
        "" => list(machine, string.str().chars().map(String::from)),
        separator => list(machine, string.str().splitn(most, separator)),
    }
}

fn numbered(parts: Value) -> Value {
    let parts = parts.as_list().unwrap_or_default().iter();
    Value::dict(
        parts
            .enumerate()
            .map(|(index, part)| (format!("_{index}"), part.clone())),
    )
}
