//! What the reports for people tell: the verdicts, each cause once, and what to do next.

use std::time::Duration;

use wavegraph_graph::text::{counted, listed};
use wavegraph_graph::{BlindSpot, Outcome};
use wavegraph_source::Location;

use super::summary::{Level, Summary};
use super::verdict::Verdict;
use crate::analysis::Analysis;
use crate::check::since::OrderChange;
use crate::check::{Cause, Fault, Finding, Prerequisite};

/// A retry that comes this late costs time that a wait would save.
const SLOW_RETRY: Duration = Duration::from_secs(60);

pub(crate) struct Account<'a> {
    pub(crate) summary: Summary<'a>,
    /// The gravest first.
    pub(crate) verdicts: Vec<Verdict<'a>>,
    /// Those that fail the check first, then by rank.
    pub(crate) causes: Vec<Told<'a>>,
    /// With `--since`, only the new ones.
    pub(crate) prerequisites: Vec<&'a Prerequisite>,
    /// With `--since`, only the new ones.
    pub(crate) blind_spots: Vec<&'a BlindSpot>,
    pub(crate) order: &'a OrderChange,
    /// The one command to run next, and what it does, as a sentence with the command in backticks.
    pub(crate) next: Option<String>,
}

/// A cause, told through one of its findings.
pub(crate) struct Told<'a> {
    pub(crate) cause: &'a Cause,
    pub(crate) analysis: &'a Analysis,
    pub(crate) fault: &'a Fault,
    pub(crate) finding: &'a Finding,
    /// Its other findings.
    pub(crate) others: Vec<&'a Finding>,
    pub(crate) level: Level,
    /// The line that a change touched, or else the finding's own line in this repository.
    pub(crate) annotated_at: Location,
    /// The finding's help, or what a trial of `fix` has shown.
    pub(crate) help: String,
    /// The command that writes the edit for it, if a trial has shown that there is one.
    pub(crate) fix_command: Option<String>,
}

impl Told<'_> {
    /// Whether it is told without being asked for.
    pub(crate) fn is_grave(&self) -> bool {
        self.level != Level::Note
    }

    /// Whether it heals, but only after a long pause that a change of order could spare.
    pub(crate) fn is_slow(&self) -> bool {
        let graph = self.analysis.graph();
        let Some(need) = self.fault.need_ids.first().map(|&id| graph.need(id)) else {
            return false;
        };
        // Nothing can be made to wait for what creates it, nor for what it creates.
        let is_kin = |&it| graph.is_within(it, need.phase) || graph.is_within(need.phase, it);
        self.cause.outcome == Outcome::Heals
            && need.retry_policy.interval() >= Some(SLOW_RETRY)
            && !self.fault.providers.iter().any(is_kin)
    }

    /// "holds up 62 phases, in production". It may be empty.
    fn reach(&self, summary: &Summary<'_>) -> String {
        let phases = counted(self.cause.holds_up, "phase");
        let held_up = match self.cause.outcome {
            _ if self.cause.holds_up == 0 => None,
            Outcome::Blocked => Some(format!("holds up {phases}")),
            _ => Some(format!("would hold up {phases}")),
        };
        let environments = match (summary.environments.len(), self.cause.environments.len()) {
            (1, _) | (_, 0) => None,
            (all @ 3.., own) if all == own => Some(format!("in all {all} environments")),
            _ => Some(format!("in {}", listed(&self.cause.environments))),
        };
        Vec::from_iter(held_up.into_iter().chain(environments)).join(", ")
    }

    /// What the other findings add: "the same goes for a and b, also with c".
    fn likewise(&self, summary: &Summary<'_>) -> Option<String> {
        let name = |finding: &Finding| Some(summary.name(finding.phase.as_deref()?).to_owned());
        let own_name = name(self.finding);
        let names = self.others.iter().filter_map(|it| name(it));
        let names = listed(names.filter(|it| Some(it) != own_name.as_ref()));
        let needs = self.others.iter().filter_map(|it| it.need.as_ref());
        let needs = listed(needs.filter(|&it| Some(it) != self.finding.need.as_ref()));
        match (names.is_empty(), needs.is_empty()) {
            (true, true) => None,
            (false, true) => Some(format!("the same goes for {names}")),
            (true, false) => Some(format!("the same goes for {needs}")),
            (false, false) => Some(format!("the same goes for {names}, also with {needs}")),
        }
    }

    /// The finding's notes, and then what the others add.
    pub(crate) fn notes(&self, summary: &Summary<'_>) -> Vec<String> {
        let own = self.finding.notes.iter().cloned();
        own.chain(self.likewise(summary)).collect()
    }

    /// "cause 1: holds up 62 phases, in production".
    pub(crate) fn heading(&self, summary: &Summary<'_>) -> String {
        match self.reach(summary) {
            reach if reach.is_empty() => self.called(summary),
            reach => format!("{}: {reach}", self.called(summary)),
        }
    }

    /// "cause 1". Its number counts the causes that `--since` leaves out, where it would only puzzle.
    pub(crate) fn called(&self, summary: &Summary<'_>) -> String {
        match summary.since {
            Some(_) => "a new cause".into(),
            None => format!("cause {}", self.cause.id),
        }
    }
}

impl Account<'_> {
    /// "Secret/a/b with token, for web (web.yaml:4); its value must be in the store".
    pub(crate) fn prerequisite_sentence(&self, needed: &Prerequisite) -> String {
        let mut text = needed.need.clone();
        if !needed.keys.is_empty() {
            text += &format!(" with {}", listed(&needed.keys));
        }
        let users = listed(needed.phases.iter().map(|id| self.summary.name(id)));
        text += &format!(", for {users} ({})", needed.location);
        if let Some(hint) = &needed.hint {
            text += &format!("; {hint}");
        }
        text
    }
}
