//! Sets a Helm value in an Application's source.

use serde_json::{Value as Json, json};
use wavegraph_source::{Node, Sources, yaml};

use crate::edit::{Declined, Editor};

/// Sets it where nothing else overrides it.
pub(super) fn set_value(
    editor: &mut Editor<'_>,
    sources: &Sources,
    source: &Node,
    keys: &[String],
    value: &Json,
) -> Result<(), Declined> {
    let helm = source.field("helm");
    let name = keys
        .iter()
        .map(|key| key.replace('.', r"\."))
        .collect::<Vec<_>>()
        .join(".");
    if let Some(parameter) = helm
        .field("parameters")
        .items()
        .iter()
        .rfind(|parameter| parameter.field("name").str() == name)
    {
        return editor.set(
            parameter,
            &["value"],
            &json!(
                value
                    .as_str()
                    .map_or_else(|| value.to_string(), str::to_owned)
            ),
        );
    }
    let keys = keys.iter().map(String::as_str);
    // A `valuesObject` would replace the whole of `values`.
    if helm.field("values").non_empty().is_some() && !helm.field("valuesObject").is_mapping() {
        let values = yaml::parse_embedded(sources, helm.field("values"))
            .single()
            .unwrap_or_default();
        return editor.set(&values, &keys.collect::<Vec<_>>(), value);
    }
    editor.set(
        source,
        &["helm", "valuesObject"]
            .into_iter()
            .chain(keys)
            .collect::<Vec<_>>(),
        value,
    )
}
