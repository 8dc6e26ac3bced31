//! The diff with which `helmfile apply` starts.
//!
//! `apply` in helmfile's `pkg/app/app.go` diffs all the releases of a file before it installs any, so
//! `needs` does not help. The diff fails on a kind that the cluster does not serve.

use rustc_hash::{FxHashMap, FxHashSet};
use wavegraph_graph::ResourceKind;
use wavegraph_graph::events::{GateKind, Need, PhaseIndex};
use wavegraph_source::Span;
use wavegraph_source::manifest::Delivery;

use super::state::State;
use crate::engines::{Assembly, Context, Diagnostic, DiagnosticKind};

/// The releases of one file, which are diffed together.
#[derive(Debug)]
pub(super) struct Diff {
    command: Span,
    releases: FxHashSet<PhaseIndex>,
    /// Those whose kinds are looked up.
    validated: Vec<PhaseIndex>,
    /// A hook that runs before the diff, and may install anything.
    prepare_hook: Option<Span>,
}

impl Diff {
    /// `phases` are those of the state's own releases.
    pub(super) fn of(state: &State, phases: &[PhaseIndex], command: Span) -> Diff {
        let mut validated = Vec::new();
        let mut prepare_hook = None;
        for (release, &phase) in state.releases.iter().zip(phases) {
            if release.options().validates_first_diff() {
                validated.push(phase);
            }
            for hook in release.spec().hooks().iter() {
                if hook.events().strings().any(|event| event == "prepare") {
                    prepare_hook.get_or_insert(hook.node.span);
                }
            }
        }
        Diff {
            command,
            releases: phases.iter().copied().collect(),
            validated,
            prepare_hook,
        }
    }
}

pub(super) fn report(context: &Context, assembly: &mut Assembly, diffs: &[Diff]) {
    let diff_of: FxHashMap<PhaseIndex, &Diff> = diffs
        .iter()
        .flat_map(|diff| diff.validated.iter().map(move |&phase| (phase, diff)))
        .collect();
    if diff_of.is_empty() {
        return;
    }
    let later_roots = roots_started_afterwards(assembly);
    let mut seen = FxHashSet::default();
    for id in assembly.graph.need_ids() {
        let need = assembly.graph.need(id);
        let Some(diff) = diff_of.get(&need.phase) else {
            continue;
        };
        if !is_looked_up(assembly, need) || !seen.insert((need.phase, need.resource)) {
            continue;
        }
        let Some(provider) = provider_after(assembly, diff, need, &later_roots) else {
            continue;
        };
        if let Some(hook) = diff.prepare_hook {
            let reason = "a `prepare` hook is taken to install the kinds that its first diff needs";
            assembly.graph.doubt(need.phase, reason, hook);
        } else {
            assembly.diagnostic(failed_diff(context, assembly, diff, need, provider));
        }
    }
}

/// The roots of GitOps engines that wait for what is installed by hand.
fn roots_started_afterwards(assembly: &Assembly) -> FxHashSet<PhaseIndex> {
    let graph = &assembly.graph;
    let handovers = graph
        .gates()
        .iter()
        .filter(|gate| gate.kind == GateKind::Handover);
    handovers.map(|gate| graph.phase_of(gate.after)).collect()
}

/// Helm looks up the kinds of a chart's ordinary objects, and not those of its hooks.
fn is_looked_up(assembly: &Assembly, need: &Need) -> bool {
    let is_ordinary = |id| {
        let placed = assembly.object(id);
        assembly.step(placed.step).rules.label.is_empty() && !placed.object.is_optional()
    };
    assembly.graph.resource(need.resource).kind() == ResourceKind::Api
        && !need.implied
        && !assembly.graph.is_granted(need.resource)
        && need.object.is_some_and(is_ordinary)
}

/// The release of the same file that installs the kind, unless something else may do so earlier.
fn provider_after(
    assembly: &Assembly,
    diff: &Diff,
    need: &Need,
    later_roots: &FxHashSet<PhaseIndex>,
) -> Option<PhaseIndex> {
    let graph = &assembly.graph;
    let mut provider = None;
    for given in graph.provisions(need.resource) {
        let phase = graph.phase_of(given.event);
        if !diff.releases.contains(&phase) {
            graph
                .lineage(phase)
                .find(|root| later_roots.contains(root))?;
            continue;
        }
        // A CRD among the release's own templates fails the install too, and is reported for that.
        let fails_anyway = |id| {
            let placed = assembly.object(id);
            placed.object.delivery != Delivery::CrdDirectory
                && assembly.step(placed.step).rules.label.is_empty()
        };
        if phase != need.phase || !given.object.is_some_and(fails_anyway) {
            provider.get_or_insert(phase);
        }
    }
    provider
}

fn failed_diff(
    context: &Context,
    assembly: &Assembly,
    diff: &Diff,
    need: &Need,
    provider: PhaseIndex,
) -> Diagnostic {
    let graph = &assembly.graph;
    let (release, kind) = (graph.phase(need.phase), graph.resource(need.resource));
    let installer = match provider == need.phase {
        true => "its own chart",
        false => &graph.phase(provider).name,
    };
    let script = context.sources().file_of(diff.command);
    let place = script.map_or_else(String::new, |script| format!(" in {}", script.path));
    let message = format!(
        "{} fails the diff of `helmfile apply`{place}, which runs before {installer} has installed {kind}",
        release.name
    );
    Diagnostic::new(DiagnosticKind::Refused, need.phase, message, release.span)
        .need(kind)
        .help(
            "set `disableValidationOnInstall: true` on this release, or bring it up with `helmfile sync` \
             or `--skip-diff-on-install`",
        )
}
