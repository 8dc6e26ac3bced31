//! The rarer options of a source, each as the repo server reads it.

use wavegraph_testkit::Repo;

use crate::fixtures::*;

fn with_options(options: &str) -> Repo {
    let repo = platform(&[(
        "root",
        &[app("web").replace("path: web", &format!("path: web, {options}"))],
    )]);
    repo.write("web/Chart.yaml", "name: web\nversion: 1.0.0\n");
    repo
}

/// A chart that renders only if `host` is `web`.
fn chart(options: &str) -> Repo {
    let repo = with_options(options);
    let test = r#"{{ if ne (toString .Values.host) "web" }}{{ fail "wrong host" }}{{ end }}"#;
    repo.add(
        "
        -- web/values-web.yaml --
        other: 1
        ---
        host: web
        -- web/layers/a.yaml --
        host: web
        -- web/layers/base.yaml --
        host: base
        ",
    );
    repo.write("web/host.txt", "web")
        .write("web/templates/all.yaml", test);
    repo
}

#[test]
fn values_come_from_files_globs_and_the_build_environment() {
    chart("helm: {}")
        .check(&[])
        .has("blocked render-failure web");
    for options in [
        "fileParameters: [{name: host, path: host.txt}]",
        "parameters: [{name: host, value: $ARGOCD_APP_NAME}]",
        "valueFiles: ['values-${ARGOCD_APP_NAME}.yaml']",
        "valueFiles: [layers/base.yaml, 'layers/*.yaml']",
    ] {
        let report = chart(&format!("helm: {{{options}}}")).check(&[]);
        assert!(report.clean().blind_spots().is_empty(), "{options}");
    }
}

#[test]
fn what_may_differ_for_argo_cd_is_a_blind_spot() {
    chart("helm: {valueFiles: [old.yaml]}")
        .check(&[])
        .has("blocked render-failure web");
    for options in [
        "targetRevision: v1.0.0, helm: {valueFiles: [old.yaml]}",
        "helm: {kubeVersion: 1.30.0}",
    ] {
        chart(options).check(&[]).blind_in(&["web"]).clean();
    }
    let repo = platform(&[("root", &[app("vendor")])]);
    repo.check(&[]).has("blocked missing-provider vendor");
    repo.write(".gitmodules", "[submodule \"x\"]\n\tpath = vendor\n");
    repo.check(&[]).blind_in(&["vendor"]).clean();
}

#[test]
fn kustomize_options_set_replicas_and_add_a_component_once() {
    let build = |options: &str| {
        let repo = with_options(&format!("kustomize: {{{options}}}"));
        let late = in_wave(config_map("late"), 1);
        repo.write(
            "web/kustomization.yaml",
            "resources: [all.yaml]\ncomponents: [../part]\n",
        )
        .write(
            "web/all.yaml",
            workload("Deployment", "api", &reading("late")) + &late,
        )
        .write(
            "part/kustomization.yaml",
            "kind: Component\nresources: [all.yaml]\n",
        )
        .write("part/all.yaml", config_map("part"));
        repo.check(&[]).faults()
    };
    assert_eq!(build("components: [../part]"), ["blocked object-order web"]);
    assert!(build("replicas: [{name: api, count: '0'}]").is_empty());
}

#[cfg(unix)]
#[test]
fn a_link_that_leads_nowhere_is_passed_over() {
    let repo = platform(&[("root", &[config_map("a")])]);
    std::os::unix::fs::symlink("gone.yaml", repo.path().join("root/old.yaml")).unwrap();
    repo.check(&[]).clean();
}

fn in_project(settings: &str) -> Repo {
    let spec = format!(
        "  namespace: argocd\nspec:\n  destinations: [{{name: '*', namespace: '*'}}]\n  {settings}"
    );
    let web = app("web").replace("project: default", "project: team");
    let project = in_wave(
        object("argoproj.io/v1alpha1", "AppProject", "team", &spec),
        -1,
    );
    platform(&[("root", &[project, web]), ("web", &[config_map("a")])])
}

#[test]
fn a_denied_url_is_compared_with_its_scheme() {
    let faults = |denied| {
        let namespaces = "clusterResourceWhitelist: [{group: '', kind: Namespace}]";
        in_project(&format!("sourceRepos: ['!{denied}', '*']\n  {namespaces}"))
            .check(&[])
            .faults()
    };
    assert_eq!(
        faults("https://git.example/team/*"),
        ["blocked project-denied web"]
    );
    for denied in [
        "http://**",
        "git@git.example:team/*",
        "https://git.example/*",
    ] {
        assert!(faults(denied).is_empty(), "{denied}");
    }
}

#[test]
fn a_project_without_namespaces_cannot_create_one() {
    let needed = |kinds| {
        in_project(&format!(
            "sourceRepos: ['*']\n  clusterResourceWhitelist: [{kinds}]"
        ))
        .check(&[])
        .prerequisites()
    };
    assert_eq!(needed(""), ["Namespace/web"]);
    assert!(needed("{group: '', kind: Namespace}").is_empty());
}

#[test]
fn credentials_for_ssh_do_not_open_https() {
    let faults = |url: &str| {
        let secret = format!(
            "  namespace: argocd\n  labels: {{argocd.argoproj.io/secret-type: repo-creds}}\nstringData: {{url: '{url}', password: x}}"
        );
        let public = app("public").replace(URL, "https://code.example/tool");
        let secret = in_wave(object("v1", "Secret", "creds", &secret), 1);
        platform(&[("root", &[public, secret, health_check(SOUND)])])
            .check(&[])
            .blind_in(&["public"])
            .faults()
    };
    assert_eq!(
        faults("https://code.example"),
        ["blocked object-order public"]
    );
    assert!(faults("git@code.example:").is_empty());
}

#[test]
fn the_default_project_keeps_the_wildcards_that_its_manifest_omits() {
    let faults = |spec: &str| {
        let project = object(
            "argoproj.io/v1alpha1",
            "AppProject",
            "default",
            &format!("  namespace: argocd\nspec: {{{spec}}}"),
        );
        platform(&[("root", &[project])]).check(&[]).faults()
    };
    assert!(faults("description: all").is_empty());
    assert_eq!(faults("sourceRepos: []"), ["blocked project-denied root"]);
}

#[test]
fn objects_without_a_separator_are_not_lost_silently() {
    let repo = platform(&[(
        "root",
        &[config_map("a"), config_map("b").replace("---\n", "")],
    )]);
    repo.wavegraph(&["check", "-v"])
        .success()
        .says("a `---` is missing");
}
