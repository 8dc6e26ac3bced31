//! Objects that stand in for real ones, made from an entry's summaries.

use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::Value as Json;
use smol_str::SmolStr;
use wavegraph_source::manifest::{Delivery, Guard, GuardMode, Object};
use wavegraph_source::{Node, Span, Value};

use super::expression::Template;
use super::format::{ObjectSummary, Route, Rule};
use super::subject::Subject;

/// Keys of a stand-in that list resources outright, since it lacks the fields that would show them.
const LISTS: [&str; 3] = ["needs", "uses", "provides"];
/// Keys whose items are parts of a pod, or lists of them.
const POD_LISTS: [&str; 3] = ["env", "envFrom", "volumes"];
const METADATA: [&str; 3] = ["name", "namespace", "finalizers"];

/// Stand-ins in the making. A later summary of the same object overrides the keys that it has, and
/// adds to its lists.
#[derive(Default)]
pub(super) struct StandIns(IndexMap<[SmolStr; 4], Object>);

impl StandIns {
    pub(super) fn add(
        &mut self,
        rule: &Rule,
        summary: &ObjectSummary,
        subject: Subject<'_>,
        cause: Span,
    ) {
        let filled = fill_mapping(summary, subject, cause);
        if ["crd", "kind", "name"]
            .iter()
            .any(|key| summary.contains_key(*key) && filled.get(key).is_none())
        {
            return;
        }
        let identity =
            ["crd", "kind", "namespace", "name"].map(|key| filled.field(key).str().into());
        let object = self
            .0
            .entry(identity)
            .or_insert_with(|| Object::new(filled.clone()));
        if object.node != filled {
            overlay(&mut object.node, &filled);
        }
        object.guard = guard_of(rule);
        object.delivery = match rule.delivery {
            None => object.delivery,
            Some(Route::CrdDirectory) => Delivery::CrdDirectory,
            Some(Route::RunTime) => Delivery::RunTime,
        };
    }

    /// Gives the benefit of the doubt where either of two versions may be meant: takes the CRDs of
    /// `other` too, and its guards that leave an object out.
    pub(super) fn soften_with(&mut self, other: StandIns) {
        for (identity, object) in other.0 {
            match self.0.get_mut(&identity) {
                Some(own) if object.is_optional() => own.guard = object.guard,
                None if object.node.get("crd").is_some() => drop(self.0.insert(identity, object)),
                _ => {}
            }
        }
    }

    /// `entry` is the name of the chart, manifest or kind that they come from.
    pub(super) fn finish(self, entry: &str, assumed: bool) -> Vec<Object> {
        let finish = |object: Object| {
            let node = if object.node.get("crd").is_some() {
                crd(&object.node)
            } else {
                manifest(&object.node)
            };
            Object {
                node,
                cataloged: Some(entry.into()),
                assumed,
                ..object
            }
        };
        self.0.into_values().map(finish).collect()
    }
}

fn overlay(summary: &mut Node, later: &Node) {
    for entry in later.entries().iter().filter(|entry| entry.key != "kind") {
        let slot = summary.slot(&entry.key);
        match slot.items_mut() {
            Some(list)
                if [LISTS, POD_LISTS]
                    .as_flattened()
                    .contains(&entry.key.as_str()) =>
            {
                list.extend_from_slice(entry.value.items())
            }
            _ => *slot = entry.value.clone(),
        }
    }
}

fn guard_of(rule: &Rule) -> Option<Arc<Guard>> {
    let omits = rule.omitted_without.clone().map(|api| Guard {
        api,
        mode: GuardMode::Omits,
    });
    omits
        .or(rule.fails_without.clone().map(|api| Guard {
            api,
            mode: GuardMode::Fails,
        }))
        .map(Arc::new)
}

/// Fills the placeholders in. A key or item whose placeholder has no value is left out.
fn fill(summary: &Json, subject: Subject<'_>, cause: Span) -> Option<Node> {
    match summary {
        Json::String(text) if text.contains("${") => {
            subject.node(&Template::parse(text).ok()?, cause)
        }
        Json::Array(items) => Some(Node::sequence(
            items.iter().filter_map(|item| fill(item, subject, cause)),
            cause,
        )),
        Json::Object(pairs) => Some(fill_mapping(pairs, subject, cause)),
        scalar => Some(Node::from_json(scalar, cause)),
    }
}

fn fill_mapping(summary: &ObjectSummary, subject: Subject<'_>, cause: Span) -> Node {
    Node::mapping(
        summary
            .iter()
            .filter_map(|(key, value)| Some((key, fill(value, subject, cause)?))),
        cause,
    )
}

