//! Ansible's filters and tests, and Python's methods, where MiniJinja lacks them.

use minijinja::value::{Rest, Value, ValueOrKwargs};
use minijinja::{Environment, Error, ErrorKind};
use wavegraph_source::{self as source, Node, Span};

use super::jinja::printed;
use super::values::{to_node, to_value};
use super::{as_list, text_node};
use crate::{holes, limits, manifests, paths};

const FILTERS: [&str; 34] = [
    "b64decode",
    "b64encode",
    "basename",
    "bool",
    "combine",
    "dict2items",
    "difference",
    "dirname",
    "expanduser",
    "flatten",
    "from_json",
    "from_yaml",
    "from_yaml_all",
    "indent",
    "int",
    "intersect",
    "items2dict",
    "join",
    "mandatory",
    "path_join",
    "product",
    "quote",
    "realpath",
    "regex_replace",
    "replace",
    "splitext",
    "subelements",
    "ternary",
    "to_json",
    "to_nice_json",
    "to_nice_yaml",
    "to_yaml",
    "tojson",
    "union",
];
const TESTS: [&str; 5] = ["abs", "contains", "match", "search", "truthy"];
/// These can make a value of any size from a number.
const UNBOUNDED: [&str; 4] = ["batch", "slice", "format", "pprint"];

pub(super) fn add_to(jinja: &mut Environment<'static>) {
    for name in FILTERS {
        let filter = move |arguments: Rest<ValueOrKwargs>| call(name, &arguments.into_values());
        jinja.add_filter(name, filter);
        jinja.add_filter(format!("ansible.builtin.{name}"), filter);
    }
    for name in TESTS {
        jinja.add_test(name, move |arguments: Rest<ValueOrKwargs>| {
            call(name, &arguments.into_values()).map(|value| value.is_true())
        });
    }
    UNBOUNDED.iter().for_each(|name| jinja.remove_filter(name));
    jinja.set_unknown_method_callback(|_, value, name, arguments| {
        call(name, &[std::slice::from_ref(value), arguments].concat())
    });
}

/// The arguments by position, and those by name as a mapping.
pub(super) fn split_arguments(arguments: &[Value]) -> Option<(Vec<Node>, Node)> {
    let mut nodes: Vec<Node> = arguments.iter().map(to_node).collect::<Option<_>>()?;
    let options = nodes.pop_if(|_| arguments.last().is_some_and(Value::is_kwargs));
    Some((nodes, options.unwrap_or_default()))
}

/// An error makes the whole expression a hole.
fn call(name: &str, arguments: &[Value]) -> Result<Value, Error> {
    let result = split_arguments(arguments).and_then(|(arguments, options)| {
        let (subject, arguments) = arguments.split_first()?;
        let result = on_any(name, subject, arguments).or_else(|| match subject.as_str() {
            Some(text) => on_text(name, text, arguments),
            None => on_collection(name, subject, arguments, &options),
        });
        result.filter(|node| super::values::weight(node).is_some())
    });
    result
        .map(|node| to_value(&node))
        .ok_or_else(|| ErrorKind::InvalidOperation.into())
}

fn flag(value: bool) -> Node {
    Node::new(source::Value::Bool(value), Span::NONE)
}

fn list(items: impl IntoIterator<Item = Node>) -> Node {
    Node::sequence(items.into_iter().take(limits::VALUES + 1), Span::NONE)
}

