//! HelmReleases: how helm-controller renders and installs one, and how often it tries.

mod strategy;

use rayon::prelude::*;
use strategy::Strategy;
pub(super) use strategy::settle_retries;
use wavegraph_render::catalog::Waiter;
use wavegraph_render::helm::{self, Release};
use wavegraph_render::kustomize;
use wavegraph_source::manifest::{Delivery, Object, Rendered};
use wavegraph_source::{Node, Span};

use super::chart::{self, NoChart};
use super::installation::Installation;
use super::model::HelmRelease;
use super::values::{UnreadValues, Values};
use super::{Flux, Unit, UnitIndex, build, inputs, sources};
use crate::engines::helm_release::{Install, unknown_values};
use crate::engines::{Assembly, Context, Diagnostic, DiagnosticKind};

struct RenderedRelease {
    release: Release,
    rendered: Rendered,
    unread_values: Vec<UnreadValues>,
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

fn note_unread_values(assembly: &mut Assembly, unit: &Unit, unread: &[UnreadValues]) {
    for values in unread {
        let note = format!(
            "it is rendered without the values in {}, which cannot be read",
            values.place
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
    let strategy = Strategy::of(spec, installation);
    let persistent = spec.persistent_client();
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
        on_failure: strategy.on_failure,
        retry_as_upgrade: strategy.retry_as_upgrade,
        remembers_kinds: persistent.is_null() || persistent.is_true(),
        ..Install::once(unit.phase, cluster, unit.release_namespace(), span)
    }
}

fn waiter_named(strategy: &str) -> Waiter {
    match strategy {
        "legacy" => Waiter::Helm3,
        _ => Waiter::Kstatus,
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
    } = Values::of(context, assembly, unit, chart.values_files);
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

    if let Some(repository) = chart.in_git {
        rendered.remotes = vec![repository];
        mark_assumed(&mut rendered);
    }
    post_render(context, &mut rendered, HelmRelease::of(unit.spec()));
    if let Some(caveat) = chart.caveat {
        sources::soften(&mut rendered, &caveat);
    } else if !rendered.problems.is_empty()
        && (!unread.is_empty() || release.values.iter().any(unknown_values::holds_unknown))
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
