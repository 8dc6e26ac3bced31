//! The values that templates compute with. As in Go, a dict is shared and can be changed in place.

use std::cell::{Cell, OnceCell, Ref, RefCell, RefMut};
use std::collections::BTreeMap;
use std::rc::Rc;

use smol_str::SmolStr;
use wavegraph_source::{self as source, Form, Node, Span};

use super::error::Result;
use super::limits::{self, Budget};
use super::text::{Origin, Output, Text};

#[derive(Clone, Default)]
pub enum Data {
    #[default]
    Nil,
    Bool(bool),
    /// Go's `int`.
    Int(i64),
    /// Go's `int64`.
    Long(i64),
    Float(f64),
    Str(Text),
    List(Rc<List>),
    Dict(Rc<Dict>),
    Object(Rc<dyn Object>),
}

#[derive(Clone, Default)]
pub struct Value {
    pub data: Data,
    pub origin: Origin,
    /// It was worked out from an unknown value, and no longer shows that.
    pub(super) is_guess: bool,
}

/// A Go value with methods, such as `.Files` or a time.
pub trait Object: std::any::Any {
    /// The result of a field or method, if there is one of that name.
    fn member(&self, name: &str, arguments: &[Value]) -> Option<Result<Value>>;

    /// What it is to `range`, `len`, `index` and `toYaml`.
    fn plain(&self) -> Value;

    /// How many entries a method has to search.
    fn extent(&self) -> usize {
        0
    }

    /// How it prints.
    fn printed(&self) -> String {
        self.plain().to_string()
    }
}

pub(crate) type Entries = BTreeMap<SmolStr, Value>;

pub struct List(Vec<Value>);

/// Most of a chart's values are never looked at, so a node is converted one level at a time.
#[derive(Default)]
pub struct Dict {
    unconverted: Node,
    entries: OnceCell<RefCell<Entries>>,
    /// A template has put a collection in it, so it may be part of a cycle.
    pub(super) linked: Cell<bool>,
}

impl Dict {
    fn cell(&self) -> &RefCell<Entries> {
        self.entries.get_or_init(|| {
            let shared = self.unconverted.shared;
            let entries = self.unconverted.entries().iter();
            RefCell::new(
                entries
                    .map(|entry| (entry.key.clone(), Value::convert(&entry.value, shared)))
                    .collect(),
            )
        })
    }

    pub fn entries(&self) -> Ref<'_, Entries> {
        self.cell().borrow()
    }

    pub fn entries_mut(&self) -> RefMut<'_, Entries> {
        self.cell().borrow_mut()
    }

    pub fn get(&self, key: &str) -> Option<Value> {
        self.entries().get(key).cloned()
    }

    pub fn len(&self) -> usize {
        self.entries.get().map_or_else(
            || self.unconverted.entries().len(),
            |entries| entries.borrow().len(),
        )
    }

    /// The node that it still equals, because nothing has looked inside.
    pub(super) fn untouched(&self) -> Option<&Node> {
        self.entries.get().is_none().then_some(&self.unconverted)
    }

    fn drain(&mut self) -> impl Iterator<Item = Value> + use<> {
        self.entries
            .take()
            .map(RefCell::into_inner)
            .unwrap_or_default()
            .into_values()
    }
}

/// A loop can nest values without limit, so they are freed without recursion.
fn release(values: impl Iterator<Item = Value>) {
    let mut pending: Vec<Value> = values.filter(Value::is_collection).collect();
    while let Some(value) = pending.pop() {
        match value.data {
            Data::List(list) => pending.extend(
                Rc::into_inner(list)
                    .into_iter()
                    .flat_map(|mut list| std::mem::take(&mut list.0)),
            ),
            Data::Dict(dict) => pending.extend(
                Rc::into_inner(dict)
                    .into_iter()
                    .flat_map(|mut dict| dict.drain()),
            ),
            _ => {}
        }
    }
}

impl Drop for List {
    fn drop(&mut self) {
        release(self.0.drain(..));
    }
}

impl Drop for Dict {
    fn drop(&mut self) {
        release(self.drain());
    }
}

macro_rules! value_from {
    ($($source:ty => $convert:expr),* $(,)?) => {$(
        impl From<$source> for Value {
            fn from(source: $source) -> Value {
                Value { data: $convert(source), origin: Origin::default(), is_guess: false }
            }
        }
    )*};
}

