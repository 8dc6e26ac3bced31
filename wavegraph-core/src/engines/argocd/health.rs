//! What a wave waits for, in its objects and in its child Applications, and how long.

use rustc_hash::{FxHashMap, FxHashSet};
use wavegraph_graph::Attempts;
use wavegraph_graph::events::{EventId, GateKind, PhaseIndex};
use wavegraph_render::catalog::{Catalog, Version};

use super::{
    Application, ArgoCd, HealthGate, Settings, Stage, SyncStep, WAVE, in_force, is_definition,
    wave_of,
};
use crate::engines::{Assembly, Diagnostic, DiagnosticKind, Placed};

pub(super) fn await_objects(
    catalog: &Catalog,
    assembly: &mut Assembly,
    steps: &[SyncStep],
    settings: &Settings,
) {
    let release = settings
        .release
        .map(|release| Version::newest_of(release.0, release.1));
    for id in steps.iter().flat_map(SyncStep::objects) {
        let object = &assembly.object(id).object;
        let is_ignored = object
            .annotation("argocd.argoproj.io/ignore-healthcheck")
            .str()
            == "true";
        let is_awaited = match settings.health_script(object) {
            // People replace these checks in order not to wait for an address or a volume.
            Some(_)
                if matches!(
                    object.kind(),
                    "Ingress" | "Service" | "PersistentVolumeClaim" | "Gateway"
                ) =>
            {
                false
            }
            Some(script) => script.contains("Progressing") || script.contains("Degraded"),
            None => catalog.is_awaited_by_argocd(object, release),
        };
        if is_awaited && !is_ignored && !is_definition(object) {
            assembly.await_object(id);
        }
    }
}

pub(super) fn gate_on_children(assembly: &mut Assembly, engine: &ArgoCd) {
    let mut staggered: FxHashMap<PhaseIndex, Vec<_>> = FxHashMap::default();
    for &(id, child) in &engine.placements {
        let Placed {
            phase, step, ready, ..
        } = *assembly.object(id);
        let Some(parent) = engine.application(phase) else {
            continue;
        };
        // An Application that holds itself does not wait for itself.
        if assembly
            .graph
            .lineage(phase)
            .any(|ancestor| ancestor == child)
        {
            continue;
        }
        let gate = in_force::gate_for(assembly, &engine.settings[&parent.home], id);
        let healthy = match (engine.application(child), gate) {
            (Some(_), HealthGate::None) => {
                staggered.entry(phase).or_default().push(id);
                continue;
            }
            (Some(application), HealthGate::HealthOnly) => {
                first_looks_healthy(assembly, application)
            }
            _ => assembly.graph.events(child).ready,
        };
        let object = &assembly.object(id).object;
        let reason = format!(
            "waits in wave {} for {} to be healthy",
            wave_of(object),
            object.name()
        );
        let (span, wave_is_ready) = (
            object.annotation(WAVE).span.or(object.name_span()),
            assembly.step(step).events.ready,
        );
        assembly
            .graph
            .add_gate(healthy, ready, GateKind::Awaits, reason, span);
        assembly.graph.follow(ready, wave_is_ready);
    }
    for parent in &engine.applications {
        let children = || {
            staggered
                .get(&parent.phase)
                .into_iter()
                .flatten()
                .map(|&id| &assembly.object(id).object)
        };
        let Some(last) = children().max_by_key(|child| wave_of(child)) else {
            continue;
        };
        if children().any(|child| wave_of(child) != wave_of(last)) {
            let name = &assembly.graph.phase(parent.phase).name;
            let (cause, help) = match engine.settings[&parent.home].gate {
                HealthGate::None => (
                    "argocd-cm has no health check for them",
                    "add the Application health check; `wavegraph fix` does, where a need depends on it",
                ),
                _ => (
                    "nothing makes the argocd-cm with their health check come first",
                    "apply argocd-cm in the root's first wave, or as part of Argo CD's own installation",
                ),
            };
            let message = format!("{name}'s waves only stagger its Applications, since {cause}");
            let diagnostic = Diagnostic::new(
                DiagnosticKind::InertOrder,
                parent.phase,
                message,
                last.annotation(WAVE).span.or(last.span()),
            );
            assembly.diagnostic(diagnostic.help(help));
        }
    }
}

/// The first moment at which an Application can look healthy though objects are missing: its later
/// waves, and whatever was refused for want of another's namespace.
fn first_looks_healthy(assembly: &mut Assembly, application: &Application) -> EventId {
    let Some(first) = application
        .steps
        .iter()
        .find(|step| step.stage == Stage::Sync)
    else {
        return assembly.graph.events(application.phase).ready;
    };
    let objects = || {
        application
            .steps
            .iter()
            .flat_map(|step| step.objects())
            .map(|id| &assembly.object(id).object)
    };
    let mut own_namespaces: FxHashSet<_> = objects()
        .filter(|object| object.is("", "Namespace"))
        .map(|object| object.name())
        .collect();
    own_namespaces.insert(application.object.spec().at("destination.namespace").str());
    let live = first
        .objects()
        .map(|id| assembly.object(id))
        .filter(|placed| own_namespaces.contains(placed.namespace.as_str()));
    let is_child = |placed: &Placed| is_definition(&placed.object);
    let mut awaited: Vec<_> = live
        .map(|placed| {
            if placed.placing.awaited || is_child(placed) {
                placed.ready
            } else {
                placed.exists
            }
        })
        .collect();
    awaited.retain(|&event| event != assembly.step(first.id).events.applied);
    awaited.push(assembly.step(first.id).events.started);
    let healthy = assembly.graph.add_event(application.phase);
    awaited
        .into_iter()
        .for_each(|event| assembly.graph.follow(event, healthy));
    healthy
}

/// A Deployment turns Degraded at its progress deadline, which fails a sync that has waves to go.
pub(super) fn bound_deadlines(assembly: &mut Assembly, engine: &ArgoCd) {
    for id in assembly.graph.need_ids() {
        let need = assembly.graph.need(id);
        let Some(placed) = need.object.map(|object| assembly.object(object)) else {
            continue;
        };
        let is_held_up = need.holds == placed.ready
            && need.attempts() == Attempts::Unlimited
            && placed.object.kind() == "Deployment";
        if let Some(application) = engine
            .application(placed.phase)
            .filter(|_| is_held_up && placed.placing.awaited)
            && application.goes_on_after(placed.step)
        {
            assembly.graph.set_retry_policy(id, application.retries());
        }
    }
}
