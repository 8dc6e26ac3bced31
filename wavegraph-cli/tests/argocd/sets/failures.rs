//! What loses a whole ApplicationSet, what loses one Application, and what only looks as if it did.

use super::*;

const GO: &str = "goTemplate: true";

fn list(elements: &str) -> String {
    format!("{{list: {{elements: [{elements}]}}}}")
}

fn matrix(generators: &[&str]) -> String {
    format!("{{matrix: {{generators: [{}]}}}}", generators.join(", "))
}

fn merge(keys: &str, generators: &[&str]) -> String {
    format!(
        "{{merge: {{mergeKeys: [{keys}], generators: [{}]}}}}",
        generators.join(", ")
    )
}

/// A set in which a sound generator, for the Application `fine`, comes before `generator`.
fn beside_a_sound_one(generator: &str, more: &str) -> Repo {
    let name = if more.contains(GO) {
        "{{.id}}"
    } else {
        "{{id}}"
    };
    let generators = format!("{}, {generator}", list("{id: fine}"));
    repository(set(&generators, name, "apps/maker", more))
}

/// The set has one finding, which says `reason`, and creates only these Applications.
#[track_caller]
fn fails(repo: &Repo, reason: &str, created: &[&str]) {
    repo.wavegraph(&["check"]).exits(1).says(reason);
    assert_eq!(repo.check(&[]).faults(), ["blocked render-failure set"]);
    assert_eq!(generated(repo), created);
}

#[track_caller]
fn creates(repo: &Repo, created: &[&str]) {
    repo.check(&[]).lacks("render-failure");
    assert_eq!(generated(repo), created);
}

#[test]
fn without_go_templates_a_list_takes_only_strings() {
    for value in ["2", "true", "no", "null", "{a: b}", "[a]"] {
        let generator = list(&format!("{{id: one, size: {value}}}"));
        fails(&beside_a_sound_one(&generator, ""), "`size` is none", &[]);
        creates(&beside_a_sound_one(&generator, GO), &["fine", "one"]);
    }
    fails(
        &beside_a_sound_one(&list("{id: one, values: {size: 2}}"), ""),
        "`size`",
        &[],
    );
    fails(
        &beside_a_sound_one(&list("{id: one, values: text}"), ""),
        "`values`",
        &[],
    );
    fails(
        &beside_a_sound_one(&list("one"), GO),
        "must be a mapping",
        &[],
    );
    creates(
        &beside_a_sound_one(&list("{id: one, size: '2', values: {a: b}}"), ""),
        &["fine", "one"],
    );
}

#[test]
fn kustomize_quotes_a_plain_no() {
    let repo = beside_a_sound_one(&list("{id: one, country: no}"), "");
    repo.write("root/kustomization.yaml", "resources: [all.yaml]");
    creates(&repo, &["fine", "one"]);
}

#[test]
fn elements_in_text_may_be_of_any_type_but_must_be_a_list() {
    let with = |text| beside_a_sound_one(&format!("{{list: {{elementsYaml: '{text}'}}}}"), "");
    creates(&with("[{id: one, size: 2}]"), &["fine", "one"]);
    fails(&with("id: one"), "a list of mappings", &[]);
    fails(&with("[{id"), "invalid YAML", &[]);
}

#[test]
fn without_go_templates_the_sides_of_a_matrix_must_agree() {
    let (one, two) = (list("{id: one}"), list("{id: two}"));
    fails(
        &beside_a_sound_one(&matrix(&[&one, &two]), ""),
        "`id` different",
        &[],
    );
    creates(
        &beside_a_sound_one(&matrix(&[&one, &two]), GO),
        &["fine", "one"],
    );
    creates(
        &beside_a_sound_one(&matrix(&[&one, &one]), ""),
        &["fine", "one"],
    );
    let unknown = list("{id: '${ID}'}");
    creates(
        &beside_a_sound_one(&matrix(&[&one, &unknown]), ""),
        &["fine", "one"],
    );

    let of_paths = |prefix| {
        let sites = git(&format!("{prefix} directories: [{{path: sites/east}}]"));
        let both = matrix(&[&sites, &git("directories: [{path: apps/maker}]")]);
        repository(set(&both, "{{path.basename}}", "apps/maker", ""))
    };
    fails(&of_paths(""), "pathParamPrefix", &[]);
    creates(&of_paths("pathParamPrefix: site,"), &["maker"]);
}

