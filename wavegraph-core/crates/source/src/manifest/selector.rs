//! Label selectors.

use crate::Node;

/// Whether a `LabelSelector` matches the labels that `label` looks up. A null one matches all.
pub fn selects<'a>(selector: &Node, label: impl Fn(&str) -> Option<&'a str>) -> bool {
    let exact = selector
        .field("matchLabels")
        .entries()
        .iter()
        .all(|entry| label(&entry.key) == entry.value.text().as_deref());
    exact
        && selector
            .field("matchExpressions")
            .items()
            .iter()
            .all(|expression| {
                let value = label(expression.field("key").str());
                let is_listed = expression
                    .field("values")
                    .items()
                    .iter()
                    .any(|listed| value.is_some() && listed.text().as_deref() == value);
                match expression.field("operator").str() {
                    "In" => is_listed,
                    "NotIn" => !is_listed,
                    "Exists" => value.is_some(),
                    "DoesNotExist" => value.is_none(),
                    _ => false,
                }
            })
}
