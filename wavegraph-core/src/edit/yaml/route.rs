//! The way from a document's top to a value. Unlike an offset, it survives edits elsewhere.

use smol_str::SmolStr;
use wavegraph_source::yaml::{self, Parsed};
use wavegraph_source::{Form, Node, Span};

use crate::edit::splice::line_start;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::edit) enum Step {
    Key(SmolStr),
    Index(usize),
    /// Into the YAML that a `|` block holds.
    Inside,
}

pub(in crate::edit) type Route = Vec<Step>;

/// Spans are offsets from `base`, in no file.
pub(super) fn documents(text: &str, base: usize) -> Parsed {
    yaml::parse(text, |range| {
        Span::new(Span::NONE.file, base + range.start..base + range.end)
    })
}

/// The one document in `text`.
pub(super) fn parse(text: &str, base: usize) -> Option<Node> {
    let mut parsed = documents(text, base);
    parsed
        .documents
        .pop()
        .filter(|_| parsed.is_whole() && parsed.documents.is_empty())
}

/// A `|` block's lines are YAML where they stand, indentation and all.
fn inside(text: &str, block: &Node) -> Option<Node> {
    let start = line_start(text, block.span.start as usize);
    parse(&text[start..block.span.end as usize], start).filter(|_| block.form == Form::Literal)
}

/// The way to the node in `text` that starts at `offset` and that `rendered` was read from.
pub(in crate::edit) fn route_to(text: &str, rendered: &Node, offset: usize) -> Option<Route> {
    let mut route = search(
        text,
        &parse(text, 0)?,
        rendered,
        u32::try_from(offset).ok()?,
    )?;
    route.reverse();
    Some(route)
}

/// The route comes back last step first.
fn search(text: &str, node: &Node, rendered: &Node, offset: u32) -> Option<Route> {
    if !(node.span.start..=node.span.end).contains(&offset) {
        return None;
    }
    let is_alike =
        (node.is_mapping(), node.is_sequence()) == (rendered.is_mapping(), rendered.is_sequence());
    if node.span.start == offset && is_alike && node.text() == rendered.text() {
        return Some(Route::new());
    }
    let through = |step: Step, inner: &Node| {
        let mut route = search(text, inner, rendered, offset)?;
        route.push(step);
        Some(route)
    };
    if node.form == Form::Literal {
        return through(Step::Inside, &inside(text, node)?);
    }
    let mut items = node.items().iter().enumerate();
    node.entries()
        .iter()
        .find_map(|entry| through(Step::Key(entry.key.clone()), &entry.value))
        .or_else(|| items.find_map(|(index, item)| through(Step::Index(index), item)))
}

/// Every node on `route`, from `root` to its end.
pub(super) fn follow(text: &str, root: &Node, route: &[Step]) -> Option<Vec<Node>> {
    let mut trail = vec![root.clone()];
    for step in route {
        let node = trail.last()?;
        trail.push(match step {
            Step::Key(key) => node.get(key)?.clone(),
            Step::Index(index) => node.items().get(*index)?.clone(),
            Step::Inside => inside(text, node)?,
        });
    }
    Some(trail)
}

/// The node at `route`. Each block on the way is replaced by the YAML in its value.
pub(super) fn opened<'a>(root: &'a mut Node, route: &[Step]) -> Option<&'a mut Node> {
    route.iter().try_fold(root, |node, step| match step {
        Step::Key(key) => node.get_mut(key),
        Step::Index(index) => node.items_mut()?.get_mut(*index),
        Step::Inside => {
            *node = parse(node.as_str()?, 0)?;
            Some(node)
        }
    })
}
