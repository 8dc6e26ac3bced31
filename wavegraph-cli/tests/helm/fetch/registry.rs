//! Charts in an OCI registry, by tag and by digest.

use serde_json::json;

use super::*;

/// Pushes the chart `team/web` under the tag 1.0.0, and returns its manifest's digest.
fn push(server: &Server, kind: &str) -> String {
    publish(server, "charts", "1.0.0", kind);
    let store = |directory: &str, media_type: &str, content: Vec<u8>| {
        server.files.write("blob", &content);
        let digest = format!(
            "sha256:{}",
            &server.files.run("sha256sum", &["blob"]).success().stdout[..64]
        );
        server
            .files
            .write(format!("v2/team/web/{directory}/{digest}"), &content);
        json!({"mediaType": media_type, "digest": digest, "size": content.len()})
    };
    let archive = fs::read(server.files.path().join("charts/web-1.0.0.tgz")).unwrap();
    let config = br#"{"name":"web","version":"1.0.0"}"#;
    let manifest = json!({
        "schemaVersion": 2,
        "config": store("blobs", "application/vnd.cncf.helm.config.v1+json", config.into()),
        "layers": [store("blobs", "application/vnd.cncf.helm.chart.content.v1.tar+gzip", archive)],
    });
    server
        .files
        .write("v2/team/web/manifests/1.0.0", manifest.to_string());
    let stored = store("manifests", "", manifest.to_string().into());
    stored["digest"].as_str().unwrap().to_owned()
}

#[test]
fn a_digest_beats_a_tag_that_has_moved() {
    let Some(server) = start() else { return };
    let digest = push(&server, "Pinned");
    push(&server, "Moved");
    let team = format!("{}/team", server.host);
    for (source, kind) in [
        (
            format!("{{repoURL: '{team}', chart: web, targetRevision: 1.0.0}}"),
            "Moved",
        ),
        (
            format!("{{repoURL: '{team}', chart: 'web@{digest}', targetRevision: 1.0.0}}"),
            "Pinned",
        ),
        (
            format!("{{repoURL: '{team}', chart: web, targetRevision: '1.0.0@{digest}'}}"),
            "Pinned",
        ),
        (
            format!("{{repoURL: 'oci://{team}/web', path: ., targetRevision: '{digest}'}}"),
            "Pinned",
        ),
        (
            format!("{{repoURL: 'oci://{team}/web@{digest}', path: .}}"),
            "Pinned",
        ),
    ] {
        let repo = application(&source);
        repo.wavegraph(&["fetch"]).success();
        assert_reads(&repo, kind);
    }
}

#[test]
fn content_that_does_not_have_its_digest_is_not_kept() {
    let Some(server) = start() else { return };
    let digest = push(&server, "Pinned");
    push(&server, "Forged");
    let forged = server.files.read("v2/team/web/manifests/1.0.0");
    server
        .files
        .write(format!("v2/team/web/manifests/{digest}"), forged);
    let repo = application(&format!(
        "{{repoURL: 'oci://{}/team/web@{digest}', path: .}}",
        server.host
    ));
    repo.wavegraph(&["fetch"]).exits(1);
    assert_blind(&repo);
}

#[test]
fn an_index_may_point_into_a_registry() {
    let Some(server) = start() else { return };
    push(&server, "Listed");
    let url = format!("oci://{}/team/web:1.0.0", server.host);
    server.files.write(
        "charts/index.yaml",
        format!("entries: {{web: [{{version: 1.0.0, urls: ['{url}']}}]}}"),
    );
    let repo = application(&chart_source(&server, "charts", "1.x"));
    repo.wavegraph(&["fetch"]).success();
    assert_reads(&repo, "Listed");
}

#[test]
fn flux_and_helmfile_pin_by_digest_too() {
    let Some(server) = start() else { return };
    let digest = push(&server, "Pinned");
    push(&server, "Moved");
    let url = format!("oci://{}/team/web", server.host);
    let flux = |reference: String| {
        let source = format!(
            "apiVersion: source.toolkit.fluxcd.io/v1\nkind: OCIRepository\n\
            metadata: {{name: web, namespace: flux-system}}\nspec: {{url: '{url}', ref: {reference}}}"
        );
        let release = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\n\
            metadata: {name: web, namespace: flux-system}\nspec: {chartRef: {kind: OCIRepository, name: web}}";
        Repo::new([
            ("wavegraph.yaml", "{version: 1, roots: [{path: cluster}]}"),
            ("cluster/source.yaml", &source),
            ("cluster/release.yaml", release),
        ])
    };
    let helmfile = |fields: String| {
        Repo::new([(
            "helmfile.yaml",
            format!("releases: [{{name: web, {fields}}}]"),
        )])
    };
    for repo in [
        flux(format!("{{digest: '{digest}'}}")),
        flux(format!("{{tag: 1.0.0, digest: '{digest}'}}")),
        helmfile(format!("chart: '{url}@{digest}'")),
        helmfile(format!("chart: '{url}@{digest}', version: 1.0.0")),
        helmfile(format!("chart: '{url}:1.0.0@{digest}'")),
        helmfile(format!("chart: '{url}', version: '@{digest}'")),
    ] {
        repo.wavegraph(&["fetch"]).success().says(&digest);
        assert_reads(&repo, "Pinned");
    }
}
