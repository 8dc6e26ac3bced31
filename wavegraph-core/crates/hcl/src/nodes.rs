//! Between Terraform's values and YAML. A placeholder stands for each unknown part of a text.

use std::borrow::Cow;
use std::fmt::Write;
use std::ops::Range;

use wavegraph_source::yaml::{self, Parsed};
use wavegraph_source::{self as source, Node, Sources, Span};

use super::operators::concatenate;
use super::{Sketch, Value};

/// How a placeholder starts. With its number it is a DNS label, an identifier and a plain scalar.
pub(super) const HOLE: &str = "not-yet-known-";

/// What stands for an unknown part of a text in YAML nodes. Linking treats it as unknown.
pub const UNKNOWN_TEXT: &str = "${unknown?}";

/// How far ahead a line of a template is looked for in its source.
const LINE_SEARCH: usize = 2_000;

/// `text`, with a placeholder for each unknown part. Those parts are added to `holes`.
pub(super) fn with_holes<'a>(text: &'a Value, holes: &mut Vec<Value>) -> Cow<'a, str> {
    text.to_text().unwrap_or_else(|| {
        let pieces = match text.as_unknown().map(|unknown| &unknown.sketch) {
            Some(Sketch::Text(pieces)) => pieces,
            _ => std::slice::from_ref(text),
        };
        let mut joined = String::new();
        for piece in pieces {
            if let Some(known) = piece.likeness().as_str() {
                joined.push_str(known);
            } else {
                let _infallible = write!(joined, "{HOLE}{}x", holes.len());
                holes.push(piece.clone());
            }
        }
        joined.into()
    })
}

/// The reverse of `with_holes`.
pub(super) fn fill_holes(text: &str, span: Span, holes: &[Value]) -> Value {
    if holes.is_empty() || !text.contains(HOLE) {
        return Value::Text(text.into(), span);
    }
    let mut chunks = text.split(HOLE);
    let mut pieces: Vec<Value> = chunks.next().map(Value::text).into_iter().collect();
    for chunk in chunks {
        let (number, rest) = chunk.split_once('x').unwrap_or(("", chunk));
        let hole = number
            .parse()
            .ok()
            .and_then(|index: usize| holes.get(index));
        pieces.extend([
            hole.cloned().unwrap_or_else(Value::opaque),
            Value::text(rest),
        ]);
    }
    concatenate(&pieces, span).unwrap_or_else(|_| Value::opaque())
}

pub fn from_node(node: &Node, holes: &[Value]) -> Value {
    match &node.value {
        source::Value::Null => Value::Null,
        source::Value::Bool(flag) => Value::Bool(*flag),
        source::Value::Int(number) => Value::Number(*number as f64),
        source::Value::Float(number) => Value::Number(*number),
        source::Value::Str(text) => fill_holes(text, node.span, holes),
        source::Value::Seq(items) => Value::list(items.iter().map(|item| from_node(item, holes))),
        source::Value::Map(entries) => Value::object(
            entries
                .iter()
                .map(|entry| (entry.key.clone(), from_node(&entry.value, holes))),
        ),
    }
}

/// `value` as YAML, with placeholders in what is unknown. `span` stands in where no text shows a part.
pub fn to_node(value: &Value, span: Span) -> Node {
    let value = value.likeness();
    let span = value.span().or(span);
    match value {
        Value::Null => Node::new(source::Value::Null, span),
        Value::Bool(flag) => Node::new(source::Value::Bool(*flag), span),
        Value::Number(number) if number.fract() == 0.0 => {
            Node::new(source::Value::Int(*number as i64), span)
        }
        Value::Number(number) => Node::new(source::Value::Float(*number), span),
        Value::Text(text, _) => Node::string(text.clone(), span),
        Value::List(items, _) | Value::Set(items, _) => {
            Node::sequence(items.iter().map(|item| to_node(item, span)), span)
        }
        Value::Object(..) => Node::mapping(
            value
                .entries()
                .iter()
                .map(|(key, inner)| (key.clone(), to_node(inner, span))),
            span,
        ),
        Value::Unknown(..) => Node::string(marked(&with_holes(value, &mut Vec::new())), span),
    }
}

/// `text` with `UNKNOWN_TEXT` for each placeholder.
fn marked(text: &str) -> String {
    let mut chunks = text.split(HOLE);
    let first = chunks.next().unwrap_or_default().to_owned();
    chunks.fold(first, |text, chunk| {
        text + UNKNOWN_TEXT + chunk.split_once('x').map_or(chunk, |(_, rest)| rest)
    })
}

fn mark_all(node: &mut Node) {
    if node.str().contains(HOLE) {
        node.value = source::Value::Str(marked(node.str()).into());
    }
    node.items_mut().into_iter().flatten().for_each(mark_all);
    node.entries_mut()
        .into_iter()
        .flatten()
        .for_each(|entry| mark_all(&mut entry.value));
}

/// The YAML documents in `text`, or `None` if too little of it is known.
pub fn documents(sources: &Sources, text: &Value, span: Span) -> Option<Parsed> {
    match text.as_unknown().map(|unknown| &unknown.sketch) {
        Some(Sketch::Encoded(value)) => Some(Parsed {
            documents: vec![to_node(value, span)],
            ..Parsed::default()
        }),
        None => Some(parse(sources, text, span, &mut Vec::new())),
        Some(Sketch::Text(_)) => {
            let mut parsed = parse(sources, text, span, &mut Vec::new());
            parsed.documents.iter_mut().for_each(mark_all);
            Some(parsed)
        }
        Some(_) => None,
    }
}

/// Parses text as YAML whose nodes point at the lines that they were written on.
pub(super) fn parse(
    sources: &Sources,
    text: &Value,
    fallback: Span,
    holes: &mut Vec<Value>,
) -> Parsed {
    let span = text.span().or(fallback);
    let text = with_holes(text, holes);
    let file = sources.file_of(span);
    if let Some(file) = file.as_ref().filter(|file| file.text == text) {
        return file.yaml().clone();
    }
    let written = file
        .as_ref()
        .and_then(|file| file.text.get(span.range()))
        .unwrap_or_default();
    let lines = written_lines(&text, written);
    yaml::parse_computed(&text, |range| {
        let line = lines
            .partition_point(|(start, _)| *start <= range.start)
            .checked_sub(1);
        let offset = span.start as usize;
        let within =
            |line: &Range<usize>| Span::new(span.file, offset + line.start..offset + line.end);
        (line.map_or(span, |line| within(&lines[line].1)), false)
    })
}

/// For each line of `text` whose key is found in `written`: its start, and that line of `written`.
fn written_lines(text: &str, written: &str) -> Vec<(usize, Range<usize>)> {
    let mut start = 0;
    let mut cursor = 0;
    let mut lines = Vec::new();
    for line in text.split_inclusive('\n') {
        let key = line.trim().split_inclusive(':').next().unwrap_or_default();
        let window = &written[cursor..written.floor_char_boundary(cursor + LINE_SEARCH)];
        if let Some(distance) = window.find(key).filter(|_| !key.is_empty()) {
            let length = window[distance..].lines().next().map_or(0, str::len);
            lines.push((start, cursor + distance..cursor + distance + length));
            cursor += distance + length;
        }
        start += line.len();
    }
    lines
}
