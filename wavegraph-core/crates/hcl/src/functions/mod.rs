//! Terraform's functions. One that is not written here gives an unknown, never a guess.
//!
//! Follows the table in OpenTofu's `internal/lang/functions.go`.

mod collections;
mod files;
mod patterns;
mod text;

pub use collections::any_number_of;
pub(super) use collections::{keyed, unknown_set};
use smol_str::SmolStr;
use wavegraph_source::{Span, path};

use super::syntax::Expr;
use super::value::BYTES_PER_WEIGHT;
use super::{Evaluator, Failure, KnownAt, Outcome, Scope, Sketch, Unknown, Value};

/// The steps that compiling a glob counts as.
const GLOB_COST: u64 = 100;

/// From this weight on, an argument makes any call costly.
const HEAVY: u32 = 64;

/// Costly functions, which loops often call again and again with the same arguments.
const REMEMBERED: [&str; 5] = [
    "file",
    "fileset",
    "jsondecode",
    "templatefile",
    "yamldecode",
];

pub(super) fn call(
    evaluator: &mut Evaluator,
    name: &str,
    arguments: &[Expr],
    spreads_last: bool,
    span: Span,
    scope: &dyn Scope,
) -> Outcome {
    match name {
        "try" => {
            return arguments
                .iter()
                .find_map(|argument| evaluator.evaluate(argument, scope).ok())
                .map(tried)
                .ok_or(Failure);
        }
        "can" => {
            return Ok(can(
                evaluator.evaluate(arguments.first().ok_or(Failure)?, scope)
            ));
        }
        _ => {}
    }
    let mut values = Vec::with_capacity(arguments.len());
    for argument in arguments {
        values.push(evaluator.evaluate_to_pick(argument, scope)?);
    }
    if spreads_last {
        if values.last().is_some_and(|last| last.as_items().is_none()) {
            values
                .iter()
                .for_each(|value| evaluator.spend_on_search(value, span));
            return Ok(Unknown::holding(&values).part().into());
        }
        let last = values.pop().unwrap_or_default();
        values.extend_from_slice(last.items());
    }
    match (name, values.as_slice()) {
        ("contains", [list, wanted]) if is_heavy(list) && list.is_known() && wanted.is_known() => {
            match remembered(evaluator, "toset", vec![list.clone()], span, scope)? {
                Value::Set(members, _) => Ok(Value::Bool(
                    members.binary_search_by(|it| it.order(wanted)).is_ok(),
                )),
                unknown => Ok(unknown),
            }
        }
        _ if REMEMBERED.contains(&name) || values.iter().any(is_heavy) => {
            remembered(evaluator, name, values, span, scope)
        }
        _ => apply(evaluator, name, &values, span, scope),
    }
}

fn is_heavy(value: &Value) -> bool {
    value.size().weight >= HEAVY
}

/// Whether the call only picks or counts members, so that its work does not grow with its arguments.
fn is_cheap(name: &str, values: &[Value]) -> bool {
    match (name, values) {
        ("element" | "lookup", [_, key, ..]) => key.is_known(),
        ("length", [Value::List(..) | Value::Object(..)]) | ("nonsensitive", _) => true,
        ("length", [set @ Value::Set(..)]) => set.is_known(),
        _ => false,
    }
}

/// As `apply`, but free if the call at `span` had the same arguments last time.
fn remembered(
    evaluator: &mut Evaluator,
    name: &str,
    values: Vec<Value>,
    span: Span,
    scope: &dyn Scope,
) -> Outcome {
    let site = (SmolStr::new(name), span);
    if let Some((before, outcome)) = evaluator.last_calls.get(&site)
        && before.len() == values.len()
        && before.iter().zip(&values).all(|(a, b)| a.is_shared_with(b))
    {
        return outcome.clone();
    }
    let outcome = apply(evaluator, name, &values, span, scope);
    evaluator.last_calls.insert(site, (values, outcome.clone()));
    outcome
}

