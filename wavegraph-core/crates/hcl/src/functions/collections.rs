//! Functions on collections. Most need only a collection's shape, so they work on unknown contents.
//!
//! Follows OpenTofu's `internal/lang/funcs/collection.go`, and `collection.go`, `sequence.go` and
//! `set.go` in go-cty's `cty/function/stdlib`.

use crate::syntax::BinaryOperator;
use crate::{Failure, KnownAt, Outcome, Sketch, Unknown, Value, operators};

/// The most elements that Terraform's `range` makes.
const LONGEST_RANGE: usize = 1024;

pub(super) fn call(name: &str, arguments: &[Value]) -> Option<Outcome> {
    let outcome = match (name, arguments) {
        ("sensitive" | "nonsensitive" | "tomap", [value]) => Ok(value.clone()),
        ("length", [value]) => length(value),
        ("coalesce", _) => first_filled(arguments, |value| {
            value.is_null() || value.as_str() == Some("")
        }),
        ("coalescelist", _) => first_filled(arguments, |value| {
            value.is_known() && value.items().is_empty()
        }),
        ("lookup", [Value::Null, ..]) => Err(Failure),
        ("lookup", [map, key, default @ ..]) => {
            operators::index(map, key).or_else(|Failure| default.first().cloned().ok_or(Failure))
        }
        ("element", [list, at]) => element(list, at),
        ("one", [list @ Value::Unknown(..)]) => element(list, &Value::Number(0.0)),
        ("merge", _) => Ok(merge(arguments)),
        ("tolist" | "toset", [Value::Unknown(unknown, _)]) if unknown.is_text => Err(Failure),
        ("toset", [value @ Value::Unknown(..)]) => Ok(unknown_set(value)),
        ("keys", [Value::Unknown(map, _)]) => Ok(map.part().capped(map.shape).into()),
        ("tolist" | "values" | "reverse", [value @ Value::Unknown(..)]) => Ok(value.clone()),
        ("concat" | "flatten" | "slice" | "zipmap" | "setproduct" | "chunklist", _)
            if arguments.iter().any(|value| value.as_unknown().is_some()) =>
        {
            Ok(Unknown::holding(arguments).into())
        }
        _ => return on_shapes(name, arguments).or_else(|| on_contents(name, arguments)),
    };
    Some(outcome)
}

fn items(value: &Value) -> Vec<Value> {
    value.items().to_vec()
}

/// Calls that can be computed although some members are unknown.
fn on_shapes(name: &str, arguments: &[Value]) -> Option<Outcome> {
    Some(Ok(match (name, arguments) {
        ("toset" | "tolist", [Value::Null]) => Value::Null,
        ("toset" | "tolist" | "flatten" | "one", [value]) if value.as_items().is_none() => {
            return Some(Err(Failure));
        }
        ("keys" | "values", [value]) if !value.is_object() => return Some(Err(Failure)),
        ("toset", [list]) => Value::set(items(list)),
        ("tolist", [list]) => Value::list(items(list)),
        ("reverse", [list]) => Value::list(list.items().iter().rev().cloned()),
        ("keys", [map]) => Value::list(
            map.entries()
                .iter()
                .map(|(key, _)| Value::text(key.clone())),
        ),
        ("values", [map]) => Value::list(map.entries().iter().map(|(_, value)| value.clone())),
        ("one", [list]) if list.items().len() > 1 => return Some(Err(Failure)),
        ("one", [list]) => list.items().first().cloned().unwrap_or_default(),
        ("concat", _) => Value::list(arguments.iter().flat_map(items)),
        ("flatten", [list]) => flatten(list),
        ("zipmap", [keys, values]) => {
            return Some(keyed(items(keys).into_iter().zip(items(values)).collect()));
        }
        ("slice", [list, from, to]) => {
            let slice = list
                .items()
                .get(from.to_number()? as usize..to.to_number()? as usize);
            return Some(
                slice
                    .map(|slice| Value::list(slice.to_vec()))
                    .ok_or(Failure),
            );
        }
        ("chunklist", [list, size]) => {
            let size = Some(size.to_number()? as usize).filter(|size| *size > 0)?;
            Value::list(
                list.items()
                    .chunks(size)
                    .map(|chunk| Value::list(chunk.to_vec())),
            )
        }
        ("setproduct", _) if arguments.iter().any(|factor| factor.items().is_empty()) => {
            Value::list([])
        }
        ("setproduct", _) => product(arguments),
        ("contains", [list, wanted]) if list.items().iter().any(|item| item.equals(wanted)) => {
            Value::Bool(true)
        }
        ("contains", [Value::List(empty, _) | Value::Set(empty, _), _]) if empty.is_empty() => {
            Value::Bool(false)
        }
        ("alltrue" | "anytrue", [Value::List(flags, _)]) => {
            let decisive = name == "anytrue";

            return Some(flags.iter().try_fold(Value::Bool(!decisive), |all, flag| {
                operators::logical(decisive, &all, flag)
            }));
        }
        _ => return None,
    }))
}

