//! One turn of the engines at proposing edits to one analysis.

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use wavegraph_graph::Outcome;
use wavegraph_source::{Sources, Span};

use super::requests::Request;
use super::waits::Waits;
use super::{FixOptions, FixStep};
use crate::analysis::Analysis;
use crate::check::Fault;
use crate::edit::{Declined, Editor};

type Edit<'a> = Rc<dyn Fn(&mut Editor<'a>) -> Result<(), Declined> + 'a>;

/// A test of the analysis after the edits. The error says what is wrong with it.
type Condition<'a> = Rc<dyn Fn(&Analysis) -> Result<(), String> + 'a>;

/// One edit, with the sentence that tells a person to make it.
#[derive(Clone)]
pub(crate) struct Action<'a> {
    summary: String,
    span: Span,
    edit: Edit<'a>,
}

/// Edits that are kept or dropped together. It must mend one of its faults without another's help.
#[derive(Clone, Default)]
pub(crate) struct Proposal<'a> {
    /// Indices into the analysis's faults. A proposal for none need only do no harm.
    pub(crate) faults: Vec<usize>,
    pub(crate) actions: Vec<Action<'a>>,
    /// What must be merged and synced first, lest `actions` delete something from a running cluster.
    pub(crate) protections: Vec<Action<'a>>,
    /// Where the protection that `actions` count on is written already.
    pub(crate) protected_at: Vec<Span>,
    /// What must hold afterwards, beyond what every trial tests.
    pub(crate) conditions: Vec<Condition<'a>>,
    /// The options' requests that it fulfils.
    pub(crate) honours: Vec<Request>,
    /// What else the user should know before merging, as sentences.
    pub(crate) notes: Vec<String>,
}

impl<'a> Proposal<'a> {
    pub(crate) fn mending(faults: impl IntoIterator<Item = usize>) -> Proposal<'a> {
        Proposal {
            faults: faults.into_iter().collect(),
            ..Proposal::default()
        }
    }

    /// An edit that cannot be made, so that a person is told to make it.
    pub(crate) fn impossible(summary: String, span: Span, obstacle: String) -> Proposal<'a> {
        let mut proposal = Proposal::default();
        proposal.act(summary, span, move |_| {
            Err(Declined {
                reason: obstacle.clone(),
                span,
            })
        });
        proposal
    }

    /// Adds an edit. `summary` is an order without a capital or full stop: "move orders to wave 3".
    pub(crate) fn act(
        &mut self,
        summary: impl Into<String>,
        span: Span,
        edit: impl Fn(&mut Editor<'a>) -> Result<(), Declined> + 'a,
    ) {
        self.actions.push(Action {
            summary: summary.into(),
            span,
            edit: Rc::new(edit),
        });
    }

    /// Adds an edit that, unless the repository is fresh, this run makes in place of all the others.
    pub(crate) fn protect(
        &mut self,
        summary: impl Into<String>,
        span: Span,
        edit: impl Fn(&mut Editor<'a>) -> Result<(), Declined> + 'a,
    ) {
        self.protections.push(Action {
            summary: summary.into(),
            span,
            edit: Rc::new(edit),
        });
    }

    pub(crate) fn require(&mut self, condition: impl Fn(&Analysis) -> Result<(), String> + 'a) {
        self.conditions.push(Rc::new(condition));
    }

    /// The files that its protections change.
    pub(crate) fn protected_files(&self, sources: &'a Sources) -> Vec<String> {
        let mut editor = Editor::new(sources);
        match self
            .protections
            .iter()
            .try_for_each(|action| action.apply(&mut editor))
        {
            Ok(()) => editor.finish().paths().map(str::to_owned).collect(),
            Err(_) => Vec::new(),
        }
    }

    pub(crate) fn absorb(&mut self, other: Proposal<'a>) {
        self.faults.extend(other.faults);
        self.actions.extend(other.actions);
        self.protections.extend(other.protections);
        self.protected_at.extend(other.protected_at);
        self.conditions.extend(other.conditions);
        self.honours.extend(other.honours);
        self.notes.extend(other.notes);
    }

    /// The first edit that cannot be made, counting protections first, and why.
    fn declined(&self, sources: &'a Sources) -> Option<(usize, String)> {
        let declined = |actions: &[Action<'a>], before: usize| {
            let mut editor = Editor::new(sources);
            let mut numbered = actions.iter().zip(before..);
            numbered
                .find_map(|(action, index)| Some((index, action.apply(&mut editor).err()?.reason)))
        };
        declined(&self.protections, 0).or_else(|| declined(&self.actions, self.protections.len()))
    }

    /// Why its edits cannot be made.
    pub(crate) fn obstacle(&self, sources: &'a Sources) -> Option<String> {
        self.declined(sources).map(|(_, reason)| reason)
    }

    /// Its steps, of which the one numbered `culprit` says what stands in the way.
    fn steps(&self, analysis: &Analysis, culprit: usize, obstacle: &str) -> Vec<FixStep> {
        let actions = self.protections.iter().chain(&self.actions).enumerate();
        actions
            .map(|(index, action)| {
                action.step(analysis, (index == culprit).then(|| obstacle.to_owned()))
            })
            .collect()
    }

    /// The same proposal has the same key in every round.
    pub(crate) fn key(&self, analysis: &Analysis) -> String {
        let file = |action: &Action| {
            analysis
                .sources()
                .file_of(action.span)
                .map(|file| file.path.clone())
        };
        self.actions
            .iter()
            .map(|action| format!("{} {:?}\n", action.summary, file(action)))
            .collect()
    }
}

impl<'a> Action<'a> {
    pub(crate) fn apply(&self, editor: &mut Editor<'a>) -> Result<(), Declined> {
        (self.edit)(editor)
    }

    pub(crate) fn step(&self, analysis: &Analysis, obstacle: Option<String>) -> FixStep {
        FixStep {
            summary: self.summary.clone(),
            location: analysis.sources().locate(self.span),
            obstacle,
        }
    }
}

/// The analysis that edits are proposed to, for as many rounds as it takes to keep some.
pub(crate) struct Baseline<'a> {
    pub(crate) analysis: &'a Analysis,
    pub(crate) waits: OnceCell<Waits<'a>>,
}