pub(super) fn apply(
    evaluator: &mut Evaluator,
    name: &str,
    values: &[Value],
    span: Span,
    scope: &dyn Scope,
) -> Outcome {
    let weight: u64 = values
        .iter()
        .map(|value| u64::from(value.size().weight))
        .sum();
    if let Some(refused) = evaluator.too_heavy(growth(name, values, weight), span) {
        return Ok(refused);
    }
    let setup = if name == "fileset" { GLOB_COST } else { 0 };
    let is_cheap = is_cheap(name, values);
    if !is_cheap && !evaluator.spend(setup + weight / 4, span) {
        return Ok(Value::opaque());
    }
    // Each of these gives `None` for a call that it cannot compute, whose result is then unknown.
    let result = scope
        .call(name, values, &mut evaluator.effort)
        .or_else(|| collections::call(name, values))
        .or_else(|| files::call(evaluator, name, values, span, scope))
        .or_else(|| patterns::call(evaluator, name, values, span))
        .or_else(|| text::call(name, values, span))
        .unwrap_or_else(|| {
            Ok(Unknown::needing(values)
                .capped(KnownAt::Probably)
                .nullable()
                .into())
        })?;
    if !is_cheap {
        evaluator.spend(u64::from(result.size().weight) / 4, span);
    }
    Ok(match result {
        Value::Text(text, written) => Value::Text(text, written.or(span)),
        other => other,
    })
}

/// `try` cannot tell whether a value that is partly unknown will fail, so all of it becomes unknown.
fn tried(value: Value) -> Value {
    let whole = Unknown::needing([&value]).nullable();
    if whole.shape < KnownAt::Apply || value.as_unknown().is_some() {
        value
    } else {
        whole.sketched(Sketch::Like(value)).into()
    }
}

fn can(outcome: Outcome) -> Value {
    match outcome {
        Ok(unknown @ Value::Unknown(..)) => Unknown::holding([&unknown]).part().into(),
        other => Value::Bool(other.is_ok()),
    }
}

/// A bound on the weight of a result that can be far heavier than its arguments.
fn growth(name: &str, values: &[Value], weight: u64) -> u64 {
    let longest = values
        .iter()
        .map(|value| value.items().len() as u64)
        .max()
        .unwrap_or(0);
    match name {
        "setproduct" => {
            let row = 1 + weight / longest.max(1);
            values.iter().fold(row, |product, factor| {
                product.saturating_mul(factor.items().len() as u64)
            })
        }
        "join" => weight + repeated_weight(text_at(values, 0), longest),
        "replace" => weight + repeated_weight(text_at(values, 2), most_replacements(values)),
        "indent" => {
            let width = values.first().and_then(Value::to_number).unwrap_or(0.0) as u64;
            let lines = text_at(values, 1).lines().count() as u64;
            width.saturating_mul(lines) / BYTES_PER_WEIGHT
        }
        "format" | "formatlist" => {
            let pattern = text_at(values, 0);
            let verbs = pattern.matches('%').count() as u64;
            verbs * weight + repeated_weight(pattern, longest)
        }
        _ => 0,
    }
}

/// An argument that is missing or not known text adds no length, so it counts as empty.
fn text_at(values: &[Value], at: usize) -> &str {
    values.get(at).and_then(Value::as_str).unwrap_or_default()
}

fn repeated_weight(text: &str, times: u64) -> u64 {
    times * text.len() as u64 / BYTES_PER_WEIGHT
}

fn most_replacements(values: &[Value]) -> u64 {
    let [Value::Text(text, _), Value::Text(old, _), ..] = values else {
        return 0;
    };
    // A regular expression, written between slashes, may match at every byte.
    if old.len() > 1 && old.starts_with('/') {
        text.len() as u64
    } else {
        text.matches(&**old).count() as u64
    }
}

/// What stands for the repository's place on disk in absolute paths, so that results do not depend on it.
const CHECKOUT: &str = "/checkout";

/// A path of `Sources`, as `abspath` or Terragrunt would give it.
pub fn absolute_path(path: &str) -> String {
    match path {
        "" => CHECKOUT.to_owned(),
        mounted if mounted.starts_with('/') => format!("{CHECKOUT}s{mounted}"),
        _ => format!("{CHECKOUT}/{path}"),
    }
}

/// The path of `Sources` that `name` means in `directory`, or `None` if it lies outside.
pub fn resolve_path(directory: &str, name: &str) -> Option<String> {
    match name.strip_prefix(CHECKOUT) {
        Some(inside) if inside.is_empty() || inside.starts_with('/') => path::join("", inside),
        Some(mounted) => {
            let mounted = mounted
                .strip_prefix("s")
                .filter(|rest| rest.starts_with('/'))?;
            let top = path::top(mounted);
            path::join(top, &mounted[top.len()..])
        }
        None if name.starts_with(['/', '~']) => None,
        None => path::join(directory, name),
    }
}
