//! What an unquoted scalar means to the Go libraries that the engines use.

use crate::{Form, Node, Span, Value};

/// `yes` and `on` stay strings, since tools disagree: `Node::as_bool` reads them.
pub fn plain_value(text: &str) -> Value {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "true" | "True" | "TRUE" => Value::Bool(true),
        "false" | "False" | "FALSE" => Value::Bool(false),
        ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => Value::Float(f64::INFINITY),
        "-.inf" | "-.Inf" | "-.INF" => Value::Float(f64::NEG_INFINITY),
        ".nan" | ".NaN" | ".NAN" => Value::Float(f64::NAN),
        _ => number(text).unwrap_or_else(|| Value::Str(text.into())),
    }
}

/// The value and the form of a scalar that has a tag, or `None` if it is not of the tag's type. A tag
/// that YAML does not define makes a string.
pub(super) fn tagged(tag: &str, text: &str, form: Form) -> Option<(Value, Form)> {
    let verbatim = || tag.strip_prefix("!<tag:yaml.org,2002:")?.strip_suffix('>');
    let plain = Node {
        form: Form::Plain,
        ..Node::new(plain_value(text), Span::NONE)
    };
    let value = match (tag.strip_prefix("!!").or_else(verbatim), &plain.value) {
        (Some("bool"), _) => Value::Bool(plain.as_bool()?),
        (Some("null"), Value::Null) | (Some("int" | "float"), Value::Int(_) | Value::Float(_)) => {
            plain.value
        }
        (Some("null" | "int" | "float"), _) => return None,
        (Some("merge"), _) => plain.value,
        _ if form == Form::Plain => return Some((Value::Str(text.into()), Form::Quoted)),
        _ => Value::Str(text.into()),
    };
    Some((value, form))
}

fn number(text: &str) -> Option<Value> {
    if !text.starts_with(|first: char| first.is_ascii_digit() || matches!(first, '+' | '-' | '.')) {
        return None;
    }
    if text.contains('_') {
        return number(&text.replace('_', ""));
    }
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (digits, radix) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&unsigned[2..], 16),
        [b'0', b'o' | b'O', ..] => (&unsigned[2..], 8),
        [b'0', b'b' | b'B', ..] => (&unsigned[2..], 2),
        [b'0', _, ..] => (unsigned, 8),
        _ => (unsigned, 10),
    };
    if !digits.starts_with(['+', '-'])
        && let Ok(whole) = i64::from_str_radix(digits, radix)
    {
        return Some(Value::Int(if text.starts_with('-') {
            -whole
        } else {
            whole
        }));
    }
    let is_decimal = unsigned
        .bytes()
        .all(|byte| byte.is_ascii_digit() || b".eE+-".contains(&byte));
    text.parse()
        .ok()
        .filter(|number: &f64| is_decimal && number.is_finite())
        .map(Value::Float)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_follow_go() {
        assert!(matches!(plain_value("0755"), Value::Int(493)));
        assert!(matches!(plain_value("-0x1F"), Value::Int(-31)));
        assert!(matches!(plain_value("1_000"), Value::Int(1000)));
        assert!(matches!(plain_value("1e3"), Value::Float(1000.0)));
        for text in ["1.2.3", "-inf", "10s", "-", "0x", "2024-01-01", "1e999"] {
            assert!(matches!(plain_value(text), Value::Str(_)), "{text}");
        }
    }
}
