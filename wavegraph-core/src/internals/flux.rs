//! Flux's rendering on its own.

use std::path::Path;
use std::sync::Arc;

use crate::engine::flux::render_alone;
use crate::render::Renderer;
use crate::render::substitute::{Variables, substitute_text};
use crate::source::{DiskTree, Sources, Span, path, yaml};

/// What `flux build kustomization --dry-run` gives for the Kustomization in `manifest`, whose path
/// starts at `repository`; or else the first problem.
pub fn build(repository: &Path, manifest: &str) -> Result<Vec<serde_json::Value>, String> {
    let tree = DiskTree::open(repository).map_err(|error| error.to_string())?;
    let document = yaml::parse(manifest, |_| Span::NONE)
        .single()
        .map_err(|error| error.message)?;
    let directory = path::join("", document.at("spec.path").str()).unwrap_or_default();
    let rendered = render_alone(
        &Renderer::of(Sources::new(Arc::new(tree))),
        &directory,
        document.field("spec"),
    );
    if let Some(problem) = rendered.problems.first() {
        return Err(problem.message.clone());
    }
    rendered
        .objects
        .iter()
        .map(|object| serde_json::to_value(&object.node).map_err(|error| error.to_string()))
        .collect()
}

/// What `flux envsubst` gives for `text`, or `None` if it refuses it.
pub fn substitute(text: &str, values: &[(&str, &str)]) -> Option<String> {
    let mut variables = Variables::default();
    values
        .iter()
        .for_each(|(name, value)| variables.define(name, Some(value)));
    substitute_text(text, &variables)
}
