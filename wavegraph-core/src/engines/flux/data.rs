//! What Flux reads from ConfigMaps and Secrets. A Secret's text never gets any further than here.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use wavegraph_graph::holds_ciphertext;
use wavegraph_render::substitute::{Variables, is_unknown, placeholder};
use wavegraph_source::manifest::Object;
use wavegraph_source::{Entry, Node, Sources, Value, yaml};

use super::model::{DataHolder, Kustomization};
use crate::engines::Context;

pub(super) fn is_encrypted(object: &Object) -> bool {
    !DataHolder::of(&object.node).sops_mac().is_null()
}

fn text_entries(holder: &Object) -> impl Iterator<Item = &Entry> {
    let holder = DataHolder::of(&holder.node);
    holder
        .data()
        .entries()
        .iter()
        .chain(holder.string_data().entries())
}

/// Whether the cluster's copy may have keys that this one lacks.
fn is_partial(holder: &Object) -> bool {
    // With these policies Flux keeps what others write to the object.
    let policy = holder.annotation("kustomize.toolkit.fluxcd.io/ssa").str();
    let is_shared =
        policy.eq_ignore_ascii_case("Merge") || policy.eq_ignore_ascii_case("IfNotPresent");
    // An empty one is there for something else to fill.
    let is_empty = text_entries(holder).next().is_none();
    is_shared
        || is_empty
        || holder.cataloged.is_some()
        || text_entries(holder).any(|entry| is_unknown(&entry.key))
}

/// Whether a ConfigMap is all here, and has no such key.
pub(super) fn surely_lacks(holder: &Object, key: &str) -> bool {
    let content = DataHolder::of(&holder.node);
    let has_key = content.data().get(key).is_some() || content.binary_data().get(key).is_some();
    holder.kind() == "ConfigMap" && !has_key && !is_unknown(key) && !is_partial(holder)
}

/// Defines a variable for each key of a ConfigMap or Secret.
pub(super) fn define_from(variables: &mut Variables, holder: &Object) {
    if is_partial(holder) {
        variables.open();
    }
    for entry in text_entries(holder) {
        let value = entry.value.text().unwrap_or_default();
        let is_readable = holder.kind() == "ConfigMap" && !holds_ciphertext(&value);
        variables.define(&entry.key, is_readable.then_some(&value));
    }
}

pub(super) fn define_inline(variables: &mut Variables, spec: Kustomization<'_>) {
    for entry in spec.post_build().substitute().entries() {
        let value = entry.value.text().unwrap_or_default();
        variables.define(&entry.key, (!holds_ciphertext(&value)).then_some(&value));
    }
}

/// Defines the variables that wavegraph's own config gives.
pub(super) fn define_configured(variables: &mut Variables, context: &Context) {
    for (name, value) in &context.config.variables {
        variables.define(name, Some(value));
    }
}

/// The value of one key as a string. `None` if it is absent, encrypted or no text: the caller then
/// treats the value as unknown.
fn text_at(holder: &Object, key: &str) -> Option<Node> {
    let content = DataHolder::of(&holder.node);
    let plain = if holder.kind() == "Secret" {
        content.string_data()
    } else {
        content.data()
    };
    let found = match plain.get(key) {
        Some(value) if !value.is_null() => value.clone(),
        _ => decode(content.data().get(key)?)?,
    };
    (!holds_ciphertext(found.str())).then_some(found)
}

/// `None` unless it is text in base64.
pub(super) fn decode(encoded: &Node) -> Option<Node> {
    let unwrapped: String = encoded.as_str()?.split_whitespace().collect();
    let bytes = STANDARD.decode(unwrapped).ok()?;
    Some(Node::string(String::from_utf8(bytes).ok()?, encoded.span))
}

/// The single value that a `valuesFrom` entry with a `targetPath` sets. Of a Secret's, only a
/// switch is kept.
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

/// Hides strings and numbers, but keeps whether a template would take each for true.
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
