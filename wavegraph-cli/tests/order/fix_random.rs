//! `wavegraph fix` on seeded random platforms.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::platform::{add_child, fix, gated, ungated};

const KINDS: [&str; 5] = ["Queue", "Volume", "Ledger", "Policy", "Route"];

proptest! {
    #![proptest_config(Config { cases: 12, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_web_of_crds_ends_clean_and_settled_with_every_object_kept(
        children in prop::collection::vec((0..4i64, prop::sample::subsequence(KINDS.to_vec(), 0..3)), KINDS.len()),
        is_gated: bool,
    ) {
        let repo = if is_gated { gated() } else { ungated() };
        for (kind, (wave, uses)) in KINDS.iter().zip(&children) {
            add_child(&repo, &kind.to_lowercase(), *wave, &[kind], uses);
        }
        let objects = || {
            let manifests = repo.snapshot().into_iter().filter(|(path, _)| path.starts_with("manifests/"));
            manifests.map(|(_, text)| String::from_utf8_lossy(&text).matches("\nkind: ").count()).sum::<usize>()
        };
        let before = objects();
        fix(&repo, &["--fresh"]).never_says("retry without limit");
        prop_assert_eq!(objects(), before);
    }
}
