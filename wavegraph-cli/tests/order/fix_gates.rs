//! `wavegraph fix` where waves alone order nothing.

use wavegraph_testkit::Repo;

use crate::platform::{
    add_child, application, changed_lines, directory, fix, gated, resource, ungated, waves,
};

pub fn racing(repo: Repo) -> Repo {
    add_child(&repo, "queues", 1, &["Queue"], &[]);
    add_child(&repo, "orders", 2, &[], &["Queue"]);
    repo
}

#[test]
fn the_health_check_is_added_with_a_caution_and_no_line_is_removed() {
    let repo = racing(ungated());
    let output = fix(&repo, &[]).says("changes every later sync");
    assert!(
        changed_lines(&output)
            .iter()
            .all(|line| line.starts_with('+'))
    );
    assert!(
        repo.read("apps/argocd-cm.yaml")
            .contains("health.argoproj.io_Application: |")
    );
}

#[test]
fn the_health_check_turns_nothing_that_heals_into_a_deadlock() {
    let repo = racing(ungated());
    add_child(&repo, "mailer", 0, &[], &["Queue"]);
    repo.write(
        "apps/mailer.yaml",
        repo.read("apps/mailer.yaml") + "    retry: {limit: -1}\n",
    );
    repo.check(&[]).has("heals mailer");
    fix(&repo, &[]);
    assert_eq!(waves(&repo, ["queues", "mailer"]), [1, 2]);
}

#[test]
fn what_heals_is_mended_only_on_request() {
    let repo = racing(ungated());
    repo.write(
        "apps/orders.yaml",
        repo.read("apps/orders.yaml") + "    retry: {limit: -1}\n",
    );
    repo.wavegraph(&["fix", "--check"]).success();
    fix(&repo, &["--all"]);
    repo.check(&[]).lacks("heals");
}

#[test]
fn the_health_check_goes_into_the_charts_values_without_hiding_others() {
    let repo = racing(ungated());
    let chart = "    repoURL: https://argoproj.github.io/argo-helm\n    chart: argo-cd\n    targetRevision: 10.1.1\n    \
        helm:\n      values: |\n        dex:\n          enabled: false\n";
    let manager =
        application("argocd", 0, chart).replace("namespace: default", "namespace: argocd");
    repo.remove("apps/argocd-cm.yaml")
        .write("apps/argocd.yaml", manager);
    fix(&repo, &[]).says("health check");
    let text = repo.read("apps/argocd.yaml");
    assert!(
        text.contains("        configs:\n          cm:\n") && !text.contains("valuesObject"),
        "{text}"
    );
}

#[test]
fn the_health_check_is_not_left_out_of_a_first_installation_that_the_files_show() {
    let repo = racing(ungated());
    let chart = "    repoURL: https://argoproj.github.io/argo-helm\n    chart: argo-cd\n    targetRevision: 10.1.1\n";
    repo.write("apps/argocd.yaml", application("argocd", 0, chart));
    let by_hand = format!(
        "{}---\n{}",
        repo.read("apps/argocd-cm.yaml"),
        repo.read("root.yaml")
    );
    repo.remove("apps/argocd-cm.yaml")
        .write("root.yaml", by_hand);
    fix(&repo, &[]);
    assert!(
        repo.read("root.yaml")
            .contains("health.argoproj.io_Application")
    );
}

#[test]
fn without_an_argocd_cm_none_is_made_and_retries_are_only_offered() {
    let repo = racing(ungated());
    repo.remove("apps/argocd-cm.yaml");
    let output = repo
        .wavegraph(&["fix"])
        .says("To do by hand")
        .says("argoproj.io_Application");
    assert_eq!(
        output
            .says("`--unlimited-retries`")
            .says("never ends")
            .stdout,
        ""
    );
    let output = fix(&repo, &["--unlimited-retries"]).says("terminate-op");
    assert_eq!(
        changed_lines(&output),
        ["+    retry:", "+      limit: -1", "+      refresh: true"]
    );
}

#[test]
fn an_argo_cd_without_refresh_gets_none_and_its_cost_is_told() {
    let repo = racing(ungated());
    repo.remove("apps/argocd-cm.yaml")
        .write("wavegraph.yaml", "version: 1\nversions: {argocd: '3.1'}\n");
    let output = fix(&repo, &["--unlimited-retries"]).says("keeps out the commit that mends it");
    assert_eq!(changed_lines(&output), ["+    retry:", "+      limit: -1"]);
}

#[test]
fn an_option_that_changed_nothing_is_explained() {
    let repo = racing(ungated());
    repo.remove("apps/argocd-cm.yaml");
    repo.wavegraph(&["fix", "--minimize", "waves"])
        .says("--minimize waves was not honoured: without a health check");
    racing(gated())
        .wavegraph(&["fix", "--split-crds", "--unlimited-retries"])
        .says("--split-crds had no effect")
        .says("--unlimited-retries had no effect");
}

/// Both Applications come before the wave of `argocd-cm`.
fn racing_early(repo: Repo) -> Repo {
    add_child(&repo, "queues", -2, &["Queue"], &[]);
    add_child(&repo, "orders", -1, &[], &["Queue"]);
    repo
}

#[test]
fn a_new_health_check_is_moved_ahead_of_the_waves_that_it_orders() {
    fix(&racing_early(ungated()), &[])
        .says("health check")
        .says("move ConfigMap argocd-cm from wave 0 to -3");
}

