//! The order of a helmfile's releases: `needs`, and the groups that follow from them.

use rustc_hash::{FxHashMap, FxHashSet};
use wavegraph_graph::Resource;
use wavegraph_graph::events::{EventGraph, GateKind, PhaseIndex};
use wavegraph_render::substitute::is_unknown;
use wavegraph_source::Node;

use super::release::ResolvedRelease;
use super::state::State;
use crate::engines::{Assembly, Diagnostic, DiagnosticKind};

/// Makes a phase start only once all of `earlier` are ready.
pub(super) fn start_after(assembly: &mut Assembly, phase: PhaseIndex, earlier: &[PhaseIndex]) {
    let graph = &mut assembly.graph;
    let started = graph.events(phase).started;
    let span = graph.phase(phase).span;
    for &before in earlier {
        let ready = graph.events(before).ready;
        let reason = format!("is installed after {}", graph.phase(before).name);
        graph.add_gate(ready, started, GateKind::Declared, reason, span);
    }
}

/// The release that an entry of `needs` names.
struct Needed<'a> {
    written: &'a Node,
    name: &'a str,
    namespace: &'a str,
}

impl<'a> Needed<'a> {
    /// Reads `[[CONTEXT/]NAMESPACE/]NAME`.
    fn of(written: &'a Node, needer: &'a ResolvedRelease) -> Needed<'a> {
        let mut parts = written.str().rsplit('/');
        Needed {
            written,
            name: parts.next().unwrap_or_default(),
            namespace: parts.next().unwrap_or(needer.namespace()),
        }
    }

    /// Its place among `releases`. Failing one in its namespace, any of that name will do.
    fn position(&self, releases: &[ResolvedRelease]) -> Option<usize> {
        let exact = releases
            .iter()
            .position(|other| other.name() == self.name && other.namespace() == self.namespace);
        exact.or_else(|| releases.iter().position(|other| other.name() == self.name))
    }

    /// Whether the helmfile is all read and no entry, not even one that is switched off, can be it.
    fn is_surely_undefined(&self, state: &State) -> bool {
        let mut written = state
            .spec()
            .releases()
            .iter()
            .map(|entry| entry.name().str());
        state.problems.is_empty()
            && !is_unknown(self.name)
            && written.all(|other| other != self.name && !other.contains("{{"))
    }
}

/// For each release with `needs`, the phase of each one; `None` for one that was not found.
type NeededPhases = FxHashMap<PhaseIndex, Vec<Option<PhaseIndex>>>;

/// Orders `phases`, which are those of the helmfile's own releases. `earlier` come before them all.
pub(super) fn add(
    assembly: &mut Assembly,
    state: &State,
    phases: &[PhaseIndex],
    earlier: &[PhaseIndex],
) {
    let mut needed_phases = NeededPhases::default();
    for (release, &phase) in state.releases.iter().zip(phases) {
        for written in release.spec().needs() {
            let needed = Needed::of(written, release);
            let target = needed.position(&state.releases).map(|index| phases[index]);
            needed_phases.entry(phase).or_default().push(target);
            if let Some(target) = target {
                let graph = &mut assembly.graph;
                let ready = graph.events(target).ready;
                let started = graph.events(phase).started;
                let reason = format!("needs {}", needed.name);
                graph.add_gate(ready, started, GateKind::Declared, reason, written.span);
            } else {
                start_after(assembly, phase, earlier);
                if needed.is_surely_undefined(state) {
                    report_undefined(assembly, phase, release, &needed);
                }
            }
        }
    }
    order_groups(&mut assembly.graph, phases, &needed_phases);
}

fn report_undefined(
    assembly: &mut Assembly,
    phase: PhaseIndex,
    release: &ResolvedRelease,
    needed: &Needed<'_>,
) {
    let written = needed.written;
    let message = format!(
        "{} needs {}, which this helmfile does not define",
        release.name(),
        written.str()
    );
    let resource = Resource::object("HelmRelease", Some(needed.namespace), needed.name);
    let diagnostic = Diagnostic::new(DiagnosticKind::Missing, phase, message, written.span)
        .need(resource)
        .help("helmfile refuses to run; correct or remove the entry");
    assembly.diagnostic(diagnostic);
}

/// A topological sort in layers (Kahn's algorithm). helmfile finishes each layer, which it calls a
/// group, before it starts the next: see `GroupReleasesByDependency` in `pkg/state/state_run.go` and
/// `withBatches` in `pkg/app/app.go`. A release in a cycle, or that needs one that was not found, is in
/// no group, and only its `needs` hold it back.
fn order_groups(graph: &mut EventGraph, phases: &[PhaseIndex], needed: &NeededPhases) {
    let mut waiting = phases.to_vec();
    let mut done = FxHashSet::default();
    let mut previous_finished = None;
    loop {
        let group: Vec<_> = waiting
            .extract_if(.., |phase| are_needs_done(*phase, needed, &done))
            .collect();
        let Some(&first) = group.first() else { return };
        let finished = graph.add_event(first);
        for &phase in &group {
            let events = graph.events(phase);
            let span = graph.phase(phase).span;
            if let Some(previous) = previous_finished {
                let reason = "is in a later group of its helmfile";
                graph.add_gate(previous, events.started, GateKind::Awaits, reason, span);
            }
            let reason = format!("is in one group with {}", graph.phase(phase).name);
            graph.add_gate(events.ready, finished, GateKind::Awaits, reason, span);
        }
        done.extend(group);
        previous_finished = Some(finished);
    }
}

fn are_needs_done(phase: PhaseIndex, needed: &NeededPhases, done: &FxHashSet<PhaseIndex>) -> bool {
    let mut targets = needed.get(&phase).into_iter().flatten();
    targets.all(|target| target.is_some_and(|target| done.contains(&target)))
}
