//! What `helm template` cannot confirm: guards, blind spots, spans and limits.

mod release_limits;
mod unknown_values;

use flate2::Compression;
use flate2::write::GzEncoder;
use wavegraph_source::Sources;
use wavegraph_source::manifest::{GuardMode, Remote};

use super::*;

const CHART: (&str, &str) = ("Chart.yaml", "{name: app, version: 1.0.0}");

fn render_at(renderer: &Renderer, chart: &str) -> Rendered {
    let given = renderer.sources.file("given.yaml").ok();
    let release = Release {
        chart: ChartSource::Local(chart.into()),
        name: "demo".into(),
        namespace: "apps".into(),
        values: given
            .iter()
            .map(|file| file.yaml().single().unwrap())
            .collect(),
        span: given.map_or(Span::NONE, |file| file.head()),
    };
    render(renderer, &release)
}

fn render_files(files: &[(&str, &str)]) -> Rendered {
    render_at(&Renderer::of(Sources::in_memory(files.iter().copied())), "")
}

fn object(api_version: &str, kind: &str) -> String {
    format!("\n---\napiVersion: {api_version}\nkind: {kind}\nmetadata: {{name: a}}\n")
}

fn has(api: &str) -> String {
    format!("{{{{ if .Capabilities.APIVersions.Has {api:?} }}}}")
}

/// Each object as its version and kind, then its guard.
fn guarded(template: &[&str]) -> Vec<String> {
    let rendered = render_files(&[CHART, ("templates/a.yaml", &template.concat())]);
    assert!(rendered.problems.is_empty(), "{:?}", rendered.problems);
    let describe = |object: &wavegraph_source::manifest::Object| match &object.guard {
        Some(guard) if guard.mode == GuardMode::Omits => {
            format!("{} if {}", object.kind(), guard.api)
        }
        Some(guard) => format!("{} needs {}", object.kind(), guard.api),
        None => format!("{} {}", object.version(), object.kind()),
    };
    rendered.objects.iter().map(describe).collect()
}

#[track_caller]
fn assert_problem(rendered: &Rendered, kind: ProblemKind, words: &str) {
    let problems = &rendered.problems;
    assert!(
        problems.iter().all(|problem| problem.kind == kind),
        "{problems:?}"
    );
    assert!(
        problems
            .iter()
            .any(|problem| problem.message.contains(words)),
        "{problems:?}"
    );
}

fn archive(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut builder = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::none()));
    for (name, content) in files {
        let mut header = tar::Header::new_old();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_size(content.len() as u64);
        header.set_cksum();
        builder.append(&header, *content).unwrap();
    }
    builder.into_inner().unwrap().finish().unwrap()
}

#[test]
fn an_object_behind_a_test_is_guarded_and_the_alternative_is_not() {
    let template = [
        &has("a.io/v1"),
        &object("a.io/v1", "Route"),
        "{{ else }}",
        &object("v1", "Service"),
        "{{ end }}",
    ];
    assert_eq!(guarded(&template), ["v1 Service", "Route if a.io/Route"]);
}

#[test]
fn a_guard_names_the_api_that_was_tested() {
    let role = object("v1", "ConfigMap");
    assert_eq!(
        guarded(&[&has("a.io/v1/Probe"), &role, "{{ end }}"]),
        ["ConfigMap if a.io/Probe"]
    );
    let in_list = "{{ if has `a.io/v1/Probe` .Capabilities.APIVersions }}";
    assert_eq!(
        guarded(&[in_list, &role, "{{ end }}"]),
        ["ConfigMap if a.io/Probe"]
    );
    let nested = [
        &has("a.io/v1"),
        &has("b.io/v1"),
        &object("b.io/v1", "Rule"),
        "{{ end }}{{ end }}",
    ];
    assert_eq!(guarded(&nested), ["Rule if b.io/Rule"]);
}

#[test]
fn a_chart_that_fails_without_an_api_needs_it() {
    let template = [
        &has("a.io/v1"),
        "{{ else }}{{ fail `install it` }}{{ end }}",
        &object("a.io/v1", "Monitor"),
    ];
    assert_eq!(guarded(&template), ["Monitor needs a.io/Monitor"]);
}

#[test]
fn a_test_that_chooses_a_version_is_no_guard() {
    let template = [
        &has("a.io/v1"),
        &object("a.io/v1", "Issuer"),
        "{{ else }}",
        &object("a.io/v1alpha1", "Issuer"),
        "{{ end }}",
    ];
    assert_eq!(guarded(&template), ["v1 Issuer"]);
}

#[test]
fn kubernetes_own_apis_are_never_guards() {
    let test = |api| guarded(&[&has(api), &object("v1", "Pod"), "{{ end }}"]);
    assert_eq!(test("policy/v1/PodDisruptionBudget"), ["v1 Pod"]);
    for removed in [
        "policy/v1beta1",
        "extensions/v1beta1/Ingress",
        "networking.k8s.io/v1beta1",
    ] {
        assert!(test(removed).is_empty(), "{removed}");
    }
}

#[test]
fn endless_tests_for_apis_meet_a_limit() {
    let template =
        "{{ range 99 }}{{ $_ := $.Capabilities.APIVersions.Has (printf `g%d.io/v1` .) }}{{ end }}";
    assert_problem(
        &render_files(&[CHART, ("templates/a.yaml", template)]),
        ProblemKind::Unread,
        "32 renders",
    );
}

#[test]
fn one_bad_template_does_not_hide_the_rest() {
    let rendered = render_files(&[
        CHART,
        ("templates/a.yaml", &object("v1", "Pod")),
        (
            "templates/b.yaml",
            "{{ required `give a host` .Values.host }}",
        ),
    ]);
    assert_eq!(rendered.objects.len(), 1);
    assert_problem(&rendered, ProblemKind::Refused, "give a host");
}

