//! Kustomize, in process. What the real one would refuse is a problem, and the rest is still built.

mod build;
mod builder;
mod charts;
mod config;
mod directory;
mod field_path;
mod fields;
mod generators;
mod kustomization;
mod limits;
mod patch;
mod plugins;
mod references;
mod remote;
mod replacements;
mod resource;
mod schema;
mod selector;
mod transformers;
mod variables;

use builder::Builder;
pub use builder::Cache;
pub use kustomization::{file_in, load};
use resource::Resource;
pub use schema::tidy;
use wavegraph_source::manifest::{Object, Rendered};
use wavegraph_source::{Node, Span};

use super::Renderer;

/// `kustomize build DIRECTORY`, which is named at `reference`. Files may lie anywhere in the tree.
pub fn build(renderer: &Renderer, directory: &str, reference: Span) -> Rendered {
    match kustomization::load_filled(&renderer.sources, directory, reference) {
        Ok(kustomization) => build_from(renderer, directory, &kustomization),
        Err(problem) => Rendered::failed(problem),
    }
}

/// Builds `kustomization` as if it were the file in `directory`. Argo CD and Flux edit or generate
/// that file before they build.
pub fn build_from(renderer: &Renderer, directory: &str, kustomization: &Node) -> Rendered {
    Builder::new(renderer).run(directory, kustomization, Default::default())
}

/// Builds `kustomization` with `objects` as its only resources, as a post-renderer does.
pub fn transform(renderer: &Renderer, objects: Vec<Object>, kustomization: &Node) -> Rendered {
    let mut build = build::Build::default();
    objects
        .into_iter()
        .for_each(|object| build.add(Resource::new(object)));
    Builder::new(renderer).run("", kustomization, build)
}

#[cfg(test)]
mod tests {
    use wavegraph_source::Sources;

    use super::*;

    fn renderer() -> Renderer {
        let overlay = "resources: [../a.yaml]\nnamespace: apps\npatches:\n  - patch: |\n      kind: A\n      \
            metadata:\n        name: a\n      spec:\n        patched: 2\n";
        let object = "kind: A\nmetadata: {name: a}\nspec:\n  kept: 1\n  patched: 1\n";
        Renderer::of(Sources::in_memory([
            ("overlay/kustomization.yaml", overlay),
            ("a.yaml", object),
        ]))
    }

    #[test]
    fn each_value_keeps_the_line_that_set_it() {
        let renderer = renderer();
        let node = &build(&renderer, "overlay", Span::NONE).objects[0].node;
        let place = |path| {
            renderer
                .sources
                .locate(node.at(path).span)
                .unwrap()
                .to_string()
        };
        assert_eq!(
            ["spec.kept", "spec.patched", "metadata.namespace"].map(place),
            [
                "a.yaml:4",
                "overlay/kustomization.yaml:9",
                "overlay/kustomization.yaml:2"
            ]
        );
    }
}
