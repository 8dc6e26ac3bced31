//! YAML for people to read: a collection stays on one line where it fits.

use serde_json::Value as Json;
use wavegraph_source::{Value, yaml};

const WIDTH: usize = 140;

pub(super) fn document(value: &Json) -> String {
    let mut lines = block(value, 0);
    lines.push(String::new());
    lines.join("\n")
}

/// The lines of a collection in block style, without the `indent` that they will get.
fn block(value: &Json, indent: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for item in value.as_array().into_iter().flatten() {
        let inner =
            inline(item, indent + 2).map_or_else(|| block(item, indent + 2), |line| vec![line]);
        let marked = |(index, line)| format!("{} {line}", if index == 0 { '-' } else { ' ' });
        lines.extend(inner.into_iter().enumerate().map(marked));
    }
    for (key, item) in value.as_object().into_iter().flatten() {
        let key = scalar(key);
        match inline(item, indent + key.len() + 2) {
            Some(line) => lines.push(format!("{key}: {line}")),
            None => {
                lines.push(format!("{key}:"));
                lines.extend(
                    block(item, indent + 2)
                        .into_iter()
                        .map(|line| format!("  {line}")),
                );
            }
        }
    }
    lines
}

/// The value on one line, if it fits there or has no other form.
fn inline(value: &Json, column: usize) -> Option<String> {
    let line = flow(value);
    let has_items = value.as_array().is_some_and(|items| !items.is_empty())
        || value.as_object().is_some_and(|pairs| !pairs.is_empty());
    (!has_items || column + line.len() <= WIDTH).then_some(line)
}

fn flow(value: &Json) -> String {
    match value {
        Json::String(text) => scalar(text),
        Json::Array(items) => format!(
            "[{}]",
            items.iter().map(flow).collect::<Vec<_>>().join(", ")
        ),
        Json::Object(pairs) => {
            let pairs: Vec<_> = pairs
                .iter()
                .map(|(key, item)| format!("{}: {}", scalar(key), flow(item)))
                .collect();
            format!("{{{}}}", pairs.join(", "))
        }
        other => other.to_string(),
    }
}

fn scalar(text: &str) -> String {
    let is_plain = text.starts_with(|first: char| first.is_ascii_alphanumeric())
        && text
            .chars()
            .all(|letter| letter.is_ascii_alphanumeric() || "./=_-".contains(letter))
        && matches!(yaml::plain_value(text), Value::Str(_));
    if is_plain {
        text.to_owned()
    } else {
        Json::from(text).to_string()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn what_is_written_reads_back_the_same() {
        let awkward = json!([
            "true",
            "1.10",
            "",
            "${a:-b}",
            "a: b",
            "*",
            "line\nbreak",
            3,
            null,
            {},
            []
        ]);
        let value = json!({"short": awkward, "long": [{"a": vec![&awkward; 4], "b": "x".repeat(200)}, vec![&awkward; 4]]});
        assert_eq!(
            serde_yaml::from_str::<Json>(&document(&value)).unwrap(),
            value
        );
    }
}
