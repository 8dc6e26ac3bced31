//! Edits that an engine proposes, with what they are for.

use std::rc::Rc;

use wavegraph_source::{Sources, Span};

use super::requests::Request;
use super::{FaultIndex, FixStep};
use crate::analysis::Analysis;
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
    is_protection: bool,
}

/// Why a proposal is not carried out.
pub(super) struct Obstacle {
    /// The step to show it with, counting protections first.
    pub(super) step: usize,
    pub(super) reason: String,
}

/// Edits that are kept or dropped together. It must fix one of its faults without another's help.
#[derive(Clone, Default)]
pub(crate) struct Proposal<'a> {
    /// The faults that it is for. A proposal for none need only do no harm.
    pub(crate) faults: Vec<FaultIndex>,
    pub(crate) actions: Vec<Action<'a>>,
    /// What must be merged and synced first, so that `actions` delete nothing from a running cluster.
    pub(crate) protections: Vec<Action<'a>>,
    /// Where the protection that `actions` count on is written already.
    pub(crate) protected_at: Vec<Span>,
    /// What must hold afterwards, beyond what every trial tests.
    pub(crate) conditions: Vec<Condition<'a>>,
    /// The options' requests that it fulfils.
    pub(crate) honours: Vec<Request>,
    /// What else the user should know before merging, as sentences.
    pub(crate) notes: Vec<String>,
    /// It takes no order away, and any wait that it adds was judged against today's holdups. So if it
    /// passes a trial together with others like it, it would pass alone.
    pub(crate) is_independent: bool,
}

impl<'a> Proposal<'a> {
    pub(crate) fn fixing(faults: impl IntoIterator<Item = FaultIndex>) -> Proposal<'a> {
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
            is_protection: false,
        });
    }

    /// Adds an edit that must sync before the others, which are then left to a later run. It is
    /// dropped if no cluster runs yet.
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
            is_protection: true,
        });
    }

    pub(crate) fn require(&mut self, condition: impl Fn(&Analysis) -> Result<(), String> + 'a) {
        self.conditions.push(Rc::new(condition));
    }

    /// The files that its protections change.
    pub(super) fn protected_files(&self, sources: &'a Sources) -> Result<Vec<String>, Declined> {
        let mut editor = Editor::new(sources);
        for protection in &self.protections {
            protection.apply(&mut editor)?;
        }
        Ok(editor.finish().paths().map(str::to_owned).collect())
    }

    pub(crate) fn absorb(&mut self, other: Proposal<'a>) {
        self.faults.extend(other.faults);
        self.actions.extend(other.actions);
        self.protections.extend(other.protections);
        self.protected_at.extend(other.protected_at);
        self.conditions.extend(other.conditions);
        self.honours.extend(other.honours);
        self.notes.extend(other.notes);
        self.is_independent &= other.is_independent;
    }

    /// `fixed` says of each fault whether it is gone or milder.
    pub(super) fn mends_any(&self, fixed: &[bool]) -> bool {
        self.faults.iter().any(|&fault| fixed[fault])
    }

    /// The first edit that cannot be made.
    pub(super) fn first_declined(&self, sources: &'a Sources) -> Option<Obstacle> {
        let mut step = 0;
        // Protections and actions are made in different runs, so each starts from the files as they are.
        for actions in [&self.protections, &self.actions] {
            let mut editor = Editor::new(sources);
            for action in actions {
                if let Err(Declined { reason, .. }) = action.apply(&mut editor) {
                    return Some(Obstacle { step, reason });
                }
                step += 1;
            }
        }
        None
    }

    /// Why its edits cannot be made.
    pub(crate) fn obstacle(&self, sources: &'a Sources) -> Option<String> {
        self.first_declined(sources).map(|obstacle| obstacle.reason)
    }

    /// Its steps, of which one says what stands in the way.
    pub(super) fn steps(&self, analysis: &Analysis, obstacle: &Obstacle) -> Vec<FixStep> {
        let mut steps = Vec::new();
        for (index, action) in self.protections.iter().chain(&self.actions).enumerate() {
            let reason = (index == obstacle.step).then(|| obstacle.reason.clone());
            steps.push(action.step(analysis, reason));
        }
        steps
    }

    /// The same proposal has the same key in every round.
    pub(crate) fn key(&self, analysis: &Analysis) -> String {
        let mut key = String::new();
        for action in &self.actions {
            let file = analysis
                .sources()
                .file_of(action.span)
                .map(|file| file.path.clone());
            key += &format!("{} {file:?}\n", action.summary);
        }
        key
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
            is_protection: self.is_protection,
        }
    }
}
