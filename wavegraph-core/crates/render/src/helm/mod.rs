//! Helm charts, rendered as `helm template` would.

mod assign;
mod capabilities;
mod chart;
mod files;
mod guards;
mod ignore;
mod metadata;
mod pass;
#[cfg(test)]
mod tests;
mod tree;
mod values;

pub use assign::{set, set_over};
pub use chart::Cache;
use wavegraph_source::manifest::{Delivery, Problem, Remote, Rendered};
use wavegraph_source::{Node, Span};

use self::capabilities::Apis;
use self::pass::Job;
use self::tree::{Content, Instance};
use super::Renderer;
use crate::catalog::ChartQuery;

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
pub fn render(renderer: &Renderer, release: &Release) -> Rendered {
    render_with(renderer, release, Options::default())
}

pub fn render_with(renderer: &Renderer, release: &Release, options: Options<'_>) -> Rendered {
    try_render(renderer, release, options).unwrap_or_else(Rendered::failed)
}

fn try_render(
    renderer: &Renderer,
    release: &Release,
    options: Options<'_>,
) -> Result<Rendered, Problem> {
    let given = values::merge_layers(&release.values)?;
    let mut root = Instance::root(renderer, &release.chart, release.span)?;
    if root.chart().is_some_and(|chart| chart.metadata.is_library) {
        return Err(Problem::refused(
            "a library chart cannot be installed",
            release.span,
        ));
    }
    let values = root.settle(&given)?;

    let job = Job::new(renderer, release, &root, &values, options.only);
    let mut rendered = Rendered::default();
    for file in job.crd_files() {
        rendered.absorb(renderer.manifest_file(file, release.span));
    }
    rendered
        .objects
        .iter_mut()
        .for_each(|object| object.delivery = Delivery::CrdDirectory);
    rendered.absorb(match options.served {
        Some(served) => job.run(&Apis::Exactly(served.to_vec())).into_rendered(&job),
        None => guards::render(&job),
    });
    if options.only.is_none() {
        stand_in(renderer, release, &root, &values, &mut rendered);
    }
    Ok(rendered)
}

/// Adds what the catalog knows of each chart in the tree that is not at hand.
fn stand_in(
    renderer: &Renderer,
    release: &Release,
    instance: &Instance,
    values: &Node,
    rendered: &mut Rendered,
) {
    for child in &instance.children {
        stand_in(
            renderer,
            release,
            child,
            values.field(&child.name),
            rendered,
        );
    }
    let Content::Absent {
        repository,
        name,
        version,
        span,
    } = &instance.content
    else {
        return;
    };
    let mut values = values.clone();
    if instance.name != *name && values.field("nameOverride").non_empty().is_none() {
        values.set("nameOverride", Node::string(instance.name.clone(), *span));
    }
    let namespace = &release.namespace;
    let span = span.or(release.span);
    let query = ChartQuery {
        name,
        repository,
        version,
        release: &release.name,
        namespace,
        values: &values,
        span,
    };
    let is_fetchable = repository.contains("://") && !repository.starts_with("file://");
    rendered.absorb(renderer.catalog.chart(&query).unwrap_or_else(|| {
        let advice = if is_fetchable {
            "; `wavegraph fetch` would get it"
        } else {
            ""
        };
        Rendered::failed(Problem::unread(
            format!("the chart {name} is neither at hand nor in the catalog{advice}"),
            span,
        ))
    }));
    if is_fetchable {
        rendered.remotes.push(Remote::Chart {
            repository: repository.clone(),
            name: name.clone(),
            version: version.clone(),
        });
    }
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
    root.visit(&mut |prefix, chart| {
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
    Ok(Outline {
        metadata: root
            .chart()
            .map(|chart| chart.metadata.node.clone())
            .unwrap_or_default(),
        defaults: values::coalesce(&root, values::empty(), values::Nulls::Keep)?,
        files,
    })
}
