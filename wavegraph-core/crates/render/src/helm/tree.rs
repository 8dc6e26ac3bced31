//! A release's chart with its subcharts: found, and renamed by their aliases.
//!
//! Its counterpart is Helm's `pkg/chart/v2/util/dependencies.go`.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use smol_str::SmolStr;
use wavegraph_gotemplate::version;
use wavegraph_source::manifest::{Problem, Remote};
use wavegraph_source::{Node, Span, path};

use super::chart::{Chart, Place, TemplateFile};
use super::limits::{self, Allowance};
use super::metadata::Dependency;
use super::{ChartSource, values};
use crate::{Renderer, remote};

pub(super) enum Content {
    Present(Arc<Chart>),
    /// Named at `span`, but neither in the repository nor in the cache.
    Absent {
        repository: String,
        name: String,
        version: String,
        span: Span,
    },
}

/// One use of a chart.
pub(super) struct Instance {
    pub(super) name: SmolStr,
    pub(super) content: Content,
    pub(super) defaults: Node,
    /// The entries of `Chart.yaml` that are still switched on.
    pub(super) dependencies: Vec<Dependency>,
    pub(super) children: Vec<Instance>,
    /// Where the unknown value is written that switches it, or a chart above it, on or off.
    pub(super) undecided: Option<Span>,
}

struct Finder<'a> {
    renderer: &'a Renderer,
    charts: usize,
    /// The charts whose size has been counted. Each is in memory once, however often it is used.
    counted: FxHashSet<String>,
    unpacked_bytes: Allowance,
    template_words: Allowance,
    files: Allowance,
}

impl Finder<'_> {
    fn load(&mut self, place: &Place, span: Span) -> Result<Arc<Chart>, Problem> {
        let loaded = self.renderer.charts.load(&self.renderer.sources, place);
        let chart = loaded.map_err(|problem| Problem {
            span: problem.span.or(span),
            ..problem
        })?;
        if self.counted.insert(place.path.clone()) {
            self.unpacked_bytes.spend(chart.unpacked_bytes)?;
            self.template_words
                .spend(chart.templates.iter().map(TemplateFile::words).sum())?;
        }
        Ok(chart)
    }

    fn remote(
        &mut self,
        repository: &str,
        name: &str,
        version: &str,
        span: Span,
    ) -> Result<Content, Problem> {
        let [name, version] = remote::name_and_version(repository, name, version);
        if let Some(path) = self.renderer.chart_in_checkout(repository, &name) {
            let place = Place {
                path,
                packaged: false,
            };
            return self.load(&place, span).map(Content::Present);
        }
        let repository = repository.to_owned();
        let remote = Remote::Chart {
            repository: repository.clone(),
            name: name.clone(),
            version: version.clone(),
        };
        match self.renderer.remotes.find(&self.renderer.sources, &remote) {
            Some(path) => self
                .load(
                    &Place {
                        path,
                        packaged: true,
                    },
                    span,
                )
                .map(Content::Present),
            None => Ok(Content::Absent {
                repository,
                name,
                version,
                span,
            }),
        }
    }

    fn dependency(
        &mut self,
        parent: &Chart,
        vendored: &[Arc<Chart>],
        wanted: &Dependency,
    ) -> Result<Content, Problem> {
        let span = if parent.place.packaged {
            Span::NONE
        } else {
            wanted.span()
        };
        let named = || {
            vendored
                .iter()
                .filter(|chart| chart.metadata.name == wanted.name)
        };
        let fitting =
            named().find(|chart| version::satisfies(&chart.metadata.version, &wanted.version));
        if let Some(chart) = fitting.or_else(|| named().next()) {
            return Ok(Content::Present(chart.clone()));
        }
        let beside = wanted
            .repository
            .strip_prefix("file://")
            .filter(|relative| !relative.starts_with('/'));
        match beside.and_then(|relative| path::join(&parent.place.path, relative)) {
            Some(path) if self.renderer.sources.is_directory(&path) || !parent.place.packaged => {
                self.load(
                    &Place {
                        path,
                        ..parent.place
                    },
                    span,
                )
                .map(Content::Present)
            }
            _ => self.remote(&wanted.repository, &wanted.name, &wanted.version, span),
        }
    }

    fn instance(
        &mut self,
        content: Content,
        alias: Option<&str>,
        depth: usize,
    ) -> Result<Instance, Problem> {
        self.charts += 1;
        if depth > limits::DEPTH || self.charts > limits::CHARTS {
            return Err(limits::too_many_charts(Span::NONE));
        }
        let chart = match &content {
            Content::Present(chart) => chart.clone(),
            Content::Absent { name, .. } => {
                let name = alias.unwrap_or(name).into();
                return Ok(Instance {
                    name,
                    content,
                    defaults: values::empty(),
                    dependencies: Vec::new(),
                    children: Vec::new(),
                    undecided: None,
                });
            }
        };
        let metadata = &chart.metadata;
        if chart.subcharts.len() > limits::CHARTS {
            return Err(limits::too_many_charts(Span::NONE));
        }
        self.files
            .spend(chart.templates.len() + chart.files.len())?;
        let vendored = chart
            .subcharts
            .iter()
            .map(|place| self.load(place, metadata.node.field("name").span));
        let vendored = vendored.collect::<Result<Vec<_>, _>>()?;
        let mut children = Vec::new();
        for unlisted in &vendored {
            if !metadata
                .dependencies
                .iter()
                .any(|listed| listed.name == unlisted.metadata.name)
            {
                children.push(self.instance(
                    Content::Present(unlisted.clone()),
                    None,
                    depth + 1,
                )?);
            }
        }
        for listed in &metadata.dependencies {
            let content = self.dependency(&chart, &vendored, listed)?;
            children.push(self.instance(content, Some(listed.alias()), depth + 1)?);
        }
        let name = alias.unwrap_or(&metadata.name).into();
        Ok(Instance {
            name,
            content,
            defaults: chart.values.clone(),
            dependencies: metadata.dependencies.clone(),
            children,
            undecided: None,
        })
    }
}

