//! Small charts that make huge releases.

use super::*;

#[track_caller]
fn assert_limit(files: impl IntoIterator<Item = (String, String)>, words: &str) {
    let rendered = render_at(&Renderer::of(Sources::in_memory(files)), "");
    assert_problem(&rendered, ProblemKind::Unread, words);
    assert_eq!(rendered.problems.len(), 1);
}

fn with_templates(count: usize, template: &str) -> Vec<(String, String)> {
    let templates = (0..count).map(|at| (format!("templates/{at}.yaml"), template.to_owned()));
    templates
        .chain([(CHART.0.into(), CHART.1.into())])
        .collect()
}

/// Charts inside one another, each of which has `dependencies` on the next and these values.
fn nested(levels: usize, dependencies: &str, values: &str) -> Vec<(String, String)> {
    let mut files = Vec::new();
    for level in 0..=levels {
        let directory = "charts/c/".repeat(level);
        let listed = if level < levels { dependencies } else { "" };
        let chart = format!("{{name: c, version: 1.0.0, dependencies: [{listed}]}}");
        files.push((format!("{directory}Chart.yaml"), chart));
        files.push((format!("{directory}values.yaml"), values.to_owned()));
    }
    files
}

#[test]
fn aliases_that_double() {
    let twice = "{name: c, alias: a}, {name: c, alias: b}";
    assert_limit(nested(15, twice, ""), "more than 1000, the limit");
    let mut files = nested(8, twice, "");
    files.extend((0..500).map(|at| (format!("{}{at}", "charts/c/".repeat(8)), String::new())));
    assert_limit(files, "more than 100000 files, the limit");
}

#[test]
fn imports_that_multiply() {
    let imports: Vec<String> = (0..9)
        .map(|at| format!("{{child: x, parent: x.k{at}}}"))
        .collect();
    let listed = format!("{{name: c, import-values: [{}]}}", imports.join(","));
    assert_limit(
        nested(15, &listed, "x: {a: 1}"),
        "more than 4000000 steps, the limit",
    );
}

#[test]
fn output_that_adds_up() {
    let long = "# {{ repeat 23000000 `a` }}";
    assert_limit(with_templates(3, long), "more than 64 MiB, the limit");
    let many = "{{ repeat 100001 \"#\\n---\\n\" }}";
    assert_limit(
        with_templates(1, many),
        "more than 100000 documents, the limit",
    );
    let aliased =
        "{apiVersion: v1, kind: Pod, a: &a [{{ repeat 700 `1,` }}], b: [{{ repeat 700 `*a,` }}]}";
    assert_limit(
        with_templates(9, aliased),
        "more than 4000000 values, the limit",
    );
}

#[test]
fn a_template_of_too_many_words() {
    assert_limit(
        with_templates(1, &"{{1}}".repeat(200_000)),
        "more than 500000 words, the limit",
    );
}

#[test]
fn costly_renders_for_many_apis() {
    let template = "{{ range 9 }}{{ $_ := $.Capabilities.APIVersions.Has (printf `g%d.io/v1` .) }}\
        {{ $_ := repeat 30000000 `a` }}{{ end }}";
    assert_limit(with_templates(1, template), "3 times the work");
}

#[test]
fn a_bundle_of_many_megabytes_passes_through_tpl() {
    let crd = object("apiextensions.k8s.io/v1", "CustomResourceDefinition");
    let bundle = format!("{crd}# {{{{ .Release.Name }}}} {}\n", "a".repeat(21 << 20));
    let template = ("templates/a.yaml", "{{ tpl (.Files.Get `bundle.yaml`) . }}");
    let rendered = render_files(&[CHART, template, ("bundle.yaml", &bundle)]);
    assert_eq!((rendered.objects.len(), rendered.problems.len()), (1, 0));
}

#[test]
fn a_release_with_many_faults_has_one_problem() {
    let rendered = render_files(&[
        CHART,
        ("crds/a.yaml", "a: ["),
        ("crds/b.yaml", "kind: Thing"),
        ("templates/a.yaml", "{{ fail `no` }}"),
    ]);
    assert_problem(&rendered, ProblemKind::Refused, "");
    assert_eq!(rendered.problems.len(), 1);
}
