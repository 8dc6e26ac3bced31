//! Which Argo CD reads an Application, and what each reads.

use wavegraph_testkit::Repo;

use crate::fixtures::*;

fn project(namespace: &str, more: &str) -> String {
    let open = "sourceRepos: ['*'], destinations: [{server: '*', namespace: '*'}], \
        clusterResourceWhitelist: [{group: '*', kind: '*'}]";
    let rest = format!("  namespace: {namespace}\nspec: {{{open}, {more}}}");
    object("argoproj.io/v1alpha1", "AppProject", "team", &rest)
}

fn parameters(data: &str) -> String {
    object(
        "v1",
        "ConfigMap",
        "argocd-cmd-params-cm",
        &format!("  namespace: argocd\ndata: {{{data}}}"),
    )
}

fn operated(namespace: &str, spec: &str) -> String {
    object(
        "argoproj.io/v1beta1",
        "ArgoCD",
        "second",
        &format!("  namespace: {namespace}\nspec: {{{spec}}}"),
    )
}

fn moved(manifest: String, namespace: &str) -> String {
    manifest.replacen("namespace: argocd", &format!("namespace: {namespace}"), 1)
}

fn member(namespace: &str) -> String {
    moved(app("user"), namespace).replace("project: default", "project: team")
}

fn rooted(manifests: &[String]) -> Repo {
    platform(&[("root", manifests), ("user", &[])])
}

fn is_denied(manifests: &[String]) -> bool {
    !rooted(manifests)
        .check(&[])
        .find("blocked project-denied")
        .is_empty()
}

#[test]
fn a_child_elsewhere_needs_both_the_parameter_and_its_project() {
    let denied = |sources: &str, watched: &str| {
        is_denied(&[
            project("argocd", &format!("sourceNamespaces: [{sources}]")),
            parameters(&format!("application.namespaces: '{watched}'")),
            member("shop-apps"),
        ])
    };
    assert!(!denied("shop-apps", "other, shop-apps"));
    assert!(!denied("'shop-*'", "/^shop-.+$/"));
    assert!(!denied("'/^(?!kube).*/'", "${WATCHED}"));
    assert!(denied("", "*"));
    assert!(denied("other", "*"));
    assert!(denied("'*'", "other"));
}

#[test]
fn a_child_without_a_namespace_lies_in_its_parents_destination() {
    let child = member("argocd").replacen("  namespace: argocd\n", "", 1);
    let repo = rooted(&[project("argocd", ""), child]);
    repo.wavegraph(&["check"])
        .exits(1)
        .says("user lies in the namespace `root`")
        .says("metadata.namespace to `argocd`");
    repo.replace("bootstrap.yaml", "namespace: root}", "namespace: argocd}")
        .check(&[])
        .clean();
}

#[test]
fn settings_that_are_not_here_are_assumed_on_record() {
    let repo = rooted(&[moved(app("user"), "shop-apps")]);
    repo.check(&[]).clean();
    repo.wavegraph(&["check", "-v"])
        .says("application.namespaces is taken to list `shop-apps`");
}

#[test]
fn a_flag_or_the_chart_may_name_the_namespace() {
    let invited = project("argocd", "sourceNamespaces: ['*']");
    let controller = workload(
        "StatefulSet",
        "argocd-application-controller",
        "args: [--application-namespaces, shop-apps]",
    );
    assert!(!is_denied(&[
        invited.clone(),
        parameters(""),
        with(controller, "namespace: argocd"),
        member("shop-apps")
    ]));

    let chart = |values: &str| {
        let source = format!(
            "repoURL: 'https://argoproj.github.io/argo-helm', chart: argo-cd, targetRevision: 8.1.1, helm: {{valuesObject: {{{values}}}}}"
        );
        app("argocd").replace(&format!("repoURL: '{URL}', path: argocd"), &source)
    };
    for (values, expected) in [
        ("", true),
        (
            "configs: {params: {application.namespaces: shop-apps}}",
            false,
        ),
        (
            "controller: {extraArgs: ['--application-namespaces=shop-*']}",
            false,
        ),
    ] {
        assert_eq!(
            is_denied(&[invited.clone(), chart(values), member("shop-apps")]),
            expected,
            "{values}"
        );
    }
}

#[test]
fn an_application_set_has_a_parameter_of_its_own() {
    let spec = "  namespace: shop-apps\nspec: {generators: [{list: {elements: []}}], template: {}}";
    let set = object("argoproj.io/v1alpha1", "ApplicationSet", "shops", spec);
    assert!(is_denied(&[
        parameters("application.namespaces: '*'"),
        set.clone()
    ]));
    assert!(!is_denied(&[
        parameters("applicationsetcontroller.namespaces: shop-apps"),
        set
    ]));
}

