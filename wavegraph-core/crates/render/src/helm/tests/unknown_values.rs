//! Values that only the engine will know.

use super::*;

const ENCRYPTED: &str = "ENC[AES256_GCM,data:AA==,iv:AA==,tag:AA==,type:bool]";

fn render_given(value: &str, template: &str) -> Rendered {
    let given = format!("{{it: {value:?}, disabled: false, enabled: true}}");
    render_files(&[
        CHART,
        ("templates/a.yaml", template),
        ("given.yaml", &given),
    ])
}

fn kinds(rendered: &Rendered) -> Vec<&str> {
    rendered
        .objects
        .iter()
        .map(|object| object.kind())
        .collect()
}

/// A Pod that is always there, and a Job inside the block that `opening` starts.
fn job_under(opening: &str) -> String {
    format!(
        "{}{{{{ {opening} }}}}{}{{{{ end }}}}",
        object("v1", "Pod"),
        object("batch/v1", "Job")
    )
}

#[track_caller]
fn assert_undecided(value: &str, opening: &str) {
    let helper = "{{ define `is` }}{{ if .Values.it }}yes{{ end }}{{ end }}";
    let rendered = render_given(value, &(job_under(opening) + helper));
    assert_eq!(kinds(&rendered), ["Pod"], "{value} {opening}");
    assert_problem(
        &rendered,
        ProblemKind::Unread,
        "decides whether it has a Job",
    );
}

#[test]
fn no_form_of_unknown_value_switches_an_object_on() {
    for value in [
        "${ON}",
        "${ON:=${OTHER}}",
        "${A}${B}",
        "${unknown?}",
        ENCRYPTED,
        "<path:vault/data/app#on>",
        "{{ jobs_enabled }}",
        "ref+vault://app#/on",
    ] {
        assert_undecided(value, "if .Values.it");
    }
}

#[test]
fn no_way_of_asking_switches_an_object_on_or_hides_that_it_might() {
    for opening in [
        "with .Values.it",
        "if not .Values.it",
        "if and .Values.enabled .Values.it",
        "if ne .Values.it `none`",
        "if eq .Values.it true",
        "if eq (toString .Values.it | lower) `true`",
        "if gt (int .Values.it) 0",
        "if has .Values.it (list `a` `b`)",
        "if semverCompare `>=1` .Values.it",
        "if ternary true false .Values.it",
        "if include `is` .",
        "if (fromYaml .Values.it).on",
        "range splitList `,` .Values.it",
        "if not .Values.it }}{{ fail `set it` }}{{ else",
    ] {
        assert_undecided("${IT}", opening);
    }
}

#[test]
fn what_is_known_all_the_same_is_rendered_without_a_blind_spot() {
    for (value, opening, expected) in [
        ("app.${DOMAIN}", "if .Values.it", 2),
        ("app.${DOMAIN}", "if ne .Values.it ``", 2),
        ("app.${DOMAIN}", "if eq .Values.it `none`", 1),
        ("app.${DOMAIN}", "if hasPrefix `app.` .Values.it", 2),
        ("${IT}", "if and .Values.it .Values.disabled", 1),
        ("${IT}", "if or .Values.it .Values.enabled", 2),
        ("${IT}", "if default `a` .Values.it", 2),
        ("${IT}", "if `${OF_THE_CHART}`", 2),
        ("{{ .Release.Name }}", "if .Values.it", 2),
        ("up < 1 or <b>down</b>", "if eq .Values.it `a`", 1),
    ] {
        let rendered = render_given(value, &job_under(opening));
        assert_eq!(
            (rendered.objects.len(), rendered.problems.len()),
            (expected, 0),
            "{value} {opening}"
        );
    }
}

#[test]
fn objects_that_only_hold_or_are_named_by_the_value_stay() {
    let template = "{{ if not .Values.it }}{{ fail `set it` }}{{ end }}\n\
        {apiVersion: v1, kind: Pod, metadata: {name: {{ default `plain` .Values.it | quote }} }}\n\
        ---\n{{ with .Values.it }}\n\
        {apiVersion: v1, kind: Secret, metadata: {name: a}, data: {key: {{ b64enc . }} }}\n\
        {{ end }}";
    for value in ["${IT}", ENCRYPTED] {
        let rendered = render_given(value, template);
        assert_eq!(kinds(&rendered), ["Pod", "Secret"]);
        assert_eq!(
            (rendered.objects[0].name(), rendered.problems.len()),
            (value, 0)
        );
    }
}

