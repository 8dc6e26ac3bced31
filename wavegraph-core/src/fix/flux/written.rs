//! Objects as their files have them, and the edits that more than one remedy makes.

use serde_json::{Value as Json, json};

use crate::check::Analysis;
use crate::engine::flux::Unit;
use crate::fix::Proposal;
use crate::manifest::Object;
use crate::source::{Node, Span};

pub(super) fn to_json(node: &Node) -> Json {
    serde_json::to_value(node).unwrap_or_default()
}

/// The document that an object was rendered from.
pub(super) fn document_of(analysis: &Analysis, object: &Object) -> Option<Node> {
    let span = object.node.span;
    let file = analysis
        .sources()
        .file_of(span)
        .filter(|_| analysis.sources().is_local(span) && object.cataloged.is_none())?;
    file.yaml().documents.iter().find(|document| document.span == span).cloned()
}

/// Whether editing this field would change no other unit of the cluster. A patch or a component may
/// set it for many.
pub(super) fn is_its_own(analysis: &Analysis, unit: &Unit, dotted: &str) -> bool {
    let holder = |unit: &Unit| unit.spec().at(dotted).span.or(unit.object.node.span);
    let mut units = analysis.engines.flux.units.iter().chain(analysis.engines.tofu_controller.units.iter());
    !units.any(|other| {
        other.cluster == unit.cluster && other.phase != unit.phase && holder(other) == holder(unit)
    })
}

pub(super) fn depends_on(unit: &Unit, target: &Unit) -> bool {
    let mut entries = unit.spec().field("dependsOn").items().iter().map(|entry| unit.reference(entry, ""));
    entries.any(|entry| entry.name == target.name() && entry.namespace == target.namespace)
}

pub(super) fn add_dependency<'a>(proposal: &mut Proposal<'a>, unit: &'a Unit, name: &str, namespace: &str) {
    let entry = if namespace == unit.namespace {
        json!({"name": name})
    } else {
        json!({"name": name, "namespace": namespace})
    };
    proposal.act(format!("make {} depend on {name}", unit.name()), span_of(unit), move |editor| {
        editor.append(&unit.object.node, &["spec", "dependsOn"], &entry)
    });
}

pub(super) fn add_health_check<'a>(
    proposal: &mut Proposal<'a>,
    unit: &'a Unit,
    object: &Object,
    namespace: &str,
) {
    let mut check = json!({"apiVersion": object.api_version(), "kind": object.kind(), "name": object.name()});
    if !namespace.is_empty() {
        check["namespace"] = json!(namespace);
    }
    proposal.act(
        format!("make {} wait for {} {}", unit.name(), object.kind(), object.name()),
        span_of(unit),
        move |editor| editor.append(&unit.object.node, &["spec", "healthChecks"], &check),
    );
}

pub(super) fn span_of(unit: &Unit) -> Span {
    unit.object.name_span()
}
