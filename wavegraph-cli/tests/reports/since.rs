//! `check --since`.

use wavegraph_testkit::{Repo, Report};

use crate::fixtures::{application, late_crd};

fn since_head(repo: &Repo) -> Report {
    repo.check(&["--since", "HEAD"])
}

#[test]
fn an_old_finding_stays_old_when_it_moves() {
    let repo = late_crd();
    repo.commit("Start");
    let widget = repo.read("web/widget.yaml");
    repo.remove("web/widget.yaml")
        .write("web/moved.yaml", format!("# A new first line.\n\n{widget}"));
    repo.replace("apps/operator.yaml", "\"2\"", "\"7\"");
    let before = repo.snapshot();

    assert_eq!(repo.check(&[]).faults(), ["blocked crd-order web"]);
    assert!(since_head(&repo).findings().is_empty());
    repo.wavegraph(&["check", "--since", "HEAD"]).success();
    assert_eq!(repo.snapshot(), before);
}

#[test]
fn only_the_new_finding_is_reported() {
    let repo = late_crd();
    repo.replace("apps/docs.yaml", "\"3\"", "\"0\"")
        .commit("Start");
    repo.write(
        "docs/widget.yaml",
        repo.read("web/widget.yaml").replace("front", "back"),
    );
    assert_eq!(since_head(&repo).faults(), ["blocked crd-order docs"]);
    repo.wavegraph(&["check", "--since", "HEAD"]).exits(1);
}

#[test]
fn a_finding_that_gets_graver_is_new_and_one_that_gets_milder_is_not() {
    let repo = late_crd();
    let health = repo.read("apps/health.yaml");
    repo.commit("Gate the waves");
    assert!(
        since_head(repo.remove("apps/health.yaml"))
            .faults()
            .is_empty()
    );
    repo.commit("Stop gating");
    assert_eq!(
        since_head(repo.write("apps/health.yaml", health)).faults(),
        ["blocked crd-order web"]
    );
}

#[test]
fn deny_then_means_no_new_one() {
    let repo = late_crd();
    repo.write("apps/web.yaml", application("web", 3, "default"))
        .commit("Start");
    let arguments = ["check", "--since", "HEAD", "--deny", "default-project"];
    repo.wavegraph(&["check", "--deny", "default-project"])
        .exits(1);
    repo.wavegraph(&arguments).success();
    repo.write("apps/docs.yaml", application("docs", 3, "default"));
    repo.wavegraph(&arguments).exits(1);
    assert_eq!(since_head(&repo).find("default-project").len(), 1);
}

#[test]
fn a_subdirectory_is_compared_with_itself() {
    let repo = Repo::new([("README.md", "")]);
    repo.commit("Start");
    for (file, content) in late_crd().snapshot() {
        repo.write(format!("infra/{file}"), content);
    }
    repo.wavegraph(&["check", "infra", "--since", "HEAD"])
        .exits(1);
    repo.wavegraph(&["check", "infra", "--root", "root.yaml", "--since", "HEAD"])
        .exits(1);
    repo.commit("Add the platform");
    repo.wavegraph(&["check", "infra", "--since", "HEAD"])
        .success();
    repo.wavegraph(&["check", "infra", "--since", "HEAD~1"])
        .exits(1);
}

#[test]
fn adding_the_config_introduces_only_its_own_phases_faults() {
    let repo = late_crd();
    repo.remove("apps/operator.yaml").commit("Start");
    repo.write(
        "wavegraph.yaml",
        "{version: 1, complete: true, phases: [{name: a, needs: [Secret/a/b]}]}",
    );
    repo.check(&[]).has("blocked web");
    since_head(&repo).has("blocked a").lacks("web");
}

#[test]
fn a_revision_that_cannot_be_read_is_an_error() {
    let repo = late_crd();
    repo.wavegraph(&["check", "--since", "HEAD"])
        .exits(2)
        .says("not a git repository");
    repo.commit("Start");
    repo.wavegraph(&["check", "--since", "mian"])
        .exits(2)
        .says("at mian: Git knows no such commit");
}
