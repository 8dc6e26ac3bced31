//! Engine charts, removed API versions, and what a recovery needs.

use super::*;

fn object(api_version: &str, kind: &str, spec: &str) -> Object {
    Object::new(node(&format!(
        "{{apiVersion: {api_version}, kind: {kind}, metadata: {{name: it}}, spec: {spec}}}"
    )))
}

#[test]
fn every_engine_chart_names_an_engine() {
    assert_eq!(engine_charts()["argocd-apps"], "argocd");
    for engine in engine_charts().values() {
        assert!(matches!(engine.as_str(), "argocd" | "flux"), "{engine}");
    }
}

#[test]
fn a_removed_api_version_is_known_with_its_release() {
    let old = object("helm.toolkit.fluxcd.io/v2beta2", "HelmRelease", "{}");
    let current = object("helm.toolkit.fluxcd.io/v2", "HelmRelease", "{}");
    assert_eq!(removed_from_flux(&old), Version::exact("2.8.0"));
    assert_eq!(removed_from_flux(&current), None);
}

#[test]
fn a_users_entry_for_a_kind_leaves_its_secret_source() {
    let mut catalog = Catalog::built_in();
    let own = "{version: 1, kinds: [{group: external-secrets.io, kinds: [ExternalSecret]}]}";
    catalog.extend("own.yaml", own).unwrap();
    let spec = "{secretStoreRef: {name: vault}, dataFrom: [{extract: {key: all}}], data: [{remoteRef: {key: one}}]}";
    let secret = object("external-secrets.io/v1", "ExternalSecret", spec);
    let source = catalog.secret_source(&secret).unwrap();
    assert_eq!(source.store, "vault");
    assert_eq!(source.keys, ["one", "all"]);
}

#[test]
fn users_cannot_add_removed_api_versions() {
    let own = "{version: 1, removedApis: [{sinceFlux: 3.1.0, apiVersions: [example.com/v1]}]}";
    let error = Catalog::built_in().extend("own.yaml", own).unwrap_err();
    assert!(error.to_string().contains("`removedApis`"), "{error}");
}

#[test]
fn users_add_secret_sources_and_node_directories() {
    let own = "
        version: 1
        recovery:
          secrets: [{kinds: [example.com/Locked*], requires: The key of the safe}]
          nodeDirectories: [machines]";
    let mut catalog = Catalog::built_in();
    catalog.extend("own.yaml", own).unwrap();
    let locked = object("example.com/v1", "LockedSecret", "{}");
    let source = catalog.secret_source(&locked).unwrap();
    assert_eq!(source.requires, Some("The key of the safe"));
    let directories: Vec<_> = catalog.node_directories().take(2).collect();
    assert_eq!(directories, ["machines", "talos"]);
}
