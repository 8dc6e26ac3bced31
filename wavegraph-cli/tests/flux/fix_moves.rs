//! What moves to a new Kustomization stays as it was, and keeps its protections, logins and accounts.

use serde_json::Value;
use wavegraph_testkit::Repo;

use crate::fix::{mend, widget_beside_its_release};
use crate::fixture::*;

const SYNC: &str = "clusters/home/sync.yaml";

fn last_document(repo: &Repo, file: &str) -> Value {
    serde_yaml::from_str(repo.read(file).rsplit("---\n").next().unwrap()).unwrap()
}

#[track_caller]
fn is_left_alone(repo: &Repo, reason: &str) {
    for options in [&["fix"][..], &["fix", "--fresh"]] {
        assert_eq!(repo.wavegraph(options).says(reason).stdout, "");
    }
}

#[test]
fn the_new_kustomization_has_every_setting_of_the_old() {
    let repo = widget_beside_its_release();
    let settings =
        "deletionPolicy: Orphan\nforce: true\nserviceAccountName: toys\nnotYetInvented: 7";
    repo.write(SYNC, kustomization("all", settings));
    mend(&repo, &["--fresh"]);
    let spec = &last_document(&repo, SYNC)["spec"];
    for (key, value) in serde_yaml::from_str::<Value>(settings)
        .unwrap()
        .as_object()
        .unwrap()
    {
        assert_eq!(&spec[key], value);
    }
}

/// The root patches `variable` into the Kustomizations that `target` selects, and the widget reads it.
fn sized_by_a_patch(target: &str, variable: &str) -> Repo {
    let repo = widget_beside_its_release();
    repo.write(
        SYNC,
        kustomization("all", "postBuild:\n  substitute: {TEAM: toys}"),
    );
    repo.replace("apps/all/widget.yaml", "size: 1", "size: ${SIZE:=1}");
    let patch =
        format!("'- {{op: add, path: /spec/postBuild/substitute/SIZE, value: \"{variable}\"}}'");
    let patches =
        format!("patches: [{{target: {{kind: Kustomization, name: '{target}'}}, patch: {patch}}}]");
    repo.write(
        "clusters/home/kustomization.yaml",
        format!("resources: [flux-system/gotk-sync.yaml, sync.yaml]\n{patches}\n"),
    );
    repo
}

#[test]
fn what_a_parent_patches_in_is_copied_only_if_the_patch_misses_the_new_one() {
    let repo = sized_by_a_patch("all", "500");
    mend(&repo, &["--fresh"]);
    assert_eq!(
        last_document(&repo, SYNC)["spec"]["postBuild"]["substitute"]["SIZE"],
        "500"
    );

    let repo = sized_by_a_patch("all.*", "500");
    mend(&repo, &["--fresh"]);
    assert!(!repo.read(SYNC).contains("500"));
}

#[test]
fn a_patched_setting_that_holds_a_variable_is_not_copied() {
    is_left_alone(
        &sized_by_a_patch("all", "${CLUSTER_SIZE}"),
        "would no longer render as it does",
    );
}

#[test]
fn nothing_moves_while_a_patch_that_may_concern_it_cannot_be_applied() {
    let repo = sized_by_a_patch("all", "500");
    is_left_alone(
        repo.replace("clusters/home/kustomization.yaml", "op: add", "op: mend"),
        "cannot be shown to stay the same",
    );
}

#[test]
fn what_flux_never_updates_is_not_moved() {
    let repo = widget_beside_its_release();
    let annotation = "name: top\n  annotations: {kustomize.toolkit.fluxcd.io/ssa: IfNotPresent}";
    is_left_alone(
        repo.replace("apps/all/widget.yaml", "name: top", annotation),
        "never updates it",
    );

    let repo = widget_beside_its_release();
    is_left_alone(
        repo.write(SYNC, kustomization("all", "suspend: true")),
        "no protection would reach it",
    );
}

#[test]
fn a_sops_file_is_neither_edited_nor_moved() {
    let repo = widget_beside_its_release();
    let sops =
        "sops:\n  mac: ENC[AES256_GCM,data:AA==,iv:AA==,tag:AA==,type:str]\n  version: 3.9.0\n";
    repo.write("apps/all/widget.yaml", widget("top") + sops);
    is_left_alone(&repo, "encrypted");
}

#[test]
fn the_move_waits_until_its_protection_is_committed() {
    let repo = widget_beside_its_release();
    repo.commit("Start");
    repo.wavegraph(&["fix", "--write"]).says("prune: disabled");
    assert_eq!(
        repo.wavegraph(&["fix"])
            .says("apps/all/widget.yaml, which holds its protection")
            .stdout,
        ""
    );
    repo.commit("Protect");
    // As a checkout on Windows has it.
    repo.write(
        "apps/all/widget.yaml",
        repo.read("apps/all/widget.yaml").replace('\n', "\r\n"),
    );
    repo.wavegraph(&["fix", "--check"]).success();
    mend(&repo, &[]);
}

/// `shop` uses a kind of the release `stack`, which lives in `namespace` with its source.
fn monitoring(namespace: &str, source: &str, release: &str) -> Repo {
    let source = format!("url: https://charts.example\n{source}");
    let repository = object(
        "source.toolkit.fluxcd.io/v1",
        "HelmRepository",
        &format!("{namespace}/charts"),
        &source,
    );
    let chart = "chart: {spec: {chart: kube-prometheus-stack, version: 88.5.3, sourceRef: {kind: HelmRepository, name: charts}}}";
    let stack = object(
        "helm.toolkit.fluxcd.io/v2",
        "HelmRelease",
        &format!("{namespace}/stack"),
        &format!("{chart}\n{release}"),
    );
    let repo = cluster(&[kustomization("monitoring", ""), kustomization("shop", "")]);
    repo.app("monitoring", &[repository, stack]);
    repo.app(
        "shop",
        &[object(
            "monitoring.coreos.com/v1",
            "ServiceMonitor",
            "default/shop",
            "endpoints: []",
        )],
    );
    repo
}

