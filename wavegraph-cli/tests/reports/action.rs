//! The step of the action that installs a released binary.

use std::fs;

use wavegraph_testkit::{Output, Repo, tools};

use crate::ci::ours;

const ARCHIVE: &str = "wavegraph-x86_64-unknown-linux-musl.tar.gz";
const ASSETS: &str = "releases/download/v1.2.3";

/// A repository with the release v1.2.3, laid out as a code host serves it, and the release's commit.
fn released() -> Option<(Repo, String)> {
    tools(["curl", "tar", "sha256sum"])?;
    let repo = Repo::new([
        ("Cargo.toml", "version = \"1.2.3\"\n"),
        ("wavegraph", "the binary"),
    ]);
    let commit = repo.commit("Release");
    repo.git(&["tag", "v1.2.3"]);
    let pack = format!(
        "mkdir -p {ASSETS} && tar -czf {ASSETS}/{ARCHIVE} wavegraph && cd {ASSETS} && sha256sum wavegraph* >SHA256SUMS"
    );
    repo.run("sh", &["-c", &pack]).success();
    Some((repo, commit))
}

/// Runs the step as a runner would, and gives the runner's directory too.
fn download(host: &Repo, revision: &str) -> (Output, Repo) {
    let runner = Repo::empty();
    let mut step = runner.command(ours("scripts/action-download"));
    step.envs([
        ("RUNNER_OS", "Linux"),
        ("RUNNER_ARCH", "X64"),
        ("ACTION_REF", revision),
    ])
    .env(
        "GITHUB_SERVER_URL",
        format!("file://{}", host.path().parent().unwrap().display()),
    )
    .env("ACTION_REPOSITORY", host.path().file_name().unwrap())
    .env("GITHUB_ACTION_PATH", host.path())
    .env("RUNNER_TEMP", runner.path())
    .env("GITHUB_OUTPUT", runner.path().join("output"));
    (Output::of(&mut step), runner)
}

#[test]
fn a_release_is_installed_by_its_tag_its_commit_or_an_alias() {
    let Some((host, commit)) = released() else {
        return;
    };
    host.git(&["tag", "v1"]);
    for revision in ["v1.2.3", &commit, "v1"] {
        let (output, runner) = download(&host, revision);
        output.success();
        assert_eq!(runner.read("output"), "installed=true\n");
        assert_eq!(runner.read("wavegraph/bin/wavegraph"), "the binary");
    }
}

#[test]
fn a_later_commit_or_a_release_without_the_binary_is_built() {
    let Some((host, _)) = released() else {
        return;
    };
    let later = host.write("README.md", "More").commit("Go on");
    fs::remove_file(host.path().join(ASSETS).join(ARCHIVE)).unwrap();
    for (revision, reason) in [
        (later.as_str(), "is not the release"),
        ("v1.2.3", "could not be downloaded"),
    ] {
        let (output, runner) = download(&host, revision);
        output.success().says(reason);
        assert_eq!(runner.read("output"), "installed=false\n");
    }
}

#[test]
fn an_archive_that_fails_its_checksum_stops_the_job() {
    let Some((host, _)) = released() else {
        return;
    };
    host.write(format!("{ASSETS}/{ARCHIVE}"), "something else");
    let (output, runner) = download(&host, "v1.2.3");
    output.exits(2).says("does not match the checksum");
    assert!(!runner.path().join("wavegraph").exists());
}
