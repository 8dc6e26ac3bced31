//! Fixes a repository whose environments have analyses of their own. They may share files, so what mends
//! one is kept only if it harms no other.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::trial::Trial;
use super::waits::Waits;
use super::{Fix, Goal, driver};
use crate::analysis::Analysis;
use crate::edit::Changes;

/// Mends each of `asked` in turn. `bystanders` are only kept from harm.
pub(crate) fn run_all(asked: &[Analysis], bystanders: &[Analysis], goal: Goal) -> Fix {
    let originals: Vec<&Analysis> = asked.iter().chain(bystanders).collect();
    let mut edited: Vec<Analysis> = Vec::new();
    let mut whole = Fix::empty();
    for turn in 0..asked.len() {
        let mut now = match edited.is_empty() {
            true => originals.clone(),
            false => edited.iter().collect(),
        };
        let mut options = goal.options.clone();
        // An earlier turn's protections have not synced, so nothing may be moved on their strength.
        options.defer_moves |= whole.needs_second_run;
        let options = &options;
        let (mut fix, fixed) = driver::run_for(now.remove(turn), Goal { options, ..goal });
        if let Some(fixed) = fixed {
            match after_edits(&now, &fix.changes) {
                Ok(others) => {
                    edited = others;
                    edited.insert(turn, fixed);
                }
                Err(harm) => leave_to_person(&mut fix, &harm),
            }
        }
        whole.changes = whole.changes.then(fix.changes);
        whole.steps.extend(fix.steps);
        whole.notes.extend(fix.notes);
        whole.next_run.extend(fix.next_run);
        whole.by_hand.extend(fix.by_hand);
        whole.needs_second_run |= fix.needs_second_run;
    }
    whole.list_what_is_left(edited.get(..asked.len()).unwrap_or(asked), goal);
    driver::drop_repeats(&mut whole.notes);
    driver::drop_repeats(&mut whole.next_run);
    driver::drop_repeats(&mut whole.by_hand);
    whole
}

/// The analyses as edits for another environment would leave them, or the harm that those would do.
pub(super) fn after_edits(
    others: &[&Analysis],
    changes: &Changes,
) -> Result<Vec<Analysis>, String> {
    let mut edited_files = FxHashMap::default();
    let files_of = |analysis: &Analysis| Arc::as_ptr(&analysis.context.shared).addr();
    for analysis in others {
        let entry = edited_files.entry(files_of(analysis));
        entry.or_insert_with(|| analysis.edited_files(changes.contents()));
    }
    let try_one = |&before: &&Analysis| {
        let edited = before.again_with(&edited_files[&files_of(before)]);
        let after = edited.map_err(|error| error.to_string())?;
        let trial = Trial {
            before,
            after: &after,
        };
        let name = before.config().scope.environment.as_deref();
        let name = name.unwrap_or("another environment");
        let verdict = trial.judge(&Waits::of(before));
        verdict.map_err(|harm| format!("in {name}, {harm}"))?;
        Ok(after)
    };
    // All are tried, so that the harm which is named does not depend on the timing of threads.
    let results: Vec<_> = others.par_iter().map(try_one).collect();
    results.into_iter().collect()
}

fn leave_to_person(fix: &mut Fix, harm: &str) {
    let steps = fix.steps.drain(..).map(|step| step.stopped_by(harm));
    fix.by_hand.extend(steps);
    fix.changes = Changes::default();
    fix.notes.clear();
    fix.next_run.clear();
    fix.needs_second_run = false;
}
