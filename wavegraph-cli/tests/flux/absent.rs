//! What unread content hides a missing `dependsOn` target, and what does not.

use crate::fixture::*;

const NEEDS_DB: &str = "dependsOn: [{name: db}]";

/// Whether `web` is blocked on `db`, with `others` beside it.
fn is_missing(others: &[String]) -> bool {
    let repo = cluster(&[kustomization("web", NEEDS_DB), others.concat()]);
    let report = repo.app("web", &[namespace("web")]).check(&[]);
    !report.find("blocked missing-provider web").is_empty()
}

#[test]
fn unread_content_must_be_able_to_create_the_target() {
    for (spec, could_create) in [
        ("", true),
        ("targetNamespace: flux-system\nnameSuffix: b", true),
        ("targetNamespace: default", false),
        ("namePrefix: team-", false),
        ("kubeConfig: {secretRef: {name: far}}", false),
        (NEEDS_DB, false),
        ("dependsOn: [{name: web}]", false),
        ("dependsOn: [{name: another}]", true),
    ] {
        assert_eq!(
            is_missing(&[foreign_kustomization("team", spec)]),
            !could_create,
            "{spec}"
        );
    }
}

#[test]
fn fluxs_own_manifests_hold_no_unit() {
    for (url, is_fluxs) in [
        ("oci://ghcr.io/fluxcd/flux-manifests", true),
        ("oci://mirror.example/cache/flux-operator-manifests", true),
        ("oci://registry.example/team-manifests", false),
    ] {
        let source = object(
            "source.toolkit.fluxcd.io/v1",
            "OCIRepository",
            "flux-system/self",
            &format!("url: {url}"),
        );
        let reader = kustomization_of("self", "./", "sourceRef: {kind: OCIRepository, name: self}");
        assert_eq!(is_missing(&[source, reader]), is_fluxs, "{url}");
    }
}

#[test]
fn an_unknown_name_must_be_able_to_become_the_target() {
    assert!(!is_missing(&[kustomization_of("d${X}", "./apps/web", "")]));
    assert!(is_missing(&[kustomization_of(
        "${X}-cache",
        "./apps/web",
        ""
    )]));
}

#[test]
fn a_remote_resource_hides_no_unit_and_an_unread_file_may() {
    let repo = cluster(&[kustomization("web", NEEDS_DB), kustomization("team", "")]);
    repo.app("web", &[namespace("web")]).write(
        "apps/team/kustomization.yaml",
        "resources: [https://files.invalid/all.yaml]\n",
    );
    repo.check(&[]).has("blocked missing-provider web");
    repo.write("apps/team/kustomization.yaml", "resources: []\n")
        .replace(
            "clusters/home/sync.yaml",
            "path: ./apps/team",
            "path: ./apps/team\n  components: ['${MORE}']",
        );
    repo.check(&[]).blind_in(&["team"]).clean();
}

#[test]
fn releases_and_resource_sets_miss_their_targets_alike() {
    let on_release = "dependsOn: [{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, name: db, namespace: flux-system}]";
    for waiter in [release("toys", NEEDS_DB), resource_set("toys", on_release)] {
        for (parent, is_blocked) in [("wait: true", true), ("", false)] {
            let team = foreign_kustomization("team", "dependsOn: [{name: web}]");
            let repo = cluster(&[kustomization("web", parent), team]);
            repo.app("web", std::slice::from_ref(&waiter))
                .chart("toys", &[namespace("toys")]);
            let found = repo.check(&[]).find("blocked missing-provider toys");
            assert_eq!(!found.is_empty(), is_blocked, "{waiter} {parent}");
        }
    }
}
