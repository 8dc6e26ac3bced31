//! Directories and files that the user may not read.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;

use wavegraph_testkit::{Output, Repo, Report};

use crate::application;

const NOBODY: u32 = 65534;
const NAMESPACE: &str = "{apiVersion: v1, kind: Namespace, metadata: {name: web}}";

/// Runs `check` while `locked` has no permissions.
fn check_with_locked(repo: &Repo, locked: &str) -> Output {
    let mut command = repo.wavegraph_command();
    // Modes do not bind root, so a test that runs as root has an ordinary user run a copy of the program.
    if repo.path().metadata().unwrap().uid() == 0 {
        repo.run("cp", &[env!("CARGO_BIN_EXE_wavegraph"), "../wavegraph"])
            .success();
        repo.run("chmod", &["-R", "a+rX", ".."]).success();
        command = repo.command(repo.path().join("../wavegraph"));
        command.uid(NOBODY).gid(NOBODY);
    }
    let locked = repo.path().join(locked);
    let usual = locked.metadata().unwrap().permissions();
    fs::set_permissions(&locked, Permissions::from_mode(0o000)).unwrap();
    let output = Output::of(command.args(["check", "--format", "json"]));
    fs::set_permissions(&locked, usual).unwrap();
    output
}

#[track_caller]
fn assert_blind_spot(repo: &Repo, locked: &str) {
    let report = Report::new(&check_with_locked(repo, locked));
    let [phase] = report
        .blind_spots()
        .try_into()
        .expect("one phase has a blind spot");
    let report = report.blind_in(&[&phase]);
    report.clean();
    let blind_spots = report.json["blind_spots"].to_string();
    assert!(
        blind_spots.contains(&format!("{locked} cannot be read")),
        "{blind_spots}"
    );
}

fn argocd() -> Repo {
    let repo = Repo::new([("root.yaml", application("root", "web"))]);
    repo.write("web/namespace.yaml", NAMESPACE);
    repo
}

fn chart() -> Repo {
    let repo = argocd();
    repo.write(
        "web/Chart.yaml",
        "{apiVersion: v2, name: web, version: 1.0.0}",
    );
    repo.write("web/templates/a.yaml", "{{ .Files.Get `namespace.yaml` }}");
    repo
}

#[test]
fn an_applications_directory_is_a_blind_spot() {
    assert_blind_spot(&argocd(), "web");
}

#[test]
fn a_flux_kustomizations_directory_or_one_below_it_is_a_blind_spot() {
    let repo = Repo::txtar(
        "
        -- clusters/a/flux-system/gotk-sync.yaml --
        apiVersion: source.toolkit.fluxcd.io/v1
        kind: GitRepository
        metadata: {name: flux-system, namespace: flux-system}
        spec: {url: 'https://git.example/team/infra.git'}
        ---
        apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: {name: flux-system, namespace: flux-system}
        spec: {path: ./clusters/a, sourceRef: {kind: GitRepository, name: flux-system}}
        -- clusters/a/web.yaml --
        apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: {name: web, namespace: flux-system}
        spec: {path: ./web, sourceRef: {kind: GitRepository, name: flux-system}}
        ",
    );
    repo.write("web/inner/namespace.yaml", NAMESPACE);
    assert_blind_spot(&repo, "web");
    assert_blind_spot(&repo, "web/inner");
}

#[test]
fn a_kustomize_base_is_a_blind_spot_and_no_render_failure() {
    let repo = argocd();
    repo.write("web/kustomization.yaml", "resources: [../base]");
    repo.write("base/kustomization.yaml", "namespace: web");
    assert_blind_spot(&repo, "base");
}

#[test]
fn a_charts_templates_and_files_are_blind_spots() {
    let repo = chart();
    assert_blind_spot(&repo, "web/templates");
    assert_blind_spot(&repo, "web/namespace.yaml");
}

#[test]
fn a_directory_that_helm_ignores_does_not_hide_its_chart() {
    let repo = chart();
    repo.write("web/.helmignore", "notes/")
        .write("web/notes/a.txt", "");
    let report = Report::new(&check_with_locked(&repo, "web/notes"));
    assert!(
        !report
            .blind_spots()
            .iter()
            .any(|spot| spot.contains("root"))
    );
    assert_eq!(report.phases(), ["root"]);
}

#[test]
fn a_directory_of_catalog_entries_is_an_error() {
    let repo = argocd();
    repo.write("wavegraph.yaml", "{version: 1, catalog: [entries]}");
    repo.write("entries/a.yaml", "version: 1");
    check_with_locked(&repo, "entries")
        .exits(2)
        .says("the catalog entries cannot be read");
}

#[test]
fn a_config_that_links_out_of_the_repository_is_an_error() {
    let repo = argocd();
    repo.write("../outside.yaml", "version: 1");
    std::os::unix::fs::symlink("../outside.yaml", repo.path().join("wavegraph.yaml")).unwrap();
    repo.wavegraph(&["check"])
        .exits(2)
        .says("wavegraph.yaml is a link that leaves the repository");
}
