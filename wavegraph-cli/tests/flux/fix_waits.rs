//! A new `dependsOn` or health check stops or stalls nothing that came up before.

use wavegraph_testkit::Repo;

use crate::fix::mend;
use crate::fixture::*;

#[track_caller]
fn is_left_alone(repo: &Repo, reason: &str) {
    assert_eq!(
        repo.wavegraph(&["fix", "--all"])
            .says("would then wait for")
            .says(reason)
            .stdout,
        ""
    );
}

#[test]
fn nothing_is_made_to_wait_for_what_is_blocked_suspended_unread_or_left_to_a_person() {
    let unknown_chart =
        "chart: {spec: {chart: unheard-of, sourceRef: {kind: HelmRepository, name: charts}}}";
    let repository = object(
        "source.toolkit.fluxcd.io/v1",
        "HelmRepository",
        "flux-system/charts",
        "url: https://charts.example",
    );
    for (neighbour, reason) in [
        (
            release("reports", "dependsOn: [{name: retired}]"),
            "reports, which is blocked",
        ),
        (release("reports", "suspend: true"), "waits for a person"),
        (
            object(
                "helm.toolkit.fluxcd.io/v2",
                "HelmRelease",
                "flux-system/odd",
                unknown_chart,
            ) + &repository,
            "was not read",
        ),
        (
            workload("apps/v1", "Deployment", "default/agent", "token"),
            "Secret/default/token",
        ),
        (
            object(
                "v1",
                "PersistentVolumeClaim",
                "default/scans",
                "accessModes: [ReadWriteOnce]",
            ),
            "may stay Pending",
        ),
    ] {
        let repo = operator_and_widgets("wait: true", "");
        repo.write("apps/operator/more.yaml", neighbour)
            .chart("reports", &[config_map("reports", "")]);
        is_left_alone(&repo, reason);
    }
}

#[test]
fn what_needs_only_a_crd_does_not_wait_for_the_operators_secret() {
    let repo = operator_and_widgets("", "");
    repo.chart(
        "toys",
        &[
            widget_crd(),
            workload("apps/v1", "Deployment", "toys", "licence"),
        ],
    );
    is_left_alone(&repo, "Secret/flux-system/licence");
}

#[test]
fn a_prerequisite_that_both_need_is_no_obstacle() {
    let decryption = "decryption: {provider: sops, secretRef: {name: keys}}";
    mend(&operator_and_widgets(decryption, decryption), &["--all"]);
}

#[test]
fn a_new_health_check_does_not_hold_up_those_that_depend_on_the_unit_already() {
    let repo = operator_and_widgets("", "");
    repo.chart(
        "toys",
        &[
            widget_crd(),
            workload("apps/v1", "Deployment", "toys", "licence"),
        ],
    );
    repo.write(
        "apps/widgets/agent.yaml",
        workload("apps/v1", "Deployment", "flux-system/agent", "licence"),
    );
    repo.write(
        "clusters/home/web.yaml",
        kustomization("web", "dependsOn: [{name: operator}]"),
    );
    repo.app("web", &[config_map("default/web", "")]);
    is_left_alone(&repo, "web would then wait for Secret/flux-system/licence");
}

#[test]
fn a_secret_that_a_charts_values_name_is_not_put_behind_that_chart() {
    let repository = object(
        "source.toolkit.fluxcd.io/v1",
        "HelmRepository",
        "flux-system/charts",
        "url: https://charts.example",
    );
    let chart = "chart: {spec: {chart: kube-prometheus-stack, version: 88.5.3, sourceRef: {kind: HelmRepository, name: charts}}}\n\
        values: {notInTheCatalog: {existingSecret: pager}}";
    let repo = cluster(&[kustomization("monitoring", ""), kustomization("rules", "")]);
    repo.app(
        "monitoring",
        &[
            repository,
            object(
                "helm.toolkit.fluxcd.io/v2",
                "HelmRelease",
                "flux-system/stack",
                chart,
            ),
        ],
    );
    let rule = object(
        "monitoring.coreos.com/v1",
        "PrometheusRule",
        "flux-system/disks",
        "groups: []",
    );
    repo.app(
        "rules",
        &[rule, object("v1", "Secret", "flux-system/pager", "")],
    );
    is_left_alone(&repo, "Secret pager would then wait for");
    mend(
        repo.replace("apps/monitoring/all.yaml", "pager", "other"),
        &["--all"],
    );
}

#[test]
fn a_new_health_check_comes_with_a_short_retry_and_a_timeout() {
    let repo = operator_and_widgets("", "");
    mend(
        repo.replace("clusters/home/sync.yaml", "interval: 10m", "interval: 1h"),
        &["--all"],
    );
    assert!(
        repo.read("clusters/home/sync.yaml")
            .contains(&format!("  retryInterval: 1m\n  {SOURCE}\n  timeout: 5m\n"))
    );

    let repo = operator_and_widgets("retryInterval: 2m", "");
    mend(&repo, &["--all"]);
    assert!(
        !repo
            .read("clusters/home/sync.yaml")
            .contains("retryInterval: 1m"),
        "a chosen one stays"
    );
}

#[test]
fn every_slow_unit_that_a_new_edge_waits_for_retries_sooner() {
    let repo = cluster(&[
        kustomization("all", "wait: true"),
        kustomization("widgets", ""),
    ]);
    repo.app("all", &[widget_crd(), kustomization("inner", "wait: true")])
        .app("widgets", &[widget("top")]);
    repo.app("inner", &[config_map("default/inner", "")]);
    let output = repo
        .wavegraph(&["fix", "--all"])
        .says("make widgets depend on all")
        .says("takes no update");
    output
        .says("let all try again 1m")
        .says("let inner try again 1m");
}

#[test]
fn a_release_that_has_lost_its_race_is_said_to_need_a_reset() {
    let repo = cluster(&[kustomization("spaces", ""), kustomization("shop", "")]);
    repo.app("spaces", &[namespace("shop")])
        .app("shop", &[release("shop", "targetNamespace: shop")]);
    repo.chart("shop", &[config_map("settings", "")]);
    repo.wavegraph(&["fix"])
        .says("make shop depend on spaces")
        .says("--reset");
}
