//! Type constraints, as far as they change a value: conversions and optional attributes.
//!
//! Follows `ext/typeexpr/get_type.go` of hashicorp/hcl.

use super::syntax::{Expr, ExprKind};
use super::{Evaluator, Value, functions};

/// `value` as a variable of the type `constraint` holds it.
pub fn conform(evaluator: &mut Evaluator, value: Value, constraint: &Expr) -> Value {
    let (name, inner) = match &constraint.kind {
        _ if value.is_null() || !evaluator.spend(1, constraint.span) => return value,
        ExprKind::Variable(name) => (name.as_str(), None),
        ExprKind::Call {
            name, arguments, ..
        } => (name.as_str(), arguments.first()),
        _ => return value,
    };
    match (name, inner, &value) {
        ("string", _, Value::Bool(_) | Value::Number(_)) => Value::text(value.pattern()),
        ("number", _, _) => value.to_number().map_or(value, Value::Number),
        ("bool", _, _) => value.to_bool().map_or(value, Value::Bool),
        ("optional", Some(inner), _) => conform(evaluator, value, inner),
        ("list" | "set", Some(element), Value::List(items, _) | Value::Set(items, _)) => {
            let items = items
                .iter()
                .map(|item| conform(evaluator, item.clone(), element));
            if name == "set" {
                Value::set(items)
            } else {
                Value::list(items)
            }
        }
        ("set", _, Value::Unknown(..)) => functions::unknown_set(&value),
        ("map", Some(element), Value::Object(..)) => Value::object(
            value
                .entries()
                .iter()
                .map(|(key, inner)| (key.clone(), conform(evaluator, inner.clone(), element))),
        ),
        ("object", Some(attributes), Value::Object(..)) => {
            Value::object(attributes.pairs().iter().filter_map(|(key, constraint)| {
                let key = key.as_str()?;
                let given = super::operators::attribute(&value, key)
                    .ok()
                    .filter(|given| !given.is_null());
                let given = given.or_else(|| Some(evaluator.value(default_of(constraint)?, &())));
                Some((
                    key,
                    conform(evaluator, given.unwrap_or_default(), constraint),
                ))
            }))
        }
        _ => value,
    }
}

fn default_of(constraint: &Expr) -> Option<&Expr> {
    match &constraint.kind {
        ExprKind::Call {
            name, arguments, ..
        } if name == "optional" => arguments.get(1),
        _ => None,
    }
}
