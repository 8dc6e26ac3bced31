//! `wavegraph fix` where it takes a new Application, and must delete nothing from a running cluster.

use wavegraph_testkit::{Repo, tool};

use crate::platform::{
    add_child, application, changed_lines, crd, directory, fix, gated, resource, waves,
};

fn cycle() -> Repo {
    let repo = gated();
    add_child(&repo, "left", 1, &["Left"], &["Right"]);
    add_child(&repo, "right", 2, &["Right"], &["Left"]);
    repo
}

fn late_monitoring() -> Repo {
    let repo = gated();
    let chart = "    repoURL: https://prometheus-community.github.io/helm-charts\n    chart: kube-prometheus-stack\n    targetRevision: 88.5.3\n";
    repo.write(
        "apps/monitoring.yaml",
        application("monitoring", 5, chart) + "    syncOptions: [ServerSideApply=true]\n",
    );
    add_child(&repo, "shop", 3, &[], &[]);
    repo.write(
        "manifests/shop/monitor.yaml",
        "apiVersion: monitoring.coreos.com/v1\nkind: ServiceMonitor\nmetadata: {name: shop}\n",
    );
    repo
}

#[test]
fn crds_move_in_one_run_since_argo_cd_never_prunes_them() {
    let repo = cycle();
    fix(&repo, &[])
        .never_says("Prune=false")
        .never_says("prune: false");
    assert_eq!(waves(&repo, ["right-crds", "left", "right"]), [0, 1, 2]);
    assert!(
        !repo
            .read("manifests/right/all.yaml")
            .contains("CustomResourceDefinition")
    );
}

#[test]
fn a_charts_crds_stay_where_tracking_by_label_could_prune_them() {
    let repo = late_monitoring();
    repo.write("wavegraph.yaml", "version: 1\nversions: {argocd: '2.14'}\n");
    fix(&repo, &["--split-crds"])
        .never_says("crds.enabled")
        .says("not honoured for monitoring: this Argo CD tracks");
}

#[test]
fn a_chart_is_never_paired_with_crds_that_were_not_checked_against_it() {
    for (version, reason) in [
        ("97.0.0", "has not checked"),
        ("88.x", "not pinned to one version"),
    ] {
        let repo = late_monitoring();
        repo.replace("apps/monitoring.yaml", "88.5.3", version);
        let output =
            fix(&repo, &["--split-crds", "--fresh"]).never_says("prometheus-operator-crds");
        output
            .says("--split-crds was not honoured for monitoring")
            .says(reason);
    }
}

#[test]
fn the_first_run_keeps_a_resource_and_its_application_in_sync_and_the_second_moves_it() {
    // Without pruning the resource is safe, but would leave its Application OutOfSync all the same.
    for policy in ["prune: true", "selfHeal: true"] {
        let repo = cycle_with_patched_crds();
        repo.replace("apps/left.yaml", "prune: true", policy);
        let first = repo
            .wavegraph(&["fix", "--write"])
            .says("merged and synced apart")
            .says("For the next run");
        let added = [
            "+  annotations:",
            "+    argocd.argoproj.io/sync-options: Prune=false",
            "+    argocd.argoproj.io/compare-options: IgnoreExtraneous",
        ];
        assert_eq!(changed_lines(&first), added);
        fix(&repo, &[]).says("only once that commit has been merged and has synced");
        assert!(
            repo.read("manifests/left-resources/all.yaml")
                .contains("IgnoreExtraneous")
        );
    }
}

#[test]
fn the_second_run_refuses_until_the_first_is_committed_and_no_check_asks_for_it() {
    let repo = cycle_with_patched_crds();
    repo.commit("Start");
    repo.wavegraph(&["fix", "--check"]).exits(1);
    repo.wavegraph(&["fix", "--write"]);
    repo.git(&["add", "--all"]);
    let protected = repo.snapshot();
    repo.wavegraph(&["fix", "--write"])
        .success()
        .says("not committed")
        .says("merged and synced apart");
    assert_eq!(repo.snapshot(), protected);
    repo.wavegraph(&["fix", "--check"]).success();

    repo.commit("Protect");
    repo.wavegraph(&["fix", "--check"])
        .success()
        .says("must not be merged together with its protection");
    fix(&repo, &[]).says("left-resources");
}

#[test]
fn a_new_application_has_the_settings_of_the_old_one() {
    let repo = cycle_with_patched_crds();
    let settings = "  ignoreDifferences: [{kind: Right, jsonPointers: [/spec/size]}]\n  project:";
    repo.replace("apps/left.yaml", "  project:", settings);
    let metadata = "  labels: {team: shop}\n  finalizers: [resources-finalizer.argocd.argoproj.io]\n  annotations:";
    repo.replace("apps/left.yaml", "  annotations:", metadata);
    fix(&repo, &["--fresh"]);
    let text = repo.read("apps/left.yaml");
    let (_, new) = text.split_once("---").unwrap();
    assert!(
        new.contains("/spec/size") && new.contains("team: shop") && !new.contains("finalizers"),
        "{new}"
    );
}

