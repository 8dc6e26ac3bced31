//! ApplicationSets.

mod failures;

use wavegraph_testkit::Repo;

use crate::fixtures::*;

/// A set whose Applications are called `name` and apply `path`; `more` holds further lines of its spec.
fn set(generators: &str, name: &str, path: &str, more: &str) -> String {
    let spec = format!(
        "spec:
  generators: [{generators}]
  template:
    metadata: {{name: '{name}', labels: {{part: '{name}'}}}}
    spec:
      source: {{repoURL: '{URL}', path: '{path}'}}
      destination: {{name: in-cluster, namespace: default}}
      syncPolicy: {{automated: {{}}}}
  {more}"
    );
    object("argoproj.io/v1alpha1", "ApplicationSet", "set", &spec)
}

fn repository(set: String) -> Repo {
    let repo = platform(&[
        ("root", &[set]),
        ("apps/user", &[kite("red")]),
        ("apps/maker", &[crd()]),
        ("apps/.draft", &[]),
    ]);
    repo.write("sites/east/site.json", r#"{"site": {"code": "e1"}}"#)
        .write("sites/far/west/site.json", r#"[{"site": {"code": "w1"}}]"#);
    repo
}

fn generated(repo: &Repo) -> Vec<String> {
    repo.check(&[])
        .phases()
        .into_iter()
        .filter(|name| name != "root" && name != "set")
        .collect()
}

fn git(selection: &str) -> String {
    format!("{{git: {{repoURL: '{URL}', {selection}}}}}")
}

#[test]
fn directories_stay_within_one_level_and_exclusions_win() {
    let all = git("directories: [{path: 'apps/*'}]");
    assert_eq!(
        generated(&repository(set(
            &all,
            "{{path[0]}}-{{ path.basename }}",
            "{{path}}",
            ""
        ))),
        ["apps-maker", "apps-user"]
    );
    let some = git("directories: [{path: 'apps/u*', exclude: true}, {path: 'apps/*'}]");
    assert_eq!(
        generated(&repository(set(
            &some,
            "{{.path.basename | trimSuffix \"r\"}}",
            "{{.path.path}}",
            "goTemplate: true"
        ))),
        ["make"]
    );
}

#[test]
fn a_pattern_past_the_limit_is_a_blind_spot() {
    let long = git(&format!(
        "files: [{{path: 'sites/{}.json'}}]",
        "?*".repeat(2100)
    ));
    repository(set(&long, "{{site.code}}", "apps/maker", ""))
        .wavegraph(&["check", "-v"])
        .success()
        .says("longer than 4096 bytes, the limit");
}

#[test]
fn file_globs_cross_directories_and_a_list_gives_one_for_each_item() {
    let files = git("files: [{path: 'sites/*.json'}]");
    assert_eq!(
        generated(&repository(set(
            &files,
            "{{site.code}}-{{path.basename}}",
            "apps/maker",
            ""
        ))),
        ["e1-east", "w1-west"]
    );
}

#[test]
fn a_matrix_feeds_its_second_generator_and_a_selector_filters() {
    let second = git("directories: [{path: '{{.top}}/*'}]");
    let matrix = format!(
        "{{matrix: {{generators: [{{list: {{elements: [{{top: apps}}]}}}}, {second}]}}, selector: {{matchLabels: {{path.basename: maker}}}}}}"
    );
    assert_eq!(
        generated(&repository(set(
            &matrix,
            "{{.top}}-{{.path.basename}}",
            "{{.path.path}}",
            "goTemplate: true"
        ))),
        ["apps-maker"]
    );
}

#[test]
fn a_merge_overrides_by_key_and_a_selector_drops_the_implicit_cluster() {
    let merge = "{merge: {mergeKeys: [server], generators: [{clusters: {values: {size: small}}}, {clusters: {selector: {matchLabels: {tier: prod}}, values: {size: large}}}]}}";
    let repo = repository(set(merge, "{{name}}-{{values.size}}", "apps/maker", ""));
    repo.write(
        "wavegraph.yaml",
        "{version: 1, clusters: [{name: edge, server: 'https://edge.example', labels: {tier: prod}}]}",
    );
    assert_eq!(generated(&repo), ["edge-large", "in-cluster-small"]);
}

#[test]
fn a_template_patch_applies() {
    let patch = "goTemplate: true\n  templatePatch: 'spec: {source: {path: apps/{{ .name }}}}'";
    repository(set(
        "{list: {elements: [{name: maker}]}}",
        "{{.name}}",
        "nowhere",
        patch,
    ))
    .check(&[])
    .clean();
}

#[test]
fn rolling_sync_orders_only_when_it_is_switched_on() {
    let step =
        |part| format!("{{matchExpressions: [{{key: part, operator: In, values: [{part}]}}]}}");
    let rolling = |first, then| {
        let strategy = format!(
            "strategy: {{type: RollingSync, rollingSync: {{steps: [{}, {}]}}}}",
            step(first),
            step(then)
        );
        let all = git("directories: [{path: 'apps/*'}]");
        let set = set(&all, "{{path.basename}}", "{{path}}", &strategy);
        let repo = repository(with(set, "namespace: argocd"));
        let switch = "data: {applicationsetcontroller.enable.progressive.syncs: 'true'}";
        repo.write(
            "root/parameters.yaml",
            with(config_map("argocd-cmd-params-cm"), "namespace: argocd") + switch,
        );
        repo
    };
    assert!(rolling("maker", "user").check(&[]).faults().is_empty());
    assert_eq!(
        rolling("user", "maker").check(&[]).faults(),
        ["blocked crd-order user"]
    );
    rolling("maker", "other").check(&[]).has("manual user");

    let repo = rolling("maker", "user");
    repo.remove("root/parameters.yaml");
    repo.check(&[])
        .has("race crd-order user")
        .has("inert-order set");
}

#[test]
fn live_data_is_a_blind_spot_and_a_bad_template_is_a_fault() {
    repository(set("{pullRequest: {}}", "x", "x", ""))
        .check(&[])
        .blind_in(&["set"])
        .clean();
    let strict = "goTemplate: true\n  goTemplateOptions: [missingkey=error]";
    repository(set(
        "{list: {elements: [{a: b}]}}",
        "{{.name}}",
        "x",
        strict,
    ))
    .check(&[])
    .has("blocked render-failure set");
}

#[test]
fn a_vast_matrix_is_refused_by_name() {
    let list = format!("{{list: {{elements: [{}]}}}}", vec!["{}"; 250].join(","));
    let repo = repository(set(
        &format!("{{matrix: {{generators: [{list}, {list}]}}}}"),
        "x",
        "x",
        "",
    ));
    repo.wavegraph(&["check", "-v"])
        .success()
        .says("the limit of 50000 Applications");
}

#[test]
fn generators_that_pass_the_limit_together_make_nothing() {
    let list = format!("{{list: {{elements: [{}]}}}}", vec!["{}"; 160].join(","));
    let matrix = format!("{{matrix: {{generators: [{list}, {list}]}}}}");
    let repo = repository(set(&format!("{matrix}, {matrix}"), "x", "x", ""));
    repo.wavegraph(&["check", "-v"])
        .success()
        .says("more than 50000 phases, the limit");
}

const STRICT: &str = "goTemplate: true\n  goTemplateOptions: [missingkey=error]";

#[test]
fn templates_treat_labels_and_slugs_as_argo_cd_does() {
    let name = r#"a{{ index .metadata.labels "variant" | lower }}-{{ slugify "b_c" }}"#;
    assert!(
        repository(set("{clusters: {}}", name, "apps/maker", STRICT))
            .check(&[])
            .clean()
            .phases()
            .contains(&"a-b-c".into())
    );
}

#[test]
fn a_parameter_that_may_be_set_elsewhere_is_no_fault() {
    let merge =
        "{merge: {mergeKeys: [a], generators: [{list: {elements: [{a: b}]}}, {plugin: {}}]}}";
    for generator in [merge, "{clusters: {}}"] {
        let report = repository(set(
            generator,
            "{{.metadata.annotations.team}}",
            "x",
            STRICT,
        ))
        .check(&[]);
        report.blind_in(&["set"]).clean();
    }
}

#[test]
fn file_globs_are_pathspecs_until_the_new_ones_are_switched_on() {
    let generated = |pattern: &str, is_new: bool| {
        let generator = format!("{{git: {{repoURL: '{URL}', files: [{{path: '{pattern}'}}]}}}}");
        let repo = repository(set(&generator, "{{site.code}}", "apps/maker", ""));
        repo.write(
            "argocd.yaml",
            format!("applicationsetcontroller.enable.new.git.file.globbing: {is_new}\n"),
        );
        repo.check(&[])
            .phases()
            .into_iter()
            .filter(|name| name.ends_with('1'))
            .count()
    };
    assert_eq!(
        [false, true].map(|is_new| generated("sites/*/site.json", is_new)),
        [2, 1]
    );
    assert_eq!(
        [false, true].map(|is_new| generated("sites/east/**/site.json", is_new)),
        [0, 1]
    );
}