impl Instance {
    pub(super) fn root(
        renderer: &Renderer,
        source: &ChartSource,
        span: Span,
    ) -> Result<Instance, Problem> {
        let mut finder = Finder {
            renderer,
            charts: 0,
            counted: FxHashSet::default(),
            unpacked_bytes: Allowance::unpacked_bytes(),
            template_words: Allowance::template_words(),
            files: Allowance::files(),
        };
        let content = match source {
            ChartSource::Local(path) => Content::Present(finder.load(
                &Place {
                    path: path.clone(),
                    packaged: false,
                },
                span,
            )?),
            ChartSource::Remote {
                repository,
                name,
                version,
            } => finder.remote(repository, name, version, span)?,
        };
        finder
            .instance(content, None, 0)
            .map_err(|problem| Problem {
                span: problem.span.or(span),
                ..problem
            })
    }

    pub(super) fn chart(&self) -> Option<&Arc<Chart>> {
        if let Content::Present(chart) = &self.content {
            Some(chart)
        } else {
            None
        }
    }

    /// The name of a chart in the tree that is not at hand.
    pub(super) fn first_absent(&self) -> Option<&str> {
        match &self.content {
            Content::Absent { name, .. } => Some(name),
            Content::Present(_) => self.children.iter().find_map(Instance::first_absent),
        }
    }

    /// Calls `visit` with each chart at hand, parents first, and the path that Helm gives it.
    pub(super) fn visit<'a>(&'a self, visit: &mut impl FnMut(&str, &'a Chart, &Instance)) {
        let mut pending = vec![(self.name.to_string(), self)];
        while let Some((prefix, instance)) = pending.pop() {
            instance
                .chart()
                .inspect(|chart| visit(&prefix, chart, instance));
            pending.extend(
                instance
                    .children
                    .iter()
                    .rev()
                    .map(|child| (format!("{prefix}/charts/{}", child.name), child)),
            );
        }
    }
}