impl<'a> Baseline<'a> {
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

pub(crate) struct Round<'a, 'r> {
    pub(crate) analysis: &'a Analysis,
    pub(crate) options: &'r FixOptions,
    pub(crate) baseline: &'r Baseline<'a>,
    rulings: &'r Rulings,
    pub(crate) proposals: Vec<Proposal<'a>>,
    /// What a later run will do, and for which faults.
    pub(crate) next_run: Vec<(Vec<usize>, Vec<FixStep>)>,
    /// What a person would have to do, and for which faults.
    pub(crate) by_hand: Vec<(Vec<usize>, Vec<FixStep>)>,
    /// The options' requests that cannot be met, and why.
    pub(crate) refusals: Vec<(Request, String)>,
    /// What to tell the user if this round is the last.
    pub(crate) notes: Vec<String>,
    /// Why the last proposal was turned down.
    pub(crate) last_obstacle: String,
}

impl<'a, 'r> Round<'a, 'r> {
    pub(crate) fn new(
        baseline: &'r Baseline<'a>,
        options: &'r FixOptions,
        rulings: &'r Rulings,
    ) -> Round<'a, 'r> {
        Round {
            analysis: baseline.analysis,
            options,
            baseline,
            rulings,
            proposals: Vec::new(),
            next_run: Vec::new(),
            by_hand: Vec::new(),
            refusals: Vec::new(),
            notes: Vec::new(),
            last_obstacle: String::new(),
        }
    }

    /// How many proposals have been taken, for this run or a later one.
    pub(crate) fn taken(&self) -> usize {
        self.proposals.len() + self.next_run.len()
    }

    /// Adds a note to the proposals from number `first` on that mend something on which a cluster may
    /// have given up already.
    pub(crate) fn tell_how_to_resume(&mut self, first: usize, note: &str) {
        let may_have_stalled =
            |&fault: &usize| self.analysis.faults[fault].outcome <= Outcome::Race;
        for proposal in &mut self.proposals[first..] {
            if !self.options.fresh && proposal.faults.iter().any(may_have_stalled) {
                proposal.notes.push(note.to_owned());
            }
        }
    }

    /// The faults to mend, each with its index.
    pub(crate) fn faults(&self) -> impl Iterator<Item = (usize, &'a Fault)> + use<'a, 'r> {
        let options = self.options;
        self.analysis
            .faults
            .iter()
            .enumerate()
            .filter(move |(_, fault)| options.wants(fault.outcome))
    }

    /// Hands in a proposal. False if its edits cannot be made or have failed a trial before: then
    /// offer the next cheapest remedy. If none works, the first is shown as a change to make by hand.
    pub(crate) fn offer(&mut self, proposal: Proposal<'a>) -> bool {
        let Some(proposal) = self.advise(proposal) else {
            return false;
        };
        match self.rulings.deferred.get(&proposal.key(self.analysis)) {
            Some(reason) => {
                let steps = proposal.steps(self.analysis, proposal.actions.len() - 1, reason);
                self.next_run.push((proposal.faults, steps));
            }
            None => self.proposals.push(proposal),
        }
        true
    }

    /// Leaves a proposal to a person if something stands in its way, and otherwise returns it.
    pub(crate) fn advise(&mut self, mut proposal: Proposal<'a>) -> Option<Proposal<'a>> {
        if self.options.fresh {
            proposal.protections.clear();
            proposal.protected_at.clear();
        }
        let last = proposal.protections.len() + proposal.actions.len().checked_sub(1)?;
        let rejection = || {
            Some((
                last,
                self.rulings
                    .rejected
                    .get(&proposal.key(self.analysis))?
                    .clone(),
            ))
        };
        let Some((culprit, obstacle)) =
            rejection().or_else(|| proposal.declined(self.analysis.sources()))
        else {
            return Some(proposal);
        };
        self.by_hand.push((
            proposal.faults.clone(),
            proposal.steps(self.analysis, culprit, &obstacle),
        ));
        self.last_obstacle = obstacle;
        None
    }

    /// Says what a person should do about faults that no edit can mend, and why none can.
    pub(crate) fn explain(
        &mut self,
        faults: Vec<usize>,
        summary: String,
        span: Span,
        obstacle: String,
    ) {
        let location = self.analysis.sources().locate(span);
        self.last_obstacle.clone_from(&obstacle);
        self.by_hand.push((
            faults,
            vec![FixStep {
                summary,
                location,
                obstacle: Some(obstacle),
            }],
        ));
    }
}
