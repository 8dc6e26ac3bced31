//! Operators, indexing and string concatenation, on values that may be unknown.
//!
//! Follows `hclsyntax/expression_ops.go` and `ops.go` of hashicorp/hcl.

use wavegraph_source::Span;

use super::syntax::{BinaryOperator as Binary, UnaryOperator};
use super::{Failure, KnownAt, Outcome, Sketch, Unknown, Value};

/// Attributes that providers compute, whatever the type of the resource.
const COMPUTED: [&str; 25] = [
    "arn",
    "b64_std",
    "b64_url",
    "dec",
    "dns_name",
    "endpoint",
    "fqdn",
    "hex",
    "id",
    "invoke_arn",
    "ip_address",
    "ipv4_address",
    "ipv6_address",
    "output",
    "principal_id",
    "private_dns",
    "private_key_pem",
    "public_dns",
    "public_ip",
    "public_key_openssh",
    "public_key_pem",
    "result",
    "self_link",
    "uid",
    "unique_id",
];

/// Whether the block that `rest` comes from computes the attribute `name`, if it is not set.
fn is_computed(rest: &Unknown, name: &str) -> bool {
    rest.is_whole || COMPUTED.contains(&name) || rest.computed.split(' ').any(|it| it == name)
}

pub(super) fn attribute(holder: &Value, name: &str) -> Outcome {
    match holder {
        Value::Object(object, _) => match (holder.get(name), &object.rest) {
            (Some(value), _) => Ok(value.clone()),
            (None, Some(rest)) if is_computed(rest, name) => {
                let is_text = rest.contents == KnownAt::Apply && matches!(name, "id" | "arn");
                Ok(Unknown {
                    is_text,
                    ..Unknown::clone(rest)
                }
                .into())
            }
            // An argument that is left unset may be null, or have a default that the plan shows.
            (None, Some(rest)) => Ok(Unknown::clone(rest).capped(KnownAt::Probably).into()),
            (None, None) => Err(Failure),
        },
        Value::Unknown(unknown, _) if !unknown.is_text => Ok(match &unknown.sketch {
            Sketch::Each(element) => any_element(unknown, element),
            Sketch::Like(like) => match index(like, &Value::text(name)) {
                Ok(known) => unknown.part().sketched(Sketch::Like(known)).into(),
                Err(Failure) => unknown.part().into(),
            },
            _ => unknown.part().into(),
        }),
        _ => Err(Failure),
    }
}

/// An element of a collection whose elements are all like `element`, if it has any.
pub(super) fn any_element(collection: &Unknown, element: &Value) -> Value {
    if collection.shape > KnownAt::Plan {
        collection.part().into()
    } else {
        element.clone()
    }
}

pub(super) fn index(holder: &Value, key: &Value) -> Outcome {
    match (holder, key) {
        (Value::Null, _) => Err(Failure),
        (_, Value::Unknown(..)) => {
            let mut unknown = Unknown::holding([holder]).part();
            let key = Unknown::needing([key]);
            unknown.absorb(&key);
            unknown.shape = unknown.shape.max(key.shape);
            Ok(unknown.into())
        }
        (Value::List(items, _), _) => {
            let position = key
                .to_number()
                .filter(|number| *number >= 0.0)
                .ok_or(Failure)?;
            items.get(position as usize).cloned().ok_or(Failure)
        }
        _ => attribute(holder, &key.to_text().ok_or(Failure)?),
    }
}

pub(super) fn unary(operator: UnaryOperator, operand: &Value) -> Outcome {
    match operator {
        _ if !operand.is_known() => Ok(Unknown::needing([operand]).into()),
        UnaryOperator::Neg => Ok(Value::Number(0.0 - operand.to_number().ok_or(Failure)?)),
        UnaryOperator::Not => Ok(Value::Bool(!operand.to_bool().ok_or(Failure)?)),
    }
}

pub(super) fn binary(operator: Binary, left: &Value, right: &Value) -> Outcome {
    match operator {
        Binary::And => return logical(false, left, right),
        Binary::Or => return logical(true, left, right),
        Binary::Eq => return Ok(equality(left, right)),
        Binary::NotEq => return unary(UnaryOperator::Not, &equality(left, right)),
        _ if !left.is_known() || !right.is_known() => return Ok(undecided(left, right).into()),
        _ => {}
    }
    let a = left.to_number().ok_or(Failure)?;
    let b = right.to_number().ok_or(Failure)?;
    Ok(match operator {
        Binary::Less => Value::Bool(a < b),
        Binary::LessEq => Value::Bool(a <= b),
        Binary::Greater => Value::Bool(a > b),
        Binary::GreaterEq => Value::Bool(a >= b),
        Binary::Plus => Value::Number(a + b),
        Binary::Minus => Value::Number(a - b),
        Binary::Mul => Value::Number(a * b),
        Binary::Div => Value::Number(a / b),
        _ => Value::Number(a % b),
    })
}

