//! Environments that differ by Terraform's variables and workspaces.

use serde_json::json;
use wavegraph_testkit::Repo;

use crate::fixtures::*;

/// Its first plan fails if `on` is true.
fn state(on: &str) -> String {
    format!(
        "resource \"aws_eks_cluster\" \"main\" {{}}\n\
         resource \"aws_route\" \"a\" {{\n count = {on} && aws_eks_cluster.main.arn != \"\" ? 1 : 0\n}}\n"
    )
}

fn with_variable() -> Repo {
    let code = format!("variable \"on\" {{ type = bool }}\n{}", state("var.on"));
    Repo::new([("stacks/edge/main.tf", code)])
}

#[test]
fn each_file_of_variables_is_an_environment() {
    let repo = with_variable();
    repo.write("stacks/edge/envs/live.tfvars", "on = true")
        .write("stacks/edge/envs/trial.tfvars", "on = false");
    assert_eq!(verdicts(&repo, &[]), ["live blocked", "trial comes-up"]);
    assert_eq!(
        column(&repo, &[], "phases", "id"),
        ["TerraformState/stacks/edge"]
    );
    assert_eq!(
        check(&repo, &[]).json()["findings"][0]["environments"],
        json!(["live"])
    );
    repo.wavegraph(&["runbook", "--env", "trial"])
        .says("-var-file=./envs/trial.tfvars")
        .never_says("live")
        .never_says("VAR_FILE")
        .never_says("TF_VAR_on");
    repo.wavegraph(&["runbook"]).success().says("VAR_FILE");
}

#[test]
fn a_finding_that_environments_share_is_told_once() {
    let repo = with_variable();
    repo.write("stacks/edge/live.tfvars", "on = true")
        .write("stacks/edge/trial.tfvars", "on = true");
    let findings = &check(&repo, &[]).json()["findings"];
    assert_eq!(findings.as_array().unwrap().len(), 1);
    assert_eq!(findings[0]["environments"], json!(["live", "trial"]));
}

#[test]
fn files_above_a_state_count_while_a_variable_lacks_a_value() {
    let repo = with_variable();
    repo.write("stacks/other/main.tf", "variable \"on\" {}")
        .write("variables/live/common.tfvars", "on = false")
        .write("variables/live/edge.tfvars", "on = true")
        .write("variables/trial/common.tfvars", "on = false")
        .write("variables/trial/other.tfvars", "on = true");
    assert_eq!(verdicts(&repo, &[]), ["live blocked", "trial comes-up"]);
    repo.wavegraph(&["check", "-v"])
        .says("taken to be given variables/live/common.tfvars, variables/live/edge.tfvars");

    let config = "{version: 1, environments: {mine: {varFiles: ['variables/trial/*.tfvars']}}}";
    assert_eq!(
        verdicts(repo.write("wavegraph.yaml", config), &[]),
        ["mine comes-up"]
    );
    repo.replace("wavegraph.yaml", "trial/*", "live/{name}");
    assert_eq!(verdicts(&repo, &[]), ["mine blocked"]);
}

#[test]
fn the_caller_gives_files_and_variables() {
    let repo = with_variable();
    repo.write("settings/big.tfvars", "on = true")
        .write("stacks/edge/sizes/small.tfvars", "on = false");
    repo.check(&[]).clean();
    assert_eq!(
        verdicts(&repo, &["--var-file", "settings/big.tfvars"]),
        ["big blocked"]
    );
    assert_eq!(
        verdicts(&repo, &["--var-file", "sizes/small.tfvars"]),
        ["small comes-up"]
    );
    repo.check(&["--var", "on=true"])
        .has("blocked plan-time-need");
    repo.check(&["--var", "TF_VAR_on=true"])
        .has("blocked plan-time-need");
    repo.check(&["--var-file", "settings/big.tfvars", "--var", "on=false"])
        .clean();
    repo.wavegraph(&["check", "--var-file", "none.tfvars"])
        .exits(2)
        .says("none.tfvars");
    repo.wavegraph(&["check", "--var", "on"])
        .exits(2)
        .says("NAME=VALUE");
}

