//! From when the health check for Applications is in force. It is a script in `argocd-cm`, so if an
//! Application applies that ConfigMap, the waves that come before it do not wait for their children.

use wavegraph_graph::events::{ObjectId, PhaseIndex};
use wavegraph_source::{Sources, Span};

use super::installations::is_controller;
use super::model::OperatorSpec;
use super::scripts::Gate;
use super::{Application, ArgoCd, InstallationId, Settings};
use crate::engines::{Assembly, Context, Diagnostic, DiagnosticKind};

/// From when an `argocd-cm` has its effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Effect {
    /// From the start, since it is installed before any Application is.
    Bootstrap,
    /// From the start, on the assumption that Argo CD is first installed as this Application has it.
    SelfManaged(PhaseIndex),
    /// From when an Application has applied this object.
    OnceApplied(ObjectId),
}

/// `config_map` is `None` for one that a person applies.
pub(crate) fn effect_of(
    sources: &Sources,
    assembly: &Assembly,
    engine: &ArgoCd,
    installation: InstallationId,
    config_map: Option<ObjectId>,
) -> Effect {
    let Some(id) = config_map else {
        return Effect::Bootstrap;
    };
    let Some(holder) = engine.application(assembly.object(id).phase) else {
        return Effect::Bootstrap;
    };
    let is_whole = OperatorSpec::of_object(&assembly.object(id).object).is_some()
        || holder
            .object_ids()
            .any(|id| is_controller(&assembly.object(id).object));
    if is_whole && engine.settings.id_of(holder.phase) != installation {
        // Another Argo CD installs this one, which never runs without the settings.
        Effect::Bootstrap
    } else if is_whole
        || holder.installs_argo_cd(assembly)
        || may_install_argo_cd(sources, assembly, holder)
    {
        Effect::SelfManaged(holder.phase)
    } else {
        Effect::OnceApplied(id)
    }
}

/// Whether the Application refers to something of Argo CD's that could not be read, such as its
/// published `install.yaml`.
fn may_install_argo_cd(sources: &Sources, assembly: &Assembly, application: &Application) -> bool {
    assembly
        .diagnostics
        .iter()
        .filter(|diagnostic| {
            diagnostic.phase == application.phase && diagnostic.kind == DiagnosticKind::Unread
        })
        .any(|diagnostic| names_argo_cd(sources, diagnostic.span))
}

pub(super) fn names_argo_cd(sources: &Sources, reference: Span) -> bool {
    let Some(file) = sources.file_of(reference) else {
        return false;
    };
    let text = file.text.get(reference.range());
    text.is_some_and(|text| text.contains("argo-cd") || text.contains("argocd"))
}

/// Fills in `gate_from` and `gate_is_late` for each Argo CD.
pub(super) fn time_gates(context: &Context, assembly: &mut Assembly, engine: &mut ArgoCd) {
    let installations: Vec<_> = engine.settings.iter().map(|(id, _)| id).collect();
    for installation in installations {
        let settings = &engine.settings[installation];
        let earliest = settings
            .script_holders
            .iter()
            .map(|&config_map| {
                effect_of(
                    context.sources(),
                    assembly,
                    engine,
                    installation,
                    config_map,
                )
            })
            .min();
        match earliest {
            None | Some(Effect::Bootstrap) => {}
            Some(Effect::SelfManaged(phase)) => {
                let note = "its health check for Applications is assumed to be in force from the start, \
                    so install Argo CD with these settings";
                assembly.diagnostic(Diagnostic::new(
                    DiagnosticKind::Note,
                    phase,
                    note,
                    settings.script.span,
                ));
            }
            Some(Effect::OnceApplied(config_map)) => {
                let is_late = comes_after_a_wave(assembly, engine, installation, config_map);
                let settings = engine.settings.get_mut(installation);
                settings.gate_from = Some(config_map);
                settings.gate_is_late = is_late;
            }
        }
    }
}

/// Whether some wave that should wait for an Application may be applied before `config_map` is.
fn comes_after_a_wave(
    assembly: &Assembly,
    engine: &ArgoCd,
    installation: InstallationId,
    config_map: ObjectId,
) -> bool {
    engine.placements.iter().any(|&(id, child)| {
        let placed = assembly.object(id);
        let parent = engine.application(placed.phase);
        engine.application(child).is_some()
            && parent.is_some_and(|parent| {
                engine.settings.id_of(parent.phase) == installation
                    && parent.goes_on_after(placed.step)
            })
            && !is_applied_by_then(assembly, config_map, id)
    })
}

/// What the wave that applies the Application `child` waits for in it.
pub(super) fn gate_for(assembly: &Assembly, settings: &Settings, child: ObjectId) -> Gate {
    match settings.verdicts.get(&child) {
        Some(judged) if is_in_force_for(assembly, settings, child) => {
            settings.gate_of(&judged.verdict)
        }
        _ => Gate::default(),
    }
}

/// Whether Argo CD is sure to have the script by the time that it applies the Application `child`.
pub(super) fn is_in_force_for(assembly: &Assembly, settings: &Settings, child: ObjectId) -> bool {
    settings
        .gate_from
        .is_none_or(|config_map| is_applied_by_then(assembly, config_map, child))
}

/// Whether `config_map` is sure to be applied no later than `object`.
///
/// Until the check is in force, the only order is that of each Application's own waves. So the
/// Application that applies the ConfigMap must also apply `object` or one of its ancestors, in the same
/// wave or a later one.
fn is_applied_by_then(assembly: &Assembly, config_map: ObjectId, object: ObjectId) -> bool {
    let config_map = assembly.object(config_map);
    let creators = assembly
        .graph
        .lineage(assembly.object(object).phase)
        .filter_map(|phase| assembly.creator(phase));
    let mut way_up = std::iter::once(object)
        .chain(creators)
        .map(|id| assembly.object(id));
    way_up.any(|placed| placed.phase == config_map.phase && config_map.step <= placed.step)
}
