//! Between YAML nodes and MiniJinja's values. A node that a template passes on keeps its spans.

use std::sync::Arc;

use minijinja::value::{Enumerator, Object, ObjectRepr, Value, ValueKind};
use wavegraph_source::{self as source, Node, Span};

use super::{text_node, unknown};
use crate::limits;

#[derive(Debug)]
struct Collection(Node);

impl Object for Collection {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        if self.0.is_mapping() {
            ObjectRepr::Map
        } else {
            ObjectRepr::Seq
        }
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let found = match self.0.is_mapping() {
            true => self.0.get(&key.to_string()),
            false => self.0.items().get(key.as_usize()?),
        };
        found.map(to_value)
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        match self.0.is_mapping() {
            true => Enumerator::Values(
                self.0
                    .entries()
                    .iter()
                    .map(|entry| entry.key.as_str().into())
                    .collect(),
            ),
            false => Enumerator::Seq(self.0.items().len()),
        }
    }
}

pub(super) fn to_value(node: &Node) -> Value {
    match &node.value {
        source::Value::Null => Value::from(()),
        source::Value::Bool(flag) => Value::from(*flag),
        source::Value::Int(number) => Value::from(*number),
        source::Value::Float(number) => Value::from(*number),
        // Ansible reads YAML 1.1, in which `yes` is true. It leaves `y` and `n` alone.
        source::Value::Str(text) => node
            .as_bool()
            .filter(|_| text.len() > 1)
            .map_or_else(|| text.as_str().into(), Value::from),
        _ => Value::from_object(Collection(node.clone())),
    }
}

/// `None` if the value is too large or too deep.
pub(super) fn to_node(value: &Value) -> Option<Node> {
    let node = convert(value, &mut { limits::VALUES }, 0)?;
    weight(&node).map(|_| node)
}

fn convert(value: &Value, left: &mut usize, depth: usize) -> Option<Node> {
    *left = left.checked_sub(1).filter(|_| depth < limits::NESTING)?;
    if let Some(Collection(node)) = value.downcast_object_ref() {
        return Some(node.clone());
    }
    let scalar = |value| Node::new(value, Span::NONE);
    Some(match value.kind() {
        ValueKind::Undefined => unknown(),
        ValueKind::None => Node::default(),
        ValueKind::Bool => scalar(source::Value::Bool(value.is_true())),
        ValueKind::Number if value.is_integer() => scalar(source::Value::Int(value.as_i64()?)),
        ValueKind::Seq | ValueKind::Iterable => {
            let items = value
                .try_iter()
                .ok()?
                .map(|item| convert(&item, left, depth + 1));
            Node::sequence(items.collect::<Option<Vec<_>>>()?, Span::NONE)
        }
        ValueKind::Map => {
            let entry = |key: Value| {
                Some((
                    key.to_string(),
                    convert(&value.get_item(&key).ok()?, left, depth + 1)?,
                ))
            };
            Node::mapping(
                value
                    .try_iter()
                    .ok()?
                    .map(entry)
                    .collect::<Option<Vec<_>>>()?,
                Span::NONE,
            )
        }
        _ => text_node(&value.to_string()),
    })
}

/// How many values a node holds, where long text counts for more. `None` if it passes a limit.
pub(super) fn weight(node: &Node) -> Option<usize> {
    let mut total = 0;
    let mut pending = vec![(node, 0)];
    while let Some((node, depth)) = pending.pop() {
        total += 1 + node.str().len() / 16;
        if total > limits::VALUES || depth > limits::NESTING {
            return None;
        }
        pending.extend(node.children().map(|child| (child, depth + 1)));
    }
    Some(total)
}
