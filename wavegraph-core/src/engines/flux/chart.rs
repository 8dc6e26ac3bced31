//! From a HelmRelease's `chart` or `chartRef` to a chart that can be rendered.

use wavegraph_render::helm::ChartSource;
use wavegraph_render::substitute::is_unknown;
use wavegraph_source::manifest::Remote;
use wavegraph_source::{GitUrl, path};

use super::Unit;
use super::model::{HelmChart, HelmRelease, Source};
use super::sources::{self, Located, Reference};
use super::values::ValuesFiles;
use crate::engines::{Assembly, Context, Placed};

pub(super) struct Chart {
    pub(super) source: ChartSource,
    pub(super) values_files: ValuesFiles,
    /// Why Flux may see other files than these.
    pub(super) caveat: Option<String>,
    /// It lies in a Git repository that is not at hand, so only the catalog can know it.
    pub(super) in_git: Option<Remote>,
}

/// Why there is no chart to render.
pub(super) struct NoChart {
    pub(super) located: Located,
    pub(super) source: Reference,
}

pub(super) fn find(
    context: &Context,
    assembly: &Assembly,
    unit: &Unit,
) -> Result<Chart, Box<NoChart>> {
    let spec = HelmRelease::of(unit.spec());
    let mut source = unit.reference_in(spec.chart_ref());
    let mut template = spec.chart();
    let mut namespace = &unit.namespace;
    if source.kind == "HelmChart" {
        let chart = require(assembly, unit, &source)?;
        template = HelmChart::of(chart.object.spec());
        namespace = &chart.namespace;
    }
    if !template.node.is_null() {
        let field = template.source_ref();
        source = Reference::new(field.node, field.default_kind, namespace, source.span);
    }
    let chart = template.chart().str();
    match source.kind.as_str() {
        "HelmRepository" => {
            // People mirror charts, so the catalog can know one whose repository is not defined here.
            let url = match source.find(assembly, unit.cluster) {
                Some(repository) => Source::of(repository.object.spec()).url(),
                None => "",
            };
            let version = template.version().unwrap_or_default();
            Ok(Chart {
                values_files: ValuesFiles::not_at_hand(template, "values.yaml"),
                ..Chart::published(url.trim_end_matches('/'), chart, &version)
            })
        }
        "OCIRepository" => {
            let artifact = Source::of(require(assembly, unit, &source)?.object.spec());
            let url = artifact.url().trim_end_matches('/');
            let (repository, name) = url.rsplit_once('/').unwrap_or(("", url));
            Ok(Chart::published(
                repository,
                name,
                &artifact.chart_version(),
            ))
        }
        _ => match sources::locate(context, assembly, unit.cluster, &source, chart) {
            Located::Here(checkout) => {
                let locate =
                    |file: &str| sources::locate(context, assembly, unit.cluster, &source, file);
                Ok(Chart {
                    values_files: ValuesFiles::read(context.sources(), template, &checkout, locate),
                    caveat: checkout.caveat,
                    ..Chart::of(ChartSource::Local(checkout.path))
                })
            }
            Located::Remote {
                url,
                remote: Some(remote),
                ..
            } => {
                let repository = Source::of(require(assembly, unit, &source)?.object.spec());
                let defaults = format!("{chart}/values.yaml");
                Ok(Chart {
                    values_files: ValuesFiles::not_at_hand(template, &defaults),
                    ..Chart::in_absent_repository(url, chart, &repository.revision(), remote)
                })
            }
            located => Err(Box::new(NoChart { located, source })),
        },
    }
}

fn require<'a>(
    assembly: &'a Assembly,
    unit: &Unit,
    source: &Reference,
) -> Result<&'a Placed, Box<NoChart>> {
    source.find(assembly, unit.cluster).ok_or_else(|| {
        Box::new(NoChart {
            located: Located::NoSource,
            source: source.clone(),
        })
    })
}

impl Chart {
    fn of(source: ChartSource) -> Chart {
        Chart {
            source,
            values_files: ValuesFiles::default(),
            caveat: None,
            in_git: None,
        }
    }

    /// A chart in a Helm or OCI repository. A version that is not known counts as none.
    fn published(repository: &str, name: &str, version: &str) -> Chart {
        let version = if is_unknown(version) { "" } else { version };
        Chart::of(ChartSource::Remote {
            repository: repository.into(),
            name: name.into(),
            version: version.into(),
        })
    }

    /// The chart at `directory` of a Git repository, with the name and version that it probably has.
    fn in_absent_repository(url: String, directory: &str, revision: &str, remote: Remote) -> Chart {
        let is_at_top = directory.trim_matches(['.', '/']).is_empty();
        let named_after = if is_at_top {
            GitUrl::new(&url).path().trim_end_matches(".git")
        } else {
            directory
        };
        let name = path::file_name(named_after.trim_end_matches('/')).to_owned();
        // A tag may be `v1.2.3` or `chart-1.2.3`. A branch gives no version.
        let version = revision.trim_start_matches(|letter: char| !letter.is_ascii_digit());
        let source = ChartSource::Remote {
            repository: url,
            name,
            version: version.to_owned(),
        };
        Chart {
            in_git: Some(remote),
            ..Chart::of(source)
        }
    }
}
