//! Objects that no attempt can apply.

use wavegraph_testkit::{Cluster, Repo};

use super::faults;
use crate::fixtures::*;

const REFUSED: [&str; 1] = ["blocked render-failure root"];

fn with_option(repo: &Repo, option: &str) {
    repo.replace(
        "bootstrap.yaml",
        "syncOptions: [",
        &format!("syncOptions: [{option}, "),
    );
}

fn dashboard(content: &str) -> String {
    object(
        "v1",
        "ConfigMap",
        "dashboard",
        &format!("data: {{panels: '{content}'}}"),
    )
}

fn large() -> String {
    dashboard(&"x".repeat(270_000))
}

fn nameless() -> String {
    config_map("tuning-").replace("name:", "generateName:")
}

fn unquoted() -> [String; 4] {
    [
        with(
            config_map("tuning"),
            "annotations: {argocd.argoproj.io/sync-wave: 2}",
        ),
        with(crd(), "annotations: {argocd.argoproj.io/sync-wave: 2}"),
        with(config_map("tuning"), "labels: {tier: 1.5}"),
        workload("Deployment", "web", "")
            .replace("labels:", "annotations: {scrape: true}, labels:"),
    ]
}

/// An Application of a chart in the catalog. `helm` holds the keys of that block.
fn chart(name: &str, version: &str, helm: &str) -> Repo {
    let source = format!(
        "{{repoURL: 'https://charts.example', chart: {name}, targetRevision: '{version}', helm: {{{helm}}}}}"
    );
    let local = format!("{{repoURL: '{URL}', path: root}}");
    Repo::new([("bootstrap.yaml", app("root").replace(&local, &source))])
}

#[test]
fn a_value_that_is_no_string_is_refused_however_objects_are_tracked() {
    for manifest in unquoted() {
        let repo = platform(&[("root", &[manifest])]);
        assert_eq!(repo.check(&[]).faults(), REFUSED);
        repo.write("wavegraph.yaml", "{version: 1, versions: {argocd: 2.14}}");
        assert_eq!(repo.check(&[]).faults(), REFUSED);
    }
}

#[test]
fn fix_quotes_the_annotation_of_a_crd() {
    let [_, on_crd, ..] = unquoted();
    let repo = platform(&[("root", &[on_crd])]);
    repo.wavegraph(&["fix", "--write"]).success();
    assert!(repo.read("root/all.yaml").contains("sync-wave: \"2\""));
    repo.check(&[]).clean();
}

#[test]
fn only_annotation_tracking_reads_a_hook_that_never_runs() {
    let test = with(
        config_map("probe"),
        "annotations: {helm.sh/hook: test, helm.sh/hook-weight: 2}",
    );
    let repo = platform(&[("root", &[test])]);
    assert_eq!(
        repo.check(&[]).only("blocked render-failure").location(),
        "root/all.yaml:5"
    );
    repo.write("wavegraph.yaml", "{version: 1, versions: {argocd: 2.14}}");
    repo.check(&[]).clean();
}

#[test]
fn kustomize_quotes_annotations_but_not_labels() {
    let [_, on_crd, label, _] = unquoted();
    let repo = platform(&[("root", &[on_crd])]);
    repo.write("root/kustomization.yaml", "resources: [all.yaml]");
    repo.check(&[]).clean();
    repo.write("root/all.yaml", label);
    assert_eq!(repo.check(&[]).faults(), REFUSED);
}

#[test]
fn a_generated_name_takes_a_hook_or_a_replacement() {
    assert_eq!(faults(&[nameless()]), REFUSED);
    for (key, value) in [("hook", "Sync"), ("sync-options", "Replace=true")] {
        assert!(faults(&[annotated(nameless(), key, value), config_map("other")]).is_empty());
    }
}

#[test]
fn a_large_object_takes_a_server_side_apply_or_a_replacement() {
    assert_eq!(faults(&[large()]), REFUSED);
    for option in ["ServerSideApply=true", "Replace=true", "${OPTION}"] {
        assert!(faults(&[annotated(large(), "sync-options", option)]).is_empty());
        let repo = platform(&[("root", &[large()])]);
        with_option(&repo, &format!("'{option}'"));
        repo.check(&[]).clean();
    }
}

#[test]
fn whoever_syncs_by_hand_is_told_to_choose_a_server_side_apply() {
    let repo = platform(&[("root", &[large()])]);
    repo.replace("bootstrap.yaml", "automated: {}, ", "");
    repo.check(&[]).lacks("blocked");
    repo.wavegraph(&["runbook"]).says("--server-side");
}

