//! The order of a helmfile's releases: `needs`, and the groups that follow from them.

use std::fmt;

use rustc_hash::FxHashMap;
use wavegraph_graph::events::{EventGraph, EventId, GateKind, PhaseIndex};
use wavegraph_graph::{Resource, did_you_mean, holds_variable};
use wavegraph_source::Node;

use super::model::ReleaseSpec;
use super::state::State;
use super::usage::Usage;
use crate::engines::{Assembly, Diagnostic, DiagnosticKind};

/// Plans keep the order between two files only where each release is gated on each earlier one. Above so
/// many pairs, one event stands between them: the verdicts are the same, and the graph stays linear.
const MOST_PAIRS: usize = 2_500;

/// The events after which `followers` releases start, once all of `earlier` are ready.
pub(super) fn ends_of(
    graph: &mut EventGraph,
    earlier: &[PhaseIndex],
    followers: usize,
) -> Vec<EventId> {
    let ends: Vec<_> = earlier
        .iter()
        .map(|&phase| graph.events(phase).ready)
        .collect();
    if earlier.len() < 2 || earlier.len() * followers <= MOST_PAIRS {
        return ends;
    }
    let finished = graph.add_event(earlier[0]);
    for (&phase, ready) in earlier.iter().zip(ends) {
        let reason = format!("is in one helmfile with {}", graph.phase(phase).name);
        let span = graph.phase(phase).span;
        graph.add_gate(ready, finished, GateKind::Awaits, reason, span);
    }
    vec![finished]
}

/// Makes a phase start only after all of `earlier`.
pub(super) fn start_after(assembly: &mut Assembly, phase: PhaseIndex, earlier: &[EventId]) {
    let graph = &mut assembly.graph;
    let started = graph.events(phase).started;
    let span = graph.phase(phase).span;
    for &end in earlier {
        let reason = format!(
            "is installed after {}",
            graph.phase(graph.phase_of(end)).name
        );
        graph.add_gate(end, started, GateKind::Declared, reason, span);
    }
}

/// What `needs` must match, as in `ReleaseToID` in helmfile's `pkg/state/state.go`. A part that is unset
/// is empty, and differs from any default.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct ReleaseId<'a> {
    context: &'a str,
    namespace: &'a str,
    name: &'a str,
}

impl<'a> ReleaseId<'a> {
    fn of(release: ReleaseSpec<'a>) -> Self {
        ReleaseId {
            context: release.kube_context().str(),
            namespace: release.namespace().str(),
            name: release.name().str(),
        }
    }

    /// Reads `[[CONTEXT/]NAMESPACE/]NAME`, as `reformat` does. A context may hold slashes.
    fn needed(self, written: &'a str) -> Self {
        let mut parts = written.rsplitn(3, '/');
        ReleaseId {
            name: parts.next().unwrap_or_default(),
            namespace: parts.next().unwrap_or(self.namespace),
            context: parts.next().unwrap_or(self.context),
        }
    }

    /// Whether it is the same, or would be with the right values for what is unknown.
    fn may_be(self, other: ReleaseId<'_>) -> bool {
        let may_match = |a: &str, b: &str| a == b || holds_variable(a) || holds_variable(b);
        may_match(self.name, other.name)
            && may_match(self.namespace, other.namespace)
            && may_match(self.context, other.context)
    }
}

impl fmt::Display for ReleaseId<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.context.is_empty() {
            write!(out, "{}/", self.context)?;
        }
        if !self.context.is_empty() || !self.namespace.is_empty() {
            write!(out, "{}/", self.namespace)?;
        }
        out.write_str(self.name)
    }
}

/// The entries of `releases` in one file. Those that are switched off come last and have no phase, but
/// may be needed, and keep their place in the order.
struct Listing<'a> {
    state: &'a State,
    entries: Vec<ReleaseSpec<'a>>,
    phases: &'a [PhaseIndex],
    by_id: FxHashMap<ReleaseId<'a>, usize>,
    by_name: FxHashMap<&'a str, usize>,
    /// Those whose id is not all known.
    uncertain: Vec<ReleaseId<'a>>,
}

impl<'a> Listing<'a> {
    fn of(state: &'a State, phases: &'a [PhaseIndex]) -> Self {
        let installed = state.releases.iter().map(|release| release.spec());
        let switched_off = state.switched_off.iter().map(ReleaseSpec::of);
        let mut listing = Listing {
            state,
            entries: installed.chain(switched_off).collect(),
            phases,
            by_id: FxHashMap::default(),
            by_name: FxHashMap::default(),
            uncertain: Vec::new(),
        };
        for (index, &entry) in listing.entries.iter().enumerate() {
            let id = ReleaseId::of(entry);
            listing.by_id.entry(id).or_insert(index);
            listing.by_name.entry(id.name).or_insert(index);
            if holds_variable(&id.to_string()) {
                listing.uncertain.push(id);
            }
        }
        listing
    }

    /// Failing an exact match, a release of that name is most likely the one that is meant.
    fn find(&self, id: ReleaseId<'_>) -> Option<usize> {
        let namesake = self.by_name.get(id.name);
        self.by_id.get(&id).or(namesake).copied()
    }

