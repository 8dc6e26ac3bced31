use wavegraph_core::{Error, Graph, Outcome, PhaseId, PhaseKind, StateSplitOptions, UnitOrder};

fn state() -> (Graph, PhaseId) {
    let mut graph = Graph::new();
    let state = graph.add_phase("platform", PhaseKind::TerraformState);
    for address in ["vpc", "cluster", "release", "issuer", "bucket"] {
        graph.add_unit(state, address).unwrap();
    }
    let edges = [
        ("vpc", "cluster", UnitOrder::Weak),
        ("cluster", "release", UnitOrder::Fragile),
        ("release", "issuer", UnitOrder::Strict),
    ];
    for (first, then, order) in edges {
        graph.add_unit_edge(state, first, then, order).unwrap();
    }
    (graph, state)
}

#[test]
fn strict_edges_are_verdicts_of_their_state() {
    let (graph, state) = state();
    let verdicts = graph.all_verdicts();
    let told: Vec<_> = verdicts
        .iter()
        .map(|it| (it.outcome, it.need.as_deref()))
        .collect();
    assert_eq!(
        told,
        [
            (Outcome::Blocked, Some("release")),
            (Outcome::Fragile, Some("cluster"))
        ]
    );
    assert_eq!(graph.verdicts()[0].cycle, [state]);
    let [edge] = graph.edges().try_into().unwrap();
    assert_eq!(
        (edge.first, edge.then, edge.outcome),
        (state, state, Some(Outcome::Blocked))
    );
}

#[test]
fn a_split_has_the_fewest_states_and_moves_the_fewest_units() {
    let (graph, state) = state();
    let mut options = StateSplitOptions::default();
    let split = graph.split_state(state, &options).unwrap();
    assert_eq!(
        split.states,
        [&["vpc", "cluster", "bucket"][..], &["release"], &["issuer"]]
    );
    assert_eq!((split.kept, split.proof.len()), (1, 2));

    options.blocked_only = true;
    options.pins.insert("bucket".into(), 2);
    let split = graph.split_state(state, &options).unwrap();
    assert_eq!(
        split.states,
        [&["vpc", "cluster", "release"][..], &["issuer", "bucket"]]
    );
}

#[test]
fn what_cannot_be_split_says_why() {
    let (mut graph, state) = state();
    let error_for = |graph: &Graph, address: &str, number| {
        let mut options = StateSplitOptions::default();
        options.pins.insert(address.into(), number);
        graph.split_state(state, &options).unwrap_err().to_string()
    };
    assert!(error_for(&graph, "issuer", 1).starts_with("issuer cannot come that early"));
    assert!(error_for(&graph, "isuer", 1).ends_with("did you mean `issuer`?"));
    assert!(error_for(&graph, "vpc", 0).contains("from 1 to 5"));
    assert!(error_for(&graph, "bucket", 5).contains("leave state 4 empty"));
    assert!(matches!(
        graph.add_unit(state, "vpc"),
        Err(Error::Invalid(_))
    ));

    graph
        .add_unit_edge(state, "issuer", "vpc", UnitOrder::Weak)
        .unwrap();
    assert!(error_for(&graph, "vpc", 1).starts_with("no split breaks this cycle"));
}
