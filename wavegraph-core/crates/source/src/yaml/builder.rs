//! Builds nodes from parser events, resolving aliases and merge keys within the limits.

use std::ops::Range;
use std::sync::Arc;

use granit_parser::{ErrorKind, Event, Options, Parser, ScalarStyle, StructureStyle};
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::{Parsed, YamlError, plain_value};
use crate::{Entry, Form, Node, Span, Value, limits};

type Locate<'a> = &'a dyn Fn(Range<usize>) -> (Span, bool);

/// A fault at a byte offset. Reading resumes at the next document, unless a limit was passed.
struct Stop {
    message: String,
    offset: usize,
    resumable: bool,
}

/// A finished value, with what it would cost to expand.
#[derive(Clone)]
struct Built {
    node: Node,
    range: Range<usize>,
    size: u64,
    depth: u32,
}

struct OpenCollection {
    is_mapping: bool,
    form: Form,
    anchor: usize,
    range: Range<usize>,
    /// Where its children start in `Builder::children`.
    first_child: usize,
    size: u64,
    depth: u32,
}

struct Builder<'a> {
    locate: Locate<'a>,
    parsed: Parsed,
    open: Vec<OpenCollection>,
    /// The children of all open collections; a mapping's keys and values alternate.
    children: Vec<Node>,
    anchors: FxHashMap<usize, Built>,
    values_so_far: u64,
}

pub(super) fn build(text: &str, locate: Locate<'_>) -> Parsed {
    let mut builder = Builder {
        locate,
        parsed: Parsed::default(),
        open: Vec::new(),
        children: Vec::new(),
        anchors: FxHashMap::default(),
        values_so_far: 0,
    };
    let mut start = 0;
    while let Err(stop) = builder.read(text, start) {
        let offset = text.floor_char_boundary(stop.offset.max(start));
        let line_end = text[offset..]
            .find(['\r', '\n'])
            .map_or(text.len(), |end| offset + end);
        let shown = offset.min(text.trim_end().len());
        let error = YamlError {
            message: stop.message,
            span: locate(shown..line_end).0,
        };
        builder.parsed.error.get_or_insert(error);
        match text[offset..].find("\n---") {
            Some(next) if stop.resumable => start = offset + next + 1,
            _ => break,
        }
        builder.open.clear();
        builder.children.clear();
        builder.anchors.clear();
    }
    builder.parsed
}

