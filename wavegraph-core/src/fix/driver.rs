//! Proposes, tries and keeps edits until no engine has more to offer.
//!
//! This is a greedy local search by generate and test. Each step applies the engines' proposals in
//! memory and analyses the result. A batch that does harm is halved until it passes, or until one
//! proposal is left, which is then rejected.

use std::hash::Hash;

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::proposal::Action;
use super::protection::{Protections, SECOND_HALF};
use super::requests::Requests;
use super::round::{Advice, Baseline, Rulings};
use super::trial::{Combined, Trial, combine};
use super::{FaultIndex, Fix, FixOptions, FixStep, Goal, Proposal, Round};
use crate::analysis::Analysis;
use crate::edit::Changes;

/// The most analyses that one fix may run.
const MOST_TRIALS: usize = 200;

/// The fix, and the analysis of the repository after it unless it changes nothing.
pub(crate) fn run(original: &Analysis, options: &FixOptions) -> (Fix, Option<Analysis>) {
    let only = None;
    run_for(original, Goal { options, only })
}

/// As [`run`], for some findings only.
pub(super) fn run_for(original: &Analysis, goal: Goal) -> (Fix, Option<Analysis>) {
    let baseline = Baseline::of(original);
    let mut run = run_from(&baseline, goal, MOST_TRIALS);
    if run.is_cut_short {
        run.fix.notes.push(format!(
            "Stopped at the limit of {MOST_TRIALS} trials; run fix again for more."
        ));
    }
    (run.fix, run.fixed)
}

/// How a search has ended.
pub(super) struct Run {
    /// It does not yet list the findings that are left.
    pub(super) fix: Fix,
    pub(super) fixed: Option<Analysis>,
    pub(super) trials: usize,
    /// Its trials were spent while engines had more to offer.
    pub(super) is_cut_short: bool,
}

pub(super) fn run_from(start: &Baseline, goal: Goal, most_trials: usize) -> Run {
    let mut fix = Fix::empty();
    let mut fixed: Option<Analysis> = None;
    let mut trials = Trials {
        goal,
        count: 0,
        most: most_trials,
        is_cut_short: false,
        rulings: Rulings::default(),
        protections: Protections::new(start.analysis.sources(), goal.options),
        requests: Requests::default(),
    };
    let mut next = trials.next_change(start, &mut fix);
    while let Some(kept) = next {
        fix.changes = fix.changes.then(kept.changes);
        fix.steps.extend(kept.steps);
        fix.notes.extend(kept.notes);
        next = trials.next_change(&Baseline::of(fixed.insert(kept.analysis)), &mut fix);
    }
    fix.needs_second_run = !fix.next_run.is_empty() || !trials.protections.just_written.is_empty();
    fix.notes.extend(trials.requests.notes(goal.options));
    // Proposals that need the same edit or caution each bring it along.
    drop_repeats(&mut fix.notes);
    drop_repeats(&mut fix.steps);
    drop_repeats(&mut fix.next_run);
    drop_repeats(&mut fix.by_hand);
    Run {
        fix,
        fixed,
        trials: trials.count,
        is_cut_short: trials.is_cut_short,
    }
}

pub(super) fn drop_repeats<T: Eq + Hash>(items: &mut Vec<T>) {
    let distinct: IndexSet<T> = items.drain(..).collect();
    items.extend(distinct);
}

/// The steps of the first advice for each fault, except for the faults that the next run will fix.
fn first_for_each_fault(by_hand: Vec<Advice>, next_run: &[Advice]) -> Vec<FixStep> {
    let mut explained: FxHashSet<FaultIndex> = next_run
        .iter()
        .flat_map(|advice| &advice.faults)
        .copied()
        .collect();
    let mut steps = Vec::new();
    for advice in by_hand {
        if advice.faults.iter().any(|fault| !explained.contains(fault)) {
            explained.extend(advice.faults);
            steps.extend(advice.steps);
        }
    }
    steps
}

/// Edits that passed their trial.
struct Kept {
    changes: Changes,
    analysis: Analysis,
    steps: Vec<FixStep>,
    notes: Vec<String>,
}

/// Which edits of a move are tried.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Half {
    Protection,
    Move,
}

impl Half {
    fn only_protects(self, proposal: &Proposal) -> bool {
        self == Half::Protection && !proposal.protections.is_empty()
    }

    fn actions_of<'p, 'a>(self, proposal: &'p Proposal<'a>) -> &'p [Action<'a>] {
        if self.only_protects(proposal) {
            &proposal.protections
        } else {
            &proposal.actions
        }
    }
}

struct Trials<'o> {
    goal: Goal<'o>,
    count: usize,
    most: usize,
    is_cut_short: bool,
    rulings: Rulings,
    protections: Protections<'o>,
    requests: Requests,
}

