//! What was taken on trust, and what was not seen.

use serde::{Deserialize, Serialize};

use crate::Location;

/// How an [`Assumption`] keeps something from being a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum AssumptionKind {
    /// The resource is taken to exist before anything here runs.
    Granted,
    /// A person is taken to apply the resource first. It is listed as a prerequisite too.
    ByHand,
    /// Nothing makes the provider come first, but it is taken to come in time.
    Excused,
    /// Content that could not be read is taken to provide the resource.
    GuessedProvider,
    /// The engine would refuse the files as they stand, but is taken to get others.
    Doubted,
}

/// A reason why something is not reported.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Assumption {
    /// What it does.
    pub kind: AssumptionKind,
    /// The id of the phase that relies on it.
    pub phase: String,
    /// The resource that the phase needs, if it is about one.
    pub need: Option<String>,
    /// Why it is assumed.
    pub reason: String,
    /// The line that it rests on, or else the line with the need.
    pub location: Option<Location>,
}

/// Content that could not be read, and so was not judged.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct BlindSpot {
    /// The id of the phase that holds it.
    pub phase: String,
    /// Why it could not be read.
    pub reason: String,
    /// The line that names it.
    pub location: Location,
}
