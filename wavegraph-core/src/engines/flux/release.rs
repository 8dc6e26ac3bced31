//! HelmReleases: their chart, their values, and how often helm-controller tries.

use rayon::prelude::*;
use wavegraph_graph::events::EventGraph;
use wavegraph_graph::{Attempts, ResourceKind, RetryPolicy};
use wavegraph_render::catalog::Waiter;
use wavegraph_render::helm::{self, ChartSource, Release};
use wavegraph_render::kustomize;
use wavegraph_render::substitute::is_unknown;
use wavegraph_source::manifest::{Object, Remote, Rendered};
use wavegraph_source::{Node, Span, path};

use super::installation::Installation;
use super::sources::{self, Located, Reference};
use super::values::{self, Values};
use super::{Flux, Unit, build, inputs};
use crate::engines::helm_release::Install;
use crate::engines::{Assembly, Context, Diagnostic, DiagnosticKind, retries};

struct Chart {
    source: ChartSource,
    /// The files that stand in for its `values.yaml`.
    values: Vec<Node>,
    doubt: Option<String>,
    /// It lies in a Git repository that is not at hand, so only the catalog can know it.
    in_git: Option<Remote>,
}

/// Why there is no chart to render, with the source concerned.
type NoChart = (Located, Reference);

struct Outcome {
    release: Option<Release>,
    rendered: Result<Rendered, Box<NoChart>>,
    /// The `valuesFrom` entries that could not be read.
    unread: Vec<Reference>,
}

impl Flux {
    pub(super) fn install_releases(
        &mut self,
        context: &Context,
        assembly: &mut Assembly,
        stalled: bool,
    ) -> bool {
        let (units, shared) = (&self.units, &*assembly);
        let is_ready = |unit: &Unit| {
            inputs::of(unit)
                .iter()
                .all(|input| input.reference.find(shared, unit.cluster).is_some())
        };
        let due: Vec<usize> = self
            .releases
            .extract_if(.., |index| stalled || is_ready(&units[*index]))
            .collect();
        let outcomes: Vec<_> = due
            .par_iter()
            .map(|&index| render(context, shared, &units[index]))
            .collect();
        for (&index, outcome) in due.iter().zip(outcomes) {
            let installation = self.installation(context, self.units[index].cluster);
            let unit = &mut self.units[index];
            unit.release = outcome.release;
            for values in outcome.unread {
                let note = format!(
                    "it is rendered without the values in {}, which cannot be read",
                    values.resource()
                );
                assembly.diagnostic(Diagnostic::new(
                    DiagnosticKind::Note,
                    unit.phase,
                    note,
                    values.span,
                ));
            }
            let rendered = outcome.rendered.unwrap_or_else(|no_chart| {
                no_chart
                    .0
                    .report(assembly, unit, &no_chart.1, chart_span(unit));
                Rendered::default()
            });
            let objects = assembly.accept(unit.phase, rendered);
            let install = install(assembly, unit, installation);
            (_, unit.objects) =
                install.run_after(context.catalog(), assembly, unit.prepared, objects);
        }
        !due.is_empty()
    }
}

fn chart_span(unit: &Unit) -> Span {
    unit.spec()
        .at("chart.spec.chart")
        .span
        .or(unit.span_of("chartRef.name"))
}

fn install(assembly: &mut Assembly, unit: &Unit, installation: Installation) -> Install {
    let (target, options) = (
        unit.spec().field("targetNamespace").non_empty(),
        unit.spec().field("install"),
    );
    let is_set = |option| options.field(option).is_true();
    let span = unit
        .spec()
        .field("storageNamespace")
        .span
        .or(unit.span_of("targetNamespace"));
    Install {
        storage_namespace: unit.spec().field("storageNamespace").str().into(),
        helm_4: installation.helm_4,
        create_namespace: target.is_some() && is_set("createNamespace"),
        skip_crds: options
            .field("crds")
            .non_empty()
            .map_or(is_set("skipCRDs"), |policy| policy == "Skip"),
        skip_hooks: is_set("disableHooks"),
        wait: !is_set("disableWait"),
        waiter: unit.spec().at("waitStrategy.name").non_empty().map(|name| {
            if name == "legacy" {
                Waiter::Helm3
            } else {
                Waiter::Kstatus
            }
        }),
        wait_for_jobs: !is_set("disableWaitForJobs"),
        on_early_failure: unit.retry_policy(),
        on_failure: attempts(options, installation),
        ..Install::once(
            unit.phase,
            unit.target_cluster(assembly),
            target.unwrap_or(&unit.namespace),
            span,
        )
    }
}

