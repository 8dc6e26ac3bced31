//! Proposes, tries and keeps edits until no engine has more to offer.

use rustc_hash::{FxHashMap, FxHashSet};

use super::trial::{Trial, combine};
use super::{ENGINES, Fix, FixOptions, FixStep, Proposal, Round};
use crate::check::Analysis;
use crate::edit::Changes;

/// The most analyses that one fix may run.
const MOST_TRIALS: usize = 200;

/// The fix, and the analysis of the repository after it unless it changes nothing.
pub(crate) fn mend(original: &Analysis, options: &FixOptions) -> (Fix, Option<Analysis>) {
    let mut fix = Fix::empty();
    let mut mended: Option<Analysis> = None;
    let mut trials = Trials::default();
    while let Some(kept) = trials.next_change(mended.as_ref().unwrap_or(original), options, &mut fix) {
        fix.changes = fix.changes.then(kept.changes);
        fix.steps.extend(kept.steps);
        fix.notes.extend(kept.notes);
        fix.needs_second_run = kept.only_protects;
        mended = Some(kept.analysis);
        if fix.needs_second_run {
            break;
        }
    }
    let mut seen = FxHashSet::default();
    fix.notes.retain(|note| seen.insert(note.clone()));
    let last = mended.as_ref().unwrap_or(original);
    fix.remaining = last
        .faults
        .iter()
        .filter(|fault| options.wants(fault.outcome))
        .map(|fault| last.finding(fault))
        .collect();
    (fix, mended)
}

fn first_for_each_fault(by_hand: Vec<(Vec<usize>, Vec<FixStep>)>) -> Vec<FixStep> {
    let mut explained = FxHashSet::default();
    let mut is_news = |faults: &[usize]| faults.iter().filter(|&&fault| explained.insert(fault)).count() > 0;
    by_hand.into_iter().filter(|(faults, _)| is_news(faults)).flat_map(|(_, steps)| steps).collect()
}

/// Edits that passed their trial.
struct Kept {
    changes: Changes,
    analysis: Analysis,
    steps: Vec<FixStep>,
    notes: Vec<String>,
    /// Some moves wait for a later run.
    only_protects: bool,
}

#[derive(Default)]
struct Trials {
    count: usize,
    /// Why a proposal was dropped, by its key.
    rejected: FxHashMap<String, String>,
}

impl Trials {
    /// The next edits that pass their trial. Once there are none, `fix` learns what is left to people.
    fn next_change(&mut self, analysis: &Analysis, options: &FixOptions, fix: &mut Fix) -> Option<Kept> {
        // What failed before the last change may work now, and a second run would find that out.
        let mut has_old_rejections = !self.rejected.is_empty();
        while self.count < MOST_TRIALS {
            let rejected = self.rejected.clone();
            let mut round = Round::new(analysis, options, &rejected);
            ENGINES.iter().for_each(|propose| propose(&mut round));
            if !round.proposals.is_empty() {
                if let Some(kept) = self.best_of(analysis, round.proposals) {
                    return Some(kept);
                }
            } else if std::mem::take(&mut has_old_rejections) {
                self.rejected.clear();
            } else {
                fix.by_hand = first_for_each_fault(round.by_hand);
                return None;
            }
        }
        fix.notes.push(format!("Stopped at the limit of {MOST_TRIALS} trials; run fix again for more."));
        None
    }

    /// Keeps some of the proposals, or else rejects at least one. The rest come up again.
    fn best_of<'a>(&mut self, before: &'a Analysis, mut proposals: Vec<Proposal<'a>>) -> Option<Kept> {
        // Moves are tried before their objects are protected, so that nothing is protected in vain.
        let mut protecting = false;
        loop {
            let kept = match self.run(before, &mut proposals, protecting) {
                Ok(kept) => kept,
                Err(_) if proposals.len() > 1 => {
                    proposals.truncate(proposals.len() / 2);
                    protecting = false;
                    continue;
                }
                Err(reason) => {
                    self.rejected.extend(proposals.first().map(|proposal| (proposal.key(before), reason)));
                    return None;
                }
            };
            if protecting {
                return Some(kept);
            }
            let mended = Trial { before, after: &kept.analysis }.mended();
            let is_idle = |proposal: &&Proposal| {
                !proposal.faults.is_empty() && !proposal.faults.iter().any(|&fault| mended[fault])
            };
            let idle: Vec<String> =
                proposals.iter().filter(is_idle).map(|proposal| proposal.key(before)).collect();
            if !idle.is_empty() {
                self.rejected.extend(
                    idle.into_iter().map(|key| (key, "that alone would not mend the fault".to_owned())),
                );
                return None;
            }
            if proposals.iter().all(|proposal| proposal.protections.is_empty()) {
                return Some(kept);
            }
            protecting = true;
        }
    }

    /// Tries the proposals that fit together, and drops the others from the list. An error says what
    /// is wrong with the result.
    fn run<'a>(
        &mut self,
        before: &'a Analysis,
        proposals: &mut Vec<Proposal<'a>>,
        protecting: bool,
    ) -> Result<Kept, String> {
        self.count += 1;
        let waits = |proposal: &Proposal| protecting && !proposal.protections.is_empty();
        let groups: Vec<_> = proposals
            .iter()
            .map(|one| if waits(one) { &one.protections[..] } else { &one.actions[..] })
            .collect();
        let (changes, fits) = combine(before, &groups);
        let made = groups.iter().zip(&fits).filter(|(_, fits)| **fits).flat_map(|(group, _)| group.iter());
        let steps = made.map(|action| action.step(before, None)).collect();
        if changes.is_empty() {
            return Err("the files already say so".to_owned());
        }
        let mut fits = fits.into_iter();
        proposals.retain(|_| fits.next() == Some(true));

        let analysis = before.with_edits(changes.contents()).map_err(|error| error.to_string())?;
        let trial = Trial { before, after: &analysis };
        if let Some(reason) = trial.loss().or_else(|| trial.harm()) {
            return Err(reason);
        }
        let notes = proposals.iter().filter(|one| !waits(one)).flat_map(|one| one.notes.clone()).collect();
        Ok(Kept { changes, analysis, steps, notes, only_protects: proposals.iter().any(waits) })
    }
}
