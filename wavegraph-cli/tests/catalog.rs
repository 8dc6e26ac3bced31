//! `wavegraph catalog`, and what learned entries do for `check`.

use wavegraph_testkit::{Repo, tool};

const CHART: &str = r#"
-- widgets/Chart.yaml --
apiVersion: v2
name: widgets
version: 1.2.0
-- widgets/values.yaml --
crds: {install: true}
metrics: {enabled: false, monitor: {enabled: false, namespace: ""}}
rules: {enabled: false}
auth: {enabled: false, existingSecret: ""}
extraObjects: []
-- widgets/templates/crd.yaml --
{{- if .Values.crds.install }}
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  names: {kind: Widget, plural: widgets}
  scope: Namespaced
  versions: [{name: v1, served: true, storage: true}]
{{- end }}
-- widgets/templates/monitor.yaml --
{{- if and .Values.metrics.enabled .Values.metrics.monitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ .Release.Name }}
  namespace: {{ .Values.metrics.monitor.namespace | default .Release.Namespace }}
{{- end }}
-- widgets/templates/rules.yaml --
{{- if and .Values.rules.enabled (.Capabilities.APIVersions.Has "monitoring.coreos.com/v1") }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {name: widgets}
{{- end }}
-- widgets/templates/operator.yaml --
apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ .Release.Name }}-widgets}
spec:
  template:
    spec:
      containers:
        - image: example.com/widgets:{{ .Chart.Version }}
          {{- if .Values.auth.enabled }}
          envFrom: [{secretRef: {name: "{{ .Values.auth.existingSecret }}"}}]
          {{- end }}
-- widgets/templates/extra.yaml --
{{- range .Values.extraObjects }}
---
{{ toYaml . }}
{{- end }}
"#;