#[test]
fn a_failure_that_wavegraph_may_have_caused_is_a_blind_spot() {
    let live = "{{ required `no secret` (lookup `v1` `Secret` `a` `b`).data }}";
    assert_problem(
        &render_files(&[CHART, ("templates/a.yaml", live)]),
        ProblemKind::Unread,
        "`lookup`",
    );
    let umbrella = (
        "Chart.yaml",
        "{name: app, version: 1.0.0, dependencies: [{name: lib, repository: 'https://charts.example'}]}",
    );
    let rendered = render_files(&[umbrella, ("templates/a.yaml", "{{ include `lib.all` . }}")]);
    assert_problem(&rendered, ProblemKind::Unread, "without its subchart lib");
    assert_eq!(rendered.remotes.len(), 1);
}

#[test]
fn a_function_that_no_engine_is_known_to_have_is_named_even_if_unused() {
    let rendered = render_files(&[
        CHART,
        (
            "templates/a.yaml",
            "{{ if false }}{{ frobnicate }}{{ end }}",
        ),
    ]);
    assert_problem(&rendered, ProblemKind::Unread, "`frobnicate`");
}

#[test]
fn an_absent_subchart_comes_from_the_catalog_with_its_values_and_locked_version() {
    let chart = "{name: app, version: 1.0.0, dependencies: [\
        {name: cert-manager, alias: certs, version: ^1, repository: 'https://charts.example'},\
        {name: unknown, condition: unknown.enabled, repository: 'https://charts.example'}]}";
    let rendered = render_files(&[
        ("Chart.yaml", chart),
        (
            "Chart.lock",
            "dependencies: [{name: cert-manager, version: v1.16.0}]",
        ),
        (
            "values.yaml",
            "{certs: {crds: {enabled: true}}, unknown: {enabled: false}}",
        ),
    ]);
    assert!(rendered.problems.is_empty(), "{:?}", rendered.problems);
    assert!(
        rendered
            .objects
            .iter()
            .any(|object| object.name() == "issuers.cert-manager.io")
    );
    assert!(
        matches!(&rendered.remotes[..], [Remote::Chart { version, .. }] if version == "v1.16.0")
    );
}

#[test]
fn a_file_dependency_is_read_in_place_and_a_loop_of_them_meets_a_limit() {
    let chart = |name: &str, other: &str| {
        format!(
            "{{name: {name}, version: 1.0.0, dependencies: [{{name: {other}, repository: 'file://../{other}'}}]}}"
        )
    };
    let renderer = Renderer::of(Sources::in_memory([
        ("a/Chart.yaml", chart("a", "b")),
        ("b/Chart.yaml", "{name: b, version: 1.0.0}".into()),
        ("b/templates/a.yaml", object("v1", "Pod")),
        ("c/Chart.yaml", chart("c", "c")),
    ]));
    assert_eq!(render_at(&renderer, "a").objects.len(), 1);
    assert_problem(
        &render_at(&renderer, "c"),
        ProblemKind::Unread,
        "deeper than 16 levels",
    );
}

#[test]
fn too_many_subcharts_meet_a_limit() {
    let subchart = |at| {
        (
            format!("charts/c{at}/Chart.yaml"),
            format!("{{name: c{at}, version: 1.0.0}}"),
        )
    };
    let files = (0..1001)
        .map(subchart)
        .chain([(CHART.0.to_owned(), CHART.1.to_owned())]);
    let rendered = render_at(&Renderer::of(Sources::in_memory(files)), "");
    assert_problem(&rendered, ProblemKind::Unread, "more than 1000, the limit");
}

#[test]
fn a_packaged_charts_objects_point_at_the_value_that_switched_them_on() {
    let template = [
        "{{ if and .Values.metrics .Values.always }}",
        &object("a.io/v1", "Monitor"),
        "{{ end }}",
        &object("v1", "Pod"),
    ]
    .concat();
    let packed = archive(&[
        ("app/Chart.yaml", CHART.1.as_bytes()),
        ("app/values.yaml", b"always: true"),
        ("app/templates/a.yaml", template.as_bytes()),
    ]);
    let renderer = Renderer::of(Sources::in_memory([
        ("app.tgz", packed),
        ("given.yaml", b"other: 1\nmetrics: true".into()),
    ]));
    let objects = render_at(&renderer, "app.tgz").objects;
    let lines: Vec<String> = objects
        .iter()
        .map(|object| renderer.sources.locate(object.span()).unwrap().to_string())
        .collect();
    assert_eq!(lines, ["given.yaml:2", "given.yaml:1"]);
}

#[test]
fn a_bad_archive_is_a_blind_spot_that_says_why() {
    let chart = ("app/Chart.yaml", CHART.1.as_bytes());
    let zeros = vec![0; 33 << 20];
    let part = ("app/part", &zeros[..26 << 20]);
    for (bytes, words) in [
        (b"text".to_vec(), "cannot be unpacked"),
        (
            archive(&[chart, ("app/../../escape", b"")]),
            "outside the chart",
        ),
        (
            archive(&[chart, ("app/large", &zeros)]),
            "larger than 32 MiB",
        ),
    ] {
        let renderer = Renderer::of(Sources::in_memory([("app.tgz", bytes)]));
        assert_problem(&render_at(&renderer, "app.tgz"), ProblemKind::Unread, words);
    }
    let too_much = crate::remote::archive::unpack(&archive(&[chart, part, part, part, part]));
    assert!(too_much.is_err_and(|error| error.to_string().contains("larger than 100 MiB")));
}
