//! A source's `kustomize` options, which Argo CD writes into the kustomization before it builds
//! (`Build` in `util/kustomize/kustomize.go`).

use wavegraph_render::kustomize;
use wavegraph_source::manifest::{Problem, Rendered};
use wavegraph_source::{Node, Sources, Span, Value, path, yaml};

use super::kustomize_release;
use crate::engines::Context;
use crate::engines::argocd::model::KustomizeOptions;

pub(in crate::engines::argocd) fn render(
    context: &Context,
    directory: &str,
    options: KustomizeOptions<'_>,
    reference: Span,
) -> Rendered {
    let sources = context.sources();
    let edited = kustomize::load(sources, directory, reference).and_then(|mut kustomization| {
        edit(&mut kustomization, options, sources, directory)?;
        Ok(kustomization)
    });
    match edited {
        Ok(kustomization) => kustomize_release::build(context, options, |release| {
            kustomize::build_with(&context.renderer, release, directory, &kustomization)
        }),
        Err(problem) => Rendered::failed(problem),
    }
}

fn edit(
    kustomization: &mut Node,
    options: KustomizeOptions<'_>,
    sources: &Sources,
    directory: &str,
) -> Result<(), Problem> {
    replace(kustomization, "namePrefix", options.name_prefix());
    replace(kustomization, "nameSuffix", options.name_suffix());
    replace(kustomization, "namespace", options.namespace());
    add_labels(kustomization, options)?;
    let forces = options.force_common_annotations();
    add_pairs(
        kustomization,
        "commonAnnotations",
        options.common_annotations(),
        forces,
        "forceCommonAnnotations",
    )?;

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
    Ok(())
}

fn replace(kustomization: &mut Node, key: &str, text: &Node) {
    if text.non_empty().is_some() {
        kustomization.set(key, text.clone());
    }
}

fn add_labels(kustomization: &mut Node, options: KustomizeOptions<'_>) -> Result<(), Problem> {
    let labels = options.common_labels();
    if !options.label_without_selector() || labels.entries().is_empty() {
        return add_pairs(
            kustomization,
            "commonLabels",
            labels,
            options.force_common_labels(),
            "forceCommonLabels",
        );
    }
    let in_templates = Node::new(Value::Bool(options.label_include_templates()), labels.span);
    let entry = Node::mapping(
        [
            ("pairs", labels.clone()),
            ("includeTemplates", in_templates),
        ],
        labels.span,
    );
    append(kustomization, "labels", vec![entry], labels.span);
    Ok(())
}

/// `kustomize edit add`, which replaces no key unless `forces`. `switch` is the option that says so.
fn add_pairs(
    kustomization: &mut Node,
    key: &str,
    pairs: &Node,
    forces: bool,
    switch: &str,
) -> Result<(), Problem> {
    for pair in pairs.entries() {
        if !forces && kustomization.field(key).get(&pair.key).is_some() {
            let message = format!(
                "the kustomization's {key} has `{}` already (set {switch})",
                pair.key
            );
            return Err(Problem::refused(message, pair.value.span));
        }
        kustomization.slot(key).set(&pair.key, pair.value.clone());
    }
    Ok(())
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
