//! Entries of `healthChecks` that can never pass, and their near misses.

use wavegraph_testkit::Repo;

use crate::fixture::*;

const COMPLETE: &str = "version: 1\ncomplete: true\n";

/// `web` applies a Deployment, a release, and a kind of the whole cluster.
fn checking(entry: &str) -> Repo {
    let repo = cluster(&[kustomization(
        "web",
        &format!("healthChecks: [{{{entry}}}]"),
    )]);
    let deployment = object("apps/v1", "Deployment", "default/shop", "");
    repo.app("web", &[deployment, release("toys", ""), namespace("yard")])
        .chart("toys", &[object("apps/v1", "StatefulSet", "toys", "")]);
    repo
}

#[test]
fn a_check_that_finds_its_object_is_no_fault() {
    for entry in [
        "kind: Deployment, name: shop, namespace: default",
        "apiVersion: helm.toolkit.fluxcd.io/v1, kind: HelmRelease, name: toys, namespace: flux-system",
        "apiVersion: apps/v1, kind: StatefulSet, name: toys, namespace: flux-system",
        "apiVersion: v1, kind: Namespace, name: yard",
        "apiVersion: v1, kind: Namespace, name: yard, namespace: default",
        "apiVersion: apps/v1, kind: Deployment, name: '${APP}'",
        "apiVersion: apps/v1, kind: Deployment, name: source-controller, namespace: flux-system",
    ] {
        let report = checking(entry).write("wavegraph.yaml", COMPLETE).check(&[]);
        assert!(report.faults().is_empty(), "{entry}");
    }
}

#[test]
fn a_check_needs_the_right_group_and_a_namespace() {
    let release = "kind: HelmRelease, name: toys, namespace: flux-system";
    let set_version = "set `apiVersion: helm.toolkit.fluxcd.io/v2`";
    for (entry, remedy) in [
        (release.to_owned(), set_version),
        (
            format!("apiVersion: kustomize.toolkit.fluxcd.io/v1, {release}"),
            set_version,
        ),
        (
            format!("apiVersion: helm.fluxcd.io/v1, {release}"),
            set_version,
        ),
        (
            "apiVersion: v1, kind: Deployment, name: shop, namespace: default".into(),
            "set `apiVersion: apps/v1`",
        ),
        (
            "apiVersion: extensions/v1beta1, kind: Deployment, name: shop, namespace: default"
                .into(),
            "set `apiVersion: apps/v1`",
        ),
        (
            "kind: deployment, name: shop, namespace: default".into(),
            "correct its `apiVersion` and `kind`",
        ),
        (
            "apiVersion: apps/v1, kind: Deployment, name: shop".into(),
            "set `namespace: default`",
        ),
        (
            "apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, name: toys".into(),
            "set `namespace: flux-system`",
        ),
        (
            "apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, name: toys, namespace: yard"
                .into(),
            "set `namespace: flux-system`",
        ),
    ] {
        let repo = checking(&entry);
        assert_eq!(
            repo.check(&[]).faults(),
            ["blocked missing-provider web"],
            "{entry}"
        );
        repo.wavegraph(&["check", "--format", "json"]).says(remedy);
    }
}

#[test]
fn wait_makes_flux_ignore_the_list() {
    let repo = checking("kind: HelmRelease, name: gone");
    repo.replace(
        "clusters/home/sync.yaml",
        "prune: true",
        "prune: true\n  wait: true",
    )
    .check(&[])
    .clean();
}

#[test]
fn an_object_that_nothing_makes_is_a_prerequisite() {
    let repo = checking("kind: Deployment, name: gone, namespace: default");
    assert_eq!(
        repo.check(&[]).clean().prerequisites(),
        ["Deployment/default/gone"]
    );
    repo.write("wavegraph.yaml", COMPLETE);
    assert_eq!(repo.check(&[]).faults(), ["blocked object-order web"]);
    repo.write(
        "wavegraph.yaml",
        format!("{COMPLETE}present: [Deployment/default/gone]\n"),
    )
    .check(&[])
    .clean();
}

#[test]
fn an_operator_or_unread_content_may_make_the_object() {
    let repo = checking("kind: Deployment, name: made, namespace: default");
    repo.write("wavegraph.yaml", COMPLETE)
        .app("web", &[widget_crd(), widget("top")]);
    repo.check(&[]).clean();
    repo.write(
        "apps/web/kustomization.yaml",
        "resources: [https://files.invalid/all.yaml]\n",
    );
    repo.check(&[]).blind_in(&["web"]).clean();
    repo.wavegraph(&["why", "web"])
        .says("may come from a controller");
}
