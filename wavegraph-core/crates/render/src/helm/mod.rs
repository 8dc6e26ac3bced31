//! Helm charts, rendered as `helm template` would.

mod assign;
mod capabilities;
mod chart;
mod files;
mod guards;
mod ignore;
mod limits;
mod metadata;
mod output;
mod pass;
mod schema;
mod settle;
mod stand_in;
#[cfg(test)]
mod tests;
mod tree;
mod undecided;
mod values;

pub use assign::{set, set_over};
pub use chart::Cache;
pub use stand_in::unfetched_reason;
use wavegraph_gotemplate::Unknowns;
use wavegraph_source::manifest::{Delivery, Problem, ProblemKind, Rendered};
use wavegraph_source::{Node, Span};

use self::capabilities::Apis;
use self::pass::Job;
use self::stand_in::StandIns;
use self::tree::Instance;
use super::Renderer;

#[derive(Clone, Debug)]
pub enum ChartSource {
    /// A chart's directory or archive, as a path of `Sources`.
    Local(String),
    /// `repository` is an HTTP or `oci://` URL without the chart's name; `version` may be a range.
    Remote {
        repository: String,
        name: String,
        version: String,
    },
}

#[derive(Clone, Debug)]
pub struct Release {
    pub chart: ChartSource,
    pub name: String,
    pub namespace: String,
    /// The user's values, each beating those before it.
    pub values: Vec<Node>,
    /// The reference to the chart.
    pub span: Span,
}

/// Ways to render other than an engine's.
#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// Renders just this one of the files in the chart's `Outline`.
    pub only: Option<&'a str>,
    /// The cluster serves exactly these APIs, so no guards are looked for.
    pub served: Option<&'a [String]>,
}

/// Everything in the release: `crds/` first (as `Delivery::CrdDirectory`), hooks and tests included.
/// A remote chart comes from the cache, else from the catalog, else it is unread.
///
/// What depends on a value that only the engine will know, such as `${NAME}`, is a blind spot.
pub fn render(renderer: &Renderer, release: &Release) -> Rendered {
    let values = Node::sequence(release.values.iter().cloned(), Span::NONE);
    let unknowns = Unknowns::within(&values);
    conclude(
        release,
        try_render(renderer, release, Options::default(), &unknowns),
    )
}

/// As `render`, but every value is taken as it is written.
pub fn render_with(renderer: &Renderer, release: &Release, options: Options<'_>) -> Rendered {
    conclude(
        release,
        try_render(renderer, release, options, &Unknowns::default()),
    )
}

/// Helm stops at its first fault, so a release that fails has that one problem.
fn conclude(release: &Release, outcome: Result<Rendered, Problem>) -> Rendered {
    let mut rendered = outcome.unwrap_or_else(Rendered::failed);
    let mut problems = rendered.problems.iter();
    if let Some(refusal) = problems.find(|problem| problem.kind == ProblemKind::Refused) {
        rendered.problems = vec![refusal.clone()];
    }
    for problem in &mut rendered.problems {
        problem.span = problem.span.or(release.span);
    }
    rendered
}

fn try_render(
    renderer: &Renderer,
    release: &Release,
    options: Options<'_>,
    unknowns: &Unknowns,
) -> Result<Rendered, Problem> {
    let given = values::merge_layers(&release.values, unknowns)?;
    let mut root = Instance::root(renderer, &release.chart, release.span)?;
    if root.chart().is_some_and(|chart| chart.metadata.is_library) {
        return Err(Problem::refused(
            "a library chart cannot be installed",
            release.span,
        ));
    }
    let values = root.settle(&given, unknowns)?;

    let job = Job::new(renderer, release, &root, &values, unknowns, options.only);
    let mut rendered = job.crds()?;
    for object in &mut rendered.objects {
        object.delivery = Delivery::CrdDirectory;
    }
    rendered.absorb(match options.served {
        Some(served) => job.gather(job.parts(&job.run(&Apis::Exactly(served.to_vec()))), None),
        None => guards::render(&job),
    });
    if options.only.is_none() {
        let stand_ins = StandIns {
            catalog: &renderer.catalog,
            release,
            unknowns,
        };
        stand_ins.add(&root, &values, &mut rendered);
    }
    Ok(rendered)
}

/// What a chart and the subcharts at hand are made of.
pub struct Outline {
    /// Its `Chart.yaml`.
    pub metadata: Node,
    /// Its default values, with those of every subchart, enabled or not.
    pub defaults: Node,
    /// Templates and `crds/` files: Helm's name for each, such as `app/charts/db/templates/a.yaml`,
    /// and its path in `Sources`.
    pub files: Vec<(String, String)>,
}

pub fn outline(renderer: &Renderer, chart: &ChartSource, span: Span) -> Result<Outline, Problem> {
    let root = Instance::root(renderer, chart, span)?;
    let mut files = Vec::new();
    root.visit(&mut |prefix, chart, _| {
        let templates = chart
            .templates
            .iter()
            .map(|template| (&template.name, &template.path));
        files.extend(
            templates
                .chain(chart.crd_files())
                .map(|(name, path)| (format!("{prefix}/{name}"), path.clone())),
        );
    });
    let unknowns = Unknowns::default();
    let merging = values::Merging::new(&unknowns);
    Ok(Outline {
        metadata: root
            .chart()
            .map(|chart| chart.metadata.node.clone())
            .unwrap_or_default(),
        defaults: values::coalesce(&root, values::empty(), values::Nulls::Keep, &merging)?,
        files,
    })
}