#[test]
fn an_object_can_opt_out_of_a_server_side_apply() {
    let repo = platform(&[(
        "root",
        &[annotated(large(), "sync-options", "ServerSideApply=false")],
    )]);
    with_option(&repo, "ServerSideApply=true");
    assert_eq!(repo.check(&[]).faults(), REFUSED);
    repo.write("wavegraph.yaml", "{version: 1, versions: {argocd: 2.13}}");
    repo.check(&[]).clean();
}

#[test]
fn a_large_crd_that_is_there_already_may_be_left_alone() {
    let large_crd = crd().replace(
        "storage: true",
        &format!("storage: true, note: {}", "x".repeat(270_000)),
    );
    let repo = platform(&[("root", std::slice::from_ref(&large_crd))]);
    with_option(&repo, "ApplyOutOfSyncOnly=true");
    assert_eq!(repo.check(&[]).faults(), REFUSED);
    let first = app("maker").replace("syncOptions: [", "syncOptions: [ServerSideApply=true, ");
    repo.write("root/maker.yaml", in_wave(first, -1));
    repo.write("maker/all.yaml", large_crd);
    repo.check(&[]).lacks("render-failure");
}

#[test]
fn the_catalog_knows_large_crds_at_and_between_checked_versions() {
    let stack = |version, helm| chart("kube-prometheus-stack", version, helm).check(&[]);
    assert_eq!(
        stack("88.5.3", "")
            .only("blocked render-failure")
            .location(),
        "bootstrap.yaml:9"
    );
    for (version, helm) in [
        ("89.0.0", ""),
        ("30.0.0", ""),
        ("88.5.3", "skipCrds: true"),
        ("88.5.3", "valuesObject: {crds: {enabled: false}}"),
    ] {
        stack(version, helm).lacks("render-failure");
    }
    stack("70.1.0", "").has("blocked render-failure");
    chart("cloudnative-pg", "0.20.0", "")
        .check(&[])
        .lacks("render-failure");
    chart("cloudnative-pg", "0.22.1", "")
        .check(&[])
        .has("render-failure");
}

#[test]
fn a_chart_or_its_values_can_ask_for_a_server_side_apply() {
    chart("argo-cd", "10.1.1", "")
        .check(&[])
        .lacks("render-failure");
    let values = "valuesObject: {crds: {annotations: {argocd.argoproj.io/sync-options: ServerSideApply=true}}}";
    for (name, version) in [("kyverno", "3.5.0"), ("prometheus-operator-crds", "31.0.1")] {
        chart(name, version, "").check(&[]).has("render-failure");
        chart(name, version, values)
            .check(&[])
            .lacks("render-failure");
    }
}

#[test]
fn a_patch_can_ask_for_a_server_side_apply_of_a_remote_manifest() {
    let release =
        "https://github.com/prometheus-operator/prometheus-operator/releases/download/v0.66.0";
    let check = |file: &str, rest: &str| {
        let repo = platform(&[]);
        repo.write(
            "root/kustomization.yaml",
            format!("resources: ['{release}/{file}']\n{rest}"),
        );
        repo.check(&[])
    };
    check("bundle.yaml", "").has("blocked render-failure");
    check("stripped-down-crds.yaml", "").lacks("render-failure");
    let patch = "patches:
- target: {kind: CustomResourceDefinition}
  patch: |
    - {op: add, path: /metadata/annotations/argocd.argoproj.io~1sync-options, value: ServerSideApply=true}";
    check("bundle.yaml", patch).lacks("render-failure");
    let common = "commonAnnotations: {argocd.argoproj.io/sync-options: Replace=true}";
    check("bundle.yaml", common).lacks("render-failure");
}

#[test]
fn a_real_api_server_refuses_the_same_objects() {
    let Some(cluster) = Cluster::start() else {
        return;
    };
    let [annotation, on_crd, label, on_pods] = unquoted();
    for (manifest, complaint) in [
        (
            dashboard(&"x".repeat(262_050)),
            Some("may not be more than"),
        ),
        (dashboard(&"<".repeat(44_000)), Some("may not be more than")),
        (dashboard(&"x".repeat(261_900)), None),
        (nameless(), Some("name")),
        (annotation, Some("string")),
        (on_crd, Some("string")),
        (label, Some("string")),
        (on_pods, Some("string")),
    ] {
        let applied = cluster.kubectl_with_input(&["apply", "-f", "-"], &manifest);
        match complaint {
            Some(complaint) => drop(applied.exits(1).says(complaint)),
            None => drop(applied.success()),
        }
        assert_eq!(faults(&[manifest]) == REFUSED, complaint.is_some());
    }
}