#[test]
fn matrices_and_merges_need_the_right_generators() {
    let one = list("{id: one}");
    let pair = matrix(&[&one, &one]);
    let nested = merge("id", &[&one, &pair]);
    for (generator, reason) in [
        (matrix(&[&one]), "exactly two"),
        (matrix(&[&one, &one, &one]), "exactly two"),
        (merge("id", &[&one]), "two generators or more"),
        (merge("", &[&one, &one]), "`mergeKeys`"),
        (matrix(&[&one, &nested]), "only two deep"),
        (matrix(&[&one, "{clusters: null}"]), "names no generator"),
        (matrix(&[&one, "{clusters: {}, list: {}}"]), "more than one"),
        (git("revision: main"), "`directories` or `files`"),
        (
            "{clusters: {values: {size: 2}}}".into(),
            "`size` must be a string",
        ),
    ] {
        fails(&beside_a_sound_one(&generator, ""), reason, &[]);
    }
    creates(&beside_a_sound_one(&nested, ""), &["fine", "one"]);
}

#[test]
fn merge_keys_must_tell_each_generators_results_apart() {
    let twins = list("{id: one, values: {zone: a}}, {id: two, values: {zone: b}}");
    let one = list("{id: one}");
    for generators in [[&*twins, &one], [&one, &twins]] {
        fails(
            &beside_a_sound_one(&merge("tier", &generators), ""),
            "not unique",
            &[],
        );
    }
    let by_zone = merge("values.zone", &[&twins, &one]);
    creates(&beside_a_sound_one(&by_zone, ""), &["fine", "one", "two"]);
    fails(&beside_a_sound_one(&by_zone, GO), "cannot be nested", &[]);
}

#[test]
fn values_deep_in_a_matrix_wait_for_their_own_parameters() {
    let inner = matrix(&["{clusters: {values: {at: '{{.name}}'}}}", &list("{a: b}")]);
    let outer = matrix(&[&list("{id: one}"), &inner]);
    let repo = repository(set(&outer, "{{.id}}-{{.values.at}}", "apps/maker", STRICT));
    creates(&repo, &["one-in-cluster"]);
}

#[test]
fn a_selector_must_be_well_formed() {
    let with = |expression| {
        let generator = format!(
            "{{list: {{elements: [{{id: one}}]}}, selector: {{matchExpressions: [{expression}]}}}}"
        );
        beside_a_sound_one(&generator, "")
    };
    fails(
        &with("{key: id, operator: Equals, values: [one]}"),
        "not an operator",
        &[],
    );
    fails(&with("{key: id, operator: In}"), "needs `values`", &[]);
    fails(
        &with("{key: id, operator: Exists, values: [one]}"),
        "takes no",
        &[],
    );
    fails(
        &with("{key: 'path[0]', operator: Exists}"),
        "`path[0]`",
        &[],
    );
    creates(
        &with("{key: id, operator: NotIn, values: ['a/b']}"),
        &["fine", "one"],
    );
    let clusters = "{clusters: {selector: {matchLabels: {tier: '*'}}}}";
    fails(&beside_a_sound_one(clusters, ""), "no label can hold", &[]);
}

#[test]
fn one_bad_file_loses_the_set() {
    let with = |text| {
        let repo = beside_a_sound_one(&git("files: [{path: 'ids/*'}]"), "");
        repo.write("ids/a.yaml", "id: one")
            .write("ids/b.yaml", text);
        repo
    };
    fails(&with("id: [two"), "invalid YAML", &[]);
    fails(&with("some notes"), "a mapping or a list", &[]);
    fails(&with("[two]"), "a mapping or a list", &[]);
    creates(&with("{id: two, size: 2}"), &["fine", "one", "two"]);
}

#[test]
fn directories_win_over_files() {
    let both = git("directories: [{path: apps/maker}], files: [{path: 'sites/*.json'}]");
    creates(
        &repository(set(&both, "{{path.basename}}", "apps/maker", "")),
        &["maker"],
    );
}

#[test]
fn a_template_that_fails_for_one_loses_all() {
    let named = |name, more| {
        repository(set(
            &list("{id: one, tier: a}, {id: two}"),
            name,
            "apps/maker",
            more,
        ))
    };
    fails(&named("{{.id}}-{{.tier}}", STRICT), "tier", &[]);
    fails(&named("{{id}}", GO), "starts with a dot", &[]);
    fails(&named("{{normalize .id | shout}}", GO), "a function", &[]);
    fails(&named("{{required .id .id}}", GO), "no such function", &[]);
    fails(&named("{{.id", GO), "invalid template", &[]);
    fails(&named("{{id}}-{{tier", ""), "never closed", &[]);
    fails(
        &named(
            "{{.id}}",
            "goTemplate: true\n  goTemplateOptions: [missingKey=error]",
        ),
        "no template option",
        &[],
    );
    fails(
        &repository(set("{clusters: {}}", "{{.nmae}}", "apps/maker", STRICT)),
        "nmae",
        &[],
    );
    let repo = named("{{.id}}", GO);
    repo.replace(
        "root/all.yaml",
        "automated: {}",
        "automated: {prune: '{{.tier}}'}",
    );
    fails(&repo, "`prune` must be true or false", &[]);
}

