//! Short ways for engines to state their retry policies.

use std::time::Duration;

use jiff::SignedDuration;
use wavegraph_graph::{Attempts, RetryPolicy};

/// `attempts` counts the first. `clause` says it in the engine's own terms.
pub(crate) fn limited(attempts: i64, clause: impl AsRef<str>) -> RetryPolicy {
    let attempts = u32::try_from(attempts).unwrap_or(u32::MAX);
    RetryPolicy::new(Attempts::Limited(attempts)).described(clause)
}

pub(crate) fn unlimited(clause: impl AsRef<str>) -> RetryPolicy {
    RetryPolicy::new(Attempts::Unlimited).described(clause)
}

pub(crate) fn goes_on(clause: impl AsRef<str>) -> RetryPolicy {
    RetryPolicy::new(Attempts::GoesOn).described(clause)
}

/// `reason` says why a late provider is no fault. It goes on record as an assumption.
pub(crate) fn in_order(reason: impl AsRef<str>) -> RetryPolicy {
    RetryPolicy::new(Attempts::InOrder).described(reason)
}

/// A duration as Go writes it, such as `1m30s`. Anything else, such as a variable, is unknown.
pub(crate) fn duration(text: &str) -> Option<Duration> {
    text.parse::<SignedDuration>().ok()?.try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_are_read_as_go_writes_them() {
        assert_eq!(duration("1h30m"), Some(Duration::from_secs(5_400)));
        assert_eq!(duration("1.5s"), Some(Duration::from_millis(1_500)));
        assert_eq!(
            [duration("${INTERVAL}"), duration("-5m"), duration("")],
            [None; 3]
        );
    }
}
