//! Helm's steps under helm-controller.

mod hooks;
mod values_files;

use crate::fixture::*;

const RETRY_INSTALL: &str = "install: {strategy: {name: RetryOnFailure}}";
const RETRY_BOTH: &str =
    "install: {strategy: {name: RetryOnFailure}}\nupgrade: {strategy: {name: RetryOnFailure}}";

fn hook(document: String, event: &str) -> String {
    document.replacen(
        "metadata:\n",
        &format!("metadata:\n  annotations:\n    helm.sh/hook: {event}\n"),
        1,
    )
}

fn faults_of_chart(spec: &str, documents: &[String]) -> Vec<String> {
    cluster(&[release("toys", spec)])
        .chart("toys", documents)
        .check(&[])
        .faults()
}

#[test]
fn kinds_are_resolved_before_any_template_is_applied() {
    assert_eq!(
        faults_of_chart("", &[widget_crd(), widget("a")]),
        ["blocked crd-order toys"]
    );
    assert_eq!(
        faults_of_chart("", &[hook(widget_crd(), "pre-install"), widget("a")]),
        ["blocked crd-order toys"]
    );
}

#[test]
fn the_crds_directory_comes_first_unless_it_is_skipped() {
    for (spec, prerequisites) in [("", 0), ("install: {crds: Skip}", 1)] {
        let repo = cluster(&[release("toys", spec)]);
        let report = repo
            .chart("toys", &[widget("a")])
            .write("charts/toys/crds/a.yaml", widget_crd())
            .check(&[]);
        assert_eq!(
            (report.faults().len(), report.prerequisites().len()),
            (0, prerequisites)
        );
    }
}

#[test]
fn hooks_cannot_wait_for_the_other_side() {
    let secret = || object("v1", "Secret", "login", "");
    let early_job = [
        hook(workload("batch/v1", "Job", "seed", "login"), "pre-install"),
        secret(),
    ];
    assert_eq!(
        faults_of_chart("", &early_job),
        ["blocked object-order toys"]
    );
    assert!(faults_of_chart("install: {disableHooks: true}", &early_job).is_empty());
    let late_secret = [
        workload("apps/v1", "Deployment", "web", "login"),
        hook(secret(), "post-install"),
    ];
    assert_eq!(
        faults_of_chart("", &late_secret),
        ["blocked object-order toys"]
    );
    assert!(faults_of_chart("install: {disableWait: true}", &late_secret).is_empty());
}

#[test]
fn attempts_decide_between_a_race_and_healing() {
    let table = [
        ("", "race namespace-order toys"),
        (
            "install: {remediation: {retries: 3}}",
            "race namespace-order toys",
        ),
        (
            "install: {remediation: {retries: -1}}",
            "heals namespace-order toys",
        ),
        (RETRY_INSTALL, "race namespace-order toys"),
        (RETRY_BOTH, "heals namespace-order toys"),
        (
            "upgrade: {strategy: {name: RetryOnFailure}}",
            "race namespace-order toys",
        ),
        (
            "install: {strategy: {name: RetryOnFailure}, remediation: {retries: -1}}\nupgrade: {remediation: {retries: -1}}",
            "race namespace-order toys",
        ),
        (
            "install: {strategy: {name: RetryOnFailure}}\nupgrade: {remediation: {retries: -1, strategy: uninstall}}",
            "race namespace-order toys",
        ),
        (
            "install: {strategy: {name: RetryOnFailure}, remediation: {retries: -1}}\nupgrade: {remediation: {retries: -1, strategy: uninstall}}",
            "heals namespace-order toys",
        ),
        ("install: {createNamespace: true}", ""),
    ];
    for (install, expected) in table {
        let repo = cluster(&[
            release("toys", &format!("targetNamespace: shop\n{install}")),
            kustomization("spaces", ""),
        ]);
        repo.app("spaces", &[namespace("shop")])
            .chart("toys", &[config_map("a", "")]);
        assert_eq!(repo.check(&[]).faults().concat(), expected, "{install}");
    }
}

#[test]
fn values_are_layered_and_then_post_rendered() {
    let spec = "valuesFrom:
  - {kind: ConfigMap, name: settings, valuesKey: third, targetPath: c}
  - {kind: ConfigMap, name: settings}
values: {b: inline, c: inline}
postRenderers:
  - kustomize:
      patches: [{target: {name: moved}, patch: '[{\"op\": \"replace\", \"path\": \"/metadata/namespace\", \"value\": \"patched\"}]'}]";
    let repo = cluster(&[
        release("toys", spec),
        config_map(
            "flux-system/settings",
            "values.yaml: '{a: from, b: from}'\nthird: targeted",
        ),
    ]);
    repo.chart(
        "toys",
        &[
            config_map("{{ .Values.a }}-{{ .Values.b }}-{{ .Values.c }}/x", ""),
            config_map("old/moved", ""),
        ],
    );
    assert_eq!(
        repo.check(&[]).prerequisites(),
        ["Namespace/from-inline-targeted", "Namespace/patched"]
    );
}