value_from! {
    Data => std::convert::identity,
    bool => Data::Bool,
    i64 => Data::Long,
    usize => |count| Data::Int(count as i64),
    f64 => Data::Float,
    Text => Data::Str,
    &str => |string| Data::Str(Text::from(string)),
    String => |string| Data::Str(Text::from(string)),
    SmolStr => |string| Data::Str(Text::from(string)),
    Vec<Value> => |items| Data::List(Rc::new(List(items))),
    Entries => |entries| Data::Dict(Rc::new(Dict {
        unconverted: Node::default(),
        entries: OnceCell::from(RefCell::new(entries)),
        linked: Cell::new(false),
    })),
}

impl Value {
    pub fn list<V: Into<Value>>(items: impl IntoIterator<Item = V>) -> Value {
        items
            .into_iter()
            .map(Into::into)
            .collect::<Vec<Value>>()
            .into()
    }

    pub fn dict<K: Into<SmolStr>>(pairs: impl IntoIterator<Item = (K, Value)>) -> Value {
        pairs
            .into_iter()
            .map(|(key, value)| (key.into(), value))
            .collect::<Entries>()
            .into()
    }

    pub fn object(object: impl Object) -> Value {
        Data::Object(Rc::new(object)).into()
    }

    /// A node as Go reads YAML by way of JSON: every written number is a float. Only a computed
    /// integer, as from `--set`, stays one.
    pub fn of_node(node: &Node) -> Value {
        Value::convert(node, false)
    }

    fn convert(node: &Node, in_shared: bool) -> Value {
        let shared = in_shared || node.shared;
        let data = match &node.value {
            source::Value::Null => Data::Nil,
            source::Value::Bool(flag) => Data::Bool(*flag),
            source::Value::Int(number) if node.form == Form::Synthetic => Data::Long(*number),
            source::Value::Int(number) => Data::Float(*number as f64),
            source::Value::Float(number) => Data::Float(*number),
            source::Value::Str(string) => node
                .as_bool()
                .map_or_else(|| Data::Str(string.clone().into()), Data::Bool),
            source::Value::Seq(items) => {
                Value::list(items.iter().map(|item| Value::convert(item, shared))).data
            }
            source::Value::Map(_) => Data::Dict(Rc::new(Dict {
                unconverted: Node {
                    shared,
                    ..node.clone()
                },
                entries: OnceCell::new(),
                linked: Cell::new(false),
            })),
        };
        let editable = !shared && matches!(node.form, Form::Plain | Form::Quoted);
        Value {
            data,
            origin: Origin {
                span: node.span,
                editable,
            },
            is_guess: false,
        }
    }

    /// The value as a node. It must have been measured.
    pub(super) fn to_node(&self) -> Node {
        let span = self.origin.span;
        match &self.data {
            Data::Nil => Node::new(source::Value::Null, span),
            Data::Bool(flag) => Node::new(source::Value::Bool(*flag), span),
            Data::Int(number) | Data::Long(number) => Node::new(source::Value::Int(*number), span),
            Data::Float(number) => Node::new(source::Value::Float(*number), span),
            Data::Str(text) => Node::string(text.shared().clone(), span),
            Data::List(list) => Node::sequence(list.0.iter().map(Value::to_node), span),
            Data::Dict(dict) => Node::mapping(
                dict.entries()
                    .iter()
                    .map(|(key, value)| (key.clone(), value.to_node())),
                span,
            ),
            Data::Object(object) => object.plain().to_node(),
        }
    }

    pub fn at(self, origin: Origin) -> Value {
        Value { origin, ..self }
    }

    /// The value itself, or what an object stands for.
    pub(super) fn plain(&self) -> Value {
        if let Data::Object(object) = &self.data {
            object.plain()
        } else {
            self.clone()
        }
    }

    pub(super) fn downcast<T: Object>(&self) -> Option<&T> {
        let Data::Object(object) = &self.data else {
            return None;
        };
        (&**object as &dyn std::any::Any).downcast_ref()
    }

    pub(super) fn is_nil(&self) -> bool {
        matches!(self.data, Data::Nil)
    }

    pub(super) fn is_collection(&self) -> bool {
        matches!(self.data, Data::List(_) | Data::Dict(_))
    }

