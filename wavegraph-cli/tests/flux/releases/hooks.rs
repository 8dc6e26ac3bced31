//! Hooks that a retry skips, that miss their kind, or that Helm deletes.

use wavegraph_testkit::Repo;

use super::{RETRY_BOTH, RETRY_INSTALL, faults_of_chart, hook};
use crate::fixture::*;

const SKIPPED: &str = "silent dropped-resource toys";

fn login() -> String {
    object("v1", "Secret", "flux-system/login", "")
}

fn web() -> String {
    workload("apps/v1", "Deployment", "web", "login")
}

fn job(events: &str) -> String {
    hook(workload("batch/v1", "Job", "fill", "login"), events)
}

fn plain_job(events: &str) -> String {
    hook(object("batch/v1", "Job", "fill", ""), events)
}

/// The Secret comes from the Kustomization `keys`, and the release from `shop`.
fn with_login_elsewhere(keys: &str, shop: &str, spec: &str, chart: &[String]) -> Repo {
    let repo = cluster(&[kustomization("keys", keys), kustomization("shop", shop)]);
    repo.app("keys", &[login()])
        .app("shop", &[release("toys", spec)])
        .chart("toys", chart);
    repo
}

#[test]
fn a_retry_loses_the_later_hooks_that_upgrades_do_not_run() {
    let no_hooks = RETRY_BOTH.replace("upgrade: {", "upgrade: {disableHooks: true, ");
    let no_wait = format!("{RETRY_INSTALL}\nupgrade: {{disableWait: true}}");
    let heals = "heals object-order toys";
    for (spec, events, expected) in [
        (RETRY_BOTH, "post-install", SKIPPED),
        (RETRY_BOTH, "post-install,post-upgrade", heals),
        (RETRY_BOTH, "pre-install", heals),
        (&no_hooks, "post-install,post-upgrade", SKIPPED),
        (&no_wait, "pre-install", heals),
        (RETRY_INSTALL, "post-install", "race object-order toys"),
        (
            "install: {remediation: {retries: -1}}",
            "post-install",
            heals,
        ),
    ] {
        let repo = with_login_elsewhere("", "", spec, &[web(), plain_job(events)]);
        assert_eq!(repo.check(&[]).faults(), [expected], "{spec} {events}");
    }
}

#[test]
fn order_decides_whether_a_hook_is_at_risk() {
    let chart = [web(), plain_job("post-install")];
    let ordered = with_login_elsewhere("", "dependsOn: [{name: keys}]", RETRY_BOTH, &chart);
    assert!(ordered.check(&[]).faults().is_empty());
    let backwards = with_login_elsewhere(
        "dependsOn: [{name: shop}]",
        "wait: true",
        RETRY_BOTH,
        &chart,
    );
    assert_eq!(backwards.check(&[]).faults(), ["blocked object-order toys"]);
    let unordered = with_login_elsewhere("", "", RETRY_BOTH, &chart);
    unordered.wavegraph(&["fix", "--write"]);
    assert!(unordered.check(&[]).faults().is_empty());
}

#[test]
fn a_hook_that_fails_is_not_retried() {
    for spec in [RETRY_INSTALL, RETRY_BOTH] {
        let repo = with_login_elsewhere("", "", spec, &[job("pre-install")]);
        assert_eq!(repo.check(&[]).faults(), [SKIPPED]);
        assert_eq!(
            faults_of_chart(spec, &[job("pre-install"), login()]),
            [SKIPPED]
        );
        assert_eq!(
            faults_of_chart(spec, &[job("pre-install,pre-upgrade"), login()]),
            ["blocked object-order toys"]
        );
        assert!(faults_of_chart(spec, &[job("pre-install,post-upgrade"), login()]).is_empty());
        assert!(
            faults_of_chart(
                spec,
                &[
                    job("pre-install"),
                    hook(login(), "pre-install")
                        .replace("hook:", "hook-weight: '-1'\n    helm.sh/hook:")
                ]
            )
            .is_empty()
        );
        assert_eq!(
            faults_of_chart(spec, &[web(), hook(login(), "post-install")]),
            ["blocked object-order toys"]
        );
    }
}

#[test]
fn a_hook_does_not_see_the_kinds_that_its_chart_adds() {
    let blocked = "blocked crd-order toys";
    let again = "install: {remediation: {retries: 2}}";
    let kept = widget_crd().replacen(
        "metadata:\n",
        "metadata:\n  annotations: {helm.sh/resource-policy: keep}\n",
        1,
    );
    for (spec, crd, events, expected) in [
        ("", &widget_crd(), "post-install", blocked),
        ("persistentClient: false", &widget_crd(), "post-install", ""),
        (again, &widget_crd(), "post-install", blocked),
        (again, &kept, "post-install", ""),
        ("", &kept, "post-install", blocked),
        (RETRY_INSTALL, &widget_crd(), "post-install", SKIPPED),
        (
            RETRY_INSTALL,
            &widget_crd(),
            "post-install,post-upgrade",
            "",
        ),
    ] {
        let faults = faults_of_chart(spec, &[crd.clone(), hook(widget("a"), events)]);
        assert_eq!(faults.concat(), expected, "{spec} {events}");
    }
    let by_hand = Repo::new([(
        "helmfile.yaml",
        "releases: [{name: toys, chart: charts/toys}]",
    )]);
    by_hand.chart("toys", &[widget_crd(), hook(widget("a"), "post-install")]);
    assert!(by_hand.check(&[]).faults().is_empty());
}

#[test]
fn a_hook_that_helm_deletes_serves_only_the_hooks_of_its_event() {
    let with_policy = |policy: &str| {
        let more = format!(
            "pre-install\n    helm.sh/hook-weight: '-1'\n    helm.sh/hook-delete-policy: {policy}"
        );
        hook(login(), &more)
    };
    let deleted = || with_policy("before-hook-creation, hook-succeeded");
    let blocked = "blocked missing-provider toys";
    for (spec, chart, expected) in [
        ("", vec![deleted(), web()], blocked),
        ("", vec![deleted(), job("post-install")], blocked),
        (
            "install: {disableWait: true}",
            vec![deleted(), web()],
            SKIPPED,
        ),
        ("", vec![deleted(), job("pre-install")], ""),
        ("", vec![deleted(), login(), web()], ""),
        ("", vec![with_policy("hook-failed"), web()], ""),
    ] {
        assert_eq!(
            faults_of_chart(spec, &chart).concat(),
            expected,
            "{chart:?}"
        );
    }
}
