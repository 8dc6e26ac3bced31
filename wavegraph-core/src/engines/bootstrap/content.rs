//! The objects that a command applies.

use wavegraph_procedures::{Action, Apply, Chart, Command, Content, HelmCall, Values, has_hole};
use wavegraph_render::helm::{self, ChartSource, Release};
use wavegraph_render::{catalog, kustomize};
use wavegraph_source::manifest::{Delivery, GuardMode, Object, Problem, ProblemKind, Rendered};
use wavegraph_source::{Node, Span, path};

use crate::engines::Context;

/// What `command` applies, without the content that `is_left_out`.
pub(super) fn render(
    context: &Context,
    command: &Command,
    is_left_out: impl Fn(&Content) -> bool,
) -> Rendered {
    let span = command.span;
    let mut rendered = match &command.action {
        Action::Apply(apply) => render_apply(context, apply, span, is_left_out),
        Action::HelmInstall(call) if is_left_out(&Content::Chart(call.clone())) => {
            Rendered::default()
        }
        Action::HelmInstall(call) => render_chart(context, call, span),
        Action::Unread { reason } => not_followed(reason, span),
        _ => Rendered::default(),
    };
    // An earlier command may write or change any file, so what is wrong with one here is not certain.
    for problem in &mut rendered.problems {
        if problem.kind == ProblemKind::Refused {
            *problem = Problem::unread(problem.message.clone(), problem.span.or(span));
        }
    }
    rendered
}

fn not_followed(reason: &str, span: Span) -> Rendered {
    let message = format!("a command is not followed, since {reason}");
    Rendered::failed(Problem::unread(message, span))
}

fn render_apply(
    context: &Context,
    apply: &Apply,
    span: Span,
    is_left_out: impl Fn(&Content) -> bool,
) -> Rendered {
    let mut rendered = Rendered::default();
    for content in apply.content.iter().filter(|it| !is_left_out(it)) {
        rendered.absorb(render_content(context, content, span));
    }
    if !apply.only_kinds.is_empty() {
        let objects = &mut rendered.objects;
        objects.retain(|object| apply.only_kinds.iter().any(|kind| kind == object.kind()));
    }
    rendered
}

fn render_content(context: &Context, content: &Content, span: Span) -> Rendered {
    let renderer = &context.renderer;
    match content {
        Content::Path { path, .. } | Content::Kustomization(path) | Content::Url(path)
            if has_hole(path) && context.catalog().manifest(path, span).is_none() =>
        {
            not_followed("a part of its path is not known", span)
        }
        Content::Path { path, is_recursive } if context.sources().is_directory(path) => {
            let mut rendered = Rendered::default();
            for file in context.sources().walk(path) {
                let is_manifest = matches!(path::extension(&file), "yaml" | "yml" | "json");
                if is_manifest && (*is_recursive || path::parent(&file) == path) {
                    rendered.absorb(renderer.manifest_file(&file, span));
                }
            }
            rendered
        }
        Content::Path { path, .. } => renderer.manifest_file(path, span),
        Content::Kustomization(directory) => kustomize::build(renderer, directory, span),
        Content::Url(url) => {
            let resources = Node::sequence([Node::string(url.as_str(), span)], span);
            kustomize::build_from(
                renderer,
                "",
                &Node::mapping([("resources", resources)], span),
            )
        }
        Content::Objects(objects) => Rendered {
            objects: objects.clone(),
            ..Rendered::default()
        },
        Content::Chart(call) => {
            let mut rendered = render_chart(context, call, span);
            let objects = &mut rendered.objects;
            objects.retain(|it| call.has_crds || it.delivery != Delivery::CrdDirectory);
            // `helm template` asks no cluster what it serves.
            objects.retain(|it| {
                it.guard
                    .as_ref()
                    .is_none_or(|it| it.mode != GuardMode::Omits)
            });
            rendered
        }
        Content::Helmfile(_) => not_followed("its helmfile is not read", span),
        Content::Unread { reason } => not_followed(reason, span),
    }
}

fn render_chart(context: &Context, call: &HelmCall, span: Span) -> Rendered {
    let chart = match &call.chart {
        Chart::Directory(name) | Chart::Remote { name, .. } if has_hole(name) => {
            return not_followed("its chart is not known", span);
        }
        Chart::Directory(directory) => ChartSource::Local(directory.clone()),
        Chart::Remote {
            repository,
            name,
            version,
        } => ChartSource::Remote {
            repository: repository.clone(),
            name: name.clone(),
            version: version
                .clone()
                .filter(|it| !has_hole(it))
                .unwrap_or_default(),
        },
    };
    let mut values = Vec::new();
    let mut is_complete = true;
    for layer in &call.values {
        is_complete &= add_values(context, layer, span, &mut values).is_some();
    }
    values.retain(Node::is_mapping);
    let release = Release {
        chart,
        name: call.release.clone(),
        namespace: namespace_of(call).into(),
        values,
        span,
    };
    let mut rendered = helm::render(&context.renderer, &release);
    if !is_complete {
        let problem = Problem::unread("some of a release's values are not known here", span);
        rendered.problems.push(problem);
    }
    rendered
}

/// `None` if the layer cannot be read.
fn add_values(context: &Context, layer: &Values, span: Span, values: &mut Vec<Node>) -> Option<()> {
    match layer {
        Values::File(file) => values.push(context.sources().file(file).ok()?.yaml().merged().ok()?),
        Values::Written(node) => values.push(node.clone()),
        Values::Set {
            assignment,
            is_text,
        } => {
            let (name, value) = assignment.split_once('=')?;
            helm::set_over(values, name, &Node::string(value, span), *is_text);
        }
        Values::Unread => return None,
    }
    Some(())
}

/// A fresh kubeconfig has no namespace of its own.
pub(super) fn namespace_of(call: &HelmCall) -> &str {
    call.namespace.as_deref().unwrap_or("default")
}

/// Whether a command that applies `objects` installs Argo CD or Flux.
pub(super) fn installs_engine(command: &Command, objects: &[Object]) -> bool {
    let is_engine = |call: &HelmCall| {
        let (Chart::Directory(name) | Chart::Remote { name, .. }) = &call.chart;
        catalog::engine_charts().contains_key(path::file_name(name))
    };
    match &command.action {
        Action::InstallFlux { .. } => true,
        Action::HelmInstall(call) if is_engine(call) => true,
        _ => objects.iter().any(|object| {
            object.is("argoproj.io", "ArgoCD")
                || object.is_crd()
                    && matches!(
                        object.name(),
                        "applications.argoproj.io" | "kustomizations.kustomize.toolkit.fluxcd.io"
                    )
        }),
    }
}

/// Whether a command gives Argo CD or Flux something to read.
pub(super) fn starts_engine(context: &Context, command: &Command) -> bool {
    let is_definition = |object: &Object| {
        object.group() == "argoproj.io" && object.kind().starts_with("Application")
            || object.is("kustomize.toolkit.fluxcd.io", "Kustomization")
    };
    matches!(command.action, Action::InstallFlux { path: Some(_) })
        || render(context, command, |_| false)
            .objects
            .iter()
            .any(is_definition)
}
