//! What a wave waits for, in its objects and in its child Applications, and how long.

use rustc_hash::{FxHashMap, FxHashSet};
use wavegraph_graph::Attempts;
use wavegraph_graph::events::{EventId, GateKind, ObjectId, PhaseIndex};
use wavegraph_render::catalog::{Catalog, Version};
use wavegraph_source::manifest::Object;

use super::model::Annotations;
use super::{
    Application, ArgoCd, HealthGate, Settings, Stage, SyncStep, in_force, is_definition, wave_of,
};
use crate::engines::{Assembly, Diagnostic, DiagnosticKind, Placed};

/// Makes each step wait for those of its objects that have a health check. Child Applications are left
/// to `gate_on_children`.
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
        // A script in `argocd-cm` replaces the built-in check (`GetHealthScript` in `util/lua/lua.go`).
        let can_be_unhealthy = match settings.health_script(object) {
            Some(script) => script_can_hold_a_wave(script, object),
            None => catalog.is_awaited_by_argocd(object, release),
        };
        if can_be_unhealthy
            && !Annotations::of(object).ignores_health_check()
            && !is_definition(object)
        {
            assembly.await_object(id);
        }
    }
}

/// A guess from the text, since wavegraph runs no Lua.
fn script_can_hold_a_wave(script: &str, object: &Object) -> bool {
    // People replace these checks in order not to wait for an address or a volume.
    let is_usually_relaxed = matches!(
        object.kind(),
        "Ingress" | "Service" | "PersistentVolumeClaim" | "Gateway"
    );
    !is_usually_relaxed && (script.contains("Progressing") || script.contains("Degraded"))
}

/// Makes each wave wait for its Applications and ApplicationSets, as far as their health checks do.
pub(super) fn gate_on_children(assembly: &mut Assembly, engine: &ArgoCd) {
    let mut unawaited: FxHashMap<PhaseIndex, Vec<ObjectId>> = FxHashMap::default();
    for &(id, child) in &engine.placements {
        let Some(parent) = engine.application(assembly.object(id).phase) else {
            continue;
        };
        // An Application that holds itself does not wait for itself (`controller/health.go`).
        if assembly
            .graph
            .lineage(parent.phase)
            .any(|ancestor| ancestor == child)
        {
            continue;
        }
        let gate = in_force::gate_for(assembly, &engine.settings[&parent.home], id);
        let healthy = match (engine.application(child), gate) {
            (Some(_), HealthGate::None) => {
                unawaited.entry(parent.phase).or_default().push(id);
                continue;
            }
            (Some(application), HealthGate::HealthOnly) => {
                first_looks_healthy(assembly, application)
            }
            // An ApplicationSet has a built-in health check.
            (Some(_), HealthGate::Sound) | (None, _) => assembly.graph.events(child).ready,
        };
        await_child(assembly, id, healthy);
    }
    for parent in &engine.applications {
        if let Some(children) = unawaited.get(&parent.phase) {
            report_inert_waves(assembly, parent, &engine.settings[&parent.home], children);
        }
    }
}

/// Holds the wave that applies `child` until the event `healthy`.
fn await_child(assembly: &mut Assembly, child: ObjectId, healthy: EventId) {
    let Placed {
        ref object,
        step,
        ready,
        ..
    } = *assembly.object(child);
    let reason = format!(
        "waits in wave {} for {} to be healthy",
        wave_of(object),
        object.name()
    );
    let span = Annotations::of(object)
        .written_wave()
        .span
        .or(object.name_span());
    let wave_is_ready = assembly.step(step).events.ready;
    assembly
        .graph
        .add_gate(healthy, ready, GateKind::Awaits, reason, span);
    assembly.graph.follow(ready, wave_is_ready);
}

/// Reports it if `children`, for which `parent` does not wait, are in different waves.
fn report_inert_waves(
    assembly: &mut Assembly,
    parent: &Application,
    settings: &Settings,
    children: &[ObjectId],
) {
    let mut objects = children.iter().map(|&id| &assembly.object(id).object);
    let Some(last) = objects.clone().max_by_key(|child| wave_of(child)) else {
        return;
    };
    if objects.all(|child| wave_of(child) == wave_of(last)) {
        return;
    }
    let (cause, help) = match settings.gate {
        HealthGate::None => (
            "argocd-cm has no health check for them",
            "add the Application health check; `wavegraph fix` does, where a need depends on it",
        ),
        _ => (
            "nothing makes the argocd-cm with their health check come first",
            "apply argocd-cm in the root's first wave, or as part of Argo CD's own installation",
        ),
    };
    let name = &assembly.graph.phase(parent.phase).name;
    let message = format!("{name}'s waves only stagger its Applications, since {cause}");
    let span = Annotations::of(last).written_wave().span.or(last.span());
    assembly.diagnostic(
        Diagnostic::new(DiagnosticKind::InertOrder, parent.phase, message, span).help(help),
    );
}

/// The first moment at which an Application can look healthy. Its health ignores objects that are
/// missing: those of later waves, and those that were refused because another phase's namespace is not
/// there yet. So only the first wave's objects in its own namespaces count.
fn first_looks_healthy(assembly: &mut Assembly, application: &Application) -> EventId {
    let Some(first) = application
        .steps
        .iter()
        .find(|step| step.stage == Stage::Sync)
    else {
        return assembly.graph.events(application.phase).ready;
    };
    let own_namespaces = own_namespaces(assembly, application);
    let first_events = assembly.step(first.id).events;
    let mut awaited = Vec::new();
    for placed in first.objects().map(|id| assembly.object(id)) {
        let has_health = placed.placing.awaited || is_definition(&placed.object);
        let event = if has_health {
            placed.ready
        } else {
            placed.exists
        };
        // An object without an event of its own has the step's, which would wait for the refused ones too.
        if own_namespaces.contains(placed.namespace.as_str()) && event != first_events.applied {
            awaited.push(event);
        }
    }
    awaited.push(first_events.started);
    let healthy = assembly.graph.add_event(application.phase);
    for event in awaited {
        assembly.graph.follow(event, healthy);
    }
    healthy
}

/// Its destination's namespace, and those that it applies itself.
fn own_namespaces<'a>(assembly: &'a Assembly, application: &'a Application) -> FxHashSet<&'a str> {
    let objects = application
        .object_ids()
        .map(|id| &assembly.object(id).object);
    objects
        .filter(|object| object.is("", "Namespace"))
        .map(Object::name)
        .chain([application.spec().destination().namespace().str()])
        .collect()
}

/// A Deployment turns Degraded at its progress deadline, which fails a sync that has waves to go. So
/// what its pods need has only as long as the sync is retried.
pub(super) fn bound_deadlines(assembly: &mut Assembly, engine: &ArgoCd) {
    for id in assembly.graph.need_ids() {
        let need = assembly.graph.need(id);
        if let Some(placed) = need.object.map(|object| assembly.object(object))
            && need.holds == placed.ready
            && need.attempts() == Attempts::Unlimited
            && placed.object.kind() == "Deployment"
            && placed.placing.awaited
            && let Some(application) = engine.application(placed.phase)
            && application.goes_on_after(placed.step)
        {
            assembly.graph.set_retry_policy(id, application.retries());
        }
    }
}
