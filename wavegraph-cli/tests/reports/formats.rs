//! Every format is accepted by its real consumer, and shows a repository's text as text.

use wavegraph_core::Loader;
use wavegraph_testkit::{Repo, tool};

use crate::fixtures::{AWKWARD_NAMES, awkward, large, late_crd};
use crate::node;

const INVISIBLE_JOINER: char = '\u{2060}';

#[track_caller]
fn assert_shows_every_name(texts: &[String]) {
    for name in AWKWARD_NAMES.map(|name| name.replace('\n', " ")) {
        let shows = |text: &String| text.replace(INVISIBLE_JOINER, "").contains(&name);
        assert!(texts.iter().any(shows), "{name} is not among {texts:#?}");
    }
}

fn graph(repo: &Repo, format: &str) -> String {
    repo.wavegraph(&["graph", "--format", format])
        .success()
        .stdout
}

fn check(repo: &Repo, format: &str) -> String {
    repo.wavegraph(&["check", "--format", format])
        .exits(1)
        .stdout
}

#[test]
fn svg_keeps_names_as_text() {
    let Some(texts) = node::texts("graph.svg", &graph(&awkward(), "svg")) else {
        return;
    };
    assert_shows_every_name(&texts);
}

#[test]
fn graphviz_keeps_names_as_text() {
    let Some(dot) = tool("dot") else { return };
    let repo = awkward();
    let drawn = repo
        .write("graph.dot", graph(&repo, "dot"))
        .run(&dot, &["-Tsvg", "graph.dot"])
        .success();
    let Some(texts) = node::texts("graph.svg", &drawn.stdout) else {
        return;
    };
    assert_shows_every_name(&texts);
}

#[test]
fn mermaid_keeps_names_as_text() {
    let Some(texts) = node::texts("graph.mmd", &graph(&awkward(), "mermaid")) else {
        return;
    };
    assert_shows_every_name(&texts);
}

#[test]
fn mermaid_stays_within_its_own_limits() {
    for count in [400, 3000] {
        let chart = graph(&large(count), "mermaid");
        assert!(
            chart.contains("edges are left out") && chart.len() < 50_000,
            "{} bytes",
            chart.len()
        );
        assert!(chart.lines().filter(|line| line.contains("> p")).count() <= 500);
    }
}

#[test]
fn markdown_keeps_names_as_text() {
    let Some(texts) = node::texts("summary.md", &check(&awkward(), "markdown")) else {
        return;
    };
    assert_shows_every_name(&texts);
}

#[test]
fn the_table_for_notebooks_keeps_names_as_text() {
    let table = Loader::new(awkward().path())
        .load()
        .map(|platform| platform.findings_html());
    let Some(texts) = node::texts("table.html", &table.unwrap()) else {
        return;
    };
    assert_shows_every_name(&texts);
}

#[test]
fn sarif_is_valid_and_keeps_names_as_text() {
    let Some(texts) = node::texts("log.sarif", &check(&awkward(), "sarif")) else {
        return;
    };
    assert_shows_every_name(&texts);
}

#[test]
fn a_name_cannot_start_a_workflow_command() {
    let annotations = check(&awkward(), "github");
    let commands: Vec<_> = annotations
        .lines()
        .filter(|line| line.starts_with("::"))
        .collect();
    assert_eq!(commands.len(), AWKWARD_NAMES.len());
    let decoded = |line: &&str| line.replace("%0A", "\n").replace("%25", "%");
    assert_shows_every_name(&commands.iter().map(decoded).collect::<Vec<_>>());
}

#[test]
fn reports_follow_their_published_schemas() {
    let repo = late_crd();
    let mut files = Vec::new();
    for command in ["check", "plan", "graph", "runbook"] {
        files.push((
            format!("{command}.json"),
            repo.wavegraph(&[command, "--format", "json"]).stdout,
        ));
    }
    files.push(("config.json".into(), awkward().read("wavegraph.yaml")));
    files.push(("log.sarif".into(), check(&repo, "sarif")));
    files.push(("graph.mmd".into(), graph(&repo, "mermaid")));
    let names: Vec<&str> = files.iter().map(|(name, _)| name.as_str()).collect();
    let Some(output) = node::run(&Repo::new(files.clone()), "validate.js", &names) else {
        return;
    };
    output.success();
}

#[test]
fn the_validators_refuse_what_is_wrong() {
    let wrong = [
        ("config.json", r#"{"version": 1, "rots": []}"#),
        ("log.sarif", r#"{"version": "2.1.0", "runs": [{}]}"#),
        ("graph.mmd", "flowchart LR\n  a[\"b\"c\"]"),
        ("graph.svg", "<svg><g></svg>"),
        ("summary.md", "![image](x)"),
    ];
    let Some(output) = node::run(
        &Repo::new(wrong),
        "validate.js",
        &wrong.map(|(name, _)| name),
    ) else {
        return;
    };
    wrong.iter().fold(output.exits(1), |output, (name, _)| {
        output.says(&format!("{name}: "))
    });
}

#[test]
fn no_format_shows_a_secrets_value() {
    let repo = late_crd();
    let pictures = ["html", "svg", "dot", "mermaid", "json"].map(|format| graph(&repo, format));
    let reports = ["sarif", "github", "markdown"].map(|format| check(&repo, format));
    for output in pictures.iter().chain(&reports) {
        assert!(output.contains("web") && !output.contains("hunter2"));
    }
}
