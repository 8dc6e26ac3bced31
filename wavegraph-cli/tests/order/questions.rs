//! `wavegraph why` and `wavegraph impact`.

use wavegraph_testkit::Repo;

use crate::platform::{add_child, gated, ungated};

fn with_children(repo: Repo) -> Repo {
    add_child(&repo, "storage", 1, &["Volume"], &[]);
    add_child(&repo, "queues", 2, &["Queue"], &["Volume"]);
    add_child(&repo, "orders", 3, &[], &["Queue", "Ledger"]);
    add_child(&repo, "docs", 4, &[], &[]);
    repo
}

fn stuck_without(repo: &Repo, phase: &str) -> Vec<String> {
    let impact = repo
        .wavegraph(&["impact", phase, "--format", "json"])
        .success()
        .json();
    let names = impact["stuck"]
        .as_array()
        .unwrap()
        .iter()
        .map(|wait| wait["from"].as_str().unwrap());
    let mut names: Vec<String> = names
        .map(|id| id.rsplit('/').next().unwrap().to_owned())
        .collect();
    names.sort();
    names
}

#[test]
fn why_tells_needs_from_waves_and_prerequisites() {
    let why = with_children(gated())
        .wavegraph(&["why", "orders", "--format", "json"])
        .success()
        .json();
    let reasons: Vec<_> = why["waits"]
        .as_array()
        .unwrap()
        .iter()
        .map(|wait| &wait["reason"])
        .collect();
    assert_eq!(reasons, ["is created by root", "needs example.com/Queue"]);
    assert_eq!(
        why["held_behind"],
        serde_json::json!(["Application/argocd/storage"])
    );
    assert_eq!(
        why["prerequisites"],
        serde_json::json!(["example.com/Ledger"])
    );
}

#[test]
fn the_chain_between_two_phases_has_lines_and_runs_either_way() {
    let repo = with_children(ungated());
    let chain = "  orders needs example.com/Queue from queues (manifests/orders/all.yaml:3)\n  \
        queues needs example.com/Volume from storage (manifests/queues/all.yaml:13)\n";
    assert_eq!(
        repo.wavegraph(&["why", "orders", "storage"]).stdout,
        format!("orders waits for storage:\n{chain}")
    );
    repo.wavegraph(&["why", "storage", "orders"])
        .says("storage does not wait for orders")
        .says(chain);
    repo.wavegraph(&["why", "docs", "storage"])
        .success()
        .says("Neither");
}

#[test]
fn a_chain_of_waves_alone_counts_where_they_are_enforced() {
    with_children(gated())
        .wavegraph(&["why", "docs", "orders"])
        .says("root waits in wave 3 for orders");
}

#[test]
fn impact_follows_needs_and_enforced_waves() {
    assert_eq!(
        stuck_without(&with_children(ungated()), "storage"),
        ["orders", "queues"]
    );
    assert_eq!(
        stuck_without(&with_children(gated()), "storage"),
        ["docs", "orders", "queues", "root"]
    );
}

#[test]
fn a_second_provider_limits_the_impact() {
    let repo = with_children(ungated());
    add_child(&repo, "spare", 1, &["Queue"], &[]);
    assert_eq!(stuck_without(&repo, "storage"), ["queues"]);
}

#[test]
fn a_mistyped_phase_gets_a_suggestion() {
    let repo = with_children(gated());
    repo.wavegraph(&["why", "ordres"])
        .exits(2)
        .says("did you mean `orders`?");
    repo.wavegraph(&["impact", "storag"])
        .exits(2)
        .says("did you mean `storage`?");
}

#[test]
fn why_tells_who_provides_and_who_needs_a_resource() {
    let repo = with_children(ungated());
    repo.wavegraph(&["why", "Queue"])
        .success()
        .says("example.com/Queue is provided by:\n  queues (manifests/queues/all.yaml:")
        .says("may give up before it is there:\n  orders (manifests/orders/all.yaml:3)");
    let why = repo
        .wavegraph(&["why", "example.com/Ledger", "--format", "json"])
        .json();
    assert_eq!(
        why["prerequisites"],
        serde_json::json!(["example.com/Ledger"])
    );
    assert_eq!(why["resource"]["providers"], serde_json::json!([]));
    assert_eq!(
        why["resource"]["users"][0]["phase"],
        "Application/argocd/orders"
    );
    repo.wavegraph(&["why", "example.com/Queeu"])
        .exits(2)
        .says("did you mean `example.com/Queue`?");
}

#[test]
fn the_impact_of_a_resource_spares_its_provider_and_counts_a_prerequisite() {
    assert_eq!(
        stuck_without(&with_children(ungated()), "Volume"),
        ["orders", "queues"]
    );
    assert_eq!(
        stuck_without(&with_children(gated()), "Ledger"),
        ["docs", "orders", "root"]
    );
}

#[test]
fn impact_tells_phases_that_wait_alike_once() {
    let repo = with_children(ungated());
    for name in ["a", "b", "c"] {
        add_child(&repo, name, 3, &[], &["Queue"]);
    }
    let text = repo.wavegraph(&["impact", "queues"]).stdout;
    assert_eq!(
        text.matches("needs example.com/Queue from queues").count(),
        1
    );
    assert!(
        text.contains("each of these 4 needs") && text.contains("    a, b, c, orders\n"),
        "{text}"
    );
}
