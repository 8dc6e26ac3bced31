//! The objects that the Kubernetes provider's resources for single kinds make.

use wavegraph_hcl::{Value, to_node};
use wavegraph_source::manifest::Object;
use wavegraph_source::{Node, Span};

use crate::engines::terraform::knowledge::KUBERNETES;

/// The object that a resource such as `kubernetes_secret_v1` makes.
pub(super) fn typed_object(type_name: &str, settings: &Value, span: Span) -> Option<Object> {
    let (api_version, kind) = typed_kind(type_name)?;
    let mut node = api_form(settings, span);
    node.set("apiVersion", Node::string(api_version, span));
    node.set("kind", Node::string(kind, span));
    if kind == "Secret"
        && let Some(data) = node.remove("data")
    {
        node.set("stringData", data);
    }
    Some(Object::new(node))
}

/// The API version and kind that a resource or data source of this type is for.
pub(super) fn typed_kind(type_name: &str) -> Option<(&'static str, &'static str)> {
    let name = without_version(type_name.strip_prefix("kubernetes_")?);
    KUBERNETES.kinds.get(name)?.split_once(' ')
}

/// `name` without an ending such as `_v1` or `_v2beta2`.
fn without_version(name: &str) -> &str {
    match name.rsplit_once('_') {
        Some((bare, last)) if is_version(last) => bare,
        _ => name,
    }
}

fn is_version(word: &str) -> bool {
    word.strip_prefix('v')
        .is_some_and(|rest| rest.starts_with(char::is_numeric))
}

/// Arguments as the API spells them: camel case, and one object for a block that occurs once.
fn api_form(settings: &Value, span: Span) -> Node {
    if !settings.is_object() {
        return to_node(settings, span);
    }
    let entries = settings
        .entries()
        .iter()
        .filter(|(_, value)| !value.is_null())
        .map(|(name, value)| api_field(name, value, span));
    Node::mapping(entries, span)
}

/// The key and value that one argument or nested block becomes.
fn api_field(name: &str, value: &Value, span: Span) -> (String, Node) {
    let blocks = value.items();
    let Some(first) = blocks.first().filter(|first| first.is_object()) else {
        return (camel_case(name), to_node(value, span));
    };
    match KUBERNETES.lists.get(name) {
        Some(plural) => {
            let items = blocks.iter().map(|block| api_form(block, span));
            (plural.clone(), Node::sequence(items, span))
        }
        None => (camel_case(name), api_form(first, span)),
    }
}

fn camel_case(name: &str) -> String {
    let mut words = KUBERNETES
        .renamed
        .get(name)
        .map_or(name, String::as_str)
        .split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |text, word| {
        let (initial, rest) = word.split_at(word.ceil_char_boundary(1));
        text + &initial.to_uppercase() + rest
    })
}
