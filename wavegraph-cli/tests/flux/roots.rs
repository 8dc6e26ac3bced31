//! Finding each cluster's entry point without a config.

use wavegraph_testkit::Repo;

use crate::fixture::*;

fn with_web(files: &[(&str, String)]) -> Repo {
    let repo = Repo::new(files.iter().cloned());
    repo.app("web", &[namespace("web")]);
    repo
}

#[test]
fn a_root_is_found_however_flux_is_installed() {
    let sync = "sync: {kind: GitRepository, url: 'https://git.example/fleet', path: live}";
    let installers = [
        (
            "live/flux-system/gotk-sync.yaml",
            "# Written at bootstrap.\n".to_owned(),
        ),
        (
            "setup/flux.yaml",
            object(
                "fluxcd.controlplane.io/v1",
                "FluxInstance",
                "flux-system/flux",
                sync,
            ),
        ),
        ("setup/values.yaml", format!("instance:\n  {sync}\n")),
        ("README.md", "Nothing names the path.\n".to_owned()),
    ];
    for installer in installers {
        let report = with_web(&[
            ("live/web.yaml", kustomization("web", "")),
            installer.clone(),
        ])
        .check(&[]);
        assert_eq!(report.phases(), ["flux-system", "web"], "{}", installer.0);
        assert!(
            report.faults().is_empty()
                && report.blind_spots().is_empty()
                && report.prerequisites().is_empty()
        );
    }
}

#[test]
fn an_artifact_may_be_packed_from_a_subdirectory() {
    let values = "instance:\n  sync: {kind: OCIRepository, url: 'oci://registry.example/fleet', path: ./live}\n";
    let web = kustomization("web", "sourceRef: {kind: OCIRepository, name: flux-system}");
    let repo = Repo::new([
        ("k8s/setup/values.yaml", values),
        ("k8s/live/web.yaml", &web),
        ("k8s/apps/web/a.yaml", &widget("a")),
    ]);
    assert_eq!(repo.check(&[]).prerequisites(), ["toys.example/Widget"]);
}

#[test]
fn overlays_of_one_base_are_clusters_of_their_own() {
    let overlay = "resources: [../base]\n".to_owned();
    let repo = with_web(&[
        (
            "clusters/base/kustomization.yaml",
            "resources: [web.yaml]\n".to_owned(),
        ),
        (
            "clusters/base/web.yaml",
            kustomization("web", "dependsOn: [{name: extra}]"),
        ),
        (
            "clusters/east/kustomization.yaml",
            overlay.replace(']', ", extra.yaml]"),
        ),
        (
            "clusters/east/extra.yaml",
            kustomization_of("extra", "./apps/web", ""),
        ),
        ("clusters/west/kustomization.yaml", overlay),
    ]);
    assert_eq!(repo.check(&[]).faults(), ["blocked missing-provider web"]);
    assert!(repo.check(&["--root", "clusters/east"]).faults().is_empty());
}

#[test]
fn a_root_that_depends_on_its_own_content_is_applied_by_hand() {
    let source = "sourceRef: {kind: GitRepository, name: home}";
    let own = kustomization_of(
        "cluster",
        "./flux",
        &format!("{source}\ndependsOn: [{{name: web}}]"),
    );
    let config = git_repository("home", "url: https://git.example/home")
        + &own
        + &kustomization("web", source);
    let report = with_web(&[("flux/config/cluster.yaml", config)]).check(&[]);
    assert_eq!(report.phases(), ["cluster", "flux", "web"]);
    assert!(report.faults().is_empty());
}

#[test]
fn a_directory_that_a_tool_packs_is_the_top_of_its_source() {
    let apps = kustomization_of(
        "apps",
        "./apps",
        "sourceRef: {kind: OCIRepository, name: flux-system}",
    );
    let repo = Repo::new([
        ("k8s/clusters/prod/all.yaml", apps),
        ("k8s/apps/all.yaml", widget("a")),
    ]);
    let report = repo.check(&[]);
    assert!(report.clean().blind_spots().is_empty());
    assert_eq!(report.prerequisites(), ["toys.example/Widget"]);
}

#[test]
fn an_example_of_argo_cd_is_no_root_beside_flux() {
    let repo = cluster(&[]);
    repo.write(
        "docs/application.yaml",
        object(
            "argoproj.io/v1alpha1",
            "Application",
            "shown",
            "project: default",
        ),
    );
    assert_eq!(repo.check(&[]).phases(), ["flux-system"]);
}

#[test]
fn a_root_is_built_with_its_older_patches() {
    let repo = cluster(&[config_map("default/old", "a: b"), widget("top")]);
    let patch = "patchesStrategicMerge: [{apiVersion: toys.example/v1, kind: Widget, metadata: {name: top}, $patch: delete}]";
    assert_eq!(repo.check(&[]).prerequisites(), ["toys.example/Widget"]);
    repo.replace(
        "clusters/home/flux-system/gotk-sync.yaml",
        "prune: true",
        &format!("prune: true\n  {patch}"),
    );
    assert!(repo.check(&[]).clean().prerequisites().is_empty());
}
