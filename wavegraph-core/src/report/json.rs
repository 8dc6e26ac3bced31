//! The JSON report of `check`.

use schemars::JsonSchema;
use serde::Serialize;
use wavegraph_graph::{Assumption, BlindSpot, Phase};

use crate::check::{Cause, Environment, Finding, Prerequisite, Skipped, Warning};

pub(crate) const VERSION: u32 = 1;

/// What `wavegraph check` found.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Report<'a> {
    /// The version of this format: 1. Later releases only add fields.
    pub(crate) version: u32,
    /// The environments that were read, by name, each with its verdict.
    pub(crate) environments: &'a [Environment],
    /// What could be taken for an entry point and was not read.
    pub(crate) skipped: &'a [Skipped],
    /// Signs that the repository was not read as its owner meant.
    pub(crate) warnings: &'a [Warning],
    /// Every phase, parents before their children.
    pub(crate) phases: &'a [Phase],
    /// The findings, grouped by what would mend them. Gravest first, then by how much they hold up.
    pub(crate) causes: &'a [Cause],
    /// Gravest first; one for each phase and need.
    pub(crate) findings: &'a [Finding],
    /// What is needed that nothing in the repository provides.
    pub(crate) prerequisites: &'a [Prerequisite],
    /// What could not be read.
    pub(crate) blind_spots: &'a [BlindSpot],
    /// Why the other needs are not reported: each that is granted or excused.
    pub(crate) assumptions: &'a [Assumption],
    /// What else a change has brought. It is there only with `--since`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) since: Option<Since<'a>>,
}

/// What is new since a revision, besides the findings.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Since<'a> {
    /// The revision, as it was given.
    pub(crate) revision: &'a str,
    /// Those that it lacks or has in another class, unless a finding tells of them.
    pub(crate) new_prerequisites: Vec<&'a Prerequisite>,
    /// Those that it lacks.
    pub(crate) new_blind_spots: Vec<&'a BlindSpot>,
}
