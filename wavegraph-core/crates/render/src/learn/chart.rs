//! A chart on disk, opened so that its templates can be rendered one at a time.

use std::path::Path;
use std::sync::Arc;

use smol_str::SmolStr;
use wavegraph_graph::Error;
use wavegraph_source::manifest::{Object, Problem};
use wavegraph_source::{DiskTree, Node, Sources, Span, path, yaml};

use crate::Renderer;
use crate::catalog::Version;
use crate::helm::{self, ChartSource, Options, Release};

/// The probe's release and namespace: text that no chart holds of itself.
pub(super) const RELEASE: &str = "zqr";
pub(super) const NAMESPACE: &str = "zqn";

pub(super) struct Chart {
    renderer: Renderer,
    place: ChartSource,
    pub(super) name: String,
    pub(super) version: Version,
    pub(super) source: String,
    /// With those of its subcharts.
    pub(super) defaults: Node,
    /// The user's values, under every probe.
    pub(super) given: Node,
    pub(super) templates: Vec<Template>,
    /// Subcharts that are named but not at hand.
    pub(super) absent: Vec<String>,
}

/// A template, or a file of `crds/`.
pub(super) struct Template {
    /// Helm's name for it, such as `app/charts/db/templates/a.yaml`.
    pub(super) path: String,
    pub(super) text: String,
    /// The keys that its chart's values lie under.
    pub(super) scope: Vec<SmolStr>,
    /// The values that switch its subchart on.
    pub(super) conditions: Vec<Vec<SmolStr>>,
    pub(super) has_output: bool,
}

impl Chart {
    pub(super) fn open(location: &Path, values: Option<&str>) -> Result<Chart, Error> {
        let refusal = |cause: &str| {
            Error::Read(format!(
                "cannot read the chart {}: {cause}",
                location.display()
            ))
        };
        let real = location
            .canonicalize()
            .map_err(|error| refusal(&error.to_string()))?;
        // From one level up, `file://../library` can be followed.
        let tree = DiskTree::open(real.parent().unwrap_or(&real))
            .map_err(|error| refusal(&error.to_string()))?;
        let renderer = Renderer::of(Sources::new(Arc::new(tree)));
        let place = ChartSource::Local(
            real.file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
        );
        let outline = helm::outline(&renderer, &place, Span::NONE)
            .map_err(|problem| refusal(&describe(&renderer, &problem)))?;
        let metadata = &outline.metadata;
        let version = Version::exact(metadata.field("version").str())
            .ok_or_else(|| refusal("its version is not of the form 1.2.3"))?;
        let given = yaml::parse(values.unwrap_or("{}"), |_| Span::NONE).single();
        let given = given.map_err(|error| {
            Error::Config(format!("the values are not YAML: {}", error.message))
        })?;

        let dependencies = metadata.field("dependencies").items();
        let read = |(name, file): &(String, String)| {
            let text = renderer
                .sources
                .file(file)
                .map_err(|error| refusal(&format!("{file} {error}")))?;
            Ok(Template::new(name, &text.text, dependencies))
        };
        let templates = outline
            .files
            .iter()
            .map(read)
            .collect::<Result<Vec<_>, Error>>()?;
        let is_absent = |name: &&str| {
            !templates
                .iter()
                .any(|template| template.scope.first().is_some_and(|key| key == name))
        };
        Ok(Chart {
            name: metadata.field("name").str().to_owned(),
            version,
            source: metadata
                .field("sources")
                .strings()
                .chain(metadata.field("home").non_empty())
                .next()
                .unwrap_or_default()
                .to_owned(),
            absent: dependencies
                .iter()
                .map(alias)
                .filter(is_absent)
                .map(str::to_owned)
                .collect(),
            defaults: outline.defaults,
            given,
            templates,
            renderer,
            place,
        })
    }

    /// One template's objects, or why it refuses these values.
    pub(super) fn render(&self, template: &Template, values: Node) -> Result<Vec<Object>, String> {
        let release = Release {
            chart: self.place.clone(),
            name: RELEASE.into(),
            namespace: NAMESPACE.into(),
            values: vec![values],
            span: Span::NONE,
        };
        let rendered = helm::render_with(
            &self.renderer,
            &release,
            Options {
                only: Some(&template.path),
                ..Options::default()
            },
        );
        rendered
            .problems
            .first()
            .map_or(Ok(rendered.objects), |problem| Err(problem.message.clone()))
    }
}

fn describe(renderer: &Renderer, problem: &Problem) -> String {
    let place = renderer
        .sources
        .locate(problem.span)
        .map(|location| format!("{location}: "));
    place.unwrap_or_default() + &problem.message
}

fn alias(dependency: &Node) -> &str {
    dependency
        .field("alias")
        .non_empty()
        .unwrap_or(dependency.field("name").str())
}

impl Template {
    fn new(name: &str, text: &str, dependencies: &[Node]) -> Template {
        let parts: Vec<&str> = name.split('/').skip(1).collect();
        let subcharts = parts
            .as_chunks()
            .0
            .iter()
            .map_while(|[folder, key]| (*folder == "charts").then(|| SmolStr::from(*key)));
        let scope: Vec<SmolStr> = subcharts.collect();
        let own = dependencies
            .iter()
            .filter(|dependency| scope.first().is_some_and(|key| key == alias(dependency)));
        let conditions = own
            .flat_map(|dependency| dependency.field("condition").str().split(','))
            .map(str::trim);
        let conditions = conditions
            .filter(|path| !path.is_empty())
            .map(|path| path.split('.').map(SmolStr::from).collect());
        Template {
            path: name.to_owned(),
            text: text.to_owned(),
            conditions: conditions.collect(),
            scope,
            has_output: !path::file_name(name).starts_with('_')
                && path::file_name(name) != "NOTES.txt",
        }
    }
}
