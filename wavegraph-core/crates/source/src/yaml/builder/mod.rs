//! Builds nodes from what a parser finds, resolving aliases and merge keys within the limits.

mod mapping;

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::dialects::Oddity;
use super::fault::{Result, Stop, limit, syntax};
use super::scalar::tagged;
use super::stream::Origin;
use super::{Parsed, YamlError, YamlErrorKind, plain_value};
use crate::{Form, Node, Span, Value, limits};

pub(super) type Locate<'a> = &'a dyn Fn(Range<usize>) -> (Span, bool);

/// What may stand before a value.
#[derive(Default)]
pub(super) struct Properties {
    pub(super) anchor: Option<SmolStr>,
    pub(super) tag: Option<SmolStr>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Collection {
    Mapping,
    Sequence,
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
    collection: Collection,
    form: Form,
    anchor: Option<SmolStr>,
    range: Range<usize>,
    /// Where its children start in `Builder::children`.
    first_child: usize,
    size: u64,
    depth: u32,
}

pub(super) struct Builder<'a> {
    pub(super) text: &'a str,
    pub(super) parsed: Parsed,
    origin: Origin,
    locate: Locate<'a>,
    open: Vec<OpenCollection>,
    /// The children of all open collections; a mapping's keys and values alternate.
    children: Vec<Node>,
    /// `None` while the anchored collection is open.
    anchors: FxHashMap<SmolStr, Option<Built>>,
    oddities: Vec<Oddity>,
    written_values: u64,
    copied_values: u64,
}

