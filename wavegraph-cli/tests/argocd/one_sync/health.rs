//! What the bundled health checks make of an object's own settings.

use super::faults;
use crate::fixtures::*;

fn with_spec(manifest: String, line: &str) -> String {
    manifest.replacen("spec:\n", &format!("spec:\n  {line}\n"), 1)
}

fn suspended_job() -> String {
    with_spec(workload("Job", "import", ""), "suspend: true")
}

fn later() -> String {
    in_wave(config_map("tuning"), 1)
}

#[test]
fn only_a_daemon_set_is_healthy_without_its_pods_under_on_delete() {
    let before_its_config = |kind, strategy| {
        let pods = workload(kind, "agent", &reading("tuning"));
        faults(&[
            with_spec(pods, &format!("updateStrategy: {{type: {strategy}}}")),
            later(),
        ])
    };
    assert!(before_its_config("DaemonSet", "OnDelete").is_empty());
    for (kind, strategy) in [("DaemonSet", "RollingUpdate"), ("StatefulSet", "OnDelete")] {
        assert_eq!(
            before_its_config(kind, strategy),
            ["blocked object-order root"]
        );
    }
}

#[test]
fn a_suspended_object_holds_the_waves_after_it() {
    let paused = with_spec(workload("Deployment", "web", ""), "paused: true");
    let rollout = object(
        "argoproj.io/v1alpha1",
        "Rollout",
        "web",
        "spec:\n  paused: true",
    );
    for held in [suspended_job(), paused, rollout] {
        let report = platform(&[("root", &[held.clone(), later()])]).check(&[]);
        assert_eq!(
            report.only("manual-step root").location(),
            "root/all.yaml:7"
        );
        platform(&[("root", &[held])])
            .check(&[])
            .lacks("manual-step");
    }
}

#[test]
fn a_hook_makes_the_last_wave_wait_too() {
    let hook = |stage| annotated(workload("Job", "notify", ""), "hook", stage);
    let report = |manifests: &[String]| platform(&[("root", manifests)]).check(&[]);
    report(&[suspended_job(), hook("PostSync")]).has("manual-step root");
    report(&[suspended_job(), hook("PreSync,PostSync")]).has("manual-step root");
    report(&[suspended_job(), hook("PreSync")]).lacks("manual-step");
    report(&[suspended_job(), hook("Sync")]).lacks("manual-step");
    report(&[annotated(suspended_job(), "hook", "PostSync"), later()]).has("manual-step root");
}

#[test]
fn what_is_not_surely_suspended_holds_nothing() {
    let cron = object("batch/v1", "CronJob", "sweep", "spec: {suspend: true}");
    let queued = with(
        suspended_job(),
        "labels: {kueue.x-k8s.io/queue-name: night}",
    );
    let unknown = suspended_job().replace("true", "'${HOLD}'");
    let relaxed = suspended_job()
        + &settings(
            "resource.customizations.health.batch_Job",
            "return {status = 'Healthy'}",
        );
    for manifest in [cron, queued, unknown, relaxed] {
        platform(&[("root", &[manifest, later()])])
            .check(&[])
            .lacks("manual-step");
    }
    let repo = platform(&[("root", &[suspended_job(), later()])]);
    repo.write("wavegraph.yaml", "{version: 1, versions: {argocd: 2.5}}");
    repo.check(&[]).lacks("manual-step");
}

#[test]
fn a_suspended_object_holds_a_parent_that_waits_for_its_application() {
    let report = |check: String, job: String| {
        let root = [in_wave(check, -1), app("batch"), later()];
        platform(&[("root", &root), ("batch", &[job])]).check(&[])
    };
    report(health_check(SOUND), suspended_job()).has("manual-step batch");
    report(config_map("no-check"), suspended_job()).lacks("manual-step");
    let ignored = annotated(suspended_job(), "ignore-healthcheck", "true");
    report(health_check(SOUND), ignored).lacks("manual-step");
}

#[test]
fn an_application_that_is_not_reconciled_waits_for_a_person() {
    let report = |value| {
        let child = annotated(app("shop"), "skip-reconcile", value);
        platform(&[("root", &[child]), ("shop", &[config_map("tuning")])]).check(&[])
    };
    report("true").has("manual-step shop");
    report("false").lacks("manual-step");
}
