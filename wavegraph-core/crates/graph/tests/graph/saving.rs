use std::error::Error as _;
use std::time::Duration;

use serde_json::Value;
use wavegraph_core::{
    Attempts, Graph, Location, PhaseKind, RenumberOptions, Resource, RetryPolicy,
    StateSplitOptions, UnitOrder,
};

use crate::{add, app, supply};

/// Files that a release saved. They must open in every later one, so never write them again.
const BUILT_IN_FORMAT_1: &str = include_str!("saved/built-1.json");
const LOADED_IN_FORMAT_1: &str = include_str!("saved/loaded-1.json");

fn built() -> Graph {
    let mut graph = Graph::new();
    let state = graph.add_phase("platform", PhaseKind::TerraformState);
    graph.add_unit(state, "cluster").unwrap();
    graph.add_unit(state, "issuer").unwrap();
    graph
        .add_unit_edge(state, "cluster", "issuer", UnitOrder::Strict)
        .unwrap();
    let root = add(
        &mut graph,
        app("root").cluster("production").namespace("argocd"),
    );
    let retries = RetryPolicy::new(Attempts::Limited(6))
        .every(Duration::from_millis(1_500))
        .within(Duration::from_secs(60))
        .starting_afresh();
    let shop = add(
        &mut graph,
        app("shop")
            .parent(root)
            .retries(retries)
            .location(Location::new("shop.yaml", 4, 2)),
    );
    let base = add(&mut graph, app("base").parent(root).wave(1));
    graph.add_order(state, root).unwrap();
    supply(&mut graph, base, shop, "Namespace/shop");
    for need in [
        "a.example/Kind",
        "Secret/shop/login",
        "Bucket.a.example/b",
        "Webhook/a/b",
        "Controller/c",
        "s3://a/b",
    ] {
        graph.add_need(shop, need).unwrap();
    }
    graph.need(shop, Resource::injector("mesh")).unwrap();
    graph
        .grant(Resource::api("a.example", "*"), "the cloud serves it")
        .unwrap();
    graph
}

/// Every answer of a graph, without the ids that differ between two copies.
fn answers(graph: &Graph) -> Vec<String> {
    let mut answers = vec![graph.plan().to_json(), format!("{:?}", graph.assumptions())];
    answers.extend(graph.all_verdicts().into_iter().map(|it| it.reason));
    answers.extend(graph.edges().into_iter().map(|it| it.reason));
    answers.extend(
        graph
            .needs()
            .iter()
            .map(|it| format!("{:?} {:?}", it.resource, it.retries)),
    );
    answers.extend(graph.provisions().iter().map(|it| it.resource.to_string()));
    let renumbered = graph.renumber(&RenumberOptions::default());
    answers.push(format!(
        "{:?}",
        renumbered.map(|it| Vec::from_iter(it.waves.into_values()))
    ));
    for &phase in graph.phase_ids() {
        answers.push(graph.why(phase).unwrap().to_json());
        answers.push(graph.impact(phase).unwrap().to_json());
        answers.push(format!(
            "{:?}",
            graph.split_state(phase, &StateSplitOptions::default())
        ));
        let _ = graph.chain(phase, graph.phase_ids()[0]);
    }
    answers
}

#[test]
fn a_saved_graph_gives_the_same_answers() {
    let graph = built();
    assert_eq!(
        answers(&Graph::from_json(&graph.to_json()).unwrap()),
        answers(&graph)
    );
}

#[test]
fn files_in_format_1_open_whole() {
    assert_eq!(
        answers(&Graph::from_json(BUILT_IN_FORMAT_1).unwrap()),
        answers(&built())
    );

    let loaded = Graph::from_json(LOADED_IN_FORMAT_1).unwrap();
    assert_eq!(loaded.to_json(), LOADED_IN_FORMAT_1);
    assert!(loaded.all_verdicts().iter().any(|it| it.location.is_some()));
    assert!(!loaded.assumptions().is_empty());
}

#[test]
fn the_words_of_format_1_that_those_files_lack_are_read_too() {
    let words = [
        (
            "granted",
            &["by-hand", "excused", "guessed-provider", "doubted"][..],
        ),
        ("later", &["fixed"]),
        ("strict", &["weak", "fragile"]),
    ];
    for (present, others) in words {
        let present = format!("\"{present}\"");
        let file = [BUILT_IN_FORMAT_1, LOADED_IN_FORMAT_1]
            .into_iter()
            .find(|file| file.contains(&present))
            .unwrap();
        for other in others {
            let changed = file.replace(&present, &format!("\"{other}\""));
            assert_eq!(Graph::from_json(&changed).unwrap().to_json(), changed);
        }
    }
}

#[test]
fn what_is_no_saved_graph_gets_a_line_and_a_cause() {
    let error = Graph::from_json("{\n\"version\": 1,\n\"phases\": 3}").unwrap_err();
    assert_eq!(error.location().unwrap().line, 3);
    assert!(error.source().is_some());
    let error = Graph::from_json(r#"{"version": 2}"#)
        .unwrap_err()
        .to_string();
    assert!(
        error.contains("format 2") && error.contains("upgrade"),
        "{error}"
    );
}

fn numbers_in(value: &Value, pointer: &str, found: &mut Vec<String>) {
    match value {
        Value::Number(_) => found.push(pointer.to_owned()),
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                numbers_in(item, &format!("{pointer}/{index}"), found);
            }
        }
        Value::Object(fields) => {
            for (key, field) in fields {
                numbers_in(field, &format!("{pointer}/{key}"), found);
            }
        }
        _ => {}
    }
}

#[test]
fn a_file_with_any_number_changed_is_refused_or_answered() {
    let file: Value = serde_json::from_str(BUILT_IN_FORMAT_1).unwrap();
    let mut pointers = Vec::new();
    numbers_in(&file, "", &mut pointers);
    let (mut refused, mut answered) = (0, 0);
    for pointer in &pointers {
        for number in [-1, 0, 1, 3, 7, i64::MAX] {
            let mut changed = file.clone();
            *changed.pointer_mut(pointer).unwrap() = number.into();
            match Graph::from_json(&changed.to_string()) {
                Ok(graph) => answered += usize::from(!answers(&graph).is_empty()),
                Err(_) => refused += 1,
            }
        }
    }
    assert!(refused > pointers.len() && answered > pointers.len());
}
