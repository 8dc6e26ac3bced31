//! Keeps unknown values from switching a chart's objects on.
//!
//! An unknown value reaches a chart as a placeholder, which is text and so passes every `if`. The
//! chart is rendered again with those values off, and what only the first render has is left out.

use rustc_hash::FxHashSet;
use wavegraph_graph::holds_variable;
use wavegraph_hcl::UNKNOWN_TEXT;
use wavegraph_render::Renderer;
use wavegraph_render::helm::{self, Release};
use wavegraph_source::manifest::{Object, Problem, ProblemKind, Rendered};
use wavegraph_source::{Node, Value};

/// Words in the key of a value that is most likely a boolean.
const SWITCH_WORDS: [&str; 4] = ["enable", "create", "install", "deploy"];

/// Which unknown values are turned off.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Off {
    All,
    /// For a chart that requires some of the others.
    Switches,
}

/// The objects that the release has whether its unknown values are on or off.
pub(super) fn render(renderer: &Renderer, release: &Release) -> Rendered {
    let mut rendered = helm::render(renderer, release);
    let Some(off) = [Off::All, Off::Switches].into_iter().find_map(|which| {
        let off = helm::render(renderer, &turned_off(release, which)?);
        (refusals(&off) <= refusals(&rendered)).then_some(off)
    }) else {
        return rendered;
    };
    let named: FxHashSet<_> = off
        .objects
        .iter()
        .map(|it| (it.kind(), it.name()))
        .collect();
    let placed: FxHashSet<_> = off
        .objects
        .iter()
        .map(|it| (it.kind(), it.node.span))
        .collect();
    // A name that is made from an unknown value differs, so its template must tell the object.
    let is_in_both = |object: &Object| {
        named.contains(&(object.kind(), object.name()))
            || may_hold_unknown(object.name())
                && placed.contains(&(object.kind(), object.node.span))
    };
    if let Some(object) = rendered.objects.iter().find(|it| !is_in_both(it)) {
        let message = format!(
            "values that are not known here decide whether a release has some objects, such as a {}",
            object.kind()
        );
        rendered
            .problems
            .push(Problem::unread(message, release.span));
        rendered.objects.retain(is_in_both);
    }
    rendered
}

/// A chart may have cut the placeholder short, or replaced its signs.
fn may_hold_unknown(name: &str) -> bool {
    holds_variable(name) || name.contains("unknown")
}

fn refusals(rendered: &Rendered) -> usize {
    let problems = rendered.problems.iter();
    problems
        .filter(|it| it.kind == ProblemKind::Refused)
        .count()
}

/// None if no value changes.
fn turned_off(release: &Release, which: Off) -> Option<Release> {
    let mut off = release.clone();
    let mut has_changed = false;
    for layer in &mut off.values {
        has_changed |= turn_off(layer, "", which);
    }
    has_changed.then_some(off)
}

/// Makes the wholly unknown values in `node` false or empty, and says whether there were any.
fn turn_off(node: &mut Node, key: &str, which: Off) -> bool {
    if node.str() == UNKNOWN_TEXT {
        let key = key.to_lowercase();
        node.value = match which {
            _ if SWITCH_WORDS.iter().any(|word| key.contains(word)) => Value::Bool(false),
            Off::All => Value::Str("".into()),
            Off::Switches => return false,
        };
        return true;
    }
    let mut has_changed = false;
    for item in node.items_mut().into_iter().flatten() {
        has_changed |= turn_off(item, "", which);
    }
    for entry in node.entries_mut().into_iter().flatten() {
        has_changed |= turn_off(&mut entry.value, &entry.key, which);
    }
    has_changed
}
