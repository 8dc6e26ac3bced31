//! What a wave waits for, in its objects and in its child Applications, and how long.

use rustc_hash::{FxHashMap, FxHashSet};
use wavegraph_graph::Attempts;
use wavegraph_graph::events::{EventId, GateKind, ObjectId, PhaseIndex};
use wavegraph_render::catalog::{Catalog, Version};
use wavegraph_source::manifest::Object;

use super::model::Annotations;
use super::scripts::{Gate, Verdict};
use super::{
    Application, ArgoCd, HealthGate, Settings, Stage, SyncStep, in_force, is_definition, wave_of,
};
use crate::config::Release;
use crate::engines::{Assembly, Diagnostic, DiagnosticKind, Placed};

/// The first release that knows the annotation `ignore-healthcheck`.
const IGNORE_HEALTH_CHECK_SINCE: Release = Release(2, 14);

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
        let can_be_unhealthy = match settings.verdicts.get(&id) {
            Some(judged) => matches!(judged.verdict, Verdict::Waits(_) | Verdict::Never(_)),
            None => catalog.is_awaited_by_argocd(object, release),
        };
        if can_be_unhealthy
            && !is_definition(object)
            && !hold_hooks_alone(assembly, steps, settings, id)
        {
            assembly.await_object(id);
        }
    }
}

/// Whether `object` is left out of its Application's health (`setApplicationHealth` in
/// `controller/health.go`). The sync does not read that annotation, and waits all the same.
fn is_ignored(settings: &Settings, object: &Object) -> bool {
    Annotations::of(object).ignores_health_check()
        && settings.is_at_least(IGNORE_HEALTH_CHECK_SINCE)
}

/// An ignored object in the last wave holds nothing but the PostSync hooks. If `id` is one, this makes
/// them wait for it, and returns true.
fn hold_hooks_alone(
    assembly: &mut Assembly,
    steps: &[SyncStep],
    settings: &Settings,
    id: ObjectId,
) -> bool {
    let placed = assembly.object(id);
    if !is_ignored(settings, &placed.object) {
        return false;
    }
    let (waves, hooks) =
        steps.split_at(steps.partition_point(|step| step.stage != Stage::PostSync));
    if waves.last().is_none_or(|last| last.id != placed.step) {
        return false;
    }
    if let Some(first) = hooks.first() {
        let (ready, span) = (placed.ready, placed.object.span());
        let started = assembly.step(first.id).events.started;
        let reason =
            "runs PostSync hooks only once all else is healthy, whatever ignore-healthcheck says";
        assembly
            .graph
            .add_gate(ready, started, GateKind::Inside, reason, span);
    }
    true
}

/// Makes each wave wait for its Applications and ApplicationSets, as far as their health checks do.
pub(super) fn gate_on_children(assembly: &mut Assembly, engine: &ArgoCd) {
    let mut unawaited: FxHashMap<PhaseIndex, Vec<ObjectId>> = FxHashMap::default();
    for &(id, child) in &engine.placements {
        let Some(parent) = engine.application(assembly.object(id).phase) else {
            continue;
        };
        // An Application that holds itself does not wait for itself (`controller/health.go`).
        if assembly.graph.is_within(parent.phase, child) {
            continue;
        }
        let settings = engine.settings.of(parent.phase);
        let verdict = settings.verdicts.get(&id).map(|judged| &judged.verdict);
        let healthy = match (engine.application(child), verdict) {
            (_, Some(Verdict::Undecided(_))) | (None, Some(Verdict::Passes)) => continue,
            // An ApplicationSet has a built-in health check.
            (None, _) => assembly.graph.events(child).ready,
            (Some(application), _) => {
                let gate = in_force::gate_for(assembly, settings, id);
                let Some(healthy) = passes_gate(assembly, engine, application, gate) else {
                    unawaited.entry(parent.phase).or_default().push(id);
                    continue;
                };
                healthy
            }
        };
        await_child(assembly, id, healthy);
        if !hold_hooks_alone(assembly, &parent.steps, settings, id) {
            let placed = assembly.object(id);
            let (ready, wave_is_ready) = (placed.ready, assembly.step(placed.step).events.ready);
            assembly.graph.follow(ready, wave_is_ready);
        }
    }
    for parent in &engine.applications {
        if let Some(children) = unawaited.get(&parent.phase) {
            report_inert_waves(assembly, parent, engine.settings.of(parent.phase), children);
        }
    }
}

/// The first moment at which `gate` lets the parent of `child` go on. `None` if it does so at once.
fn passes_gate(
    assembly: &mut Assembly,
    engine: &ArgoCd,
    child: &Application,
    gate: Gate,
) -> Option<EventId> {
    let events = assembly.graph.events(child.phase);
    let healthy = match gate.kind {
        HealthGate::None => return None,
        HealthGate::HealthOnly => {
            first_looks_healthy(assembly, engine.settings.of(child.phase), child)
        }
        HealthGate::SyncOnly => events.applied,
        HealthGate::Sound => events.ready,
    };
    let last_hooks = child
        .steps
        .last()
        .filter(|step| gate.awaits_hooks && step.stage == Stage::PostSync);
    let Some(last_hooks) = last_hooks else {
        return Some(healthy);
    };
    let hooks_are_done = assembly.step(last_hooks.id).events.ready;
    let ended = assembly.graph.add_event_after(child.phase, healthy);
    assembly.graph.follow(hooks_are_done, ended);
    Some(ended)
}

/// Makes the object `child` ready only at the event `healthy`.
fn await_child(assembly: &mut Assembly, child: ObjectId, healthy: EventId) {
    let Placed {
        ref object, ready, ..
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

    assembly
        .graph
        .add_gate(healthy, ready, GateKind::Awaits, reason, span);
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
    let is_in_force = |&child: &ObjectId| in_force::is_in_force_for(assembly, settings, child);
    // A script that waits for some children lets the others pass on purpose.
    if settings.gate != HealthGate::None && children.iter().all(is_in_force) {
        return;
    }
    let (cause, help) = match settings.gate {
        HealthGate::None if settings.has_script_for(last) => (
            "their health check says Healthy before they are",
            "have the script say Progressing until the Application is Synced and Healthy",
        ),
        HealthGate::None => (
            "argocd-cm has no health check for them",
            "add a health check for Applications to argocd-cm",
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
fn first_looks_healthy(
    assembly: &mut Assembly,
    settings: &Settings,
    application: &Application,
) -> EventId {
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
        let has_health = (placed.placing.awaited || is_definition(&placed.object))
            && !is_ignored(settings, &placed.object);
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
