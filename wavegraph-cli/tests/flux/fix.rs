//! What `fix` writes for Flux.

use wavegraph_testkit::{Repo, tool};

use crate::fixture::*;

/// Runs `fix --write` and asserts that it leaves no fault, and nothing for another run.
#[track_caller]
pub fn mend(repo: &Repo, options: &[&str]) {
    let command = [&["fix", "--write"], options].concat();
    repo.wavegraph(&command);
    let after = repo.snapshot();
    assert_eq!(repo.check(&[]).faults(), [""; 0]);
    repo.wavegraph(&command);
    assert_eq!(repo.snapshot(), after);
}

#[test]
fn an_edge_comes_with_the_health_check_that_it_needs() {
    let repo = operator_and_widgets("", "");
    let before = repo.snapshot();
    repo.wavegraph(&["fix", "--write"]);
    assert_eq!(
        repo.snapshot(),
        before,
        "what heals is left alone without --all"
    );
    mend(&repo, &["--all"]);
    let check = "spec:\n  healthChecks:\n    - apiVersion: helm.toolkit.fluxcd.io/v2\n      kind: HelmRelease\n      name: toys\n      namespace: flux-system\n";
    let operator = kustomization("operator", "")
        .replace("spec:\n", check)
        .replace("prune: true\n", "prune: true\n  retryInterval: 1m\n");
    let edge = "spec:\n  dependsOn:\n    - name: operator\n";
    let expected = operator + &kustomization("widgets", "").replace("spec:\n", edge);
    assert_eq!(repo.read("clusters/home/sync.yaml"), expected);
}

#[test]
fn one_edge_serves_needs_along_a_chain() {
    let repo = cluster(&["spaces", "crds", "web"].map(|name| kustomization(name, "")));
    repo.app("spaces", &[namespace("shop")])
        .app("crds", &[widget_crd(), config_map("shop/a", "")]);
    repo.app("web", &[config_map("shop/b", ""), widget("top")]);
    mend(&repo, &["--all"]);
    assert_eq!(
        repo.read("clusters/home/sync.yaml")
            .matches("- name:")
            .count(),
        2
    );
}

#[test]
fn a_release_depends_on_a_release() {
    let repo = cluster(&[release("toys", ""), release("shelf", "")]);
    repo.chart("toys", &[widget_crd()])
        .chart("shelf", &[widget("a")]);
    mend(&repo, &["--all"]);
    assert_eq!(
        repo.read("clusters/home/sync.yaml"),
        release("toys", "")
            + &release("shelf", "").replacen(
                "spec:\n",
                "spec:\n  dependsOn:\n    - name: toys\n",
                1
            )
    );
}

#[test]
fn a_list_that_a_patch_gives_to_many_is_left_alone() {
    let patch = "patches:\n  - target: {kind: Kustomization, name: w.*}\n    patch: |\n      kind: Kustomization\n      metadata: {name: any}\n      spec:\n        dependsOn:\n          - name: all";
    let repo = cluster(&[kustomization("all", patch)]);
    repo.app(
        "all",
        &["crds", "widgets", "web"].map(|name| kustomization(name, "")),
    );
    repo.app("crds", &[widget_crd()])
        .app("widgets", &[widget("a")])
        .app("web", &[namespace("web")]);
    mend(&repo, &["--all"]);
    let declared = repo.read("clusters/home/sync.yaml");
    assert!(
        declared.contains("healthChecks:"),
        "the parent waits instead"
    );
    assert!(
        declared.ends_with("dependsOn:\n            - name: all\n"),
        "{declared}"
    );
}

#[test]
fn a_dependency_gets_the_namespace_of_its_only_namesake() {
    let web = kustomization(
        "web",
        "sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}\ndependsOn:\n  - name: spaces",
    );
    let repo = cluster(&[
        kustomization("spaces", ""),
        web.replacen("namespace: flux-system", "namespace: default", 1),
    ]);
    repo.app("spaces", &[namespace("a")])
        .app("web", &[namespace("b")]);
    mend(&repo, &[]);
}

