//! `self-hosted-source`, which a runbook puts first.

use wavegraph_testkit::Repo;

use crate::fixtures::*;

const INGRESS: &str = "{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: git}, spec: {rules: [{host: git.example}]}}";

fn reading_from(url: &str, server: &str) -> Repo {
    let root = application("root", "apps", "automated: {}")
        + &application("forge", "forge", "automated: {}");
    let root = root.replace("https://git.example/infra", url);
    Repo::new([
        ("root.yaml", root.as_str()),
        ("apps/a.yaml", SETTINGS),
        ("forge/server.yaml", server),
    ])
}

#[test]
fn a_server_in_the_same_cluster_is_fragile() {
    let service = "{apiVersion: v1, kind: Service, metadata: {name: git}}";
    for (url, server) in [
        ("git@git.example:infra.git", INGRESS),
        ("http://git.default.svc.cluster.local:3000/infra", service),
        ("http://git.default:3000/infra", service),
        ("http://forge-http.default:3000/infra", SETTINGS),
    ] {
        let repo = reading_from(url, server);
        let finding = repo.check(&[]).only("fragile self-hosted-source root");
        assert_eq!(
            (finding.location().as_str(), finding.providers),
            ("root.yaml:7", vec!["forge".into()]),
            "{url}"
        );
        assert_in_order(
            &page(&repo, &[]),
            &["## Read this first", "Fragile: root reads from"],
        );
    }
}

#[test]
fn a_server_elsewhere_is_no_finding() {
    let alias =
        "{apiVersion: v1, kind: Service, metadata: {name: git}, spec: {type: ExternalName}}";
    for (url, server) in [
        ("https://code.git.example/infra", INGRESS),
        ("http://git.default/infra", alias),
        ("https://forge.example/infra", SETTINGS),
    ] {
        reading_from(url, server)
            .check(&[])
            .lacks("self-hosted-source");
    }
}

#[test]
fn an_unread_chart_serves_the_host_of_its_ingress_but_not_of_a_server_that_it_uses() {
    for (values, findings) in [
        ("{ingress: {hosts: [{host: git.example}]}}", 1),
        ("{ingress: {enabled: false, hosts: [git.example]}}", 0),
        ("{remote: {host: git.example}}", 0),
    ] {
        let repo = flux(&format!(
            "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {{name: forge, namespace: flux-system}}\n\
             spec: {{chartRef: {{kind: OCIRepository, name: forge}}, values: {values}}}\n"
        ));
        assert_eq!(
            repo.check(&[]).find("self-hosted-source").len(),
            findings,
            "{values}"
        );
    }
}
