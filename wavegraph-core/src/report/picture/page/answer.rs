//! What the page opens on: an environment's verdict and causes, as `check` words them.

use rustc_hash::FxHashSet;
use serde::Serialize;
use wavegraph_graph::Outcome;

use crate::check::{Environment, Finding, Prerequisite, Readiness};
use crate::report::account::{Account, Told};
use crate::report::verdict::Standing;

#[derive(Serialize)]
pub(crate) struct Answer<'a> {
    pub(super) name: &'a str,
    verdict: Readiness,
    sentence: String,
    causes: Vec<OwnCause<'a>>,
    prerequisites: Vec<Prerequisite>,
}

/// A cause, with those of its findings that are in one environment.
#[derive(Serialize)]
struct OwnCause<'a> {
    id: usize,
    outcome: Outcome,
    summary: &'a str,
    help: &'a str,
    /// Whether `check` tells it without being asked.
    is_grave: bool,
    /// In all of `environments`.
    holds_up: usize,
    environments: &'a [String],
    findings: Vec<&'a Finding>,
}

impl<'a> Answer<'a> {
    /// `account` is that of the whole platform.
    pub(crate) fn new(
        environment: &'a Environment,
        standing: &Standing,
        account: &'a Account<'_>,
    ) -> Answer<'a> {
        let name = &environment.name;
        let causes = account.causes.iter();
        let causes = causes.filter(|told| told.cause.environments.contains(name));
        Answer {
            name,
            verdict: environment.verdict,
            sentence: standing.to_string(),
            causes: causes.map(|told| OwnCause::new(told, name)).collect(),
            prerequisites: prerequisites_of(environment, &account.prerequisites),
        }
    }
}

impl<'a> OwnCause<'a> {
    fn new(told: &'a Told<'_>, environment: &String) -> OwnCause<'a> {
        let findings = [&told.finding].into_iter().chain(&told.others).copied();
        let own = findings.filter(|finding| finding.environments.contains(environment));
        OwnCause {
            id: told.cause.id,
            outcome: told.cause.outcome,
            summary: &told.cause.summary,
            help: &told.help,
            is_grave: told.is_grave(),
            holds_up: told.cause.holds_up,
            environments: &told.cause.environments,
            findings: own.collect(),
        }
    }
}

fn prerequisites_of(environment: &Environment, all: &[&Prerequisite]) -> Vec<Prerequisite> {
    let phases: FxHashSet<&String> = environment.phases.iter().collect();
    let mut own = Vec::new();
    for &needed in all {
        if needed.phases.iter().any(|id| phases.contains(id)) {
            let mut needed = needed.clone();
            needed.phases.retain(|id| phases.contains(id));
            own.push(needed);
        }
    }
    own.sort_by_key(|needed| needed.class);
    own
}
