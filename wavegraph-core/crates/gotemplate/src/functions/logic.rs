//! Comparisons, defaults, types, and the functions that reach the engine.
//!
//! Follows Go's `src/text/template/funcs.go`, Sprig's `defaults.go` and Helm's
//! `pkg/engine/engine.go`.

use std::cmp::Ordering;

use super::{Function, function};
use crate::error::{Result, refuse};
use crate::text::Origin;
use crate::value::{Data, Entries, Value};

pub(super) const FUNCTIONS: &[Function] = &[
    // With arguments these two stop early, so the evaluator runs them itself.
    function("and or", "aa*", |_, a| Ok(a[0].clone())),
    function("not empty", "a", |machine, a| {
        Ok(verdict(!machine.doubts.truth(&a[0]), a))
    }),
    function("eq", "aaa*", |_, a| {
        for other in &a[1..] {
            if equal(&a[0], other)? {
                return Ok(verdict(true, a));
            }
        }
        Ok(verdict(false, a))
    }),
    function("ne", "aa", |_, a| Ok(verdict(!equal(&a[0], &a[1])?, a))),
    function("lt", "aa", |_, a| Ok(verdict(order(a)?.is_lt(), a))),
    function("le", "aa", |_, a| Ok(verdict(order(a)?.is_le(), a))),
    function("gt", "aa", |_, a| Ok(verdict(order(a)?.is_gt(), a))),
    function("ge", "aa", |_, a| Ok(verdict(order(a)?.is_ge(), a))),
    function("deepEqual", "vv", |_, a| Ok(a[0].deep_equal(&a[1]).into())),
    function("default", "aa*", |machine, a| {
        Ok(a.get(1)
            .filter(|given| machine.doubts.truth(given))
            .unwrap_or(&a[0])
            .clone())
    }),
    function("coalesce", "a*", |machine, a| {
        Ok(a.iter()
            .find(|value| machine.doubts.truth(value))
            .cloned()
            .unwrap_or_default())
    }),
    function("all", "a*", |machine, a| {
        Ok(a.iter().all(|value| machine.doubts.truth(value)).into())
    }),
    function("any", "a*", |machine, a| {
        Ok(a.iter().any(|value| machine.doubts.truth(value)).into())
    }),
    function("ternary", "aab", |_, a| {
        let chosen = if a[2].is_true() { &a[0] } else { &a[1] };
        Ok(chosen.clone())
    }),
    function("kindOf", "a", |_, a| Ok(a[0].kind().into())),
    function(
        "kindIs",
        "sa",
        |_, a| Ok((a[0].str() == a[1].kind()).into()),
    ),
    function("typeOf", "a", |_, a| Ok(a[0].type_name().into())),
    function("typeIs typeIsLike", "sa", |_, a| {
        Ok((a[0].str() == a[1].type_name()).into())
    }),
    function("fail", "s", |_, a| refuse(one_line(&a[0]))),
    function("required", "sa", |_, a| {
        if a[1].is_nil() || a[1].as_str() == Some("") {
            refuse(one_line(&a[0]))
        } else {
            Ok(a[1].clone())
        }
    }),
    function("include", "sa", |machine, a| {
        Ok(machine.include(a[0].str(), &a[1])?.into())
    }),
    function("tpl", "sa", |machine, a| machine.interpret(&a[0], &a[1])),
    function("lookup", "ssss", |machine, _| {
        machine.looked_up = true;
        Ok(Entries::new().into())
    }),
    function("getHostByName", "s", |_, _| Ok("".into())),
];

/// A boolean whose origin is that of the first of its operands that has one.
fn verdict(truth: bool, about: &[Value]) -> Value {
    let span = about
        .iter()
        .map(|value| value.origin.span)
        .find(|span| !span.is_none());
    Value::from(truth).at(Origin::cause(span.unwrap_or_default()))
}

fn one_line(message: &Value) -> String {
    const LONGEST: usize = 300;
    let mut line = message
        .str()
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    line.truncate(line.floor_char_boundary(LONGEST));
    line
}

fn equal(a: &Value, b: &Value) -> Result<bool> {
    match (&a.data, &b.data) {
        (Data::Nil, _) | (_, Data::Nil) => Ok(a.is_nil() && b.is_nil()),
        (Data::Bool(a), Data::Bool(b)) => Ok(a == b),
        (Data::Object(_), Data::Object(_)) => Ok(a.deep_equal(b)),
        _ => compare(a, b).map(Ordering::is_eq),
    }
}

fn order(pair: &[Value]) -> Result<Ordering> {
    compare(&pair[0], &pair[1])
}

fn compare(a: &Value, b: &Value) -> Result<Ordering> {
    match (&a.data, &b.data) {
        (Data::Int(a) | Data::Long(a), Data::Int(b) | Data::Long(b)) => Ok(a.cmp(b)),
        (Data::Float(a), Data::Float(b)) => Ok(a.partial_cmp(b).unwrap_or(Ordering::Greater)),
        (Data::Str(a), Data::Str(b)) => Ok(a.as_str().cmp(b.as_str())),
        _ => refuse(format!(
            "incompatible types for comparison: {} and {}",
            a.type_name(),
            b.type_name()
        )),
    }
}