const CRDS: &str = "apps/monitoring-crds/crds.yaml";
const SPLIT: [&str; 2] = ["--all", "--split-crds"];

#[test]
fn split_crds_serves_an_unordered_user_with_the_releases_login_and_account() {
    let repo = monitoring(
        "default",
        "secretRef: {name: mirror}",
        "serviceAccountName: installer",
    );
    mend(&repo, &SPLIT);
    assert_eq!(
        last_document(&repo, SYNC)["spec"]["dependsOn"][0]["name"],
        "monitoring-crds"
    );
    assert!(repo.read(CRDS).contains("secretRef:\n    name: mirror"));
    let release = last_document(&repo, CRDS);
    assert_eq!(
        [
            &release["metadata"]["namespace"],
            &release["spec"]["serviceAccountName"]
        ],
        ["default", "installer"]
    );
}

#[test]
fn the_crds_leave_a_late_namespace_only_if_they_need_nothing_of_it() {
    let in_own_namespace = |source, release| {
        let repo = monitoring("metrics", source, release);
        repo.write("apps/monitoring/namespace.yaml", namespace("metrics"));
        repo
    };
    let repo = in_own_namespace("", "");
    mend(&repo, &SPLIT);
    assert_eq!(
        last_document(&repo, CRDS)["metadata"]["namespace"],
        "flux-system"
    );

    let locked_down = in_own_namespace("", "");
    let controller = "apiVersion: apps/v1\nkind: Deployment\n\
        metadata: {name: helm-controller, namespace: flux-system, labels: {app.kubernetes.io/part-of: flux}}\n\
        spec: {template: {spec: {containers: [{name: a, image: a, args: [--default-service-account=tenant]}]}}}\n";
    locked_down.write("clusters/home/flux-system/gotk-components.yaml", controller);
    for repo in [
        in_own_namespace("secretRef: {name: mirror}", ""),
        in_own_namespace("", "serviceAccountName: a"),
        locked_down,
    ] {
        let output = repo.wavegraph(&[&["fix"][..], &SPLIT].concat());
        output
            .says("--split-crds was not honoured for stack")
            .never_says("+++ b/apps/monitoring-crds");
    }
}

#[test]
fn the_crds_of_an_oci_chart_come_from_its_registry_with_its_login() {
    let repo = monitoring("default", "", "");
    let artifact = "url: oci://registry.example/charts/kube-prometheus-stack\nref: {tag: 88.5.3}\nprovider: aws";
    let source = object(
        "source.toolkit.fluxcd.io/v1",
        "OCIRepository",
        "default/stack",
        artifact,
    );
    let release = object(
        "helm.toolkit.fluxcd.io/v2",
        "HelmRelease",
        "default/stack",
        "chartRef: {kind: OCIRepository, name: stack}",
    );
    mend(repo.app("monitoring", &[source, release]), &SPLIT);
    let text = repo.read(CRDS);
    for expected in [
        "oci://registry.example/charts/prometheus-operator-crds",
        "tag: 31.0.1",
        "provider: aws",
        "chartRef",
    ] {
        assert!(text.replace('"', "").contains(expected), "{text}");
    }
}

#[test]
fn split_crds_says_why_it_was_not_honoured() {
    let command = [&["fix"][..], &SPLIT].concat();
    let repo = monitoring("default", "", "");
    repo.replace("apps/monitoring/all.yaml", "88.5.3", "97.0.0");
    repo.wavegraph(&command)
        .says("not honoured for stack: the catalog has not checked");

    let repo = monitoring("default", "", "");
    repo.write("wavegraph.yaml", "version: 1\nversions: {flux: '2.3'}\n");
    repo.wavegraph(&command)
        .says("not honoured for stack: before Flux 2.4");

    operator_and_widgets("", "")
        .chart("toys", &[widget_crd(), config_map("toys", "")])
        .wavegraph(&command)
        .says("not honoured for toys: the catalog knows no source");
}

#[test]
fn templated_crds_are_kept_in_one_commit_and_leave_their_chart_in_the_next() {
    let repo = monitoring("default", "", "");
    repo.replace(
        "apps/monitoring/all.yaml",
        "kube-prometheus-stack, version: 88.5.3",
        "external-secrets, version: 2.9.0",
    );
    // Without the webhook, the Password needs only its CRD.
    let values = "  values: {webhook: {create: false}}\n";
    repo.write(
        "apps/monitoring/all.yaml",
        repo.read("apps/monitoring/all.yaml") + values,
    );
    repo.app(
        "shop",
        &[object(
            "generators.external-secrets.io/v1alpha1",
            "Password",
            "default/shop",
            "length: 20",
        )],
    );
    repo.commit("Start");
    let command = [&["fix", "--write"][..], &SPLIT].concat();
    repo.wavegraph(&command)
        .says("helm.sh/resource-policy: keep")
        .never_says("installCRDs: false");
    assert_eq!(
        repo.wavegraph(&command)
            .says("not committed")
            .never_says("not honoured")
            .stdout,
        ""
    );
    repo.commit("Keep the CRDs");
    mend(&repo, &SPLIT);
    assert!(repo.read(CRDS).contains("tag: v2.9.0"));
}
