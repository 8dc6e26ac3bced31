//! Renders a root as the person who applies it would: with `kubectl apply` or `helm install`.

use wavegraph_render::{helm, kustomize};
use wavegraph_source::manifest::{Problem, Rendered};
use wavegraph_source::{Node, Sources, Span, path};

use super::Rendering;
use crate::config::Root;
use crate::engines::Context;
use crate::engines::argocd::USUAL_NAMESPACE;
use crate::engines::argocd::model::KustomizeOptions;
use crate::engines::argocd::source::{self, FileSelection, Tool};

pub(in crate::engines::argocd) struct RenderedRoot {
    pub(super) rendering: Rendering,
    /// What stands for the root in a report.
    pub(super) span: Span,
    pub(in crate::engines::argocd) rendered: Rendered,
}

pub(in crate::engines::argocd) fn render(context: &Context, root: &Root) -> RenderedRoot {
    let sources = context.sources();
    let is_file = sources.is_file(&root.path);
    let stands_for_directory = matches!(
        path::file_name(&root.path),
        "kustomization.yaml" | "kustomization.yml" | "Chart.yaml"
    );
    if is_file && !stands_for_directory {
        return RenderedRoot {
            rendering: Rendering::File,
            span: head_of(sources, &root.path),
            rendered: context.renderer.manifest_file(&root.path, Span::NONE),
        };
    }
    let directory = if is_file {
        path::parent(&root.path)
    } else {
        &root.path
    };
    match source::tool_for(context, directory) {
        Tool::Kustomize => {
            let file = kustomize::file_in(sources, directory);
            let span = file.map_or(Span::NONE, |file| head_of(sources, &file));
            RenderedRoot {
                rendering: Rendering::Kustomization,
                span,
                rendered: source::render_kustomization(
                    context,
                    directory,
                    KustomizeOptions::of(&Node::default()),
                    span,
                ),
            }
        }
        Tool::Helm => {
            let span = head_of(sources, &path::child(directory, "Chart.yaml"));
            RenderedRoot {
                rendering: Rendering::Chart,
                span,
                rendered: render_chart(context, directory, root, span)
                    .unwrap_or_else(Rendered::failed),
            }
        }
        Tool::Directory | Tool::Plugin => render_directory(context, directory),
    }
}

/// The first line of a file. One that cannot be read has none, and rendering it reports why.
fn head_of(sources: &Sources, file: &str) -> Span {
    sources.file(file).map_or(Span::NONE, |file| file.head())
}

/// A directory that holds no manifest itself must be meant to be applied recursively.
fn render_directory(context: &Context, directory: &str) -> RenderedRoot {
    let mut rendered = source::render_directory(context, directory, FileSelection::default());
    if rendered.objects.is_empty() && rendered.problems.is_empty() {
        rendered = source::render_directory(context, directory, FileSelection::recursive());
    }
    let span = match rendered.objects.first() {
        Some(object) => object.span(),
        None => rendered
            .problems
            .first()
            .map_or(Span::NONE, |problem| problem.span),
    };
    RenderedRoot {
        rendering: Rendering::Directory,
        span,
        rendered,
    }
}

/// The name in the `Chart.yaml` that `span` lies in. It is empty if that file is invalid, which
/// rendering the chart reports.
pub(super) fn chart_name(sources: &Sources, span: Span) -> String {
    match sources.file_of(span).map(|file| file.yaml().single()) {
        Some(Ok(chart)) => chart.field("name").str().to_owned(),
        Some(Err(_)) | None => String::new(),
    }
}

fn render_chart(
    context: &Context,
    directory: &str,
    root: &Root,
    span: Span,
) -> Result<Rendered, Problem> {
    let sources = context.sources();
    let mut values = Vec::new();
    for written in &root.value_files {
        // A path that leaves the repository becomes the top directory, which fails to be read as a file.
        let file = path::join(directory, written).unwrap_or_default();
        let file = sources
            .file(&file)
            .map_err(|error| Problem::unreadable(written, &error, span))?;
        values.push(file.yaml().merged()?);
    }
    values.push(root.values.clone());
    values.retain(Node::is_mapping);

    let release = helm::Release {
        chart: helm::ChartSource::Local(directory.into()),
        name: chart_name(sources, span),
        namespace: USUAL_NAMESPACE.into(),
        values,
        span,
    };
    Ok(helm::render(&context.renderer, &release))
}