impl Builder<'_> {
    fn read(&mut self, text: &str, base: usize) -> Result<(), Stop> {
        let mut options = Options::default();
        options.set_emit_comments(false);
        options.block_scalar_eof_without_line_feed = true;
        let mut parser = Parser::new_from_str_with_options(&text[base..], options);
        while let Some(next) = parser.next_event() {
            let (event, span) = next.map_err(|error| Stop {
                message: match error.kind() {
                    ErrorKind::RecursionLimitExceeded => {
                        format!("it nests deeper than {} levels, the limit", limits::NESTING)
                    }
                    _ => error.info().to_string(),
                },
                offset: base + error.marker().byte_offset().unwrap_or_default(),
                resumable: true,
            })?;
            let range = span
                .byte_range()
                .map_or(base..base, |range| base + range.start..base + range.end);
            match event {
                Event::Scalar {
                    value,
                    style,
                    anchor_id,
                    tag,
                    ..
                } => {
                    let is_string =
                        tag.is_some_and(|tag| matches!(tag.core_suffix(), Some("str" | "binary")));
                    self.scalar(&value, style, is_string, anchor_id, range)?;
                }
                Event::SequenceStart {
                    style, anchor_id, ..
                } => self.start(false, style, anchor_id, range),
                Event::MappingStart {
                    style, anchor_id, ..
                } => self.start(true, style, anchor_id, range),
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => self.end(range)?,
                Event::Alias { anchor_id, .. } => self.alias(anchor_id, range)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn scalar(
        &mut self,
        text: &str,
        style: ScalarStyle,
        is_string: bool,
        anchor: usize,
        range: Range<usize>,
    ) -> Result<(), Stop> {
        let form = match style {
            ScalarStyle::Plain { .. } if !is_string => Form::Plain,
            ScalarStyle::Literal { .. } => Form::Literal,
            ScalarStyle::Folded { .. } => Form::Folded,
            _ => Form::Quoted,
        };
        let value = if form == Form::Plain {
            plain_value(text)
        } else {
            Value::Str(text.into())
        };
        let (span, exact) = (self.locate)(range.clone());
        self.spend(1, range.start)?;
        self.finish(
            Built {
                node: Node {
                    value,
                    span,
                    form,
                    shared: !exact,
                },
                range,
                size: 1,
                depth: 0,
            },
            anchor,
        );
        Ok(())
    }

    fn alias(&mut self, anchor: usize, range: Range<usize>) -> Result<(), Stop> {
        let refuse = |message| Stop {
            message,
            offset: range.start,
            resumable: false,
        };
        let Some(anchored) = self.anchors.get(&anchor).cloned() else {
            return Err(refuse("an alias refers to the value that holds it".into()));
        };
        if anchored.depth + self.open.len() as u32 > limits::NESTING {
            return Err(refuse(format!(
                "aliases nest deeper than {} levels, the limit",
                limits::NESTING
            )));
        }
        self.spend(anchored.size, range.start)?;
        self.finish(Built { range, ..anchored }, 0);
        Ok(())
    }

    fn spend(&mut self, values: u64, offset: usize) -> Result<(), Stop> {
        self.values_so_far += values;
        if self.values_so_far <= limits::YAML_VALUES {
            return Ok(());
        }
        let message = format!(
            "it expands to more than {} values, the limit",
            limits::YAML_VALUES
        );
        Err(Stop {
            message,
            offset,
            resumable: false,
        })
    }

    fn start(
        &mut self,
        is_mapping: bool,
        style: StructureStyle,
        anchor: usize,
        range: Range<usize>,
    ) {
        let form = if matches!(style, StructureStyle::Flow) {
            Form::Flow
        } else {
            Form::Block
        };
        let first_child = self.children.len();
        self.open.push(OpenCollection {
            is_mapping,
            form,
            anchor,
            range,
            first_child,
            size: 1,
            depth: 1,
        });
    }

    fn end(&mut self, closing: Range<usize>) -> Result<(), Stop> {
        let Some(mut open) = self.open.pop() else {
            return Ok(());
        };
        // A block's closing event lies past any comments, so its last child marks its end.
        if open.form == Form::Flow {
            open.range.end = open.range.end.max(closing.end);
        }
        let value = if open.is_mapping {
            Value::Map(Arc::new(self.entries(open.first_child)))
        } else {
            Value::Seq(Arc::new(self.children.split_off(open.first_child)))
        };
        let (span, exact) = (self.locate)(open.range.clone());
        let node = Node {
            value,
            span,
            form: if exact { open.form } else { Form::Synthetic },
            shared: false,
        };
        self.spend(1, open.range.start)?;
        self.finish(
            Built {
                node,
                range: open.range,
                size: open.size,
                depth: open.depth,
            },
            open.anchor,
        );
        Ok(())
    }

    fn entries(&mut self, first_child: usize) -> Vec<Entry> {
        /// Below this, searching the entries is quicker than hashing their keys.
        const FEW: usize = 24;
        let count = (self.children.len() - first_child) / 2;
        let mut entries: Vec<Entry> = Vec::with_capacity(count);
        let mut positions = FxHashMap::default();
        let mut merged = Vec::new();
        let mut children = self.children.drain(first_child..);
        while let (Some(key), Some(value)) = (children.next(), children.next()) {
            let name = match key.value {
                Value::Str(name) if name == "<<" && key.form == Form::Plain => {
                    merged.push(value);
                    continue;
                }
                Value::Str(name) => name,
                _ => key
                    .text()
                    .map_or(SmolStr::new_static("null"), SmolStr::from),
            };
            let earlier = if count < FEW {
                entries.iter().position(|entry| entry.key == name)
            } else {
                Some(*positions.entry(name.clone()).or_insert(entries.len()))
                    .filter(|&at| at < entries.len())
            };
            let entry = Entry {
                key: name,
                key_start: key.span.start,
                value,
            };
            if let Some(earlier) = earlier {
                self.parsed.duplicate_keys.push(key.span);
                entries[earlier] = entry;
            } else {
                entries.push(entry);
            }
        }
        if !merged.is_empty() {
            merge_into(&mut entries, &merged);
        }
        entries
    }

    fn finish(&mut self, mut built: Built, anchor: usize) {
        if anchor != 0 {
            built.node.shared = true;
            self.anchors.insert(anchor, built.clone());
        }
        match self.open.last_mut() {
            Some(holder) => {
                holder.size += built.size;
                holder.depth = holder.depth.max(built.depth + 1);
                if !built.range.is_empty() {
                    holder.range.end = holder.range.end.max(built.range.end);
                }
                self.children.push(built.node);
            }
            None if built.node.is_null() => {}
            None => self.parsed.documents.push(built.node),
        }
    }
}

/// Adds what `<<` brings: a mapping's own keys win, and then earlier sources.
fn merge_into(entries: &mut Vec<Entry>, merged: &[Node]) {
    let mut taken: FxHashSet<SmolStr> = entries.iter().map(|entry| entry.key.clone()).collect();
    let sources = merged.iter().flat_map(|node| {
        if node.is_sequence() {
            node.items()
        } else {
            std::slice::from_ref(node)
        }
    });
    for entry in sources.flat_map(Node::entries) {
        if taken.insert(entry.key.clone()) {
            entries.push(Entry {
                value: Node {
                    shared: true,
                    ..entry.value.clone()
                },
                ..entry.clone()
            });
        }
    }
}
