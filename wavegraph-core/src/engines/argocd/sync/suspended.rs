//! Objects that Argo CD calls Suspended. That is neither Healthy nor Degraded, so whatever waits for one
//! waits until a person resumes it (`Sync` in `gitops-engine/pkg/sync/sync_context.go`).

use rustc_hash::FxHashSet;
use wavegraph_graph::Resource;
use wavegraph_graph::events::{GateKind, ObjectId, PhaseIndex};
use wavegraph_render::catalog::Version;
use wavegraph_source::Span;

use super::name_of;
use crate::engines::argocd::model::Annotations;
use crate::engines::argocd::{Application, ArgoCd, in_force};
use crate::engines::{Assembly, Diagnostic, DiagnosticKind, Placed};

/// Reports each suspended object that holds a sync up.
pub(crate) fn report(assembly: &mut Assembly, engine: &ArgoCd) {
    let awaited_children = awaited_children(assembly);
    for application in &engine.applications {
        let settings = engine.settings.of(application.phase);
        let release = settings
            .release
            .map(|release| Version::newest_of(release.0, release.1));
        for &(id, suspension) in &application.suspensions {
            let placed = assembly.object(id);
            // A script in `argocd-cm` replaces the check that the catalog describes.
            if !suspension.counts_in(release) || settings.has_script_for(&placed.object) {
                continue;
            }
            let holds_own_sync =
                Annotations::of(&placed.object).is_hook() || application.waits_for(placed.step);
            let held = if holds_own_sync {
                Some(application.phase)
            } else {
                held_ancestor(assembly, engine, &awaited_children, placed)
            };
            if let Some(held) = held {
                let diagnostic = describe(assembly, application, id, held, suspension.span);
                assembly.diagnostic(diagnostic);
            }
        }
    }
}

/// The phases whose health a parent's wave looks at.
fn awaited_children(assembly: &Assembly) -> FxHashSet<PhaseIndex> {
    let graph = &assembly.graph;
    let gates = graph.gates().iter();
    gates
        .filter(|gate| gate.kind == GateKind::Awaits)
        .map(|gate| graph.phase_of(gate.before))
        .collect()
}

/// An Application is as suspended as its objects (`controller/health.go`), and so is its parent, up to
/// the first whose sync waits for that.
fn held_ancestor<'a>(
    assembly: &'a Assembly,
    engine: &ArgoCd,
    awaited_children: &FxHashSet<PhaseIndex>,
    mut suspended: &'a Placed,
) -> Option<PhaseIndex> {
    while awaited_children.contains(&suspended.phase)
        && !Annotations::of(&suspended.object).ignores_health_check()
    {
        let child = assembly.creator(suspended.phase)?;
        suspended = assembly.object(child);
        let parent = engine.application(suspended.phase)?;
        if in_force::gate_for(assembly, engine.settings.of(parent.phase), child).passes_suspended {
            return None;
        }
        if parent.waits_for(suspended.step) {
            return Some(parent.phase);
        }
    }
    None
}

fn describe(
    assembly: &Assembly,
    application: &Application,
    id: ObjectId,
    held: PhaseIndex,
    span: Span,
) -> Diagnostic {
    let placed = assembly.object(id);
    let (kind, name) = (placed.object.kind(), name_of(&placed.object));
    let owner = &assembly.graph.phase(application.phase).name;
    let (message, remedy) = if held == application.phase {
        (
            format!("{owner} does not finish its sync until a person resumes {kind} {name}"),
            "leave it in the last wave, with no hook beside or after it",
        )
    } else {
        (
            format!(
                "{owner} holds up the sync of {} until a person resumes {kind} {name}",
                assembly.graph.phase(held).name
            ),
            "annotate it with `argocd.argoproj.io/ignore-healthcheck: \"true\"`",
        )
    };
    let namespace = Some(placed.namespace.as_str()).filter(|name| !name.is_empty());
    Diagnostic::new(DiagnosticKind::Manual, application.phase, message, span)
        .need(Resource::object(kind, namespace, name))
        .help(format!("do not suspend it, or {remedy}"))
}
