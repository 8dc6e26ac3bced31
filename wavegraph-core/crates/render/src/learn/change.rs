//! One change to a chart's values, to see what it does to the objects.

use serde_json::{Value as Json, json};
use smol_str::SmolStr;
use wavegraph_source::{Node, Span};

use crate::catalog::{Condition, Path, Test};

/// One way to change one value.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct ValueChange {
    pub(super) keys: Vec<SmolStr>,
    pub(super) kind: ChangeKind,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum ChangeKind {
    On,
    Off,
    Choice(SmolStr),
    /// Sets the value to something that holds a mark, to see where that comes out.
    Mark(MarkerKind),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum MarkerKind {
    /// Text that is empty by default, so that it names something of the user's.
    Reference,
    Text,
    Annotations,
    Env,
    EnvFrom,
    Volumes,
    Manifests,
    ManifestTexts,
}

impl ValueChange {
    pub(super) fn path(&self) -> Path {
        Path::of_keys(&self.keys)
    }

    pub(super) fn condition(&self) -> Condition {
        let test = match &self.kind {
            ChangeKind::On | ChangeKind::Mark(_) => Test::On,
            ChangeKind::Off => Test::Off,
            ChangeKind::Choice(text) => Test::Is(text.clone()),
        };
        Condition {
            path: self.path(),
            test,
        }
    }

    pub(super) fn marker(&self) -> Option<MarkerKind> {
        if let ChangeKind::Mark(marker) = self.kind {
            Some(marker)
        } else {
            None
        }
    }

    /// Whether this is the switch of a section that holds `other`.
    pub(super) fn encloses(&self, other: &ValueChange) -> bool {
        self.keys.split_last().is_some_and(|(last, section)| {
            matches!(last.as_str(), "enabled" | "enable" | "create")
                && other.keys.starts_with(section)
        })
    }

    /// Whether this switch could stop the chart from using the value of `other`.
    pub(super) fn may_silence(&self, other: &ValueChange) -> bool {
        let section = &other.keys[..other.keys.len().saturating_sub(1)];
        let is_beside = self.keys.len() == other.keys.len()
            && !section.is_empty()
            && self.keys.starts_with(section);
        self.encloses(other)
            || is_beside && self.marker().is_none() && other.marker() == Some(MarkerKind::Reference)
    }

    pub(super) fn apply(&self, values: &mut Node) {
        let secret = json!({"name": MARK, "key": "key"});
        let manifest = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": MARK}});
        let value: Json = match &self.kind {
            ChangeKind::On => true.into(),
            ChangeKind::Off => false.into(),
            ChangeKind::Choice(text) => text.as_str().into(),
            ChangeKind::Mark(MarkerKind::Reference | MarkerKind::Text) => MARK.into(),
            ChangeKind::Mark(MarkerKind::Annotations) => json!({MARK: "set"}),
            ChangeKind::Mark(MarkerKind::Env) => {
                json!([{"name": "PROBE", "valueFrom": {"secretKeyRef": secret}}])
            }
            ChangeKind::Mark(MarkerKind::EnvFrom) => json!([{"secretRef": {"name": MARK}}]),
            ChangeKind::Mark(MarkerKind::Volumes) => {
                json!([{"name": "probe", "secret": {"secretName": MARK}}])
            }
            ChangeKind::Mark(MarkerKind::Manifests) => json!([manifest]),
            ChangeKind::Mark(MarkerKind::ManifestTexts) => json!([manifest.to_string()]),
        };
        *self.keys.iter().fold(values, |node, key| node.slot(key)) =
            Node::from_json(&value, Span::NONE);
    }
}

/// Text that no chart holds of itself.
pub(super) const MARK: &str = "zqmark";
