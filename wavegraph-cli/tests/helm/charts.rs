//! Charts are put together, and their values merged, as the real Helm does it.

use wavegraph_render::standalone::helm::{Charts, Request};
use wavegraph_testkit::Repo;

use crate::compare::{Helm, differences, leaves};

/// Shows what a chart was given.
const DUMP: &str = r#"apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Template.Name }}
data: {{ dict "values" .Values "chart" .Chart.Name "label" (include "label" .) | toJson }}
"#;

fn umbrella() -> Repo {
    let repo = Repo::txtar(
        r#"
        -- app/Chart.yaml --
        apiVersion: v2
        name: app
        version: 1.0.0
        dependencies:
          - {name: db, version: ~1.2, condition: "db.nothing,db.enabled", import-values: [shared, {child: tuning, parent: imported.tuning}]}
          - {name: db, version: 1.2.3, alias: replica, tags: [extras]}
          - {name: lib, version: 1.0.0}
        -- app/values.yaml --
        global: {region: eu, labels: {team: core}}
        tags: {extras: false}
        unset: null
        nested: {kept: 1, dropped: 2, unset: null}
        imported: {tuning: {pool: 1}}
        db: {enabled: true, size: large}
        -- app/.helmignore --
        *.bak
        drafts/
        -- app/templates/old.yaml.bak --
        {{ fail "ignored" }}
        -- app/templates/drafts/new.yaml --
        {{ fail "ignored" }}
        -- app/templates/NOTES.txt --
        Not: a manifest
        -- app/templates/_own.tpl --
        {{ define "label" }}parent of {{ include "lib.name" . }}{{ end }}
        -- app/templates/hooks.yaml --
        {{- range list "pre-install" "test" }}
        ---
          apiVersion: v1
        kind: Pod
        metadata: {name: {{ . }}, annotations: {helm.sh/hook: {{ . }}}}
        {{- end }}
        ---
        # nothing
        -- app/crds/things.yaml --
        {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: "{{ raw }}"}}
        -- app/charts/lib/Chart.yaml --
        {apiVersion: v2, name: lib, version: 1.0.0, type: library}
        -- app/charts/lib/templates/_name.tpl --
        {{ define "lib.name" }}{{ .Chart.Name }}{{ end }}
        -- app/charts/lib/templates/unused.yaml --
        {{ fail "a library renders nothing" }}
        -- app/charts/unlisted/Chart.yaml --
        {apiVersion: v2, name: unlisted, version: 1.0.0}
        -- db/Chart.yaml --
        apiVersion: v2
        name: db
        version: 1.2.3
        dependencies: [{name: exporter, version: 1.0.0, condition: metrics}]
        -- db/values.yaml --
        global: {region: us, labels: {tier: data}, own: true}
        size: small
        port: 5432
        metrics: false
        tuning: {pool: 9, cache: 8}
        exports: {shared: {engine: sql}}
        -- db/templates/_own.tpl --
        {{ define "label" }}child{{ end }}
        -- db/crds/tables.yaml --
        {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: tables}}
        -- db/charts/exporter/Chart.yaml --
        {apiVersion: v2, name: exporter, version: 1.0.0}
        "#,
    );
    for chart in ["app", "app/charts/unlisted", "db", "db/charts/exporter"] {
        repo.write(format!("{chart}/templates/dump.yaml"), DUMP);
    }
    repo
}

#[test]
fn subcharts_and_values_come_together_as_with_helm() {
    let Some(helm) = Helm::find() else { return };
    let repo = umbrella();
    repo.run("helm", &["package", "db", "--destination", "app/charts"])
        .success();
    let charts = Charts::on_disk(repo.path()).unwrap();
    let base = Request {
        chart: "app",
        name: "demo",
        namespace: "apps",
        ..Request::default()
    };
    let settings = [
        ("a.b[1].c", "1"),
        (r"dotted\.key", "TRUE"),
        ("list", "{x,2}"),
        ("padded", "007"),
        ("big", "10000000"),
        ("nested.dropped", "null"),
        ("comma", r"a\,b"),
    ];
    for request in [
        base,
        Request {
            values: &["db: {enabled: false}\ntags: {extras: true}"],
            ..base
        },
        Request {
            values: &[
                "tags: {extras: true}\nreplica: {metrics: true, global: {region: ap, extra: 1}}",
            ],
            ..base
        },
        Request {
            values: &[
                "nested: {dropped: null, new: null}\ndb: {port: null, size: null}\nimported: null",
            ],
            ..base
        },
        Request {
            values: &[
                "nested: {kept: [1], a: 1}",
                "nested: {kept: {deep: 1}}\nglobal: {labels: {tier: top}}",
            ],
            ..base
        },
        Request {
            set: &settings,
            ..base
        },
    ] {
        let theirs = helm.theirs(repo.path(), &request).unwrap();
        let ours = helm.ours(&charts, &request);
        assert_eq!((ours.refused, ours.unread), (vec![], vec![]));
        let found = differences(&leaves(&ours.objects), &leaves(&theirs));
        assert!(found.is_empty(), "{request:?}\n{}", found.join("\n"));
    }
}

#[test]
fn the_comparison_sees_a_difference() {
    let Some(helm) = Helm::find() else { return };
    let repo = umbrella();
    repo.run("helm", &["package", "db", "--destination", "app/charts"])
        .success();
    let request = Request {
        chart: "app",
        name: "demo",
        namespace: "apps",
        ..Request::default()
    };
    let theirs = helm.theirs(repo.path(), &request).unwrap();
    let ours = helm.ours(
        &Charts::on_disk(repo.path()).unwrap(),
        &Request {
            set: &[("nested.kept", "2")],
            ..request
        },
    );
    assert_eq!(
        differences(&leaves(&ours.objects), &leaves(&theirs)).len(),
        2
    );
}
