//! What the page opens on: an environment's verdict and causes, as `check` words them.

use rustc_hash::FxHashSet;
use serde::Serialize;
use wavegraph_graph::Outcome;

use crate::check::{Cause, Environment, Finding, Prerequisite, Readiness};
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
    /// In all of `environments`.
    holds_up: usize,
    environments: &'a [String],
    findings: Vec<&'a Finding>,
}

impl<'a> Answer<'a> {
    /// The lists are those of the whole platform.
    pub(crate) fn new(
        environment: &'a Environment,
        standing: &Standing,
        causes: &'a [Cause],
        findings: &'a [Finding],
        prerequisites: &[Prerequisite],
    ) -> Answer<'a> {
        let name = &environment.name;
        let causes = causes.iter().filter(|it| it.environments.contains(name));
        Answer {
            name,
            verdict: environment.verdict,
            sentence: standing.to_string(),
            causes: causes.map(|it| OwnCause::new(it, findings, name)).collect(),
            prerequisites: prerequisites_of(environment, prerequisites),
        }
    }
}

impl<'a> OwnCause<'a> {
    fn new(cause: &'a Cause, findings: &'a [Finding], environment: &String) -> OwnCause<'a> {
        let findings = cause.findings.iter().map(|&index| &findings[index]);
        let own = findings.filter(|finding| finding.environments.contains(environment));
        OwnCause {
            id: cause.id,
            outcome: cause.outcome,
            summary: &cause.summary,
            holds_up: cause.holds_up,
            environments: &cause.environments,
            findings: own.collect(),
        }
    }
}

fn prerequisites_of(environment: &Environment, all: &[Prerequisite]) -> Vec<Prerequisite> {
    let phases: FxHashSet<&String> = environment.phases.iter().collect();
    let mut own = Vec::new();
    for needed in all {
        if needed.phases.iter().any(|id| phases.contains(id)) {
            let mut needed = needed.clone();
            needed.phases.retain(|id| phases.contains(id));
            own.push(needed);
        }
    }
    own.sort_by_key(|needed| needed.class);
    own
}
