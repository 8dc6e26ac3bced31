//! Edits to the annotations by which Argo CD treats one object.

use serde_json::json;
use wavegraph_source::manifest::Object;
use wavegraph_source::{Form, Sources, Span};

use crate::edit::{Declined, Editor};
use crate::engines::argocd::{SYNC_OPTIONS, WAVE};

pub(super) const COMPARE_OPTIONS: &str = "argocd.argoproj.io/compare-options";

/// The text that sets the object's wave, or that would take one. Objects that share it move together.
pub(super) fn wave_place(object: &Object) -> Span {
    let annotations = object.node.at("metadata.annotations");
    let written = match annotations.form {
        Form::Synthetic => Span::NONE,
        _ => annotations.span,
    };
    // A template that writes several objects takes their names from values, but spells out their kind.
    let document = object.node.field("kind").span;
    object.annotation(WAVE).span.or(written).or(document)
}

/// Where to show a change of the object's wave.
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
    let value = if is_bare_number_in_values(sources, object.annotation(WAVE).span) {
        json!(wave)
    } else {
        json!(wave.to_string())
    };
    editor.set(&object.node, &["metadata", "annotations", WAVE], &value)
}

/// Whether the text at `span` is a number without quotes, under some other key than the annotation.
fn is_bare_number_in_values(sources: &Sources, span: Span) -> bool {
    let Some(file) = sources.file_of(span) else {
        return false;
    };
    let is_number = file
        .text
        .get(span.range())
        .is_some_and(|text| text.parse::<i64>().is_ok());
    let line_start = file
        .text
        .get(..span.start as usize)
        .and_then(|before| before.rsplit('\n').next());
    is_number
        && line_start.is_some_and(|start| !start.contains(WAVE) && !start.ends_with(['"', '\'']))
}

/// One entry of an annotation that holds a list with commas.
#[derive(Clone, Copy)]
pub(super) struct Flag {
    pub(super) annotation: &'static str,
    pub(super) entry: &'static str,
}

pub(super) const SKIP_DRY_RUN: Flag = Flag {
    annotation: SYNC_OPTIONS,
    entry: "SkipDryRunOnMissingResource=true",
};
/// Keeps an object that has left its Application from being deleted.
pub(super) const KEEP: Flag = Flag {
    annotation: SYNC_OPTIONS,
    entry: "Prune=false",
};
/// Keeps such an object from leaving the Application OutOfSync.
pub(super) const IGNORE_EXTRANEOUS: Flag = Flag {
    annotation: COMPARE_OPTIONS,
    entry: "IgnoreExtraneous",
};

impl Flag {
    pub(super) fn is_on(self, object: &Object) -> bool {
        object
            .annotation_entries(self.annotation)
            .any(|listed| listed == self.entry)
    }

    /// The annotation's text once it has this entry too.
    pub(super) fn added_to(self, object: &Object) -> String {
        match object.annotation(self.annotation).non_empty() {
            Some(others) => format!("{others},{}", self.entry),
            None => self.entry.to_owned(),
        }
    }

    pub(super) fn add(self, editor: &mut Editor<'_>, object: &Object) -> Result<(), Declined> {
        editor.set(
            &object.node,
            &["metadata", "annotations", self.annotation],
            &json!(self.added_to(object)),
        )
    }
}

/// An object as summaries call it.
pub(super) fn title(object: &Object) -> String {
    match object.kind() {
        "Application" => object.name().to_owned(),
        kind => format!("{kind} {}", object.name()),
    }
}
