//! `wavegraph fix` where waves alone order nothing.

use wavegraph_testkit::Repo;

use crate::platform::{add_child, application, changed_lines, fix, gated, resource, ungated, waves};

fn racing(repo: Repo) -> Repo {
    add_child(&repo, "queues", 1, &["Queue"], &[]);
    add_child(&repo, "orders", 2, &[], &["Queue"]);
    repo
}

#[test]
fn the_health_check_is_added_with_a_caution_and_no_line_is_removed() {
    let repo = racing(ungated());
    let output = fix(&repo, &[]).says("changes every later sync");
    assert!(changed_lines(&output).iter().all(|line| line.starts_with('+')));
    assert!(repo.read("apps/argocd-cm.yaml").contains("health.argoproj.io_Application: |"));
}

#[test]
fn the_health_check_turns_nothing_that_heals_into_a_deadlock() {
    let repo = racing(ungated());
    add_child(&repo, "mailer", 0, &[], &["Queue"]);
    repo.write("apps/mailer.yaml", repo.read("apps/mailer.yaml") + "    retry: {limit: -1}\n");
    repo.check(&[]).has("heals mailer");
    fix(&repo, &[]);
    assert_eq!(waves(&repo, ["queues", "mailer"]), [1, 2]);
}

#[test]
fn what_heals_is_mended_only_on_request() {
    let repo = racing(ungated());
    repo.write("apps/orders.yaml", repo.read("apps/orders.yaml") + "    retry: {limit: -1}\n");
    repo.wavegraph(&["fix", "--check"]).success();
    fix(&repo, &["--all"]);
    repo.check(&[]).lacks("heals");
}

#[test]
fn the_health_check_goes_into_the_charts_values_without_hiding_others() {
    let repo = racing(ungated());
    let chart = "    repoURL: https://argoproj.github.io/argo-helm\n    chart: argo-cd\n    targetRevision: 10.1.1\n    \
        helm:\n      values: |\n        dex:\n          enabled: false\n";
    repo.remove("apps/argocd-cm.yaml").write("apps/argocd.yaml", application("argocd", 0, chart));
    fix(&repo, &[]).says("health check");
    let text = repo.read("apps/argocd.yaml");
    assert!(text.contains("        configs:\n          cm:\n") && !text.contains("valuesObject"), "{text}");
}

#[test]
fn without_an_argocd_cm_none_is_made_and_retries_end_the_race() {
    let repo = racing(ungated());
    repo.remove("apps/argocd-cm.yaml");
    assert_eq!(changed_lines(&fix(&repo, &[])), ["+    retry:", "+      limit: -1"]);
    repo.wavegraph(&["fix", "--all"]).says("To do by hand").says("argoproj.io_Application");
}

#[test]
fn a_parents_resource_of_its_childs_kind_skips_the_dry_run_and_comes_later() {
    let repo = racing(gated());
    repo.write(
        "apps/audit.yaml",
        resource("Queue", "audit") + "  annotations:\n    argocd.argoproj.io/sync-options: Replace=true\n",
    );
    fix(&repo, &[]).says("move Queue audit from wave 0 to 2");
    assert!(repo.read("apps/audit.yaml").contains("Replace=true,SkipDryRunOnMissingResource=true"));
}

/// Has an ApplicationSet in wave 0 generate both Applications.
fn generated() -> Repo {
    let repo = racing(gated());
    repo.remove("apps/queues.yaml").remove("apps/orders.yaml").add(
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
    assert_eq!(changed_lines(&fix(&generated(), &[])), ["+        retry:", "+          limit: -1"]);
}

#[test]
fn what_blocks_the_application_set_that_it_needs_moves_up_to_it_and_retries() {
    let repo = generated();
    repo.replace("apps/set.yaml", ", {name: orders}", "");
    add_child(&repo, "orders", -1, &[], &["Queue"]);
    repo.check(&[]).has("blocked orders");
    fix(&repo, &[]).says("move orders from wave -1 to 0").says("let orders retry without limit");
}

#[test]
fn a_root_that_applies_itself_gets_no_health_check() {
    let repo = racing(ungated());
    repo.write("apps/root.yaml", repo.read("root.yaml"));
    fix(&repo, &[]).never_says("health check");
    repo.wavegraph(&["fix", "--all"]).says("root applies itself");
}