#[test]
fn a_runbook_never_holds_the_value_of_a_variable() {
    with_variable()
        .wavegraph(&["runbook", "--var", "on=hunter2"])
        .says("TF_VAR_on")
        .never_says("hunter2");
}

#[test]
fn workspaces_come_from_a_table_or_from_the_caller() {
    let table = "locals {\n on = { live = true, trial = false }\n}\n";
    let repo = Repo::new([(
        "edge/main.tf",
        table.to_owned() + &state("local.on[terraform.workspace]"),
    )]);
    assert_eq!(verdicts(&repo, &[]), ["live blocked", "trial comes-up"]);
    assert_eq!(verdicts(&repo, &["--workspace", "live"]), ["live blocked"]);
    repo.wavegraph(&["runbook", "--env", "trial"])
        .says("TF_WORKSPACE=trial tofu");
    let config = "{version: 1, environments: {one: {workspace: '{name}-x'}}}";
    repo.write("wavegraph.yaml", config)
        .wavegraph(&["runbook"])
        .says("TF_WORKSPACE=edge-x tofu");
}

#[test]
fn terragrunt_reads_the_variables_from_the_environment() {
    let repo = with_variable();
    repo.write(
        "stacks/edge/terragrunt.hcl",
        "inputs = { on = get_env(\"ROUTES\", \"no\") == \"yes\" }",
    );
    repo.check(&[]).clean();
    repo.check(&["--var", "ROUTES=yes"])
        .has("blocked plan-time-need");
}

#[test]
fn one_plan_holds_in_every_environment() {
    let repo = Repo::txtar(
        r#"
-- cluster/main.tf --
variable "name" {}
resource "aws_eks_cluster" "main" { name = var.name }
-- addons/main.tf --
variable "name" {}
data "aws_eks_cluster" "main" { name = var.name }
-- envs/live.tfvars --
name = "wren-live"
-- envs/trial.tfvars --
name = "wren-trial"
"#,
    );
    assert_eq!(repo.report("plan", &[]).waves(), [["cluster"], ["addons"]]);
    repo.wavegraph(&["impact", "cluster"]).says("addons");
}

#[test]
fn directories_with_the_usual_names_are_environments() {
    let repo = Repo::new([
        ("live/production/edge/main.tf", state("true")),
        ("live/staging/edge/main.tf", state("false")),
        ("accounts/main.tf", state("false")),
    ]);
    assert_eq!(
        verdicts(&repo, &[]),
        ["production blocked", "shared comes-up", "staging comes-up"]
    );
    assert_eq!(
        repo.check(&["--env", "staging"]).phases(),
        ["live/staging/edge"]
    );
}

#[test]
fn crds_that_the_plan_takes_out_come_after_the_state_that_makes_their_cluster() {
    let repo = Repo::txtar(
        r#"
-- cluster/main.tf --
resource "aws_eks_cluster" "main" { name = "wren" }
-- services/main.tf --
data "aws_eks_cluster" "main" { name = "wren" }
provider "helm" {
  kubernetes = { host = data.aws_eks_cluster.main.endpoint }
}
resource "helm_release" "user" {
  name  = "user"
  chart = "../user"
}
resource "helm_release" "maker" {
  name       = "maker"
  chart      = "../maker"
  depends_on = [helm_release.user]
}
-- user/Chart.yaml --
{apiVersion: v2, name: user, version: 1.0.0}
-- maker/Chart.yaml --
{apiVersion: v2, name: maker, version: 1.0.0}
"#,
    );
    repo.write("user/templates/kite.yaml", KITE)
        .write("maker/crds/kite.yaml", KITE_CRD);
    repo.report("plan", &[])
        .in_order(&["cluster", "maker-crds", "user", "maker"]);
}

#[test]
fn choosing_an_environment_does_not_vouch_for_its_states() {
    let repo = Repo::new([("examples/main.tf", "resource \"aws_vpc\" {}")]);
    repo.check(&["--env", "examples"])
        .blind_in(&["examples"])
        .clean();
    repo.check(&["--root", "examples"])
        .has("blocked render-failure");
}
