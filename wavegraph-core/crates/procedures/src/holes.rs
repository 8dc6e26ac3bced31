//! Text that is not known, written `${NAME}`.

use std::ops::Range;

/// The hole for anything that has no name.
pub(crate) const UNKNOWN: &str = "${?}";
/// Stands for all the arguments that nobody has named, however many they are.
pub(crate) const MORE_ARGUMENTS: &str = "${@}";

pub(crate) fn named(name: &str) -> String {
    format!("${{{name}}}")
}

/// Whether a part of `text` is not known.
pub fn has_hole(text: &str) -> bool {
    text.contains("${")
}

/// Where the holes of `text` are.
pub(crate) fn ranges(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut rest = 0;
    std::iter::from_fn(move || {
        let start = rest + text[rest..].find("${")?;
        rest = start + text[start..].find('}')? + 1;
        Some(start..rest)
    })
}

/// The name of the hole that is all of `text`.
pub(crate) fn name_of(text: &str) -> Option<&str> {
    let name = text.strip_prefix("${")?.strip_suffix('}')?;
    (!name.contains('}')).then_some(name)
}

pub(crate) fn is_hole(text: &str) -> bool {
    name_of(text).is_some()
}

/// Whether `text` is only a variable or an argument that nobody has set, so that a default applies.
pub(crate) fn is_unset(text: &str) -> bool {
    name_of(text).is_some_and(|name| !name.starts_with('?'))
}

/// `text` with each hole replaced by what `fill` makes of its name, if it makes anything.
pub(crate) fn replace(text: &str, mut fill: impl FnMut(&str) -> Option<String>) -> String {
    let mut result = String::new();
    let mut rest = 0;
    for hole in ranges(text) {
        if let Some(value) = fill(&text[hole.start + 2..hole.end - 1]) {
            result.push_str(&text[rest..hole.start]);
            result.push_str(&value);
            rest = hole.end;
        }
    }
    result + &text[rest..]
}

/// The part of `text` that is known.
pub(crate) fn known_part(text: &str) -> String {
    replace(text, |_| Some(String::new()))
}

/// `text` without the holes that mean something only inside this crate.
pub(crate) fn plain(text: &str) -> String {
    replace(text, |name| {
        name.starts_with(['?', '@']).then(|| UNKNOWN.to_owned())
    })
}

/// Whether two texts are equal, if their holes let that be known.
pub(crate) fn are_equal(left: &str, right: &str) -> Option<bool> {
    if !has_hole(left) && !has_hole(right) {
        return Some(left == right);
    }
    let could_be = |open: &str, other: &str| {
        let head = open.split("${").next().unwrap_or_default();
        let tail = open.rsplit('}').next().unwrap_or_default();
        has_hole(other) || other.starts_with(head) && other.ends_with(tail)
    };
    let is_possible = match has_hole(left) {
        true => could_be(left, right),
        false => could_be(right, left),
    };
    (!is_possible).then_some(false)
}
