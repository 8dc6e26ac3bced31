//! Each kind of guess is on record, with the line that it rests on.

use wavegraph_core::{AssumptionKind, Outcome, Platform, Policy, TextStyle};

use crate::{ARGO_ROOT, FLUX_ROOT, kustomization, load, reader};

const LOGIN: &str = "Secret/default/login";

/// Asserts that `why`, the verbose text and the JSON all give one assumption, and returns its reason.
#[track_caller]
fn reason(
    platform: &Platform,
    phase: &str,
    need: Option<&str>,
    kind: AssumptionKind,
    place: &str,
) -> String {
    let reasons = platform.why(phase).unwrap();
    let found = reasons
        .assumptions
        .iter()
        .find(|it| it.need.as_deref() == need);
    let found = found.unwrap_or_else(|| panic!("{need:?} is not in {reasons}"));
    assert_eq!(
        (found.kind, found.location.as_ref().unwrap().to_string()),
        (kind, place.to_owned())
    );
    assert!(
        platform
            .findings()
            .iter()
            .all(|it| it.outcome == Outcome::Advice),
        "{:?}",
        platform.findings()
    );

    let line = format!("{} ({place})", found.reason);
    assert!(reasons.to_string().contains(&line));
    assert!(
        platform
            .to_text(&Policy::default(), TextStyle::default().verbose(true))
            .contains(&line)
    );
    assert!(
        !platform
            .to_text(&Policy::default(), TextStyle::default())
            .contains("assumed:")
    );
    let json: serde_json::Value = serde_json::from_str(&platform.to_json()).unwrap();
    assert!(
        json["assumptions"]
            .as_array()
            .unwrap()
            .contains(&serde_json::json!(found))
    );
    found.reason.clone()
}

#[test]
fn what_the_config_lists_points_at_its_entry() {
    let config =
        "-- wavegraph.yaml --\nversion: 1\npresent:\n- Namespace/other\n- Secret/default/log*\n";
    let platform = load(&[ARGO_ROOT, &reader("apps"), config]);
    let reason = reason(
        &platform,
        "root",
        Some(LOGIN),
        AssumptionKind::Granted,
        "wavegraph.yaml:4",
    );
    assert!(reason.contains("`present`"));
}

#[test]
fn an_object_of_unknown_name_may_be_the_one_needed() {
    let secret = "-- apps/secret.yaml --\napiVersion: v1\nkind: Secret\nmetadata:\n  name: ${NAME}\n  namespace: default\n";
    let platform = load(&[ARGO_ROOT, &reader("apps"), secret]);
    let reason = reason(
        &platform,
        "root",
        Some(LOGIN),
        AssumptionKind::Granted,
        "apps/secret.yaml:4",
    );
    assert!(reason.contains("${NAME}"));
}

#[test]
fn what_a_script_applies_under_a_condition_is_on_record() {
    let files = "
-- seed/secret.yaml --
{apiVersion: v1, kind: Secret, metadata: {name: login, namespace: default}}
-- up.sh --
set -e
if [ -n \"$SEED\" ]; then kubectl apply -f seed/secret.yaml; fi
kubectl apply -f root.yaml
";
    let platform = load(&[ARGO_ROOT, &reader("apps"), files]);
    let mut reasons = platform.assumptions().iter().map(|it| it.reason.as_str());
    assert!(
        reasons.any(|it| it == "up.sh applies it first, under a condition that is taken to hold")
    );
    assert!(platform.prerequisites().is_empty());
}

#[test]
fn a_declared_phase_that_can_run_first_excuses_its_users() {
    let config = format!(
        "-- wavegraph.yaml --\nversion: 1\nphases:\n- name: secrets\n  provides: [{LOGIN}]\n"
    );
    let platform = load(&[ARGO_ROOT, &reader("apps"), &config]);
    let reason = reason(
        &platform,
        "root",
        Some(LOGIN),
        AssumptionKind::Excused,
        "wavegraph.yaml:4",
    );
    assert!(reason.contains("a person can run secrets"));

    let needs = platform.graph().needs();
    let need = needs
        .iter()
        .find(|need| need.resource.to_string() == LOGIN)
        .unwrap();
    assert_eq!(
        need.retries.to_string(),
        "Argo CD waits as long as it takes"
    );
}

#[test]
fn a_need_that_the_engine_orders_takes_no_assumption() {
    let secret = "-- base/secret.yaml --\n{apiVersion: v1, kind: Secret, metadata: {name: login, namespace: default}}\n";
    let shop = kustomization("top", "shop", "dependsOn: [{name: base}]");
    let platform = load(&[
        FLUX_ROOT,
        &kustomization("top", "base", ""),
        secret,
        &shop,
        &reader("shop"),
    ]);
    let reasons = platform.why("shop").unwrap();
    assert!(
        reasons
            .waits
            .iter()
            .any(|wait| wait.need.as_deref() == Some(LOGIN))
    );
    assert!(
        reasons
            .assumptions
            .iter()
            .all(|it| it.need.as_deref() != Some(LOGIN))
    );
}

#[test]
fn unread_content_that_is_named_after_a_charts_crds_is_taken_to_install_them() {
    let files = "
-- early/kustomization.yaml --
resources:
- https://downloads.example/widgets/crds.yaml
-- top/release.yaml --
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: widgets, namespace: flux-system}
spec: {chart: {spec: {chart: chart, sourceRef: {kind: GitRepository, name: flux-system}}}}
-- chart/Chart.yaml --
{apiVersion: v2, name: widgets, version: 1.0.0}
-- chart/crds/widget.yaml --
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.widgets.example}
spec: {group: widgets.example, scope: Cluster, names: {kind: Widget}, versions: [{name: v1, served: true}]}
-- shop/widget.yaml --
{apiVersion: widgets.example/v1, kind: Widget, metadata: {name: one}}
";
    let shop = kustomization("top", "shop", "dependsOn: [{name: early}]");
    let platform = load(&[FLUX_ROOT, &kustomization("top", "early", ""), &shop, files]);
    reason(
        &platform,
        "shop",
        Some("widgets.example/Widget"),
        AssumptionKind::GuessedProvider,
        "early/kustomization.yaml:2",
    );
}

#[test]
fn a_refusal_below_a_template_is_doubted() {
    let files = "
-- apps/child.yaml --
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: <TEAM>-shop, namespace: argocd}
spec:
  project: default
  source: {repoURL: 'https://git.example/platform.git', path: shop}
  destination: {server: 'https://kubernetes.default.svc', namespace: default}
  syncPolicy: {automated: {}}
-- shop/kustomization.yaml --
resources: [lost.yaml]
";
    let platform = load(&[ARGO_ROOT, files]);
    let reason = reason(
        &platform,
        "<TEAM>-shop",
        None,
        AssumptionKind::Doubted,
        "shop/kustomization.yaml:1",
    );
    assert!(reason.contains("placeholders"));
}
