//! Kustomize, in process. The first thing that the real one would refuse is a problem, and the rest
//! is still built.

mod build;
mod builder;
mod cache;
mod charts;
mod config;
mod directory;
mod field_path;
mod fields;
mod generators;
mod images;
mod ksops;
mod kustomization;
mod limits;
mod output;
mod patch;
mod plugins;
mod references;
mod release;
mod remote;
mod replacements;
mod resource;
mod schema;
mod selector;
mod transformers;
mod variables;

use build::Build;
use builder::Builder;
pub use cache::Cache;
pub use kustomization::{file_in, is_kustomization_file, load};
use release::Program;
pub use release::Release;
use resource::Resource;
pub use schema::tidy;
use wavegraph_source::manifest::{Object, Rendered};
use wavegraph_source::{Node, Span};

use super::Renderer;

/// `kustomize build DIRECTORY`, which is named at `reference`. Files may lie anywhere in the tree.
pub fn build(renderer: &Renderer, directory: &str, reference: Span) -> Rendered {
    match load(&renderer.sources, directory, reference) {
        Ok(kustomization) => build_with(renderer, Release::NEWEST, directory, &kustomization),
        Err(problem) => Rendered::failed(problem),
    }
}

/// Builds `kustomization` with that release of the command, as if it were the file in `directory`.
/// Argo CD edits that file before it builds.
pub fn build_with(
    renderer: &Renderer,
    release: Release,
    directory: &str,
    kustomization: &Node,
) -> Rendered {
    match kustomization::check_filled(kustomization, release) {
        Ok(()) => Builder::new(renderer).run(
            directory,
            kustomization,
            Build::new(Program::command(release)),
        ),
        Err(problem) => Rendered::failed(problem),
    }
}

/// Builds `kustomization` as Flux does, without Helm or plugins, as if it were the file in `directory`.
pub fn build_from(renderer: &Renderer, directory: &str, kustomization: &Node) -> Rendered {
    Builder::new(renderer).run(directory, kustomization, Build::new(Program::FLUX))
}

/// Builds `kustomization` with `objects` as its only resources, as a post-renderer does.
pub fn transform(renderer: &Renderer, objects: Vec<Object>, kustomization: &Node) -> Rendered {
    let mut build = Build::new(Program::FLUX);
    objects
        .into_iter()
        .for_each(|object| build.add(Resource::new(object)));
    Builder::new(renderer).run("", kustomization, build)
}

#[cfg(test)]
mod tests {
    use wavegraph_source::Sources;
    use wavegraph_source::manifest::ProblemKind;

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
    fn flux_starts_neither_plugins_nor_helm() {
        for text in [
            "generators: ['{apiVersion: viaduct.ai/v1, kind: ksops, metadata: {name: a}, files: []}']",
            "helmCharts: [{name: a, repo: 'https://charts.example'}]",
        ] {
            let renderer = Renderer::of(Sources::in_memory([("kustomization.yaml", text)]));
            let file = load(&renderer.sources, "", Span::NONE).unwrap();
            let is_refused =
                |it: Rendered| it.problems.iter().any(|it| it.kind == ProblemKind::Refused);
            assert!(is_refused(build_from(&renderer, "", &file)));
            assert!(!is_refused(build(&renderer, "", Span::NONE)));
        }
    }

    #[test]
    fn namespace_overrides_a_charts_own_until_5_8() {
        let renderer = Renderer::of(Sources::in_memory([
            (
                "kustomization.yaml",
                "namespace: outer\nhelmCharts: [{name: a}]",
            ),
            (
                "charts/a/Chart.yaml",
                "{apiVersion: v2, name: a, version: 1.0.0}",
            ),
            (
                "charts/a/templates/a.yaml",
                "{apiVersion: v1, kind: A, metadata: {name: a, namespace: own}}",
            ),
        ]));
        let file = load(&renderer.sources, "", Span::NONE).unwrap();
        for (release, namespace) in [(Release(5, 7), "outer"), (Release(5, 8), "own")] {
            let objects = build_with(&renderer, release, "", &file).objects;
            assert_eq!(objects[0].namespace(), Some(namespace));
        }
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
