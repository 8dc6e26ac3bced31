//! The order that pipelines declare.

use wavegraph_testkit::Repo;

use crate::{backend, remote_state};

const WORKFLOW: &str = ".github/workflows/deploy.yml";

/// The states `app`, `data` and `net`, which know nothing of each other.
fn states() -> Repo {
    Repo::new(["app", "data", "net"].map(|name| (format!("{name}/main.tf"), backend(name))))
}

/// The same, where `app` reads `net`.
fn reading() -> Repo {
    let repo = states();
    repo.write("app/read.tf", remote_state("net"));
    repo
}

fn with_jobs(repo: Repo, jobs: &[String]) -> Repo {
    repo.write(WORKFLOW, format!("on: push\njobs:\n{}", jobs.concat()));
    repo
}

/// A job of four lines that applies the state `name`, with one more setting.
fn job(name: &str, setting: &str) -> String {
    format!("  {name}:\n    {setting}\n    steps:\n      - run: tofu -chdir={name} apply\n")
}

fn steps(steps: &str) -> [String; 1] {
    [format!("  all:\n    steps:\n{steps}")]
}

#[track_caller]
fn assert_waves(repo: &Repo, expected: &[&[&str]]) {
    assert_eq!(repo.report("plan", &[]).waves(), expected);
}

const IN_TURN: &[&[&str]] = &[&["net"], &["data"], &["app"]];
const AT_ONCE: &[&[&str]] = &[&["app", "data", "net"]];

#[test]
fn needs_order_the_plan_through_jobs_that_apply_nothing() {
    let jobs = [
        job("app", "needs: [pause]"),
        "  pause:\n    needs: data\n    steps: [{run: sleep 5}]\n".to_owned(),
        job("data", "needs: net"),
        job(
            "net",
            "if: always() && !contains(needs.*.result, 'failure')",
        ),
    ];
    let repo = with_jobs(states(), &jobs);
    assert_waves(&repo, IN_TURN);
    repo.check(&[]).clean();
    repo.wavegraph(&["plan"]).says(&format!(
        "app is applied after data by a pipeline ({WORKFLOW}:4)"
    ));
    assert_eq!(repo.check(&["--root", "app"]).phases(), ["app"]);
}

#[test]
fn steps_apply_in_turn_wherever_they_name_their_directory() {
    let repo = states();
    repo.write("up.sh", "#!/bin/sh\ncd \"$1\"\nterraform apply\n");
    for way in [
        "      - {run: tofu apply, working-directory: NAME}\n",
        "      - {run: tofu apply, working-directory: '${{ github.workspace }}/NAME'}\n",
        "      - run: cd $GITHUB_WORKSPACE/NAME && terraform apply\n",
        "      - {run: 'tofu -chdir=\"$DIR\" apply', env: {DIR: NAME}}\n",
        "      - {run: 'tofu -chdir=${{ env.DIR || ''x'' }} apply', env: {DIR: NAME}}\n",
        "      - run: ./up.sh NAME\n",
        "      - {uses: someone/terraform-apply@v1, with: {path: NAME}}\n",
        "      - {uses: someone/terragrunt-action@v1, with: {tg_dir: NAME, tg_command: apply}}\n",
    ] {
        let all = ["net", "data", "app"].map(|name| way.replace("NAME", name));
        repo.write(
            WORKFLOW,
            format!("on: push\njobs:\n{}", steps(&all.concat())[0]),
        );
        assert_eq!(repo.report("plan", &[]).waves(), IN_TURN, "{way}");
    }
}

#[test]
fn only_what_applies_counts() {
    for way in [
        "      - run: tofu -chdir=NAME plan\n",
        "      - run: tofu -chdir=NAME apply -destroy\n",
        "      - run: tofu -chdir=NAME plan -destroy -out=p && tofu -chdir=NAME apply p\n",
        "      - run: tofu -chdir=NAME apply -target=a.b\n",
        "      - {run: tofu -chdir=NAME apply, if: failure()}\n",
        "      - {uses: someone/terraform-plan@v1, with: {path: NAME}}\n",
        "      - {uses: someone/terraform-apply@v1, with: {path: NAME, destroy: true}}\n",
    ] {
        let all = ["net", "data", "app"].map(|name| way.replace("NAME", name));
        let repo = with_jobs(states(), &steps(&all.concat()));
        assert_eq!(repo.report("plan", &[]).waves(), AT_ONCE, "{way}");
    }
}