/// The result of an operation on an unknown. Terraform can settle some comparisons from an unknown's
/// bounds. wavegraph only records that there are bounds, so it is then less sure that apply is needed.
fn undecided(left: &Value, right: &Value) -> Unknown {
    let is_bounded = [left, right]
        .iter()
        .any(|side| side.as_unknown().is_some_and(|it| it.is_bounded));
    let result = Unknown::needing([left, right]);
    if is_bounded {
        result.capped(KnownAt::Probably)
    } else {
        result
    }
}

/// `||` or `&&`: either operand that is `decisive` settles it.
pub(super) fn logical(decisive: bool, left: &Value, right: &Value) -> Outcome {
    match (left.to_bool(), right.to_bool()) {
        (a, b) if a == Some(decisive) || b == Some(decisive) => Ok(Value::Bool(decisive)),
        (Some(_), Some(_)) => Ok(Value::Bool(!decisive)),
        _ if left.is_known() && right.is_known() => Err(Failure),
        (None, None) => {
            // The earlier operand may turn out to settle it.
            let sure = left.shape().min(right.shape()).max(KnownAt::Possibly);
            Ok(Unknown::needing([left, right]).capped(sure).into())
        }
        _ => Ok(Unknown::needing([left, right]).into()),
    }
}

/// `==`. Terraform may settle it while planning although a side is unknown: by its type, its
/// length, its known prefix, or its not being null.
fn equality(left: &Value, right: &Value) -> Value {
    if left.is_known() && right.is_known() {
        return Value::Bool(left.equals(right));
    }
    let (open, other) = if left.is_known() {
        (right, left)
    } else {
        (left, right)
    };
    let Some(unknown) = open.as_unknown() else {
        // A collection with unknown members still has a known length.
        let differs =
            other.is_null() || (other.is_known() && open.member_count() != other.member_count());
        return if differs {
            Value::Bool(false)
        } else {
            Unknown::needing([left, right])
                .capped(KnownAt::Possibly)
                .into()
        };
    };
    let prefix = if let Sketch::Text(pieces) = &unknown.sketch {
        pieces[0].as_str()
    } else {
        None
    };
    match (other, prefix) {
        (Value::Null, _) if unknown.never_null => Value::Bool(false),
        (Value::Bool(_) | Value::List(..) | Value::Object(..), _) if unknown.is_text => {
            Value::Bool(false)
        }
        (Value::Text(text, _), Some(prefix)) if !text.starts_with(prefix) => Value::Bool(false),
        _ => undecided(left, right)
            .capped(left.shape().max(right.shape()))
            .into(),
    }
}

/// The result of `condition ? a : b` when the condition is unknown.
pub(super) fn either(condition: &Value, a: &Value, b: &Value) -> Value {
    if a.equals(b) {
        return a.clone();
    }
    // Either side may be chosen, so the result is only sure to be as late as the earlier one.
    let earlier = Unknown::needing([a])
        .contents
        .min(Unknown::needing([b]).contents);
    let sure = earlier.max(KnownAt::Possibly);
    let mut result = Unknown::holding([a, b]).capped(sure).nullable();
    result.shape = result
        .shape
        .min(a.shape().min(b.shape()).max(KnownAt::Possibly));
    let mut condition = Unknown::needing([condition]);
    // Terraform can tell the length of a choice between collections of one length.
    if a.as_items().is_some() && a.items().len() == b.items().len() {
        condition = condition.capped(KnownAt::Probably);
    }
    result.absorb(&condition);
    result.shape = result.shape.max(condition.shape);
    result.is_bounded = matches!((a, b), (Value::Number(_), Value::Number(_)));
    result.never_null = [a, b]
        .iter()
        .all(|side| !side.is_null() && side.as_unknown().is_none_or(|it| it.never_null));
    result.into()
}

/// `pieces` as one text, written at `span`.
pub(super) fn concatenate(pieces: &[Value], span: Span) -> Outcome {
    let mut parts = Vec::new();
    let mut known = String::new();
    for piece in pieces {
        let inner = match piece.as_unknown().map(|unknown| &unknown.sketch) {
            Some(Sketch::Text(inner)) => inner,
            _ => std::slice::from_ref(piece),
        };
        for piece in inner {
            if piece.as_unknown().is_some() {
                parts.extend([
                    Value::Text(std::mem::take(&mut known).into(), span),
                    piece.clone(),
                ]);
            } else {
                known.push_str(&piece.to_text().ok_or(Failure)?);
            }
        }
    }
    let last = Value::Text(known.into(), span);
    if parts.is_empty() {
        return Ok(last);
    }
    parts.push(last);
    Ok(Unknown::needing(pieces)
        .sketched(Sketch::Text(parts))
        .into())
}