impl Trials<'_> {
    /// The next edits that pass their trial. Once there are none, `fix` learns what is left.
    fn next_change(&mut self, baseline: &Baseline, fix: &mut Fix) -> Option<Kept> {
        // What failed before the last change may work now, and a second run would find that out.
        let mut has_old_rejections = !fix.steps.is_empty() && !self.rulings.rejected.is_empty();
        while !self.is_cut_short {
            let rulings = self.rulings.clone();
            let round = Round::play(baseline, self.goal, &rulings);
            for (request, reason) in round.refusals {
                self.requests.refuse(request, reason);
            }
            if !round.proposals.is_empty() {
                if let Some(kept) = self.best_of(baseline, round.proposals) {
                    return Some(kept);
                }
            } else if std::mem::take(&mut has_old_rejections) {
                self.rulings.rejected.clear();
            } else {
                fix.by_hand = first_for_each_fault(round.by_hand, &round.next_run);
                fix.next_run = round
                    .next_run
                    .into_iter()
                    .flat_map(|advice| advice.steps)
                    .collect();
                fix.notes.extend(round.notes);
                break;
            }
        }
        None
    }

    /// Keeps some of the proposals, or else rules on at least one. The rest come up again.
    fn best_of<'a>(
        &mut self,
        baseline: &Baseline<'a>,
        mut proposals: Vec<Proposal<'a>>,
    ) -> Option<Kept> {
        let before = baseline.analysis;
        // Moves are tried before their objects are protected, so that nothing is protected in vain.
        let mut half = Half::Move;
        loop {
            // A move that has passed is not given up for want of the trial of its protection.
            if self.count >= self.most && half == Half::Move {
                self.is_cut_short = true;
                return None;
            }
            let kept = match self.run(baseline, &mut proposals, half) {
                Ok(kept) => kept,
                Err(_) if proposals.len() > 1 => {
                    proposals.truncate(proposals.len() / 2);
                    half = Half::Move;
                    continue;
                }
                Err(reason) => {
                    if let Some(only) = proposals.first() {
                        self.rulings.rejected.insert(only.key(before), reason);
                    }
                    return None;
                }
            };
            if half == Half::Move {
                if self.reject_idle(before, &kept.analysis, &proposals)
                    || self.defer_moves(before, &proposals)
                {
                    return None;
                }
                if proposals
                    .iter()
                    .any(|proposal| !proposal.protections.is_empty())
                {
                    half = Half::Protection;
                    continue;
                }
            }
            for proposal in &proposals {
                match proposal.protected_files(before.sources()) {
                    Ok(files) => self.protections.just_written.extend(files),
                    Err(declined) => {
                        self.rulings
                            .rejected
                            .insert(proposal.key(before), declined.reason);
                        return None;
                    }
                }
            }
            for request in proposals.into_iter().flat_map(|proposal| proposal.honours) {
                self.requests.honour(request);
            }
            return Some(kept);
        }
    }

    /// Rejects the proposals that fix none of their faults, and says whether there were any.
    fn reject_idle(&mut self, before: &Analysis, after: &Analysis, proposals: &[Proposal]) -> bool {
        let fixed = Trial { before, after }.fixed();
        let count = self.rulings.rejected.len();
        for proposal in proposals {
            if !proposal.faults.is_empty() && !proposal.mends_any(&fixed) {
                let reason = "that alone would not mend the fault".to_owned();
                self.rulings.rejected.insert(proposal.key(before), reason);
            }
        }
        self.rulings.rejected.len() > count
    }

    /// Leaves to a later run the moves whose protection cannot have synced, and says whether there were any.
    fn defer_moves(&mut self, before: &Analysis, proposals: &[Proposal]) -> bool {
        let count = self.rulings.deferred.len();
        for proposal in proposals
            .iter()
            .filter(|proposal| proposal.protections.is_empty())
        {
            let mut files = proposal
                .protected_at
                .iter()
                .filter_map(|&span| before.sources().file_of(span));
            if let Some(reason) = files.find_map(|file| self.protections.reason_to_wait(&file.path))
            {
                self.rulings.deferred.insert(proposal.key(before), reason);
                for request in &proposal.honours {
                    self.requests.honour(request.clone());
                }
            }
        }
        self.rulings.deferred.len() > count
    }

    /// Tries the proposals that fit together, and drops the others from the list. An error says what
    /// is wrong with the result.
    fn run<'a>(
        &mut self,
        baseline: &Baseline<'a>,
        proposals: &mut Vec<Proposal<'a>>,
        half: Half,
    ) -> Result<Kept, String> {
        self.count += 1;
        let before = baseline.analysis;
        let groups: Vec<_> = proposals
            .iter()
            .map(|proposal| half.actions_of(proposal))
            .collect();
        let Combined { changes, fits } = combine(before, &groups);
        if changes.is_empty() {
            return Err("the files already say so".to_owned());
        }
        let mut fits = fits.into_iter();
        proposals.retain(|_| fits.next() == Some(true));
        let steps = proposals
            .iter()
            .flat_map(|proposal| half.actions_of(proposal))
            .map(|action| action.step(before, None))
            .collect();

        let analysis = before
            .with_edits(changes.contents())
            .map_err(|error| error.to_string())?;
        Trial {
            before,
            after: &analysis,
        }
        .judge(baseline.waits())?;
        let mut notes = Vec::new();
        for proposal in proposals
            .iter()
            .filter(|proposal| !half.only_protects(proposal))
        {
            for condition in &proposal.conditions {
                condition(&analysis)?;
            }
            notes.extend(proposal.notes.iter().cloned());
            if !proposal.protected_at.is_empty() {
                notes.push(SECOND_HALF.to_owned());
            }
        }
        Ok(Kept {
            changes,
            analysis,
            steps,
            notes,
        })
    }
}
