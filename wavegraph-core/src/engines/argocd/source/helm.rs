//! A source's chart, and the release that Argo CD makes of it.

use wavegraph_render::helm::{self, ChartSource, Release};
use wavegraph_source::Node;
use wavegraph_source::manifest::{Delivery, ProblemKind, Rendered};

use super::{Source, values};

/// The chart that a source names in a Helm or OCI repository.
pub(super) fn remote_chart(source: &Node) -> Option<ChartSource> {
    let url = source.field("repoURL").str().trim_end_matches('/');
    let (repository, name) = match source.field("chart").non_empty() {
        Some(name) => (url, name),
        None if url.starts_with("oci://") => url.rsplit_once('/')?,
        None => return None,
    };
    let repository = if repository.contains("://") {
        repository.into()
    } else {
        format!("oci://{repository}")
    };
    let version = source.field("targetRevision").text().unwrap_or_default();
    Some(ChartSource::Remote {
        repository,
        name: name.into(),
        version: version.into_owned(),
    })
}

pub(super) fn render(source: &Source<'_>, chart: ChartSource) -> Rendered {
    let mut rendered = Rendered::default();
    let release = release(source, chart, &mut rendered);
    let mut chart = helm::render(&source.context.renderer, &release);
    // With values missing, the chart's own complaints would be about what wavegraph could not see.
    chart
        .problems
        .retain(|problem| rendered.problems.is_empty() || problem.kind == ProblemKind::Unread);
    // Or about a version of Kubernetes other than the one that it is told of.
    if !source.settings.at("helm.kubeVersion").is_null() {
        chart
            .problems
            .iter_mut()
            .for_each(|problem| problem.kind = ProblemKind::Unread);
    }
    if source.settings.at("helm.skipCrds").is_true() {
        chart
            .objects
            .retain(|object| object.delivery != Delivery::CrdDirectory);
    }
    rendered.absorb(chart);
    rendered
}

/// What Argo CD would give `helm template`. `rendered` gets the values that could not be read.
pub(super) fn release(source: &Source<'_>, chart: ChartSource, rendered: &mut Rendered) -> Release {
    let Source {
        application,
        settings,
        ..
    } = source;
    let options = settings.field("helm");
    let destination = application.spec().at("destination.namespace");
    Release {
        name: options
            .field("releaseName")
            .non_empty()
            .unwrap_or(application.name())
            .into(),
        namespace: options
            .field("namespace")
            .non_empty()
            .or(destination.non_empty())
            .unwrap_or("default")
            .into(),
        values: values::of(source, &chart, rendered),
        span: settings
            .field("chart")
            .span
            .or(settings.field("path").span)
            .or(settings.span),
        chart,
    }
}
