//! An Application's sources, rendered as the repo server would (`reposerver/repository/repository.go`).

mod adoption;
mod directory;
mod helm;
pub(super) mod kustomize;
mod kustomize_release;
mod location;
mod overrides;
mod plugin;
mod secrets;
pub(super) mod types;
mod unserved;
mod values;

pub(super) use adoption::adopt_urls;
pub(super) use directory::{FileSelection, render_manifests as render_directory};
pub(super) use kustomize::render as render_kustomization;
use rustc_hash::FxHashSet;
use smol_str::SmolStr;
use wavegraph_graph::holds_variable;
use wavegraph_render::helm::ChartSource;
use wavegraph_source::manifest::{Object, Problem, ProblemKind, Rendered};
use wavegraph_source::{GitUrl, Node, Span, path};

use super::model::{ApplicationSpec, ObjectMeta, Source};
use crate::engines::{Context, DiagnosticKind};

/// What all of an Application's sources come to.
#[derive(Default)]
pub(super) struct Render {
    pub(super) rendered: Rendered,
    pub(super) diagnostics: Vec<SourceDiagnostic>,
    /// Annotation values that are not strings, each with its key.
    pub(super) unquoted: Vec<(SmolStr, Node)>,
}

/// A diagnostic that does not know its phase yet.
pub(super) struct SourceDiagnostic {
    pub(super) kind: DiagnosticKind,
    /// The rest of a sentence that starts with the Application's name. A note stands alone.
    pub(super) message: String,
    /// Empty for the rule's usual advice.
    pub(super) help: &'static str,
    pub(super) span: Span,
}

/// What turns a directory into objects: `ApplicationSourceType` upstream.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tool {
    Helm,
    Kustomize,
    Directory,
    Plugin,
}

/// Whether text still holds a token that something else fills in. A bare `$NAME` counts too, since
/// Argo CD's build environment and `envsubst` both take that form.
pub(super) fn is_placeholder(text: &str) -> bool {
    holds_variable(text) || text.contains('$')
}

/// A URL as Argo CD compares it, which keeps ssh and https apart.
pub(super) fn argocd_spelling(url: &str) -> String {
    GitUrl::new(url).argocd_spelling()
}

/// The tool that a directory calls for when the source names none (`util/app/discovery/discovery.go`).
pub(super) fn tool_for(context: &Context, directory: &str) -> Tool {
    let sources = context.sources();
    if wavegraph_render::kustomize::file_in(sources, directory).is_some() {
        Tool::Kustomize
    } else if sources.is_file(&path::child(directory, "Chart.yaml")) {
        Tool::Helm
    } else {
        Tool::Directory
    }
}

pub(super) fn render(context: &Context, application: &Object) -> Render {
    let mut render = Render::default();
    let spec = ApplicationSpec::of_object(application);
    for source in spec.sources() {
        Request {
            context,
            application,
            source,
        }
        .render_into(&mut render);
    }
    if spec.sources().len() > 1 {
        keep_last_copies(&mut render.rendered.objects);
    }
    if !is_refused(&render.rendered) {
        unserved::refuse(context.sources(), &mut render);
    }
    render
}

/// Where several sources hold the same object, Argo CD applies the last (`NormalizeTargetObjects` in
/// `controller/state.go`). Objects with a generated name are all different.
fn keep_last_copies(objects: &mut Vec<Object>) {
    let mut seen = FxHashSet::default();
    objects.reverse();
    objects.retain(|object| object.name().is_empty() || seen.insert(identity(object)));
    objects.reverse();
}

fn identity(object: &Object) -> String {
    let namespace = object.namespace().unwrap_or_default();
    [object.group(), object.kind(), namespace, object.name()].join("/")
}

impl Render {
    fn add(&mut self, tool: Tool, rendered: Rendered) {
        // Kustomize turns every annotation into a string.
        if matches!(tool, Tool::Helm | Tool::Directory) {
            for object in &rendered.objects {
                if !object.is_crd() && object.cataloged.is_none() {
                    let annotations = ObjectMeta::of_object(object).annotations().entries();
                    let unquoted = annotations.iter().filter(|entry| is_unquoted(&entry.value));
                    self.unquoted
                        .extend(unquoted.map(|entry| (entry.key.clone(), entry.value.clone())));
                }
            }
        }
        self.rendered.absorb(rendered);
    }
}

