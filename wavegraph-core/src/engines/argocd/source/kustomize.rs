//! A source's `kustomize` options, which Argo CD writes into the kustomization before it builds.

use wavegraph_render::kustomize;
use wavegraph_source::manifest::{Problem, Rendered};
use wavegraph_source::{Node, Span, path, yaml};

use crate::engines::Context;

pub(super) fn render(
    context: &Context,
    directory: &str,
    options: &Node,
    reference: Span,
) -> Rendered {
    let sources = context.sources();
    let file = kustomize::file_in(sources, directory).and_then(|file| sources.file(&file).ok());
    let Some(file) = file.filter(|_| !options.entries().is_empty()) else {
        return kustomize::build(&context.renderer, directory, reference);
    };
    let mut kustomization = match file.yaml().single() {
        Ok(kustomization) => kustomization,
        Err(error) => return Rendered::failed(Problem::from(error)),
    };
    for key in ["namePrefix", "nameSuffix", "namespace"] {
        if options.field(key).non_empty().is_some() {
            kustomization.set(key, options.field(key).clone());
        }
    }
    for key in ["commonLabels", "commonAnnotations"] {
        if options.field(key).is_mapping() {
            kustomization.slot(key).merge(options.field(key));
        }
    }
    let may_lack_components = options.field("ignoreMissingComponents").is_true();
    let is_there = |component: &&Node| {
        path::join(directory, component.str()).is_some_and(|found| sources.is_directory(&found))
    };
    let components = options
        .field("components")
        .items()
        .iter()
        .filter(|component| {
            !kustomization
                .field("components")
                .items()
                .contains(component)
        })
        .filter(|component| !may_lack_components || is_there(component));
    let with_number = |replicas: &Node| {
        let mut replicas = replicas.clone();
        let count = replicas.slot("count");
        if let Some(text) = count.as_str() {
            count.value = yaml::plain_value(text);
        }
        replicas
    };
    for (key, added) in [
        ("patches", options.field("patches").items().to_vec()),
        ("components", components.cloned().collect()),
        (
            "replicas",
            options
                .field("replicas")
                .items()
                .iter()
                .map(with_number)
                .collect(),
        ),
    ] {
        if !added.is_empty() {
            let all = Node::sequence(
                kustomization
                    .field(key)
                    .items()
                    .iter()
                    .cloned()
                    .chain(added),
                options.span,
            );
            kustomization.set(key, all);
        }
    }
    kustomize::build_from(&context.renderer, directory, &kustomization)
}