    /// Whether `if` takes it as true.
    pub(super) fn is_true(&self) -> bool {
        match &self.data {
            Data::Nil => false,
            Data::Bool(flag) => *flag,
            Data::Int(number) | Data::Long(number) => *number != 0,
            Data::Float(number) => *number != 0.0,
            Data::Str(text) => !text.as_str().is_empty(),
            Data::List(list) => !list.0.is_empty(),
            Data::Dict(dict) => dict.len() > 0,
            Data::Object(object) => object.plain().is_true(),
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Data::Str(text) = &self.data {
            Some(text.as_str())
        } else {
            None
        }
    }

    /// The string, or `""` for anything else.
    pub fn str(&self) -> &str {
        self.as_str().unwrap_or_default()
    }

    pub(super) fn as_int(&self) -> Option<i64> {
        if let Data::Int(number) | Data::Long(number) = self.data {
            Some(number)
        } else {
            None
        }
    }

    pub(super) fn as_list(&self) -> Option<&[Value]> {
        if let Data::List(list) = &self.data {
            Some(&list.0)
        } else {
            None
        }
    }

    pub fn as_dict(&self) -> Option<&Rc<Dict>> {
        if let Data::Dict(dict) = &self.data {
            Some(dict)
        } else {
            None
        }
    }

    /// The string with its origins.
    pub(super) fn text(&self) -> Text {
        match &self.data {
            Data::Str(text) if text.is_marked() || self.origin.span.is_none() => text.clone(),
            _ => Text::of_value(&self.to_string(), self.origin),
        }
    }

    /// Prints it with its origins, or else put down to `cause`. It must have been measured.
    pub(super) fn write(&self, output: &mut Output, cause: Span) {
        let origin = if self.origin.span.is_none() {
            Origin::cause(cause)
        } else {
            self.origin
        };
        match &self.data {
            Data::Str(text) if text.is_marked() => {
                output.mark_since(output.len(), Origin::cause(origin.span));
                output.push_slice(text, 0..text.as_str().len(), true);
            }
            Data::Str(text) => output.push_from(text.as_str(), origin),
            _ => output.push_from(&self.to_string(), origin),
        }
    }

    /// Go's name for its kind.
    pub(super) fn kind(&self) -> &'static str {
        match self.data {
            Data::Nil => "invalid",
            Data::Bool(_) => "bool",
            Data::Int(_) => "int",
            Data::Long(_) => "int64",
            Data::Float(_) => "float64",
            Data::Str(_) => "string",
            Data::List(_) => "slice",
            Data::Dict(_) => "map",
            Data::Object(_) => "struct",
        }
    }

    /// Go's name for its type.
    pub(super) fn type_name(&self) -> &'static str {
        match self.data {
            Data::Nil => "<nil>",
            Data::List(_) => "[]interface {}",
            Data::Dict(_) => "map[string]interface {}",
            _ => self.kind(),
        }
    }

    /// Pays for one walk over the value, and returns about how long it prints. Shared parts can make
    /// a small value print very long, or for ever; after this, plain recursion over it is safe.
    pub(super) fn measure(&self, budget: &mut Budget, depth: usize) -> Result<usize> {
        budget.step(1)?;
        let mut size = 2 * depth;
        match &self.data {
            Data::Str(text) => size += text.weight(),
            Data::List(list) => {
                for item in &list.0 {
                    size += item.measure(budget, limits::deeper(depth)?)?;
                    limits::check_size(size)?;
                }
            }
            Data::Dict(dict) => {
                for (key, item) in dict.entries().iter() {
                    size += key.len() + item.measure(budget, limits::deeper(depth)?)?;
                    limits::check_size(size)?;
                }
            }
            Data::Object(object) => size += object.plain().measure(budget, depth)?,
            _ => {}
        }
        Ok(size)
    }

    /// Go's `reflect.DeepEqual`. One of the two must have been measured.
    pub(super) fn deep_equal(&self, other: &Value) -> bool {
        match (&self.data, &other.data) {
            (Data::Nil, Data::Nil) => true,
            (Data::Bool(a), Data::Bool(b)) => a == b,
            (Data::Int(a), Data::Int(b)) | (Data::Long(a), Data::Long(b)) => a == b,
            (Data::Float(a), Data::Float(b)) => a == b,
            (Data::Str(a), Data::Str(b)) => a.as_str() == b.as_str(),
            (Data::List(a), Data::List(b)) => {
                a.0.len() == b.0.len() && a.0.iter().zip(&b.0).all(|(a, b)| a.deep_equal(b))
            }
            (Data::Dict(a), Data::Dict(b)) => {
                a.len() == b.len()
                    && a.entries()
                        .iter()
                        .zip(b.entries().iter())
                        .all(|(a, b)| a.0 == b.0 && a.1.deep_equal(b.1))
            }
            (Data::Object(a), Data::Object(b)) => a.printed() == b.printed(),
            _ => false,
        }
    }
}
