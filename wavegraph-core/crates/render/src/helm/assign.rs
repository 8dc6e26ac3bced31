//! Helm's `--set`.
//!
//! Its counterpart is Helm's `pkg/strvals/parser.go`.

use wavegraph_source::{Node, Span, Value, limits};

/// Helm's own limit.
const LARGEST_INDEX: usize = 65_536;

enum Step {
    Key(String),
    Index(usize),
}

/// Applies one `--set NAME=VALUE` to `values`; with `as_string`, one `--set-string`. A comma in the
/// value is part of it, as the engines escape commas, except in a `{list}`. A name that Helm cannot
/// read sets nothing.
pub fn set(values: &mut Node, name: &str, value: &Node, as_string: bool) {
    let Some(steps) = steps(name) else { return };
    let slot = steps.iter().try_fold(values, |holder, step| match step {
        Step::Key(key) => Some(holder.slot(key)),
        Step::Index(index) => item(holder, *index),
    });
    if let Some(slot) = slot {
        *slot = read(value, as_string);
    }
}

/// As `set`, but over layers of values, which it merges: the name may stand for one item of a list.
pub fn set_over(layers: &mut Vec<Node>, name: &str, value: &Node, as_string: bool) {
    let mut merged = Node::mapping::<&str>([], value.span);
    layers.drain(..).for_each(|layer| merged.merge(&layer));
    set(&mut merged, name, value, as_string);
    layers.push(merged);
}

fn item(holder: &mut Node, index: usize) -> Option<&mut Node> {
    if !holder.is_sequence() {
        *holder = Node::sequence([], holder.span);
    }
    let items = holder.items_mut()?;
    items.resize(items.len().max(index + 1), Node::default());
    items.get_mut(index)
}

fn steps(name: &str) -> Option<Vec<Step>> {
    let mut steps = Vec::new();
    let mut padding = 0;
    for part in split_unescaped(name, '.') {
        let mut pieces = split_unescaped(part, '[').into_iter();
        steps.push(Step::Key(unescape(
            pieces.next().filter(|key| !key.is_empty())?,
        )));
        for index in pieces {
            let index = index
                .strip_suffix(']')?
                .parse()
                .ok()
                .filter(|&index| index <= LARGEST_INDEX - padding)?;
            padding += index;
            steps.push(Step::Index(index));
        }
    }
    (steps.len() <= limits::NESTING as usize).then_some(steps)
}

fn split_unescaped(text: &str, separator: char) -> Vec<&str> {
    let mut escaped = false;
    let separates = |letter| {
        let was_escaped = escaped;
        escaped = letter == '\\' && !was_escaped;
        letter == separator && !was_escaped
    };
    text.split(separates).collect()
}

fn unescape(text: &str) -> String {
    let mut letters = text.chars();
    std::iter::from_fn(|| {
        letters.next().and_then(|letter| {
            if letter == '\\' {
                letters.next()
            } else {
                Some(letter)
            }
        })
    })
    .collect()
}

fn read(value: &Node, as_string: bool) -> Node {
    if value.is_mapping() || value.is_sequence() {
        return value.clone();
    }
    let text = value.text().unwrap_or_default();
    match text
        .strip_prefix('{')
        .and_then(|list| list.strip_suffix('}'))
    {
        Some(list) => {
            let items = split_unescaped(list, ',')
                .into_iter()
                .map(|item| scalar(item, as_string, value.span));
            Node::sequence(items, value.span)
        }
        None => scalar(&text, as_string, value.span),
    }
}

fn scalar(text: &str, as_string: bool, span: Span) -> Node {
    let text = unescape(text);
    let value = match text.to_ascii_lowercase().as_str() {
        _ if as_string => None,
        "true" => Some(Value::Bool(true)),
        "false" => Some(Value::Bool(false)),
        "null" => Some(Value::Null),
        digits if digits == "0" || !digits.starts_with('0') => digits.parse().ok().map(Value::Int),
        _ => None,
    };
    value.map_or_else(|| Node::string(text, span), |value| Node::new(value, span))
}
