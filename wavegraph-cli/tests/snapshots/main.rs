//! Whole outputs of the command, so that no change to what users see goes unnoticed.
//!
//! After a change that is meant, write them again and read the diff:
//! `INSTA_UPDATE=always cargo test -p wavegraph-cli --test snapshots`.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use wavegraph_core::Rule;
use wavegraph_testkit::Repo;

const DIRECTORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/snapshots");

struct Snapshot {
    name: &'static str,
    repository: &'static str,
    command: &'static str,
}

/// Makes a test of each line, and lists them all in `SNAPSHOTS`.
macro_rules! snapshots {
    ($($name:ident: $repository:literal, $command:literal;)*) => {
        const SNAPSHOTS: &[Snapshot] = &[
            $(Snapshot { name: stringify!($name), repository: $repository, command: $command },)*
        ];
        $(
            #[test]
            fn $name() {
                assert_output(stringify!($name), $repository, $command);
            }
        )*
    };
}

snapshots! {
    cycle_check: "examples/argocd-cycle", "check";
    cycle_check_json: "examples/argocd-cycle", "check --format json";
    cycle_plan: "examples/argocd-cycle", "plan";
    cycle_plan_json: "examples/argocd-cycle", "plan --format json";
    cycle_why: "examples/argocd-cycle", "why cert-manager";
    cycle_why_chain: "examples/argocd-cycle", "why shop cert-manager";
    cycle_impact: "examples/argocd-cycle", "impact cert-manager";
    cycle_graph_dot: "examples/argocd-cycle", "graph --format dot";
    cycle_graph_today: "examples/argocd-cycle", "graph --format mermaid --order today";
    cycle_fix: "examples/argocd-cycle", "fix";

    platform_check: "examples/platform", "check --verbose";
    platform_plan: "examples/platform", "plan";
    platform_graph_json: "examples/platform", "graph --format json";
    platform_fix: "examples/platform", "fix";
    platform_runbook: "examples/platform", "runbook";
    platform_runbook_script: "examples/platform", "runbook --format sh";
    platform_teardown: "examples/platform", "runbook --teardown";
    platform_init: "examples/platform", "init";

    argocd_check: "argocd", "check --verbose";
    argocd_check_markdown: "argocd", "check --format markdown";
    argocd_check_github: "argocd", "check --format github";
    argocd_plan: "argocd", "plan";
    argocd_fix: "argocd", "fix";
    argocd_init: "argocd", "init";

    flux_check: "flux", "check --verbose";
    flux_check_json: "flux", "check --format json";
    flux_plan: "flux", "plan";
    flux_why_json: "flux", "why database --format json";
    flux_impact_json: "flux", "impact web --format json";
    flux_graph_mermaid: "flux", "graph --format mermaid";
    flux_fix: "flux", "fix --all";
    flux_runbook: "flux", "runbook";
    flux_runbook_script: "flux", "runbook --format sh";
    flux_teardown: "flux", "runbook --teardown";
    flux_init: "flux", "init";

    stuck_check: "stuck", "check --verbose";
    stuck_check_sarif: "stuck", "check --format sarif";
    stuck_plan: "stuck", "plan";
    workers_check: "workers", "check --verbose";
    nodes_check: "nodes", "check --verbose";

    terraform_check: "terraform", "check --verbose";
    terraform_check_json: "terraform", "check --format json";
    terraform_plan: "terraform", "plan";
    terraform_why: "terraform", "why live/database";
    terraform_impact: "terraform", "impact live/network";
    terraform_graph_mermaid: "terraform", "graph --format mermaid";
    terraform_split: "terraform", "split cluster";
    terraform_split_json: "terraform", "split cluster --by provider --format json";
    terraform_runbook: "terraform", "runbook";
    terraform_teardown: "terraform", "runbook --teardown";

    pipeline_check: "pipeline", "check --verbose";
    pipeline_plan_atlantis: "pipeline", "plan --format atlantis";
    pipeline_plan_github: "pipeline", "plan --format github";
}

/// A copy of one of the project's examples, or of an archive in `fixtures`.
fn open(repository: &str) -> Repo {
    if repository.starts_with("examples/") {
        return Repo::copy_of(repository);
    }
    let archive = format!("{DIRECTORY}/fixtures/{repository}.txt");
    Repo::txtar(&fs::read_to_string(archive).expect("the fixture exists"))
}

fn assert_output(name: &str, repository: &str, command: &str) {
    let repo = open(repository);
    let arguments: Vec<_> = command.split(' ').collect();
    let output = repo.wavegraph(&arguments);
    assert!(matches!(output.status, 0 | 1), "{output:?}");

    let scratch = repo.path().parent().expect("a scratch directory");
    let text = format!("{output:?}")
        .replace(&scratch.display().to_string(), "[scratch]")
        .replace(
            concat!('"', env!("CARGO_PKG_VERSION"), '"'),
            "\"[version]\"",
        );
    insta::with_settings!({
        description => format!("wavegraph {command}, in {repository}"),
        omit_expression => true,
        prepend_module_to_snapshot => false,
        snapshot_path => "expected",
    }, {
        insta::assert_snapshot!(name, text);
    });
}

#[test]
fn every_rule_fires_in_a_verbose_check() {
    let mut silent: BTreeSet<_> = Rule::ALL.iter().map(|rule| rule.id).collect();
    // It takes two revisions, so the tests of `--since` show it.
    silent.remove("removed-provider");
    for snapshot in SNAPSHOTS {
        if snapshot.command == "check --verbose" {
            for finding in open(snapshot.repository).check(&[]).findings() {
                silent.remove(finding.rule.as_str());
            }
        }
    }
    assert!(silent.is_empty(), "no fixture shows {silent:?}");
}

#[test]
fn no_saved_output_has_lost_its_test() {
    for entry in fs::read_dir(Path::new(DIRECTORY).join("expected")).expect("saved outputs") {
        let file = entry.expect("the directory is readable").file_name();
        if let Some(name) = file.to_string_lossy().strip_suffix(".snap") {
            let is_used = SNAPSHOTS.iter().any(|snapshot| snapshot.name == name);
            assert!(is_used, "delete expected/{name}.snap");
        }
    }
}