#[test]
fn nothing_moves_to_an_application_that_would_refuse_to_take_it_over() {
    let repo = cycle_with_patched_crds();
    for file in ["apps/left.yaml", "apps/right.yaml"] {
        repo.write(
            file,
            repo.read(file) + "    syncOptions: [FailOnSharedResource=true]\n",
        );
    }
    assert_eq!(repo.wavegraph(&["fix"]).says("To do by hand").stdout, "");
    fix(&repo, &["--fresh"]).says("left-resources");
}

#[test]
fn a_charts_crds_get_an_application_that_never_prunes_and_the_chart_goes_on_pruning() {
    let repo = late_monitoring();
    fix(&repo, &["--split-crds"])
        .says("set crds.enabled to false")
        .never_says("prune: false");
    assert_eq!(
        waves(&repo, ["monitoring-crds", "shop", "monitoring"]),
        [2, 3, 5]
    );
    let text = repo.read("apps/monitoring.yaml");
    let (_, new) = text.split_once("---").unwrap();
    assert!(
        new.contains("chart: prometheus-operator-crds") && new.contains("ServerSideApply=true"),
        "{new}"
    );
    assert!(
        !new.contains("prune") && !new.contains("finalizers"),
        "{new}"
    );
}

#[test]
fn only_a_cycle_a_pin_or_the_flag_adds_an_application() {
    fix(&late_monitoring(), &["--fresh"]).never_says("monitoring-crds");
    let repo = late_monitoring();
    repo.write(
        "wavegraph.yaml",
        "version: 1\npin: {shop: 3, monitoring: 5}\n",
    );
    fix(&repo, &["--fresh"]);
    assert_eq!(
        waves(&repo, ["monitoring-crds", "shop", "monitoring"]),
        [2, 3, 5]
    );
}

#[test]
fn a_local_charts_crd_directory_is_read_where_it_lies() {
    let repo = cycle();
    repo.write(
        "apps/right.yaml",
        application("right", 2, &directory("chart")),
    );
    repo.write(
        "chart/Chart.yaml",
        "apiVersion: v2\nname: right\nversion: 1.0.0\n",
    );
    repo.write("chart/crds/right.yaml", crd("Right"))
        .write("chart/templates/left.yaml", resource("Left", "right"));
    fix(&repo, &["--fresh"])
        .says("skipCrds: true")
        .says("path: chart/crds");
}

/// A cycle whose CRDs cannot move, since a patch changes them.
fn cycle_with_patched_crds() -> Repo {
    let repo = cycle();
    let patch = "resources: [all.yaml]\npatches:\n- target: {kind: CustomResourceDefinition}\n  patch: |\n    - {op: add, path: /spec/names/shortNames, value: [x]}\n";
    repo.write("manifests/left/kustomization.yaml", patch)
        .write("manifests/right/kustomization.yaml", patch);
    repo
}

#[test]
fn custom_resources_move_with_their_comments_where_crds_cannot() {
    let repo = cycle_with_patched_crds();
    fix(&repo, &["--fresh"]);
    assert_eq!(
        repo.read("manifests/left-resources/all.yaml"),
        resource("Right", "left")
    );
    assert_eq!(waves(&repo, ["left", "right", "left-resources"]), [1, 2, 3]);
    let Some(kustomize) = tool("kustomize") else {
        return;
    };
    repo.run(&kustomize, &["build", "manifests/left"])
        .success()
        .never_says("kind: Right");
}

#[test]
fn what_cannot_move_unchanged_is_left_to_a_person() {
    let repo = cycle();
    for name in ["left", "right"] {
        repo.write(
            format!("manifests/{name}/kustomization.yaml"),
            "resources: [all.yaml]\ncommonAnnotations: {team: shop}\n",
        );
    }
    let before = repo.snapshot();
    repo.wavegraph(&["fix", "--fresh", "--write"])
        .success()
        .says("To do by hand")
        .says("cannot simply be moved");
    assert_eq!(repo.snapshot(), before);
}

#[test]
fn pins_that_nothing_gets_around_are_explained_and_the_rest_is_mended() {
    let repo = gated();
    add_child(&repo, "orders", 1, &[], &["Queue"]);
    add_child(&repo, "queues", 2, &["Queue"], &[]);
    add_child(&repo, "shop", 4, &[], &[]);
    add_child(&repo, "tenants", 5, &[], &[]);
    repo.write(
        "manifests/shop/a.yaml",
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, namespace: retail}\n",
    );
    repo.write(
        "manifests/tenants/a.yaml",
        "apiVersion: v1\nkind: Namespace\nmetadata: {name: retail}\n",
    );
    repo.write("wavegraph.yaml", "version: 1\npin: {shop: 4, tenants: 5}\n");
    repo.wavegraph(&["fix", "--write"])
        .success()
        .says("shop needs Namespace/retail from tenants")
        .says("tenants must stay in wave 5");
    assert_eq!(repo.check(&[]).faults(), ["blocked namespace-order shop"]);
}
