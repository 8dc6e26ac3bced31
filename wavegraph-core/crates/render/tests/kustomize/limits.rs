//! Builds that would not end, and large ones that do.

use wavegraph_render::standalone::kustomize::{Built, build_in_memory};

type Files = Vec<(String, String)>;

const OBJECT: &str = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {k: v}}";

fn build(files: &Files) -> Built {
    let files: Vec<_> = files
        .iter()
        .map(|(path, text)| (path.as_str(), text.as_str()))
        .collect();
    build_in_memory(&files, "0")
}

#[track_caller]
fn stops_at(limit: &str, files: &Files) -> Built {
    let built = build(files);
    let names_it = |problem: &String| problem.contains(limit) && problem.ends_with("the limit");
    assert!(
        matches!(&built.unread[..], [only] if names_it(only)),
        "{:?}",
        built.unread
    );
    assert!(built.objects.is_empty());
    built
}

/// Directories `0`, `1` and so on. `text` gives each kustomization from the number of the next.
fn chain(length: usize, text: impl Fn(usize) -> String, last: &str) -> Files {
    let mut files: Files = (0..length)
        .map(|at| (format!("{at}/kustomization.yaml"), text(at + 1)))
        .collect();
    files.push((format!("{length}/kustomization.yaml"), last.into()));
    files.push(("a.yaml".into(), OBJECT.into()));
    files
}

/// One object, and a component with `body` that is applied to it a million million times.
fn repeated(body: &str) -> Files {
    let twice = |next| format!("kind: Component\ncomponents: [../{next}, ../{next}]\n");
    let mut files = chain(40, twice, &format!("kind: Component\n{body}"));
    files[0].1 = "resources: [../a.yaml]\ncomponents: [../1]".into();
    files
}

/// Each level has two overlays of the next, so objects double without a conflict.
fn doubled(last: &str) -> Files {
    let mut files = chain(40, |_| "resources: [x, z]".into(), last);
    for at in 0..40 {
        for side in ["x", "z"] {
            let text = format!("resources: [../../{}]\nnamePrefix: {side}", at + 1);
            files.push((format!("{at}/{side}/kustomization.yaml"), text));
        }
    }
    files
}

#[test]
fn inclusions_stop_at_a_limit() {
    stops_at(
        "64 deep",
        &chain(
            70,
            |next| format!("resources: [../{next}]"),
            "resources: []",
        ),
    );
    let twice = |next| format!("resources: [../{next}, ../{next}]");
    let built = stops_at("50000 kustomizations", &chain(40, twice, "resources: []"));
    assert!(built.refused.is_empty());
    // Kustomize itself stops at the second copy of the object.
    let built = stops_at(
        "50000 kustomizations",
        &chain(40, twice, "resources: [../a.yaml]"),
    );
    assert!(matches!(&built.refused[..], [only] if only.contains("twice")));
}

#[test]
fn objects_that_multiply_stop_at_a_limit() {
    let many: String = (0..600)
        .map(|at| format!("{{kind: A, metadata: {{name: a{at}}}}}\n---\n"))
        .collect();
    let mut files = chain(
        0,
        |_| String::new(),
        &format!("resources: [{}]", "../many.yaml,".repeat(500)),
    );
    files.push(("many.yaml".into(), many.clone()));
    stops_at("250000 objects", &files);

    let shallow = |last| {
        let mut files = doubled(last);
        files[20].1 = last.into();
        files
    };
    let mut files = shallow("resources: [../many.yaml]");
    files.push(("many.yaml".into(), many));
    assert!(
        stops_at("writes more than 5000000 values", &files)
            .refused
            .is_empty()
    );

    let mut files = shallow("resources: [../large.yaml]");
    let large = format!(
        "{{kind: A, metadata: {{name: a}}, spec: [{}]}}",
        "1,".repeat(50_000)
    );
    files.push(("large.yaml".into(), large));
    stops_at("hold more than 10000000 values", &files);
}

#[test]
fn values_that_multiply_stop_at_a_limit() {
    let copy = |from, to| {
        format!(
            r#"patches: [{{target: {{name: a}}, patch: "- {{op: copy, from: {from}, path: {to}}}"}}]"#
        )
    };
    stops_at("255 levels", &repeated(&copy("/data", "/data/inner")));
    let append = "{source: {name: a, fieldPath: data.k}, targets: [{select: {name: a}, fieldPaths: [data.k], options: {delimiter: '-', index: -1}}]}";
    for body in [
        format!("namePrefix: {}", "p".repeat(200)),
        format!("replacements: [{append}]"),
    ] {
        stops_at("5000000 values", &repeated(&body));
    }
    let mut files =
        repeated("configMapGenerator: [{name: a, behavior: replace, files: [../text]}]");
    files.push(("text".into(), "x".repeat(1 << 20)));
    stops_at("5000000 values", &files);
}

#[test]
fn work_that_multiplies_stops_at_a_limit() {
    let target = "{target: {name: 'b+', kind: 'B+'}, path: ../a.yaml},";
    let twice = |next| format!("resources: [../{next}, ../{next}]");
    let files = chain(12, twice, &format!("patches: [{}]", target.repeat(50)));
    stops_at("100000000 steps", &files);
}

#[test]
fn thousands_of_overlays_of_one_base_pass() {
    const TENANTS: usize = 3_000;
    let reader = "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {volumes: [{configMap: {name: a}}]}}";
    let tenants: Vec<_> = (0..TENANTS).map(|at| format!("t{at}")).collect();
    let mut files: Files = vec![
        (
            "0/kustomization.yaml".into(),
            format!("resources: [{}]", tenants.join(",")),
        ),
        (
            "base/kustomization.yaml".into(),
            "resources: [pod.yaml]\nconfigMapGenerator: [{name: a}]".into(),
        ),
        ("base/pod.yaml".into(), reader.into()),
    ];
    for name in tenants {
        let text =
            format!("resources: [../../base]\nnamespace: {name}\ncommonLabels: {{tenant: {name}}}");
        files.push((format!("0/{name}/kustomization.yaml"), text));
    }
    let built = build(&files);
    assert_eq!((built.refused, built.unread), (vec![], vec![]));
    assert_eq!(built.objects.len(), 2 * TENANTS);
}
