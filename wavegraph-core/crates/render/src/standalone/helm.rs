//! Go templates and Helm charts, as plain data.

use std::io;
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;
use wavegraph_gotemplate as gotemplate;
use wavegraph_source::manifest::{Problem, ProblemKind, Rendered};
use wavegraph_source::{DiskTree, Node, Sources, Span, yaml};

use crate::Renderer;
use crate::helm::{self, ChartSource, Options, Release};

/// Renders a template with a YAML document as its data.
pub fn render_template(template: &str, data: &str) -> Result<String, String> {
    let dot = yaml::parse(data, |_| Span::NONE)
        .single()
        .map_err(|error| error.message)?;
    let rendered = gotemplate::render(template.into(), &dot, &gotemplate::Options::default());
    rendered
        .map(|text| text.as_str().to_owned())
        .map_err(|problem| problem.message)
}

/// One release to render.
#[derive(Clone, Copy, Debug, Default)]
pub struct Request<'a> {
    /// The chart's directory or archive.
    pub chart: &'a str,
    /// The release's name.
    pub name: &'a str,
    /// The release's namespace.
    pub namespace: &'a str,
    /// The text of each values file.
    pub values: &'a [&'a str],
    /// Each `--set`, as a name and a value.
    pub set: &'a [(&'a str, &'a str)],
    /// Exactly the APIs that the cluster serves. Without it, guarded objects are included.
    pub served: Option<&'a [String]>,
}

/// What one release gave.
#[derive(Debug, Default, Serialize)]
pub struct Templated {
    /// The objects, those of `crds/` first.
    pub objects: Vec<serde_json::Value>,
    /// What Helm would refuse, each as `FILE:LINE: cause`.
    pub refused: Vec<String>,
    /// What could not be read, likewise.
    pub unread: Vec<String>,
}

/// The charts of one repository, each loaded once.
pub struct Charts(Renderer);

impl Charts {
    /// The charts in a directory.
    pub fn on_disk(repository: &Path) -> io::Result<Charts> {
        Ok(Charts(Renderer::of(Sources::new(Arc::new(
            DiskTree::open(repository)?,
        )))))
    }

    /// The charts among some files, given as paths and contents.
    pub fn in_memory(files: &[(&str, &str)]) -> Charts {
        Charts(Renderer::of(Sources::in_memory(files.iter().copied())))
    }

    /// As `helm template --include-crds`.
    pub fn template(&self, request: &Request<'_>) -> Templated {
        let rendered = match release(request) {
            Ok(release) => helm::render_with(
                &self.0,
                &release,
                Options {
                    served: request.served,
                    only: None,
                },
            ),
            Err(problem) => Rendered::failed(problem),
        };
        let objects = rendered
            .objects
            .iter()
            .map(|object| serde_json::json!(object.node))
            .collect();
        let mut templated = Templated {
            objects,
            ..Templated::default()
        };
        for problem in rendered.problems {
            let place = self
                .0
                .sources
                .locate(problem.span)
                .map_or_else(|| request.chart.to_owned(), |it| it.to_string());
            let list = if problem.kind == ProblemKind::Refused {
                &mut templated.refused
            } else {
                &mut templated.unread
            };
            list.push(format!("{place}: {}", problem.message));
        }
        templated
    }
}

fn release(request: &Request<'_>) -> Result<Release, Problem> {
    let mut values = Node::mapping::<&str>([], Span::NONE);
    for text in request.values {
        let layer = yaml::parse(text, |_| Span::NONE).single()?;
        if !layer.is_null() {
            values.merge(&layer);
        }
    }
    for (name, value) in request.set {
        helm::set(&mut values, name, &Node::string(*value, Span::NONE), false);
    }
    Ok(Release {
        chart: ChartSource::Local(request.chart.to_owned()),
        name: request.name.to_owned(),
        namespace: request.namespace.to_owned(),
        values: vec![values],
        span: Span::NONE,
    })
}
