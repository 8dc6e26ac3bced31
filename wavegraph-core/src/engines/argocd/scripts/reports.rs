//! Reports the health scripts that never let a wave go on, and those of which that is not known.

use rustc_hash::{FxHashMap, FxHashSet};
use wavegraph_graph::events::{Need, ObjectId, PhaseIndex};
use wavegraph_source::Span;

use super::{Judged, Verdict};
use crate::engines::argocd::{Application, ArgoCd, GROUP, in_force, wave_of};
use crate::engines::{Assembly, Diagnostic, DiagnosticKind};

/// At most one diagnostic for each Application and script.
pub(in crate::engines::argocd) fn report(assembly: &mut Assembly, engine: &ArgoCd) {
    for application in &engine.applications {
        let mut reported = FxHashSet::default();
        for id in application.object_ids() {
            if let Some(judged) = judged(assembly, engine, application, id)
                && let Some(diagnostic) = diagnostic(assembly, application, id, judged)
                && reported.insert(judged.script)
            {
                assembly.diagnostic(diagnostic);
            }
        }
    }
}

/// `None` unless a script judges the object when `application` applies it.
fn judged<'e>(
    assembly: &Assembly,
    engine: &'e ArgoCd,
    application: &Application,
    id: ObjectId,
) -> Option<&'e Judged> {
    let settings = engine.settings.of(application.phase);
    let judged = settings.verdicts.get(&id)?;
    let is_child = assembly.object(id).object.is(GROUP, "Application");
    (!is_child || in_force::is_in_force_for(assembly, settings, id)).then_some(judged)
}

fn diagnostic(
    assembly: &Assembly,
    application: &Application,
    id: ObjectId,
    judged: &Judged,
) -> Option<Diagnostic> {
    let placed = assembly.object(id);
    let (kind, name) = (placed.object.kind(), placed.object.name());
    let (phase, span) = (application.phase, judged.script);
    // Objects come in the order of their waves, so one that holds up another is met first.
    let holds_a_wave = application.goes_on_after(placed.step);
    match &judged.verdict {
        Verdict::Passes | Verdict::Waits(_) => None,
        Verdict::Never(objection) if holds_a_wave => {
            let message = format!(
                "{} never gets past wave {}, since the health check {objection} even if {kind} {name} is ready",
                assembly.graph.phase(phase).name,
                wave_of(&placed.object),
            );
            let help = "make the script return {status = \"Healthy\"}; it has `string` and `math` only with useOpenLibs";
            Some(Diagnostic::new(DiagnosticKind::Refused, phase, message, span).help(help))
        }
        Verdict::Never(objection) => {
            let note = format!("the health check {objection} even if {kind} {name} is ready");
            Some(Diagnostic::new(DiagnosticKind::Note, phase, note, span))
        }
        Verdict::Undecided(reason) => {
            let message =
                format!("what the health check for {kind} waits for is not known, since {reason}");
            let is_awaited = holds_a_wave || assembly.creator(phase).is_some();
            let severity = if is_awaited {
                DiagnosticKind::Unread
            } else {
                DiagnosticKind::Note
            };
            Some(Diagnostic::new(severity, phase, message, span).content("a health check"))
        }
    }
}

/// A wave does not wait for an object whose script is undecided, since that could show a deadlock that is
/// not there. So that it shows no race either, later waves are taken to find what the object provides.
pub(in crate::engines::argocd) fn excuse_later_waves(assembly: &mut Assembly, engine: &ArgoCd) {
    let mut undecided: FxHashMap<ObjectId, Span> = FxHashMap::default();
    for (_, settings) in engine.settings.iter() {
        for (&id, judged) in &settings.verdicts {
            if matches!(judged.verdict, Verdict::Undecided(_))
                && let Some(application) = engine.application(assembly.object(id).phase)
                && self::judged(assembly, engine, application, id).is_some()
            {
                undecided.insert(id, judged.script);
            }
        }
    }
    if undecided.is_empty() {
        return;
    }
    for id in assembly.graph.need_ids() {
        if let Some(script) = script_before(assembly, &undecided, assembly.graph.need(id)) {
            let reason =
                "a health check that could not be judged is taken to hold the earlier wave";
            assembly.graph.excuse(id, reason, script);
        }
    }
}

/// The script of an object that leads to a provider, in an earlier wave than one that leads to the need.
fn script_before(
    assembly: &Assembly,
    undecided: &FxHashMap<ObjectId, Span>,
    need: &Need,
) -> Option<Span> {
    let graph = &assembly.graph;
    for provision in graph.provisions(need.resource) {
        for first in way_up(assembly, graph.phase_of(provision.event), provision.object) {
            let Some(&script) = undecided.get(&first) else {
                continue;
            };
            let first = assembly.object(first);
            let mut users = way_up(assembly, need.phase, need.object).map(|id| assembly.object(id));
            if users.any(|user| user.phase == first.phase && user.step > first.step) {
                return Some(script);
            }
        }
    }
    None
}

/// `object`, and the objects that declare `phase` and its ancestors.
fn way_up(
    assembly: &Assembly,
    phase: PhaseIndex,
    object: Option<ObjectId>,
) -> impl Iterator<Item = ObjectId> {
    let creators = assembly
        .graph
        .lineage(phase)
        .filter_map(|ancestor| assembly.creator(ancestor));
    object.into_iter().chain(creators)
}
