//! YAML values that remember the text that set them. Clones share until one is changed.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Serialize, Serializer};
use smol_str::SmolStr;

use super::Span;

/// How a value was written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    Plain,
    Quoted,
    /// A `|` scalar. Its span covers the content, not the header.
    Literal,
    /// A `>` scalar. Its span covers the content, not the header.
    Folded,
    Block,
    Flow,
    /// Computed: the span shows the cause, and the text there must not be edited as this value.
    #[default]
    Synthetic,
}

#[derive(Clone, Debug, Default)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Str(SmolStr),
    Seq(Arc<Vec<Node>>),
    Map(Arc<Vec<Entry>>),
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: SmolStr,
    /// Where the key starts, in the file that the mapping was parsed from.
    pub key_start: u32,
    pub value: Node,
}

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub value: Value,
    pub span: Span,
    pub form: Form,
    /// Anchored, aliased or merged in: editing its text would change other places too.
    pub shared: bool,
}

static ABSENT: Node = Node {
    value: Value::Null,
    span: Span::NONE,
    form: Form::Synthetic,
    shared: false,
};

impl Node {
    /// A computed value, caused by the text at `span`.
    pub fn new(value: Value, span: Span) -> Node {
        Node {
            value,
            span,
            form: Form::Synthetic,
            shared: false,
        }
    }

    pub fn string(text: impl Into<SmolStr>, span: Span) -> Node {
        Node::new(Value::Str(text.into()), span)
    }

    pub fn sequence(items: impl IntoIterator<Item = Node>, span: Span) -> Node {
        Node::new(Value::Seq(Arc::new(items.into_iter().collect())), span)
    }

    pub fn mapping<K: Into<SmolStr>>(
        pairs: impl IntoIterator<Item = (K, Node)>,
        span: Span,
    ) -> Node {
        let entry = |(key, value): (K, Node)| Entry {
            key: key.into(),
            key_start: value.span.start,
            value,
        };
        Node::new(
            Value::Map(Arc::new(pairs.into_iter().map(entry).collect())),
            span,
        )
    }

    pub fn from_json(json: &serde_json::Value, span: Span) -> Node {
        use serde_json::Value as Json;
        match json {
            Json::Null => Node::new(Value::Null, span),
            Json::Bool(flag) => Node::new(Value::Bool(*flag), span),
            Json::Number(number) => {
                let inexact = || Value::Float(number.as_f64().unwrap_or_default());
                Node::new(number.as_i64().map_or_else(inexact, Value::Int), span)
            }
            Json::String(text) => Node::string(text, span),
            Json::Array(items) => {
                Node::sequence(items.iter().map(|item| Node::from_json(item, span)), span)
            }
            Json::Object(pairs) => Node::mapping(
                pairs
                    .iter()
                    .map(|(key, item)| (key, Node::from_json(item, span))),
                span,
            ),
        }
    }