/// A failure spends an attempt once Helm has stored its record.
fn attempts(install: &Node, installation: Installation) -> RetryPolicy {
    let strategy = install.at("strategy.name").non_empty();
    if strategy.map_or(installation.retries_releases, |name| {
        name == "RetryOnFailure"
    }) {
        let interval = install
            .at("strategy.retryInterval")
            .non_empty()
            .unwrap_or("5m");
        return retries::unlimited(format!("Flux retries the install every {interval}"))
            .every(retries::duration(interval));
    }
    match install.at("remediation.retries").as_int().unwrap_or(0) {
        ..0 => {
            retries::unlimited("Flux uninstalls and tries again, without limit").starting_afresh()
        }
        0 => retries::limited(1, "Flux makes one attempt, and then the release is stalled"),
        more => {
            let attempts = more.saturating_add(1);
            retries::limited(
                attempts,
                format!("Flux makes {attempts} attempts, and then the release is stalled"),
            )
            .starting_afresh()
        }
    }
}

/// Remediation cannot cure a chart that races its own webhook, since it uninstalls the backend too.
pub(super) fn bound_own_webhooks(graph: &mut EventGraph) {
    for id in graph.need_ids() {
        let need = graph.need(id);
        let is_own = || {
            graph.resource(need.resource).kind() == ResourceKind::Webhook
                && graph.providers(need.resource) == [need.phase]
        };
        if need.attempts() == Attempts::Unlimited && need.retry_policy.starts_afresh() && is_own() {
            // No attempt gains from the one before, so they count as one.
            let clause = "each attempt starts with an uninstall, so only `install.strategy.name: RetryOnFailure` helps";
            graph.set_retry_policy(id, retries::limited(1, clause).starting_afresh());
        }
    }
}

fn render(context: &Context, assembly: &Assembly, unit: &Unit) -> Outcome {
    let chart = match find_chart(context, assembly, unit) {
        Ok(chart) => chart,
        Err(no_chart) => {
            return Outcome {
                release: None,
                rendered: Err(no_chart),
                unread: Vec::new(),
            };
        }
    };
    let spec = unit.spec();
    let target = spec.field("targetNamespace").non_empty();
    let default_name = || {
        target.map_or_else(
            || unit.name().to_owned(),
            |target| format!("{target}-{}", unit.name()),
        )
    };
    let Values {
        layers,
        unread,
        problems,
    } = Values::of(context, assembly, unit, chart.values);
    let release = Release {
        chart: chart.source,
        name: spec
            .field("releaseName")
            .non_empty()
            .map_or_else(default_name, str::to_owned),
        namespace: target.unwrap_or(&unit.namespace).to_owned(),
        values: layers,
        span: chart_span(unit),
    };
    let mut rendered = context
        .volume
        .render(|| helm::render(&context.renderer, &release));
    values::drop_doubtful_kinds(context, &release, &mut rendered);
    if let Some(repository) = chart.in_git {
        rendered.remotes = vec![repository];
        rendered
            .objects
            .iter_mut()
            .for_each(|object| object.assumed = true);
    }
    post_render(context, &mut rendered, spec);
    if let Some(doubt) = chart.doubt {
        sources::soften(&mut rendered, &doubt);
    } else if !rendered.problems.is_empty()
        && (!unread.is_empty() || release.values.iter().any(values::holds_unknown))
    {
        sources::soften(&mut rendered, "some of its values are not known here");
    }
    if !unread.is_empty() {
        rendered
            .objects
            .iter_mut()
            .for_each(|object| object.assumed = true);
    }
    rendered.problems.extend(problems);
    Outcome {
        release: Some(release),
        rendered: Ok(rendered),
        unread,
    }
}

