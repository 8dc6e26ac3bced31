//! What a fix would do about each of a few causes, for a report that must not take long.
//!
//! Each answer comes from the driver, confined to that cause, so it is what `fix --only` prints. Causes
//! whose edits cannot bear on each other share one trial.

use rustc_hash::{FxHashMap, FxHashSet};

use super::driver;
use super::environments::after_edits;
use super::round::{Baseline, Round, Rulings};
use super::trial::{Combined, Trial, combine};
use super::{FixOptions, FixStep, Goal, Proposal, Selection};
use crate::analysis::Analysis;

/// All causes together get this many trials, as long as the graphs that those judge have no more than so
/// many gates in all. There is always one.
const MOST_TRIALS: usize = 8;
const MOST_GATES: usize = 10_000;

/// What a fix that is confined to one cause does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Preview {
    /// It prints a diff.
    Writes {
        /// With those of the next run, if it takes two.
        steps: Vec<FixStep>,
        /// Some of the cause's findings stay.
        is_partial: bool,
    },
    /// It prints none, and leaves these steps to a person. There are none if it has no remedy at all.
    Leaves(Vec<FixStep>),
    /// The trials were spent before it could be told.
    Unknown,
}

/// One answer for each of `causes`, of which the first get the trials. `bystanders` gives the analyses that
/// are only to be kept from harm, and is called only once there are edits.
pub(crate) fn preview<'a>(
    asked: &'a [Analysis],
    bystanders: &dyn Fn() -> &'a [Analysis],
    causes: &[Selection],
) -> Vec<Preview> {
    let gates: usize = asked.iter().map(|it| it.graph().gates().len()).sum();
    let mut bench = Bench {
        baselines: asked.iter().map(Baseline::of).collect(),
        bystanders,
        trials_left: (MOST_GATES / gates.max(1)).clamp(1, MOST_TRIALS),
    };
    // Options that come at a price, such as unlimited retries, are for `fix` to offer along with that price.
    let options = &FixOptions::default();
    let goals = Vec::from_iter(causes.iter().map(|selection| Goal {
        options,
        only: Some(selection),
    }));
    let mut together = bench.try_together(&goals);
    let answer = |(index, &goal)| {
        together
            .remove(&index)
            .unwrap_or_else(|| bench.try_alone(goal))
    };
    goals.iter().enumerate().map(answer).collect()
}

struct Bench<'a, 'b> {
    baselines: Vec<Baseline<'a>>,
    bystanders: &'b dyn Fn() -> &'a [Analysis],
    trials_left: usize,
}

impl<'a> Bench<'a, '_> {
    /// The answers, by place among `goals`, for those whose proposals are all independent, if those pass
    /// one trial together.
    fn try_together(&mut self, goals: &[Goal<'_>]) -> FxHashMap<usize, Preview> {
        let mut answers = FxHashMap::default();
        let ([baseline], 2..) = (self.baselines.as_slice(), goals.len()) else {
            return answers;
        };
        let mut batch = Vec::new();
        for (index, &goal) in goals.iter().enumerate() {
            let rulings = Rulings::default();
            let round = Round::play(baseline, goal, &rulings);
            let (proposals, is_partial) = (round.proposals, !round.by_hand.is_empty());
            // Such edits are the dearest to work out, and would be worked out again on their own.
            if proposals.iter().any(|it| !it.is_independent) {
                break;
            }
            if !proposals.is_empty() {
                batch.push((index, proposals, is_partial));
            }
        }
        if batch.len() < 2 || !(self.bystanders)().is_empty() {
            return answers;
        }
        self.trials_left -= 1;
        let all = batch.iter().flat_map(|(_, proposals, _)| proposals);
        let Some(fixed) = fixed_together(baseline, all) else {
            return answers;
        };
        for (index, proposals, is_partial) in batch {
            if proposals.iter().all(|it| it.mends_any(&fixed)) {
                let actions = proposals.iter().flat_map(|it| &it.actions);
                let mut steps = Vec::from_iter(actions.map(|it| it.step(baseline.analysis, None)));
                driver::drop_repeats(&mut steps);
                answers.insert(index, Preview::Writes { steps, is_partial });
            }
        }
        answers
    }

    /// Runs the fix in one analysis after another, until it has edits that harm no other.
    fn try_alone(&mut self, goal: Goal<'_>) -> Preview {
        if self.trials_left == 0 {
            return Preview::Unknown;
        }
        let mut left = Vec::new();
        for (turn, baseline) in self.baselines.iter().enumerate() {
            let run = driver::run_from(baseline, goal, self.trials_left);
            self.trials_left = self.trials_left.saturating_sub(run.trials);
            let fix = run.fix;
            if !fix.changes.is_empty() {
                let others = self.others_than(turn);
                // Edits that are still to come could harm another, and then all would be dropped.
                if run.is_cut_short && !others.is_empty() {
                    return Preview::Unknown;
                }
                let Err(harm) = after_edits(&others, &fix.changes) else {
                    return Preview::Writes {
                        steps: [fix.steps, fix.next_run].concat(),
                        is_partial: !fix.by_hand.is_empty(),
                    };
                };
                left.extend(fix.steps.iter().map(|step| step.stopped_by(&harm)));
            } else if run.is_cut_short {
                return Preview::Unknown;
            }
            left.extend(fix.next_run.into_iter().chain(fix.by_hand));
        }
        Preview::Leaves(left)
    }

    fn others_than(&self, turn: usize) -> Vec<&'a Analysis> {
        let asked = self.baselines.iter().map(|it| it.analysis);
        let mut others = Vec::from_iter(asked.chain((self.bystanders)()));
        others.remove(turn);
        others
    }
}

/// For each fault, whether the proposals mend it. Nothing if they do not all fit, or do harm.
fn fixed_together<'p, 'a: 'p>(
    baseline: &Baseline<'a>,
    proposals: impl Iterator<Item = &'p Proposal<'a>>,
) -> Option<Vec<bool>> {
    let before = baseline.analysis;
    let mut seen = FxHashSet::default();
    let distinct = proposals.filter(|it| seen.insert(it.key(before)));
    let groups = Vec::from_iter(distinct.map(|it| it.actions.as_slice()));
    let Combined { changes, fits } = combine(before, &groups);
    if fits.contains(&false) {
        return None;
    }
    let after = &before.with_edits(changes.contents()).ok()?;
    let trial = Trial { before, after };
    trial.judge(baseline.waits()).ok()?;
    Some(trial.fixed())
}