#[test]
fn a_chart_that_lacks_unread_values_is_a_blind_spot() {
    let repo = cluster(&[release(
        "toys",
        "valuesFrom: [{kind: Secret, name: private}]",
    )]);
    let report = repo
        .chart(
            "toys",
            &[config_map("a", "key: {{ required \"a key\" .Values.key }}")],
        )
        .check(&[]);
    assert!(report.blind_in(&["toys"]).faults().is_empty());
}

#[test]
fn a_removed_api_version_is_refused_only_where_the_release_is_known() {
    let repo = cluster(&[release("toys", "").replace("/v2\n", "/v2beta1\n")]);
    assert!(repo.chart("toys", &[]).check(&[]).faults().is_empty());
    repo.write("wavegraph.yaml", "version: 1\nversions: {flux: '2.7'}\n");
    assert_eq!(
        repo.check(&[]).faults(),
        ["blocked missing-provider flux-system"]
    );
}

#[test]
fn only_keeping_the_objects_cures_a_race_with_the_charts_own_webhook() {
    let chart = "---
{apiVersion: v1, kind: Service, metadata: {name: guard, namespace: default}, spec: {selector: {app: guard}}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: guard, namespace: default}, spec: {template: {metadata: {labels: {app: guard}}}}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: guard}
webhooks:
  - clientConfig: {service: {namespace: default, name: guard}}
    rules: [{operations: [CREATE], apiGroups: ['*'], resources: [widgets]}]
";
    let faults = |spec| faults_of_chart(spec, &[chart.into(), widget("a")]);
    assert_eq!(
        faults("install: {remediation: {retries: -1}}"),
        ["race webhook-order toys"]
    );
    assert_eq!(faults(RETRY_INSTALL), ["race webhook-order toys"]);
    assert_eq!(faults(RETRY_BOTH), ["heals webhook-order toys"]);
}

#[test]
fn a_target_path_sets_one_item_of_a_list_from_a_key_that_must_exist() {
    let faults = |key: &str| {
        let spec = format!(
            "values: {{l: [{{name: a}}]}}\nvaluesFrom: [{{kind: ConfigMap, name: c, valuesKey: {key}, targetPath: 'l[0].v'}}]"
        );
        let repo = cluster(&[kustomization("app", "")]);
        repo.app(
            "app",
            &[
                config_map("flux-system/c", "size: big"),
                release("toys", &spec),
            ],
        );
        repo.chart(
            "toys",
            &[
                r#"{{ range .Values.l }}# {{ required "a" .name }}{{ required "b" .v }}{{ end }}"#
                    .into(),
            ],
        );
        repo.check(&[]).faults()
    };
    assert!(faults("size").is_empty());
    assert_eq!(faults("sise"), ["blocked render-failure toys"]);
}

#[test]
fn a_kind_that_an_unknown_value_switches_is_a_blind_spot() {
    let report = |value: &str| {
        let repo = cluster(&[kustomization(
            "app",
            "postBuild: {substituteFrom: [{kind: Secret, name: outside}]}",
        )]);
        let shelf = release("shelf", &format!("values: {{filled: '{value}'}}"));
        repo.app(
            "app",
            &[shelf, release("toys", "dependsOn: [{name: shelf}]")],
        )
        .chart("toys", &[widget_crd()]);
        repo.chart(
            "shelf",
            &[format!(
                "{{{{ if .Values.filled }}}}\n{}{{{{ end }}}}",
                widget("a")
            )],
        )
        .check(&[])
    };
    report("surely").has("blocked crd-order shelf");
    report("${FILLED:=false}").blind_in(&["shelf"]).clean();
    report("ENC[AES256_GCM,data:AA==,type:bool]")
        .blind_in(&["shelf"])
        .clean();
}

#[test]
fn the_legacy_wait_passes_over_custom_resources() {
    let faults = |strategy: &str| {
        let repo = cluster(&[kustomization("app", "")]);
        repo.app(
            "app",
            &[release(
                "outer",
                &format!("waitStrategy: {{name: {strategy}}}"),
            )],
        );
        repo.chart("outer", &[release("inner", "dependsOn: [{name: outer}]")])
            .chart("inner", &[]);
        repo.check(&[]).find("blocked").len()
    };
    assert_eq!([faults("poller"), faults("legacy")], [1, 0]);
}