/// The manifest for `{kind: group/version/Kind, name, …}`.
fn manifest(summary: &Node) -> Node {
    let span = summary.span;
    let (api_version, kind) = summary
        .field("kind")
        .str()
        .rsplit_once('/')
        .unwrap_or_default();
    let mut node = Node::mapping(
        [
            ("apiVersion", Node::string(api_version, span)),
            ("kind", Node::string(kind, span)),
        ],
        span,
    );
    for entry in summary.entries() {
        match entry.key.as_str() {
            "kind" | "hook" | "image" => {}
            key if POD_LISTS.contains(&key) => {}
            key @ ("labels" | "annotations") => {
                for layer in one_or_more(&entry.value)
                    .iter()
                    .filter(|layer| layer.is_mapping())
                {
                    node.slot("metadata").slot(key).merge(layer);
                }
            }
            key if METADATA.contains(&key) => node.slot("metadata").set(key, entry.value.clone()),
            key => node.set(key, entry.value.clone()),
        }
    }
    if let Some(hook) = summary.get("hook") {
        node.slot("metadata")
            .slot("annotations")
            .set("helm.sh/hook", hook.clone());
    }
    if POD_LISTS
        .iter()
        .chain(&["image"])
        .any(|key| summary.get(key).is_some())
    {
        let holder = if kind == "CronJob" {
            node.slot("spec").slot("jobTemplate")
        } else {
            &mut node
        };
        holder.slot("spec").set("template", pod(summary));
    }
    node
}

fn one_or_more(value: &Node) -> &[Node] {
    if value.is_sequence() {
        value.items()
    } else {
        std::slice::from_ref(value)
    }
}

fn pod(summary: &Node) -> Node {
    let span = summary.span;
    let joined = |key: &str| {
        Node::sequence(
            summary
                .field(key)
                .items()
                .iter()
                .flat_map(one_or_more)
                .cloned(),
            span,
        )
    };
    let container = [
        ("image", summary.field("image").clone()),
        ("env", joined("env")),
        ("envFrom", joined("envFrom")),
    ];
    let spec = [
        (
            "containers",
            Node::sequence([Node::mapping(container, span)], span),
        ),
        ("volumes", joined("volumes")),
    ];
    let metadata = [("labels", summary.field("labels").clone())];
    Node::mapping(
        [
            ("metadata", Node::mapping(metadata, span)),
            ("spec", Node::mapping(spec, span)),
        ],
        span,
    )
}

/// The CRD for `{crd: group/Kind, served: [version], …}`.
fn crd(summary: &Node) -> Node {
    let span = summary.span;
    let text = |text: &str| Node::string(text, span);
    let (group, kind) = summary
        .field("crd")
        .str()
        .split_once('/')
        .unwrap_or_default();
    let plural = summary
        .field("plural")
        .non_empty()
        .map_or_else(|| plural_of(kind), str::to_owned);
    let served = summary.field("served").items();
    let storage = summary.get("storage").or(served.last());
    let version = |name: &Node| {
        let flag = |flag| Node::new(Value::Bool(flag), span);
        let written_out = [
            ("name", name.clone()),
            ("served", flag(true)),
            ("storage", flag(Some(name) == storage)),
        ];
        if name.is_mapping() {
            name.clone()
        } else {
            Node::mapping(written_out, span)
        }
    };
    let mut spec = Node::mapping(
        [
            ("group", text(group)),
            (
                "names",
                Node::mapping([("kind", text(kind)), ("plural", text(&plural))], span),
            ),
            (
                "scope",
                text(if summary.field("scope").str().ends_with("Cluster") {
                    "Cluster"
                } else {
                    "Namespaced"
                }),
            ),
            ("versions", Node::sequence(served.iter().map(version), span)),
        ],
        span,
    );
    if let Some(service) = summary.get("conversion") {
        spec.slot("conversion").set("strategy", text("Webhook"));
        spec.slot("conversion")
            .slot("webhook")
            .slot("clientConfig")
            .set("service", service.clone());
    }
    let kept = summary
        .entries()
        .iter()
        .filter(|entry| matches!(entry.key.as_str(), "hook" | "annotations"));
    let own = [
        (
            "kind",
            text("apiextensions.k8s.io/v1/CustomResourceDefinition"),
        ),
        ("name", text(&format!("{plural}.{group}"))),
        ("spec", spec),
    ];
    manifest(&Node::mapping(
        own.into_iter()
            .chain(kept.map(|entry| (entry.key.as_str(), entry.value.clone()))),
        span,
    ))
}

/// The plural that most CRDs give their kind.
pub(crate) fn plural_of(kind: &str) -> String {
    let singular = kind.to_lowercase();
    match singular.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if singular.ends_with(['s', 'x']) => singular + "es",
        _ => singular + "s",
    }
}

/// Why a summary could not give an object.
pub(super) fn validate(summary: &ObjectSummary) -> Result<(), String> {
    let has_slash = |key: &str| {
        summary
            .get(key)
            .and_then(Json::as_str)
            .is_some_and(|text| text.contains('/'))
    };
    if !(has_slash("crd") || has_slash("kind") && summary.contains_key("name")) {
        let written = Json::Object(summary.clone());
        return Err(format!(
            "an object needs `crd: GROUP/KIND`, or `kind: APIVERSION/KIND` and `name`: {written}"
        ));
    }
    summary.values().try_for_each(validate_placeholders)
}

fn validate_placeholders(summary: &Json) -> Result<(), String> {
    match summary {
        Json::String(text) if text.contains("${") => Template::parse(text).map(drop),
        Json::Array(items) => items.iter().try_for_each(validate_placeholders),
        Json::Object(pairs) => pairs.values().try_for_each(validate_placeholders),
        _ => Ok(()),
    }
}