/// Calls that need every member to be known.
fn on_contents(name: &str, arguments: &[Value]) -> Option<Outcome> {
    let is_known = arguments.iter().all(Value::is_known);
    Some(Ok(match (name, arguments) {
        ("compact" | "distinct" | "range" | "min" | "max" | "sum", _) if !is_known => {
            Unknown::needing(arguments).into()
        }
        _ if !is_known => return None,
        ("compact", [list]) => Value::list(
            list.items()
                .iter()
                .filter(|item| !item.is_null() && item.as_str() != Some(""))
                .cloned(),
        ),
        ("distinct", [list]) => distinct(list.items()),
        ("sort", [list]) => {
            let mut texts: Vec<_> = list.items().iter().map(Value::pattern).collect();
            texts.sort();
            Value::list(texts.into_iter().map(Value::text))
        }
        // `on_shapes` has already answered if the member is there.
        ("contains", [_, _]) => Value::Bool(false),
        ("index", [list, wanted]) => {
            let position = list.items().iter().position(|item| item.equals(wanted));
            return Some(position.map(|at| Value::Number(at as f64)).ok_or(Failure));
        }
        ("setunion", _) => Value::set(arguments.iter().flat_map(|set| set.items().to_vec())),
        ("setintersection", [first, others @ ..]) => filter_set(first, others, true),
        ("setsubtract", [first, others @ ..]) => filter_set(first, others, false),
        ("range", _) => return Some(range(&numbers(arguments)?)),
        ("min", _) => Value::Number(numbers(arguments)?.into_iter().reduce(f64::min)?),
        ("max", _) => Value::Number(numbers(arguments)?.into_iter().reduce(f64::max)?),
        ("sum", [list]) => {
            return Some(
                list.items()
                    .iter()
                    .try_fold(Value::Number(0.0), |sum, item| {
                        operators::binary(BinaryOperator::Plus, &sum, item)
                    }),
            );
        }
        _ => return None,
    }))
}

/// The first occurrence of each item, in the original order. Sorting avoids comparing all pairs.
fn distinct(items: &[Value]) -> Value {
    let mut positions: Vec<usize> = (0..items.len()).collect();
    positions.sort_by(|&a, &b| items[a].order(&items[b]));
    positions.dedup_by(|a, b| items[*a].equals(&items[*b]));
    positions.sort_unstable();
    Value::list(positions.into_iter().map(|at| items[at].clone()))
}

/// The members of `first` that are in all of `others` if `keep_shared`, or else in none of them.
fn filter_set(first: &Value, others: &[Value], keep_shared: bool) -> Value {
    let mut kept: Vec<&Value> = first.items().iter().collect();
    for other in others {
        // It may be a list. As a set it is sorted, and can be searched.
        let set = Value::set(items(other));
        kept.retain(|item| {
            set.items()
                .binary_search_by(|member| member.order(item))
                .is_ok()
                == keep_shared
        });
    }
    Value::set(kept.into_iter().cloned())
}

fn numbers(values: &[Value]) -> Option<Vec<f64>> {
    values.iter().map(Value::to_number).collect()
}

fn length(value: &Value) -> Outcome {
    match value {
        Value::Text(text, _) => Ok(Value::Number(text.chars().count() as f64)),
        Value::Unknown(unknown, _) => {
            let is_bounded = unknown.is_bounded
                || unknown
                    .sketch_values()
                    .first()
                    .is_some_and(|start| start.as_str() != Some(""));
            Ok(Unknown {
                is_bounded,
                ..Unknown::needing([value]).capped(unknown.shape)
            }
            .into())
        }
        // Unknown elements may turn out to be equal.
        Value::Set(items, _) if items.len() > 1 && !value.is_known() => {
            Ok(Unknown::needing([value]).bounded().into())
        }
        Value::List(..) | Value::Set(..) | Value::Object(..) => {
            Ok(Value::Number(value.member_count() as f64))
        }
        _ => Err(Failure),
    }
}

