//! How an Application's sources are rendered.

mod kustomize;
mod secrets;

use wavegraph_testkit::Repo;

use crate::fixtures::*;

fn with_options(options: &str) -> Repo {
    Repo::new([(
        "bootstrap.yaml",
        app("root").replace("path: root", &format!("path: root, {options}")),
    )])
}

/// A chart whose one object shows the value `kind` among the prerequisites.
fn chart(options: &str) -> Repo {
    let repo = with_options(&format!("helm: {{{options}}}"));
    repo.write(
        "root/Chart.yaml",
        "{apiVersion: v2, name: toy, version: 1.0.0}",
    )
    .write("root/values.yaml", "kind: Chart")
    .write("root/file.yaml", "kind: File")
    .write(
        "root/templates/toy.yaml",
        kite("red").replace("Kite", "{{ .Values.kind }}"),
    );
    repo
}

#[test]
fn values_rise_from_files_through_inline_to_parameters() {
    let layers = [
        "valueFiles: ['fil*.yaml']",
        "values: 'kind: Text'",
        "valuesObject: {kind: Inline}",
        "parameters: [{name: kind, value: Set}]",
    ];
    for (count, kind) in ["Chart", "File", "Text", "Inline", "Set"]
        .into_iter()
        .enumerate()
    {
        assert_eq!(
            chart(&layers[..count].join(", "))
                .check(&[])
                .prerequisites(),
            [format!("toys.example/{kind}")]
        );
    }
}

#[test]
fn a_missing_values_file_fails_unless_it_is_allowed_to() {
    chart("valueFiles: [gone.yaml]")
        .check(&[])
        .has("blocked render-failure");
    chart("valueFiles: [gone.yaml], ignoreMissingValueFiles: true")
        .check(&[])
        .clean();
}

#[test]
fn a_source_file_overrides_the_application() {
    let repo = chart("");
    repo.write(
        "root/.argocd-source-root.yaml",
        "helm: {parameters: [{name: kind, value: Override}]}",
    );
    assert_eq!(repo.check(&[]).prerequisites(), ["toys.example/Override"]);
}

#[test]
fn a_directory_is_flat_by_default_and_its_globs_cross_directories() {
    let kinds = |options| {
        let repo = with_options(options);
        repo.write("root/a.yml", kite("a")).write(
            "root/deep/er/b.json",
            r#"{"apiVersion": "toys.example/v1", "kind": "Top"}"#,
        );
        repo.write("root/values.yaml", "not: [a manifest")
            .check(&[])
            .clean()
            .prerequisites()
    };
    assert_eq!(kinds(""), ["toys.example/Kite"]);
    assert_eq!(
        kinds("directory: {recurse: true}"),
        ["toys.example/Kite", "toys.example/Top"]
    );
    assert_eq!(
        kinds("directory: {recurse: true, exclude: '{deep/*,other}'}"),
        ["toys.example/Kite"]
    );
    assert_eq!(
        kinds("directory: {recurse: true, include: '*.json'}"),
        ["toys.example/Top"]
    );
}

#[test]
fn kustomize_options_edit_the_kustomization() {
    let repo = with_options("kustomize: {namespace: sky}");
    repo.write("root/kustomization.yaml", "resources: [all.yaml]")
        .write("root/all.yaml", config_map("plain"));
    assert_eq!(repo.check(&[]).prerequisites(), ["Namespace/sky"]);
}

#[test]
fn one_broken_file_is_the_only_finding() {
    let repo = user_and_maker(1, 2, health_check(SOUND));
    repo.write("user/broken.yaml", config_map("broken") + "data: {a: [}\n");
    let report = repo.check(&[]);
    assert_eq!(report.faults(), ["blocked render-failure user"]);
    assert_eq!(
        report.only("render-failure").location(),
        "user/broken.yaml:7"
    );
}

#[test]
fn a_missing_path_is_a_fault_only_in_this_repository_and_on_its_main_line() {
    let foreign = app("foreign").replace("team/infra", "vendor/things");
    let tagged = app("tagged").replace("path:", "targetRevision: v1.0, path:");
    let report = platform(&[("root", &[app("gone"), foreign, tagged])]).check(&[]);
    assert_eq!(report.faults(), ["blocked missing-provider gone"]);
    assert_eq!(report.blind_spots(), ["foreign", "tagged"]);
}

