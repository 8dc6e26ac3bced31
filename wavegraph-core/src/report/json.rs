//! The JSON report of `check`.

use schemars::JsonSchema;
use serde::Serialize;

use crate::check::{BlindSpot, Finding, Prerequisite};
use crate::graph::Phase;

/// What `wavegraph check` found.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Report<'a> {
    /// The version of this format: 1. Later releases only add fields.
    version: u32,
    /// Every phase, parents before their children.
    phases: &'a [Phase],
    /// Gravest first; one for each phase and need.
    findings: &'a [Finding],
    /// What is needed that nothing in the repository provides.
    prerequisites: &'a [Prerequisite],
    /// What could not be read.
    blind_spots: &'a [BlindSpot],
}

/// Indented JSON with a final line break.
pub(crate) fn pretty(report: &impl Serialize) -> String {
    // Reports hold only strings, numbers and lists, which always serialize.
    serde_json::to_string_pretty(report).unwrap_or_default() + "\n"
}

impl<'a> Report<'a> {
    pub(crate) fn new(
        phases: &'a [Phase],
        findings: &'a [Finding],
        prerequisites: &'a [Prerequisite],
        blind_spots: &'a [BlindSpot],
    ) -> Report<'a> {
        Report {
            version: 1,
            phases,
            findings,
            prerequisites,
            blind_spots,
        }
    }
}