fn first_filled(values: &[Value], is_empty: impl Fn(&Value) -> bool) -> Outcome {
    let first = values
        .iter()
        .position(|value| !is_empty(value))
        .ok_or(Failure)?;
    let Some(unknown) = values[first].as_unknown() else {
        return Ok(values[first].clone());
    };
    let mut result = Unknown {
        never_null: true,
        ..unknown.clone()
    };
    let fallback = Unknown::holding(&values[first + 1..]).capped(KnownAt::Possibly);
    result.absorb(&fallback);
    result.shape = result.shape.max(fallback.shape);
    Ok(result.into())
}

fn element(list: &Value, at: &Value) -> Outcome {
    match (list.as_items(), at.to_number()) {
        (Some(items), Some(at)) => (at as i64)
            .checked_rem_euclid(items.len() as i64)
            .map(|at| items[at as usize].clone())
            .ok_or(Failure),
        _ => operators::index(list, at),
    }
}

fn merge(maps: &[Value]) -> Value {
    let known = Value::object(
        maps.iter()
            .flat_map(|map| map.likeness().entries().iter().cloned()),
    );
    if maps.iter().all(|map| map.as_unknown().is_none()) {
        return known;
    }
    Unknown::holding(maps).sketched(Sketch::Like(known)).into()
}

fn flatten(list: &Value) -> Value {
    fn collect(list: &Value, flat: &mut Vec<Value>) {
        for item in list.items() {
            if item.as_items().is_some() {
                collect(item, flat)
            } else {
                flat.push(item.clone())
            }
        }
    }
    let mut flat = Vec::new();
    collect(list, &mut flat);
    if flat.iter().all(|item| item.as_unknown().is_none()) {
        return Value::list(flat);
    }
    // An unknown string is one element, but an unknown list is any number, and types are not known here.
    let unknown = Unknown::holding(&flat);
    Unknown {
        shape: unknown.shape.min(KnownAt::Possibly),
        ..unknown
    }
    .into()
}

fn product(factors: &[Value]) -> Value {
    let mut rows: Vec<Vec<Value>> = vec![Vec::new()];
    for factor in factors {
        let mut longer = Vec::with_capacity(rows.len() * factor.items().len());
        for row in &rows {
            for item in factor.items() {
                longer.push(row.iter().chain([item]).cloned().collect());
            }
        }
        rows = longer;
    }
    Value::list(rows.into_iter().map(Value::list))
}

fn range(bounds: &[f64]) -> Outcome {
    let (start, end, step) = match *bounds {
        [end] => (0.0, end, end.signum()),
        [start, end] => (start, end, (end - start).signum()),
        [start, end, step] => (start, end, step),
        _ => return Err(Failure),
    };
    let numbers = (0..=LONGEST_RANGE).map(|turn| start + step * turn as f64);
    let numbers: Vec<f64> = numbers
        .take_while(|number| {
            if step < 0.0 {
                *number > end
            } else {
                *number < end
            }
        })
        .collect();
    if numbers.len() > LONGEST_RANGE {
        Err(Failure)
    } else {
        Ok(Value::list(numbers.into_iter().map(Value::Number)))
    }
}

/// An object of these keys and values. One unknown key makes all of it unknown.
pub(crate) fn keyed(pairs: Vec<(Value, Value)>) -> Outcome {
    if pairs.iter().all(|(key, _)| key.is_known()) {
        let entries = pairs
            .into_iter()
            .map(|(key, value)| Ok((key.to_text().ok_or(Failure)?.into(), value)));
        return Ok(Value::open_object(entries.collect::<Result<_, _>>()?, None));
    }
    let known = Value::object(
        pairs
            .iter()
            .filter_map(|(key, value)| Some((key.to_text()?, value.clone()))),
    );
    Ok(Unknown::holding(pairs.iter().map(|(key, _)| key))
        .holding_too(&known)
        .sketched(Sketch::Like(known))
        .into())
}

/// A collection as long as `shape`, of values like `element`. It may be empty, so nothing in it is sure.
pub fn any_number_of(shape: &Unknown, element: Value) -> Value {
    let element = element.capped(KnownAt::Probably);
    let outline = Unknown {
        never_null: true,
        ..shape.part().capped(shape.shape)
    };
    outline
        .holding_too(&element)
        .sketched(Sketch::Each(element))
        .into()
}

/// An unknown collection as a set, whose elements are its keys.
pub(crate) fn unknown_set(collection: &Value) -> Value {
    Unknown::needing([collection]).bounded().into()
}
