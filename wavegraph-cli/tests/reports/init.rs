//! `wavegraph init`.

use serde_json::json;
use wavegraph_testkit::Repo;

use crate::fixtures::{AWKWARD_NAMES, awkward, late_crd};

fn fleet() -> Repo {
    Repo::txtar(
        r#"
        -- clusters/prod/flux-system/gotk-sync.yaml --
        apiVersion: source.toolkit.fluxcd.io/v1
        kind: GitRepository
        metadata: {name: flux-system, namespace: flux-system}
        spec: {url: "https://git.example/fleet.git"}
        ---
        apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: {name: flux-system, namespace: flux-system}
        spec: {path: ./clusters/prod, sourceRef: {kind: GitRepository, name: flux-system}}
        -- network/main.tf --
        resource "random_id" "suffix" { byte_length = 2 }
        -- clusters/prod/apps.yaml --
        apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: {name: apps, namespace: flux-system}
        spec:
          path: ./apps
          sourceRef: {kind: GitRepository, name: flux-system}
          postBuild: {substituteFrom: [{kind: ConfigMap, name: settings}]}
        ---
        apiVersion: source.toolkit.fluxcd.io/v1
        kind: GitRepository
        metadata: {name: tenants, namespace: flux-system}
        spec: {url: "https://bot:hunter2@git.example/tenants.git"}
        ---
        apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: {name: tenants, namespace: flux-system}
        spec: {path: ./teams, sourceRef: {kind: GitRepository, name: tenants}}
        -- apps/region.yaml --
        apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: {name: region, namespace: flux-system}
        spec: {path: "./regions/${REGION}", sourceRef: {kind: GitRepository, name: flux-system}}
        "#,
    )
}

/// The draft with one commented setting switched on.
fn confirmed(draft: &str, key: &str) -> String {
    let lines = draft
        .lines()
        .skip_while(|line| *line != format!("# {key}:"))
        .take_while(|line| !line.is_empty());
    lines.fold("version: 1\n".to_owned(), |config, line| {
        config + &line[2..] + "\n"
    })
}

#[test]
fn the_draft_lists_what_is_open() {
    fleet()
        .wavegraph(&["init"])
        .success()
        .says("#   - path: clusters/prod\n#   - path: network\n")
        .says("#   \"https://git.example/tenants.git\": ../tenants\n")
        .says("#   REGION: \"\"\n")
        .says("#   - ConfigMap/flux-system/settings  # clusters/prod/apps.yaml:7\n")
        .never_says("hunter2");
}

#[test]
fn neither_the_draft_nor_its_roots_change_a_result() {
    for repo in [fleet(), late_crd()] {
        let report = || repo.wavegraph(&["check", "--format", "json"]).stdout;
        let before = report();
        repo.wavegraph(&["init", "--write"]).success();
        assert_eq!(report(), before);
        let with_roots = confirmed(&repo.read("wavegraph.yaml"), "roots");
        assert!(with_roots.contains("- path: "));
        repo.write("wavegraph.yaml", with_roots);
        assert_eq!(report(), before);
    }
}

#[test]
fn nothing_is_written_unasked_or_over_a_config() {
    let repo = fleet();
    let before = repo.snapshot();
    repo.wavegraph(&["init"]).success();
    assert_eq!(repo.snapshot(), before);
    repo.write("wavegraph.yaml", "version: 1\n")
        .wavegraph(&["init", "--write"])
        .exits(2)
        .says("exists already");
    assert_eq!(repo.read("wavegraph.yaml"), "version: 1\n");
}

#[test]
fn a_named_root_is_a_setting() {
    fleet()
        .wavegraph(&["init", "--root", "./clusters/prod"])
        .says("\nroots:\n  - path: clusters/prod\n");
}

#[test]
fn awkward_prerequisites_are_read_back_as_they_were() {
    let repo = awkward();
    let draft = repo
        .replace(
            "wavegraph.yaml",
            "\"complete\": true",
            "\"complete\": false",
        )
        .wavegraph(&["init"]);
    assert_eq!(draft.yaml_documents(), [json!({"version": 1})]);
    let config: serde_json::Value =
        serde_yaml::from_str(&confirmed(&draft.stdout, "present")).unwrap();
    let mut expected = AWKWARD_NAMES.map(|name| format!("Secret/a/{name}"));
    expected.sort();
    assert_eq!(config["present"], json!(expected));
}
