//! What Flux reads from ConfigMaps and Secrets. A Secret's text never gets any further than here.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use wavegraph_render::substitute::{Variables, is_unknown, placeholder};
use wavegraph_source::manifest::Object;
use wavegraph_source::{Node, Sources, Value, yaml};

pub(super) fn is_encrypted(object: &Object) -> bool {
    !object.node.at("sops.mac").is_null()
}

fn is_ciphertext(text: &str) -> bool {
    text.contains("ENC[")
}

/// Whether the cluster's copy may have keys that this one lacks.
fn is_partial(holder: &Object) -> bool {
    let keys = || {
        ["data", "stringData"]
            .into_iter()
            .flat_map(|field| holder.node.field(field).entries())
    };
    let shared = ["Merge", "IfNotPresent"].iter().any(|policy| {
        holder
            .annotation("kustomize.toolkit.fluxcd.io/ssa")
            .str()
            .eq_ignore_ascii_case(policy)
    });
    shared
        || holder.cataloged.is_some()
        || keys().next().is_none()
        || keys().any(|entry| is_unknown(&entry.key))
}

/// Whether a ConfigMap is all here, and has no such key.
pub(super) fn surely_lacks(holder: &Object, key: &str) -> bool {
    let has_it = ["data", "binaryData"]
        .iter()
        .any(|field| holder.node.field(field).get(key).is_some());
    holder.kind() == "ConfigMap" && !has_it && !is_unknown(key) && !is_partial(holder)
}

/// Defines a variable for each key of a ConfigMap or Secret.
pub(super) fn define_from(variables: &mut Variables, holder: &Object) {
    if is_partial(holder) {
        variables.open();
    }
    for entry in ["data", "stringData"]
        .into_iter()
        .flat_map(|field| holder.node.field(field).entries())
    {
        let value = entry.value.text().unwrap_or_default();
        let is_readable = holder.kind() == "ConfigMap" && !is_ciphertext(&value);
        variables.define(&entry.key, is_readable.then_some(&value));
    }
}

pub(super) fn define_inline(variables: &mut Variables, spec: &Node) {
    for entry in spec.at("postBuild.substitute").entries() {
        variables.define(&entry.key, Some(&entry.value.text().unwrap_or_default()));
    }
}

/// The value of one key as a string, if it can be read.
fn text_at(holder: &Object, key: &str) -> Option<Node> {
    let plain = holder
        .node
        .field(if holder.kind() == "Secret" {
            "stringData"
        } else {
            "data"
        })
        .field(key);
    let found = if plain.is_null() {
        let encoded = holder.node.field("data").field(key);
        let bytes = STANDARD
            .decode(encoded.as_str()?.split_whitespace().collect::<String>())
            .ok()?;
        Node::string(String::from_utf8(bytes).ok()?, encoded.span)
    } else {
        plain.clone()
    };
    (!is_ciphertext(found.str())).then_some(found)
}

/// The single value that a `valuesFrom` entry with a `targetPath` sets.
pub(super) fn value_at(holder: &Object, key: &str) -> Option<Node> {
    text_at(holder, key)
        .filter(|value| holder.kind() == "ConfigMap" || matches!(value.str(), "true" | "false"))
}

/// The Helm values that one key holds. Of a Secret's, only the switches are kept.
pub(super) fn values_at(sources: &Sources, holder: &Object, key: &str) -> Option<Node> {
    let mut values = yaml::parse_embedded(sources, &text_at(holder, key)?)
        .single()
        .ok()?;
    if holder.kind() == "Secret" {
        mask(&mut values);
    }
    (values.is_mapping() || values.is_null()).then_some(values)
}

fn mask(node: &mut Node) {
    if node.non_empty().is_some() {
        *node = Node::string(placeholder("secret"), node.span);
    } else if matches!(node.value, Value::Int(2..) | Value::Float(_)) {
        *node = Node::new(Value::Int(1), node.span);
    }
    node.items_mut().into_iter().flatten().for_each(mask);
    node.entries_mut()
        .into_iter()
        .flatten()
        .for_each(|entry| mask(&mut entry.value));
}