    fn is_surely_undefined(&self, id: ReleaseId<'_>, usage: Usage) -> bool {
        let may_be_overridden = usage.changes_ids && self.by_name.contains_key(id.name);
        !self.by_id.contains_key(&id)
            && self.state.problems.is_empty()
            && !may_be_overridden
            && !holds_variable(&id.to_string())
            && !self.uncertain.iter().any(|other| other.may_be(id))
    }

    /// helmfile stops at an undefined need, even of a release that is switched off.
    fn undefined(&self, index: usize, written: &Node) -> Option<Diagnostic> {
        let phase = *self.phases.get(index).or(self.phases.first())?;
        let needer = ReleaseId::of(self.entries[index]);
        let needed = needer.needed(written.str());
        let message = format!(
            "{} needs {needed}, which {} does not define, so helmfile refuses to run",
            needer.name, self.state.file
        );
        let help = match self.find(needed) {
            Some(namesake) => {
                let meant = ReleaseId::of(self.entries[namesake]);
                let context = match meant.context == needer.context {
                    true => String::new(),
                    false => format!("{}/", meant.context),
                };
                format!("write it as `{context}{}/{}`", meant.namespace, meant.name)
            }
            None => {
                let names = self.entries.iter().map(|entry| entry.name().str());
                let nearest = did_you_mean(needed.name, names);
                format!(
                    "correct or remove the entry, which cannot name another file's release{nearest}"
                )
            }
        };
        let namespace = Some(needed.namespace).filter(|namespace| !namespace.is_empty());
        let resource = Resource::object("HelmRelease", namespace.or(Some("default")), needed.name);
        let diagnostic = Diagnostic::new(DiagnosticKind::Missing, phase, message, written.span);
        Some(diagnostic.need(resource).help(help))
    }
}

/// Orders `phases`, which are those of the helmfile's own releases. `earlier` come before them all.
pub(super) fn add(
    assembly: &mut Assembly,
    state: &State,
    usage: Usage,
    phases: &[PhaseIndex],
    earlier: &[EventId],
) {
    let listing = Listing::of(state, phases);
    let mut targets_of = Vec::new();
    for (index, &entry) in listing.entries.iter().enumerate() {
        let mut targets = Vec::new();
        let mut follows_another = false;
        for written in entry.needs() {
            let needed = ReleaseId::of(entry).needed(written.str());
            if listing.is_surely_undefined(needed, usage) {
                assembly
                    .diagnostics
                    .extend(listing.undefined(index, written));
            }
            let target = listing.find(needed);
            targets.push(target);
            if let Some(&phase) = phases.get(index)
                && let Some(&target) = target.and_then(|target| phases.get(target))
            {
                let graph = &mut assembly.graph;
                let (ready, started) = (graph.events(target).ready, graph.events(phase).started);
                let reason = format!("needs {}", needed.name);
                graph.add_gate(ready, started, GateKind::Declared, reason, written.span);
                follows_another = true;
            }
        }
        if let Some(&phase) = phases.get(index).filter(|_| !follows_another) {
            start_after(assembly, phase, earlier);
        }
        targets_of.push(targets);
    }
    order_groups(&mut assembly.graph, phases, &groups(&targets_of));
}

/// A topological sort in layers (Kahn's algorithm), as `GroupReleasesByDependency` in
/// `pkg/state/state_run.go` makes it. A release in a cycle, or that needs one that was not found, is in
/// no group, and only its `needs` hold it back.
fn groups(targets_of: &[Vec<Option<usize>>]) -> Vec<Vec<usize>> {
    let mut needers = vec![Vec::new(); targets_of.len()];
    for (needer, targets) in targets_of.iter().enumerate() {
        for &target in targets.iter().flatten() {
            needers[target].push(needer);
        }
    }
    let mut pending: Vec<_> = targets_of.iter().map(Vec::len).collect();
    let mut group: Vec<_> = (0..pending.len()).filter(|&at| pending[at] == 0).collect();
    let mut groups = Vec::new();
    while !group.is_empty() {
        let mut next = Vec::new();
        for &needer in group.iter().flat_map(|&done| &needers[done]) {
            pending[needer] -= 1;
            if pending[needer] == 0 {
                next.push(needer);
            }
        }
        next.sort_unstable();
        groups.push(std::mem::replace(&mut group, next));
    }
    groups
}

/// helmfile finishes each group before it starts the next: see `withBatches` in `pkg/app/app.go`.
fn order_groups(graph: &mut EventGraph, phases: &[PhaseIndex], groups: &[Vec<usize>]) {
    let mut previous_finished = None;
    for group in groups {
        let installed = group.iter().filter_map(|&index| phases.get(index).copied());
        let Some(first) = installed.clone().next() else {
            continue;
        };
        let finished = graph.add_event(first);
        for phase in installed {
            let events = graph.events(phase);
            let span = graph.phase(phase).span;
            if let Some(previous) = previous_finished {
                let reason = "is in a later group of its helmfile";
                graph.add_gate(previous, events.started, GateKind::Awaits, reason, span);
            }
            let reason = format!("is in one group with {}", graph.phase(phase).name);
            graph.add_gate(events.ready, finished, GateKind::Awaits, reason, span);
        }
        previous_finished = Some(finished);
    }
}