fn find_chart(context: &Context, assembly: &Assembly, unit: &Unit) -> Result<Chart, Box<NoChart>> {
    let (mut template, mut namespace) = (unit.spec().at("chart.spec"), &unit.namespace);
    let chart_ref = unit.spec().field("chartRef");
    let mut source = unit.reference(chart_ref, "OCIRepository");
    let placed = |source: &Reference| {
        source
            .find(assembly, unit.cluster)
            .ok_or_else(|| Box::new((Located::NoSource, source.clone())))
    };
    if source.kind == "HelmChart" {
        let chart = placed(&source)?;
        (template, namespace) = (chart.object.spec(), &chart.namespace);
    }
    if !template.is_null() {
        source = Reference::new(
            template.field("sourceRef"),
            "HelmRepository",
            namespace,
            source.span,
        );
    }
    let remote = |repository: &str, name: &str, version: &str| {
        let version = if is_unknown(version) { "" } else { version };
        let source = ChartSource::Remote {
            repository: repository.into(),
            name: name.into(),
            version: version.into(),
        };
        Ok(Chart {
            source,
            values: Vec::new(),
            doubt: None,
            in_git: None,
        })
    };
    let chart = template.field("chart").str();
    match source.kind.as_str() {
        // People mirror charts, so the catalog can know one whose repository is not defined here.
        "HelmRepository" => {
            let url = placed(&source)
                .map_or("", |repository| repository.object.spec().field("url").str());
            remote(
                url.trim_end_matches('/'),
                chart,
                &template.field("version").text().unwrap_or_default(),
            )
        }
        "OCIRepository" => {
            let artifact = placed(&source)?.object.spec();
            let url = artifact.field("url").str().trim_end_matches('/');
            let (repository, name) = url.rsplit_once('/').unwrap_or(("", url));
            remote(repository, name, &sources::revision(artifact))
        }
        _ => match sources::locate(context, assembly, unit.cluster, &source, chart) {
            Located::Here(checkout) => {
                let values = values_files(context, template, path::top(&checkout.path));
                Ok(Chart {
                    source: ChartSource::Local(checkout.path),
                    values,
                    doubt: checkout.doubt,
                    in_git: None,
                })
            }
            Located::Remote {
                url,
                remote: Some(fetchable),
                ..
            } => {
                let revision = sources::revision(placed(&source)?.object.spec());
                let name = if chart.trim_matches(['.', '/']).is_empty() {
                    url.trim_end_matches(".git")
                } else {
                    chart
                };
                let name = path::file_name(name.trim_end_matches('/')).to_owned();
                // A tag may be `v1.2.3` or `chart-1.2.3`. A branch gives no version.
                let version = revision
                    .find(|first: char| first.is_ascii_digit())
                    .map_or("", |start| &revision[start..]);
                let source = ChartSource::Remote {
                    repository: url.clone(),
                    name,
                    version: version.to_owned(),
                };
                Ok(Chart {
                    source,
                    values: Vec::new(),
                    doubt: None,
                    in_git: Some(fetchable),
                })
            }
            located => Err(Box::new((located, source))),
        },
    }
}

fn values_files(context: &Context, template: &Node, top: &str) -> Vec<Node> {
    let files = template
        .field("valuesFiles")
        .strings()
        .chain(template.field("valuesFile").non_empty());
    let read = |file| {
        context
            .sources()
            .file(&path::join(top, file)?)
            .ok()?
            .yaml()
            .single()
            .ok()
    };
    files.filter_map(read).collect()
}

/// A catalog's stand-ins lack the fields that patches address, so they are left as they are.
fn post_render(context: &Context, rendered: &mut Rendered, spec: &Node) {
    for post_renderer in spec.field("postRenderers").items() {
        let is_patchable = |object: &mut Object| {
            object.cataloged.is_none() && object.delivery == Default::default()
        };
        let objects: Vec<_> = rendered.objects.extract_if(.., is_patchable).collect();
        if objects.is_empty() {
            return;
        }
        let settings = post_renderer.field("kustomize");
        let lists = settings.entries().iter().map(|list| {
            let items = list
                .value
                .items()
                .iter()
                .map(|item| build::with_patch_as_text(&list.key, item));
            (list.key.clone(), Node::sequence(items, list.value.span))
        });
        let mut patched = kustomize::transform(
            &context.renderer,
            objects,
            &Node::mapping(lists, settings.span),
        );
        if !rendered.problems.is_empty() {
            sources::soften(&mut patched, "the chart was not rendered in full");
        }
        rendered.absorb(patched);
    }
}
