//! What happens to objects as kustomize prints them.

use rustc_hash::FxHashMap;
use wavegraph_source::manifest::{Object, Problem};
use wavegraph_source::{Form, Node, Span, Value};

/// Whether the object only serves the build, and is left out.
pub(super) fn is_local(object: &Object) -> bool {
    object
        .annotation("config.kubernetes.io/local-config")
        .text()
        .is_some_and(|flag| flag != "false")
}

/// Kustomize rewrites annotations as strings, so one that lacks its quotes does no harm.
pub(super) fn with_text_annotations(mut object: Object) -> Object {
    let annotations = object.metadata().field("annotations");
    if annotations
        .entries()
        .iter()
        .any(|pair| pair.value.as_str().is_none())
    {
        for pair in object
            .node
            .slot("metadata")
            .slot("annotations")
            .entries_mut()
            .into_iter()
            .flatten()
        {
            let form = if pair.value.form == Form::Plain {
                Form::Quoted
            } else {
                pair.value.form
            };
            pair.value = Node {
                value: Value::Str(pair.value.text().unwrap_or_default().into()),
                form,
                ..pair.value
            };
        }
    }
    object
}

pub(super) fn refuse_repeats(objects: &[Object], keys: &[Span]) -> Option<Problem> {
    if keys.is_empty() {
        return None;
    }
    let by_start = keys
        .iter()
        .map(|&key| {
            (
                Span {
                    end: key.start,
                    ..key
                },
                key,
            )
        })
        .collect();
    let key = objects
        .iter()
        .find_map(|object| find_repeat(&object.node, &by_start))?;
    Some(Problem::refused(
        "kustomize refuses a mapping that has this key twice",
        key,
    ))
}

/// `repeated` holds each key by its start. Annotations are rewritten, which heals them.
fn find_repeat(node: &Node, repeated: &FxHashMap<Span, Span>) -> Option<Span> {
    for entry in node
        .entries()
        .iter()
        .filter(|entry| entry.key != "annotations")
    {
        let start = Span {
            start: entry.key_start,
            end: entry.key_start,
            ..node.span
        };
        let found = repeated
            .get(&start)
            .copied()
            .or_else(|| find_repeat(&entry.value, repeated));
        if found.is_some() {
            return found;
        }
    }
    node.items()
        .iter()
        .find_map(|item| find_repeat(item, repeated))
}
