//! A fix, as users see it.

use serde::Serialize;
use wavegraph_graph::Outcome;
use wavegraph_source::Location;

use super::Goal;
use crate::analysis::Analysis;
use crate::check::Finding;
use crate::check::causes::grouping::Grouping;
use crate::edit::Changes;

/// Edits that fix a repository's order. Nothing is written until [`Changes::write`] is called.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Fix {
    /// The version of this format.
    pub version: u32,
    /// The edits.
    #[serde(skip)]
    pub changes: Changes,
    /// What the edits do.
    pub steps: Vec<FixStep>,
    /// What else to know before merging them.
    pub notes: Vec<String>,
    /// Some objects are only protected from deletion so far. Merge and sync that, then fix again to
    /// move them.
    pub needs_second_run: bool,
    /// What that later run will do.
    pub next_run: Vec<FixStep>,
    /// Changes that could not be made safely.
    pub by_hand: Vec<FixStep>,
    /// The findings, of the outcomes that were to be fixed, that are left after the edits.
    pub remaining: Vec<Finding>,
    /// For each of `remaining`, a number that it shares with those of the same cause.
    #[serde(skip)]
    pub(crate) remaining_causes: Vec<usize>,
    /// How many findings were left alone only because they heal.
    #[serde(skip)]
    pub(crate) healing: usize,
}

/// One change to a repository.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct FixStep {
    /// What to do, such as "move orders from wave 1 to 3".
    pub summary: String,
    /// Where.
    pub location: Option<Location>,
    /// For a change that is left to a person or a later run: why it was not made, unless it only goes with one that says.
    pub obstacle: Option<String>,
    /// It only prepares for a move, in the run before.
    #[serde(skip)]
    pub(crate) is_protection: bool,
}

impl FixStep {
    pub(super) fn stopped_by(&self, obstacle: &str) -> FixStep {
        FixStep {
            obstacle: Some(obstacle.to_owned()),
            ..self.clone()
        }
    }
}

impl Fix {
    pub(crate) fn empty() -> Fix {
        Fix {
            version: 1,
            changes: Changes::default(),
            steps: Vec::new(),
            notes: Vec::new(),
            needs_second_run: false,
            next_run: Vec::new(),
            by_hand: Vec::new(),
            remaining: Vec::new(),
            remaining_causes: Vec::new(),
            healing: 0,
        }
    }

    /// `last` are the analyses after all edits.
    pub(super) fn list_what_is_left(&mut self, last: &[Analysis], goal: Goal) {
        let mut grouping = Grouping::default();
        let mut left = Vec::new();
        for analysis in last {
            for (_, fault) in analysis.own_faults() {
                if goal.wants(analysis, fault) {
                    left.push((analysis.finding(fault), grouping.group_of(analysis, fault)));
                } else if fault.outcome == Outcome::Heals && goal.may_widen_to(fault) {
                    self.healing += 1;
                }
            }
        }
        left.sort_by_key(|(finding, _)| finding.outcome);
        (self.remaining, self.remaining_causes) = left.into_iter().unzip();
    }
}