#[test]
fn a_loop_orders_only_what_someone_listed() {
    let over = |list| format!("      - run: for d in {list}; do tofu -chdir=$d apply; done\n");
    assert_waves(&with_jobs(states(), &steps(&over("net data app"))), IN_TURN);
    assert_waves(&with_jobs(states(), &steps(&over("*/"))), AT_ONCE);
}

#[test]
fn a_matrix_runs_at_once_unless_it_is_held_to_one() {
    let matrix = |limit| {
        [format!(
            "  all:
    strategy:
      max-parallel: {limit}
      matrix:
        stack: [{{path: net}}, {{path: app}}, {{path: data}}]
        exclude: [{{stack: {{path: app}}}}]
        include: [{{stack: {{path: app}}}}]
    defaults: {{run: {{working-directory: '${{{{ matrix.stack.path }}}}'}}}}
    steps: [{{run: tofu apply}}]
"
        )]
    };
    assert_waves(&with_jobs(states(), &matrix(1)), IN_TURN);
    assert_waves(&with_jobs(states(), &matrix(3)), AT_ONCE);
}

const SHARED: &str = "-- .github/workflows/shared.yml --
on:
  workflow_call:
    inputs:
      directory: {type: string}
      verb: {type: string, default: apply}
jobs:
  run:
    if: inputs.verb == 'apply'
    steps:
      - uses: ./.github/actions/apply
        with: {where: '${{ inputs.directory }}'}
-- .github/actions/apply/action.yml --
inputs: {where: {}}
runs:
  using: composite
  steps:
    - run: tofu -chdir=${{ inputs.where }} apply
";

fn call(name: &str, needs: &str, verb: &str) -> String {
    format!(
        "  {name}:\n    needs: [{needs}]\n    uses: ./.github/workflows/shared.yml\n    with: {{directory: {name}{verb}}}\n"
    )
}

#[test]
fn own_workflows_and_actions_are_read_with_their_inputs() {
    let jobs = |verb| {
        [
            call("app", "data", verb),
            call("data", "net", verb),
            call("net", "", verb),
        ]
    };
    assert_waves(with_jobs(states(), &jobs("")).add(SHARED), IN_TURN);
    assert_waves(
        with_jobs(states(), &jobs(", verb: plan")).add(SHARED),
        AT_ONCE,
    );

    let repo = with_jobs(reading(), &[call("net", "", ""), call("app", "", "")]);
    let finding = repo.add(SHARED).check(&[]).only("run-order app");
    assert_eq!(finding.location(), format!("{WORKFLOW}:10"));
}

#[test]
fn each_choice_is_a_run_and_one_workflow_may_start_another() {
    let repo = states();
    repo.add(
        "-- .github/workflows/first.yml --
name: First
on: push
jobs: {net: {steps: [{run: tofu -chdir=net apply}]}}
-- .github/workflows/second.yml --
on:
  workflow_run: {workflows: [First]}
  workflow_dispatch: {inputs: {part: {type: choice, options: [app, data]}}}
jobs: {one: {steps: [{run: 'tofu -chdir=${{ inputs.part }} apply'}]}}
",
    );
    assert_waves(&repo, &[&["net"], &["app", "data"]]);
}

#[test]
fn the_code_wins_over_a_pipeline_which_is_then_reported() {
    let jobs = [
        job("app", "name: a"),
        job("net", "needs: app"),
        job("data", "needs: net"),
    ];
    let repo = with_jobs(reading(), &jobs);
    assert_waves(&repo, &[&["net"], &["app", "data"]]);
    let report = repo.check(&[]);
    assert_eq!(report.faults(), ["fragile run-order app"]);
    let finding = report.only("run-order");
    assert_eq!(
        finding.message,
        "app needs net, but a workflow applies it first"
    );
    assert_eq!(finding.location(), format!("{WORKFLOW}:6"));

    let repo = with_jobs(reading(), &[job("app", "name: a"), job("net", "name: n")]);
    let finding = repo.check(&[]).only("fragile run-order");
    assert!(finding.message.contains("without waiting"));
    with_jobs(repo, &[job("app", "needs: net"), job("net", "name: n")])
        .check(&[])
        .clean();
}

