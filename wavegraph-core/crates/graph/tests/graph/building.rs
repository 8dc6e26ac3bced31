use wavegraph_core::{
    AssumptionKind, Attempts, EdgeKind, Error, Graph, Location, Outcome, PhaseKind, Resource,
    RetryPolicy,
};

use crate::{add, app, supply};

#[test]
fn an_id_from_another_graph_is_an_error_but_a_clone_keeps_its_ids() {
    let mut graph = Graph::new();
    let own = add(&mut graph, app("own"));
    let foreign = add(&mut Graph::new(), app("foreign"));
    assert!(graph.get(foreign).is_none());
    assert!(graph.add_need(foreign, "Namespace/a").is_err());
    assert!(graph.add_order(own, foreign).is_err());
    assert!(graph.insert_phase(app("child").parent(foreign)).is_err());
    assert!(graph.why(foreign).is_err() && graph.impact(foreign).is_err());

    let mut clone = graph.clone();
    assert_eq!(clone.get(own).unwrap().name, "own");
    let (later, later_in_clone) = (add(&mut graph, app("a")), add(&mut clone, app("b")));
    assert!(graph.get(later_in_clone).is_none() && clone.get(later).is_none());
}

#[test]
fn a_resource_without_a_name_is_an_error() {
    let mut graph = Graph::new();
    let phase = add(&mut graph, app("a"));
    assert!(matches!(graph.add_need(phase, ""), Err(Error::Invalid(_))));
    assert!(matches!(
        graph.add_provision(phase, "Secret/"),
        Err(Error::Invalid(_))
    ));
}

#[test]
fn retries_decide_what_comes_of_an_unordered_need() {
    let outcomes = [
        (Attempts::Limited(3), Some(Outcome::Race)),
        (Attempts::Unlimited, Some(Outcome::Heals)),
        (Attempts::GoesOn, Some(Outcome::Silent)),
        (Attempts::InOrder, None),
    ];
    for (attempts, outcome) in outcomes {
        let mut graph = Graph::new();
        let base = add(&mut graph, app("base"));
        let shop = add(&mut graph, app("shop").retries(RetryPolicy::new(attempts)));
        supply(&mut graph, base, shop, "Namespace/shop");
        assert_eq!(graph.all_verdicts().first().map(|it| it.outcome), outcome);
        assert_eq!(graph.needs()[0].outcome, outcome);
        assert_eq!(graph.assumptions().len(), usize::from(outcome.is_none()));
        assert!(graph.verdicts().is_empty());

        graph.add_order(base, shop).unwrap();
        assert!(graph.all_verdicts().is_empty() && graph.assumptions().is_empty());
    }
}

#[test]
fn a_wrong_wave_is_a_cycle_with_reasons_and_its_edges_are_intact() {
    let mut graph = Graph::new();
    let root = add(&mut graph, app("root"));
    let shop = add(
        &mut graph,
        app("shop")
            .parent(root)
            .location(Location::new("shop.yaml", 4, 1)),
    );
    let _beside_base = add(&mut graph, app("other").parent(root).wave(1));
    let base = add(&mut graph, app("base").parent(root).wave(1));
    supply(&mut graph, base, shop, "Namespace/shop");

    let [verdict] = graph.verdicts().try_into().unwrap();
    assert_eq!(verdict.cycle, [shop, base]);
    assert_eq!(
        verdict.reason,
        "shop needs Namespace/shop; base is in wave 1, which waits for wave 0"
    );
    assert_eq!(verdict.location.unwrap().to_string(), "shop.yaml:4");
    let mut blocking = graph.edges();
    blocking.retain(|edge| edge.outcome == Some(Outcome::Blocked));
    let blocking: Vec<_> = blocking
        .iter()
        .map(|edge| (edge.first, edge.then, edge.kind))
        .collect();
    assert_eq!(
        blocking,
        [(base, shop, EdgeKind::Need), (shop, base, EdgeKind::Awaits)]
    );
}

#[test]
fn a_wave_waits_for_all_that_the_wave_before_creates() {
    let mut graph = Graph::new();
    let infra = add(&mut graph, app("infra"));
    let store = add(&mut graph, app("store").parent(infra));
    let _first_of_its_wave = add(&mut graph, app("blog").wave(1));
    let shop = add(
        &mut graph,
        app("shop")
            .wave(1)
            .retries(RetryPolicy::new(Attempts::Limited(1))),
    );
    supply(&mut graph, store, shop, "Secret/shop/login");
    assert!(graph.all_verdicts().is_empty());
    let stuck = graph.impact(store).unwrap().stuck;
    assert!(stuck.iter().all(|wait| wait.to == "Application/store"));
    assert_eq!(
        stuck
            .iter()
            .map(|wait| wait.from.as_str())
            .collect::<Vec<_>>(),
        ["Application/shop", "Application/blog"]
    );
}

#[test]
fn clusters_keep_resources_apart_and_a_phase_without_one_reaches_all() {
    let mut graph = Graph::new();
    let staging = add(&mut graph, app("base").cluster("staging"));
    let shop = add(&mut graph, app("shop").cluster("production"));
    supply(&mut graph, staging, shop, "Namespace/shop");
    assert_eq!(graph.why(shop).unwrap().prerequisites, ["Namespace/shop"]);

    let state = graph.add_phase("namespaces", PhaseKind::TerraformState);
    graph.add_provision(state, "Namespace/shop").unwrap();
    assert_eq!(graph.needs()[0].providers, [state]);
}

#[test]
fn a_pattern_provides_what_it_covers_whichever_is_added_first() {
    let mut graph = Graph::new();
    let early = add(&mut graph, app("early"));
    let operator = add(&mut graph, app("operator"));
    let late = add(&mut graph, app("late"));
    graph.add_need(early, "x.example/A").unwrap();
    graph
        .provide(operator, Resource::api("x.example", "*"))
        .unwrap();
    graph.add_need(late, "x.example/B").unwrap();
    assert_eq!(
        graph.plan().waves[1],
        ["Application/early", "Application/late"]
    );
    assert_eq!(graph.provisions().len(), 1);
}

#[test]
fn a_grant_ends_a_cycle_and_is_on_record() {
    let mut graph = Graph::new();
    let shop = add(&mut graph, app("shop").cluster("production"));
    supply(&mut graph, shop, shop, "Namespace/shop");
    assert_eq!((graph.verdicts().len(), graph.plan().cycles.len()), (1, 1));

    graph
        .grant(Resource::namespace("shop"), "the cluster's template has it")
        .unwrap();
    assert!(graph.verdicts().is_empty() && graph.plan().cycles.is_empty());
    let reasons = graph.why(shop).unwrap();
    assert_eq!(reasons.assumptions[0].kind, AssumptionKind::Granted);
    assert!(
        reasons
            .to_string()
            .contains("Namespace/shop: the cluster's template has it")
    );
}
