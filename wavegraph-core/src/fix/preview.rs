//! What a fix would do about each of a few causes, for a report that must not take long.
//!
//! Each answer comes from the driver, confined to that cause, so it is what `fix --only` prints. Causes
//! whose edits cannot bear on each other share one trial.

use rustc_hash::FxHashSet;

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
        needs_unlimited_retries: bool,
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
    let question = |selection| Question {
        selection,
        rulings: vec![Rulings::default(); asked.len()],
        answer: Preview::Unknown,
        is_open: true,
    };
    let mut questions: Vec<_> = causes.iter().map(question).collect();
    for unlimited_retries in [false, true] {
        let options = FixOptions {
            unlimited_retries,
            ..FixOptions::default()
        };
        bench.try_together(&mut questions, &options);
        for question in questions.iter_mut().filter(|it| it.is_open) {
            bench.try_alone(question, &options);
        }
    }
    questions.into_iter().map(|it| it.answer).collect()
}

/// What is known so far about one cause.
struct Question<'s> {
    selection: &'s Selection,
    /// What trials have refused, in each analysis.
    rulings: Vec<Rulings>,
    answer: Preview,
    /// Whether further options may give a better answer.
    is_open: bool,
}

impl<'s> Question<'s> {
    fn goal<'o>(&self, options: &'o FixOptions) -> Goal<'o>
    where
        's: 'o,
    {
        Goal {
            options,
            only: Some(self.selection),
        }
    }

    fn answer_with(&mut self, options: &FixOptions, steps: Vec<FixStep>, is_partial: bool) {
        self.is_open = false;
        self.answer = Preview::Writes {
            steps,
            needs_unlimited_retries: options.unlimited_retries,
            is_partial,
        };
    }
}

struct Bench<'a, 'b> {
    baselines: Vec<Baseline<'a>>,
    bystanders: &'b dyn Fn() -> &'a [Analysis],
    trials_left: usize,
}

impl<'a> Bench<'a, '_> {
    /// Answers the questions whose proposals are all independent, if those pass one trial together.
    fn try_together(&mut self, questions: &mut [Question], options: &FixOptions) {
        let [baseline] = self.baselines.as_slice() else {
            return;
        };
        let open = Vec::from_iter(questions.iter_mut().filter(|it| it.is_open));
        if open.len() < 2 || self.trials_left == 0 {
            return;
        }
        let before = baseline.analysis;
        let mut batch = Vec::new();
        for question in open {
            let round = Round::play(baseline, question.goal(options), &question.rulings[0]);
            let (proposals, leaves_some) = (round.proposals, !round.by_hand.is_empty());
            if !proposals.is_empty() && proposals.iter().all(|it| it.is_independent) {
                batch.push((question, proposals, leaves_some));
            }
        }
        if batch.len() < 2 || !(self.bystanders)().is_empty() {
            return;
        }
        self.trials_left -= 1;
        let all = batch.iter().flat_map(|(_, proposals, _)| proposals);
        let Some(fixed) = fixed_together(baseline, all) else {
            return;
        };
        for (question, proposals, leaves_some) in batch {
            if proposals.iter().all(|it| it.mends_any(&fixed)) {
                let actions = proposals.iter().flat_map(|it| &it.actions);
                let mut steps = Vec::from_iter(actions.map(|it| it.step(before, None)));
                driver::drop_repeats(&mut steps);
                question.answer_with(options, steps, leaves_some);
            }
        }
    }

    /// Runs the fix in one analysis after another, until it has edits that harm no other.
    fn try_alone(&mut self, question: &mut Question, options: &FixOptions) {
        let goal = question.goal(options);
        let mut left = Vec::new();
        let mut could_use_retries = false;
        question.is_open = false;
        for (turn, baseline) in self.baselines.iter().enumerate() {
            let rulings = std::mem::take(&mut question.rulings[turn]);
            let run = driver::run_from(baseline, goal, rulings, self.trials_left);
            self.trials_left = self.trials_left.saturating_sub(run.trials);
            let fix = run.fix;
            if !fix.changes.is_empty() {
                let others = self.others_than(turn);
                // Edits that are still to come could harm another, and then all would be dropped.
                if run.is_cut_short && !others.is_empty() {
                    return;
                }
                let Err(harm) = after_edits(&others, &fix.changes) else {
                    let steps = [fix.steps, fix.next_run].concat();
                    return question.answer_with(options, steps, !fix.by_hand.is_empty());
                };
                left.extend(fix.steps.iter().map(|step| step.stopped_by(&harm)));
            } else if run.is_cut_short {
                return;
            }
            left.extend(fix.next_run.into_iter().chain(fix.by_hand));
            could_use_retries |= run.could_use_retries;
            question.rulings[turn] = run.rulings;
        }
        question.is_open = could_use_retries;
        if question.answer == Preview::Unknown {
            question.answer = Preview::Leaves(left);
        }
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
