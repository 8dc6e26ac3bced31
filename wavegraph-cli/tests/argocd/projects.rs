//! What an AppProject permits, and when it exists.

use crate::fixtures::*;

const ANY_SOURCE: &str = "sourceRepos: ['*']";
const ANY_DESTINATION: &str = "destinations: [{server: '*', namespace: '*'}]";

fn project(spec: &[&str]) -> String {
    object(
        "argoproj.io/v1alpha1",
        "AppProject",
        "team",
        &format!("  namespace: argocd\nspec: {{{}}}", spec.join(", ")),
    )
}

/// It creates no namespace, which most of these projects forbid.
fn member() -> String {
    app("user")
        .replace("project: default", "project: team")
        .replace("CreateNamespace=true", "")
}

fn is_denied(spec: &[&str], manifest: String) -> bool {
    let repo = platform(&[
        ("root", &[in_wave(project(spec), -1), member()]),
        ("user", &[manifest]),
    ]);
    !repo
        .check(&[])
        .find("blocked project-denied user")
        .is_empty()
}

#[test]
fn sources_match_by_glob_and_a_negation_wins() {
    let denies = |sources| is_denied(&[sources, ANY_DESTINATION], config_map("plain"));
    assert!(!denies("sourceRepos: ['https://git.example/team/*']"));
    assert!(!denies(
        "sourceRepos: ['https://git.example/team/infra.git']"
    ));
    assert!(denies("sourceRepos: ['https://git.example/other/*']"));
    assert!(denies("sourceRepos: ['*', '!https://git.example/team/*']"));
}

#[test]
fn a_cluster_matches_by_name_or_by_server() {
    let denies = |destinations| is_denied(&[ANY_SOURCE, destinations], config_map("plain"));
    assert!(!denies(
        "destinations: [{server: 'https://kubernetes.default.svc', namespace: 'us*'}]"
    ));
    assert!(!denies(
        "destinations: [{name: in-cluster, namespace: user}]"
    ));
    assert!(denies("destinations: [{name: edge, namespace: user}]"));
    assert!(denies(
        "destinations: [{server: '*', namespace: '*'}, {server: '*', namespace: '!user'}]"
    ));
}

#[test]
fn an_objects_own_namespace_must_be_permitted_too() {
    assert!(is_denied(
        &[ANY_SOURCE, "destinations: [{server: '*', namespace: user}]"],
        with(config_map("plain"), "namespace: default")
    ));
}

#[test]
fn cluster_scoped_kinds_must_be_listed() {
    assert!(is_denied(&[ANY_SOURCE, ANY_DESTINATION], crd()));
    assert!(!is_denied(
        &[
            ANY_SOURCE,
            ANY_DESTINATION,
            "clusterResourceWhitelist: [{group: '*.k8s.io', kind: '*'}]"
        ],
        crd()
    ));
    assert!(is_denied(
        &[
            ANY_SOURCE,
            ANY_DESTINATION,
            "namespaceResourceBlacklist: [{group: '', kind: ConfigMap}]"
        ],
        config_map("plain")
    ));
}

#[test]
fn a_late_project_heals_unless_its_parent_waits() {
    let repo = platform(&[
        (
            "root",
            &[
                in_wave(project(&[ANY_SOURCE, ANY_DESTINATION]), 1),
                member(),
            ],
        ),
        ("user", &[]),
    ]);
    assert_eq!(repo.check(&[]).faults(), ["heals object-order user"]);
    repo.write("root/settings.yaml", health_check(SOUND));
    assert_eq!(repo.check(&[]).faults(), ["blocked object-order user"]);
}

#[test]
fn a_project_beside_the_root_is_there_from_the_start() {
    let repo = platform(&[("user", &[])]);
    repo.write(
        "bootstrap.yaml",
        member() + &project(&[ANY_SOURCE, ANY_DESTINATION]),
    );
    assert!(repo.check(&[]).clean().prerequisites().is_empty());
}