fn on_any(name: &str, subject: &Node, arguments: &[Node]) -> Option<Node> {
    let is_known = !holes::has_hole(subject.str());
    Some(match (name, arguments) {
        ("mandatory" | "expanduser" | "realpath", _) => subject.clone(),
        ("b64encode" | "b64decode", _) => super::unknown(),
        ("to_yaml" | "to_nice_yaml" | "to_json" | "to_nice_json" | "tojson", _) => {
            text_node(&serde_json::to_string(subject).ok()?)
        }
        ("quote", []) => text_node(&crate::runners::quote(&printed(subject))),
        ("bool", []) if is_known => flag(matches!(
            printed(subject).to_lowercase().as_str(),
            "true" | "yes" | "on" | "1"
        )),
        ("truthy", []) if is_known => flag(to_value(subject).is_true()),
        ("int", _) if is_known => Node::new(
            source::Value::Int(printed(subject).trim().parse().unwrap_or(0)),
            Span::NONE,
        ),
        ("ternary", [yes, no, ..]) if is_known => {
            if to_value(subject).is_true() { yes } else { no }.clone()
        }
        ("path_join", []) => {
            let parts: Vec<String> = as_list(subject)
                .iter()
                .map(printed)
                .filter(|part| !part.is_empty())
                .collect();
            text_node(
                &parts[parts
                    .iter()
                    .rposition(|part| part.starts_with('/'))
                    .unwrap_or(0)..]
                    .join("/"),
            )
        }
        _ => return None,
    })
}

fn on_text(name: &str, text: &str, arguments: &[Node]) -> Option<Node> {
    let words: Vec<&str> = arguments.iter().map(Node::str).collect();
    let fits = |addition: &str| text.len().saturating_mul(addition.len() + 1) <= 4 * limits::TEXT;
    Some(match (name, words.as_slice()) {
        ("from_yaml" | "from_json" | "from_yaml_all", []) if holes::is_hole(text) => match name {
            "from_yaml_all" => list([text_node(text)]),
            _ => text_node(text),
        },
        ("from_yaml" | "from_json", []) => manifests::documents(text, Span::NONE)?
            .into_iter()
            .next()
            .unwrap_or_default(),
        ("from_yaml_all", []) => list(manifests::documents(text, Span::NONE)?),
        ("indent", _) => {
            let width = usize::try_from(arguments.first().and_then(Node::as_int).unwrap_or(4))
                .ok()
                .filter(|width| *width <= limits::NESTING)?;
            text_node(&text.replace('\n', &format!("\n{:width$}", "")))
        }
        _ if holes::is_hole(text) => return None,
        ("basename", []) => text_node(&paths::basename(text)),
        ("dirname", []) => text_node(&paths::dirname(text)),
        ("splitext", []) => list(
            <[&str; 2]>::from(text.split_at(text.rfind('.').unwrap_or(text.len()))).map(text_node),
        ),
        ("strip", []) => text_node(text.trim()),
        ("replace", [from, to]) if fits(to) => text_node(&text.replace(from, to)),
        ("split", [separator]) if !separator.is_empty() => {
            list(text.split(separator).map(text_node))
        }
        ("split", []) => list(text.split_whitespace().map(text_node)),
        ("splitlines", []) => list(text.lines().map(text_node)),
        _ if holes::has_hole(text) => return None,
        ("lower", []) => text_node(&text.to_lowercase()),
        ("upper", []) => text_node(&text.to_uppercase()),
        ("startswith", [start]) => flag(text.starts_with(start)),
        ("endswith", [end]) => flag(text.ends_with(end)),
        ("contains", [part]) => flag(text.contains(part)),
        ("abs", []) => flag(text.starts_with('/')),
        ("match", [pattern]) => flag(regex(&format!("^(?:{pattern})"))?.is_match(text)),
        ("search", [pattern]) => flag(regex(pattern)?.is_match(text)),
        ("regex_replace", [pattern, to @ ..])
            if text.len() <= limits::SHORT_TEXT && fits(&to.concat()) =>
        {
            let to = (1..=9).fold(to.concat().replace('$', "$$"), |to, group| {
                to.replace(&format!("\\{group}"), &format!("${{{group}}}"))
            });
            text_node(&regex(pattern)?.replace_all(text, to))
        }
        _ => return None,
    })
}

fn regex(pattern: &str) -> Option<regex::Regex> {
    regex::RegexBuilder::new(pattern)
        .size_limit(limits::TEXT)
        .build()
        .ok()
}