#[test]
fn argo_cd_may_run_in_any_namespace() {
    let repo = rooted(&[project("delivery", ""), member("delivery")]);
    repo.write("bootstrap.yaml", moved(app("root"), "delivery"));
    assert_eq!(repo.check(&[]).clean().prerequisites(), [""; 0]);

    // A person chooses the namespace of a root that names none.
    let repo = user_and_maker(2, 1, health_check(SOUND));
    repo.replace("bootstrap.yaml", "  namespace: argocd\n", "");
    repo.write(
        "root/all.yaml",
        repo.read("root/all.yaml")
            .replace("namespace: argocd", "namespace: delivery"),
    );
    repo.check(&[]).clean();
}

#[test]
fn a_root_may_lie_in_a_namespace_that_its_project_names() {
    let repo = rooted(&[]);
    repo.write(
        "bootstrap.yaml",
        member("shop-apps") + &project("argocd", "sourceNamespaces: [shop-apps]"),
    );
    assert_eq!(repo.check(&[]).clean().prerequisites(), [""; 0]);
    repo.replace("bootstrap.yaml", "[shop-apps]", "[]")
        .check(&[])
        .has("blocked project-denied user");
}

#[test]
fn each_argo_cd_has_its_own_projects() {
    let closed = project("second", "").replace("sourceRepos: ['*']", "sourceRepos: []");
    let repo = rooted(&[operated("second", ""), closed.clone(), member("argocd")]);
    assert!(
        repo.check(&[])
            .clean()
            .prerequisites()
            .contains(&"AppProject/argocd/team".into())
    );

    assert!(is_denied(&[
        operated("second", ""),
        closed,
        project("argocd", ""),
        member("second")
    ]));
}

/// `middle` and its children belong to an Argo CD in the namespace `second`.
fn nested(first: String, second: String) -> Repo {
    let children = [
        moved(in_wave(app("user"), 2), "second"),
        moved(in_wave(app("maker"), 1), "second"),
    ];
    platform(&[
        ("root", &[first, second, moved(app("middle"), "second")]),
        ("middle", &children),
        ("user", &[kite("red")]),
        ("maker", &[crd()]),
    ])
}

#[test]
fn each_argo_cd_has_its_own_health_checks() {
    nested(health_check(SOUND), operated("second", ""))
        .check(&[])
        .has("race crd-order user");
    nested(String::new(), moved(health_check(SOUND), "second"))
        .check(&[])
        .clean();
    for spec in [
        format!(
            "resourceHealthChecks: [{{group: argoproj.io, kind: Application, check: {SOUND:?}}}]"
        ),
        format!(
            "extraConfig: {{resource.customizations.health.argoproj.io_Application: {SOUND:?}}}"
        ),
    ] {
        nested(String::new(), operated("second", &spec))
            .check(&[])
            .clean();
    }
    user_and_maker(2, 1, moved(health_check(SOUND), "second"))
        .check(&[])
        .has("race crd-order user");
}

#[test]
fn the_operator_names_the_namespaces_to_watch() {
    let denied = |spec| {
        is_denied(&[
            operated("argocd", spec),
            project("argocd", "sourceNamespaces: ['*']"),
            member("shop-apps"),
        ])
    };
    assert!(denied(""));
    assert!(!denied("sourceNamespaces: [shop-apps]"));
}

#[test]
fn the_secrets_of_another_argo_cd_register_nothing() {
    let secret = |name: &str, kind: &str, data: &str| {
        let rest = format!(
            "  namespace: second\n  labels: {{argocd.argoproj.io/secret-type: {kind}}}\nstringData: {{{data}}}"
        );
        in_wave(object("v1", "Secret", name, &rest), 1)
    };
    let secrets = secret(
        "edge",
        "cluster",
        "name: edge, server: 'https://edge.example'",
    ) + &secret(
        "charts",
        "repository",
        "url: 'https://charts.example', password: any",
    );
    let needs = |namespace| {
        let user = moved(app("user"), namespace)
            .replace("name: in-cluster", "name: edge")
            .replace(
                &format!("'{URL}', path: user"),
                "'https://charts.example', chart: shop",
            );
        rooted(&[operated("second", ""), secrets.clone(), user]).check(&[])
    };
    needs("second")
        .has("heals user Secret/second/edge")
        .has("heals user Secret/second/charts");
    assert!(
        needs("argocd")
            .blind_in(&["user"])
            .clean()
            .prerequisites()
            .contains(&"Cluster/edge".into())
    );
}
