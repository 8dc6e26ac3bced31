//! States as phases: what each could not read, and that people apply them in order.

use rustc_hash::FxHashSet;
use wavegraph_graph::PhaseKind;
use wavegraph_graph::events::{EventGraph, GateKind, NewPhase, PhaseIndex};
use wavegraph_hcl::Kind;
use wavegraph_source::Span;
use wavegraph_source::manifest::{ProblemKind, Rendered};

use super::state::{ABSENT_SOURCE, Runner, State};
use crate::engines::{Assembly, Diagnostic, DiagnosticKind};

pub(super) const APPLIED_IN_ORDER: &str = "people apply states in the order of the plan";

pub(super) fn add_phase(assembly: &mut Assembly, state: &mut State) {
    let name = state.name().to_owned();
    let span = state.span();
    let new = NewPhase {
        kind: PhaseKind::TerraformState,
        name,
        span,
        ..NewPhase::default()
    };
    let phase = assembly.graph.insert_phase(new);
    state.phase = Some(phase);
    report_unread(assembly, state, phase);
}

pub(super) fn report_unread(assembly: &mut Assembly, state: &State, phase: PhaseIndex) {
    let mut problems = state.all_problems();
    let remotes = problems
        .iter()
        .filter_map(|it| it.remote.as_deref().cloned());
    let remotes = remotes.collect();
    if matches!(&state.runner, Runner::Terragrunt(unit) if unit.is_unread()) {
        // What was not read holds its dependencies.
        for problem in problems.extract_if(.., |it| it.kind == ProblemKind::Unread) {
            assembly.unresolved_order(phase, problem.message, problem.span);
        }
    }
    if let Runner::Atmos(component) = &state.runner {
        for problem in &component.unresolved {
            assembly.unresolved_order(phase, problem.message.clone(), problem.span);
        }
    }
    assembly.accept(
        phase,
        Rendered {
            problems,
            remotes,
            ..Rendered::default()
        },
    );
    super::provisioners::report_unfollowed(assembly, state, phase);
    let mut seen = FxHashSet::default();
    for call in state.outline.of_kind(Kind::Module) {
        let Some(absent) = state
            .outline
            .absent(call)
            .filter(|it| seen.insert(&it.source))
        else {
            continue;
        };
        let declaration = state.outline.declaration(call);
        let span = declaration
            .body
            .expr("source")
            .map_or(declaration.header, |source| source.span);
        assembly.remotes.extend(absent.remote.clone());
        assembly
            .absent
            .extend(absent.remote.clone().map(|remote| (phase, remote)));
        // A unit's own files may call modules in its absent source, or those that are copied with them.
        let is_in_place = state
            .outline
            .module_of(call)
            .module
            .files
            .iter()
            .any(|it| it.id == declaration.span.file);
        if absent.is_missing
            && (state.is_read_in_full() && is_in_place || declaration.name == ABSENT_SOURCE)
        {
            let message = format!(
                "{} uses the module {}, which does not exist",
                state.name(),
                absent.source
            );
            let diagnostic =
                Diagnostic::new(DiagnosticKind::Missing, phase, message, span).need(&absent.source);
            assembly.diagnostic(diagnostic.help("correct the path, or add the module"));
        } else if !absent.is_past_limit && !state.values.instances[call].is_empty() {
            assembly.blind_spot(
                phase,
                format!("the module {} is not at hand", absent.source),
                span,
            );
        }
    }
}

/// A need that only others meet is met by applying them in order, so it is no race. That does not
/// hold of an engine that the state itself starts.
pub(super) fn leave_order_to_people(graph: &mut EventGraph) {
    let handovers = graph
        .gates()
        .iter()
        .filter(|gate| gate.kind == GateKind::Handover);
    let started: FxHashSet<_> = handovers
        .map(|gate| {
            (
                state_of(graph, graph.phase_of(gate.before)),
                graph.phase_of(gate.after),
            )
        })
        .collect();
    for id in graph.need_ids() {
        let Some(state) = state_of(graph, graph.need(id).phase) else {
            continue;
        };
        let providers = graph.providers(graph.need(id).resource);
        if providers.iter().any(|&provider| {
            !graph
                .lineage(provider)
                .any(|above| above == state || started.contains(&(Some(state), above)))
        }) {
            graph.excuse(id, APPLIED_IN_ORDER, Span::NONE);
        }
    }
}

/// The state that `phase` is, or whose release it is.
pub(super) fn state_of(graph: &EventGraph, phase: PhaseIndex) -> Option<PhaseIndex> {
    let own = graph.phase(phase);
    let holder = own
        .parent
        .filter(|_| own.kind == PhaseKind::HelmRelease)
        .unwrap_or(phase);
    Some(holder).filter(|&holder| graph.phase(holder).kind == PhaseKind::TerraformState)
}