    /// The value of `key`, even an explicit null.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries()
            .iter()
            .find(|entry| entry.key == key)
            .map(|entry| &entry.value)
    }

    /// The value of `key`, or a null without a span.
    pub fn field(&self, key: &str) -> &Node {
        self.get(key).unwrap_or(&ABSENT)
    }

    /// The value at a dotted path of keys, or a null without a span.
    pub fn at(&self, dotted: &str) -> &Node {
        dotted.split('.').fold(self, Node::field)
    }

    /// A mapping's entries. Anything else has none.
    pub fn entries(&self) -> &[Entry] {
        if let Value::Map(entries) = &self.value {
            entries
        } else {
            &[]
        }
    }

    /// A sequence's items. Anything else has none.
    pub fn items(&self) -> &[Node] {
        if let Value::Seq(items) = &self.value {
            items
        } else {
            &[]
        }
    }

    /// A sequence's items, or a mapping's values.
    pub fn children(&self) -> impl Iterator<Item = &Node> {
        self.items()
            .iter()
            .chain(self.entries().iter().map(|entry| &entry.value))
    }

    /// Each string that is not empty, at any depth and in no set order. Keys are left out.
    pub fn strings_within(&self) -> Vec<&str> {
        let mut strings = Vec::new();
        let mut pending = vec![self];
        while let Some(node) = pending.pop() {
            strings.extend(node.non_empty());
            pending.extend(node.children());
        }
        strings
    }

    /// The strings among a sequence's items.
    pub fn strings(&self) -> impl Iterator<Item = &str> {
        self.items().iter().filter_map(Node::as_str)
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    pub fn is_mapping(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    pub fn is_sequence(&self) -> bool {
        matches!(self.value, Value::Seq(_))
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Value::Str(text) = &self.value {
            Some(text)
        } else {
            None
        }
    }

    /// The string, or `""` for anything else, as Go reads an unset field.
    pub fn str(&self) -> &str {
        self.as_str().unwrap_or_default()
    }

    /// The string, unless it is empty.
    pub fn non_empty(&self) -> Option<&str> {
        self.as_str().filter(|text| !text.is_empty())
    }

    /// A boolean as Kubernetes reads it, where a plain `yes` or `off` is one too.
    pub fn as_bool(&self) -> Option<bool> {
        match &self.value {
            Value::Bool(flag) => Some(*flag),
            Value::Str(text) if self.form == Form::Plain => match text.as_str() {
                "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => Some(true),
                "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => Some(false),
                _ => None,
            },
            _ => None,
        }
    }

    pub fn is_true(&self) -> bool {
        self.as_bool() == Some(true)
    }

    pub fn as_int(&self) -> Option<i64> {
        if let Value::Int(number) = self.value {
            Some(number)
        } else {
            None
        }
    }

    /// Any scalar but null, as text.
    pub fn text(&self) -> Option<Cow<'_, str>> {
        match &self.value {
            Value::Str(text) => Some(Cow::Borrowed(text)),
            Value::Bool(flag) => Some(flag.to_string().into()),
            Value::Int(number) => Some(number.to_string().into()),
            Value::Float(number) => Some(number.to_string().into()),
            Value::Null | Value::Seq(_) | Value::Map(_) => None,
        }
    }

    pub fn entries_mut(&mut self) -> Option<&mut Vec<Entry>> {
        if let Value::Map(entries) = &mut self.value {
            Some(Arc::make_mut(entries))
        } else {
            None
        }
    }

    pub fn items_mut(&mut self) -> Option<&mut Vec<Node>> {
        if let Value::Seq(items) = &mut self.value {
            Some(Arc::make_mut(items))
        } else {
            None
        }
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Node> {
        let index = self.entries().iter().position(|entry| entry.key == key)?;
        Some(&mut self.entries_mut()?[index].value)
    }

    /// The value of `key`, added as null if absent. Anything but a mapping becomes one first.
    pub fn slot(&mut self, key: &str) -> &mut Node {
        let span = self.span;
        match self.value {
            Value::Map(ref mut entries) => {
                let entries = Arc::make_mut(entries);
                let index = entries
                    .iter()
                    .position(|entry| entry.key == key)
                    .unwrap_or_else(|| {
                        entries.push(Entry {
                            key: key.into(),
                            key_start: span.start,
                            value: Node::new(Value::Null, span),
                        });
                        entries.len() - 1
                    });
                &mut entries[index].value
            }
            _ => {
                *self = Node::new(Value::Map(Arc::default()), span);
                self.slot(key)
            }
        }
    }

    pub fn set(&mut self, key: &str, value: Node) {
        *self.slot(key) = value;
    }

    pub fn remove(&mut self, key: &str) -> Option<Node> {
        let index = self.entries().iter().position(|entry| entry.key == key)?;
        Some(self.entries_mut()?.remove(index).value)
    }

    /// Lays `over` on top: mappings merge key by key, and anything else replaces.
    pub fn merge(&mut self, over: &Node) {
        if self.is_mapping() && over.is_mapping() {
            for entry in over.entries() {
                self.slot(&entry.key).merge(&entry.value);
            }
        } else {
            *self = over.clone();
        }
    }
}

/// Equal as data: spans, forms and the order of keys do not count.
impl PartialEq for Node {
    fn eq(&self, other: &Node) -> bool {
        match (&self.value, &other.value) {
            (Value::Null, Value::Null) => true,
            (Value::Bool(a), Value::Bool(b)) => a == b,
            (Value::Int(a), Value::Int(b)) => a == b,
            (Value::Float(a), Value::Float(b)) => a.total_cmp(b).is_eq(),
            (Value::Str(a), Value::Str(b)) => a == b,
            (Value::Seq(a), Value::Seq(b)) => a == b,
            (Value::Map(a), Value::Map(b)) => {
                let matched = |(mine, beside): (&Entry, &Entry)| {
                    if mine.key == beside.key {
                        mine.value == beside.value
                    } else {
                        other.get(&mine.key) == Some(&mine.value)
                    }
                };
                a.len() == b.len() && a.iter().zip(b.iter()).all(matched)
            }
            _ => false,
        }
    }
}

impl Serialize for Node {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match &self.value {
            Value::Null => out.serialize_unit(),
            Value::Bool(flag) => out.serialize_bool(*flag),
            Value::Int(number) => out.serialize_i64(*number),
            Value::Float(number) => out.serialize_f64(*number),
            Value::Str(text) => out.serialize_str(text),
            Value::Seq(items) => out.collect_seq(items.iter()),
            Value::Map(entries) => {
                out.collect_map(entries.iter().map(|entry| (&entry.key, &entry.value)))
            }
        }
    }
}
