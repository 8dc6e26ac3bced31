//! Objects as their files have them, and the edits that more than one remedy makes.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;
use serde_json::json;
use wavegraph_graph::events::{ClusterId, PhaseIndex};
use wavegraph_source::manifest::Object;
use wavegraph_source::{Node, Span};

use super::all_units;
use super::timing::prepare_for_checks;
use crate::analysis::Analysis;
use crate::engines::flux::{Flux, Unit};
use crate::fix::Proposal;

const COST_OF_DEPENDING: &str = "With a new dependsOn, a unit takes no update while its dependency is not ready, \
    and each commit can reach it some 30 seconds later for every link of the chain.";

/// The document that an object was rendered from.
pub(super) fn document_of(analysis: &Analysis, object: &Object) -> Option<Node> {
    let span = object.node.span;
    if !analysis.sources().is_local(span) || object.cataloged.is_some() {
        return None;
    }
    let file = analysis.sources().file_of(span)?;
    file.yaml()
        .documents
        .iter()
        .find(|document| document.span == span)
        .cloned()
}

/// Whether the two are equal, but for the variables that Flux has substituted. A new Kustomization
/// inherits the variables, so the written text gives the same result there.
pub(super) fn agrees(written: &Node, rendered: &Node) -> bool {
    if written.is_sequence() {
        let mut pairs = written.items().iter().zip(rendered.items());
        return written.items().len() == rendered.items().len() && pairs.all(|(a, b)| agrees(a, b));
    }
    if written.is_mapping() {
        let mut entries = written.entries().iter();
        return entries.len() == rendered.entries().len()
            && entries.all(|entry| agrees(&entry.value, rendered.field(&entry.key)));
    }
    let is_equal = written.text() == rendered.text()
        && rendered.entries().is_empty()
        && rendered.items().is_empty();
    let is_substituted = written.str().contains('$') && written.span == rendered.span;
    is_equal || is_substituted
}

/// Whether a rendered value can be written to another file. What came from a variable differs between
/// clusters and may be a secret, as may what came from a private file.
pub(super) fn can_be_copied(analysis: &Analysis, value: &Node) -> bool {
    if value.is_mapping() || value.is_sequence() {
        return value.children().all(|inner| can_be_copied(analysis, inner));
    }
    analysis.sources().file_of(value.span).is_none_or(|file| {
        let has_variable = file
            .text
            .get(value.span.range())
            .is_some_and(|text| text.contains("${"));
        !has_variable && analysis.sources().privacy(&file.path).is_none()
    })
}

/// Whether editing this field would change no other unit of the cluster. A patch or a component may
/// set it for many.
pub(super) fn is_its_own(analysis: &Analysis, unit: &Unit, dotted: &str) -> bool {
    sharers(analysis, unit, dotted).is_none()
}

/// All units of the cluster that an edit of this field would change, if there are several.
pub(super) fn sharers(analysis: &Analysis, unit: &Unit, dotted: &str) -> Option<Arc<[PhaseIndex]>> {
    let known = &analysis.engine::<Flux>().shared_places.0;
    // A panic elsewhere cannot leave an entry half made.
    let mut known = known.lock().unwrap_or_else(PoisonError::into_inner);
    let shared = known
        .entry(dotted.to_owned())
        .or_insert_with(|| shared_places(analysis, dotted));
    shared
        .get(&(unit.cluster, place_of_edit(unit, dotted)))
        .cloned()
}

/// For each field that was asked about, the places where it is written for several units of a cluster.
#[derive(Default)]
pub(crate) struct SharedPlaces(Mutex<FxHashMap<String, Places>>);

type Places = FxHashMap<(ClusterId, Span), Arc<[PhaseIndex]>>;

fn shared_places(analysis: &Analysis, dotted: &str) -> Places {
    let mut by_place: FxHashMap<_, Vec<PhaseIndex>> = FxHashMap::default();
    for unit in all_units(analysis) {
        let place = (unit.cluster, place_of_edit(unit, dotted));
        by_place.entry(place).or_default().push(unit.phase);
    }
    let shared = by_place.into_iter().filter(|(_, units)| units.len() > 1);
    shared.map(|(place, units)| (place, units.into())).collect()
}

/// Where an edit of a field of the spec would land: on the field, or else in the unit's document.
pub(super) fn place_of_edit(unit: &Unit, dotted: &str) -> Span {
    unit.spec().at(dotted).span.or(unit.object.node.span)
}

/// Whether `target` is in the unit's own `dependsOn`.
pub(super) fn depends_on(unit: &Unit, target: &Unit) -> bool {
    unit.common().depends_on().iter().any(|entry| {
        let reference = unit.reference(entry.node, "");
        reference.name == target.name() && reference.namespace == target.namespace
    })
}

pub(super) fn add_dependency<'a>(
    proposal: &mut Proposal<'a>,
    analysis: &Analysis,
    unit: &'a Unit,
    name: &str,
    namespace: &str,
) {
    let entry = if namespace == unit.namespace {
        json!({"name": name})
    } else {
        json!({"name": name, "namespace": namespace})
    };
    let others = match sharers(analysis, unit, "dependsOn") {
        Some(all) => format!(", and {} more that share its dependsOn,", all.len() - 1),
        None => String::new(),
    };
    proposal.act(
        format!("make {}{others} depend on {name}", unit.name()),
        span_of(unit),
        move |editor| editor.append(&unit.object.node, &["spec", "dependsOn"], &entry),
    );
    proposal.notes.push(COST_OF_DEPENDING.to_owned());
}

pub(super) fn add_health_check<'a>(
    proposal: &mut Proposal<'a>,
    analysis: &Analysis,
    unit: &'a Unit,
    object: &Object,
    namespace: &str,
) {
    let mut check =
        json!({"apiVersion": object.api_version(), "kind": object.kind(), "name": object.name()});
    if !namespace.is_empty() {
        check["namespace"] = json!(namespace);
    }
    proposal.act(
        format!(
            "make {} wait for {} {}",
            unit.name(),
            object.kind(),
            object.name()
        ),
        span_of(unit),
        move |editor| editor.append(&unit.object.node, &["spec", "healthChecks"], &check),
    );
    prepare_for_checks(proposal, analysis, unit);
}

pub(super) fn span_of(unit: &Unit) -> Span {
    unit.object.name_span()
}
