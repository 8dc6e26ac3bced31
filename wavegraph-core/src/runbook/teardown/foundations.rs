//! The phases that must outlast every deletion: the engine, what it runs on, and what holds those.

use rustc_hash::FxHashSet;
use wavegraph_graph::events::{ClusterId, PhaseIndex};
use wavegraph_graph::{PhaseKind, ResourceKind};
use wavegraph_source::manifest::Remote;
use wavegraph_source::path;

use super::protection;
use crate::engines::{DiagnosticKind, Placed};
use crate::runbook::context::RunbookContext;

pub(super) struct Foundations {
    /// The phases that themselves apply an engine, a network plugin or DNS.
    own: FxHashSet<PhaseIndex>,
    /// Those, and every phase whose deletion would take one of them along.
    kept: FxHashSet<PhaseIndex>,
}

impl Foundations {
    pub(super) fn find(context: &RunbookContext<'_>) -> Foundations {
        let mut own = engines(context);
        own.extend(known_to_catalog(context));
        let mut pending = Vec::from_iter(own.iter().copied());
        pending.extend(adopters(context));
        pending.extend(suspects(context));
        pending.extend(supporters(context, &own));
        for footing in context.controllers().map(|controller| controller.footing()) {
            pending.extend(footing.phases);
            for (cluster, namespace) in footing.namespaces {
                pending.extend(namespace_holders(context, cluster, namespace));
            }
        }
        let mut kept = FxHashSet::default();
        while let Some(phase) = pending.pop() {
            if kept.insert(phase) {
                pending.extend(context.graph.phase(phase).parent);
                if let Some(declared) = context.declaration(phase) {
                    pending.extend(namespace_holders(
                        context,
                        declared.cluster,
                        declared.namespace,
                    ));
                }
            }
        }
        Foundations { own, kept }
    }

    pub(super) fn is_own(&self, phase: PhaseIndex) -> bool {
        self.own.contains(&phase)
    }

    pub(super) fn is_kept(&self, phase: PhaseIndex) -> bool {
        self.kept.contains(&phase)
    }
}

fn engines(context: &RunbookContext<'_>) -> FxHashSet<PhaseIndex> {
    let diagnostics = context.analysis.assembly.diagnostics.iter();
    diagnostics
        .filter(|diagnostic| diagnostic.kind == DiagnosticKind::SelfManaged)
        .map(|diagnostic| diagnostic.phase)
        .collect()
}

/// The phases that the catalog recognises by a chart, URL, image or kind. Their names are not
/// consulted, since people choose those freely.
fn known_to_catalog(context: &RunbookContext<'_>) -> Vec<PhaseIndex> {
    let assembly = &context.analysis.assembly;
    let catalog = context.catalog();
    let mut phases = Vec::new();
    for (_, placed) in assembly.objects() {
        let chart = placed.object.cataloged.as_deref().unwrap_or_default();
        if catalog.is_foundation(&placed.object) || catalog.is_foundation_chart(chart) {
            phases.push(placed.phase);
        }
    }
    for (phase, remote) in &assembly.absent {
        let is_foundation = match remote {
            Remote::Chart { name, .. } => catalog.is_foundation_chart(name),
            Remote::Git { url, .. } | Remote::File { url } => catalog.is_foundation_url(url),
            Remote::Module { .. } => false,
        };
        phases.extend(is_foundation.then_some(*phase));
    }
    let installs_one = |&phase: &PhaseIndex| {
        chart_of(context, phase)
            .is_some_and(|chart| catalog.is_foundation_chart(path::file_name(chart)))
    };
    phases.extend(context.graph.phase_ids().filter(installs_one));
    phases
}

/// The chart that a release names, even where its repository is unknown.
fn chart_of<'a>(context: &RunbookContext<'a>, phase: PhaseIndex) -> Option<&'a str> {
    context.maker(phase)?.chart(phase)
}

