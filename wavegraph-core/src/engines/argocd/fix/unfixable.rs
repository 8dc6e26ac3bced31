//! Why no waves can fix some faults, and what a person can do about them.

use indexmap::{IndexMap, IndexSet};
use wavegraph_graph::events::Need;

use crate::analysis::Analysis;
use crate::check::causes::grouping::Grouping;
use crate::fix::{FaultIndex, Round};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum UnfixableReason {
    /// The user and the provider are in different stages of a sync.
    Hook,
    /// The need arises when the Application is compared or rendered.
    BeforeTheSync,
    /// An ApplicationSet generates the provider.
    Generated,
    /// No Application creates both phases.
    Unrelated,
}

/// A fault that no waves can fix, with one of its needs.
pub(super) struct Unfixable<'a> {
    pub(super) fault: FaultIndex,
    pub(super) need: &'a Need,
    pub(super) reason: UnfixableReason,
}

/// One piece of advice for each cause.
pub(super) fn explain_all(round: &mut Round<'_, '_>, mut all: Vec<Unfixable<'_>>) {
    let analysis = round.analysis;
    all.sort_by_key(|it| it.fault);
    let mut grouping = Grouping::default();
    let mut causes: IndexMap<_, Vec<Unfixable>> = IndexMap::new();
    for unfixable in all {
        let cause = grouping.group_of(analysis, &analysis.faults[unfixable.fault]);
        let key = (cause, unfixable.reason);
        causes.entry(key).or_default().push(unfixable);
    }
    for ((_, reason), members) in causes {
        let advice = members.iter().map(|it| reason.advice(analysis, it.need));
        let advice = IndexSet::<String>::from_iter(advice);
        let summary = match advice.len() {
            1 => advice[0].clone(),
            many => format!("{}; likewise for {} more", advice[0], many - 1),
        };
        let first = &analysis.faults[members[0].fault];
        round.explain(
            members.iter().map(|it| it.fault).collect(),
            summary,
            analysis.shown_span(first.span, first.phase),
            reason.obstacle().to_owned(),
        );
    }
}

impl UnfixableReason {
    pub(super) fn advice(self, analysis: &Analysis, need: &Need) -> String {
        let user = analysis.name(need.phase);
        let need = analysis.graph().resource(need.resource);
        match self {
            UnfixableReason::Hook => format!(
                "apply {need} and what uses it in {user} in one stage, as hooks or as ordinary objects"
            ),
            UnfixableReason::BeforeTheSync => {
                format!("provide {need} from a phase that comes before {user}")
            }
            UnfixableReason::Generated => format!(
                "take what provides {need} to {user} out of its ApplicationSet, or order the set with RollingSync"
            ),
            UnfixableReason::Unrelated => {
                format!("let one Application create both {user} and what provides {need}")
            }
        }
    }

    fn obstacle(self) -> &'static str {
        match self {
            UnfixableReason::Hook => {
                "waves count only within a stage, and a hook is deleted and made anew on each sync"
            }
            UnfixableReason::BeforeTheSync => {
                "it is needed before the first wave of the Application that provides it"
            }
            UnfixableReason::Generated => "no wave waits for the Applications that a set generates",
            UnfixableReason::Unrelated => "waves order only what one Application applies",
        }
    }
}
