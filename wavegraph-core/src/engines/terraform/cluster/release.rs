//! The chart, name and values of a `helm_release`.

use wavegraph_hcl::{UNKNOWN_TEXT, documents, resolve_path, to_node};
use wavegraph_render::catalog::engine_charts;
use wavegraph_render::helm::{self, ChartSource, Release};
use wavegraph_source::manifest::{Problem, ProblemKind};
use wavegraph_source::{Node, Span, path};

use super::{Action, Start};
use crate::engines::Context;
use crate::engines::handover::GitOps;
use crate::engines::terraform::model::HelmRelease;
use crate::engines::terraform::state::State;

/// The values in which Flux's charts take the path to reconcile.
const PATH_VALUES: [&str; 2] = ["instance.sync.path", "kustomization.spec.path"];

impl Action {
    pub(super) fn read_release(&mut self, context: &Context, state: &State) {
        let resource = HelmRelease(&self.settings);
        let declaration = state.outline.declaration(self.item);
        let span = declaration
            .body
            .expr("chart")
            .map_or(declaration.header, |chart| chart.span);
        let problems = &mut self.rendered.problems;
        let Some(chart) = chart_source(context, state, resource) else {
            problems.push(Problem::unread("a release's chart is not known here", span));
            return;
        };
        let values = release_values(context, resource, span, problems);
        self.starts = started_engine(&chart, &values);
        let name = resource
            .name()
            .filter(|name| !name.contains(UNKNOWN_TEXT))
            .unwrap_or_else(|| declaration.name.replace('_', "-"));
        self.release = Some(Release {
            chart,
            name,
            namespace: resource.namespace(),
            values,
            span,
        });
    }

    /// Renders its chart, if it has one.
    pub(super) fn render(&mut self, context: &Context) {
        let Some(release) = &self.release else { return };
        let mut rendered = super::switches::render(&context.renderer, release);
        let is_read_in_full = self.is_certain
            && self
                .settings
                .entries()
                .iter()
                .all(|(_, value)| value.is_readable());
        for problem in &mut rendered.problems {
            // The chart may have refused only a placeholder, or missed a value that could not be read.
            if problem.kind == ProblemKind::Refused && !is_read_in_full {
                let message = format!(
                    "without the values that are unknown here, {}",
                    problem.message
                );
                *problem = Problem::unread(message, problem.span);
            }
        }
        self.rendered.absorb(rendered);
    }
}

/// The GitOps engine that `chart` installs, if any.
fn started_engine(chart: &ChartSource, values: &[Node]) -> Option<Start> {
    let (ChartSource::Remote { name, .. } | ChartSource::Local(name)) = chart;
    let engine = match engine_charts().get(path::file_name(name))?.as_str() {
        "flux" => GitOps::Flux,
        _ => GitOps::ArgoCd,
    };
    let path = values
        .iter()
        .rev()
        .find_map(|layer| PATH_VALUES.iter().find_map(|key| layer.at(key).non_empty()));
    Some(Start::new(engine, path))
}

fn chart_source(context: &Context, state: &State, resource: HelmRelease) -> Option<ChartSource> {
    let chart = resource.chart()?;
    let written = match resource.repository().map(|url| url.trim_end_matches('/')) {
        None | Some("") => chart.to_owned(),
        Some(repository) => format!("{repository}/{chart}"),
    };
    if !written.contains("://")
        && let Some(local) = resolve_path(&state.outline.root().directory, &written)
        && (context.sources().resolve(&local).is_ok() || written.starts_with('.'))
    {
        return Some(ChartSource::Local(local));
    }
    let (repository, name) = written.rsplit_once('/').unwrap_or(("", &written));
    // Anything but a URL is an alias from `helm repo add`, which only the user's machine knows.
    let repository = if repository.contains("://") {
        repository
    } else {
        ""
    };
    Some(ChartSource::Remote {
        repository: repository.to_owned(),
        name: name.to_owned(),
        version: resource.version().unwrap_or_default().to_owned(),
    })
}

/// The layers of `values`, then one layer that holds all of the `set` lists.
fn release_values(
    context: &Context,
    resource: HelmRelease,
    span: Span,
    problems: &mut Vec<Problem>,
) -> Vec<Node> {
    let mut layers = Vec::new();
    let mut is_complete = resource.values().as_unknown().is_none();
    for text in resource.values().items() {
        match documents(context.sources(), text, span).map(|parsed| parsed.single()) {
            Some(Ok(layer)) if layer.is_mapping() => layers.push(layer),
            Some(Ok(layer)) if layer.is_null() => {}
            _ => is_complete = false,
        }
    }
    let mut overrides = Node::mapping::<&str>([], span);
    for list in resource.set_lists() {
        is_complete &= !list.is_unknown();
        for entry in list.entries() {
            let Some(name) = entry.name().as_str() else {
                is_complete = false;
                continue;
            };
            let value = to_node(entry.value(), entry.name().span().or(span));
            helm::set(&mut overrides, name, &value, entry.is_string());
        }
    }
    if !is_complete {
        problems.push(Problem::unread(
            "some of a release's values are not known here",
            span,
        ));
    }
    layers.push(overrides);
    layers
}
