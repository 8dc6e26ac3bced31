//! One edit to one YAML document, checked by parsing the result.
//!
//! This is generate and test. The edit is made to the parsed document, which gives the meaning that is
//! expected, and the first way to splice the text that parses to that meaning is taken.

mod emit;
mod key_order;
mod route;
mod splicer;

pub(crate) use emit::to_yaml;
pub(super) use route::{Route, Step, route_to};
use route::{documents, opened, parse};
use serde_json::Value as Json;
use splicer::YamlSplicer;
use wavegraph_source::{Entry, Form, Node, Span};

use super::splice::{Splice, spliced};

pub(super) const SHARED: &str =
    "the value is shared through a YAML anchor, so an edit would change other places too";
const UNSAFE: &str =
    "the YAML here is written in a way that cannot be edited without changing something else";

#[derive(Clone, Copy)]
pub(super) enum Operation<'a> {
    /// Sets the value at these keys below the node.
    Set(&'a [&'a str], &'a Json),
    /// Adds to the list at these keys below the node.
    Append(&'a [&'a str], &'a Json),
    Quote,
    Remove,
}

/// Given a document, the route to a mapping in it and a key that this lacks: the keys of that mapping in a
/// like document which has the key.
pub(super) type Peers<'a> = &'a dyn Fn(&Node, &[Step], &str) -> Option<Vec<String>>;

/// `text` after `operation` on the node at `route`, or the reason why not.
pub(super) fn edit(
    text: &str,
    route: &[Step],
    operation: Operation,
    newline: &str,
    peers: Peers,
) -> Result<String, &'static str> {
    let root = parse(text, 0).ok_or(UNSAFE)?;
    let mut route = route.to_vec();
    let mut trail = route::follow(text, &root, &route).ok_or(UNSAFE)?;
    let mut missing: &[&str] = &[];
    if let Operation::Set(keys, _) | Operation::Append(keys, _) = operation {
        missing = keys;
        while let Some((key, rest)) = missing.split_first()
            && let Some(inner) = trail.last().and_then(|node| node.get(key)).cloned()
        {
            route.push(Step::Key((*key).into()));
            trail.push(inner);
            missing = rest;
        }
    }
    if trail.iter().any(|node| node.shared) {
        return Err(SHARED);
    }
    let splicer = YamlSplicer::new(text, &root);
    let mut expected = root.clone();
    let attempts = plan(
        &splicer,
        &trail,
        &route,
        missing,
        operation,
        peers,
        &mut expected,
    );
    let attempts = attempts.ok_or(UNSAFE)?;
    // A removed node is no longer there to be reached, but its holder is.
    let reach = &route[..route.len() - usize::from(matches!(operation, Operation::Remove))];
    let in_style = |splice: Splice| Splice {
        text: splice.text.replace('\n', newline),
        ..splice
    };
    let is_right = |edited: &String| {
        parse(edited, 0)
            .is_some_and(|mut actual| opened(&mut actual, reach).is_some() && actual == expected)
    };
    let mut results = attempts
        .into_iter()
        .map(|splices| spliced(text, splices.into_iter().map(in_style).collect()));
    results.find(is_right).ok_or(UNSAFE)
}

/// Ways to make the edit, best first. `expected` becomes what the document must then mean.
fn plan(
    splicer: &YamlSplicer,
    trail: &[Node],
    route: &[Step],
    missing: &[&str],
    operation: Operation,
    peers: Peers,
    expected: &mut Node,
) -> Option<Vec<Vec<Splice>>> {
    let (node, above) = trail.split_last()?;
    let place = above.last().zip(route.last());
    let value = match operation {
        Operation::Remove => return Some(vec![plan_removal(splicer, above, route, expected)?]),
        Operation::Append(_, item) if missing.is_empty() && node.is_sequence() => {
            opened(expected, route)?.items_mut()?.push(as_node(item));
            if node.items().is_empty() {
                let list = Json::Array(vec![item.clone()]);
                return Some(vec![splicer.replace(node, place, &list)?]);
            }
            return Some(vec![splicer.push(node, item)?]);
        }
        Operation::Append(..) if missing.is_empty() && !node.is_null() => return None,
        Operation::Append(_, item) => Json::Array(vec![item.clone()]),
        Operation::Set(_, value) => value.clone(),
        Operation::Quote if node.form == Form::Plain => Json::from(splicer.text_of(node)),
        Operation::Quote => Json::from(node.as_str()?),
    };
    let changed = opened(expected, route)?;
    match missing.split_first() {
        Some((key, rest)) if !node.entries().is_empty() => {
            changed.set(key, as_node(&nested(rest, &value)));
            let next = key_after(trail, route, key, peers);
            Some(splicer.add(node, next, key, &nested(rest, &value)))
        }
        Some(_) if !node.is_null() && !node.is_mapping() => None,
        None if !matches!(operation, Operation::Quote) && *node == as_node(&value) => {
            Some(vec![Vec::new()])
        }
        _ => {
            *changed = as_node(&nested(missing, &value));
            Some(vec![splicer.replace(
                node,
                place,
                &nested(missing, &value),
            )?])
        }
    }
}

/// Where the key starts that `new` should stand before, in the mapping at the end of `trail`.
fn key_after(trail: &[Node], route: &[Step], new: &str, peers: Peers) -> Option<usize> {
    let mapping = trail.last()?;
    // What a merge key brings in is written elsewhere.
    let is_own = |entry: &&Entry| mapping.span.range().contains(&(entry.key_start as usize));
    let mut own = Vec::from_iter(mapping.entries().iter().filter(is_own));
    own.sort_by_key(|entry| entry.key_start);
    let keys = Vec::from_iter(own.iter().map(|entry| entry.key.as_str()));
    let holder = match route.last() {
        Some(Step::Key(key)) => key.as_str(),
        _ => "",
    };
    let position = key_order::position(&keys, new, holder, || peers(&trail[0], route, new));
    // The comments above a document's first key may be about all of it.
    let position = position.max(usize::from(route.is_empty()));
    Some(own.get(position)?.key_start as usize)
}

/// Removes the node at `route`. `above` holds the nodes on the way to it.
fn plan_removal(
    splicer: &YamlSplicer,
    above: &[Node],
    route: &[Step],
    expected: &mut Node,
) -> Option<Vec<Splice>> {
    let (holder, above_holder) = above.split_last()?;
    let (step, route_to_holder) = route.split_last()?;
    let changed = opened(expected, route_to_holder)?;
    match step {
        Step::Key(key) => drop(changed.remove(key)),
        Step::Index(index) => drop(changed.items_mut()?.remove(*index)),
        Step::Inside => return None,
    }
    // A block with nothing left in it would read as null, so it becomes `[]` or `{}`.
    if holder.form == Form::Block && holder.children().count() == 1 {
        let place = above_holder.last().zip(route_to_holder.last());
        return splicer.replace(holder, place, &serde_json::to_value(&*changed).ok()?);
    }
    splicer.remove(holder, step)
}

fn as_node(value: &Json) -> Node {
    Node::from_json(value, Span::NONE)
}

/// `value` inside one mapping for each of `keys`, outermost first.
pub(super) fn nested(keys: &[&str], value: &Json) -> Json {
    let mut nested = value.clone();
    for key in keys.iter().rev() {
        nested = serde_json::json!({*key: nested});
    }
    nested
}

pub(super) fn mean_the_same(a: &str, b: &str) -> bool {
    documents(a, 0).documents == documents(b, 0).documents
}
