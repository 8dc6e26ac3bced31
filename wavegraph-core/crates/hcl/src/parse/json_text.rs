//! JSON as nodes with spans. Repeated keys are kept, since Terraform reads them as repeated blocks.

use std::sync::Arc;

use serde::de::IgnoredAny;
use smol_str::SmolStr;
use wavegraph_source::manifest::Problem;
use wavegraph_source::{Entry, Node, SourceFile, Span, Value};

use super::cursor::{Parsed, too_deep};
use crate::limits;

pub(super) fn document(file: &SourceFile) -> Parsed<Node> {
    if let Err(error) = serde_json::from_str::<IgnoredAny>(&file.text) {
        let line = file.text.lines().take(error.line()).last();
        let span = line.map_or(file.head(), |line| file.span_of(line));
        return Err(Problem::refused(format!("invalid JSON: {error}"), span));
    }
    Reader { file, at: 0 }.node(0)
}

/// Reads text that is known to be valid JSON.
struct Reader<'a> {
    file: &'a SourceFile,
    at: usize,
}

impl<'a> Reader<'a> {
    /// The text from the next value, key or closing bracket on.
    fn peek(&mut self) -> &'a str {
        let text = self.file.text.as_str();
        let rest = text[self.at..].trim_start_matches([' ', '\t', '\r', '\n', ',', ':']);
        self.at = text.len() - rest.len();
        rest
    }

    fn node(&mut self, depth: usize) -> Parsed<Node> {
        let rest = self.peek();
        let start = self.at;
        if depth > limits::SYNTAX_DEPTH {
            return Err(too_deep(Span::new(self.file.id, start..start)));
        }
        let value = match rest.as_bytes() {
            [b'{', ..] => self.object(depth)?,
            [b'[', ..] => self.array(depth)?,
            [b'"', ..] => Value::Str(self.string()),
            _ => self.word(),
        };
        Ok(Node::new(value, Span::new(self.file.id, start..self.at)))
    }

    fn object(&mut self, depth: usize) -> Parsed<Value> {
        let mut entries = Vec::new();
        self.at += 1;
        while self.peek().starts_with('"') {
            entries.push(Entry {
                key_start: self.at as u32,
                key: self.string(),
                value: self.node(depth + 1)?,
            });
        }
        self.at += 1;
        Ok(Value::Map(Arc::new(entries)))
    }

    fn array(&mut self, depth: usize) -> Parsed<Value> {
        let mut items = Vec::new();
        self.at += 1;
        while !self.peek().starts_with(']') {
            items.push(self.node(depth + 1)?);
        }
        self.at += 1;
        Ok(Value::Seq(Arc::new(items)))
    }

    fn string(&mut self) -> SmolStr {
        let rest = self.peek();
        let bytes = rest.as_bytes();
        let mut close = 1;
        while bytes[close] != b'"' {
            close += if bytes[close] == b'\\' { 2 } else { 1 };
        }
        self.at += close + 1;
        // Go accepts half of a surrogate pair, which Rust's text cannot hold. It stays as written.
        serde_json::from_str(&rest[..=close]).unwrap_or_else(|_| rest[1..close].into())
    }

    /// A constant or a number.
    fn word(&mut self) -> Value {
        let rest = self.peek();
        let ends = |letter: char| letter.is_whitespace() || matches!(letter, ',' | ']' | '}');
        let word = &rest[..rest.find(ends).unwrap_or(rest.len())];
        self.at += word.len();
        match word {
            "true" => Value::Bool(true),
            "false" => Value::Bool(false),
            _ => word.parse().map_or(Value::Null, Value::Float),
        }
    }
}
