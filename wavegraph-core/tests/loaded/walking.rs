//! What a loaded graph holds.

use std::time::Duration;

use wavegraph_core::{
    Attempts, Graph, Loader, Resource, SplitOptions, StateSplitOptions, UnitOrder,
};

use crate::{ARGO_ROOT, load, reader};

#[test]
fn needs_provisions_and_objects_have_types_lines_and_retries() {
    let files = "
-- apps/shop.yaml --
{apiVersion: v1, kind: Namespace, metadata: {name: shop}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: shop}}
";
    let platform = load(&[ARGO_ROOT, files, &reader("apps")]);
    let root = platform.find_phase("root").unwrap();
    let needs = platform.graph().needs();
    let need = needs
        .iter()
        .find(|it| it.resource == Resource::namespace("shop"))
        .unwrap();
    assert_eq!((need.phase, need.providers.as_slice()), (root, &[root][..]));
    assert_eq!(
        need.location.as_ref().unwrap().to_string(),
        "apps/shop.yaml:3"
    );
    assert_eq!(need.retries.attempts(), Attempts::Limited(3));
    assert_eq!(need.retries.interval(), Some(Duration::from_secs(60)));
    assert!(
        needs
            .iter()
            .any(|it| it.resource.is_object("Secret") && it.is_prerequisite)
    );

    let [provision] = platform.graph().provisions().try_into().unwrap();
    assert_eq!(provision.location.unwrap().to_string(), "apps/shop.yaml:1");
    assert_eq!(platform.objects().count(), 3);
}

#[test]
fn a_states_own_fault_is_a_verdict_and_the_graph_splits_it_as_the_command_does() {
    let state = "-- infra/main.tf --
resource \"random_pet\" \"name\" {}
locals { names = toset([random_pet.name.id]) }
resource \"terraform_data\" \"each\" { for_each = local.names }
";
    let platform = load(&[state]);
    let graph = Graph::from_json(&platform.graph().to_json()).unwrap();
    let [verdict] = graph.verdicts().try_into().unwrap();
    let finding = &platform.findings()[0];
    assert_eq!(
        (&verdict.need, verdict.location.as_ref()),
        (&finding.need, Some(&finding.location))
    );

    let edges = graph.unit_edges(verdict.phase).unwrap();
    let orders: Vec<_> = edges
        .iter()
        .map(|it| (it.then.as_str(), it.order))
        .collect();
    assert!(orders.contains(&("local.names", UnitOrder::Weak)));
    assert!(orders.contains(&("terraform_data.each", UnitOrder::Strict)));
    let split = graph
        .split_state(verdict.phase, &StateSplitOptions::default())
        .unwrap();
    assert_eq!(split.states, [["random_pet.name"], ["terraform_data.each"]]);
    assert_eq!(
        platform
            .split("infra", &SplitOptions::default())
            .unwrap()
            .states
            .len(),
        2
    );
}

#[test]
fn a_config_given_as_text_has_lines_too() {
    let load = |config| {
        Loader::from_files([("README.md", "")])
            .config_text(config)
            .try_load()
    };
    let platform = load("version: 1\nphases:\n- name: unseal\n").unwrap();
    let location = platform.phases()[0].location.as_ref().unwrap();
    assert_eq!(location.to_string(), "<config>/wavegraph.yaml:3");
    let error = load("version: 1\nfases: []\n").unwrap_err();
    assert_eq!(error.location().unwrap().line, 2);
}
