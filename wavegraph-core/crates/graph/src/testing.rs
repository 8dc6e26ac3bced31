//! Support for testing the planner against brute force.

use std::ops::Range;

use proptest::test_runner::{Config, RngSeed};

/// The same `cases` on every run.
pub(crate) fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Every way to give each of `items` things a number from `range`.
pub(crate) fn every_numbering(items: u32, range: Range<i64>) -> impl Iterator<Item = Vec<i64>> {
    let base = range.end - range.start;
    (0..base.pow(items)).map(move |code| {
        (0..items)
            .map(|item| range.start + code / base.pow(item) % base)
            .collect()
    })
}
