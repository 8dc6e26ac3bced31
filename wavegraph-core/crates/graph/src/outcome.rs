//! How grave a finding is.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Error;

/// What the engine would really do. Graver outcomes sort first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Outcome {
    /// Never comes up, whatever the timing.
    Blocked,
    /// Comes up only if bounded attempts suffice.
    Race,
    /// Reports success, but something is dropped or bypassed.
    Silent,
    /// Comes up, but breaks on replacement, recovery or teardown.
    Fragile,
    /// Comes up after unbounded retries.
    Heals,
    /// Waits for a person by design.
    Manual,
    /// Policy, or worth knowing.
    Advice,
}

impl Outcome {
    /// Every outcome, gravest first.
    pub const ALL: &'static [Outcome] = &[
        Self::Blocked,
        Self::Race,
        Self::Silent,
        Self::Fragile,
        Self::Heals,
        Self::Manual,
        Self::Advice,
    ];

    /// The name used in reports and on the command line.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Blocked => "blocked",
            Self::Race => "race",
            Self::Silent => "silent",
            Self::Fragile => "fragile",
            Self::Heals => "heals",
            Self::Manual => "manual",
            Self::Advice => "advice",
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.as_str())
    }
}

impl FromStr for Outcome {
    type Err = Error;

    fn from_str(name: &str) -> Result<Outcome, Error> {
        Outcome::ALL
            .iter()
            .copied()
            .find(|outcome| outcome.as_str() == name)
            .ok_or_else(|| {
                let names: Vec<_> = Outcome::ALL
                    .iter()
                    .map(|outcome| outcome.as_str())
                    .collect();
                Error::UnknownName(format!(
                    "no outcome is called `{name}`; use one of {}",
                    names.join(", ")
                ))
            })
    }
}
