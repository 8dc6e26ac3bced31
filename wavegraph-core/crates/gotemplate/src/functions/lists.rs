//! Lists, and Go's `len`, `index` and `slice`.
//!
//! Follows Sprig's `list.go` and `numeric.go`, and Go's `src/text/template/funcs.go`.

use super::numbers::whole;
use super::{Function, count, function, list};
use crate::error::{Error, Result, refuse};
use crate::machine::Machine;
use crate::value::{Data, Value};

pub(super) const FUNCTIONS: &[Function] = &[
    function("len", "a", |_, a| length(&a[0].plain()).map(Value::from)),
    function("index", "aa*", |_, a| {
        a[1..]
            .iter()
            .try_fold(a[0].clone(), |holder, key| index(&holder.plain(), key))
    }),
    function("list tuple", "a*", |machine, a| copy(machine, a)),
    function("first mustFirst", "a", |_, a| {
        Ok(items(&a[0])?.first().cloned().unwrap_or_default())
    }),
    function("last mustLast", "a", |_, a| {
        Ok(items(&a[0])?.last().cloned().unwrap_or_default())
    }),
    function("rest mustRest", "a", |machine, a| {
        copy(machine, items(&a[0])?.iter().skip(1))
    }),
    function("initial mustInitial", "a", |machine, a| {
        copy(machine, items(&a[0])?.iter().rev().skip(1).rev())
    }),
    function("append push mustAppend mustPush", "aa", |machine, a| {
        copy(machine, items(&a[0])?.iter().chain(&a[1..]))
    }),
    function("prepend mustPrepend", "aa", |machine, a| {
        copy(machine, a[1..].iter().chain(items(&a[0])?))
    }),
    function("concat", "a*", |machine, a| {
        copy(
            machine,
            a.iter()
                .map(items)
                .collect::<Result<Vec<_>>>()?
                .into_iter()
                .flatten(),
        )
    }),
    function("reverse mustReverse", "a", |machine, a| {
        copy(machine, items(&a[0])?.iter().rev())
    }),
    function("compact mustCompact", "a", |machine, a| {
        copy(machine, items(&a[0])?.iter().filter(|item| item.is_true()))
    }),
    function("uniq mustUniq", "v", unique),
    function("without mustWithout", "vv*", |machine, a| {
        machine.budget.step(items(&a[0])?.len() * a.len() / 8)?;
        copy(
            machine,
            items(&a[0])?.iter().filter(|item| !holds(&a[1..], item)),
        )
    }),
    function("has mustHas", "vv", has),
    function("slice mustSlice", "aa*", slice),
    function("chunk mustChunk", "ia", |machine, a| {
        let chunks = items(&a[1])?.chunks(count(&a[0]).max(1));
        Ok(chunks
            .map(|chunk| copy(machine, chunk))
            .collect::<Result<Vec<Value>>>()?
            .into())
    }),
    function("toStrings", "v", |machine, a| list(machine, strings(&a[0]))),
    function("sortAlpha", "v", |machine, a| {
        let mut sorted = strings(&a[0]);
        sorted.sort();
        list(machine, sorted)
    }),
    function("until", "i", |machine, a| {
        list(machine, steps(0, whole(&a[0]), whole(&a[0]).signum()))
    }),
    function("untilStep", "iii", |machine, a| {
        list(machine, steps(whole(&a[0]), whole(&a[1]), whole(&a[2])))
    }),
    function("seq", "i*", sequence),
];

fn items(value: &Value) -> Result<&[Value]> {
    value
        .as_list()
        .ok_or_else(|| Error::refused(format!("expected a list, got {}", value.type_name())))
}

fn copy<'v>(
    machine: &mut Machine<'_>,
    items: impl IntoIterator<Item = &'v Value>,
) -> Result<Value> {
    list(machine, items.into_iter().cloned())
}

fn holds(items: &[Value], wanted: &Value) -> bool {
    items.iter().any(|item| item.deep_equal(wanted))
}

/// On `.Capabilities.APIVersions` this calls its `Has` method, which records what the chart asked for.
fn has(_: &mut Machine<'_>, arguments: &[Value]) -> Result<Value> {
    let wanted = &arguments[..1];
    let all = &arguments[1];
    match &all.data {
        Data::Nil => Ok(false.into()),
        Data::Object(object) => object
            .member("Has", wanted)
            .unwrap_or_else(|| refuse("expected a list")),
        _ => Ok(holds(items(all)?, &wanted[0]).into()),
    }
}

/// A list's items as strings, without its nils. Anything else is a list of one.
pub(super) fn strings(value: &Value) -> Vec<String> {
    let value = value.plain();
    let items = value.as_list().unwrap_or(std::slice::from_ref(&value));
    items
        .iter()
        .filter(|item| !item.is_nil())
        .map(Value::to_string)
        .collect()
}

fn length(value: &Value) -> Result<usize> {
    match &value.data {
        Data::Str(text) => Ok(text.as_str().len()),
        Data::Dict(dict) => Ok(dict.len()),
        _ => items(value).map(<[Value]>::len),
    }
}

fn index(holder: &Value, key: &Value) -> Result<Value> {
    let position = key
        .as_int()
        .and_then(|position| usize::try_from(position).ok());
    let found = match (&holder.data, key.as_str()) {
        (Data::Dict(dict), Some(key)) => return Ok(dict.get(key).unwrap_or_default()),
        (Data::List(_), None) => position.and_then(|at| holder.as_list()?.get(at).cloned()),
        (Data::Str(text), None) => {
            position.and_then(|at| Some(usize::from(*text.as_str().as_bytes().get(at)?).into()))
        }
        _ => {
            return refuse(format!(
                "cannot index {} with {}",
                holder.type_name(),
                key.type_name()
            ));
        }
    };
    found.ok_or_else(|| Error::refused("the index is out of range"))
}

fn slice(machine: &mut Machine<'_>, arguments: &[Value]) -> Result<Value> {
    let all = items(&arguments[0])?;
    if all.is_empty() {
        return Ok(Value::default());
    }
    // A negative bound wraps around to a huge one, which is out of range too.
    let start = arguments.get(1).map_or(0, |value| whole(value) as usize);
    let end = arguments
        .get(2)
        .map_or(all.len(), |value| whole(value) as usize);
    match all.get(start..end) {
        Some(part) => copy(machine, part),
        None => refuse("the bounds are out of range"),
    }
}

fn unique(machine: &mut Machine<'_>, arguments: &[Value]) -> Result<Value> {
    let mut kept = Vec::new();
    for item in items(&arguments[0])? {
        machine.budget.step(kept.len() / 8)?;
        if !holds(&kept, item) {
            kept.push(item.clone());
        }
    }
    list(machine, kept)
}

fn steps(start: i64, stop: i64, step: i64) -> impl Iterator<Item = Data> {
    let numbers = std::iter::successors(Some(start), move |number| number.checked_add(step));
    numbers
        .take_while(move |&number| (step > 0 && number < stop) || (step < 0 && number > stop))
        .map(Data::Int)
}

fn sequence(machine: &mut Machine<'_>, arguments: &[Value]) -> Result<Value> {
    let (start, step, end) = match arguments.iter().map(whole).collect::<Vec<_>>()[..] {
        [end] => (1, None, end),
        [start, end] => (start, None, end),
        [start, step, end] => (start, Some(step), end),
        _ => return Ok("".into()),
    };
    let direction = if end < start { -1 } else { 1 };
    let numbers = list(
        machine,
        steps(
            start,
            end.saturating_add(direction),
            step.unwrap_or(direction),
        ),
    )?;
    Ok(strings(&numbers).join(" ").into())
}
