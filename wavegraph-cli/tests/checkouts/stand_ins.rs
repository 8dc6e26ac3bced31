//! Files whose content the checkout lacks: those that git-crypt has locked, and Git LFS pointers.

use wavegraph_testkit::Repo;

use crate::application;

const NAMESPACE: &str = "{apiVersion: v1, kind: Namespace, metadata: {name: web}}";
const LOCKED: &[u8] = b"\0GITCRYPT\0\x8f\xe1: [\x02";
const POINTER: &[u8] = b"version https://git-lfs.github.com/spec/v1\noid sha256:0f1e\nsize 9041\n";

/// With either stand-in in place of `file`, its phase has a blind spot that says so, and no finding.
#[track_caller]
fn assert_blind_spot(repo: Repo, file: &str) {
    for (content, cause) in [
        (LOCKED, "is locked by git-crypt"),
        (POINTER, "is only a Git LFS pointer"),
    ] {
        let report = repo.write(file, content).check(&[]);
        let blind_spots = report.json["blind_spots"].to_string();
        assert!(
            blind_spots.contains(&format!("{file} {cause}")),
            "{file}: {blind_spots}"
        );
        let phase = report.blind_spots().remove(0);
        report.blind_in(&[&phase]).clean();
    }
}

fn argocd() -> Repo {
    Repo::new([
        ("root.yaml", application("root", "web").as_str()),
        ("web/a.yaml", NAMESPACE),
    ])
}

#[test]
fn a_manifest() {
    assert_blind_spot(argocd(), "web/b.yaml");
}

#[test]
fn each_file_of_a_kustomization() {
    for (file, kustomization) in [
        ("web/kustomization.yaml", ""),
        ("web/b", "resources: [b]"),
        ("web/b", "{resources: [a.yaml], patches: [{path: b}]}"),
        ("web/b", "secretGenerator: [{name: s, envs: [b]}]"),
        ("web/b", "secretGenerator: [{name: s, files: [b]}]"),
    ] {
        let repo = argocd();
        repo.write("web/kustomization.yaml", kustomization);
        assert_blind_spot(repo, file);
    }
}

#[test]
fn each_file_of_a_chart() {
    for file in [
        "Chart.yaml",
        "values.yaml",
        "more.yaml",
        "templates/b.yaml",
        "crds/b.yaml",
        "charts/db-1.0.0.tgz",
    ] {
        let repo = argocd();
        repo.replace(
            "root.yaml",
            "path: web",
            "path: web, helm: {valueFiles: [more.yaml]}",
        )
        .write(
            "web/Chart.yaml",
            "{apiVersion: v2, name: web, version: 1.0.0}",
        )
        .write("web/more.yaml", "");
        assert_blind_spot(repo, &format!("web/{file}"));
    }
}

#[test]
fn a_terraform_file() {
    let repo = Repo::new([("net/main.tf", "resource \"terraform_data\" \"a\" {}")]);
    assert_blind_spot(repo, "net/keys.tf");
}

#[test]
fn a_file_that_might_be_an_entry_point_is_named() {
    Repo::new([("root.yaml", LOCKED)])
        .wavegraph(&["check"])
        .exits(2)
        .says("not read: root.yaml is locked by git-crypt");
    argocd()
        .write("other.yaml", POINTER)
        .wavegraph(&["check"])
        .success()
        .says("not read: other.yaml is only a Git LFS pointer");
}

#[test]
fn a_file_of_terraform_variables() {
    let repo = Repo::new([("net/main.tf", "resource \"terraform_data\" \"a\" {}")]);
    assert_blind_spot(repo, "net/terraform.tfvars");
}
