//! One turn of the engines at proposing edits to one analysis.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{FixOptions, FixStep};
use crate::check::{Analysis, Fault};
use crate::edit::{Declined, Editor};
use crate::source::{Sources, Span};

type Edit<'a> = Rc<dyn Fn(&mut Editor<'a>) -> Result<(), Declined> + 'a>;

/// One edit, with the sentence that tells a person to make it.
#[derive(Clone)]
pub(super) struct Action<'a> {
    summary: String,
    span: Span,
    edit: Edit<'a>,
}

/// Edits that are kept or dropped together. It must mend one of its faults without another's help.
#[derive(Clone, Default)]
pub(super) struct Proposal<'a> {
    /// Indices into the analysis's faults. A proposal for none need only do no harm.
    pub(super) faults: Vec<usize>,
    pub(super) actions: Vec<Action<'a>>,
    /// What must be merged and synced first, lest `actions` delete something from a running cluster.
    pub(super) protections: Vec<Action<'a>>,
    /// What else the user should know before merging, as sentences.
    pub(super) notes: Vec<String>,
}

impl<'a> Proposal<'a> {
    pub(super) fn mending(faults: impl IntoIterator<Item = usize>) -> Proposal<'a> {
        Proposal { faults: faults.into_iter().collect(), ..Proposal::default() }
    }

    /// An edit that cannot be made, so that a person is told to make it.
    pub(super) fn impossible(summary: String, span: Span, obstacle: String) -> Proposal<'a> {
        let mut proposal = Proposal::default();
        proposal.act(summary, span, move |_| Err(Declined { reason: obstacle.clone(), span }));
        proposal
    }

    /// Adds an edit. `summary` is an order without a capital or full stop: "move orders to wave 3".
    pub(super) fn act(
        &mut self,
        summary: impl Into<String>,
        span: Span,
        edit: impl Fn(&mut Editor<'a>) -> Result<(), Declined> + 'a,
    ) {
        self.actions.push(Action { summary: summary.into(), span, edit: Rc::new(edit) });
    }

    /// Adds an edit that, unless the repository is fresh, this run makes in place of all the others.
    pub(super) fn protect(
        &mut self,
        summary: impl Into<String>,
        span: Span,
        edit: impl Fn(&mut Editor<'a>) -> Result<(), Declined> + 'a,
    ) {
        self.protections.push(Action { summary: summary.into(), span, edit: Rc::new(edit) });
    }

    pub(super) fn absorb(&mut self, other: Proposal<'a>) {
        self.faults.extend(other.faults);
        self.actions.extend(other.actions);
        self.protections.extend(other.protections);
        self.notes.extend(other.notes);
    }

    /// The first edit that cannot be made, counting protections first, and why.
    fn declined(&self, sources: &'a Sources) -> Option<(usize, String)> {
        let declined = |actions: &[Action<'a>], before: usize| {
            let mut editor = Editor::new(sources);
            let mut numbered = actions.iter().zip(before..);
            numbered.find_map(|(action, index)| Some((index, action.apply(&mut editor).err()?.reason)))
        };
        declined(&self.protections, 0).or_else(|| declined(&self.actions, self.protections.len()))
    }

    pub(super) fn can_be_made(&self, sources: &'a Sources) -> bool {
        self.declined(sources).is_none()
    }

    /// The same proposal has the same key in every round.
    pub(super) fn key(&self, analysis: &Analysis) -> String {
        let file = |action: &Action| analysis.sources().file_of(action.span).map(|file| file.path.clone());
        self.actions.iter().map(|action| format!("{} {:?}\n", action.summary, file(action))).collect()
    }
}

impl<'a> Action<'a> {
    pub(super) fn apply(&self, editor: &mut Editor<'a>) -> Result<(), Declined> {
        (self.edit)(editor)
    }

    pub(super) fn step(&self, analysis: &Analysis, obstacle: Option<String>) -> FixStep {
        FixStep { summary: self.summary.clone(), location: analysis.sources().locate(self.span), obstacle }
    }
}

pub(super) struct Round<'a> {
    pub(super) analysis: &'a Analysis,
    pub(super) options: &'a FixOptions,
    /// Why earlier trials dropped a proposal, by its key.
    rejected: &'a FxHashMap<String, String>,
    pub(super) proposals: Vec<Proposal<'a>>,
    /// What a person would have to do, and for which faults.
    pub(super) by_hand: Vec<(Vec<usize>, Vec<FixStep>)>,
}

impl<'a> Round<'a> {
    pub(super) fn new(
        analysis: &'a Analysis,
        options: &'a FixOptions,
        rejected: &'a FxHashMap<String, String>,
    ) -> Round<'a> {
        Round { analysis, options, rejected, proposals: Vec::new(), by_hand: Vec::new() }
    }

    /// The faults to mend, each with its index.
    pub(super) fn faults(&self) -> impl Iterator<Item = (usize, &'a Fault)> + use<'a> {
        let options = self.options;
        self.analysis.faults.iter().enumerate().filter(move |(_, fault)| options.wants(fault.outcome))
    }

    /// Hands in a proposal. False if its edits cannot be made or have failed a trial before: then
    /// offer the next cheapest remedy. If none works, the first is shown as a change to make by hand.
    pub(super) fn offer(&mut self, proposal: Proposal<'a>) -> bool {
        let viable = self.advise(proposal);
        viable.map(|proposal| self.proposals.push(proposal)).is_some()
    }

    /// Leaves a proposal to a person if something stands in its way, and otherwise returns it.
    pub(super) fn advise(&mut self, mut proposal: Proposal<'a>) -> Option<Proposal<'a>> {
        if self.options.fresh {
            proposal.protections.clear();
        }
        let last = proposal.protections.len() + proposal.actions.len().checked_sub(1)?;
        let rejection = || Some((last, self.rejected.get(&proposal.key(self.analysis))?.clone()));
        let Some((culprit, obstacle)) = rejection().or_else(|| proposal.declined(self.analysis.sources()))
        else {
            return Some(proposal);
        };
        let actions = proposal.protections.iter().chain(&proposal.actions).enumerate();
        let steps = actions
            .map(|(index, action)| action.step(self.analysis, (index == culprit).then(|| obstacle.clone())));
        self.by_hand.push((proposal.faults.clone(), steps.collect()));
        None
    }

    /// Says what a person should do about faults that no edit can mend, and why none can.
    pub(super) fn explain(&mut self, faults: Vec<usize>, summary: String, span: Span, obstacle: String) {
        let location = self.analysis.sources().locate(span);
        self.by_hand.push((faults, vec![FixStep { summary, location, obstacle: Some(obstacle) }]));
    }
}
