//! Findings that one change would mend, taken together.

pub(crate) mod grouping;
pub(crate) mod held_up;

use schemars::JsonSchema;
use serde::Serialize;
use wavegraph_graph::Outcome;

/// The findings that one change would mend, in whichever environments they are.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Cause {
    /// The number that `check` prints and `fix --only` takes, from 1. It follows the rank, so it holds
    /// for as long as the files and the options for reading them stay the same.
    pub id: usize,
    /// That of each of its findings.
    pub outcome: Outcome,
    /// The message of its first finding.
    pub summary: String,
    /// The places of its findings in the list of all findings, from 0.
    pub findings: Vec<usize>,
    /// How many phases do not come up because of it, or for a race, if that is lost. Its own phases
    /// count. Milder outcomes hold up none.
    pub holds_up: usize,
    /// The names of the environments that have it.
    pub environments: Vec<String>,
}
