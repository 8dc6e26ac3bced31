//! Dicts. `set`, `unset` and the merges change their first argument.
//!
//! Follows Sprig's `dict.go`.

use std::rc::Rc;

use smol_str::SmolStr;
use wavegraph_source::Node;

use super::{Function, function, list};
use crate::error::{Error, Result, refuse};
use crate::limits;
use crate::machine::Machine;
use crate::value::{Data, Dict, Entries, Value};

pub(super) const FUNCTIONS: &[Function] = &[
    function("dict", "a*", dict),
    function("get", "ds", |_, a| {
        Ok(dict_of(&a[0])?.get(a[1].str()).unwrap_or_else(|| "".into()))
    }),
    function("hasKey", "ds", |_, a| {
        Ok(dict_of(&a[0])?.entries().contains_key(a[1].str()).into())
    }),
    function("set", "dsa", |machine, a| {
        machine.insert(dict_of(&a[0])?, a[1].str().into(), a[2].clone());
        Ok(a[0].clone())
    }),
    function("unset", "ds", |_, a| {
        let removed = dict_of(&a[0])?.entries_mut().remove(a[1].str());
        drop(removed);
        Ok(a[0].clone())
    }),
    function("keys", "d*", |machine, a| {
        list(
            machine,
            dicts(a).flat_map(|dict| dict.entries().keys().cloned().collect::<Vec<_>>()),
        )
    }),
    function("values", "d", |machine, a| {
        list(machine, dict_of(&a[0])?.entries().values().cloned())
    }),
    function("pluck", "sd*", |machine, a| {
        list(
            machine,
            dicts(&a[1..]).filter_map(|dict| dict.get(a[0].str())),
        )
    }),
    function("pick", "ds*", |machine, a| filter(machine, a, true)),
    function("omit", "ds*", |machine, a| filter(machine, a, false)),
    function("dig", "aaaa*", dig),
    function("merge mustMerge", "dd*", |machine, a| {
        merge_all(machine, a, false)
    }),
    function("mergeOverwrite mustMergeOverwrite", "dd*", |machine, a| {
        merge_all(machine, a, true)
    }),
    function("deepCopy mustDeepCopy", "a", |machine, a| {
        deep_copy(machine, &a[0], 0)
    }),
];

fn dict_of(value: &Value) -> Result<&Rc<Dict>> {
    value
        .as_dict()
        .ok_or_else(|| Error::refused(format!("expected a map, got {}", value.type_name())))
}

fn dicts(values: &[Value]) -> impl Iterator<Item = &Rc<Dict>> {
    values.iter().filter_map(Value::as_dict)
}

/// A B-tree allocates a whole node at once, so a dict is counted as at least eight entries.
fn pay_for_dict(machine: &mut Machine<'_>, entries: usize) -> Result<()> {
    machine.budget.step(entries)?;
    machine
        .budget
        .allocate(entries.max(8) * size_of::<(SmolStr, Value)>())
}

fn dict(machine: &mut Machine<'_>, pairs: &[Value]) -> Result<Value> {
    pay_for_dict(machine, pairs.len() / 2)?;
    let mut entries = Entries::new();
    for pair in pairs.chunks(2) {
        pair[0].measure(&mut machine.budget, 0)?;
        let key = pair[0]
            .as_str()
            .map_or_else(|| pair[0].to_string().into(), SmolStr::from);
        entries.insert(key, pair.get(1).cloned().unwrap_or_else(|| "".into()));
    }
    Ok(entries.into())
}

fn filter(machine: &mut Machine<'_>, arguments: &[Value], keep_named: bool) -> Result<Value> {
    let entries = dict_of(&arguments[0])?.entries();
    pay_for_dict(machine, entries.len())?;
    let is_named = |key: &str| arguments[1..].iter().any(|name| name.str() == key);
    let kept = entries
        .iter()
        .filter(|(key, _)| is_named(key) == keep_named);
    Ok(Value::dict(
        kept.map(|(key, value)| (key.clone(), value.clone())),
    ))
}

fn dig(_: &mut Machine<'_>, arguments: &[Value]) -> Result<Value> {
    let [keys @ .., fallback, dict] = arguments else {
        return refuse("too few arguments");
    };
    let mut value = dict.clone();
    for key in keys {
        match dict_of(&value)?.get(key.str()) {
            Some(inner) => value = inner,
            None => return Ok(fallback.clone()),
        }
    }
    Ok(value)
}

fn merge_all(machine: &mut Machine<'_>, arguments: &[Value], overwrite: bool) -> Result<Value> {
    for source in dicts(&arguments[1..]) {
        merge(machine, dict_of(&arguments[0])?, source, overwrite, 0)?;
    }
    Ok(arguments[0].clone())
}

/// As mergo does it: an empty value counts as absent, and what is taken over is shared, not copied.
fn merge(
    machine: &mut Machine<'_>,
    target: &Rc<Dict>,
    source: &Rc<Dict>,
    overwrite: bool,
    depth: usize,
) -> Result<()> {
    if Rc::ptr_eq(target, source) {
        return Ok(());
    }
    machine.budget.step(source.len())?;
    let entries = source.entries().clone();
    for (key, new) in entries {
        let old = target.get(&key).unwrap_or_default();
        let replaces = match (&old.data, &new.data) {
            (_, Data::Nil) => overwrite,
            (Data::Dict(old), Data::Dict(new)) => {
                merge(machine, old, new, overwrite, limits::deeper(depth)?)?;
                old.len() == 0
            }
            _ => overwrite || !old.is_true(),
        };
        if replaces {
            machine.insert(target, key, new);
        }
    }
    Ok(())
}

fn size(node: &Node) -> usize {
    1 + node.children().map(size).sum::<usize>()
}

fn deep_copy(machine: &mut Machine<'_>, value: &Value, depth: usize) -> Result<Value> {
    machine.budget.step(1)?;
    let copy = if let Some(dict) = value.as_dict() {
        if let Some(node) = dict.untouched() {
            machine.budget.step(size(node) / 4)?;
            return Ok(Value::of_node(node));
        }
        pay_for_dict(machine, dict.len())?;
        let mut entries = dict.entries().clone();
        for item in entries.values_mut().filter(|item| item.is_collection()) {
            *item = deep_copy(machine, item, limits::deeper(depth)?)?;
        }
        entries.into()
    } else if let Some(items) = value.as_list() {
        machine
            .budget
            .allocate(items.len().max(4) * size_of::<Value>())?;
        let copies = items
            .iter()
            .map(|item| deep_copy(machine, item, limits::deeper(depth)?));
        copies.collect::<Result<Vec<Value>>>()?.into()
    } else {
        value.clone()
    };
    Ok(copy.at(value.origin))
}
