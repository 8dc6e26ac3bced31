//! Help, `plan` and `fix` name the same remedy, and `check` names `fix` only if that has one.

use wavegraph_testkit::Repo;

use crate::fix_gates::racing;
use crate::platform::{add_child, application, crd, directory, gated, resource, ungated};

#[test]
fn a_late_wave() {
    let repo = gated();
    add_child(&repo, "queues", 5, &["Queue"], &[]);
    add_child(&repo, "orders", 2, &[], &["Queue"]);
    repo.agrees_on_remedy("queues comes before orders", "move orders from wave 2");
}

#[test]
fn waves_without_a_health_check() {
    racing(ungated()).agrees_on_remedy("a health check", "add a health check");
}

#[test]
fn a_kind_from_a_child() {
    let repo = gated();
    add_child(&repo, "queues", 1, &["Queue"], &[]);
    repo.write("apps/queue.yaml", resource("Queue", "audit"));
    let option = "SkipDryRunOnMissingResource=true";
    repo.agrees_on_remedy(option, option);
    repo.wavegraph(&["plan"]).says(option);
}

#[test]
fn two_that_need_each_other() {
    let repo = gated();
    add_child(&repo, "queues", 1, &["Queue"], &["Store"]);
    add_child(&repo, "stores", 2, &["Store"], &["Queue"]);
    repo.agrees_on_remedy("a phase of its own", "add the Application stores-crds");
    repo.wavegraph(&["plan"]).says("stores-crds installs");
}

#[test]
fn two_that_are_pinned() {
    let repo = gated();
    add_child(&repo, "queues", 5, &["Queue"], &[]);
    add_child(&repo, "orders", 2, &[], &["Queue"]);
    repo.write(
        "wavegraph.yaml",
        "version: 1\npin: {queues: 5, orders: 2}\n",
    );
    repo.agrees_on_remedy("a phase of its own", "add the Application queues-crds");
}

#[test]
fn a_hook_is_left_to_a_person() {
    let repo = gated();
    add_child(&repo, "orders", 1, &[], &[]);
    repo.write(
        "manifests/orders/job.yaml",
        "apiVersion: batch/v1\nkind: Job\nmetadata:\n  name: migrate\n  annotations: {argocd.argoproj.io/hook: PreSync}\n\
         spec: {template: {spec: {containers: [{name: a, image: a, envFrom: [{configMapRef: {name: orders}}]}]}}}\n",
    );
    repo.agrees_on_remedy("in one stage", "in one stage");
    repo.wavegraph(&["check"]).never_says("wavegraph fix");
}

#[test]
fn unlimited_retries_are_offered_only_by_fix_with_their_price() {
    let root = |name| application(name, 0, &directory(name));
    let repo = Repo::new([
        ("queues.yaml", root("queues")),
        ("orders.yaml", root("orders")),
        ("queues/crd.yaml", crd("Queue")),
        ("orders/queue.yaml", resource("Queue", "orders")),
    ]);
    repo.agrees_on_remedy("let one Application create both", "one Application");
    repo.wavegraph(&["check"]).never_says("--unlimited-retries");
    repo.wavegraph(&["fix", "--only", "1"])
        .says("`--unlimited-retries`")
        .says("never ends");
}

/// The analyses that a command runs.
fn analyses(repo: &Repo, args: &[&str]) -> usize {
    let mut command = repo.wavegraph_command();
    let output = wavegraph_testkit::Output::of(command.args(args).env("WAVEGRAPH_LOG", "debug"));
    output
        .stderr
        .matches("pass{name=\"discover\"}: done")
        .count()
}

#[test]
fn a_check_analyses_again_only_to_try_an_edit_that_it_shows() {
    let repo = racing(ungated());
    assert_eq!(analyses(&repo, &["check"]), 2);
    assert_eq!(analyses(&repo, &["check", "--format", "json"]), 1);
    let two_reports = ["check", "--format=github", "--output=markdown=summary.md"];
    assert_eq!(analyses(&repo, &two_reports), 2);
    repo.wavegraph(&["fix", "--write"]).success();
    assert_eq!(analyses(&repo, &["check"]), 1);
}
