use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wavegraph_core::{Attempts, Error, Graph, Minimize, PhaseId, RenumberOptions, RetryPolicy};

use crate::{add, app, supply};

const PHASES: usize = 6;

/// Each phase's parent counts only if it is an earlier phase. Every need gets one attempt.
fn build(parents: &[usize], waves: &[i64], uses: &[(usize, usize)]) -> Graph {
    let mut graph = Graph::new();
    let mut ids: Vec<PhaseId> = Vec::new();
    for (number, (&parent, &wave)) in parents.iter().zip(waves).enumerate() {
        let spec = app(&format!("p{number}"))
            .wave(wave)
            .retries(RetryPolicy::new(Attempts::Limited(1)));
        let spec = match ids.get(parent) {
            Some(&parent) => spec.parent(parent),
            None => spec,
        };
        ids.push(add(&mut graph, spec));
    }
    for &(provider, user) in uses {
        supply(
            &mut graph,
            ids[provider],
            ids[user],
            &format!("Namespace/n{provider}"),
        );
    }
    graph
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(15), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn new_waves_leave_no_verdict_and_right_waves_are_left_alone(
        parents in prop::collection::vec(0..2 * PHASES, PHASES),
        waves in prop::collection::vec(-1..3i64, PHASES),
        uses in prop::collection::vec((0..PHASES, 0..PHASES), 0..5),
        minimize in prop::sample::select(vec![Minimize::Edits, Minimize::Waves]),
    ) {
        let graph = build(&parents, &waves, &uses);
        let mut options = RenumberOptions::default();
        options.minimize = minimize;
        let was_right = graph.all_verdicts().is_empty();
        match graph.renumber(&options) {
            Ok(renumbering) => {
                let waves: Vec<i64> = renumbering.waves.into_values().collect();
                prop_assert_eq!(build(&parents, &waves, &uses).all_verdicts(), []);
                prop_assert!(minimize == Minimize::Waves || renumbering.changed.is_empty() == was_right);
            }
            Err(error) => prop_assert!(!was_right && matches!(error, Error::Impossible(_))),
        }
    }
}

#[test]
fn pins_stay_and_pins_that_leave_no_room_are_named() {
    let graph = build(&[9, 9, 9], &[0, 0, 0], &[(0, 1), (1, 2)]);
    let ids = graph.phase_ids();
    let mut options = RenumberOptions::default();
    options.pins.extend([(ids[0], 10), (ids[2], 12)]);
    let waves: Vec<i64> = graph
        .renumber(&options)
        .unwrap()
        .waves
        .into_values()
        .collect();
    assert_eq!(waves, [10, 11, 12]);

    options.pins.insert(ids[2], 11);
    let error = graph.renumber(&options).unwrap_err().to_string();
    assert!(
        error.ends_with("p2 needs Namespace/n1 from p1; p1 needs Namespace/n0 from p0"),
        "{error}"
    );

    options.pins.insert(ids[2], i64::MAX);
    assert!(matches!(graph.renumber(&options), Err(Error::Invalid(_))));
}

#[test]
fn declared_order_may_share_a_wave_but_is_never_reversed() {
    for (waves, changes) in [([0, 0], 0), ([1, 0], 1)] {
        let mut graph = build(&[9, 9], &waves, &[]);
        let [first, then] = graph.phase_ids().try_into().unwrap();
        graph.add_order(first, then).unwrap();
        assert_eq!(
            graph
                .renumber(&RenumberOptions::default())
                .unwrap()
                .changed
                .len(),
            changes
        );
    }
}
