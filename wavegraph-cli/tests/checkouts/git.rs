//! Clones, linked work trees and submodules.

use wavegraph_testkit::Repo;

use crate::{URL, application};

/// Only its remote shows that the root means this repository, since the root's path is not here.
fn clone_with_a_mistyped_path() -> Repo {
    let repo = Repo::new([("root.yaml", application("root", "aps"))]);
    repo.commit("Add a root");
    repo.git(&["remote", "add", "origin", URL]);
    repo
}

#[test]
fn a_work_tree_gives_the_same_result_as_its_clone() {
    let repo = clone_with_a_mistyped_path();
    repo.git(&["worktree", "add", "--quiet", "../linked"]);
    let clone = repo.check(&[]);
    assert_eq!(clone.faults(), ["blocked missing-provider root"]);
    assert_eq!(repo.check(&["../linked"]).json, clone.json);
}

#[test]
fn a_submodule_gives_the_same_result_as_a_clone() {
    let repo = clone_with_a_mistyped_path();
    let outer = Repo::empty();
    outer.commit("Start");
    let source = repo.path().to_str().unwrap();
    outer.git(&[
        "-c",
        "protocol.file.allow=always",
        "submodule",
        "add",
        "--quiet",
        source,
        "infra",
    ]);
    outer.git(&["-C", "infra", "remote", "set-url", "origin", URL]);
    assert!(outer.path().join("infra/.git").is_file());
    let submodule = outer.check(&["infra"]);
    assert_eq!(submodule.faults(), ["blocked missing-provider root"]);
    assert_eq!(submodule.json, repo.check(&[]).json);
}

#[test]
fn a_directory_inside_a_clone_is_not_the_repository_that_the_remote_names() {
    let repo = clone_with_a_mistyped_path();
    repo.write("aps/none.txt", "");
    repo.write("part/root.yaml", application("root", "aps"));
    repo.check(&["part"]).blind_in(&["root"]).clean();
}