/// A repository that installs the chart from afar, with its learned entry in the catalog.
fn platform(entry: &str, version: &str, values: &str) -> Repo {
    let application = format!(
        "apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {{name: widgets, namespace: argocd}}
spec:
  project: default
  source:
    repoURL: https://charts.example
    chart: widgets
    targetRevision: {version}
    helm:
      valuesObject: {values}
  destination: {{server: https://kubernetes.default.svc, namespace: shop}}
  syncPolicy: {{automated: {{}}, syncOptions: [CreateNamespace=true]}}
"
    );
    let config = "version: 1\ncatalog: [catalog/widgets.yaml]\n";
    Repo::new([
        ("app.yaml", application.as_str()),
        ("wavegraph.yaml", config),
        ("catalog/widgets.yaml", entry),
    ])
}

fn learn(repo: &Repo, charts: &[&str]) -> String {
    repo.wavegraph(&[&["catalog", "learn"], charts].concat())
        .success()
        .stdout
        .clone()
}

#[test]
fn a_learned_entry_stands_in_for_the_chart() {
    let entry = learn(&Repo::txtar(CHART), &["widgets"]);
    let needs = |values: &str| {
        let report = platform(&entry, "1.2.0", values).check(&[]);
        assert!(report.blind_spots().is_empty());
        report
            .prerequisites()
            .into_iter()
            .map(|need| need.to_string())
            .collect::<Vec<_>>()
    };
    assert!(
        needs("{metrics: {monitor: {enabled: true}}, auth: {existingSecret: login}}").is_empty()
    );
    assert_eq!(
        needs("{auth: {enabled: true, existingSecret: login}}"),
        ["Secret/shop/login"]
    );
    let monitored = needs("{metrics: {enabled: true, monitor: {enabled: true, namespace: watch}}}");
    assert_eq!(
        monitored,
        ["Namespace/watch", "monitoring.coreos.com/ServiceMonitor"]
    );

    let widget = "extraObjects: [{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}}]";
    assert!(needs(&format!("{{{widget}}}")).is_empty());
    assert_eq!(
        needs(&format!("{{{widget}, crds: {{install: false}}}}")),
        ["example.com/Widget"]
    );
}

#[test]
fn a_crd_that_is_too_large_for_a_client_side_apply_is_learned() {
    let repo = Repo::txtar(CHART);
    assert!(!learn(&repo, &["widgets"]).contains("large"));
    let schema = r#"storage: true, schema: {description: {{ repeat 270000 "x" }} }"#;
    repo.replace("widgets/templates/crd.yaml", "storage: true", schema);
    let entry = learn(&repo, &["widgets"]);
    let check = |version, values| platform(&entry, version, values).check(&[]);
    check("1.2.0", "{}").has("blocked render-failure widgets");
    check("1.2.0", "{crds: {install: false}}").clean();
    check("1.2.1", "{}").clean();
}

#[test]
fn an_unknown_value_switches_nothing_on_and_is_a_blind_spot_where_it_matters() {
    let entry = learn(&Repo::txtar(CHART), &["widgets"]);
    let check = |values: &str| platform(&entry, "1.2.0", values).check(&[]);
    for unknown in [
        "'${MONITOR}'",
        "'<on or off>'",
        "'{{ monitor }}'",
        "'ENC[AES256_GCM,data:AA,iv:AA,tag:AA,type:bool]'",
    ] {
        for values in [
            "{metrics: {enabled: true, monitor: {enabled: ?}}}",
            "{metrics: {enabled: true, monitor: ?}}",
            "{auth: {enabled: ?, existingSecret: login}}",
            "{crds: {install: ?}}",
            "{extraObjects: ?}",
        ] {
            let report = check(&values.replace('?', unknown));
            assert!(report.prerequisites().is_empty(), "{values} {unknown}");
            assert_eq!(report.blind_spots(), ["widgets"], "{values} {unknown}");
        }
        for values in [
            "{metrics: {enabled: false, monitor: {enabled: ?}}}",
            "{auth: {enabled: true, existingSecret: ?}}",
            "{colour: ?}",
        ] {
            check(&values.replace('?', unknown)).clean();
        }
    }
}

#[test]
fn a_capability_guard_is_learned() {
    let entry = learn(&Repo::txtar(CHART), &["widgets"]);
    assert!(
        entry.contains("omittedWithout: monitoring.coreos.com/PrometheusRule"),
        "{entry}"
    );
}

#[test]
fn a_template_with_too_many_switches_is_learned_with_a_warning() {
    let values: String = (0..70).map(|at| format!("on{at}: false\n")).collect();
    let object = |at| {
        format!(
            "{{{{ if .Values.on{at} }}}}\n---\n{{apiVersion: a.example/v1, kind: K{at}, metadata: {{name: a}}}}\n{{{{ end }}}}\n"
        )
    };
    let repo = Repo::new([
        (
            "many/Chart.yaml",
            "{apiVersion: v2, name: many, version: 1.0.0}".to_owned(),
        ),
        ("many/values.yaml", values),
        ("many/templates/all.yaml", (0..70).map(object).collect()),
    ]);
    repo.wavegraph(&["catalog", "learn", "many"])
        .success()
        .says("more than 2000 renders, the limit");
}

#[test]
fn what_differs_between_versions_gets_a_range() {
    let newer = CHART
        .replace("-- widgets/", "-- newer/")
        .replace("1.2.0", "2.0.0")
        .replace("{name: v1,", "{name: v2,");
    let entry = learn(
        &Repo::txtar(&format!("{CHART}{newer}")),
        &["newer", "widgets"],
    );
    let rule_with = |text: &str| {
        entry
            .split("\n      - ")
            .find(|rule| rule.contains(text))
            .unwrap()
    };
    assert!(
        rule_with("served: [v1]").contains("until: 1.2.0"),
        "{entry}"
    );
    assert!(
        rule_with("served: [v2]").contains("since: 2.0.0"),
        "{entry}"
    );
    assert!(!rule_with("Deployment").contains("until"), "{entry}");
}

#[test]
fn an_archive_gives_the_same_entry_as_its_directory() {
    let Some(helm) = tool("helm") else { return };
    let repo = Repo::txtar(CHART);
    repo.run(&helm, &["package", "widgets"]).success();
    assert_eq!(
        learn(&repo, &["widgets-1.2.0.tgz"]),
        learn(&repo, &["widgets"])
    );
}

#[test]
fn a_template_that_cannot_be_probed_is_named() {
    let repo = Repo::txtar(CHART);
    let template = "{{ if not .Values.site }}{{ fail \"set the site\" }}{{ end }}\napiVersion: v1\nkind: Namespace\nmetadata: {name: {{ .Values.site }}}\n";
    repo.write("widgets/templates/site.yaml", template);
    repo.write("site.yaml", "site: north\n");
    let warned = repo.wavegraph(&["catalog", "learn", "widgets"]).success();
    assert!(
        warned.stderr.contains("site.yaml") && warned.stderr.contains("set the site"),
        "{}",
        warned.stderr
    );
    assert!(learn(&repo, &["widgets", "--values", "site.yaml"]).contains("name: north"));
}

#[test]
fn wrong_input_is_refused_with_its_cause() {
    let repo = Repo::txtar(CHART);
    repo.wavegraph(&["catalog", "learn", "absent"])
        .exits(2)
        .says("cannot read the chart absent");
    repo.wavegraph(&["catalog", "learn", "widgets", "widgets"])
        .exits(2)
        .says("named twice");
    repo.wavegraph(&["catalog", "show", "cert-manger"])
        .exits(2)
        .says("did you mean `cert-manager`");
    let broken = platform("version: 1\ncharts: [{nme: widgets}]\n", "1.2.0", "{}");
    broken
        .wavegraph(&["check"])
        .exits(2)
        .says("catalog/widgets.yaml")
        .says("nme")
        .says("line 2");
}

#[test]
fn built_in_entries_are_listed_and_shown() {
    let repo = Repo::txtar(CHART);
    repo.wavegraph(&["catalog"])
        .success()
        .says("charts/keda")
        .says("kinds/cert-manager.io");
    repo.wavegraph(&["catalog", "show", "keda"])
        .success()
        .says("keda.sh/ScaledObject");
}

#[test]
fn the_network_plugins_kinds_are_there_before_the_engine() {
    let pool = "{apiVersion: cilium.io/v2, kind: CiliumLoadBalancerIPPool, metadata: {name: pool}}";
    let operator =
        "{kind: apps/v1/Deployment, name: operator, image: quay.io/cilium/operator-generic}";
    let rules = format!("[{{objects: [{operator}]}}, {{objectsFrom: extra}}]");
    let entry = format!("{{version: 1, charts: [{{name: widgets, rules: {rules}}}]}}");
    let values = format!("{{extra: [{pool}]}}");
    let report = platform(&entry, "1.2.0", &values).check(&[]);
    report.clean();
    assert!(report.prerequisites().is_empty());

    let without = platform(&entry.replace("cilium/", "other/"), "1.2.0", &values).check(&[]);
    assert_eq!(
        without.prerequisites(),
        ["cilium.io/CiliumLoadBalancerIPPool"]
    );
}
