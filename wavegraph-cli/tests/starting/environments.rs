//! Environments with roots of their own.

use serde_json::json;
use wavegraph_testkit::Repo;

use crate::fixtures::*;

/// `live` is deadlocked, and `trial` is sound.
fn two_clusters() -> Repo {
    let repo = Repo::empty();
    deadlocked_cluster(&repo, "live");
    deadlocked_cluster(&repo, "trial");
    let units = kustomization("shop", "shop", "dependsOn: [{name: spaces}]")
        + &kustomization("spaces", "spaces", "");
    repo.write("clusters/trial/units.yaml", units);
    repo
}

#[test]
fn each_cluster_directory_has_its_own_verdict() {
    let repo = two_clusters();
    assert_eq!(verdicts(&repo, &[]), ["live blocked", "trial comes-up"]);
    let report = check(&repo, &[]).json();
    assert_eq!(report["environments"][0]["roots"], json!(["clusters/live"]));
    assert_eq!(
        report["environments"][0]["phases"]
            .as_array()
            .unwrap()
            .len(),
        3
    );
    assert_eq!(report["findings"][0]["environments"], json!(["live"]));
    repo.wavegraph(&["check"])
        .says("live   does not come up: ")
        .says("= cause 1: holds up 2 phases, in live");
}

#[test]
fn every_command_takes_env() {
    let repo = two_clusters();
    assert_eq!(verdicts(&repo, &["--env", "trial"]), ["trial comes-up"]);
    for command in [
        &["check"][..],
        &["plan"],
        &["runbook"],
        &["fix"],
        &["init"],
        &["why", "shop"],
        &["impact", "shop"],
        &["graph", "--format", "dot"],
    ] {
        repo.wavegraph(&[command, &["--env", "trial"]].concat())
            .success()
            .never_says("clusters/live");
    }
    assert_eq!(
        verdicts(&repo, &["--env", "trial", "--env", "live"]).len(),
        2
    );
    repo.wavegraph(&["check", "--env", "lives"])
        .exits(2)
        .says("no environment is called `lives`")
        .says("live");
}

#[test]
fn each_values_file_of_a_root_chart_is_an_environment() {
    let template = application("shop", "'{{ required \"a path\" .Values.path }}'", 0);
    let repo = Repo::new([
        (
            "start/Chart.yaml",
            "{apiVersion: v2, name: start, version: 1.0.0}",
        ),
        ("start/templates/shop.yaml", &template),
        ("start/values-live.yaml", "path: gone"),
        ("start/values-trial.yaml", "path: shop"),
        ("shop/all.yaml", &config_map("default")),
    ]);
    repo.write(
        "wavegraph.yaml",
        format!("{{version: 1, repos: {{'{URL}': .}}}}"),
    );
    assert_eq!(verdicts(&repo, &[]), ["live blocked", "trial comes-up"]);
    assert_eq!(verdicts(&repo, &["--env", "trial"]), ["trial comes-up"]);
}

#[test]
fn configured_environments_have_their_own_inputs_and_clusters() {
    let repo = two_clusters();
    repo.write(
        "wavegraph.yaml",
        "version: 1
environments:
  one: {roots: [{path: clusters/live}]}
  two: {roots: [{path: clusters/live}], present: [Namespace/orchard]}
",
    );
    assert_eq!(verdicts(&repo, &[]), ["one blocked", "two comes-up"]);
    let ids = column(&repo, &[], "phases", "id");
    assert!(
        ids.contains(&"two:Kustomization/flux-system/shop".to_owned()),
        "{ids:?}"
    );
    assert_eq!(ids.len(), 6);
    repo.wavegraph(&["why", "two:Kustomization/flux-system/shop"])
        .success();
    repo.wavegraph(&["runbook"])
        .exits(2)
        .says("choose one of one, two with --env");
    repo.wavegraph(&["runbook", "--env", "two"]).success();
}

#[test]
fn a_configured_environment_without_roots_reads_those_called_after_it() {
    let repo = two_clusters();
    repo.write("wavegraph.yaml", "{version: 1, environments: {trial: {}}}");
    assert_eq!(verdicts(&repo, &[]), ["trial comes-up"]);
    repo.write(
        "wavegraph.yaml",
        "{version: 1, environments: {trial: {varfiles: []}}}",
    );
    repo.wavegraph(&["check"])
        .exits(2)
        .says("unknown key `varfiles`")
        .says("varFiles");
}

