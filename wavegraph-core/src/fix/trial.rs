//! Analyses the repository as some proposals would leave it, and compares.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};
use wavegraph_graph::events::Need;
use wavegraph_graph::verdicts::NeedStatus;
use wavegraph_graph::{Outcome, Resource};

use super::renders;
use super::round::Action;
use super::waits::Waits;
use crate::analysis::Analysis;
use crate::check::Fault;
use crate::edit::{Changes, Editor};
use crate::engines::DiagnosticKind;

/// A fault across analyses: its phase's id, and its need or else its message.
type FaultKey<'a> = (&'a str, Cow<'a, str>);

fn key<'a>(analysis: &'a Analysis, fault: &'a Fault) -> FaultKey<'a> {
    let phase = fault
        .phase
        .map_or("", |phase| &analysis.graph().phase(phase).id);
    let subject = if fault.outcome == Outcome::Fragile {
        fault.rule
    } else {
        &fault.message
    };
    (phase, fault.need.as_deref().unwrap_or(subject).into())
}

/// The gravest outcome of each fault.
fn outcomes(analysis: &Analysis) -> FxHashMap<FaultKey<'_>, Outcome> {
    analysis
        .faults
        .iter()
        .rev()
        .map(|fault| (key(analysis, fault), fault.outcome))
        .collect()
}

/// The edits of as many groups as fit together, and which did. The others get another round.
pub(super) fn combine<'a>(
    analysis: &'a Analysis,
    groups: &[&[Action<'a>]],
) -> (Changes, Vec<bool>) {
    let apply = |group: &[Action<'a>], editor: &mut Editor<'a>| {
        group.iter().all(|action| action.apply(editor).is_ok())
    };
    let mut fits = vec![true; groups.len()];
    loop {
        let mut editor = Editor::new(analysis.sources());
        let mut is_clean = true;
        for (group, fits) in groups.iter().zip(&mut fits).filter(|(_, fits)| **fits) {
            *fits = apply(group, &mut editor);
            is_clean &= *fits;
        }
        // A group that failed halfway has left edits behind, so start again without it.
        if is_clean {
            return (editor.finish(), fits);
        }
    }
}

pub(super) struct Trial<'a> {
    pub(super) before: &'a Analysis,
    pub(super) after: &'a Analysis,
}

impl Trial<'_> {
    /// For each fault of `before`, whether it is gone or milder.
    pub(super) fn mended(&self) -> Vec<bool> {
        let now = outcomes(self.after);
        let is_mended = |fault: &Fault| {
            now.get(&key(self.before, fault))
                .is_none_or(|&now| now > fault.outcome)
        };
        self.before.faults.iter().map(is_mended).collect()
    }

    /// The error says what harm the edits would do. `waits` are those of `before`.
    pub(super) fn judge(&self, waits: &Waits) -> Result<(), String> {
        let phases = self.before.graph().phases();
        if let Some(lost) = phases
            .iter()
            .find(|phase| self.after.graph().phase_with_id(&phase.id).is_none())
        {
            return Err(format!("{} would no longer be deployed", lost.name));
        }
        let successors = renders::successors(self.before, self.after)?;
        self.worse_finding()
            .or_else(|| waits.new_wait(self.after, &successors))
            .map_or(Ok(()), Err)
    }

    /// If a deadlock is mended, the needs that had lapsed, as a webhook's does while it can never come.
    fn hidden_by_mended_deadlocks(&self) -> FxHashSet<FaultKey<'_>> {
        let mut faults = self.before.faults.iter().zip(self.mended());
        if !faults.any(|(fault, is_mended)| is_mended && fault.outcome == Outcome::Blocked) {
            return FxHashSet::default();
        }
        let graph = self.before.graph();
        let lapsed = graph
            .need_ids()
            .filter(|&need| self.before.verdicts().status(need) == NeedStatus::Lapsed);
        let key = |need: &Need| {
            (
                graph.phase(need.phase).id.as_str(),
                graph.resource(need.resource).to_string().into(),
            )
        };
        lapsed.map(|need| key(graph.need(need))).collect()
    }

    /// What would be graver than it is.
    fn worse_finding(&self) -> Option<String> {
        let was = outcomes(self.before);
        let mut was_anywhere = FxHashMap::default();
        was_anywhere.extend(
            self.before
                .faults
                .iter()
                .rev()
                .map(|fault| (key(self.before, fault).1, fault.outcome)),
        );
        let hidden = self.hidden_by_mended_deadlocks();
        let is_graver = |fault: &&Fault| {
            let key = key(self.after, fault);
            let (phase, subject) = &key;
            if fault.outcome == Outcome::Heals && hidden.contains(&key) {
                return false;
            }
            // A new phase takes its faults along from the one that it came out of.
            let is_new = self.before.graph().phase_with_id(phase).is_none();
            let old = if is_new {
                was_anywhere.get(subject)
            } else {
                was.get(&key)
            };
            fault.outcome <= Outcome::Heals && old.is_none_or(|&old| fault.outcome < old)
        };
        if let Some(fault) = self.after.faults.iter().find(is_graver) {
            return Some(format!(
                "it would cause this: {} ({})",
                fault.message, fault.outcome
            ));
        }
        if blind_spots(self.after) > blind_spots(self.before) {
            return Some("the result could not be read, so it cannot be checked".to_owned());
        }
        let known: FxHashSet<&Resource> = prerequisites(self.before).collect();
        prerequisites(self.after)
            .find(|need| !known.contains(need))
            .map(|need| format!("nothing would provide {need}"))
    }
}

fn blind_spots(analysis: &Analysis) -> usize {
    analysis
        .assembly
        .diagnostics
        .iter()
        .filter(|diagnostic| diagnostic.kind == DiagnosticKind::Unread)
        .count()
}

fn prerequisites(analysis: &Analysis) -> impl Iterator<Item = &Resource> {
    let graph = analysis.graph();
    let unprovided = graph
        .need_ids()
        .filter(|&need| analysis.verdicts().status(need) == NeedStatus::Unprovided);
    unprovided
        .map(|need| graph.need(need))
        .filter(|need| !need.implied)
        .map(|need| graph.resource(need.resource))
}