#[test]
fn a_template_patch_must_decode_as_an_application() {
    let with = |patch| {
        beside_a_sound_one(
            &list("{id: one, wave: 2}"),
            &format!("{GO}\n  templatePatch: '{patch}'"),
        )
    };
    fails(&with("spec: [{{.id}}"), "invalid YAML", &[]);
    fails(&with("{spec: {}}"), "must be JSON", &[]);
    fails(&with("{{.id}}"), "must be a mapping", &[]);
    fails(
        &with("metadata: {annotations: {wave: {{.wave | default 1}} }}"),
        "`wave` must be a string",
        &[],
    );
    for patch in [
        r#"{"spec": {}}"#,
        "{{if false}}spec: 1{{end}}",
        "spec: {unheardOf: 1}",
    ] {
        creates(&with(patch), &["fine", "one"]);
    }
}

#[test]
fn namesakes_are_lost_and_older_releases_keep_the_first() {
    let repo = beside_a_sound_one(&list("{id: one}, {id: one}"), "");
    fails(&repo, "2 Applications called one", &["fine"]);
    repo.write("wavegraph.yaml", "{version: 1, versions: {argocd: '3.1'}}");
    fails(&repo, "only the first", &["fine", "one"]);
}

#[test]
fn an_application_that_cannot_be_created_is_lost_alone() {
    let long = format!("{{id: {}}}", "a".repeat(64));
    for (element, reason) in [
        ("{id: One}", "its name"),
        ("{id: a_b}, {id: c_d}", "its name"),
        ("{id: ''}", "without a name"),
        ("{other: x}", "a parameter that the generator has"),
        (&long, "its label"),
    ] {
        for dialect in ["", GO] {
            fails(
                &beside_a_sound_one(&list(element), dialect),
                reason,
                &["fine"],
            );
        }
    }
    let own = "{list: {elements: [{id: one}], template: {spec: {destination: {server: 'https://kubernetes.default.svc'}}}}}";
    fails(
        &beside_a_sound_one(own, ""),
        "both `name` and `server`",
        &["fine"],
    );
    creates(
        &beside_a_sound_one(&list("{id: 'a-${ID}'}"), ""),
        &["a-${ID}", "fine"],
    );
}

#[test]
fn names_are_not_judged_where_parameters_may_be_missing() {
    let amended = merge("a", &[&list("{a: b}, {a: c}"), "{plugin: {}}"]);
    beside_a_sound_one(&amended, "")
        .check(&[])
        .blind_in(&["set"])
        .lacks("render-failure");
    let by_label = set(
        "{clusters: {}}",
        "{{metadata.labels.site}}",
        "apps/maker",
        "",
    );
    repository(by_label).check(&[]).lacks("render-failure");
}

#[test]
fn an_unknown_generator_is_passed_over_in_silence() {
    for generator in ["{cluster: {}}", "{clusters: null}"] {
        let repo = beside_a_sound_one(generator, "");
        assert_eq!(repo.check(&[]).faults(), ["silent dropped-resource set"]);
        assert_eq!(generated(&repo), ["fine"]);
    }
}

#[test]
fn text_that_multiplies_stops_at_the_limit() {
    let element = format!("{{id: {}}}", "a".repeat(100_000));
    let repo = repository(set(&list(&element), &"{{id}}".repeat(5_000), "x", ""));
    repo.wavegraph(&["check", "-v"])
        .success()
        .says("6000000 values, the limit");
}

#[test]
fn costly_templates_share_a_limit() {
    let elements: String = (0..20).map(|at| format!("{{id: a{at}}},")).collect();
    let name = "{{ .id }}{{ range 8 }}{{ $_ := repeat 30000000 `a` }}{{ end }}";
    repository(set(&list(&elements), name, "x", "goTemplate: true"))
        .wavegraph(&["check", "-v"])
        .success()
        .says("3 times the work that one may, the limit");
}
