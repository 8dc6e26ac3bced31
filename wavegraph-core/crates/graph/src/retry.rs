//! What an engine does while something that it needs is missing.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::Outcome;

/// How often a need is tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Attempts {
    /// This many times, counting the first. A provider that may come later is a race.
    Limited(u32),
    /// Until it works. A provider that comes later heals.
    Unlimited,
    /// The step goes on without the resource, and never comes back for it. That is silent.
    GoesOn,
    /// Whoever applies the phases does so in a workable order, so only a cycle is a fault.
    InOrder,
}

/// What an engine does while something that it needs is missing. `Display` says it in words.
///
/// ```
/// use std::time::Duration;
/// use wavegraph_core::{Attempts, RetryPolicy};
///
/// let policy = RetryPolicy::new(Attempts::Limited(3)).every(Duration::from_secs(30));
/// assert_eq!(policy.to_string(), "it makes 3 attempts, 30s apart");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct RetryPolicy {
    attempts: Attempts,
    interval: Option<Duration>,
    timeout: Option<Duration>,
    starts_afresh: bool,
    description: SmolStr,
}

impl RetryPolicy {
    /// A policy of which only the attempts are known.
    pub const fn new(attempts: Attempts) -> RetryPolicy {
        RetryPolicy {
            attempts,
            interval: None,
            timeout: None,
            starts_afresh: false,
            description: SmolStr::new_static(""),
        }
    }

    /// Sets the longest pause between two attempts.
    pub fn every(self, interval: impl Into<Option<Duration>>) -> RetryPolicy {
        let interval = interval.into();
        RetryPolicy { interval, ..self }
    }

    /// Sets how long one attempt waits before it fails.
    pub fn within(self, timeout: impl Into<Option<Duration>>) -> RetryPolicy {
        let timeout = timeout.into();
        RetryPolicy { timeout, ..self }
    }

    /// Says that each attempt first undoes what the one before had applied.
    pub fn starting_afresh(self) -> RetryPolicy {
        RetryPolicy {
            starts_afresh: true,
            ..self
        }
    }

    /// Sets the clause that reports use for it, such as "Flux retries every 10m".
    pub fn described(self, clause: impl AsRef<str>) -> RetryPolicy {
        RetryPolicy {
            description: SmolStr::new(clause),
            ..self
        }
    }

    /// How often a need is tried.
    pub fn attempts(&self) -> Attempts {
        self.attempts
    }

    /// The longest pause between two attempts, if it is known.
    pub fn interval(&self) -> Option<Duration> {
        self.interval
    }

    /// How long one attempt waits, if that is known.
    pub fn timeout(&self) -> Option<Duration> {
        self.timeout
    }

    /// Whether each attempt first undoes what the one before had applied.
    pub fn starts_afresh(&self) -> bool {
        self.starts_afresh
    }

    pub(crate) fn description(&self) -> &str {
        &self.description
    }
}

impl Attempts {
    /// The outcome of a need whose provider comes, but is not made to come first.
    pub(crate) fn outcome_when_late(self) -> Option<Outcome> {
        match self {
            Attempts::Limited(_) => Some(Outcome::Race),
            Attempts::Unlimited => Some(Outcome::Heals),
            Attempts::GoesOn => Some(Outcome::Silent),
            Attempts::InOrder => None,
        }
    }
}

impl Default for RetryPolicy {
    fn default() -> RetryPolicy {
        RetryPolicy::new(Attempts::InOrder)
    }
}

impl fmt::Display for RetryPolicy {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.description.is_empty() {
            return out.write_str(&self.description);
        }
        match self.attempts {
            Attempts::InOrder => return out.write_str("it is applied in the order of the plan"),
            Attempts::GoesOn => return out.write_str("it goes on without it"),
            Attempts::Limited(0 | 1) => return out.write_str("it makes one attempt"),
            Attempts::Limited(count) => write!(out, "it makes {count} attempts")?,
            Attempts::Unlimited => out.write_str("it tries until it works")?,
        }
        match self.interval {
            Some(interval) => write!(out, ", {interval:?} apart"),
            None => Ok(()),
        }
    }
}
