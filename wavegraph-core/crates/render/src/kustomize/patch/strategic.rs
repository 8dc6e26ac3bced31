//! Strategic merge patches. Mappings merge; lists are replaced, but for those that Kubernetes keys.
//!
//! Its counterpart is kustomize's `kyaml/yaml/merge2/merge2.go`.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use wavegraph_source::manifest::{Object, Problem};
use wavegraph_source::{Form, Node, Value};

use crate::kustomize::limits::{Budget, Cost};

const DIRECTIVE: &str = "$patch";

/// The API versions in kustomize's schema. Lists in any other are never merged.
const KNOWN_APIS: [&str; 12] = [
    "v1",
    "apps/v1",
    "batch/v1",
    "batch/v1beta1",
    "admissionregistration.k8s.io/v1",
    "admissionregistration.k8s.io/v1beta1",
    "apiextensions.k8s.io/v1",
    "apiregistration.k8s.io/v1",
    "networking.k8s.io/v1",
    "policy/v1",
    "rbac.authorization.k8s.io/v1",
    "storage.k8s.io/v1",
];

/// The keys that identify the items of the list `holder.field`. None at all means a set of scalars.
fn merge_keys(holder: &str, field: &str) -> Option<&'static [&'static str]> {
    let in_container = matches!(
        holder,
        "containers" | "initContainers" | "ephemeralContainers"
    );
    Some(match (holder, field) {
        ("", "webhooks" | "secrets") => &["name"],
        ("metadata", "finalizers") => &[],
        ("metadata", "ownerReferences") => &["uid"],
        (
            "spec",
            "containers"
            | "initContainers"
            | "ephemeralContainers"
            | "volumes"
            | "imagePullSecrets",
        ) => &["name"],
        ("spec", "hostAliases") => &["ip"],
        ("spec", "topologySpreadConstraints") => &["topologyKey", "whenUnsatisfiable"],
        ("spec", "ports") => &["port", "protocol"],
        (_, "env") if in_container => &["name"],
        (_, "ports") if in_container => &["containerPort", "protocol"],
        (_, "volumeMounts") if in_container => &["mountPath"],
        (_, "volumeDevices") if in_container => &["devicePath"],
        _ => return None,
    })
}

/// `object` with `patch` merged in, or `None` if the patch deletes it.
pub(super) fn merge(
    object: &Object,
    patch: &Node,
    budget: &mut Budget,
) -> Result<Option<Node>, Problem> {
    budget.write(patch, 0, patch.span)?;
    let mut merger = Merger {
        has_schema: KNOWN_APIS.contains(&object.api_version()),
        budget,
    };
    merger.value(object.node.clone(), patch, "", "")
}

struct Merger<'a> {
    has_schema: bool,
    budget: &'a mut Budget,
}

fn shape(node: &Node) -> &'static str {
    match node.value {
        Value::Map(_) => "mapping",
        Value::Seq(_) => "list",
        _ => "single value",
    }
}

