//! One manifest as YAML, and how one is laid over another.
//!
//! As in Atmos, a value with a tag such as `!env` becomes a text that starts with the tag.

use std::ops::Range;

use wavegraph_gotemplate::{MissingKey, Options, Text, render};
use wavegraph_source::manifest::Problem;
use wavegraph_source::yaml::{self, Parsed};
use wavegraph_source::{Node, SourceFile, Span, Value};

/// The tag of a list that adds to the one below it. It is kept as the list's first item.
pub(super) const APPEND: &str = "!append";
/// The tag that takes a key away.
const UNSET: &str = "!unset";

/// What `settings.list_merge_strategy` chooses.
#[derive(Clone, Copy)]
pub(super) enum Lists {
    Replace,
    Append,
    Merge,
}

impl Lists {
    pub(super) fn named(name: &str) -> Option<Lists> {
        match name {
            "replace" => Some(Lists::Replace),
            "append" => Some(Lists::Append),
            "merge" => Some(Lists::Merge),
            _ => None,
        }
    }

    /// Lays `over` on `base`.
    pub(super) fn merge(self, base: &mut Node, over: &Node) {
        if base.is_mapping() && (over.is_mapping() || over.is_null()) {
            for entry in over.entries() {
                if entry.value.str() == UNSET {
                    base.remove(&entry.key);
                } else {
                    self.merge(base.slot(&entry.key), &entry.value);
                }
            }
            return;
        }
        let Some(items) = base.items_mut().filter(|_| over.is_sequence()) else {
            *base = over.clone();
            return;
        };
        match (self, over.items()) {
            (_, [first, added @ ..]) if first.str() == APPEND => items.extend_from_slice(added),
            (Lists::Append, added) => items.extend_from_slice(added),
            (Lists::Replace, _) => *base = over.clone(),
            (Lists::Merge, others) => {
                items.resize(items.len().max(others.len()), Node::default());
                for (item, other) in items.iter_mut().zip(others) {
                    self.merge(item, other);
                }
            }
        }
    }
}

/// The manifest in `file`. With a `context` it is a Go template first.
pub(super) fn read(
    file: &SourceFile,
    context: Option<(&Node, MissingKey)>,
) -> Result<Node, Problem> {
    if !file.text.contains('!') && context.is_none() {
        return first_document(file.yaml(), &|it| Span::new(file.id, it));
    }
    let as_written = || document(file.yaml(), &file.text, &|it| Span::new(file.id, it));
    let Some((dot, missing_key)) = context.filter(|_| file.text.contains("{{")) else {
        return as_written();
    };
    let options = Options {
        missing_key,
        ..Options::default()
    };
    match render(Text::of_file(file), dot, &options) {
        Ok(text) => {
            let parsed = yaml::parse(text.as_str(), |range| Span::new(file.id, range));
            document(&parsed, text.as_str(), &|it| {
                text.locate(it).span.or(file.head())
            })
        }
        // Templates that stand inside values may be meant for later, and leave the rest readable.
        Err(problem) => {
            let shapes_the_file = file.text.lines().any(|line| line.starts_with("{{"));
            let readable = as_written().ok().filter(|_| !shapes_the_file);
            readable.ok_or_else(|| {
                let message = format!("this template cannot be rendered here: {}", problem.message);
                Problem::unread(message, problem.span.or(file.head()))
            })
        }
    }
}

type Locate<'a> = &'a dyn Fn(Range<usize>) -> Span;

/// The spans of `parsed` are ranges of `text`, and `locate` says where those were written.
fn document(parsed: &Parsed, text: &str, locate: Locate) -> Result<Node, Problem> {
    let mut node = first_document(parsed, locate)?;
    restore_tags(&mut node, text, locate);
    Ok(node)
}

fn first_document(parsed: &Parsed, locate: Locate) -> Result<Node, Problem> {
    parsed.single_in_any_dialect().map_err(|error| {
        let message = format!("this manifest cannot be read: {}", error.message);
        Problem::unread(message, locate(error.span.range()))
    })
}

fn restore_tags(node: &mut Node, text: &str, locate: Locate) {
    let tag = tag_before(node, text);
    node.span = locate(node.span.range());
    for entry in node.entries_mut().into_iter().flatten() {
        restore_tags(&mut entry.value, text, locate);
    }
    for item in node.items_mut().into_iter().flatten() {
        restore_tags(item, text, locate);
    }
    let span = node.span;
    match (tag, node.items_mut()) {
        (Some(APPEND), Some(items)) => items.insert(0, Node::string(APPEND, span)),
        (Some(tag), None) => {
            node.value = Value::Str(format!("{tag} {}", node.str().trim()).trim_end().into());
        }
        _ => {}
    }
}

/// The tag that stands before a node, which the parser does not keep.
fn tag_before<'a>(node: &Node, text: &'a str) -> Option<&'a str> {
    let before = text.get(..node.span.start as usize)?.trim_end();
    let is_header = |word: &str| word.starts_with(['|', '>', '&']);
    let mut words = before
        .rsplit([' ', '\t', '\n', '[', '{', ','])
        .filter(|it| !it.is_empty());
    let tag = words.find(|word| !is_header(word))?;
    let is_tag =
        tag.strip_prefix('!')?.starts_with(char::is_alphabetic) && !tag.ends_with(['"', '\'']);
    // The tag of an empty value is its own, and not that of the key or item after it.
    if !is_tag || node.is_mapping() || before.ends_with(',') {
        return None;
    }
    let line = before.rsplit('\n').next()?;
    (!line.contains('#')).then_some(tag)
}
