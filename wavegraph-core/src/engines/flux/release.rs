//! HelmReleases: how helm-controller renders and installs one, and how often it tries.

use rayon::prelude::*;
use wavegraph_graph::events::EventGraph;
use wavegraph_graph::{Attempts, ResourceKind, RetryPolicy};
use wavegraph_render::catalog::Waiter;
use wavegraph_render::helm::{self, Release};
use wavegraph_render::kustomize;
use wavegraph_source::manifest::{Delivery, Object, Rendered};
use wavegraph_source::{Node, Span};

use super::chart::{self, NoChart};
use super::installation::Installation;
use super::model::{HelmRelease, InstallSettings};
use super::sources::{self, Reference};
use super::values::{self, Values};
use super::{Flux, Unit, UnitIndex, build, inputs};
use crate::engines::helm_release::Install;
use crate::engines::{Assembly, Context, Diagnostic, DiagnosticKind, retries};

struct RenderedRelease {
    release: Release,
    rendered: Rendered,
    /// The `valuesFrom` entries that could not be read.
    unread_values: Vec<Reference>,
}

impl Flux {
    /// Renders and places every HelmRelease that has what it reads; all of them if `stalled`.
    pub(super) fn install_releases(
        &mut self,
        context: &Context,
        assembly: &mut Assembly,
        stalled: bool,
    ) -> bool {
        let units = &self.units;
        let placed_so_far = &*assembly;
        let due: Vec<UnitIndex> = self
            .releases
            .extract_if(.., |index| {
                stalled || inputs::are_placed(placed_so_far, &units[*index])
            })
            .collect();
        let outcomes: Vec<_> = due
            .par_iter()
            .map(|&index| render(context, placed_so_far, &units[index]))
            .collect();
        for (&index, outcome) in due.iter().zip(outcomes) {
            let installation = self.installation(context, self.units[index].cluster);
            let unit = &mut self.units[index];
            let rendered = match outcome {
                Ok(outcome) => {
                    note_unread_values(assembly, unit, &outcome.unread_values);
                    unit.release = Some(outcome.release);
                    outcome.rendered
                }
                Err(no_chart) => {
                    no_chart
                        .located
                        .report(assembly, unit, &no_chart.source, chart_span(unit));
                    Rendered::default()
                }
            };
            let objects = assembly.accept(unit.phase, rendered);
            let install = install(assembly, unit, installation);
            let installed = install.run_after(context.catalog(), assembly, unit.prepared, objects);
            unit.objects = installed.objects;
        }
        !due.is_empty()
    }
}

