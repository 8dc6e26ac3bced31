//! Edits to the annotations by which Argo CD treats one object.

use serde_json::json;

use crate::edit::{Declined, Editor};
use crate::engine::argocd::WAVE;
use crate::manifest::Object;
use crate::source::{Sources, Span};

pub(super) const SYNC_OPTIONS: &str = "argocd.argoproj.io/sync-options";

/// The text that sets the object's wave, or that would take one. Objects that share it move together.
pub(super) fn wave_span(object: &Object) -> Span {
    object.annotation(WAVE).span.or(object.name_span())
}

/// Sets the wave where it is really set. A number among a chart's values stays a number.
pub(super) fn set_wave(
    editor: &mut Editor<'_>,
    sources: &Sources,
    object: &Object,
    wave: i64,
) -> Result<(), Declined> {
    let span = object.annotation(WAVE).span;
    let is_bare_value = sources.file_of(span).is_some_and(|file| {
        let line = file.text.get(..span.start as usize).and_then(|before| before.rsplit('\n').next());
        let is_number = file.text.get(span.range()).is_some_and(|text| text.parse::<i64>().is_ok());
        is_number && line.is_some_and(|start| !start.contains(WAVE) && !start.ends_with(['"', '\'']))
    });
    let value = if is_bare_value { json!(wave) } else { json!(wave.to_string()) };
    editor.set(&object.node, &["metadata", "annotations", WAVE], &value)
}

pub(super) fn has_sync_option(object: &Object, option: &str) -> bool {
    object.annotation(SYNC_OPTIONS).str().split(',').any(|listed| listed.trim() == option)
}

/// The object's sync options with one more.
pub(super) fn with_sync_option(object: &Object, option: &str) -> String {
    object
        .annotation(SYNC_OPTIONS)
        .filled()
        .map_or_else(|| option.to_owned(), |others| format!("{others},{option}"))
}

pub(super) fn add_sync_option(
    editor: &mut Editor<'_>,
    object: &Object,
    option: &str,
) -> Result<(), Declined> {
    editor.set(
        &object.node,
        &["metadata", "annotations", SYNC_OPTIONS],
        &json!(with_sync_option(object, option)),
    )
}

/// An object as summaries call it.
pub(super) fn title(object: &Object) -> String {
    match object.kind() {
        "Application" => object.name().to_owned(),
        kind => format!("{kind} {}", object.name()),
    }
}