impl<'a> Builder<'a> {
    pub(super) fn new(text: &'a str, origin: Origin, locate: Locate<'a>) -> Builder<'a> {
        let mut builder = Builder {
            text,
            parsed: Parsed::default(),
            origin,
            locate,
            open: Vec::new(),
            children: Vec::new(),
            anchors: FxHashMap::default(),
            oddities: Vec::new(),
            written_values: 0,
            copied_values: 0,
        };
        if origin == Origin::DamagedFile
            && let Some(offset) = text.find(char::REPLACEMENT_CHARACTER)
        {
            builder.object_at(Oddity::NotUtf8, offset);
        }
        builder
    }

    pub(super) fn start_document(&mut self) {
        self.open.clear();
        self.children.clear();
        self.anchors = FxHashMap::default();
    }

    /// The rest of the line at `offset`, or the end of the last line if the text ends there.
    fn line_from(&self, offset: usize) -> Span {
        let mut start = self.text.floor_char_boundary(offset);
        if start == self.text.len() {
            start = self.text.trim_end().len();
        }
        let length = self.text[start..].find(['\r', '\n']);
        (self.locate)(start..length.map_or(self.text.len(), |length| start + length)).0
    }

    /// Records the first fault that left something unread.
    pub(super) fn give_up(&mut self, stop: Stop) {
        let earlier = self.parsed.error.as_ref();
        if earlier.is_none_or(|error| error.kind == YamlErrorKind::Dialect) {
            self.parsed.error = Some(YamlError {
                span: self.line_from(stop.offset),
                message: stop.message,
                kind: stop.kind,
            });
        }
    }

    pub(super) fn drop_from(&mut self, offset: usize) {
        if self.parsed.dropped.is_none() {
            self.parsed.dropped = Some(self.line_from(offset));
        }
    }

    pub(super) fn object_at(&mut self, oddity: Oddity, offset: usize) {
        if self.oddities.contains(&oddity) {
            return;
        }
        self.oddities.push(oddity);
        let error = YamlError {
            message: oddity.message().into(),
            span: self.line_from(offset),
            kind: YamlErrorKind::Dialect,
        };
        match oddity.refused_by() {
            Some(readers) => self.parsed.objections.add(readers, &error),
            None => drop(self.parsed.error.get_or_insert(error)),
        }
    }

    /// A value that was left out.
    pub(super) fn null(&mut self, offset: usize) -> Result<()> {
        self.scalar("", Form::Plain, Properties::default(), offset..offset)
    }

    pub(super) fn scalar(
        &mut self,
        text: &str,
        form: Form,
        properties: Properties,
        range: Range<usize>,
    ) -> Result<()> {
        /// So much text counts as one more value when an alias copies it.
        const BYTES_PER_VALUE: u64 = 64;
        self.count_written(range.start)?;
        let (value, form) = match properties.tag {
            None if form == Form::Plain => (plain_value(text), form),
            None => (Value::Str(text.into()), form),
            Some(tag) => tagged(&tag, text, form).unwrap_or_else(|| {
                self.object_at(Oddity::WrongTag, range.start);
                (Value::Str(text.into()), form)
            }),
        };
        if matches!(value, Value::Float(number) if !number.is_finite()) {
            self.object_at(Oddity::NotFinite, range.start);
        }
        let (span, exact) = (self.locate)(range.clone());
        let node = Node {
            value,
            span,
            form,
            shared: !exact,
        };
        let built = Built {
            node,
            range,
            size: 1 + text.len() as u64 / BYTES_PER_VALUE,
            depth: 0,
        };
        self.finish(built, properties.anchor);
        Ok(())
    }

    pub(super) fn alias(&mut self, name: &str, range: Range<usize>) -> Result<()> {
        let anchored = match self.anchors.get(name) {
            Some(Some(anchored)) => anchored.clone(),
            Some(None) => {
                return Err(syntax(
                    range.start,
                    "an alias refers to the value that holds it",
                ));
            }
            None => {
                return Err(syntax(
                    range.start,
                    "no anchor above, in this document, has this name; a value that starts with `*` needs quotes",
                ));
            }
        };
        self.check_depth(anchored.depth, range.start)?;
        self.count_copied(anchored.size, range.start)?;
        if anchored.node.is_sequence() && self.is_merging() {
            self.object_at(Oddity::MergeOfNoMapping, range.start);
        }
        self.finish(Built { range, ..anchored }, None);
        Ok(())
    }

    fn check_depth(&self, more: u32, offset: usize) -> Result<()> {
        if self.open.len() as u32 + more <= limits::NESTING {
            return Ok(());
        }
        let message = format!("it nests deeper than {} levels, the limit", limits::NESTING);
        Err(limit(offset, message))
    }

    fn count_written(&mut self, offset: usize) -> Result<()> {
        self.written_values += 1;
        if self.written_values <= limits::YAML_VALUES {
            return Ok(());
        }
        let message = format!(
            "it holds more than {} values, the limit",
            limits::YAML_VALUES
        );
        Err(limit(offset, message))
    }

    fn count_copied(&mut self, values: u64, offset: usize) -> Result<()> {
        self.copied_values += values;
        if self.copied_values <= limits::YAML_COPIES {
            return Ok(());
        }
        let message = format!(
            "its aliases and merge keys copy more than {} values, the limit",
            limits::YAML_COPIES
        );
        Err(limit(offset, message))
    }

    pub(super) fn open(
        &mut self,
        collection: Collection,
        form: Form,
        properties: Properties,
        start: usize,
    ) -> Result<()> {
        self.check_depth(1, start)?;
        self.count_written(start)?;
        if let Some(anchor) = &properties.anchor {
            self.anchors.insert(anchor.clone(), None);
        }
        self.open.push(OpenCollection {
            collection,
            form,
            anchor: properties.anchor,
            range: start..start,
            first_child: self.children.len(),
            size: 1,
            depth: 1,
        });
        Ok(())
    }

    /// Ends the innermost collection: after its closing bracket, or else with its last child.
    pub(super) fn close(&mut self, end: Option<usize>) -> Result<()> {
        let Some(open) = self.open.pop() else {
            return Ok(());
        };
        let range = open.range.start..end.unwrap_or(open.range.end);
        let value = match open.collection {
            Collection::Mapping => {
                Value::Map(Arc::new(self.entries(open.first_child, range.start)?))
            }
            Collection::Sequence => {
                Value::Seq(Arc::new(self.children.drain(open.first_child..).collect()))
            }
        };
        let (span, exact) = (self.locate)(range.clone());
        let node = Node {
            value,
            span,
            form: if exact { open.form } else { Form::Synthetic },
            shared: false,
        };
        let built = Built {
            node,
            range,
            size: open.size,
            depth: open.depth,
        };
        self.finish(built, open.anchor);
        Ok(())
    }

    fn finish(&mut self, mut built: Built, anchor: Option<SmolStr>) {
        if let Some(oddity) = self.oddity_of(&built.node) {
            self.object_at(oddity, built.range.start);
        }
        if let Some(anchor) = anchor {
            built.node.shared = true;
            let known = self.anchors.entry(anchor).or_default();
            // An anchor of the same name inside a collection comes later in the text, and so stands.
            if known.is_none() || built.depth == 0 {
                *known = Some(built.clone());
            }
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
