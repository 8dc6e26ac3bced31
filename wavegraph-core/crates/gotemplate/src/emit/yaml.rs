//! Helm's `toYaml` and `toYamlPretty`.
//!
//! Follows Helm's `pkg/engine/funcs.go` and go-yaml's `emitterc.go`.

use super::scalar::{self, Style};
use crate::format;
use crate::text::{Origin, Output, Text};
use crate::value::{Data, Dict, Value};

pub fn to_yaml(value: &Value) -> Text {
    Writer {
        output: Output::default(),
        column: 0,
        pretty: false,
    }
    .document(value)
}

/// Lists are indented, and long lines are not folded.
pub(crate) fn to_pretty_yaml(value: &Value) -> Text {
    Writer {
        output: Output::default(),
        column: 0,
        pretty: true,
    }
    .document(value)
}

struct Writer {
    output: Output,
    column: usize,
    pretty: bool,
}

impl Writer {
    fn document(mut self, value: &Value) -> Text {
        let value = value.plain();
        self.value(&value, if value.is_collection() { 0 } else { 2 });
        // Helm drops the last line feed, even that of a block scalar.
        let length = self.output.as_str().strip_suffix('\n').map(str::len);
        let text = self.output.finish();
        length.map_or(text.clone(), |length| text.slice(0..length))
    }

    fn put(&mut self, string: &str) {
        self.output.push(string);
        self.column += string.chars().count();
    }

    fn line_feed(&mut self) {
        self.output.push("\n");
        self.column = 0;
    }

    fn start_line(&mut self, indent: usize) {
        if self.column > 0 {
            self.line_feed();
        }
        (0..indent).for_each(|_| self.output.push(" "));
        self.column = indent;
    }

    /// Writes from the current column; further lines start at `indent`.
    fn value(&mut self, value: &Value, indent: usize) {
        let start = self.output.len();
        match &value.data {
            Data::Object(object) => return self.value(&object.plain(), indent),
            Data::Dict(dict) if dict.len() > 0 => return self.mapping(dict, indent),
            Data::List(_) if value.is_true() => {
                return self.sequence(value.as_list().unwrap_or_default(), indent);
            }
            Data::Dict(_) => self.put("{}"),
            Data::List(_) => self.put("[]"),
            Data::Nil => self.put("null"),
            Data::Str(text) => self.string(text.as_str(), Some(indent)),
            Data::Float(number)
                if number.fract() == 0.0 && number.abs() < 1.8e19 && !self.pretty =>
            {
                self.put(&number.to_string())
            }
            Data::Float(number) => self.put(&format::shortest(*number)),
            Data::Bool(_) | Data::Int(_) | Data::Long(_) => self.put(&value.to_string()),
        }
        self.output.mark_since(start, value.origin);
    }

    fn sequence(&mut self, items: &[Value], indent: usize) {
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                self.start_line(indent);
            }
            self.put("- ");
            self.value(item, indent + 2);
        }
    }

    fn mapping(&mut self, dict: &Dict, indent: usize) {
        let entries = dict.entries();
        let mut entries: Vec<_> = entries.iter().collect();
        entries.sort_by(|a, b| scalar::key_order(a.0, b.0));
        for (index, (key, item)) in entries.into_iter().enumerate() {
            if index > 0 {
                self.start_line(indent);
            }
            let start = self.output.len();
            let item = item.plain();
            self.string(key, None);
            self.output
                .mark_since(start, Origin::cause(item.origin.span));
            self.put(":");
            if item.is_collection() && item.is_true() {
                let indent = if item.as_list().is_some() && !self.pretty {
                    indent
                } else {
                    indent + 2
                };
                self.start_line(indent);
                self.value(&item, indent);
            } else {
                self.put(" ");
                self.value(&item, indent + 2);
            }
        }
    }

    /// A key has no `indent`, and stays on one line.
    fn string(&mut self, string: &str, indent: Option<usize>) {
        let fold_to = indent.filter(|_| !self.pretty);
        match (scalar::style(string), indent) {
            (Style::Literal, Some(indent)) => self.literal(string, indent),
            (Style::Plain, _) => self.folded(string, fold_to, false),
            (Style::Single, _) => {
                self.put("'");
                self.folded(&string.replace('\'', "''"), fold_to, false);
                self.put("'");
            }
            (Style::Double | Style::Literal, _) => {
                self.put("\"");
                self.folded(&escaped(string), fold_to, true);
                self.put("\"");
            }
        }
    }

    /// Past the line's width, a space becomes a line break.
    fn folded(&mut self, string: &str, indent: Option<usize>, can_escape: bool) {
        const WIDTH: usize = 80;
        let bytes = string.as_bytes();
        let mut written = 0;
        for at in memchr::memchr_iter(b' ', bytes) {
            self.put(&string[written..at]);
            written = at + 1;
            let next_is_space = bytes.get(at + 1) == Some(&b' ');
            let can_break = at > 0
                && bytes[at - 1] != b' '
                && written < bytes.len()
                && (can_escape || !next_is_space);
            match indent {
                Some(indent) if can_break && self.column > WIDTH => {
                    self.start_line(indent);
                    self.put(if next_is_space { "\\" } else { "" });
                }
                _ => self.put(" "),
            }
        }
        self.put(&string[written..]);
    }

    fn literal(&mut self, string: &str, indent: usize) {
        self.put(if string.starts_with([' ', '\n']) {
            "|2"
        } else {
            "|"
        });
        if !string.ends_with('\n') {
            self.put("-");
        } else if string == "\n" || string.ends_with("\n\n") {
            self.put("+");
        }
        for line in string.split('\n') {
            self.line_feed();
            if !line.is_empty() {
                self.start_line(indent);
                self.put(line);
            }
        }
    }
}

fn escaped(string: &str) -> String {
    let mut out = String::with_capacity(string.len());
    for letter in string.chars() {
        match (letter, letter as u32) {
            ('"' | '\\', _) => out.extend(['\\', letter]),
            ('\x07'..='\r', code) => out.extend(['\\', char::from(b"abtnvfr"[code as usize - 7])]),
            _ if scalar::is_printable(letter) => out.push(letter),
            ('\0', _) => out.push_str("\\0"),
            ('\x1b', _) => out.push_str("\\e"),
            (_, code @ ..=0xff) => out.push_str(&format!("\\x{code:02X}")),
            (_, code @ ..=0xffff) => out.push_str(&format!("\\u{code:04X}")),
            (_, code) => out.push_str(&format!("\\U{code:08X}")),
        }
    }
    out
}