pub(super) fn entries_as_items(mapping: &Node, key: &str, value: &str) -> Vec<Node> {
    let item = |entry: &source::Entry| {
        Node::mapping(
            [(key, text_node(&entry.key)), (value, entry.value.clone())],
            Span::NONE,
        )
    };
    mapping.entries().iter().map(item).collect()
}

pub(super) fn on_collection(
    name: &str,
    subject: &Node,
    arguments: &[Node],
    options: &Node,
) -> Option<Node> {
    let (items, entries) = (subject.items(), subject.entries());
    let key = options.field("key_name").non_empty().unwrap_or("key");
    let value = options.field("value_name").non_empty().unwrap_or("value");
    let is_small =
        |other: &Node| other.is_sequence() && items.len() * other.items().len() <= limits::VALUES;
    Some(match (name, arguments) {
        ("from_yaml" | "from_yaml_all", []) => subject.clone(),
        ("keys", []) => list(entries.iter().map(|entry| text_node(&entry.key))),
        ("values", []) => list(subject.children().cloned()),
        ("items", []) => list(
            entries
                .iter()
                .map(|entry| list([text_node(&entry.key), entry.value.clone()])),
        ),
        ("get", [key, default @ ..]) => subject
            .get(key.str())
            .or(default.first())
            .cloned()
            .unwrap_or_default(),
        ("dict2items", []) => list(entries_as_items(subject, key, value)),
        ("items2dict", []) => Node::mapping(
            items
                .iter()
                .map(|item| (item.field(key).str(), item.field(value).clone())),
            Span::NONE,
        ),
        ("combine", _) => combine(
            as_list(subject)
                .iter()
                .chain(arguments.iter().flat_map(as_list)),
            options.field("recursive").is_true(),
        )?,
        ("flatten", _) => flatten(
            subject,
            options
                .get("levels")
                .or(arguments.first())
                .and_then(Node::as_int),
        ),
        ("join", separator) => {
            let separator = separator.first().map_or("", Node::str);
            let parts: Vec<String> = items.iter().map(printed).collect();
            (parts.len() * separator.len() <= limits::TEXT)
                .then(|| text_node(&parts.join(separator)))?
        }
        ("contains", [item]) => flag(items.contains(item)),
        ("difference" | "intersect", [other]) if is_small(other) => list(
            items
                .iter()
                .filter(|item| other.items().contains(item) == (name == "intersect"))
                .cloned(),
        ),
        ("union", [other]) if is_small(other) => list(
            items
                .iter()
                .chain(other.items().iter().filter(|item| !items.contains(item)))
                .cloned(),
        ),
        ("product", [other]) if is_small(other) => pairs(items, |_| other.items()),
        ("subelements", [keys, ..]) => pairs(items, |item| item.at(keys.str()).items()),
        _ => return None,
    })
}

/// Each item, with each of its partners.
fn pairs<'a>(items: &'a [Node], partners: impl Fn(&'a Node) -> &'a [Node]) -> Node {
    list(items.iter().flat_map(|item| {
        partners(item)
            .iter()
            .map(|partner| list([item.clone(), partner.clone()]))
    }))
}

fn combine<'a>(mappings: impl Iterator<Item = &'a Node>, is_recursive: bool) -> Option<Node> {
    let mut combined = Node::mapping::<&str>([], Span::NONE);
    for mapping in mappings {
        if !mapping.is_mapping()
            || combined.entries().len() + mapping.entries().len() > limits::TURNS
        {
            return None;
        }
        match is_recursive {
            true => combined.merge(mapping),
            false => mapping
                .entries()
                .iter()
                .for_each(|entry| combined.set(&entry.key, entry.value.clone())),
        }
    }
    Some(combined)
}

fn flatten(node: &Node, levels: Option<i64>) -> Node {
    let mut items = Vec::new();
    for item in node.items().iter().filter(|item| !item.is_null()) {
        match item.is_sequence() && levels.is_none_or(|levels| levels > 0) {
            true => items.extend_from_slice(flatten(item, levels.map(|levels| levels - 1)).items()),
            false => items.push(item.clone()),
        }
    }
    list(items)
}
