//! Keeps credentials out of the Helm values that a runbook prints.

use serde_json::Value as Json;

/// A value whose path has one of these words is not printed. Argo CD sets it once it manages itself.
const PRIVATE_WORDS: [&str; 6] = [
    "password",
    "secret",
    "token",
    "privatekey",
    "credential",
    "clientcertkey",
];

/// Removes texts under a private key, and whole Secrets. Switches and numbers stay.
pub(super) fn redact(values: &mut Json) {
    drop_private(values, false);
}

pub(super) fn is_private(key: &str) -> bool {
    PRIVATE_WORDS
        .iter()
        .any(|word| key.to_lowercase().contains(word))
}

fn drop_private(value: &mut Json, is_under_private_key: bool) {
    match value {
        Json::Object(entries) => entries.retain(|key, inner| {
            // A health script's key names a kind, such as ExternalSecret.
            let is_hidden =
                is_under_private_key || is_private(key) && !key.starts_with("resource.");
            drop_private(inner, is_hidden);
            let is_switch = inner.is_boolean() || inner.is_number();
            !is_hidden || is_switch || inner.as_object().is_some_and(|rest| !rest.is_empty())
        }),
        Json::Array(items) => {
            items.retain(|item| !is_secret(item));
            items.iter_mut().for_each(drop_literal_credentials);
        }
        _ => {}
    }
}

/// Removing keys from a list's item, such as a volume or a variable, would make it invalid. So only
/// a variable's private value is emptied, and references to Secrets stay.
fn drop_literal_credentials(item: &mut Json) {
    if item["name"].as_str().is_some_and(is_private) && item["value"].is_string() {
        item["value"] = Json::from("");
    }
}

/// Charts take extra objects as mappings or as YAML text.
fn is_secret(item: &Json) -> bool {
    item["kind"] == "Secret"
        || item
            .as_str()
            .is_some_and(|text| text.contains("kind: Secret"))
}
