//! One turn of the engines at proposing edits to one analysis.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;
use wavegraph_graph::Outcome;
use wavegraph_source::Span;

use super::proposal::Obstacle;
use super::requests::Request;
use super::waits::Waits;
use super::{FaultIndex, FixOptions, FixStep, Goal, Proposal};
use crate::analysis::Analysis;
use crate::check::Fault;

/// The analysis that edits are proposed to, for as many rounds as it takes to keep some.
pub(crate) struct Baseline<'a> {
    pub(crate) analysis: &'a Analysis,
    waits: OnceCell<Waits<'a>>,
}

impl<'a> Baseline<'a> {
    pub(super) fn of(analysis: &'a Analysis) -> Baseline<'a> {
        Baseline {
            analysis,
            waits: OnceCell::new(),
        }
    }

    pub(crate) fn waits(&self) -> &Waits<'a> {
        self.waits.get_or_init(|| Waits::of(self.analysis))
    }
}

/// What earlier trials decided about proposals, and why, by each proposal's key.
#[derive(Clone, Default)]
pub(crate) struct Rulings {
    pub(crate) rejected: FxHashMap<String, String>,
    /// These passed, but belong to a later run.
    pub(crate) deferred: FxHashMap<String, String>,
}

/// Steps that this run does not take, with the faults that they would fix.
pub(crate) struct Advice {
    pub(crate) faults: Vec<FaultIndex>,
    pub(crate) steps: Vec<FixStep>,
}

pub(crate) struct Round<'a, 'r> {
    pub(crate) analysis: &'a Analysis,
    pub(crate) options: &'r FixOptions,
    goal: Goal<'r>,
    pub(crate) baseline: &'r Baseline<'a>,
    rulings: &'r Rulings,
    pub(crate) proposals: Vec<Proposal<'a>>,
    /// Where in `proposals` the first with each key is.
    places: FxHashMap<String, usize>,
    /// What a later run will do.
    pub(crate) next_run: Vec<Advice>,
    /// What a person would have to do.
    pub(crate) by_hand: Vec<Advice>,
    /// The options' requests that cannot be met, and why.
    pub(crate) refusals: Vec<(Request, String)>,
    /// What to tell the user if this round is the last.
    pub(crate) notes: Vec<String>,
    /// Why the last proposal was turned down.
    pub(crate) last_obstacle: String,
}

impl<'a, 'r> Round<'a, 'r> {
    /// Gives each engine its turn.
    pub(super) fn play(
        baseline: &'r Baseline<'a>,
        goal: Goal<'r>,
        rulings: &'r Rulings,
    ) -> Round<'a, 'r> {
        let mut round = Round {
            analysis: baseline.analysis,
            options: goal.options,
            goal,
            baseline,
            rulings,
            proposals: Vec::new(),
            places: FxHashMap::default(),
            next_run: Vec::new(),
            by_hand: Vec::new(),
            refusals: Vec::new(),
            notes: Vec::new(),
            last_obstacle: String::new(),
        };
        for fixes in baseline.analysis.engines.fixes() {
            (fixes.propose)(&mut round);
        }
        round
    }

    /// Whether a trial has refused any proposal, so that dearer ones are worth working out.
    pub(crate) fn has_rejections(&self) -> bool {
        !self.rulings.rejected.is_empty()
    }

    /// How many proposals have been taken, for this run or a later one.
    pub(crate) fn taken(&self) -> usize {
        self.proposals.len() + self.next_run.len()
    }

    /// Adds a note to the proposals from number `first` on that fix something on which a cluster may
    /// have given up already.
    pub(crate) fn tell_how_to_resume(&mut self, first: usize, note: &str) {
        if self.options.fresh {
            return;
        }
        let faults = &self.analysis.faults;
        for proposal in &mut self.proposals[first..] {
            let may_have_stalled = proposal
                .faults
                .iter()
                .any(|&fault| faults[fault].outcome <= Outcome::Race);
            if may_have_stalled {
                proposal.notes.push(note.to_owned());
            }
        }
    }

    /// The faults to fix, each with its index.
    pub(crate) fn faults(&self) -> impl Iterator<Item = (FaultIndex, &'a Fault)> + use<'a, 'r> {
        let (analysis, goal) = (self.analysis, self.goal);
        let all = analysis.faults.iter().enumerate();
        // Milder faults can be chosen too, but no order mends them.
        all.filter(move |(_, fault)| fault.outcome <= Outcome::Heals && goal.wants(analysis, fault))
    }

    /// Hands in a proposal. False if its edits cannot be made or have failed a trial before: then
    /// offer the next cheapest remedy. If none works, the first is shown as a change to make by hand.
    pub(crate) fn offer(&mut self, proposal: Proposal<'a>) -> bool {
        let Some(proposal) = self.advise(proposal) else {
            return false;
        };
        let key = proposal.key(self.analysis);
        match self.rulings.deferred.get(&key) {
            Some(reason) => {
                let obstacle = Obstacle {
                    step: proposal.actions.len() - 1,
                    reason: reason.clone(),
                };
                self.next_run.push(Advice {
                    steps: proposal.steps(self.analysis, &obstacle),
                    faults: proposal.faults,
                });
            }
            None => {
                self.places.entry(key).or_insert(self.proposals.len());
                self.proposals.push(proposal);
            }
        }
        true
    }

    /// Offers a proposal unless the same one is already in this round, as when clusters share files.
    pub(crate) fn offer_once(&mut self, proposal: Proposal<'a>) -> bool {
        let Some(&place) = self.places.get(&proposal.key(self.analysis)) else {
            return self.offer(proposal);
        };
        self.proposals[place].faults.extend(proposal.faults);
        true
    }

    /// Leaves a proposal to a person if something stands in its way, and otherwise returns it.
    pub(crate) fn advise(&mut self, mut proposal: Proposal<'a>) -> Option<Proposal<'a>> {
        if self.options.fresh {
            proposal.protections.clear();
            proposal.protected_at.clear();
        }
        if proposal.actions.is_empty() {
            return None;
        }
        let Some(obstacle) = self.obstacle_to(&proposal) else {
            return Some(proposal);
        };
        self.by_hand.push(Advice {
            steps: proposal.steps(self.analysis, &obstacle),
            faults: proposal.faults,
        });
        self.last_obstacle = obstacle.reason;
        None
    }

    /// Why a trial has rejected the proposal, or else why one of its edits cannot be made.
    fn obstacle_to(&self, proposal: &Proposal<'a>) -> Option<Obstacle> {
        match self.rulings.rejected.get(&proposal.key(self.analysis)) {
            // A trial judges all steps together, so its reason is shown after the last.
            Some(reason) => Some(Obstacle {
                step: proposal.protections.len() + proposal.actions.len() - 1,
                reason: reason.clone(),
            }),
            None => proposal.first_declined(self.analysis.sources()),
        }
    }

    /// Says what a person should do about faults that no edit can fix, and why none can.
    pub(crate) fn explain(
        &mut self,
        faults: Vec<FaultIndex>,
        summary: String,
        span: Span,
        obstacle: String,
    ) {
        let location = self.analysis.sources().locate(span);
        self.last_obstacle.clone_from(&obstacle);
        self.by_hand.push(Advice {
            faults,
            steps: vec![FixStep {
                summary,
                location,
                obstacle: Some(obstacle),
                is_protection: false,
            }],
        });
    }
}
