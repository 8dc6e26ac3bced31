//! New values, written in the style of the document that they join.

use serde_json::Value as Json;
use wavegraph_source::yaml::plain_value;
use wavegraph_source::{Form, Node, Span};

#[derive(Clone, Copy)]
pub(super) struct Style {
    /// How much further in a mapping's keys stand than the key that holds it.
    pub(super) indent: usize,
    /// The same for a list's dashes.
    pub(super) dash_indent: usize,
    pub(super) is_json: bool,
}

impl Default for Style {
    fn default() -> Style {
        Style {
            indent: 2,
            dash_indent: 2,
            is_json: false,
        }
    }
}

/// A value as a document, ending with a line break.
pub(crate) fn to_yaml(value: &Json) -> String {
    Style::default().item(value, 0) + "\n"
}

/// Whether every YAML reader takes `text` for this string without quotes.
pub(super) fn is_plain(text: &str) -> bool {
    let read = Node {
        form: Form::Plain,
        ..Node::new(plain_value(text), Span::NONE)
    };
    let looks_numeric = text
        .bytes()
        .all(|byte| byte.is_ascii_digit() || b":-_".contains(&byte));
    read.as_str().is_some()
        && read.as_bool().is_none()
        && !looks_numeric
        && text.starts_with(|first: char| first.is_alphanumeric() || "/._$".contains(first))
        && text
            .chars()
            .all(|character| character.is_alphanumeric() || " /._-:=+@$()".contains(character))
        && !text.ends_with([' ', ':'])
        && !text.contains(": ")
        && !text.starts_with("...")
}

fn fits_a_block(text: &str) -> bool {
    text.contains('\n')
        && !text.starts_with(char::is_whitespace)
        && !text.ends_with("\n\n")
        && !text.contains(|character: char| character.is_control() && !"\n\t".contains(character))
}

pub(super) fn pad(column: usize) -> String {
    format!("\n{:column$}", "")
}

impl Style {
    pub(super) fn string(self, text: &str) -> String {
        if is_plain(text) && !self.is_json {
            text.to_owned()
        } else {
            Json::from(text).to_string()
        }
    }

    /// A value on one line.
    pub(super) fn flow(self, value: &Json) -> String {
        match value {
            Json::String(text) => self.string(text),
            Json::Array(items) => {
                format!(
                    "[{}]",
                    items
                        .iter()
                        .map(|item| self.flow(item))
                        .collect::<Vec<_>>()
                        .join(", ")
                )
            }
            Json::Object(pairs) => {
                let pair = |(key, value): (&String, _)| {
                    format!("{}: {}", self.string(key), self.flow(value))
                };
                format!(
                    "{{{}}}",
                    pairs.iter().map(pair).collect::<Vec<_>>().join(", ")
                )
            }
            _ => value.to_string(),
        }
    }

    /// What follows the colon of a key in `column`: the rest of its line, and the lines below.
    pub(super) fn after_key(self, value: &Json, column: usize) -> (String, String) {
        let below = |indent| {
            (
                String::new(),
                pad(column + indent) + &self.item(value, column + indent),
            )
        };
        match value {
            Json::Object(pairs) if !pairs.is_empty() => below(self.indent),
            Json::Array(items) if !items.is_empty() => below(self.dash_indent),
            Json::String(text) if fits_a_block(text) => {
                let line = |line: &str| {
                    pad(if line.is_empty() {
                        0
                    } else {
                        column + self.indent
                    }) + line
                };
                (
                    if text.ends_with('\n') { " |" } else { " |-" }.to_owned(),
                    text.lines().map(line).collect(),
                )
            }
            _ => (format!(" {}", self.flow(value)), String::new()),
        }
    }

    /// `key: value`, for a key in `column`.
    pub(super) fn entry(self, key: &str, value: &Json, column: usize) -> String {
        let (beside, below) = self.after_key(value, column);
        format!("{}:{beside}{below}", self.string(key))
    }

    /// A value that starts in `column`, as after a dash.
    pub(super) fn item(self, value: &Json, column: usize) -> String {
        let lines: Vec<String> = match value {
            Json::Object(pairs) => pairs
                .iter()
                .map(|(key, value)| self.entry(key, value, column))
                .collect(),
            Json::Array(items) => items
                .iter()
                .map(|item| format!("- {}", self.item(item, column + 2)))
                .collect(),
            _ => Vec::new(),
        };
        if lines.is_empty() {
            self.flow(value)
        } else {
            lines.join(&pad(column))
        }
    }
}
