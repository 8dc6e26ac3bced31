//! One release of a helmfile, and the objects that its chart and its hooks apply.

use wavegraph_procedures::{Command, read_program};
use wavegraph_render::helm::{self, ChartSource, Release};
use wavegraph_render::kustomize;
use wavegraph_render::substitute::is_unknown;
use wavegraph_source::manifest::{Problem, Rendered};
use wavegraph_source::{Node, Span, path};

use super::model::{HelmDefaults, HelmOptions, Hook, ReleaseSpec};
use crate::engines::Context;
use crate::engines::flux::sources::soften;
use crate::engines::helm_release::unknown_values::holds_unknown;

/// An entry of `releases`, with what it inherits and its templates filled in.
#[derive(Debug)]
pub(super) struct ResolvedRelease {
    pub(super) entry: Node,
    /// The `kubeContext` that Helm is given; empty for the current one.
    pub(super) context: String,
    /// The helmfile's `helmDefaults`.
    pub(super) defaults: Node,
    /// The helmfile's directory, where relative paths start.
    pub(super) directory: String,
    pub(super) chart: ChartSource,
    pub(super) values: Vec<Node>,
    pub(super) problems: Vec<Problem>,
}

impl ResolvedRelease {
    pub(super) fn spec(&self) -> ReleaseSpec<'_> {
        ReleaseSpec::of(&self.entry)
    }

    pub(super) fn options(&self) -> HelmOptions<'_> {
        HelmOptions {
            release: self.spec(),
            defaults: HelmDefaults::of(&self.defaults),
        }
    }

    pub(super) fn name(&self) -> &str {
        self.spec().name().str()
    }

    pub(super) fn namespace(&self) -> &str {
        self.spec().namespace().non_empty().unwrap_or("default")
    }

    pub(super) fn span(&self) -> Span {
        self.spec().name().span.or(self.entry.span)
    }

    pub(super) fn chart_name(&self) -> &str {
        match &self.chart {
            ChartSource::Local(at) => path::file_name(at),
            ChartSource::Remote { name, .. } => name,
        }
    }

    pub(super) fn render(&self, context: &Context) -> Rendered {
        let switches = self.spec().switches();
        if switches.iter().any(|switch| is_unknown(switch.str())) {
            let reason = "whether it is installed is not known here";
            return Rendered::failed(Problem::unread(reason, self.span()));
        }
        let mut rendered = self.render_chart(context);
        rendered.problems.extend(self.problems.iter().cloned());
        if !self.problems.is_empty() {
            allow_for_unknown_values(&mut rendered, |_| true);
        } else if self.values.iter().any(holds_unknown) {
            allow_for_unknown_values(&mut rendered, |switch| {
                self.values
                    .iter()
                    .any(|layer| holds_unknown(layer.at(switch)))
            });
        }
        rendered
    }

    fn render_chart(&self, context: &Context) -> Rendered {
        let sources = context.sources();
        // helmfile makes a chart of a kustomization, or of plain manifests.
        if let ChartSource::Local(at) = &self.chart {
            if kustomize::file_in(sources, at).is_some() {
                return kustomize::build(&context.renderer, at, self.span());
            }
            if sources.is_directory(at) && !sources.is_file(&path::child(at, "Chart.yaml")) {
                return manifests_in(context, at, self.span());
            }
        }
        let release = Release {
            chart: self.chart.clone(),
            name: self.name().to_owned(),
            namespace: self.namespace().to_owned(),
            values: self.values.clone(),
            span: self.span(),
        };
        helm::render(&context.renderer, &release)
    }

    /// What its hooks for `events` run.
    pub(super) fn hook_commands(&self, context: &Context, events: &[&str]) -> Vec<Command> {
        let mut commands = Vec::new();
        for hook in self.spec().hooks().iter() {
            if hook.events().strings().any(|event| events.contains(&event)) {
                commands.extend(read_program(
                    context.sources(),
                    &words_of(hook),
                    &self.directory,
                    &context.exported(),
                    hook.node.span,
                ));
            }
        }
        commands
    }
}

fn manifests_in(context: &Context, directory: &str, span: Span) -> Rendered {
    let mut rendered = Rendered::default();
    for file in context.sources().walk(directory) {
        if matches!(path::extension(&file), "yaml" | "yml") {
            rendered.absorb(context.renderer.manifest_file(&file, span));
        }
    }
    rendered
}

/// With values missing, neither the faults nor the objects of a chart are certain.
fn allow_for_unknown_values(rendered: &mut Rendered, is_unknown: impl Fn(&str) -> bool) {
    soften(rendered, "some of its values are not known here");
    // Those values may be the ones that switch its CRDs on.
    let crds = rendered
        .switched_off
        .extract_if(.., |(object, switch)| object.is_crd() && is_unknown(switch));
    rendered.objects.extend(crds.map(|(object, _)| object));
    rendered
        .switched_off
        .retain(|(_, switch)| !is_unknown(switch));
    for object in &mut rendered.objects {
        object.assumed = true;
    }
}

/// A hook's program and arguments. `Trigger` in helmfile's `pkg/event/bus.go` turns the short form into these.
fn words_of(hook: Hook<'_>) -> Vec<String> {
    let words: Vec<&str> = match (hook.applied_file(), hook.applied_kustomization()) {
        (Some(file), _) => vec!["kubectl", "apply", "-f", file],
        (None, Some(directory)) => vec!["kubectl", "apply", "-k", directory],
        (None, None) => [hook.command()]
            .into_iter()
            .chain(hook.args().strings())
            .collect(),
    };
    words.into_iter().map(str::to_owned).collect()
}
