//! Whether the obvious remedy, putting the provider first, would only give the opposite deadlock.

use rustc_hash::FxHashSet;
use wavegraph_graph::events::{GateKind, Need, NeedId, PhaseIndex};
use wavegraph_graph::verdicts::Cycle;
use wavegraph_graph::waits::Cause;

use crate::analysis::Analysis;

/// The most needs that one search looks at.
const NEEDS_SEARCHED: usize = 1_000;

/// A need that only `user` meets, and without which `provider` cannot come up. It is the provider's own,
/// or that of a phase which the provider needs in turn.
pub(super) fn obstacle(
    analysis: &Analysis,
    provider: PhaseIndex,
    user: PhaseIndex,
) -> Option<&Need> {
    let graph = analysis.graph();
    let mut seen = FxHashSet::from_iter([provider]);
    let mut open = vec![provider];
    let mut budget = NEEDS_SEARCHED;
    while let Some(phase) = open.pop() {
        for &id in analysis.needs_of(phase) {
            budget = budget.checked_sub(1)?;
            match only_provider(analysis, id).filter(|_| holds_its_phase(analysis, id)) {
                Some(other) if other == user && phase != user => return Some(graph.need(id)),
                Some(other) if seen.insert(other) => open.push(other),
                _ => {}
            }
        }
    }
    None
}

/// "cilium needs cert-manager.io/Certificate from cert-manager", of the `obstacle` of a provider.
pub(super) fn clause(
    analysis: &Analysis,
    need: &Need,
    provider: PhaseIndex,
    user: PhaseIndex,
) -> String {
    let resource = analysis.graph().resource(need.resource);
    let own = format!(
        "needs {resource} from {}",
        analysis.name_beside(user, need.phase)
    );
    let name = analysis.name_beside(provider, user);
    match need.phase == provider {
        true => format!("{name} {own}"),
        false => format!(
            "{name} relies on {}, which {own}",
            analysis.name_beside(need.phase, provider)
        ),
    }
}

/// Whether the provider is the work of an engine that starts only after the user, so that it cannot go first.
pub(super) fn crosses_handover(analysis: &Analysis, cycle: &Cycle) -> bool {
    has_gate(analysis, cycle, GateKind::Handover)
}

/// Whether a gate of this kind is part of the cycle.
pub(super) fn has_gate(analysis: &Analysis, cycle: &Cycle, kind: GateKind) -> bool {
    cycle.hops.iter().any(|hop| match hop.cause {
        Cause::Gate(gate) => analysis.graph().gate(gate).kind == kind,
        Cause::Need(_) => false,
    })
}

/// Whether the config keeps the phase in its wave.
pub(super) fn is_pinned(analysis: &Analysis, phase: PhaseIndex) -> bool {
    let (pins, phase) = (&analysis.config().pin, analysis.graph().phase(phase));
    pins.contains_key(&phase.name) || pins.contains_key(&phase.id)
}

fn only_provider(analysis: &Analysis, id: NeedId) -> Option<PhaseIndex> {
    let graph = analysis.graph();
    let provisions = graph.provisions(graph.need(id).resource).iter();
    let mut phases = provisions.map(|given| graph.phase_of(given.event));
    let first = phases.next()?;
    phases.all(|other| other == first).then_some(first)
}

/// Not so for a webhook, which its user can come before, nor for an object that nothing waits for.
fn holds_its_phase(analysis: &Analysis, id: NeedId) -> bool {
    let need = analysis.graph().need(id);
    let is_awaited = need.object.is_none_or(|object| {
        let placed = analysis.assembly.object(object);
        // An event that was added after the object's own holds nothing.
        let is_aside = placed.object.is_optional() || need.holds > placed.ready;
        !is_aside && (need.holds != placed.ready || placed.placing.awaited)
    });
    is_awaited && need.armed_by.is_none() && analysis.waits().holds(id)
}
