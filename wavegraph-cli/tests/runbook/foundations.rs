//! A teardown keeps what its deletions run on, whatever that is called.

use wavegraph_testkit::Repo;

use crate::fixtures::*;

const AGENT: &str = "---\n{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: agent, namespace: wires}, \
                     spec: {template: {spec: {containers: [{image: 'mirror.example/calico/node:v3'}]}}}}\n";

/// Argo CD runs `web`, and `plumbing` from this source.
fn beside_web(source: &str) -> Repo {
    let plumbing = application("plumbing", "plumbing", "automated: {}").replace(
        "repoURL: 'https://git.example/infra', path: plumbing",
        source,
    );
    Repo::new([
        ("root.yaml", application("root", "apps", "automated: {}")),
        (
            "apps/all.yaml",
            plumbing + &application("web", "web", "automated: {}"),
        ),
        ("web/settings.yaml", SETTINGS.into()),
    ])
}

#[test]
fn the_network_plugin_is_known_by_its_chart_url_image_or_kind() {
    for chart in ["cilium", "tigera-operator"] {
        let repo = beside_web(&format!(
            "repoURL: 'https://charts.example', chart: {chart}"
        ));
        assert_eq!(deleted(&repo), ["web"], "{chart}");
    }
    for (file, text) in [
        ("agent.yaml", AGENT),
        (
            "all.yaml",
            "{apiVersion: operator.tigera.io/v1, kind: Installation, metadata: {name: default}}",
        ),
        (
            "kustomization.yaml",
            "helmCharts: [{name: flannel, repo: 'https://charts.example'}]",
        ),
        (
            "kustomization.yaml",
            "resources: ['https://files.example/flannel-io/kube-flannel.yml']",
        ),
    ] {
        let repo = beside_web("repoURL: 'https://git.example/infra', path: plumbing");
        repo.write(format!("plumbing/{file}"), text);
        assert_eq!(deleted(&repo), ["web"], "{text}");
    }
}

#[test]
fn a_name_alone_keeps_nothing() {
    let repo = flux(&kustomization("cilium", "prune: true"));
    repo.write("cilium/settings.yaml", SETTINGS);
    assert_eq!(deleted(&repo), ["cilium"]);
}

#[test]
fn what_is_unread_where_foundations_live_is_kept() {
    let repo = beside_web("repoURL: 'https://git.example/infra', path: web, plugin: {name: own}");
    assert_eq!(deleted(&repo), ["plumbing", "root", "web"]);
    let apps =
        repo.read("apps/all.yaml")
            .replacen("namespace: default", "namespace: kube-system", 1);
    assert_eq!(deleted(repo.write("apps/all.yaml", apps)), ["web"]);
}

#[test]
fn the_phase_that_holds_its_namespace_is_kept_and_says_what_it_leaves() {
    let repo = flux(
        &["spaces", "plumbing", "web"]
            .map(|name| kustomization(name, "prune: true"))
            .concat(),
    );
    let namespace = "---\n{apiVersion: v1, kind: Namespace, metadata: {name: wires}}\n";
    repo.write("plumbing/agent.yaml", AGENT)
        .write("web/settings.yaml", SETTINGS);
    repo.write("spaces/all.yaml", claim("uploads", "", "") + namespace);
    assert_eq!(deleted(&repo), ["web"]);
    assert_eq!(said(&repo, "destroys"), "");
    assert!(said(&repo, "orphans").contains("`PersistentVolumeClaim/uploads`"));
}

#[test]
fn the_phase_that_holds_argo_cds_namespace_is_kept() {
    let repo = beside_web("repoURL: 'https://git.example/infra', path: plumbing");
    repo.write(
        "plumbing/all.yaml",
        "{apiVersion: v1, kind: Namespace, metadata: {name: argocd}}",
    );
    assert_eq!(deleted(&repo), ["web"]);
}
