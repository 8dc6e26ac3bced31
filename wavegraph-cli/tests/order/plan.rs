//! `wavegraph plan`.

use wavegraph_testkit::Repo;

use crate::platform::{add_child, gated};

#[test]
fn the_plan_follows_needs_whatever_waves_are_declared() {
    let repo = gated();
    add_child(&repo, "queues", 9, &["Queue"], &[]);
    add_child(&repo, "orders", 1, &[], &["Queue"]);
    add_child(&repo, "docs", 5, &[], &[]);
    let plan = repo.report("plan", &[]);
    assert_eq!(
        plan.waves(),
        [vec!["root"], vec!["docs", "queues"], vec!["orders"]]
    );
    assert_eq!(
        plan.names_of(&plan.json["critical_path"]),
        ["root", "queues", "orders"]
    );
    repo.wavegraph(&["plan"])
        .success()
        .says("orders needs example.com/Queue from queues (manifests/orders/all.yaml:3)");
}

#[test]
fn a_cycle_that_has_a_remedy_is_planned_with_it() {
    let repo = gated();
    add_child(&repo, "left", 1, &["Left"], &["Right"]);
    add_child(&repo, "right", 2, &["Right"], &["Left"]);
    let plan = repo.report("plan", &[]);
    assert_eq!(plan.status, 0);
    plan.in_order(&["root", "right-crds", "left", "right"]);
    repo.wavegraph(&["plan"])
        .says("right-crds installs the CRDs of right earlier");
}

#[test]
fn a_cycle_without_a_remedy_exits_1_and_shows_its_lines() {
    let repo = Repo::new([(
        "wavegraph.yaml",
        "version: 1\nphases:\n- {name: a, after: [b]}\n- {name: b, after: [a]}\n",
    )]);
    repo.wavegraph(&["plan"])
        .exits(1)
        .says("cannot break this cycle")
        .says("wavegraph.yaml:3")
        .says("wavegraph.yaml:4");
}

#[test]
fn declared_order_that_the_rest_implies_is_pointed_out() {
    let phases =
        "version: 1\nphases:\n- {name: a}\n- {name: b, after: [a]}\n- {name: c, after: [a, b]}\n";
    let plan = Repo::new([("wavegraph.yaml", phases)]).report("plan", &[]);
    let [wait] = plan.json["redundant"].as_array().unwrap().as_slice() else {
        panic!("{}", plan.json)
    };
    assert_eq!(
        [plan.name_of(&wait["from"]), plan.name_of(&wait["to"])],
        ["c", "a"]
    );
}
