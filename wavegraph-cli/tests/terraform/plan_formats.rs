//! `plan --format github` and `--format atlantis`.

use serde_json::{Value, json};
use wavegraph_testkit::{Output, Repo, tool};

use crate::{backend, remote_state};

const WORKFLOW: &str = ".github/workflows/apply.yml";

/// `app` reads `data` and `net`, and `data` reads `net`. `unit` is Terragrunt's.
fn chain() -> Repo {
    Repo::new([
        (
            "app/main.tf",
            backend("app") + &remote_state("data") + &remote_state("net"),
        ),
        (
            "app/module.tf",
            "module \"a\" {\n source = \"../modules/a\"\n}\n".to_owned(),
        ),
        (
            "modules/a/main.tf",
            "variable \"a\" { default = 1 }\n".to_owned(),
        ),
        ("data/main.tf", backend("data") + &remote_state("net")),
        ("net/main.tf", backend("net")),
        ("unit/terragrunt.hcl", String::new()),
        ("unit/main.tf", remote_state("net")),
    ])
}

fn written(repo: &Repo, format: &str) -> (String, Value) {
    let output = repo.wavegraph(&["plan", "--format", format]).success();
    let document = output.yaml_documents().remove(0);
    (output.stdout, document)
}

fn lint(repo: &Repo, workflow: &str) {
    if let Some(actionlint) = tool("actionlint") {
        repo.write(WORKFLOW, workflow)
            .run(&actionlint, &[WORKFLOW])
            .success();
    }
}

#[test]
fn each_job_needs_only_what_it_follows_directly() {
    let repo = chain();
    let (text, workflow) = written(&repo, "github");
    let jobs = &workflow["jobs"];
    assert_eq!(jobs["net"]["needs"], Value::Null);
    assert_eq!(jobs["data"]["needs"], json!(["net"]));
    assert_eq!(jobs["app"]["needs"], json!(["data"]));
    assert!(text.contains("terragrunt --working-dir=./unit apply -auto-approve"));
    lint(&repo, &text);
}

#[test]
fn each_project_has_its_wave_as_its_group() {
    let (_, config) = written(&chain(), "atlantis");
    let projects = config["projects"].as_array().unwrap();
    let project = |name: &str| projects.iter().find(|it| it["dir"] == name).unwrap();
    let groups = ["net", "data", "app"].map(|it| &project(it)["execution_order_group"]);
    assert_eq!(groups, [1, 2, 3]);
    assert_eq!(project("app")["depends_on"], json!(["data"]));
    assert_eq!(
        project("app")["autoplan"]["when_modified"][3],
        "../modules/a/*"
    );
    assert_eq!(project("app")["workflow"], Value::Null);
    let workflow = project("unit")["workflow"].as_str().unwrap();
    assert!(
        config["workflows"][workflow]
            .to_string()
            .contains("terragrunt")
    );
}

#[test]
fn what_is_written_reads_back_as_the_same_order() {
    for (format, file) in [("github", WORKFLOW), ("atlantis", "atlantis.yaml")] {
        let repo = chain();
        let waves = repo.report("plan", &[]).waves();
        repo.write(file, written(&repo, format).0)
            .check(&[])
            .clean();
        repo.write("app/main.tf", backend("app"))
            .write("data/main.tf", backend("data"));
        let report = repo.report("plan", &[]);
        report.in_order(&["net", "data", "app"]);
        assert_eq!(report.waves().len(), waves.len());
    }
}

#[test]
fn names_stay_text_for_yaml_expressions_and_the_shell() {
    let names = [
        "${{ github.token }}",
        "a b",
        "a-b",
        "A_$(touch x)",
        "1: #'\"",
        "no",
        "x\ny",
    ];
    let repo =
        Repo::new(names.map(|name| (format!("{name}/main.tf"), backend(&name.len().to_string()))));
    let (text, workflow) = written(&repo, "github");
    assert!(!text.contains("${{"), "{text}");
    lint(&repo, &text);
    let mut reached = Vec::new();
    for job in workflow["jobs"].as_object().unwrap().values() {
        let script = job["steps"][2]["run"].as_str().unwrap();
        let script = format!("tofu() {{ [ $2 = init ] || printf %s \"$1\"; }}\n{script}");
        reached.push(
            Output::of(repo.command("bash").args(["-c", &script]))
                .success()
                .stdout,
        );
    }
    let mut expected = names.map(|name| format!("-chdir=./{name}"));
    expected.sort();
    reached.sort();
    assert_eq!(reached, expected);

    let (text, config) = written(&repo, "atlantis");
    assert_eq!(
        config["projects"].as_array().unwrap().len(),
        names.len() - 1
    );
    assert!(text.contains("is left out"), "{text}");
}

#[test]
fn environments_that_share_a_stored_state_are_written_one_at_a_time() {
    let repo = Repo::txtar(
        "-- wavegraph.yaml --
version: 1
environments:
  one: {varFiles: [one.tfvars]}
  two: {varFiles: [two.tfvars]}
-- one.tfvars --
size = 1
-- two.tfvars --
size = 2
",
    );
    repo.write("net/main.tf", backend("net") + "variable \"size\" {}\n");
    let (text, workflow) = written(&repo, "github");
    assert_eq!(workflow["jobs"].as_object().unwrap().len(), 1);
    assert!(text.contains("covers only the environment"), "{text}");

    repo.replace(
        "wavegraph.yaml",
        "one.tfvars]",
        "one.tfvars], workspace: one",
    );
    repo.replace(
        "wavegraph.yaml",
        "two.tfvars]",
        "two.tfvars], workspace: two",
    );
    let (text, config) = written(&repo, "atlantis");
    assert_eq!(config["projects"][1]["workspace"], "two");
    assert!(text.contains("-var-file=../two.tfvars"), "{text}");
}

#[test]
fn a_repository_without_states_has_no_pipeline() {
    Repo::copy_of("examples/platform")
        .wavegraph(&["plan", "--format", "github"])
        .exits(2)
        .says("no Terraform state");
}
