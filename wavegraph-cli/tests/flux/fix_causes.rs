//! Fixes by cause, and for a repository without any `dependsOn`.

use wavegraph_testkit::Repo;

use crate::fix::mend;
use crate::fixture::*;

/// `web` needs a namespace from `spaces` and a kind from `crds`, and nothing depends on anything.
fn unordered() -> Repo {
    let repo = cluster(&["spaces", "crds", "web", "jobs"].map(|name| kustomization(name, "")));
    repo.app("spaces", &[namespace("shop")])
        .app("crds", &[widget_crd()])
        .app("web", &[config_map("shop/a", ""), widget("top")])
        .app("jobs", &[widget("side")]);
    repo
}

#[test]
fn one_command_writes_every_depends_on() {
    let repo = unordered();
    repo.wavegraph(&["fix"])
        .says("3 findings heal by retrying; `--all` mends those too");
    mend(&repo, &["--all"]);
    repo.check(&[]).lacks("heals");
    assert_eq!(
        repo.read("clusters/home/sync.yaml")
            .matches("- name:")
            .count(),
        3
    );
}

#[test]
fn a_cause_that_heals_is_mended_when_it_is_named() {
    let repo = unordered();
    repo.wavegraph(&["fix", "--write", "--only", "1"])
        .says("make jobs depend on crds")
        .never_says("spaces");
    repo.check(&[])
        .lacks("crd-order")
        .has("heals namespace-order web");
}

#[test]
fn help_and_fix_agree_on_objects_beside_the_release_of_their_kind() {
    let repo = cluster(&[kustomization("operator", "")]);
    repo.app("operator", &[release("toys", ""), widget("top")])
        .chart("toys", &[widget_crd()]);
    repo.agrees_on_remedy(
        "a new Kustomization",
        "add the Kustomization operator-config",
    );
    repo.wavegraph(&["plan"])
        .says("add the Kustomization operator-config")
        .says("in two runs");
}

#[test]
fn races_that_new_edges_end_are_tried_together() {
    let repo = cluster(&["left", "right", "one", "two"].map(|name| kustomization(name, "")));
    for (user, space) in [("one", "left"), ("two", "right")] {
        repo.app(space, &[namespace(space)])
            .app(user, &[release(user, &format!("targetNamespace: {space}"))])
            .chart(user, &[config_map("settings", "")]);
    }
    repo.agrees_on_remedy("wait for", "depend on");
    let mut command = repo.wavegraph_command();
    let output = wavegraph_testkit::Output::of(command.arg("check").env("WAVEGRAPH_LOG", "debug"))
        .says("fix --only 1`")
        .says("fix --only 2`");
    assert_eq!(
        output
            .stderr
            .matches("pass{name=\"discover\"}: done")
            .count(),
        2
    );
}

/// One patch gives `web` and `jobs` their `dependsOn`.
fn patched() -> Repo {
    let repo = unordered();
    let patch = "resources: [flux-system/gotk-sync.yaml, sync.yaml]\npatches:\n  - target: {kind: Kustomization, name: 'web|jobs'}\n    \
        patch: |\n      apiVersion: kustomize.toolkit.fluxcd.io/v1\n      kind: Kustomization\n      metadata: {name: any}\n      \
        spec:\n        dependsOn:\n          - name: spaces\n";
    repo.write("clusters/home/kustomization.yaml", patch);
    repo
}

#[test]
fn a_patch_gets_the_entry_that_all_of_its_units_need() {
    let repo = patched();
    repo.wavegraph(&["fix", "--all"])
        .says("and 1 more that share its dependsOn");
    mend(&repo, &["--all"]);
    repo.check(&[]).lacks("heals");
    let patch = repo.read("clusters/home/kustomization.yaml");
    assert!(
        patch.ends_with("- name: spaces\n          - name: crds\n"),
        "{patch}"
    );
    assert!(!repo.read("clusters/home/sync.yaml").contains("dependsOn"));
}

#[test]
fn a_patch_is_left_alone_if_one_of_its_units_can_do_without() {
    let repo = patched();
    repo.app("jobs", &[config_map("shop/b", "")]);
    let output = repo.wavegraph(&["fix", "--all"]);
    assert_eq!(output.says("not all of them need this").stdout, "");
}
