//! Verdicts against a plain simulation, on small random graphs.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::events::{GateId, GateKind, Need, NewPhase, PhaseIndex, Provision};
use crate::{Resource, RetryPolicy, Span};

const PHASES: usize = 6;

fn add_phase(graph: &mut EventGraph, name: &str, parent: Option<PhaseIndex>) -> PhaseIndex {
    graph.insert_phase(NewPhase {
        name: name.into(),
        parent,
        ..NewPhase::default()
    })
}

fn build(
    gates: &[(usize, usize)],
    needs: &[(usize, usize)],
    provisions: &[(usize, usize)],
) -> EventGraph {
    let mut graph = EventGraph::default();
    let phases: Vec<_> = (0..PHASES)
        .map(|n| add_phase(&mut graph, &format!("p{n}"), None))
        .collect();
    for &(first, then) in gates {
        let (before, after) = (
            graph.events(phases[first]).ready,
            graph.events(phases[then]).started,
        );
        graph.add_gate(before, after, GateKind::Declared, "comes later", Span::NONE);
    }
    for &(phase, resource) in needs {
        let (events, resource) = (
            graph.events(phases[phase]),
            graph.intern(None, Resource::namespace(&resource.to_string())),
        );
        let retry_policy = RetryPolicy::new(Attempts::Limited(1));
        graph.insert_need(Need::new(
            phases[phase],
            resource,
            events.started,
            events.applied,
            retry_policy,
            Span::NONE,
        ));
    }
    for &(phase, resource) in provisions {
        let resource = graph.intern(None, Resource::namespace(&resource.to_string()));
        graph.provide(
            resource,
            Provision {
                event: graph.events(phases[phase]).ready,
                object: None,
                span: Span::NONE,
            },
        );
    }
    graph
}

/// What happens with the causes in `verdicts` assumed met and the events in `removed` held back.
fn simulate(graph: &EventGraph, verdicts: Option<&Verdicts>, removed: &[EventId]) -> Vec<bool> {
    let waived_gate = |id| {
        verdicts.is_some_and(|all| {
            all.cycles
                .iter()
                .any(|found| found.cause == Cause::Gate(GateId::new(id)))
        })
    };
    let waived_need =
        |id| verdicts.is_some_and(|all| matches!(all.status(id), NeedStatus::Blocked(_)));
    let mut happened = vec![false; graph.event_count()];
    for _ in 0..happened.len() {
        for event in (0..happened.len())
            .map(EventId::new)
            .filter(|event| !removed.contains(event))
        {
            let mut gates = graph
                .gates()
                .iter()
                .enumerate()
                .filter(|(id, gate)| gate.after == event && !waived_gate(*id));
            let mut needs = graph
                .need_ids()
                .filter(|&id| graph.need(id).holds == event && !waived_need(id));
            let is_met = |id| {
                let provisions = graph.provisions(graph.need(id).resource);
                provisions.is_empty()
                    || provisions.iter().any(|given| happened[given.event.index()])
            };
            happened[event.index()] =
                gates.all(|(_, gate)| happened[gate.before.index()]) && needs.all(is_met);
        }
    }
    happened
}

fn pairs(second: usize, most: usize) -> impl Strategy<Value = Vec<(usize, usize)>> {
    prop::collection::vec((0..PHASES, 0..second), 0..most)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn verdicts_agree_with_a_simulation(gates in pairs(PHASES, 6), needs in pairs(4, 7), provisions in pairs(4, 7)) {
        let graph = build(&gates, &needs, &provisions);
        let verdicts = Verdicts::of(&graph);
        prop_assert_eq!(verdicts.cycles.is_empty(), !simulate(&graph, None, &[]).contains(&false));
        prop_assert!(!simulate(&graph, Some(&verdicts), &[]).contains(&false));
        for found in &verdicts.cycles {
            let next = found.hops.iter().cycle().skip(1);
            prop_assert!(found.hops.iter().zip(next).all(|(hop, next)| hop.to == next.from));
        }
        for id in graph.need_ids().filter(|&id| matches!(verdicts.status(id), NeedStatus::Safe | NeedStatus::Unordered)) {
            let need = graph.need(id);
            let providers: Vec<_> = graph.provisions(need.resource).iter().map(|given| given.event).collect();
            let starts_anyway = simulate(&graph, Some(&verdicts), &providers)[need.attempt.index()];
            prop_assert_eq!(verdicts.status(id) == NeedStatus::Unordered, starts_anyway);
        }
    }

    #[test]
    fn dependence_agrees_with_a_simulation(gates in pairs(PHASES, 6), needs in pairs(4, 7), provisions in pairs(4, 9), removals in pairs(3 * PHASES, 80)) {
        let graph = build(&gates, &needs, &provisions);
        let verdicts = Verdicts::of(&graph);
        // Up to 80 groups, so that some take a second sweep.
        let groups: Vec<_> = removals.iter().map(|&(phase, event)| [graph.events(PhaseIndex::new(phase)).ready, EventId::new(event)]).collect();
        let groups: Vec<&[EventId]> = groups.iter().enumerate().map(|(number, events)| &events[number % 2..]).collect();
        let dependence = verdicts.dependence_on(&graph, &groups);
        for (number, group) in groups.iter().enumerate().filter(|(number, _)| number % 13 == 0) {
            let happened = simulate(&graph, Some(&verdicts), group);
            for event in graph.event_ids() {
                prop_assert_eq!(dependence[event].contains(number), !happened[event.index()]);
            }
        }
    }
}