/// Whether Kubernetes reads a value as something other than a string. A plain `yes` is a boolean.
fn is_unquoted(value: &Node) -> bool {
    !value.is_null() && (value.as_str().is_none() || value.as_bool().is_some())
}

/// One source to render, like the repo server's `ManifestRequest`.
#[derive(Clone, Copy)]
struct Request<'a> {
    context: &'a Context,
    application: &'a Object,
    source: Source<'a>,
}

impl Request<'_> {
    fn render_into(self, render: &mut Render) {
        if let Some(chart) = helm::remote_chart(self.source) {
            render.add(Tool::Helm, helm::render(self, chart));
        } else if let Some(directory) = location::find_directory(self.context, self.source, render)
        {
            let overridden = match overrides::amended_source(self, &directory) {
                Ok(overridden) => overridden,
                Err(problem) => return render.rendered.problems.push(problem),
            };
            let request = Request {
                source: Source::of(&overridden),
                ..self
            };
            request.render_directory_into(&directory, render);
        }
    }

    /// Chooses the tool as `GetAppSourceType` does, and runs it.
    fn render_directory_into(self, directory: &str, render: &mut Render) {
        let Request {
            context, source, ..
        } = self;
        let span = source.path().span.or(source.node.span);
        let detected = tool_for(context, directory);
        let tool = match named_tools(source).as_slice() {
            [] => detected,
            [tool] => *tool,
            _ => {
                let reason =
                    "its source sets more than one of helm, kustomize, directory and plugin";
                render
                    .rendered
                    .problems
                    .push(Problem::refused(reason, span));
                return;
            }
        };
        let plugin_name = source.plugin().name();
        let rendered = match tool {
            Tool::Helm => helm::render(self, ChartSource::Local(directory.into())),
            Tool::Kustomize => kustomize::render(context, directory, source.kustomize(), span),
            Tool::Directory => directory::render(context, directory, source.directory().into()),
            Tool::Plugin
                if detected == Tool::Kustomize
                    && plugin::runs_kustomize(context.sources(), plugin_name.str()) =>
            {
                // The plugin may prepare the files or pass flags, and so succeed where this fails.
                let mut rendered = kustomize::render(context, directory, source.kustomize(), span);
                make_blind_spots(&mut rendered.problems);
                rendered
            }
            Tool::Plugin => Rendered::failed(plugin::not_run(plugin_name, span)),
        };
        render.add(tool, rendered);
    }
}

fn is_refused(rendered: &Rendered) -> bool {
    rendered
        .problems
        .iter()
        .any(|problem| problem.kind == ProblemKind::Refused)
}

/// For problems that Argo CD may not have, because it renders from other input.
fn make_blind_spots(problems: &mut [Problem]) {
    for problem in problems {
        problem.kind = ProblemKind::Unread;
    }
}

/// The tools that have a block (`ExplicitType` in `pkg/apis/application/v1alpha1/types.go`). A block
/// that sets nothing does not count, except a plugin's (`NormalizeSource` in `util/argo/argo.go`).
fn named_tools(source: Source<'_>) -> Vec<Tool> {
    let mut tools = Vec::new();
    if sets_something(source.helm().node) {
        tools.push(Tool::Helm);
    }
    if sets_something(source.kustomize().node) {
        tools.push(Tool::Kustomize);
    }
    if sets_something(source.directory().node) {
        tools.push(Tool::Directory);
    }
    if source.plugin().node.is_mapping() || sets_something(source.plugin().node) {
        tools.push(Tool::Plugin);
    }
    tools
}

/// Whether anything in `node` differs from Go's zero value.
fn sets_something(node: &Node) -> bool {
    !node.items().is_empty()
        || node
            .entries()
            .iter()
            .any(|entry| sets_something(&entry.value))
        || !matches!(node.text().as_deref(), None | Some("" | "false"))
}
