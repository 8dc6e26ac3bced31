//! The values of a component's settings, as far as they can be known without running anything.

use wavegraph_gotemplate::{MissingKey, Options, render_string};
use wavegraph_hcl::{Value, from_node};
use wavegraph_source::{Node, Span};

use super::documents::APPEND;

/// `text` with its Go templates rendered, unless they take what is not known here.
pub(super) fn rendered(text: &str, dot: &Node) -> Option<String> {
    if !text.contains("{{") {
        return Some(text.to_owned());
    }
    let options = Options {
        missing_key: MissingKey::Error,
        ..Options::default()
    };
    let result = render_string(&Node::string(text, Span::NONE), dot, &options).ok()?;
    // A value that was put in may itself be a template or a function.
    let is_final = !result.str().contains("{{")
        && result.str().matches('!').count() <= text.matches('!').count();
    is_final.then(|| result.str().to_owned())
}

/// Whether `node` is a call of one of Atmos's YAML functions.
pub(super) fn is_function(node: &Node) -> bool {
    node.str().starts_with('!')
}

/// `dot` is what templates see, if Atmos is set to render them.
pub(super) fn value(node: &Node, dot: Option<&Node>) -> Value {
    if node.is_mapping() {
        let entries = node.entries().iter();
        return Value::object(entries.map(|it| (it.key.clone(), value(&it.value, dot))));
    }
    if node.is_sequence() {
        let items = node.items().iter().filter(|it| it.str() != APPEND);
        return Value::list(items.map(|it| value(it, dot)));
    }
    match node.str() {
        // Atmos leaves `${…}` alone, but something else may fill it in.
        text if is_function(node) || text.contains("${") => Value::opaque(),
        text if text.contains("{{") => match dot.and_then(|dot| rendered(text, dot)) {
            Some(text) => Value::Text(text.into(), node.span),
            None => Value::opaque(),
        },
        _ => from_node(node, &[]),
    }
}