fn note_unread_values(assembly: &mut Assembly, unit: &Unit, unread: &[Reference]) {
    for values in unread {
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
}

fn chart_span(unit: &Unit) -> Span {
    let spec = HelmRelease::of(unit.spec());
    let by_reference = unit.span_or_name(spec.chart_ref().target().name());
    spec.chart().chart().span.or(by_reference)
}

/// Helm's settings, as `newInstall` in helm-controller's `internal/action/install.go` makes them.
fn install(assembly: &mut Assembly, unit: &Unit, installation: Installation) -> Install {
    let spec = HelmRelease::of(unit.spec());
    let settings = spec.install();
    let target = spec.common().target_namespace();
    let span = spec.storage_namespace().span.or(unit.span_or_name(target));
    let cluster = unit.target_cluster(assembly);
    Install {
        storage_namespace: spec.storage_namespace().str().into(),
        helm_4: installation.helm_4,
        create_namespace: target.non_empty().is_some() && settings.creates_namespace(),
        skip_crds: settings.skips_crds(),
        skip_hooks: settings.disables_hooks(),
        wait: !settings.disables_wait(),
        waiter: spec.wait_strategy().map(waiter_named),
        wait_for_jobs: !settings.disables_wait_for_jobs(),
        on_early_failure: unit.retry_policy(),
        on_failure: install_retry_policy(settings, installation),
        ..Install::once(unit.phase, cluster, unit.release_namespace(), span)
    }
}

fn waiter_named(strategy: &str) -> Waiter {
    match strategy {
        "legacy" => Waiter::Helm3,
        _ => Waiter::Kstatus,
    }
}

/// What follows a failure once Helm has stored its record; earlier failures are not counted. See
/// `Install.GetRetry` and `RetriesExhausted` in helm-controller's `api/v2/helmrelease_types.go`.
fn install_retry_policy(settings: InstallSettings<'_>, installation: Installation) -> RetryPolicy {
    let retries_in_place = match settings.strategy() {
        Some(name) => name == "RetryOnFailure",
        None => installation.retries_releases,
    };
    if retries_in_place {
        let interval = settings.retry_interval();
        return retries::unlimited(format!("Flux retries the install every {interval}"))
            .every(retries::duration(interval));
    }
    match settings.remediation_retries() {
        ..0 => {
            retries::unlimited("Flux uninstalls and tries again, without limit").starting_afresh()
        }
        0 => retries::limited(1, "Flux makes one attempt, and then the release is stalled"),
        more => {
            let attempts = more.saturating_add(1);
            let clause = format!("Flux makes {attempts} attempts, and then the release is stalled");
            retries::limited(attempts, clause).starting_afresh()
        }
    }
}

/// Remediation cannot cure a chart that races its own webhook, since it uninstalls the backend too.
pub(super) fn bound_own_webhooks(graph: &mut EventGraph) {
    for id in graph.need_ids() {
        let need = graph.need(id);
        let remediates_for_ever =
            need.attempts() == Attempts::Unlimited && need.retry_policy.starts_afresh();
        if remediates_for_ever
            && graph.resource(need.resource).kind() == ResourceKind::Webhook
            && graph.providers(need.resource) == [need.phase]
        {
            // No attempt gains from the one before, so they count as one.
            let clause = "each attempt starts with an uninstall, so only `install.strategy.name: RetryOnFailure` helps";
            graph.set_retry_policy(id, retries::limited(1, clause).starting_afresh());
        }
    }
}

fn render(
    context: &Context,
    assembly: &Assembly,
    unit: &Unit,
) -> Result<RenderedRelease, Box<NoChart>> {
    let chart = chart::find(context, assembly, unit)?;
    let Values {
        layers,
        unread,
        problems,
    } = Values::of(context, assembly, unit, chart.values);
    let release = Release {
        chart: chart.source,
        name: release_name(unit),
        namespace: unit.release_namespace().to_owned(),
        values: layers,
        span: chart_span(unit),
    };
    let mut rendered = context
        .volume
        .render(|| helm::render(&context.renderer, &release));
    values::drop_uncertain_kinds(context, &release, &mut rendered);
    if let Some(repository) = chart.in_git {
        rendered.remotes = vec![repository];
        mark_assumed(&mut rendered);
    }
    post_render(context, &mut rendered, HelmRelease::of(unit.spec()));
    if let Some(caveat) = chart.caveat {
        sources::soften(&mut rendered, &caveat);
    } else if !rendered.problems.is_empty()
        && (!unread.is_empty() || release.values.iter().any(values::holds_unknown))
    {
        sources::soften(&mut rendered, "some of its values are not known here");
    }
    if !unread.is_empty() {
        mark_assumed(&mut rendered);
    }
    // These are certain whatever the chart is like, so they are added after the softening.
    rendered.problems.extend(problems);
    Ok(RenderedRelease {
        release,
        rendered,
        unread_values: unread,
    })
}

/// As `GetReleaseName` in helm-controller's `api/v2/helmrelease_types.go`.
fn release_name(unit: &Unit) -> String {
    let spec = HelmRelease::of(unit.spec());
    if let Some(name) = spec.release_name() {
        return name.to_owned();
    }
    match spec.common().target_namespace().non_empty() {
        Some(target) => format!("{target}-{}", unit.name()),
        None => unit.name().to_owned(),
    }
}

fn mark_assumed(rendered: &mut Rendered) {
    for object in &mut rendered.objects {
        object.assumed = true;
    }
}

/// Applies `postRenderers` in turn, as helm-controller's `internal/postrender/build.go` does.
fn post_render(context: &Context, rendered: &mut Rendered, spec: HelmRelease<'_>) {
    for post_renderer in spec.post_renderers().iter() {
        let objects: Vec<_> = rendered
            .objects
            .extract_if(.., |object| is_patchable(object))
            .collect();
        if objects.is_empty() {
            return;
        }
        let overlay = as_kustomization(post_renderer.kustomize());
        let mut patched = kustomize::transform(&context.renderer, objects, &overlay);
        if !rendered.problems.is_empty() {
            sources::soften(&mut patched, "the chart was not rendered in full");
        }
        rendered.absorb(patched);
    }
}

/// Only the output of templates is patched. The catalog's stand-ins lack the fields that patches
/// address, so they are left as they are.
fn is_patchable(object: &Object) -> bool {
    object.cataloged.is_none() && object.delivery == Delivery::Applied
}

/// A post-renderer's lists, as `kustomization.yaml` would have them.
fn as_kustomization(settings: &Node) -> Node {
    let lists = settings.entries().iter().map(|list| {
        let items = list.value.items().iter();
        let items = items.map(|item| build::with_patch_as_text(&list.key, item));
        (list.key.clone(), Node::sequence(items, list.value.span))
    });
    Node::mapping(lists, settings.span)
}