/// Unread phases that may be foundations: no chart's name tells what they hold, and they write to
/// `kube-system` or to an engine's namespace.
fn suspects(context: &RunbookContext<'_>) -> Vec<PhaseIndex> {
    let assembly = &context.analysis.assembly;
    let homes: Vec<_> = context
        .controllers()
        .flat_map(|it| it.footing().namespaces)
        .collect();
    let charts = assembly
        .absent
        .iter()
        .filter(|(_, remote)| matches!(remote, Remote::Chart { .. }));
    let with_chart: FxHashSet<_> = charts.map(|(phase, _)| *phase).collect();
    let is_vital = |namespace: &str| {
        namespace == "kube-system" || homes.iter().any(|&(_, home)| home == namespace)
    };
    let is_suspect = |&phase: &PhaseIndex| {
        context.objects(phase).is_empty()
            && !with_chart.contains(&phase)
            && chart_of(context, phase).is_none()
            && written_target(context, phase).is_some_and(is_vital)
    };
    let unread = assembly
        .diagnostics
        .iter()
        .filter(|diagnostic| diagnostic.kind == DiagnosticKind::Unread);
    unread
        .map(|diagnostic| diagnostic.phase)
        .filter(is_suspect)
        .collect()
}

/// Phases that only take over what ran before the engine. Whatever installed that removes it.
fn adopters(context: &RunbookContext<'_>) -> Vec<PhaseIndex> {
    let graph = context.graph;
    let is_running =
        |&id: &_| graph.is_granted(id) && graph.resource(id).kind() == ResourceKind::Controller;
    let mut phases: Vec<_> = graph
        .resource_ids()
        .filter(is_running)
        .flat_map(|id| graph.providers(id))
        .collect();

    let releases = graph
        .phase_ids()
        .filter(|&phase| context.kind(phase) == PhaseKind::HelmRelease);
    let (managed, installed): (Vec<_>, Vec<_>) =
        releases.partition(|&phase| context.declaration(phase).is_some());
    let identity = |phase: PhaseIndex| (context.cluster(phase), context.name(phase));
    let installed: FxHashSet<_> = installed.into_iter().map(identity).collect();
    phases.extend(
        managed
            .into_iter()
            .filter(|&phase| installed.contains(&identity(phase))),
    );
    phases
}

/// The phases that hold a foundation's namespaces, its CRDs, or the objects that its pods need.
fn supporters(context: &RunbookContext<'_>, own: &FxHashSet<PhaseIndex>) -> Vec<PhaseIndex> {
    let graph = context.graph;
    let assembly = &context.analysis.assembly;
    let catalog = context.catalog();
    let mut phases = Vec::new();
    for &phase in own {
        // Other objects may lie beside the foundation, in other namespaces.
        let mut parts: Vec<&Placed> = context.objects(phase).to_vec();
        parts.retain(|placed| catalog.is_foundation(&placed.object));
        for placed in &parts {
            phases.extend(namespace_holders(
                context,
                placed.cluster,
                &placed.namespace,
            ));
        }
        let target = written_target(context, phase);
        let cluster = graph.phase(phase).cluster;
        if let Some(cluster) = cluster
            && parts.is_empty()
        {
            // The foundation was not read, so it may lie in any namespace that the phase touches.
            let touched = context
                .objects(phase)
                .iter()
                .map(|placed| placed.namespace.as_str());
            for namespace in touched.chain(target) {
                phases.extend(namespace_holders(context, cluster, namespace));
            }
        }
    }
    for need in graph
        .needs()
        .iter()
        .filter(|need| own.contains(&need.phase))
    {
        let is_vital = matches!(
            graph.resource(need.resource).kind(),
            ResourceKind::Api | ResourceKind::Object
        );
        if is_vital
            && need
                .object
                .is_some_and(|id| catalog.is_foundation(&assembly.object(id).object))
        {
            phases.extend(graph.providers(need.resource));
        }
    }
    phases
}

/// The namespace that a phase's own object names for its content.
fn written_target<'a>(context: &RunbookContext<'a>, phase: PhaseIndex) -> Option<&'a str> {
    let (controller, declared) = context.controlled(phase)?;
    controller.target_namespace(declared)
}

fn namespace_holders(
    context: &RunbookContext<'_>,
    cluster: ClusterId,
    namespace: &str,
) -> Vec<PhaseIndex> {
    if protection::is_permanent_namespace(namespace) {
        return Vec::new();
    }
    let assembly = &context.analysis.assembly;
    let holders = assembly
        .find(cluster, "Namespace", None, namespace)
        .map(|id| assembly.object(id));
    holders
        .filter(|placed| protection::goes_with_its_phase(context, placed))
        .map(|placed| placed.phase)
        .collect()
}
