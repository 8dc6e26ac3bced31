//! What Kubernetes takes for a name, a label and a selector (`pkg/util/validation/validation.go` in
//! apimachinery).

use wavegraph_graph::holds_variable;
use wavegraph_source::Node;
use wavegraph_source::manifest::Problem;

pub(super) const LONGEST_NAME: usize = 253;
const LONGEST_LABEL: usize = 63;

/// `IsDNS1123Subdomain`.
pub(super) fn is_name(text: &str) -> bool {
    let is_part = |part: &str| {
        has_plain_ends(part)
            && part
                .chars()
                .all(|it| matches!(it, 'a'..='z' | '0'..='9' | '-'))
    };
    text.len() <= LONGEST_NAME && text.split('.').all(is_part)
}

/// `IsValidLabelValue`.
pub(super) fn is_label_value(text: &str) -> bool {
    let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "-_.".contains(letter);
    text.is_empty()
        || (text.len() <= LONGEST_LABEL && has_plain_ends(text) && text.chars().all(is_allowed))
}

/// `IsQualifiedName`.
pub(super) fn is_label_key(text: &str) -> bool {
    let name = match text.split_once('/') {
        Some((prefix, name)) if is_name(prefix) => name,
        Some(_) => return false,
        None => text,
    };
    !name.is_empty() && is_label_value(name)
}

fn has_plain_ends(text: &str) -> bool {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric();
    text.starts_with(is_plain) && text.ends_with(is_plain)
}

/// A selector for parameters, whose values may be any text (`applicationset/utils/selector.go`).
pub(super) fn check_selector(selector: &Node) -> Result<(), Problem> {
    for entry in selector.field("matchLabels").entries() {
        check_key(&entry.key, &entry.value)?;
    }
    for expression in selector.field("matchExpressions").items() {
        check_key(expression.field("key").str(), expression)?;
        let operator = expression.field("operator");
        let has_values = !expression.field("values").items().is_empty();
        let message = match operator.str() {
            name @ ("In" | "NotIn") if !has_values => {
                format!("the selector's {name} needs `values`")
            }
            name @ ("Exists" | "DoesNotExist") if has_values => {
                format!("the selector's {name} takes no `values`")
            }
            "In" | "NotIn" | "Exists" | "DoesNotExist" => continue,
            unknown if holds_variable(unknown) => continue,
            other => {
                format!("`{other}` is not an operator (use In, NotIn, Exists or DoesNotExist)")
            }
        };
        return Err(Problem::refused(message, operator.span.or(expression.span)));
    }
    Ok(())
}

/// A selector for the labels of objects (`LabelSelectorAsSelector` in apimachinery).
pub(super) fn check_label_selector(selector: &Node) -> Result<(), Problem> {
    check_selector(selector)?;
    let expressions = selector.field("matchExpressions").items().iter();
    let listed = expressions.flat_map(|expression| expression.field("values").items());
    for value in selector.field("matchLabels").children().chain(listed) {
        if !is_label_value(value.str()) && !holds_variable(value.str()) {
            let message = format!(
                "the selector asks for `{}`, which no label can hold",
                value.str()
            );
            return Err(Problem::refused(message, value.span));
        }
    }
    Ok(())
}

fn check_key(key: &str, place: &Node) -> Result<(), Problem> {
    if is_label_key(key) || holds_variable(key) {
        return Ok(());
    }
    Err(Problem::refused(
        format!("the selector's key `{key}` is not valid as a label's"),
        place.span,
    ))
}
