//! A password in a source's URL is never printed.

use wavegraph_testkit::Repo;

use crate::fixture::*;

#[test]
fn a_password_in_a_url_is_in_neither_the_findings_nor_the_runbook() {
    for password in ["hunter2", "hunter2/swordfish", "12/swordfish"] {
        // With a Secret, the runbook has a command that takes the first source's URL.
        let own =
            format!("url: https://me:{password}@git.example/fleet\nsecretRef: {{name: login}}");
        // Another repository is a blind spot, which names its URL.
        let foreign = format!("url: https://me:{password}@git.example/team");
        let repo = Repo::new([
            (
                "clusters/home/flux-system/gotk-sync.yaml",
                git_repository("flux-system", &own)
                    + &kustomization_of("flux-system", "./clusters/home", ""),
            ),
            (
                "clusters/home/team.yaml",
                git_repository("team", &foreign)
                    + &kustomization("team", "sourceRef: {kind: GitRepository, name: team}"),
            ),
        ]);
        let check = repo.wavegraph(&["check", "-v"]).says("git.example/team");
        let runbook = repo
            .wavegraph(&["runbook"])
            .says("flux create secret git")
            .says("GIT_URL");
        for output in [check, runbook] {
            output.never_says("hunter2").never_says("swordfish");
        }
    }
}