#[test]
fn a_failure_is_a_blind_spot_only_if_the_value_may_be_its_cause() {
    for template in [
        "{{ .Values.it.inner }}",
        "{{ range .Values.it }}{{ end }}",
        "{{ repeat .Values.it `a` }}",
        "{{ div 1 (int .Values.it) }}",
        "{{ required `no such size` (get (dict `small` 1) .Values.it) }}",
        "{{ if not (has .Values.it (list `a`)) }}{{ fail `must be a` }}{{ end }}",
        "{{ if .Values.it }}{{ required `needs a host` .Values.host }}{{ end }}",
        "{{ toYaml .Values.it }}",
        "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: [{{ .Values.it }}]}",
        "apiVersion: v1\nkind: Pod\n{{ b64dec .Values.it }}\nspec: {}",
    ] {
        assert_problem(
            &render_given("${IT}", template),
            ProblemKind::Unread,
            "not known here",
        );
    }
    for template in [
        "{{ if .Values.it }}{{ end }}{{ required `needs a host` .Values.host }}",
        "{{ .Values.it }}{{ .Values.absent.inner }}",
        "apiVersion: v1\nkind: Pod\nkey: {{ .Values.it }}\nspec: a: b",
    ] {
        assert_problem(&render_given("${IT}", template), ProblemKind::Refused, "");
    }
}

#[test]
fn an_unknown_condition_or_tag_does_not_switch_a_subchart_on() {
    let render = |given: &str| {
        let listed = "{name: app, version: 1.0.0, dependencies: [{name: db, condition: db.enabled, tags: [a, b]}]}";
        let pod = object("v1", "Pod") + "# {{ include `db.host` . }}";
        render_files(&[
            ("Chart.yaml", listed),
            ("templates/a.yaml", &pod),
            ("charts/db/Chart.yaml", "{name: db, version: 1.0.0}"),
            (
                "charts/db/templates/_host.tpl",
                "{{ define `db.host` }}db{{ end }}",
            ),
            ("charts/db/templates/a.yaml", &object("batch/v1", "Job")),
            ("charts/db/crds/a.yaml", &object("a.io/v1", "Table")),
            ("given.yaml", given),
        ])
    };
    for given in ["db: {enabled: '${ON}'}", "tags: {a: false, b: '${ON}'}"] {
        assert_eq!(kinds(&render(given)), ["Pod"]);
        assert_problem(&render(given), ProblemKind::Unread, "the subchart db");
    }
    assert_eq!(kinds(&render("tags: {a: true, b: '${ON}'}")).len(), 3);
    assert_problem(
        &render("db: '${ALL}'"),
        ProblemKind::Unread,
        "are not known here",
    );
}

#[test]
fn an_unknown_value_switches_on_neither_a_guarded_object_nor_a_stand_in() {
    let guarded = [
        &has("a.io/v1"),
        "{{ if .Values.it }}",
        &object("a.io/v1", "Probe"),
        "{{ end }}{{ end }}",
    ];
    let rendered = render_given("${IT}", &guarded.concat());
    assert!(rendered.objects.is_empty());
    assert_problem(&rendered, ProblemKind::Unread, "a Probe");

    let umbrella =
        "{name: app, version: 1.0.0, dependencies: [{name: cert-manager, version: v1.16.0}]}";
    let given = "cert-manager: {prometheus: {servicemonitor: {enabled: '${ON}'}}}";
    let rendered = render_files(&[("Chart.yaml", umbrella), ("given.yaml", given)]);
    assert!(
        kinds(&rendered).contains(&"Deployment") && !kinds(&rendered).contains(&"ServiceMonitor")
    );
    assert_problem(
        &rendered,
        ProblemKind::Unread,
        "`prometheus.servicemonitor.enabled` is not known here",
    );
}
