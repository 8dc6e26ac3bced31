//! Plans of whole graphs.

use proptest::prelude::*;

use super::{Plan, RemedyKind};
use crate::testing::{every_numbering, seeded};
use crate::{Graph, PhaseId, PhaseKind};

fn graph_of(count: usize, kind: PhaseKind) -> (Graph, Vec<PhaseId>) {
    let mut graph = Graph::new();
    let phases = (0..count)
        .map(|index| graph.add_phase(format!("p{index}"), kind))
        .collect();
    (graph, phases)
}

fn ordered(count: usize, pairs: &[(usize, usize)]) -> Plan {
    let (mut graph, phases) = graph_of(count, PhaseKind::Manual);
    pairs
        .iter()
        .for_each(|&(first, then)| graph.add_order(phases[first], phases[then]).unwrap());
    graph.plan()
}

fn pairs(most: usize) -> impl Strategy<Value = Vec<(usize, usize)>> {
    let distinct = (0..5usize, 1..5usize).prop_map(|(first, offset)| (first, (first + offset) % 5));
    prop::collection::vec(distinct, 0..most)
}

fn is_acyclic(pairs: &[(usize, usize)]) -> bool {
    every_numbering(5, 0..5).any(|wave| pairs.iter().all(|&(first, then)| wave[first] < wave[then]))
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn no_choice_of_providers_gives_fewer_waves(
        provides in prop::collection::vec((0..5usize, 0..3usize), 0..7),
        needs in prop::collection::vec((0..5usize, 0..3usize), 0..6),
    ) {
        let (mut graph, phases) = graph_of(5, PhaseKind::Manual);
        provides.iter().for_each(|&(phase, thing)| graph.add_provision(phases[phase], &format!("Secret/{thing}")).unwrap());
        let needs: Vec<_> = needs.into_iter().filter(|need| !provides.contains(need)).collect();
        needs.iter().for_each(|&(phase, thing)| graph.add_need(phases[phase], &format!("Secret/{thing}")).unwrap());
        let meets_needs = |wave: &[i64]| needs.iter().all(|&(phase, thing)| {
            let providers = provides.iter().filter(|given| given.1 == thing);
            providers.map(|given| wave[given.0]).min().is_none_or(|first| first < wave[phase])
        });
        let fewest = every_numbering(5, 0..5).filter(|wave| meets_needs(wave)).filter_map(|wave| wave.into_iter().max()).min();
        let plan = graph.plan();
        prop_assert_eq!(plan.cycles.is_empty().then(|| plan.waves.len() as i64 - 1), fewest);
        prop_assert_eq!(plan.critical_path.len(), plan.waves.len());
        prop_assert!(plan.critical_path.iter().zip(&plan.waves).all(|(phase, wave)| wave.contains(phase)));
        let waves: Vec<i64> = plan.wave_of.iter().map(|&wave| wave as i64).collect();
        prop_assert!(fewest.is_none() || meets_needs(&waves));
    }

    #[test]
    fn no_fewer_splits_break_every_cycle(uses in pairs(9)) {
        let (mut graph, phases) = graph_of(5, PhaseKind::Application);
        for &(provider, user) in &uses {
            graph.add_provision(phases[provider], &format!("example.com/Kind{provider}")).unwrap();
            graph.add_need(phases[user], &format!("example.com/Kind{provider}")).unwrap();
        }
        let cures = |split: &u32| is_acyclic(&uses.iter().copied().filter(|pair| split >> pair.0 & 1 == 0).collect::<Vec<_>>());
        let mut splits: Vec<u32> = (0..32).collect();
        splits.sort_by_key(|split| split.count_ones());
        let plan = graph.plan();
        prop_assert!(plan.cycles.is_empty() && plan.remedies_are_fewest);
        prop_assert_eq!(Some(plan.remedies.len() as u32), splits.into_iter().find(cures).map(u32::count_ones));
    }

    #[test]
    fn declared_order_is_redundant_if_a_longer_chain_implies_it(declared in pairs(9)) {
        let mut declared: Vec<_> = declared.into_iter().map(|(a, b)| (a.min(b), a.max(b))).collect();
        declared.sort_by_key(|&(first, then)| (then, first));
        declared.dedup();
        let is_implied = |pair: &&(usize, usize)| {
            let others = declared.iter().copied().filter(|other| other != *pair);
            !is_acyclic(&others.chain([(pair.1, pair.0)]).collect::<Vec<_>>())
        };
        let implied: Vec<_> = declared.iter().filter(is_implied).map(|(first, then)| format!("Manual/p{first} Manual/p{then}")).collect();
        let found: Vec<_> = ordered(5, &declared).redundant.iter().map(|wait| format!("{} {}", wait.to, wait.from)).collect();
        prop_assert_eq!(found, implied);
    }
}

#[test]
fn a_cycle_of_declared_order_is_reported_and_the_rest_is_still_planned() {
    let plan = ordered(4, &[(0, 1), (1, 2), (2, 0), (2, 3)]);
    let [cycle] = plan.cycles.as_slice() else {
        panic!("{:?}", plan.cycles)
    };
    assert_eq!(cycle.len(), 3);
    assert!((0..3).all(|hop| cycle[hop].to == cycle[(hop + 1) % 3].from));
    assert_eq!(plan.waves.concat().len(), 4);
}

#[test]
fn the_crds_that_are_split_off_are_those_that_suffice_alone() {
    let (mut graph, phases) = graph_of(2, PhaseKind::HelmRelease);
    for (provider, resource) in [
        (0, "a.example/Certificate"),
        (0, "Controller/issuer"),
        (1, "b.example/Monitor"),
    ] {
        graph.add_provision(phases[provider], resource).unwrap();
        graph.add_need(phases[1 - provider], resource).unwrap();
    }
    let plan = graph.plan();
    assert_eq!(plan.remedies[0].kind, RemedyKind::SplitCrds);
    assert_eq!(
        plan.waves,
        [
            ["HelmRelease/p1-crds"],
            ["HelmRelease/p0"],
            ["HelmRelease/p1"]
        ]
    );
    assert_eq!(plan.teardown(), [["HelmRelease/p1"], ["HelmRelease/p0"]]);
}

#[test]
fn a_chain_or_ring_100_000_deep_needs_no_stack() {
    let mut chain: Vec<_> = (1..100_000).map(|then| (then - 1, then)).collect();
    assert_eq!(ordered(100_000, &chain).critical_path.len(), 100_000);
    chain.push((99_999, 0));
    assert_eq!(ordered(100_000, &chain).cycles[0].len(), 100_000);
}

#[test]
fn many_providers_and_many_users_make_one_link_for_each_need() {
    let (mut graph, phases) = graph_of(2_000, PhaseKind::Application);
    phases[..1_000]
        .iter()
        .for_each(|&phase| graph.add_provision(phase, "Namespace/shared").unwrap());
    phases[1_000..]
        .iter()
        .for_each(|&phase| graph.add_need(phase, "Namespace/shared").unwrap());
    let plan = graph.plan();
    assert_eq!((plan.waves.len(), plan.links.len()), (2, 1_000));
}

#[test]
fn an_empty_graph_has_no_waves() {
    assert!(Graph::new().plan().waves.is_empty());
}