#[test]
fn the_need_that_goes_against_a_gate_takes_the_blame() {
    // p1 follows p0 and rightly needs what it makes; p0 needs what p1 makes.
    let verdicts = Verdicts::of(&build(
        &[(0, 1), (1, 2)],
        &[(1, 0), (0, 1)],
        &[(0, 0), (1, 1)],
    ));
    assert_eq!(
        verdicts.statuses,
        [NeedStatus::Safe, NeedStatus::Blocked(0)]
    );
    assert_eq!(verdicts.cycles[0].hops.len(), 2);
}

#[test]
fn one_cycle_does_not_hide_another() {
    let verdicts = Verdicts::of(&build(
        &[(0, 1), (1, 2), (2, 3)],
        &[(0, 1), (2, 3)],
        &[(1, 1), (3, 3)],
    ));
    assert_eq!(
        verdicts.statuses,
        [NeedStatus::Blocked(0), NeedStatus::Blocked(1)]
    );
}

#[test]
fn a_cycle_a_hundred_thousand_deep_needs_no_stack() {
    let mut graph = crate::Graph::new();
    let phases: Vec<_> = (0..100_000)
        .map(|n| graph.add_phase(n.to_string(), crate::PhaseKind::Manual))
        .collect();
    for (first, then) in phases.iter().zip(phases.iter().cycle().skip(1)) {
        graph.add_order(*first, *then).unwrap();
    }
    assert_eq!(graph.verdicts()[0].cycle.len(), 100_000);
}

/// A root with two waves of `pairs` children each. Every early child needs what one late child makes.
fn waves_the_wrong_way_round(pairs: usize) -> EventGraph {
    let mut graph = EventGraph::default();
    let root = add_phase(&mut graph, "root", None);
    let mut previous = graph.events(root).started;
    let [early, late] = ["early", "late"].map(|name| {
        let wave = graph.add_events(root);
        graph.follow(previous, wave.started);
        previous = wave.ready;
        let mut add_child = |number| {
            let child = add_phase(&mut graph, &format!("{name}-{number}"), Some(root));
            let (events, healthy) = (graph.events(child), graph.add_event(root));
            graph.add_gate(
                wave.started,
                events.started,
                GateKind::Creates,
                "is created by root",
                Span::NONE,
            );
            graph.add_gate(
                events.ready,
                healthy,
                GateKind::Awaits,
                "waits for its child",
                Span::NONE,
            );
            graph.follow(healthy, wave.ready);
            child
        };
        (0..pairs).map(&mut add_child).collect::<Vec<_>>()
    });
    for (number, (user, maker)) in early.into_iter().zip(late).enumerate() {
        let resource = graph.intern(None, Resource::namespace(&number.to_string()));
        let events = graph.events(user);
        graph.insert_need(Need::new(
            user,
            resource,
            events.started,
            events.applied,
            RetryPolicy::default(),
            Span::NONE,
        ));
        let event = graph.events(maker).ready;
        graph.provide(
            resource,
            Provision {
                event,
                object: None,
                span: Span::NONE,
            },
        );
    }
    graph
}

#[test]
fn the_shortcut_for_large_tangles_finds_the_same_cycles() {
    for pairs in [2, 500] {
        let graph = waves_the_wrong_way_round(pairs);
        let cycles = Verdicts::of(&graph).cycles;
        assert_eq!(cycles.len(), pairs);
        for (number, cycle) in cycles.iter().enumerate() {
            let names: Vec<_> = cycle
                .hops
                .iter()
                .map(|hop| graph.phase(hop.from).name.as_str())
                .collect();
            assert_eq!(
                names,
                [
                    &format!("early-{number}"),
                    &format!("late-{number}"),
                    "root"
                ]
            );
        }
    }
}

/// Each phase provides one resource, and needs those of two others that are strewn among the rest.
fn knot(size: usize) -> EventGraph {
    let mut graph = EventGraph::default();
    let name = |number: usize| Resource::namespace(&(number % size).to_string());
    for number in 0..size {
        let phase = add_phase(&mut graph, &format!("p{number}"), None);
        let events = graph.events(phase);
        let provision = Provision {
            event: events.ready,
            object: None,
            span: Span::NONE,
        };
        let own = graph.intern(None, name(number));
        graph.provide(own, provision);
        for other in [2 * number + 1, 2 * number + 2] {
            let resource = graph.intern(None, name(other));
            graph.insert_need(Need::new(
                phase,
                resource,
                events.started,
                events.applied,
                RetryPolicy::default(),
                Span::NONE,
            ));
        }
    }
    graph
}

#[test]
fn a_vast_knot_is_broken_by_real_cycles() {
    let graph = knot(700);
    let verdicts = Verdicts::of(&graph);
    assert!((1..graph.needs().len() / 3).contains(&verdicts.cycles.len()));
    assert!(verdicts.replay(&graph).cycles.is_empty());
    for cycle in &verdicts.cycles {
        assert!(cycle.needs.len() < 30);
        assert_eq!(cycle.cause, Cause::Need(cycle.needs[0]));
        let following = cycle.needs.iter().cycle().skip(1);
        for (&need, &next) in cycle.needs.iter().zip(following) {
            let providers = graph.providers(graph.need(need).resource);
            assert_eq!(providers, [graph.need(next).phase]);
        }
    }
}
