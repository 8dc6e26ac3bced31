//! Annotations, SARIF and Markdown, and the action and hooks that run them.

use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::{Value, json};
use wavegraph_testkit::{Output, Repo, tool};

use crate::fixtures::{application, declared, late_crd};

const BINARY: &str = env!("CARGO_BIN_EXE_wavegraph");

pub fn ours(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(file)
}

fn sarif_result(repo: &Repo, arguments: &[&str]) -> Value {
    let log = repo
        .wavegraph(&[&["check", "--format", "sarif"], arguments].concat())
        .json();
    log["runs"][0]["results"][0].clone()
}

#[test]
fn paths_start_at_the_top_of_the_work_tree() {
    let files = late_crd().snapshot().into_iter();
    let repo = Repo::new(files.map(|(file, content)| (format!("infra, 波/{file}"), content)));
    repo.commit("Start");
    let annotations = repo
        .wavegraph(&["check", "infra, 波", "--format", "github"])
        .exits(1);
    annotations
        .says("::error file=infra%2C 波/web/widget.yaml,line=")
        .says("title=blocked[crd-order]::web ");
    let result = sarif_result(&repo, &["infra, 波"]);
    let uri = &result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"];
    assert_eq!(uri, "infra%2C%20%E6%B3%A2/web/widget.yaml");
}

#[test]
fn exactly_what_fails_the_check_is_an_error() {
    let repo = late_crd();
    repo.remove("apps/health.yaml");
    assert_eq!(sarif_result(&repo, &[])["level"], "warning");
    assert_eq!(
        sarif_result(&repo, &["--fail-on", "race"])["level"],
        "error"
    );
    assert_eq!(
        sarif_result(&repo, &["--deny", "crd-order"])["level"],
        "error"
    );
    repo.wavegraph(&["check", "--format", "markdown"])
        .success()
        .says("wavegraph: passed");
    repo.wavegraph(&["check", "--format", "markdown", "--fail-on", "race"])
        .exits(1)
        .says("wavegraph: failed");
}

#[test]
fn a_fingerprint_survives_moved_lines() {
    let repo = late_crd();
    let before = sarif_result(&repo, &[]);
    let after = sarif_result(
        repo.replace("web/widget.yaml", "apiVersion", "# Moved.\napiVersion"),
        &[],
    );
    assert_ne!(before["locations"], after["locations"]);
    assert_eq!(before["partialFingerprints"], after["partialFingerprints"]);
    let length = |key| before["partialFingerprints"][key].as_str().map(str::len);
    assert_eq!(
        ["wavegraph/v1", "primaryLocationLineHash"].map(length),
        [Some(34), Some(18)]
    );
}

#[test]
fn the_summary_fits_a_comment() {
    let repo = declared(
        (0..900).map(|n| json!({"name": format!("p{n}"), "needs": [format!("Secret/a/s{n}")]})),
    );
    let summary = repo
        .wavegraph(&["check", "--format", "markdown"])
        .says("900 blocked")
        .says(" more; ");
    assert!(summary.stdout.len() < 65_536);
}

#[test]
fn actionlint_accepts_the_action_and_the_documented_workflow() {
    let Some(actionlint) = tool("actionlint") else {
        return;
    };
    let manual = fs::read_to_string(ours("docs/ci.md")).unwrap();
    let workflow = manual
        .split("```")
        .find(|block| block.contains("runs-on"))
        .unwrap();
    let workflow = workflow
        .trim_start_matches("yaml")
        .replace("OWNER/wavegraph@REVISION", "./");
    let repo = Repo::new([("action.yml", fs::read(ours("action.yml")).unwrap())]);
    repo.write(".github/workflows/check.yml", workflow)
        .commit("Start");
    repo.run(&actionlint, &[]).success();

    repo.replace("action.yml", "  sarif-file:", "  other:");
    repo.run(&actionlint, &[]).exits(1).says("sarif-file");
}

#[cfg(unix)]
#[test]
fn the_action_fetches_the_base_and_reports_what_is_new() {
    let origin = late_crd();
    let base = origin.commit("Start");
    origin
        .write("apps/docs.yaml", application("docs", 3, "default"))
        .commit("Use the default project");
    let checkout = Repo::empty();
    checkout.git(&[
        "clone",
        "--depth=1",
        &format!("file://{}", origin.path().display()),
        ".",
    ]);
    let run = |deny| {
        let inputs = [
            ("PATH", "."),
            ("SINCE", &base),
            ("FAIL_ON", "blocked"),
            ("DENY", deny),
        ];
        let inputs = inputs
            .into_iter()
            .chain([("ROOTS", "root.yaml\n"), ("SARIF_FILE", "log.sarif")]);
        let mut action = checkout.command(ours("scripts/action"));
        action.envs(inputs.map(|(name, value)| (format!("INPUT_{name}"), value)));
        Output::of(
            action
                .env("WAVEGRAPH", BINARY)
                .env("GITHUB_STEP_SUMMARY", "summary.md"),
        )
    };

    run("")
        .success()
        .says("::notice file=apps/docs.yaml")
        .never_says("crd-order");
    run("self-managed default-project")
        .exits(1)
        .says("::error file=apps/docs.yaml");
    assert!(checkout.read("summary.md").contains("1 new finding"));
    assert!(checkout.read("log.sarif").contains("\"level\": \"error\""));
    run("no-such-rule").exits(2);
}

#[test]
fn the_hooks_stop_a_commit_until_the_order_is_fixed_and_run_on_one_that_only_deletes() {
    let Some(pre_commit) = tool("pre-commit") else {
        return;
    };
    let hooks = Repo::new([(
        ".pre-commit-hooks.yaml",
        fs::read(ours(".pre-commit-hooks.yaml")).unwrap(),
    )]);
    let source = json!({
        "repo": hooks.path(),
        "rev": hooks.commit("Offer the hooks"),
        "hooks": [{"id": "wavegraph-check"}, {"id": "wavegraph-fix"}],
    });
    let repo = late_crd();
    repo.write(
        ".pre-commit-config.yaml",
        json!({"repos": [source]}).to_string(),
    )
    .commit("Start");
    repo.run(&pre_commit, &["install"]).success();
    let commit = || {
        let inherited = env::var_os("PATH").unwrap_or_default();
        let path = Path::new(BINARY)
            .parent()
            .map(PathBuf::from)
            .into_iter()
            .chain(env::split_paths(&inherited));
        let mut git = repo.command("git");
        git.args([
            "-c",
            "user.name=Test",
            "-c",
            "user.email=test@example.invalid",
            "commit",
            "-am",
            "Edit",
        ]);
        Output::of(git.env("PATH", env::join_paths(path).unwrap()))
    };

    repo.replace("docs/site.yaml", "site", "pages");
    commit()
        .exits(1)
        .says("crd-order")
        .says("hook id: wavegraph-check")
        .says("hook id: wavegraph-fix");
    repo.wavegraph(&["fix", "--write"]).success();
    commit().success().says("Passed");

    repo.remove("docs/site.yaml");
    commit().success().says("Passed").never_says("Skipped");
}
