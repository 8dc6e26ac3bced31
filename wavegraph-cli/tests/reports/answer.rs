//! The report for a terminal: verdicts first, each cause once, and the next command.

use serde_json::{Value, json};
use wavegraph_testkit::Repo;

use crate::fixtures::{application, declared, flux_app, late_crd};

fn causes(repo: &Repo, arguments: &[&str]) -> Vec<Value> {
    let report = repo.wavegraph(&[&["check", "--format", "json"], arguments].concat());
    report.json()["causes"].as_array().unwrap().clone()
}

fn last_line(text: &str) -> &str {
    text.lines().last().unwrap()
}

/// `count` copies of the platform with the late CRD, each with a root file of its own.
fn environments(count: usize) -> Repo {
    let repo = late_crd();
    repo.remove("root.yaml");
    for (file, content) in repo.snapshot() {
        let Some(name) = file.strip_prefix("apps/") else {
            continue;
        };
        for number in 0..count {
            repo.write(format!("envs/e{number}/{name}"), &content);
        }
        repo.remove(&file);
    }
    for number in 0..count {
        let root = application("apps", 0, "platform")
            .replace("path: apps", &format!("path: envs/e{number}"));
        repo.write(format!("roots/e{number}.yaml"), root);
    }
    repo
}

#[test]
fn the_first_line_is_the_verdict_and_the_last_a_command_that_mends_it() {
    let repo = late_crd();
    let report = repo.wavegraph(&["check"]).exits(1).stdout;
    assert_eq!(
        report.lines().next(),
        Some("default  does not come up: 1 cause holds up 4 of 4 phases")
    );
    let command = last_line(&report).split('`').nth(1).unwrap();
    assert_eq!(command, "wavegraph fix --only 1");
    repo.wavegraph(&["fix", "--only", "1", "--write"]).success();
    let report = repo.wavegraph(&["check"]).success().stdout;
    assert!(report.starts_with("default  comes up: nothing holds up its 4 phases\n"));
    assert!(last_line(&report).starts_with("Next: `wavegraph runbook` "));
}

#[test]
fn one_fault_in_many_environments_is_one_cause() {
    let repo = environments(12);
    let all = causes(&repo, &[]);
    assert_eq!(all.len(), 1);
    assert_eq!(all[0]["findings"].as_array().unwrap().len(), 12);
    assert_eq!(all[0]["holds_up"], 48);
    let report = repo
        .wavegraph(&["check"])
        .exits(1)
        .says("in all 12 environments")
        .stdout;
    assert!(report.starts_with(
        "12 environments do not come up: 1 cause holds up 48 of 48 phases\n  e0, e1, "
    ));
    assert_eq!(report.matches("blocked[").count(), 1);
    let annotations = repo.wavegraph(&["check", "--format", "github"]).stdout;
    assert_eq!(annotations.matches("::error").count(), 1);
}

#[test]
fn each_environment_has_its_own_verdict_and_the_next_command_reads_the_same() {
    let repo = environments(2);
    repo.replace("envs/e0/operator.yaml", "\"2\"", "\"0\"");
    repo.wavegraph(&["check"])
        .says("e1  does not come up: 1 cause holds up 4 of 4 phases\ne0  comes up: ")
        .says("cause 1: holds up 4 phases, in e1");
    repo.wavegraph(&["check", "--env", "e1", "--var", "token=hunter2"])
        .says("Next: `wavegraph fix --only 1 --env=e1 --var=token=VALUE`")
        .never_says("hunter2");
}

#[test]
fn causes_are_ranked_by_what_they_hold_up() {
    let repo = declared([
        json!({"name": "alone", "needs": ["Secret/a/one"]}),
        json!({"name": "base", "needs": ["Secret/a/two"]}),
        json!({"name": "middle", "after": ["base"]}),
        json!({"name": "top", "after": ["middle"]}),
        json!({"name": "free"}),
    ]);
    let ranked = causes(&repo, &[])
        .into_iter()
        .map(|it| json!([it["id"], it["holds_up"], it["findings"]]));
    assert_eq!(
        Vec::from_iter(ranked),
        [json!([1, 3, [1]]), json!([2, 1, [0]])]
    );
    repo.wavegraph(&["check"])
        .says("2 causes hold up 4 of 5 phases")
        .says("Next: mend cause 1 as its help says")
        .never_says("wavegraph fix");
}

#[test]
fn many_causes_are_counted_and_all_shown_on_request() {
    let repo = declared(
        (0..30).map(|n| json!({"name": format!("p{n}"), "needs": [format!("Secret/a/s{n}")]})),
    );
    let report = repo.wavegraph(&["check"]).says("and 20 more causes").stdout;
    assert_eq!(report.matches("blocked[").count(), 10);
    let report = repo.wavegraph(&["check", "-v"]).stdout;
    assert_eq!(report.matches("blocked[").count(), 30);
}

#[test]
fn what_is_harmless_and_cannot_be_mended_is_only_counted() {
    let repo = flux_app();
    repo.check(&[]).has("heals grafana");
    repo.wavegraph(&["check"])
        .success()
        .says("1 heals")
        .never_says("heals[");
    repo.wavegraph(&["check", "-v"])
        .says("the Kustomization grafana needs ConfigMap/default/grafana from its HelmRelease");
}

#[test]
fn a_slow_retry_that_a_wait_would_spare_is_told_in_words() {
    let repo = flux_app();
    repo.replace("cluster/apps.yaml", "  dependsOn: [{name: operator}]\n", "");
    repo.wavegraph(&["check"])
        .success()
        .says("Flux retries every 10 minutes until that is there")
        .says("help: make grafana depend on operator");
}

#[test]
fn one_analysis_writes_several_formats() {
    let repo = late_crd();
    let formats = ["json", "sarif", "markdown", "github", "text"];
    let alone = formats.map(|format| repo.wavegraph(&["check", "--format", format]).stdout);
    let outputs = formats.map(|format| format!("--output={format}=report.{format}.out"));
    let arguments = [&["check"], &outputs.each_ref().map(String::as_str)[..]].concat();
    assert_eq!(repo.wavegraph(&arguments).exits(1).stdout, alone[4]);
    assert_eq!(
        formats.map(|it| repo.read(&format!("report.{it}.out"))),
        alone
    );

    for (output, error) in [
        ("sarif", "FORMAT=FILE"),
        ("xml=a", "one of text, json"),
        ("json=no/such.json", "cannot write no/such.json"),
    ] {
        repo.wavegraph(&["check", "--output", output])
            .exits(2)
            .says(error);
    }
}

#[test]
fn a_state_that_must_be_divided_gets_split_as_the_next_command() {
    let state = r#"
resource "random_id" "key" {
  byte_length = 4
}
resource "terraform_data" "each" {
  for_each = toset([random_id.key.hex])
}
"#;
    let repo = Repo::new([("my state/main.tf", state)]);
    repo.wavegraph(&["check", "--root", "my state"])
        .exits(1)
        .says("Next: `wavegraph split 'my state'`");
}
