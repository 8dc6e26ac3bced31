use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Assignment, Division, Edge, Grouping, Obstacle, SharedValue};

const NODES: usize = 5;

fn any_division() -> impl Strategy<Value = Division> {
    // Most edges point forward, or nearly every graph would have a cycle.
    let edge = (0..NODES, 0..NODES, 0..10).prop_map(|(a, b, sort)| match sort {
        0 => Edge {
            from: a,
            to: b,
            is_strict: false,
        },
        _ => Edge {
            from: a.min(b),
            to: a.max(b),
            is_strict: sort > 5 && a != b,
        },
    });
    let pins = prop::collection::vec((0..NODES, 0..3usize), 0..2);
    (
        prop::collection::vec(0..4u64, NODES),
        prop::collection::vec(edge, 0..8),
        pins,
    )
        .prop_map(|(weights, edges, pins)| {
            let value = |producer| SharedValue {
                producer,
                consumers: edges
                    .iter()
                    .filter(|it| it.from == producer)
                    .map(|it| it.to)
                    .collect(),
            };
            Division {
                weights,
                values: (0..NODES).map(value).collect(),
                edges,
                pins,
            }
        })
}

fn respects_edges(division: &Division, levels: &[usize]) -> bool {
    division
        .edges
        .iter()
        .all(|edge| levels[edge.to] >= levels[edge.from] + usize::from(edge.is_strict))
}

fn valid_assignments(division: &Division, count: usize) -> impl Iterator<Item = Vec<usize>> {
    let digits = move |number: usize| {
        (0..NODES as u32)
            .map(|place| number / count.pow(place) % count)
            .collect()
    };
    (0..count.pow(NODES as u32))
        .map(digits)
        .filter(|levels: &Vec<usize>| {
            respects_edges(division, levels)
                && division
                    .pins
                    .iter()
                    .all(|&(node, level)| levels[node] == level)
        })
}

fn is_path(division: &Division, edges: &[usize]) -> bool {
    edges
        .windows(2)
        .all(|pair| division.edges[pair[0]].to == division.edges[pair[1]].from)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_assignment_is_the_best_of_all(division in any_division()) {
        let fewest = (1..=NODES + 2).find(|&count| valid_assignments(&division, count).next().is_some());
        match division.bounds(1) {
            Ok(bounds) => {
                prop_assert_eq!(Some(bounds.count), fewest);
                let best_for = |home| {
                    let all = valid_assignments(&division, bounds.count).map(|levels| Assignment { levels, home });
                    all.min_by_key(|it| (division.cost(it), it.levels.iter().sum::<usize>())).unwrap()
                };
                let has_gap = |it: &Assignment| division.first_empty(&it.levels, bounds.count).is_some();
                let best = (0..bounds.count).map(best_for).min_by_key(|it| (has_gap(it), division.cost(it))).unwrap();
                let found = division.assign(&bounds, None);
                prop_assert_eq!((found.home, found.levels), (best.home, best.levels));
                let proof = bounds.proof(&division);
                let strict = proof.iter().filter(|&&edge| division.edges[edge].is_strict).count();
                prop_assert!(is_path(&division, &proof) && (strict + 1 == bounds.count || !division.pins.is_empty()));
            }
            Err(Obstacle::Cycle(edges)) => {
                prop_assert!(fewest.is_none() && is_path(&division, &[&edges[..], &edges[..1]].concat()));
            }
            Err(Obstacle::Pin(..)) => prop_assert_eq!(fewest, None),
        }
    }

    #[test]
    fn families_are_apart_whenever_they_can_be(
        division in any_division(),
        families in prop::collection::vec(0..3usize, NODES),
    ) {
        let division = Division { pins: Vec::new(), ..division };
        prop_assume!(division.bounds(1).is_ok());
        let (levels, _) = division.by_family(&families.iter().copied().map(Some).collect::<Vec<_>>());
        prop_assert!(respects_edges(&division, &levels));
        let is_apart = |levels: &[usize]| {
            (0..NODES).all(|a| (0..NODES).all(|b| (families[a] == families[b]) == (levels[a] == levels[b])))
        };
        prop_assert_eq!(is_apart(&levels), valid_assignments(&division, 3).any(|levels| is_apart(&levels)));
    }

    #[test]
    fn groups_get_levels_that_respect_every_edge(
        division in any_division(),
        groups in prop::collection::vec(prop::option::of(0..3usize), NODES),
        follower in 0..NODES,
    ) {
        let division = Division { pins: Vec::new(), ..division };
        prop_assume!(division.bounds(1).is_ok());
        let followers = if groups[follower].is_none() { vec![follower] } else { Vec::new() };
        let Grouping { levels, stages } = division.by_group(&groups, &followers).unwrap();
        prop_assert!(respects_edges(&division, &levels));
        for (node, group) in groups.iter().enumerate() {
            prop_assert!(group.is_none_or(|group| stages[levels[node]].groups.contains(&group)));
        }
        // Groups share a level only if each needs the other.
        for pair in stages.iter().flat_map(|stage| stage.groups.windows(2)) {
            prop_assert!(!division.cycle_of_groups(&groups, pair[0], pair[1]).is_empty());
        }
    }
}

#[test]
fn a_group_goes_to_the_side_on_which_it_takes_less_along() {
    let edge = |from, to| Edge {
        from,
        to,
        is_strict: false,
    };
    let levels = |weights| {
        let division = Division {
            weights,
            edges: vec![edge(0, 1), edge(1, 2)],
            ..Division::default()
        };
        let grouping = division.by_group(&[None, Some(0), None], &[]);
        grouping.unwrap().levels
    };
    assert_eq!(levels(vec![1, 1, 5]), [0, 0, 1]);
    assert_eq!(levels(vec![5, 1, 1]), [0, 1, 1]);
}

#[test]
fn a_node_without_a_family_goes_with_its_first_user() {
    let edge = |from, to| Edge {
        from,
        to,
        is_strict: false,
    };
    let division = Division {
        weights: vec![1; 4],
        edges: vec![edge(0, 1), edge(1, 2), edge(3, 1), edge(3, 2)],
        ..Division::default()
    };
    assert_eq!(
        division.by_family(&[Some(2), Some(1), Some(0), None]),
        (vec![0, 1, 2, 1], vec![2, 1, 0])
    );
}
