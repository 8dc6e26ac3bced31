//! A release's chart with its subcharts: found, renamed by their aliases, and switched on or off.
//!
//! Its counterpart is Helm's `pkg/chart/v2/util/dependencies.go`.

use std::sync::Arc;

use smol_str::SmolStr;
use wavegraph_gotemplate::version;
use wavegraph_source::manifest::{Problem, Remote};
use wavegraph_source::{Node, Span, path};

use super::ChartSource;
use super::chart::{Chart, Place};
use super::metadata::Dependency;
use super::values::{self, Nulls};
use crate::Renderer;

/// The deepest nesting of subcharts.
const DEPTH: usize = 16;
/// The most charts in one release, counting each alias.
const CHARTS: usize = 1000;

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
}

struct Finder<'a> {
    renderer: &'a Renderer,
    charts: usize,
}

impl Finder<'_> {
    fn load(&self, place: &Place, span: Span) -> Result<Arc<Chart>, Problem> {
        let loaded = self.renderer.charts.load(&self.renderer.sources, place);
        loaded.map_err(|problem| Problem {
            span: problem.span.or(span),
            ..problem
        })
    }

    fn remote(
        &self,
        repository: &str,
        name: &str,
        version: &str,
        span: Span,
    ) -> Result<Content, Problem> {
        let [repository, name, version] = [repository, name, version].map(str::to_owned);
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
        &self,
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
                });
            }
        };
        let metadata = &chart.metadata;
        if depth > DEPTH || self.charts > CHARTS {
            let message = format!(
                "subcharts nest deeper than {DEPTH} levels or number more than {CHARTS}, the limit"
            );
            return Err(Problem::unread(message, metadata.node.field("name").span));
        }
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
    pub(super) fn visit<'a>(&'a self, visit: &mut impl FnMut(&str, &'a Chart)) {
        let mut pending = vec![(self.name.to_string(), self)];
        while let Some((prefix, instance)) = pending.pop() {
            instance.chart().inspect(|chart| visit(&prefix, chart));
            pending.extend(
                instance
                    .children
                    .iter()
                    .rev()
                    .map(|child| (format!("{prefix}/charts/{}", child.name), child)),
            );
        }
    }

    /// Drops the subcharts that are switched off, and returns the release's values.
    pub(super) fn settle(&mut self, given: &Node) -> Result<Node, Problem> {
        if self.chart().is_none() {
            return Ok(given.clone());
        }
        if !self.children.is_empty() {
            let values = values::coalesce(self, given.clone(), Nulls::Delete)?;
            self.prune(&values, values.field("tags"));
            self.import_values()?;
        }
        values::coalesce(self, given.clone(), Nulls::Delete)
    }

    fn prune(&mut self, values: &Node, tags: &Node) {
        let (enabled, disabled): (Vec<_>, Vec<_>) = self
            .dependencies
            .drain(..)
            .partition(|dependency| dependency.is_enabled(values, tags));
        self.dependencies = enabled;
        self.children.retain(|child| {
            !disabled
                .iter()
                .any(|dependency| dependency.alias() == child.name)
        });
        for child in &mut self.children {
            let mut tags = tags.clone();
            values::fill(&mut tags, child.defaults.field("tags"), Nulls::Keep);
            child.prune(
                values.field(&child.name),
                if tags.is_mapping() {
                    &tags
                } else {
                    values.field(&child.name).field("tags")
                },
            );
        }
    }

    /// A chart's own defaults beat what it imports, and an earlier import beats a later one.
    fn import_values(&mut self) -> Result<(), Problem> {
        self.children
            .iter_mut()
            .try_for_each(Instance::import_values)?;
        if self.dependencies.is_empty() {
            return Ok(());
        }
        let merged = values::coalesce(self, values::empty(), Nulls::Keep)?;
        self.defaults = merged.clone();
        for dependency in &self.dependencies {
            let exported = merged.field(dependency.alias());
            for import in dependency.node.field("import-values").items() {
                let (table, destination) = match import.as_str() {
                    Some(name) => (exported.field("exports").at(name), "."),
                    None => (
                        exported.at(import.field("child").str()),
                        import.field("parent").str(),
                    ),
                };
                if table.is_mapping() {
                    let keys = destination
                        .rsplit('.')
                        .filter(|key| !key.is_empty())
                        .take(DEPTH);
                    let placed = keys.fold(table.clone(), |inner, key| {
                        Node::mapping([(key, inner)], import.span)
                    });
                    values::fill(&mut self.defaults, &placed, Nulls::Keep);
                }
            }
        }
        Ok(())
    }
}
