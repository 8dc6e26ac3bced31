//! Go's `encoding/json`.
//!
//! Follows Go's `src/encoding/json/encode.go`.

use crate::text::{Output, Text};
use crate::value::{Data, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum JsonStyle {
    Compact,
    /// Compact, without escaping HTML.
    Raw,
    Indented,
}

pub(crate) fn to_json(value: &Value, style: JsonStyle) -> Text {
    let mut writer = Writer {
        output: Output::default(),
        style,
    };
    writer.value(value, 0);
    writer.output.finish()
}

struct Writer {
    output: Output,
    style: JsonStyle,
}

impl Writer {
    fn value(&mut self, value: &Value, depth: usize) {
        let scalar = match &value.data {
            Data::Object(object) => return self.value(&object.plain(), depth),
            Data::Dict(dict) => {
                return self.collection(
                    ["{", "}"],
                    dict.entries()
                        .iter()
                        .map(|(key, item)| (Some(key.as_str()), item)),
                    depth,
                );
            }
            Data::List(_) => {
                return self.collection(
                    ["[", "]"],
                    value
                        .as_list()
                        .unwrap_or_default()
                        .iter()
                        .map(|item| (None, item)),
                    depth,
                );
            }
            Data::Nil => "null".to_owned(),
            Data::Str(text) => self.string(text.as_str()),
            Data::Float(number) => float(*number),
            Data::Bool(_) | Data::Int(_) | Data::Long(_) => value.to_string(),
        };
        self.output.push_from(&scalar, value.origin);
    }

    fn collection<'v>(
        &mut self,
        brackets: [&str; 2],
        members: impl Iterator<Item = (Option<&'v str>, &'v Value)>,
        depth: usize,
    ) {
        self.output.push(brackets[0]);
        let mut is_empty = true;
        for (key, item) in members {
            if !is_empty {
                self.output.push(",");
            }
            is_empty = false;
            self.line(depth + 1);
            if let Some(key) = key {
                self.output.push(&self.string(key));
                self.output.push(if self.style == JsonStyle::Indented {
                    ": "
                } else {
                    ":"
                });
            }
            self.value(item, depth + 1);
        }
        if !is_empty {
            self.line(depth);
        }
        self.output.push(brackets[1]);
    }

    fn line(&mut self, depth: usize) {
        if self.style == JsonStyle::Indented {
            self.output.push("\n");
            self.output.push(&"  ".repeat(depth));
        }
    }

    fn string(&self, string: &str) -> String {
        let quoted = serde_json::Value::from(string).to_string();
        let mut out = String::with_capacity(quoted.len());
        for letter in quoted.chars() {
            // Go also escapes what is unsafe inside HTML or JavaScript.
            let is_escaped = match letter {
                '<' | '>' | '&' => self.style != JsonStyle::Raw,
                _ => matches!(letter, '\u{2028}' | '\u{2029}'),
            };
            if is_escaped {
                out.push_str(&format!("\\u{:04x}", letter as u32));
            } else {
                out.push(letter);
            }
        }
        out
    }
}

fn float(number: f64) -> String {
    match number.abs() {
        1e21.. => format!("{number:e}").replace('e', "e+"),
        size if size < 1e-6 && size != 0.0 => format!("{number:e}"),
        _ => number.to_string(),
    }
}
