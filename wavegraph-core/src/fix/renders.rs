//! Every object must survive an edit, and render as it did.

use rustc_hash::FxHashMap;
use wavegraph_graph::events::{ObjectId, PhaseIndex};
use wavegraph_source::manifest::Object;
use wavegraph_source::{Node, Span};

use crate::analysis::Analysis;
use crate::engines::{DiagnosticKind, Placed};

/// For each object of `before`, the same object in `after`. The error says which is lost or changed.
pub(super) fn successors(
    before: &Analysis,
    after: &Analysis,
) -> Result<FxHashMap<ObjectId, ObjectId>, String> {
    let mut by_identity: FxHashMap<_, Vec<ObjectId>> = FxHashMap::default();
    for (id, placed) in after.assembly.objects() {
        by_identity
            .entry(identity(after, placed))
            .or_default()
            .push(id);
    }
    let mut successors = FxHashMap::default();
    for (id, old) in before.assembly.objects() {
        let kind = old.object.kind();
        let name = old.object.name();
        let Some(namesakes) = by_identity.get(&identity(before, old)) else {
            return Err(format!("{kind} {name} would be deleted"));
        };
        // Several phases may each apply a copy. One that stays in its phase is compared with that copy.
        let owner = &before.graph().phase(old.phase).id;
        let has_moved = !namesakes.iter().any(|&id| is_applied_by(after, id, owner));
        if has_moved && old.object.cataloged.is_none() && !is_rendered_in_full(before, old.phase) {
            return Err(format!(
                "{kind} {name} cannot be shown to stay the same, since not all that shapes it was rendered"
            ));
        }
        let mut candidates = namesakes
            .iter()
            .filter(|&&id| has_moved || is_applied_by(after, id, owner));
        let same = candidates
            .find(|&&id| renders_alike(before, &old.object, &after.assembly.object(id).object));
        successors.insert(
            id,
            *same.ok_or_else(|| format!("{kind} {name} would no longer render as it does"))?,
        );
    }
    Ok(successors)
}

fn is_applied_by(analysis: &Analysis, object: ObjectId, phase_id: &str) -> bool {
    analysis
        .graph()
        .phase(analysis.assembly.object(object).phase)
        .id
        == phase_id
}

/// What could not be built may patch the phase's objects, or the settings that it applies them with.
fn is_rendered_in_full(analysis: &Analysis, phase: PhaseIndex) -> bool {
    !analysis
        .assembly
        .diagnostics
        .iter()
        .any(|diagnostic| match diagnostic.kind {
            DiagnosticKind::Unread => diagnostic.phase == phase,
            DiagnosticKind::Refused => analysis
                .graph()
                .lineage(phase)
                .any(|outer| outer == diagnostic.phase),
            _ => false,
        })
}

fn identity<'a>(analysis: &'a Analysis, placed: &'a Placed) -> [&'a str; 5] {
    let object = &placed.object;
    [
        analysis.graph().cluster_name(placed.cluster),
        object.group(),
        object.kind(),
        &placed.namespace,
        object.name(),
    ]
}

fn renders_alike(analysis: &Analysis, old: &Object, new: &Object) -> bool {
    // A stand-in says that an object exists, not what is in it.
    let is_stand_in = old.cataloged.is_some() || new.cataloged.is_some();
    is_stand_in || old.node == new.node || comparable(analysis, old) == comparable(analysis, new)
}

/// The object without what a fix is meant to change.
fn comparable(analysis: &Analysis, object: &Object) -> Node {
    let mut node = object.node.clone();
    for fixes in analysis.engines.fixes() {
        (fixes.remove_own_edits)(object, &mut node);
    }
    let metadata = node.slot("metadata");
    // The namespace is part of the identity, whether the object or its engine names it.
    metadata.remove("namespace");
    // Quoting an annotation changes its type, and not its text.
    let annotations = metadata.remove("annotations").unwrap_or_default();

    let texts = annotations
        .entries()
        .iter()
        .map(|entry| (entry.key.clone(), as_text(&entry.value)));
    metadata.set("annotations", Node::mapping(texts, Span::NONE));
    node
}

fn as_text(value: &Node) -> Node {
    Node::string(value.text().unwrap_or_default(), Span::NONE)
}

/// Removes the value at the end of `keys`, and the mappings on the way that it leaves empty.
pub(crate) fn remove_at(node: &mut Node, keys: &[&str]) {
    match keys {
        [] => {}
        [last] => _ = node.remove(last),
        [first, rest @ ..] => {
            let Some(inner) = node.get_mut(first) else {
                return;
            };
            remove_at(inner, rest);
            if inner.is_null() || (inner.is_mapping() && inner.entries().is_empty()) {
                node.remove(first);
            }
        }
    }
}