#[test]
fn a_pipeline_that_may_be_right_is_not_reported() {
    let elsewhere = "  other:\n    uses: someone/else/.github/workflows/up.yml@v1\n".to_owned();
    for jobs in [
        vec![job("app", "name: alone")],
        vec![
            job("app", "if: inputs.part == 'app'"),
            job("net", "if: inputs.part == 'net'"),
        ],
        vec![job("app", "needs: other"), job("net", "name: n"), elsewhere],
        steps(
            &["app", "net", "app"]
                .map(|it| format!("      - run: tofu -chdir={it} apply\n"))
                .concat(),
        )
        .into(),
    ] {
        with_jobs(reading(), &jobs).check(&[]).lacks("run-order");
    }
}

#[test]
fn pipelines_close_no_loop_with_each_other_or_through_a_cluster() {
    let repo = with_jobs(states(), &[job("net", "name: n"), job("app", "needs: net")]);
    let backwards = [job("net", "needs: app"), job("app", "name: a")].concat();
    repo.write(
        ".github/workflows/other.yml",
        format!("on: push\njobs:\n{backwards}"),
    );
    repo.check(&[]).clean().lacks("blocked");
    assert_waves(&repo, &[&["data", "net"], &["app"]]);

    let repo = with_jobs(states(), &[job("net", "name: n"), job("app", "needs: net")]);
    repo.add(
        r#"-- app/namespace.tf --
provider "kubernetes" { config_context = "one" }
resource "kubernetes_namespace_v1" "a" {
  metadata { name = "shop" }
}
-- net/map.tf --
provider "kubernetes" { config_context = "one" }
resource "kubernetes_config_map_v1" "a" {
  metadata {
    name      = "a"
    namespace = "shop"
  }
}
"#,
    );
    repo.check(&[]).lacks("blocked");
    repo.report("plan", &[]).in_order(&["app", "net"]);
}

#[test]
fn a_computed_directory_is_a_blind_spot_of_what_follows_it() {
    let script =
        "      - run: tofu -chdir=${{ vars.FIRST }} apply\n      - run: tofu -chdir=app apply\n";
    let report = with_jobs(states(), &steps(script)).check(&[]);
    report.blind_in(&["app"]).clean();
}

#[test]
fn a_workflow_that_calls_itself_or_is_broken_ends() {
    let again = "  again:\n    strategy: {matrix: {n: [1, 2, 3, 4, 5, 6]}}\n    uses: ./.github/workflows/deploy.yml\n";
    let repo = with_jobs(reading(), &[job("app", "name: a"), again.to_owned()]);
    assert_eq!(repo.check(&[]).blind_in(&["app"]).faults(), [""; 0]);
    let deep = format!("if: \"{}\"", "(!".repeat(50_000));
    for jobs in [
        [job("app", "needs: app")],
        [job("app", &deep)],
        ["  - [".to_owned()],
    ] {
        with_jobs(reading(), &jobs).check(&[]).clean();
    }
}

#[test]
fn atlantis_orders_by_groups_and_by_names() {
    let config = |projects: &str| format!("version: 3\nprojects:\n{projects}");
    let repo = states();
    let projects = "- {dir: app, execution_order_group: 1, depends_on: [d]}
- {dir: ./data, execution_order_group: 1, name: d}
- {dir: 'n*'}
";
    assert_waves(repo.write("atlantis.yaml", config(projects)), IN_TURN);

    let repo = reading();
    repo.write("atlantis.yaml", config("- dir: app\n- dir: net\n"));
    repo.check(&[]).clean();
    repo.write(
        "atlantis.yaml",
        config("- dir: app\n- {dir: net, execution_order_group: 1}\n"),
    );
    let finding = repo.check(&[]).only("fragile run-order app");
    assert_eq!(finding.location(), "atlantis.yaml:3");
}

#[test]
fn a_pipeline_wins_over_a_name_that_only_seems_to_match() {
    let repo = states();
    let role = |keyword: &str, profile: &str| {
        format!(
            "provider \"aws\" {{ profile = \"{profile}\" }}\n{keyword} \"aws_iam_role\" \"a\" {{ name = \"deployer\" }}\n"
        )
    };
    repo.write("net/role.tf", role("data", "one"))
        .write("app/role.tf", role("resource", "two"));
    repo.report("plan", &[]).in_order(&["app", "net"]);
    let repo = with_jobs(repo, &[job("net", "name: n"), job("app", "needs: net")]);
    assert_waves(&repo, &[&["data", "net"], &["app"]]);
    repo.check(&[]).blind_in(&["net"]).clean();
}