#[test]
fn a_suppression_that_one_environment_needs_is_in_use() {
    let repo = two_clusters();
    let config = "version: 1
environments: {live: {}, trial: {}}
ignore: [{rule: namespace-order, reason: known}]
";
    repo.write("wavegraph.yaml", config)
        .check(&[])
        .lacks("unused-suppression");
    repo.check(&["--env", "trial"]).lacks("unused-suppression");
    repo.replace("wavegraph.yaml", "namespace-order", "crd-order")
        .check(&[])
        .only("unused-suppression");
}

#[test]
fn an_old_fault_is_not_reported_but_still_decides_the_verdict() {
    let repo = two_clusters();
    repo.commit("first");
    let since = ["--since", "HEAD"];
    repo.check(&since).clean();
    assert_eq!(verdicts(&repo, &since), ["live blocked", "trial comes-up"]);
}

#[test]
fn the_drafted_environments_give_the_same_verdicts() {
    let repo = two_clusters();
    let draft = repo.wavegraph(&["init"]).success().stdout;
    let block = draft
        .split("\n\n")
        .find(|it| it.contains("# environments:"))
        .unwrap();
    let lines = block.lines().skip(1).map(|line| &line[2..]);
    let config = format!("version: 1\n{}\n", lines.collect::<Vec<_>>().join("\n"));
    repo.write("wavegraph.yaml", config);
    assert_eq!(verdicts(&repo, &[]), ["live blocked", "trial comes-up"]);
}

/// Both clusters take their Kustomizations from one file, and only `live` has `spaces`.
#[test]
fn a_fix_for_one_environment_is_not_written_if_it_harms_another() {
    let repo = Repo::empty();
    repo.write("base/kustomization.yaml", "resources: [shop.yaml]")
        .write("base/shop.yaml", kustomization("shop", "shop", ""))
        .write("shop/all.yaml", config_map("orchard"))
        .write("spaces/all.yaml", namespace("orchard"))
        .write(
            "clusters/live/spaces.yaml",
            kustomization("spaces", "spaces", ""),
        );
    for (name, more) in [("live", ", spaces.yaml"), ("trial", "")] {
        let path = format!("clusters/{name}");
        repo.write(format!("{path}/flux-system/gotk-sync.yaml"), sync(&path))
            .write(
                format!("{path}/kustomization.yaml"),
                format!("resources: [flux-system/gotk-sync.yaml, ../../base{more}]"),
            );
    }
    let before = repo.read("base/shop.yaml");
    repo.wavegraph(&["fix", "--all", "--root", "clusters/live"])
        .says("base/shop.yaml");
    repo.wavegraph(&["fix", "--all", "--write", "--env", "live"])
        .success()
        .says("not done: in ");
    assert_eq!(repo.read("base/shop.yaml"), before);
}

#[test]
fn a_declared_phase_is_in_the_environments_that_have_what_it_follows() {
    let repo = two_clusters();
    repo.write(
        "clusters/live/more.yaml",
        kustomization("vault", "spaces", ""),
    )
    .write("network/main.tf", "variable \"size\" {}")
    .write("network/small.tfvars", "size = 1")
    .write("network/big.tfvars", "size = 3");
    let config = "version: 1\nphases: [{name: unseal, after: [vault]}]\n";
    let has_it = |args: &[&str]| repo.check(args).phases().contains(&"unseal".to_owned());
    repo.write("wavegraph.yaml", config);
    assert_eq!(
        [
            has_it(&[]),
            has_it(&["--env", "live"]),
            has_it(&["--env", "trial"])
        ],
        [true, true, false]
    );
    repo.replace("wavegraph.yaml", "vault", "valut")
        .wavegraph(&["check"])
        .exits(2)
        .says("valut");
    repo.write(
        "wavegraph.yaml",
        repo.read("wavegraph.yaml") + "environments: {live: {}}\n",
    )
    .wavegraph(&["check"])
    .says("wavegraph.yaml:2: `unseal` has no effect");
}
