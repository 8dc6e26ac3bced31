//! What the command prints, where, and how it exits.

use std::process::Stdio;

use wavegraph_testkit::{Output, Repo};

use crate::fixtures::*;

#[test]
fn nothing_to_read_is_no_success() {
    Repo::empty()
        .wavegraph(&["check"])
        .exits(2)
        .says("nothing to analyse")
        .says("--root");
    Repo::empty()
        .wavegraph(&["check", "gone"])
        .exits(2)
        .says("cannot read gone");
}

#[test]
fn the_threshold_and_denied_rules_set_the_exit_status() {
    let repo = user_and_maker(1, 1, String::new());
    repo.wavegraph(&["check"]).success();
    repo.wavegraph(&["check", "--fail-on", "race"]).exits(1);
    repo.wavegraph(&["check", "--deny", "default-project"])
        .exits(1);
    repo.wavegraph(&["check", "--deny", "default-projet"])
        .exits(2)
        .says("did you mean `default-project`?");
}

#[test]
fn colour_follows_the_terminal_and_the_environment() {
    let repo = user_and_maker(1, 2, health_check(SOUND));
    let is_coloured = |variables: &[&str]| {
        Output::of(
            repo.wavegraph_command()
                .arg("check")
                .envs(variables.iter().map(|name| (name, "1"))),
        )
        .stdout
        .contains('\u{1b}')
    };
    assert!(!is_coloured(&[]));
    assert!(is_coloured(&["CLICOLOR_FORCE"]));
    assert!(!is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let repo = Repo::empty();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = repo
        .wavegraph_command()
        .arg("explain")
        .stdout(writer)
        .stderr(Stdio::piped())
        .output()
        .unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn manifests_come_from_standard_input_or_a_rendered_folder() {
    let rendered = annotated(
        workload("Job", "migrate", &reading("tuning")),
        "hook",
        "PreSync",
    ) + &config_map("tuning");
    let rendered = rendered.replace("\n  name:", "\n  namespace: default\n  name:");
    let repo = Repo::new([("out/app/all.yaml", &rendered)]);
    Output::with_input(repo.wavegraph_command().args(["check", "-"]), &rendered)
        .exits(1)
        .says("stdin.yaml:");
    repo.check(&["--root", "out"])
        .has("blocked object-order out");
}

#[test]
fn no_secret_value_and_no_control_character_reaches_the_terminal() {
    let flow = "--- {apiVersion: v1, kind: Secret, metadata: {name: a, annotations: {n: 1}}, data: {key: aHVudGVyMg}}\n";
    let broken = object("v1", "Secret", "b", "stringData:\n  key: hunter2: oops");
    let repo = platform(&[(
        "root",
        &[
            flow.into(),
            broken,
            kite("\"\\e[2J\"").replace("Kite", "\"K\\e[2J\""),
        ],
    )]);
    for format in ["text", "json", "sarif", "github", "markdown"] {
        repo.wavegraph(&["check", "-v", "--format", format])
            .exits(1)
            .never_says("aHVudGVyMg")
            .never_says("hunter2")
            .never_says("\u{1b}");
    }
}

#[test]
fn many_causes_fold_to_one_screen() {
    let repo = platform(&[]);
    for n in 0..50 {
        let group = format!("toys{n}.example");
        repo.write(
            format!("root/{n}.yaml"),
            app(&format!("user{n}")) + &app(&format!("maker{n}")),
        );
        repo.write(
            format!("user{n}/all.yaml"),
            kite("red").replace("toys.example", &group),
        );
        repo.write(
            format!("maker{n}/all.yaml"),
            crd().replace("toys.example", &group),
        );
    }
    let output = repo
        .wavegraph(&["check"])
        .success()
        .says("and 45 more causes");
    let lines = Vec::from_iter(output.stdout.lines());
    assert!(lines.len() <= 40, "{}", output.stdout);
    assert!(lines[..24].iter().any(|line| line.contains("= help: ")));

    let on_threads = |count| {
        Output::of(
            repo.wavegraph_command()
                .args(["check", "--format", "json"])
                .env("RAYON_NUM_THREADS", count),
        )
        .stdout
    };
    assert_eq!(on_threads("1"), on_threads("7"));
}

#[test]
fn every_rule_is_explained_and_every_shell_completed() {
    let repo = Repo::empty();
    for line in repo.wavegraph(&["explain"]).success().stdout.lines() {
        let (rule, summary) = line.split_once(' ').unwrap();
        assert!(!summary.trim().is_empty(), "{rule}");
        repo.wavegraph(&["explain", rule])
            .success()
            .says("## How to mend it");
    }
    for shell in ["bash", "zsh", "fish"] {
        repo.wavegraph(&["completions", shell])
            .success()
            .says("fail-on");
    }
}