pub fn widget_beside_its_release() -> Repo {
    let repo = cluster(&[kustomization("all", "")]);
    repo.write(
        "apps/all/kustomization.yaml",
        "labels: [{pairs: {team: toys}}]\nresources:\n  - release.yaml\n  - widget.yaml\n",
    );
    repo.write("apps/all/release.yaml", release("toys", ""))
        .write("apps/all/widget.yaml", widget("top"));
    repo.chart("toys", &[widget_crd()]);
    repo
}

#[test]
fn objects_are_protected_in_one_run_and_moved_in_the_next() {
    let repo = widget_beside_its_release();
    repo.wavegraph(&["fix", "--write"]);
    assert!(
        repo.read("apps/all/widget.yaml")
            .contains("kustomize.toolkit.fluxcd.io/prune: disabled")
    );
    assert_eq!(repo.check(&[]).faults(), ["blocked crd-order all"]);
    mend(&repo, &[]);
    assert!(!repo.snapshot().contains_key("apps/all/widget.yaml"));
    assert!(
        repo.read("apps/all-config/widget.yaml")
            .contains("size: 1 # the smallest")
    );
    assert!(
        repo.read("clusters/home/sync.yaml").contains("team: toys"),
        "the labels move with it"
    );
    let Some(kustomize) = tool("kustomize") else {
        return;
    };
    for (directory, kind) in [("apps/all", "HelmRelease"), ("apps/all-config", "Widget")] {
        let built = repo
            .run(&kustomize, &["build", directory])
            .success()
            .yaml_documents();
        assert_eq!(
            built
                .iter()
                .map(|object| object["kind"].as_str().unwrap())
                .collect::<Vec<_>>(),
            [kind]
        );
    }
}

#[test]
fn a_moved_object_keeps_the_namespace_that_an_overlay_gave_it() {
    let repo = widget_beside_its_release();
    repo.chart("toys", &[widget_crd().replace("Cluster", "Namespaced")]);
    mend(
        repo.replace(
            "apps/all/kustomization.yaml",
            "resources:",
            "namespace: flux-system\nresources:",
        ),
        &["--fresh"],
    );
    assert!(
        repo.read("apps/all-config/widget.yaml")
            .contains("  name: top\n  namespace: flux-system\n")
    );
}

#[test]
fn a_patched_object_is_not_moved() {
    let repo = widget_beside_its_release();
    let patch = "patches: [{target: {kind: Widget}, patch: '[{\"op\": \"replace\", \"path\": \"/spec/size\", \"value\": 9}]'}]\nresources:";
    let before = repo
        .replace("apps/all/kustomization.yaml", "resources:", patch)
        .snapshot();
    repo.wavegraph(&["fix", "--fresh", "--write"])
        .says("would not move with it");
    assert_eq!(repo.snapshot(), before);
}

#[test]
fn a_loop_through_a_charts_crds_is_broken_by_installing_them_alone() {
    let repository = object(
        "source.toolkit.fluxcd.io/v1",
        "HelmRepository",
        "flux-system/charts",
        "url: https://charts.example",
    );
    let chart = "chart: {spec: {chart: kube-prometheus-stack, version: 88.5.3, sourceRef: {kind: HelmRepository, name: charts}}}";
    let stack = object(
        "helm.toolkit.fluxcd.io/v2",
        "HelmRelease",
        "flux-system/stack",
        chart,
    );
    let repo = cluster(&[
        kustomization("operator", "wait: true"),
        kustomization("monitoring", "dependsOn: [{name: operator}]"),
    ]);
    repo.app("operator", &[release("toys", "")])
        .app("monitoring", &[repository, stack]);
    repo.chart(
        "toys",
        &[object(
            "monitoring.coreos.com/v1",
            "ServiceMonitor",
            "toys",
            "",
        )],
    );
    repo.check(&[]).has("blocked crd-order");
    mend(&repo, &["--all"]);
    assert!(
        repo.read("apps/monitoring-crds/crds.yaml")
            .contains("chart: prometheus-operator-crds")
    );
}
