//! Which hooks run, and what is left of them afterwards.

use super::faults;
use crate::fixtures::*;

const FLEETING: &str =
    "argocd.argoproj.io/hook: PreSync, argocd.argoproj.io/hook-delete-policy: HookSucceeded";

fn hook(manifest: String, annotations: &str) -> String {
    with(manifest, &format!("annotations: {{{annotations}}}"))
}

fn tuning(annotations: &str) -> String {
    hook(config_map("tuning"), annotations)
}

fn web() -> String {
    workload("Deployment", "web", &reading("tuning"))
}

#[test]
fn a_hook_is_deleted_before_a_reader_in_the_last_wave_starts() {
    for annotations in [
        FLEETING,
        "helm.sh/hook: pre-install, helm.sh/hook-delete-policy: 'before-hook-creation, hook-succeeded'",
        "argocd.argoproj.io/hook: PreSync, helm.sh/hook-delete-policy: hook-succeeded",
        &FLEETING.replace("PreSync", "Sync"),
    ] {
        assert_eq!(
            faults(&[tuning(annotations), web()]),
            ["race object-order root"],
            "{annotations}"
        );
    }
    let repo = platform(&[("root", &[tuning(FLEETING), web()])]);
    repo.wavegraph(&["check"]).says("BeforeHookCreation");
}

#[test]
fn a_hook_that_stays_is_there_for_its_reader() {
    for annotations in [
        "argocd.argoproj.io/hook: PreSync",
        &FLEETING.replace("HookSucceeded", "BeforeHookCreation"),
        &FLEETING.replace("HookSucceeded", "HookFailed"),
        "argocd.argoproj.io/hook-delete-policy: HookSucceeded",
    ] {
        assert!(
            faults(&[tuning(annotations), web()]).is_empty(),
            "{annotations}"
        );
    }
}

#[test]
fn a_hook_outlasts_the_readers_that_its_sync_waits_for() {
    let job = |stage| {
        annotated(
            workload("Job", "migrate", &reading("tuning")),
            "hook",
            stage,
        )
    };
    for readers in [
        job("PreSync") + &config_map("other"),
        web() + &in_wave(config_map("other"), 1),
        web() + &job("PostSync"),
        web() + &job("Sync"),
    ] {
        assert!(
            faults(&[tuning(FLEETING), readers.clone()]).is_empty(),
            "{readers}"
        );
    }
}

#[test]
fn a_hook_is_gone_for_readers_that_no_sync_waits_for() {
    let pod = format!("{{spec: {{containers: [{{{}}}]}}}}", reading("tuning"));
    let spec = format!("spec: {{jobTemplate: {{spec: {{template: {pod}}}}}}}");
    let cron = object("batch/v1", "CronJob", "sweep", &spec);
    let later = in_wave(config_map("other"), 1);
    assert_eq!(
        faults(&[tuning(FLEETING), cron, later]),
        ["race object-order root"]
    );

    let repo = platform(&[
        ("root", &[tuning(FLEETING), app("shop")]),
        ("shop", &[with(web(), "namespace: root")]),
    ]);
    assert_eq!(repo.check(&[]).faults(), ["race object-order shop"]);
}

#[test]
fn a_crd_or_namespace_that_is_deleted_takes_its_objects_along() {
    let namespace = object("v1", "Namespace", "sky", "");
    let inside = with(config_map("tuning"), "namespace: sky");
    for (holder, content) in [(crd(), kite("red")), (namespace, inside)] {
        let kept = annotated(holder.clone(), "hook", "PreSync");
        assert!(faults(&[kept, content.clone()]).is_empty());
        assert_eq!(
            faults(&[hook(holder, FLEETING), content]),
            ["silent dropped-resource root"]
        );
    }
}

#[test]
fn an_application_of_hooks_alone_never_syncs_by_itself() {
    let report = |manifests: &[String]| platform(&[("root", manifests)]).check(&[]);
    let skipped = annotated(config_map("other"), "hook", "Skip");
    let helm_test = hook(config_map("probe"), "helm.sh/hook: test");
    report(&[tuning("helm.sh/hook: post-install")]).has("manual-step root");
    report(&[tuning(FLEETING), skipped.clone(), helm_test]).has("manual-step root");
    report(&[tuning(FLEETING), config_map("other")]).lacks("manual-step");
    report(&[hook(crd(), "helm.sh/hook: crd-install")]).lacks("manual-step");
    report(&[skipped]).lacks("manual-step");

    let repo = platform(&[("root", &[tuning(FLEETING)])]);
    repo.write("root/more.jsonnet", "{}");
    repo.check(&[]).blind_in(&["root"]).lacks("manual-step");
    repo.remove("root/more.jsonnet");
    repo.write("bootstrap.yaml", app("root") + "operation: {sync: {}}\n");
    repo.check(&[]).lacks("manual-step");
}

#[test]
fn an_object_with_a_misspelt_hook_is_never_applied() {
    let with_hook = |annotations| faults(&[tuning(annotations), config_map("other")]);
    assert_eq!(
        with_hook("argocd.argoproj.io/hook: presync"),
        ["silent dropped-resource root"]
    );
    for annotations in [
        "argocd.argoproj.io/hook: PostDelete",
        "argocd.argoproj.io/hook: '${WHEN}'",
        "argocd.argoproj.io/hook: presync, helm.sh/hook: pre-install",
    ] {
        assert!(with_hook(annotations).is_empty(), "{annotations}");
    }
}

#[test]
fn the_dry_run_looks_up_the_kind_of_a_hook_for_failures_but_not_for_deletion() {
    let with_hook = |stage| {
        let root = [app("maker"), annotated(kite("alarm"), "hook", stage)];
        platform(&[("root", &root), ("maker", &[crd()])])
            .check(&[])
            .faults()
    };
    assert_eq!(with_hook("SyncFail"), ["blocked crd-order root"]);
    assert!(with_hook("PostDelete").is_empty());
}