#[test]
fn jsonnet_and_plugins_are_blind_spots() {
    let plugin = with_options("plugin: {name: tanka}");
    assert_eq!(
        plugin
            .write("root/all.yaml", kite("red"))
            .check(&[])
            .blind_spots(),
        ["root"]
    );
    assert_eq!(
        with_options("")
            .write("root/main.jsonnet", "{}")
            .check(&[])
            .blind_spots(),
        ["root"]
    );
}

#[test]
fn applications_that_generate_themselves_for_ever_stop_at_the_limit() {
    let repo = chart("");
    repo.write(
        "root/templates/toy.yaml",
        app("root").replacen("name: root", "name: {{ .Release.Name }}x", 1),
    );
    repo.wavegraph(&["check", "-v"]).success().says("32 deep");
}

#[test]
fn a_source_file_that_does_not_decode_fails() {
    for (text, reason) in [
        ("helm: [", "invalid YAML"),
        ("# nothing yet", "is empty"),
        ("[helm]", "must be a mapping"),
        (
            "helm: {parameters: [{name: size, value: 2}]}",
            "`value` must be a string",
        ),
    ] {
        let repo = chart("");
        repo.write("root/.argocd-source.yaml", text);
        repo.wavegraph(&["check"]).exits(1).says(reason);
        assert_eq!(
            repo.check(&[]).only("render-failure").location(),
            "root/.argocd-source.yaml:1"
        );
    }
}

#[test]
fn a_source_file_neither_moves_the_source_nor_unsets_it() {
    let repo = chart("parameters: [{name: kind, value: 'At$ARGOCD_APP_SOURCE_PATH'}]");
    repo.write(
        "root/.argocd-source.yaml",
        "{path: other, helm: {parameters: null}, unheardOf: 1}",
    );
    assert_eq!(
        repo.check(&[]).clean().prerequisites(),
        ["toys.example/Atroot"]
    );
}

#[test]
fn a_hydrator_wins_over_the_source() {
    let hydrator =
        format!("sourceHydrator: {{drySource: {{repoURL: '{URL}', path: dry}}}}\n  project:");
    let repo = platform(&[
        ("root", &[app("gone").replace("project:", &hydrator)]),
        ("dry", &[kite("red")]),
    ]);
    assert_eq!(
        repo.check(&[]).clean().prerequisites(),
        ["toys.example/Kite"]
    );
}

#[test]
fn a_values_glob_must_match_and_a_reference_must_exist() {
    chart("valueFiles: ['gone/*.yaml']")
        .check(&[])
        .has("blocked render-failure");
    chart("valueFiles: ['gone/*.yaml'], ignoreMissingValueFiles: true")
        .check(&[])
        .clean();
    let remote = with_options("chart: toy, helm: {valueFiles: [$values/a.yaml]}");
    remote.wavegraph(&["check"]).exits(1).says("`ref: values`");
}

#[test]
fn a_programs_own_file_fails_every_sync() {
    let with = |text: &str| {
        let repo = with_options("directory: {recurse: true, exclude: 'left/*'}");
        repo.write("root/all.yaml", config_map("plain"))
            .write("root/left/out.yaml", text);
        repo.check(&[]).clean();
        repo.write("root/below/kustomization.yaml", text);
        repo
    };
    let kustomization = "{apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization}";
    for text in [
        kustomization,
        "kind: Kustomization",
        "{apiVersion: builtin, kind: LabelTransformer, metadata: {name: a}}",
        "{apiVersion: skaffold/v4beta1, kind: Config}",
    ] {
        let report = with(text).check(&[]);
        assert_eq!(report.faults(), ["blocked missing-provider root"]);
        assert!(report.prerequisites().is_empty());
    }
    with("resources: [all.yaml]").check(&[]).clean();
    let excluded = settings(
        "resource.exclusions",
        "[{apiGroups: [kustomize.config.k8s.io]}]",
    );
    with(kustomization)
        .write("root/settings.yaml", excluded)
        .check(&[])
        .clean();
}

#[test]
fn a_pattern_past_the_limit_is_a_blind_spot() {
    let pattern = format!("{{{}*.yaml}}", "other.yaml,".repeat(400));
    let directory = with_options(&format!("directory: {{include: '{pattern}'}}"));
    directory.write("root/toy.yaml", kite("red"));
    for repo in [directory, chart(&format!("valueFiles: ['{pattern}']"))] {
        repo.check(&[]).blind_in(&["root"]).clean();
        repo.wavegraph(&["check", "-v"])
            .says("longer than 4096 bytes, the limit");
    }
}
