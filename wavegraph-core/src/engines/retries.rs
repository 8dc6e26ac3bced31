//! Short ways for engines to state their retry policies.

use std::time::Duration;

use jiff::SignedDuration;
use jiff::fmt::friendly::{Designator, Spacing, SpanPrinter};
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

/// Retries without limit, an `interval` apart, such as `10m0s`. `who_does` is "Flux retries".
pub(crate) fn every(who_does: &str, interval: &str) -> RetryPolicy {
    let length = duration(interval);
    let words = length.and_then(in_words);
    let words = words.as_deref().unwrap_or(interval);
    unlimited(format!("{who_does} every {words} until that is there")).every(length)
}

/// What follows "every": "10 minutes", or just "minute".
fn in_words(length: Duration) -> Option<String> {
    let printer = SpanPrinter::new()
        .designator(Designator::Verbose)
        .spacing(Spacing::BetweenUnitsAndDesignators);
    let words = printer.duration_to_string(&length.try_into().ok()?);
    let unit = words.strip_prefix("1 ").filter(|rest| !rest.contains(' '));
    Some(unit.unwrap_or(&words).to_owned())
}

/// A duration as Go writes it, such as `1m30s`. Anything else, such as a variable, is unknown.
pub(crate) fn duration(text: &str) -> Option<Duration> {
    text.parse::<SignedDuration>().ok()?.try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interval_is_said_in_words() {
        let said =
            ["10m0s", "60s", "1h30m", "${EVERY}"].map(|it| every("it tries", it).to_string());
        let words = ["10 minutes", "minute", "1 hour 30 minutes", "${EVERY}"];
        assert_eq!(
            said,
            words.map(|it| format!("it tries every {it} until that is there"))
        );
    }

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