impl Merger<'_> {
    /// `base` is null where the object has nothing yet.
    fn value(
        &mut self,
        base: Node,
        patch: &Node,
        holder: &str,
        field: &str,
    ) -> Result<Option<Node>, Problem> {
        if patch.is_null() {
            return Ok(None);
        }
        if !base.is_null() && shape(&base) != shape(patch) {
            let message = format!(
                "the patch sets `{field}` to a {}, but it is a {}",
                shape(patch),
                shape(&base)
            );
            return Err(Problem::refused(message, patch.span));
        }
        // A mapping is copied and searched for each key of the patch, and a list is indexed.
        let steps = base.entries().len() * (1 + patch.entries().len() / 8) + 4 * base.items().len();
        self.budget.spend(Cost::Steps, 4 + steps, patch.span)?;
        match &patch.value {
            Value::Map(_) => self.mapping(base, patch, field),
            Value::Seq(_) => match merge_keys(holder, field).filter(|_| self.has_schema) {
                Some(keys) => self.list(base, patch, field, keys),
                None => Ok(Some(patch.clone())),
            },
            // The old value's quotes stay, and make a string of the new one.
            Value::Bool(_) | Value::Int(_) | Value::Float(_) if base.form == Form::Quoted => {
                Ok(Some(Node {
                    value: Value::Str(patch.text().unwrap_or_default().into()),
                    ..patch.clone()
                }))
            }
            _ => Ok(Some(patch.clone())),
        }
    }

    fn mapping(
        &mut self,
        mut base: Node,
        patch: &Node,
        field: &str,
    ) -> Result<Option<Node>, Problem> {
        let directive = directive(patch)?;
        if directive == "delete" {
            return Ok(None);
        }
        if directive == "replace" || base.is_null() {
            base = Node {
                value: Value::Map(Default::default()),
                ..*patch
            };
        }
        for entry in patch
            .entries()
            .iter()
            .filter(|entry| entry.key != DIRECTIVE)
        {
            let old = base
                .get_mut(&entry.key)
                .map(std::mem::take)
                .unwrap_or_default();
            match self.value(old, &entry.value, field, &entry.key)? {
                Some(merged) => base.set(&entry.key, merged),
                None => drop(base.remove(&entry.key)),
            }
        }
        Ok(Some(base))
    }

    /// The patch's items come first. In a list with two keys, only its new ones do.
    fn list(
        &mut self,
        mut base: Node,
        patch: &Node,
        field: &str,
        keys: &[&str],
    ) -> Result<Option<Node>, Problem> {
        let is_directive =
            |item: &&Node| item.entries().len() == 1 && item.get(DIRECTIVE).is_some();
        match patch
            .items()
            .iter()
            .find(is_directive)
            .map(directive)
            .transpose()?
        {
            Some("delete") => return Ok(None),
            Some("replace") => base = Node::default(),
            _ => {}
        }
        let mut by_key: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        for (index, item) in base.items().iter().enumerate() {
            by_key
                .entry(key_text(item, keys.first()))
                .or_default()
                .push(index);
        }
        let uses_second_key = |item: &Node| keys.get(1).is_some_and(|key| item.get(key).is_some());
        let keeps_order = base
            .items()
            .iter()
            .chain(patch.items())
            .any(uses_second_key);
        let mut others: Vec<Option<Node>> = base.items().iter().cloned().map(Some).collect();
        let mut items = Vec::new();
        for item in patch.items().iter().filter(|item| !is_directive(item)) {
            let second = key_text(item, keys.get(1));
            let agrees = |&index: &usize| {
                let other = key_text(&base.items()[index], keys.get(1));
                second.is_empty() || other.is_empty() || second == other
            };
            let found = by_key
                .get(&key_text(item, keys.first()))
                .and_then(|same| same.iter().copied().find(agrees));
            let old = found
                .and_then(|index| others[index].take())
                .unwrap_or_default();
            let merged = self.value(old, item, "", field)?;
            match found.filter(|_| keeps_order) {
                Some(index) => others[index] = merged,
                None => items.extend(merged),
            }
        }
        items.extend(others.into_iter().flatten());
        let written = if base.is_null() { patch } else { &base };
        Ok(Some(Node {
            value: Value::Seq(items.into()),
            ..*written
        }))
    }
}

/// An item's value for `key`. A scalar item is its own key.
fn key_text<'a>(item: &'a Node, key: Option<&&str>) -> Cow<'a, str> {
    key.map_or(item, |key| item.field(key))
        .text()
        .unwrap_or_default()
}

fn directive(patch: &Node) -> Result<&str, Problem> {
    let node = patch.field(DIRECTIVE);
    match node.as_str() {
        None => Ok("merge"),
        Some(known @ ("merge" | "replace" | "delete")) => Ok(known),
        Some(other) => Err(Problem::refused(
            format!("`{other}` is not a patch strategy"),
            node.span,
        )),
    }
}
