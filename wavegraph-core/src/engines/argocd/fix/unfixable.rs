//! Why no waves can fix some faults, and what a person can do about them.

use crate::fix::{FaultIndex, Round};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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

impl UnfixableReason {
    /// One piece of advice for all the faults that it causes.
    pub(super) fn explain(self, round: &mut Round<'_, '_>, mut faults: Vec<FaultIndex>) {
        faults.sort_unstable();
        faults.dedup();
        let analysis = round.analysis;
        let Some(first) = faults.first().map(|&fault| &analysis.faults[fault]) else {
            return;
        };
        let user = first.phase.map_or("", |phase| analysis.name(phase));
        let need = first.need.as_deref().unwrap_or_default();
        let (mut summary, obstacle) = match self {
            UnfixableReason::Hook => (
                format!(
                    "apply {need} and what uses it in {user} in one stage, as hooks or as ordinary objects"
                ),
                "waves count only within a stage, and a hook is deleted and made anew on each sync",
            ),
            UnfixableReason::BeforeTheSync => (
                format!("provide {need} from a phase that comes before {user}"),
                "it is needed before the first wave of the Application that provides it",
            ),
            UnfixableReason::Generated => (
                format!(
                    "take what provides {need} to {user} out of its ApplicationSet, or order the set with RollingSync"
                ),
                "no wave waits for the Applications that a set generates",
            ),
            UnfixableReason::Unrelated => (
                format!("let one Application create both {user} and what provides {need}"),
                "waves order only what one Application applies",
            ),
        };
        if faults.len() > 1 {
            summary += &format!("; likewise for {} more", faults.len() - 1);
        }
        round.explain(
            faults,
            summary,
            analysis.shown_span(first.span, first.phase),
            obstacle.to_owned(),
        );
    }
}
