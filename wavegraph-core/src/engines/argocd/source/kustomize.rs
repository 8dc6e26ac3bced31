//! A source's `kustomize` options, which Argo CD writes into the kustomization before it builds
//! (`Build` in `util/kustomize/kustomize.go`).

use wavegraph_render::kustomize;
use wavegraph_source::manifest::{Problem, Rendered};
use wavegraph_source::{Node, Sources, Span, path, yaml};

use crate::engines::Context;
use crate::engines::argocd::model::KustomizeOptions;

pub(super) fn render(
    context: &Context,
    directory: &str,
    options: KustomizeOptions<'_>,
    reference: Span,
) -> Rendered {
    let sources = context.sources();
    if !options.node.entries().is_empty()
        && let Some(name) = kustomize::file_in(sources, directory)
        && let Ok(file) = sources.file(&name)
    {
        return match file.yaml().single() {
            Ok(mut kustomization) => {
                edit(&mut kustomization, options, sources, directory);
                kustomize::build_from(&context.renderer, directory, &kustomization)
            }
            Err(error) => Rendered::failed(Problem::from(error)),
        };
    }
    // This also reports a kustomization that is missing or unreadable.
    kustomize::build(&context.renderer, directory, reference)
}

fn edit(
    kustomization: &mut Node,
    options: KustomizeOptions<'_>,
    sources: &Sources,
    directory: &str,
) {
    replace(kustomization, "namePrefix", options.name_prefix());
    replace(kustomization, "nameSuffix", options.name_suffix());
    replace(kustomization, "namespace", options.namespace());
    merge(kustomization, "commonLabels", options.common_labels());
    merge(
        kustomization,
        "commonAnnotations",
        options.common_annotations(),
    );

    let mut components = options.components().to_vec();
    components.retain(|component| {
        !kustomization
            .field("components")
            .items()
            .contains(component)
    });
    if options.ignore_missing_components() {
        components.retain(|component| {
            path::join(directory, component.str()).is_some_and(|found| sources.is_directory(&found))
        });
    }
    let replicas = options.replicas().iter().map(with_numeric_count).collect();
    let span = options.node.span;
    append(kustomization, "patches", options.patches().to_vec(), span);
    append(kustomization, "components", components, span);
    append(kustomization, "replicas", replicas, span);
}

fn replace(kustomization: &mut Node, key: &str, text: &Node) {
    if text.non_empty().is_some() {
        kustomization.set(key, text.clone());
    }
}

fn merge(kustomization: &mut Node, key: &str, mapping: &Node) {
    if mapping.is_mapping() {
        kustomization.slot(key).merge(mapping);
    }
}

fn append(kustomization: &mut Node, key: &str, added: Vec<Node>, span: Span) {
    if !added.is_empty() {
        let existing = kustomization.field(key).items().iter().cloned();
        let all = Node::sequence(existing.chain(added), span);
        kustomization.set(key, all);
    }
}

/// Argo CD also takes a count in quotes, and Kustomize does not.
fn with_numeric_count(replicas: &Node) -> Node {
    let mut replicas = replicas.clone();
    let count = replicas.slot("count");
    if let Some(text) = count.as_str() {
        count.value = yaml::plain_value(text);
    }
    replicas
}