#[test]
fn a_health_check_that_comes_late_orders_nothing_until_it_is_moved() {
    let repo = racing_early(gated());
    repo.check(&[]).has("race orders").has("inert-order");
    let output = fix(&repo, &[]);
    assert_eq!(
        changed_lines(&output),
        [
            "+  annotations:",
            "+    argocd.argoproj.io/sync-wave: \"-3\""
        ]
    );
}

/// Moves `argocd-cm` to an Application of the first wave.
fn with_settings_in_a_child(repo: Repo) -> Repo {
    repo.write("settings/argocd-cm.yaml", repo.read("apps/argocd-cm.yaml"))
        .remove("apps/argocd-cm.yaml");
    repo.write(
        "apps/settings.yaml",
        application("settings", -5, &directory("settings")),
    );
    repo
}

#[test]
fn a_health_check_in_a_child_is_not_waited_for_and_none_is_put_there() {
    with_settings_in_a_child(racing(gated()))
        .check(&[])
        .has("race orders");
    let output = with_settings_in_a_child(racing(ungated())).wavegraph(&["fix"]);
    assert_eq!(
        output
            .says("would not be applied before all the waves")
            .stdout,
        ""
    );
}

#[test]
fn a_health_check_in_argo_cds_own_installation_counts_from_the_start_on_record() {
    let repo = with_settings_in_a_child(racing(gated()));
    let controller =
        "apiVersion: apps/v1\nkind: StatefulSet\nmetadata: {name: argocd-application-controller}\n";
    repo.write("settings/controller.yaml", controller);
    repo.check(&[]).clean();
    repo.wavegraph(&["check", "-v"])
        .says("assumed to be in force from the start");
    repo.replace("apps/orders.yaml", "\"2\"", "\"0\"");
    fix(&repo, &[]).says("install Argo CD with the settings that it later manages itself");
}

#[test]
fn a_root_that_could_not_get_over_a_failed_child_gets_no_health_check() {
    for (retry, reason) in [
        ("{limit: -1}", "without `retry.refresh`"),
        ("{backoff: {factor: 2}}", "never retries"),
    ] {
        let repo = racing(ungated());
        repo.write(
            "root.yaml",
            format!("{}    retry: {retry}\n", repo.read("root.yaml")),
        );
        assert_eq!(repo.wavegraph(&["fix"]).says(reason).stdout, "");
    }
    let repo = racing(ungated());
    repo.write(
        "root.yaml",
        repo.read("root.yaml") + "    retry: {limit: -1, refresh: true}\n",
    );
    fix(&repo, &[]).says("health check");
}

#[test]
fn a_cluster_that_has_stalled_is_told_how_to_take_the_fix() {
    fix(&racing(ungated()), &[])
        .says("already stalled")
        .says("argocd app sync");
    fix(&racing(ungated()), &["--fresh"]).never_says("already stalled");
}

#[test]
fn a_parents_resource_of_its_childs_kind_skips_the_dry_run_and_comes_later() {
    let repo = racing(gated());
    repo.write(
        "apps/audit.yaml",
        resource("Queue", "audit")
            + "  annotations:\n    argocd.argoproj.io/sync-options: Replace=true\n",
    );
    fix(&repo, &[]).says("move Queue audit from wave 0 to 2");
    assert!(
        repo.read("apps/audit.yaml")
            .contains("Replace=true,SkipDryRunOnMissingResource=true")
    );
}

/// Has an ApplicationSet in wave 0 generate both Applications.
fn generated() -> Repo {
    let repo = racing(gated());
    repo.remove("apps/queues.yaml")
        .remove("apps/orders.yaml")
        .add(
            "-- apps/set.yaml --
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: all, namespace: argocd}
spec:
  generators: [{list: {elements: [{name: queues}, {name: orders}]}}]
  template:
    metadata: {name: '{{name}}'}
    spec:
      project: default
      source: {repoURL: https://git.example/platform.git, path: 'manifests/{{name}}'}
      destination: {server: https://kubernetes.default.svc, namespace: default}
      syncPolicy:
        automated: {}
",
        );
    repo
}

#[test]
fn an_application_sets_races_are_ended_in_its_template() {
    let output = fix(&generated(), &["--unlimited-retries"]);
    assert_eq!(
        changed_lines(&output),
        [
            "+        retry:",
            "+          limit: -1",
            "+          refresh: true"
        ]
    );
}

#[test]
fn what_blocks_the_application_set_that_it_needs_moves_up_to_it_and_retries() {
    let repo = generated();
    repo.replace("apps/set.yaml", ", {name: orders}", "");
    add_child(&repo, "orders", -1, &[], &["Queue"]);
    repo.replace(
        "apps/argocd-cm.yaml",
        "namespace: argocd",
        "namespace: argocd\n  annotations: {argocd.argoproj.io/sync-wave: '-5'}",
    );
    repo.check(&[]).has("blocked orders");
    fix(&repo, &["--unlimited-retries"])
        .says("move orders from wave -1 to 0")
        .says("let orders retry without limit");
}

#[test]
fn a_root_that_applies_itself_gets_no_health_check() {
    let repo = racing(ungated());
    repo.write("apps/root.yaml", repo.read("root.yaml"));
    assert_eq!(
        repo.wavegraph(&["fix"]).says("root applies itself").stdout,
        ""
    );
}
