//! A source's chart, and the release that Argo CD makes of it (`helmTemplate` in
//! `reposerver/repository/repository.go`).

use wavegraph_render::helm::{self, ChartSource, Release};
use wavegraph_source::manifest::{Delivery, ProblemKind, Rendered};

use super::{Request, make_blind_spots, values};
use crate::engines::argocd::model::{ApplicationSpec, Source};

/// The chart that a source names in a Helm or OCI repository.
pub(super) fn remote_chart(source: Source<'_>) -> Option<ChartSource> {
    let url = source.repo_url().str().trim_end_matches('/');
    let (repository, name) = match source.chart().non_empty() {
        Some(name) => (url, name),
        None if url.starts_with("oci://") => url.rsplit_once('/')?,
        None => return None,
    };
    // With `chart`, Argo CD wants an OCI registry written without its scheme.
    let repository = if repository.contains("://") {
        repository.into()
    } else {
        format!("oci://{repository}")
    };
    Some(ChartSource::Remote {
        repository,
        name: name.into(),
        version: source.revision().into_owned(),
    })
}

pub(super) fn render(request: Request<'_>, chart: ChartSource) -> Rendered {
    let options = request.source.helm();
    let mut rendered = Rendered::default();
    let release = release(request, chart, &mut rendered);
    let mut output = helm::render(&request.context.renderer, &release);
    // If some values could not be read, the chart may fail only because it lacks them.
    if !rendered.problems.is_empty() {
        output
            .problems
            .retain(|problem| problem.kind == ProblemKind::Unread);
    }
    // The chart was not rendered for this version of Kubernetes, and may fail only for that reason.
    if !options.kube_version().is_null() {
        make_blind_spots(&mut output.problems);
    }
    if options.skip_crds() {
        output
            .objects
            .retain(|object| object.delivery != Delivery::CrdDirectory);
    }
    rendered.absorb(output);
    rendered
}

/// What Argo CD would give `helm template`. `rendered` gets the values that could not be read.
fn release(request: Request<'_>, chart: ChartSource, rendered: &mut Rendered) -> Release {
    let Request {
        application,
        source,
        ..
    } = request;
    let options = source.helm();
    let destination = ApplicationSpec::of_object(application).destination();
    let namespace = options.namespace().or(destination.namespace().non_empty());
    Release {
        name: options.release_name().unwrap_or(application.name()).into(),
        namespace: namespace.unwrap_or("default").into(),
        values: values::of(request, &chart, rendered),
        span: source
            .chart()
            .span
            .or(source.path().span)
            .or(source.node.span),
        chart,
    }
}
