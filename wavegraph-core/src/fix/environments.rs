//! Fixes a repository whose environments have analyses of their own. They may share files, so what mends
//! one is kept only if it harms no other.

use super::trial::Trial;
use super::waits::Waits;
use super::{Fix, FixOptions, FixStep, driver};
use crate::analysis::Analysis;
use crate::edit::Changes;

/// Mends each of `asked` in turn. `bystanders` are only kept from harm.
pub(crate) fn run_all(asked: &[Analysis], bystanders: &[Analysis], options: &FixOptions) -> Fix {
    if let ([only], []) = (asked, bystanders) {
        return driver::run(only, options).0;
    }
    let originals: Vec<&Analysis> = asked.iter().chain(bystanders).collect();
    let mut edited: Vec<Option<Analysis>> = originals.iter().map(|_| None).collect();
    let mut whole = Fix::empty();
    for turn in 0..asked.len() {
        let now: Vec<&Analysis> = originals
            .iter()
            .zip(&edited)
            .map(|(original, edited)| edited.as_ref().unwrap_or(original))
            .collect();
        let mut options = options.clone();
        // An earlier turn's protections have not synced, so nothing may be moved on their strength.
        options.defer_moves |= whole.needs_second_run;
        let (mut fix, _) = driver::run(now[turn], &options);
        if !fix.changes.is_empty() {
            match after_edits(&now, turn, &fix.changes) {
                Ok(after) => edited = after.into_iter().map(Some).collect(),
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
    for (original, edited) in asked.iter().zip(&edited) {
        let last = edited.as_ref().unwrap_or(original);
        for fault in last.faults.iter().filter(|it| options.wants(it.outcome)) {
            let finding = last.finding(fault);
            if !finding.environments.is_empty() {
                whole.remaining.push(finding);
            }
        }
    }
    whole.remaining.sort_by_key(|finding| finding.outcome);
    driver::drop_repeats(&mut whole.notes);
    driver::drop_repeats(&mut whole.next_run);
    driver::drop_repeats(&mut whole.by_hand);
    whole
}

/// Every analysis as the edits would leave it, or the harm that they would do to another than `own`.
fn after_edits(all: &[&Analysis], own: usize, changes: &Changes) -> Result<Vec<Analysis>, String> {
    let mut after = Vec::new();
    for (number, &before) in all.iter().enumerate() {
        let edited = before.with_edits(changes.contents());
        let edited = edited.map_err(|error| error.to_string())?;
        if number != own {
            let trial = Trial {
                before,
                after: &edited,
            };
            let name = before.config().scope.environment.as_deref();
            let name = name.unwrap_or("another environment");
            trial
                .judge(&Waits::of(before))
                .map_err(|harm| format!("in {name}, {harm}"))?;
        }
        after.push(edited);
    }
    Ok(after)
}

fn leave_to_person(fix: &mut Fix, harm: &str) {
    let steps = fix.steps.drain(..).map(|step| FixStep {
        obstacle: Some(harm.to_owned()),
        ..step
    });
    fix.by_hand.extend(steps);
    fix.changes = Changes::default();
    fix.notes.clear();
    fix.next_run.clear();
    fix.needs_second_run = false;
}
