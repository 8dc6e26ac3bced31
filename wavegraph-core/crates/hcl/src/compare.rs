//! The order and the equality of values, some of which may be unknown.

use std::cmp::Ordering;
use std::sync::Arc;

use super::{Sketch, Value};

impl Value {
    /// A total order, in which known values are equal when Terraform finds them so.
    pub(super) fn order(&self, other: &Value) -> Ordering {
        match (self, other) {
            (Value::Bool(a), Value::Bool(b)) => a.cmp(b),
            // Adding zero turns -0 into 0, which `total_cmp` would tell apart.
            (Value::Number(a), Value::Number(b)) => (a + 0.0).total_cmp(&(b + 0.0)),
            (Value::Text(a, _), Value::Text(b, _)) => a.cmp(b),
            _ => self
                .type_rank()
                .cmp(&other.type_rank())
                .then_with(|| self.order_by_members(other)),
        }
    }

    fn type_rank(&self) -> u8 {
        match self {
            Value::Null => 0,
            Value::Bool(_) => 1,
            Value::Number(_) => 2,
            Value::Text(..) => 3,
            Value::List(..) | Value::Set(..) => 4,
            Value::Object(..) => 5,
            Value::Unknown(..) => 6,
        }
    }

    /// The lexicographic order of two collections of the same type.
    fn order_by_members(&self, other: &Value) -> Ordering {
        for (a, b) in self.items().iter().zip(other.items()) {
            let order = a.order(b);
            if order.is_ne() {
                return order;
            }
        }
        for ((a_key, a), (b_key, b)) in self.entries().iter().zip(other.entries()) {
            let order = a_key.cmp(b_key).then_with(|| a.order(b));
            if order.is_ne() {
                return order;
            }
        }
        self.member_count().cmp(&other.member_count())
    }

    /// Whether both are known, and equal.
    pub fn equals(&self, other: &Value) -> bool {
        self.is_known() && self.order(other).is_eq()
    }

    /// Whether both are surely equal, even if unknown: they are then made of the very same unknowns.
    pub fn is_same(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Unknown(a, _), Value::Unknown(b, _)) => match (&a.sketch, &b.sketch) {
                (Sketch::Text(a), Sketch::Text(b)) => {
                    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.is_same(b))
                }
                _ => Arc::ptr_eq(a, b),
            },
            _ => self.equals(other),
        }
    }

    /// Whether both are one value in memory, or equal scalars. It takes no time.
    pub(super) fn is_shared_with(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Object(a, _), Value::Object(b, _)) => Arc::ptr_eq(a, b),
            (Value::Unknown(a, _), Value::Unknown(b, _)) => Arc::ptr_eq(a, b),
            (Value::List(a, _), Value::List(b, _)) | (Value::Set(a, _), Value::Set(b, _)) => {
                Arc::ptr_eq(a, b)
            }
            (Value::Text(a, _), Value::Text(b, _)) => {
                std::ptr::eq(a.as_str(), b.as_str()) || a == b
            }
            (Value::Null | Value::Bool(_) | Value::Number(_), _) => self.equals(other),
            _ => false,
        }
    }
}
