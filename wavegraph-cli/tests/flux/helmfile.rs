//! helmfiles, alone and before Flux.

mod commands;
mod ids;
mod loading;

use wavegraph_testkit::Repo;

use crate::fixture::*;

const TWO_RELEASES: &str = "releases:
  - {name: toys, namespace: toys, chart: ./charts/toys}
  - {name: shelf, namespace: shop, chart: ./charts/shelf, NEEDS}
";

fn alone(file: &str, text: &str) -> Repo {
    let repo = Repo::new([(file, text)]);
    repo.chart("toys", &[widget_crd()])
        .chart("shelf", &[widget("a")]);
    repo
}

#[test]
fn releases_run_together_unless_one_needs_another() {
    let faults = |needs| {
        alone("helmfile.yaml", &TWO_RELEASES.replace("NEEDS", needs))
            .check(&[])
            .faults()
    };
    assert_eq!(faults("wait: true"), ["race crd-order shelf"]);
    assert!(faults("needs: [toys/toys]").is_empty());
    assert!(
        faults("needs: [toys/toys, games]").contains(&"blocked missing-provider shelf".to_owned())
    );
    assert!(faults("installed: false").is_empty());
}

#[test]
fn templates_see_environments_bases_and_the_release() {
    let repo = Repo::txtar(
        r#"
        -- helmfile.yaml.gotmpl --
        environments:
          default:
            values: [{apps: [one, two], site: shop}]
        ---
        bases: [base.yaml]
        releases:
        {{- range .Values.apps }}
          - name: {{ . }}
            inherit: [{template: app}]
        {{- end }}
        -- base.yaml --
        templates:
          app:
            chart: ./charts/app
            values: [values.yaml.gotmpl]
        -- values.yaml.gotmpl --
        place: {{ .Values.site }}-{{ .Release.Name }}-{{ readFile "zone.txt" | trim }}-{{ .Values | get "tier" "web" }}
        -- zone.txt --
        east
        "#,
    );
    let report = repo
        .chart("app", &[config_map("{{ .Values.place }}/a", "")])
        .check(&[]);
    assert_eq!(
        report.prerequisites(),
        ["Namespace/shop-one-east-web", "Namespace/shop-two-east-web"]
    );
}

#[test]
fn a_template_never_runs_a_program_or_leaves_the_repository() {
    for call in [
        r#"exec "touch" (list "ran")"#,
        r#"readFile "../../outside.yaml""#,
    ] {
        let repo = alone(
            "helmfile.yaml.gotmpl",
            &format!("releases:\n{{{{ {call} }}}}\n"),
        );
        let before = repo.snapshot();
        assert_eq!(repo.check(&[]).blind_spots(), ["helmfile.yaml.gotmpl"]);
        assert_eq!(repo.snapshot(), before);
    }
}

#[test]
fn flux_adopts_what_a_helmfile_installed_first() {
    let only_crds = "helmDefaults: {args: [--include-crds]}\nreleases: [{name: early, chart: ../../charts/toys}]\n";
    let engine = "releases: [{name: flux, chart: oci://registry.example/charts/flux-operator}]\n";
    let whole = "releases: [{name: toys, namespace: flux-system, chart: ../../charts/toys}]\n";
    for files in [
        vec![("crds", only_crds), ("apps", engine)],
        vec![("apps", whole)],
    ] {
        let repo = cluster(&[kustomization("all", "")]);
        repo.app("all", &[widget("top"), release("toys", "")])
            .chart("toys", &[widget_crd()]);
        for (name, text) in files {
            repo.write(format!("setup/helmfile/{name}.yaml"), text);
        }
        assert!(repo.check(&[]).faults().is_empty());
        assert!(repo.check(&["--root", "clusters/home"]).faults().is_empty());
    }
}

#[test]
fn a_hook_that_applies_a_file_provides_its_objects() {
    let hook = "hooks: [{events: [presync], command: kubectl, args: [apply, -f, crd.yaml]}]";
    let repo = alone(
        "helmfile.yaml",
        &format!("releases:\n  - {{name: shelf, chart: ./charts/shelf, {hook}}}\n"),
    );
    let report = repo.write("crd.yaml", widget_crd()).check(&[]);
    assert!(report.faults().is_empty() && report.prerequisites().is_empty());
}

#[test]
fn a_template_that_inherits_itself_stops_at_the_limit() {
    let inherit = "inherit: [{template: a}, {template: a}]";
    let file = format!(
        "templates: {{a: {{{inherit}}}}}\nreleases: [{{name: toys, chart: charts/toys, {inherit}}}]\n"
    );
    alone("helmfile.yaml", &file)
        .wavegraph(&["check", "-v"])
        .says("more than 100 templates, the limit");
}

#[test]
fn each_group_finishes_before_the_next_starts() {
    let faults = |toys: &str, shelf: &str| {
        let file = format!(
            "releases:\n- {{name: db, chart: charts/db}}\n- {{name: toys, chart: charts/toys, needs: [{toys}]}}\n\
             - {{name: shelf, chart: charts/shelf, needs: [{shelf}]}}\n"
        );
        alone("helmfile.yaml", &file)
            .chart("db", &[])
            .check(&[])
            .faults()
    };
    assert!(faults("", "db").is_empty());
    assert_eq!(faults("db", "db"), ["race crd-order shelf"]);
    assert_eq!(faults("db", ""), ["blocked crd-order shelf"]);
}

#[test]
fn conditions_and_hooks_are_read_in_each_spelling() {
    for (top, more) in [
        ("", "condition: 'false'"),
        ("values: [{shelf: {size: 1}}]\n", "condition: shelf.enabled"),
        (
            "",
            "hooks: [{events: [presync], kubectlApply: {filename: crd.yaml}}]",
        ),
        (
            "hooks: [{events: [prepare], command: kubectl, args: [apply, -f, crd.yaml]}]\n",
            "wait: true",
        ),
    ] {
        let repo = alone(
            "helmfile.yaml",
            &(top.to_owned() + &TWO_RELEASES.replace("NEEDS", more)),
        );
        assert!(
            repo.write("crd.yaml", widget_crd())
                .check(&[])
                .faults()
                .is_empty(),
            "{top}{more}"
        );
    }
}

#[test]
fn set_comes_last_and_reaches_into_lists() {
    let file = "namespace: shop
releases:
  - name: toys
    chart: charts/toys
    values: [{l: [{name: a}]}]
    set: [{name: 'l[0].v', value: b}, {name: m, values: [c, d]}]
    setTemplate: [{name: 'l[0].v', value: lost}]
";
    let shown =
        "{{ fail (printf \"%s %s %s\" .Release.Namespace (toJson .Values.l) (toJson .Values.m)) }}";
    let repo = alone("helmfile.yaml", file);
    repo.chart("toys", &[shown.into()])
        .wavegraph(&["check"])
        .says(r#"shop [{"name":"a","v":"b"}] ["c","d"]"#);
}

#[test]
fn a_helmfile_that_cannot_be_rendered_may_install_the_releases_that_it_names() {
    let repo = cluster(&[kustomization("all", "")]);
    repo.app("all", &[release("toys", ""), widget("a")])
        .chart("toys", &[widget_crd()]);
    repo.check(&[]).has("blocked crd-order all");
    repo.write(
        "bootstrap/helmfile.yaml.gotmpl",
        "releases:\n  - name: toys\n    chart: {{ exec \"pick\" list }}\n",
    );
    repo.check(&[])
        .blind_in(&["bootstrap/helmfile.yaml.gotmpl"])
        .clean();
}
