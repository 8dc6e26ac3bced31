//! Sets a Helm value in an Application's source.

use serde_json::{Value as Json, json};
use wavegraph_source::{Sources, yaml};

use crate::edit::{Declined, Editor};
use crate::engines::argocd::model::Source;

/// Sets it where nothing else overrides it: in a parameter that has it, or else in the inline values.
pub(super) fn set_value(
    editor: &mut Editor<'_>,
    sources: &Sources,
    source: Source<'_>,
    keys: &[String],
    value: &Json,
) -> Result<(), Declined> {
    let helm = source.helm();
    let name = parameter_name(keys);
    // Of several parameters with one name, the last wins.
    if let Some(parameter) = helm
        .parameters()
        .iter()
        .filter(|parameter| parameter.name() == name)
        .last()
    {
        let text = match value {
            Json::String(text) => text.clone(),
            other => other.to_string(),
        };
        return editor.set(parameter.node, &["value"], &json!(text));
    }
    let keys: Vec<&str> = keys.iter().map(String::as_str).collect();
    // A `valuesObject` would replace the whole of `values`.
    if helm.values().non_empty().is_some() && !helm.values_object().is_mapping() {
        let values = yaml::parse_embedded(sources, helm.values())
            .single()
            .map_err(|_| Declined {
                reason: "the Application's inline values are not valid YAML".to_owned(),
                span: helm.values().span,
            })?;
        return editor.set(&values, &keys, value);
    }
    let path = [&["helm", "valuesObject"], keys.as_slice()].concat();
    editor.set(source.node, &path, value)
}

/// The keys as `--set` takes them.
fn parameter_name(keys: &[String]) -> String {
    let escaped: Vec<String> = keys.iter().map(|key| key.replace('.', r"\.")).collect();
    escaped.join(".")
}
