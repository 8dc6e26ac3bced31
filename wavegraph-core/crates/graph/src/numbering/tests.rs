use proptest::prelude::*;

use super::*;
use crate::testing::{every_numbering, seeded};

const ITEMS: usize = 4;

fn problem() -> impl Strategy<Value = (Vec<Item>, Vec<Constraint>)> {
    let cost =
        prop_oneof![1 => Just(Cost::Nothing), 5 => Just(Cost::Edit), 2 => Just(Cost::Pinned)];
    let item = (0..3, cost).prop_map(|(wave, cost)| Item { wave, cost });
    let rule =
        (0..ITEMS, 1..ITEMS, prop::bool::weighted(0.6)).prop_map(|(first, offset, strict)| {
            Constraint {
                first,
                then: (first + offset) % ITEMS,
                strict,
            }
        });
    (
        prop::collection::vec(item, ITEMS),
        prop::collection::vec(rule, 0..6),
    )
}

fn obeys(waves: &[i64], items: &[Item], rules: &[Constraint]) -> bool {
    rules
        .iter()
        .all(|rule| waves[rule.first] + i64::from(rule.strict) <= waves[rule.then])
        && items
            .iter()
            .zip(waves)
            .all(|(item, &wave)| item.cost != Cost::Pinned || wave == i64::from(item.wave))
}

/// Four items around waves 0 to 2 never need more room than this.
fn solutions(items: &[Item], rules: &[Constraint]) -> Vec<Vec<i64>> {
    every_numbering(ITEMS as u32, -3..6)
        .filter(|waves| obeys(waves, items, rules))
        .collect()
}

fn edits(waves: &[i64], items: &[Item]) -> usize {
    items
        .iter()
        .zip(waves)
        .filter(|&(item, &wave)| item.cost == Cost::Edit && wave != i64::from(item.wave))
        .count()
}

fn distinct(waves: &[i64]) -> usize {
    waves.iter().collect::<BTreeSet<_>>().len()
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn numberings_match_brute_force((items, rules) in problem()) {
        let all = solutions(&items, &rules);
        match Constraints::new(&items, &rules) {
            Ok(constraints) => {
                for lean in [Lean::Earlier, Lean::Later] {
                    let Numbering { waves, exact } = constraints.fewest_edits(lean);
                    prop_assert!(exact && obeys(&waves, &items, &rules));
                    prop_assert_eq!(Some(edits(&waves, &items)), all.iter().map(|one| edits(one, &items)).min());
                }
                let Numbering { waves, exact } = constraints.fewest_waves();
                prop_assert!(obeys(&waves, &items, &rules));
                prop_assert!(exact || items.iter().any(|item| item.cost == Cost::Pinned));
                if exact {
                    prop_assert_eq!(Some(distinct(&waves)), all.iter().map(|one| distinct(one)).min());
                }
            }
            Err(Unsatisfiable(chain)) => {
                let chain: Vec<Constraint> = chain.into_iter().map(|index| rules[index]).collect();
                prop_assert!(chain.windows(2).all(|pair| pair[0].then == pair[1].first));
                prop_assert!(solutions(&items, &chain).is_empty());
            }
        }
    }
}

fn unpinned(waves: impl IntoIterator<Item = i32>) -> Vec<Item> {
    waves
        .into_iter()
        .map(|wave| Item {
            wave,
            cost: Cost::Edit,
        })
        .collect()
}

#[test]
fn the_lean_settles_a_tie() {
    let (items, rules) = (
        unpinned([5, 3]),
        [Constraint {
            first: 0,
            then: 1,
            strict: true,
        }],
    );
    let constraints = Constraints::new(&items, &rules).unwrap();
    assert_eq!(constraints.fewest_edits(Lean::Earlier).waves, [2, 3]);
    assert_eq!(constraints.fewest_edits(Lean::Later).waves, [5, 6]);
}

#[test]
fn past_the_budget_the_numbering_is_valid_and_says_that_it_is_not_exact() {
    let items = unpinned(vec![0; 5_000]);
    let rules: Vec<Constraint> = (1..items.len())
        .map(|then| Constraint {
            first: then - 1,
            then,
            strict: true,
        })
        .collect();
    let numbering = Constraints::new(&items, &rules)
        .unwrap()
        .fewest_edits(Lean::Later);
    assert!(!numbering.exact && obeys(&numbering.waves, &items, &rules));
}
