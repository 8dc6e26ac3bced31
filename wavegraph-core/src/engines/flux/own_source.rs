//! A source that only its own reader would create.
//!
//! Nothing places such a source, so its reader would stay a blind spot. But if the definition lies in the
//! path that is read and points back at this checkout, the content is known, and shows the deadlock.

use rustc_hash::FxHashSet;
use wavegraph_source::manifest::Object;
use wavegraph_source::path;

use super::model::{Source, UnitSpec};
use super::sources::Reference;
use super::{is_kustomization, paths};
use crate::engines::Context;

/// The GitRepository `source` of this checkout, if it is written in `directory` or in a path that a
/// Kustomization there leads to.
pub(super) fn definition(context: &Context, source: &Reference, directory: &str) -> Option<Object> {
    if source.kind != "GitRepository" {
        return None;
    }
    let mut seen = FxHashSet::default();
    let mut open = vec![directory.to_owned()];
    while let Some(directory) = open.pop() {
        if !context.sources().is_directory(&directory) || !seen.insert(directory.clone()) {
            continue;
        }
        for object in flux_objects_in(context, &directory) {
            if defines(context, &object, source) {
                return Some(object);
            }
            let inner = paths::clamped(UnitSpec::of(object.spec()).path().str());
            // The top exists in every repository, so it says nothing about this one.
            if is_kustomization(&object) && !inner.is_empty() {
                open.push(inner);
            }
        }
    }
    None
}

fn flux_objects_in(context: &Context, directory: &str) -> Vec<Object> {
    let sources = context.sources();
    let mut objects = Vec::new();
    for name in sources.walk(directory) {
        // A file that cannot be read is no evidence, and the reader stays a blind spot.
        if matches!(path::extension(&name), "yaml" | "yml")
            && let Ok(file) = sources.file(&name)
            && file.text.contains(".toolkit.fluxcd.io/")
        {
            objects.extend(file.yaml().documents.iter().flat_map(Object::all_in));
        }
    }
    objects
}

fn defines(context: &Context, object: &Object, source: &Reference) -> bool {
    let url = Source::of(object.spec()).url();
    object.kind() == source.kind
        && object.name() == source.name
        && object.namespace().is_none_or(|own| own == source.namespace)
        && context.repositories.checkout(url).as_deref() == Some("")
}
