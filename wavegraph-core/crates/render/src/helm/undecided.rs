//! Objects whose existence rests on a value that is not known here. They are left out, and make a
//! blind spot.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use rustc_hash::{FxHashMap, FxHashSet};
use wavegraph_gotemplate::Unknowns;
use wavegraph_source::manifest::{Object, Problem};
use wavegraph_source::{Node, Span, Value};

/// `what` completes "whether it has …".
pub(super) fn problem(what: &str, span: Span) -> Problem {
    Problem::unread(
        format!("a value that is not known here decides whether it has {what}"),
        span,
    )
}

fn kind_of(object: &Object) -> (&str, &str) {
    (object.group(), object.kind())
}

fn names_by_kind(objects: &[Object]) -> FxHashMap<(&str, &str), Vec<&str>> {
    let mut names: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for object in objects {
        names
            .entry(kind_of(object))
            .or_default()
            .push(object.name());
    }
    names
}

/// Leaves out the objects that `otherwise` lacks, unless `is_spared`, and returns the kind of one. An
/// unknown value may also decide a name, so names count only where there are fewer of a kind.
pub(super) fn keep_common(
    objects: &mut Vec<Object>,
    otherwise: &[Object],
    is_spared: impl Fn(&Object) -> bool,
) -> Option<String> {
    let mut others = names_by_kind(otherwise);
    let mut fewer: FxHashMap<(&str, &str), FxHashSet<&str>> = FxHashMap::default();
    for (kind, names) in names_by_kind(objects) {
        let other_names = others.remove(&kind).unwrap_or_default();
        if other_names.len() < names.len() {
            fewer.insert(kind, other_names.into_iter().collect());
        }
    }
    let is_lost = |object: &Object| {
        let remaining = fewer.get(&kind_of(object));
        remaining.is_some_and(|names| !names.contains(object.name())) && !is_spared(object)
    };
    let mut lost = objects.iter().map(is_lost).collect::<Vec<_>>().into_iter();
    let left_out = objects.extract_if(.., |_| lost.next() == Some(true));
    left_out.last().map(|object| object.kind().to_owned())
}

/// A kind of which `otherwise` has more objects.
pub(super) fn first_added(objects: &[Object], otherwise: &[Object]) -> Option<String> {
    let (own, others) = (names_by_kind(objects), names_by_kind(otherwise));
    let is_added = |object: &&Object| {
        let kind = kind_of(object);
        own.get(&kind).map_or(0, Vec::len) < others[&kind].len()
    };
    Some(otherwise.iter().find(is_added)?.kind().to_owned())
}

/// Whether `object` is there to hold an unknown value, as in `{{ if .Values.password }}`. Whoever gave
/// that value meant it to be stored, and a store has no needs that could make a false alarm.
pub(super) fn stores_unknown(object: &Object, unknowns: &Unknowns) -> bool {
    let is_unknown = |text: &str| {
        unknowns.is_part_of(text)
            || BASE64_STANDARD
                .decode(text)
                .is_ok_and(|bytes| unknowns.is_part_of(&String::from_utf8_lossy(&bytes)))
    };
    let holds = |key| {
        object
            .node
            .field(key)
            .strings_within()
            .into_iter()
            .any(is_unknown)
    };
    matches!(kind_of(object), ("", "Secret" | "ConfigMap"))
        && (holds("data") || holds("stringData"))
}

/// Makes each unknown value false.
pub(super) fn switch_off(values: &mut Node, unknowns: &Unknowns) {
    if unknowns.is_all_of(values.str()) {
        values.value = Value::Bool(false);
    }
    for item in values.items_mut().into_iter().flatten() {
        switch_off(item, unknowns);
    }
    for entry in values.entries_mut().into_iter().flatten() {
        switch_off(&mut entry.value, unknowns);
    }
}
