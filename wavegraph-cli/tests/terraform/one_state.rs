//! Faults inside one state, and how its files are read.

use wavegraph_testkit::Repo;

use crate::{backend, remote_state};

const CLUSTER: &str = "resource \"aws_eks_cluster\" \"main\" {\n name = \"main\"\n}\n";

fn state(parts: &[&str]) -> Repo {
    Repo::new([("s/main.tf", parts.concat())])
}

#[test]
fn a_provider_is_followed_through_aliases_and_module_calls() {
    let repo = Repo::txtar(
        r#"
        -- s/main.tf --
        resource "aws_instance" "vault" {}
        provider "vault" {
          address = "https://vault.example"
        }
        provider "vault" {
          alias   = "new"
          address = "https://${aws_instance.vault.private_dns}"
        }
        module "policies" {
          source    = "../policies"
          providers = { vault = vault.new }
        }
        -- policies/main.tf --
        resource "vault_policy" "read" {}
        "#,
    );
    let report = repo.check(&[]);
    assert_eq!(report.faults(), ["fragile provider-from-own-state s"]);
    assert_eq!(report.only("aws_instance.vault").location(), "s/main.tf:7");
    repo.wavegraph(&["check"])
        .says("untested")
        .says("wavegraph split s");

    repo.replace("s/main.tf", "vault = vault.new", "vault = vault")
        .check(&[])
        .clean();
}

#[test]
fn an_absent_module_is_blamed_only_for_what_it_must_compute() {
    let labels = "module \"labels\" {\n source = \"acme/labels/null\"\n}\n";
    let aws = "provider \"aws\" {\n region = module.labels.region\n}\nresource \"aws_vpc\" \"a\" {\n for_each = module.labels.names\n}\n";
    let report = state(&[labels, aws]).check(&[]);
    report.blind_in(&["s"]).clean();

    let vpc = "module \"vpc\" {\n source = \"terraform-aws-modules/vpc/aws\"\n}\n";
    let user = |setting| format!("resource \"aws_route\" \"a\" {{\n {setting}\n}}\n");
    state(&[vpc, &user("for_each = toset(module.vpc.private_subnets)")])
        .check(&[])
        .has("blocked plan-time-need module.vpc");
    state(&[vpc, &user("count = length(module.vpc.private_subnets)")])
        .check(&[])
        .blind_in(&["s"])
        .clean();
}

#[test]
fn a_module_that_init_has_installed_is_read() {
    let repo = Repo::txtar(
        r#"
        -- s/main.tf --
        module "role" {
          source = "acme/role/aws"
        }
        -- s/.terraform/modules/modules.json --
        {"Modules": [{"Key": "role", "Dir": ".terraform/modules/role"}]}
        -- s/.terraform/modules/role/main.tf --
        resource "aws_iam_policy" "a" {}
        resource "aws_iam_role_policy_attachment" "a" {
          for_each = toset([aws_iam_policy.a.arn])
        }
        "#,
    );
    let report = repo.check(&[]);
    assert_eq!(
        report
            .has("blocked module.role.aws_iam_policy.a")
            .blind_spots(),
        [""; 0]
    );
}

#[test]
fn a_fault_behind_a_variable_counts_only_if_its_value_is_sure() {
    let repo = state(&[
        CLUSTER,
        "variable \"on\" {\n default = false\n}\nresource \"aws_route\" \"a\" {\n count = var.on && aws_eks_cluster.main.arn != \"\" ? 1 : 0\n}\n",
    ]);
    repo.check(&[]).clean();
    repo.write("s/env/prod.tfvars", "on = true\n")
        .check(&[])
        .has("blocked plan-time-need");
    repo.write("s/env/test.tfvars", "on = false\n")
        .check(&["--env", "test"])
        .clean();
    repo.remove("s/env/prod.tfvars").remove("s/env/test.tfvars");
    repo.write("s/a.auto.tfvars.json", r#"{"on": true}"#)
        .check(&[])
        .has("blocked plan-time-need");
}

#[test]
fn a_lookup_of_the_states_own_resource_needs_deferring() {
    let lookup = |setting| format!("data \"aws_eks_cluster\" \"main\" {{\n {setting}\n}}\n");
    state(&[CLUSTER, &lookup("name = \"main\"")])
        .check(&[])
        .has("blocked plan-time-need aws_eks_cluster.main");
    for deferred in [
        "name = aws_eks_cluster.main.name",
        "name = \"main\"\n depends_on = [aws_eks_cluster.main]",
        "name = \"other\"",
    ] {
        state(&[CLUSTER, &lookup(deferred)]).check(&[]).clean();
    }
}

#[test]
fn each_kind_of_backend_can_be_its_own() {
    for (kind, setting, resource, argument) in [
        ("s3", "bucket", "aws_s3_bucket", "bucket"),
        ("s3", "dynamodb_table", "aws_dynamodb_table", "name"),
        ("gcs", "bucket", "google_storage_bucket", "name"),
        (
            "azurerm",
            "storage_account_name",
            "azurerm_storage_account",
            "name",
        ),
    ] {
        let backend =
            format!("terraform {{\n backend \"{kind}\" {{\n {setting} = \"ours\"\n }}\n}}\n");
        let made =
            |name| format!("resource \"{resource}\" \"a\" {{\n {argument} = \"{name}\"\n}}\n");
        let report = state(&[&backend, &made("ours")]).check(&[]);
        assert_eq!(report.only("manual own-backend").location(), "s/main.tf:3");
        state(&[&backend, &made("other")])
            .check(&[])
            .lacks("own-backend");
    }
}

#[test]
fn a_partial_backend_is_completed_by_its_only_file() {
    let repo = state(&[
        "terraform {\n backend \"s3\" {}\n}\nresource \"aws_s3_bucket\" \"a\" {\n bucket = \"ours\"\n}\n",
    ]);
    repo.write("s/prod.tfbackend", "bucket = \"ours\"\n");
    assert_eq!(
        repo.check(&[]).only("own-backend").location(),
        "s/prod.tfbackend:1"
    );
    repo.write("s/test.tfbackend", "bucket = \"theirs\"\n")
        .check(&[])
        .lacks("own-backend");
}

#[test]
fn only_unrelated_services_widen_the_blast_radius() {
    let resource = |type_name| format!("resource \"{type_name}\" \"a\" {{}}\n");
    state(&[
        CLUSTER,
        &resource("random_id"),
        &resource("awscc_s3_bucket"),
    ])
    .check(&[])
    .lacks("blast-radius");
    state(&[CLUSTER, &resource("cloudflare_zone")])
        .check(&[])
        .has("advice blast-radius s");
}

#[test]
fn a_state_that_does_not_parse_hides_no_other() {
    let repo = Repo::new([
        ("bad/main.tf", "\nresource \"a\" {{ name }} {}\n".to_owned()),
        ("wrong/main.tf", "\nlocals {\n".to_owned()),
        (
            ".hidden/main.tf",
            backend("a") + "resource \"aws_s3_bucket\" \"a\" {\n bucket = \"states\"\n}\n",
        ),
    ]);
    let report = repo.check(&[]);
    assert_eq!(
        report.faults(),
        ["blocked render-failure wrong", "manual own-backend .hidden"]
    );
    assert_eq!(report.blind_spots(), ["bad"]);
}

#[test]
fn an_imported_resource_is_known_to_the_first_plan() {
    let user = "resource \"aws_route\" \"a\" {\n for_each = toset([aws_eks_cluster.main.arn])\n}\n";
    state(&[CLUSTER, user])
        .check(&[])
        .has("blocked plan-time-need");
    state(&[
        CLUSTER,
        user,
        "import {\n to = aws_eks_cluster.main\n id = \"main\"\n}\n",
    ])
    .check(&[])
    .clean();
}

#[test]
fn a_kubeconfig_that_the_state_writes_is_fragile() {
    let repo = state(&[
        "resource \"local_file\" \"config\" {\n filename = \"kubeconfig\"\n}\n",
        "provider \"helm\" {\n kubernetes = { config_path = local_file.config.filename }\n}\n",
        "resource \"helm_release\" \"a\" {}\n",
    ]);
    assert_eq!(
        repo.check(&[]).only("fragile local_file.config").location(),
        "s/main.tf:5"
    );
}

#[test]
fn a_secret_value_that_no_resource_writes_is_a_prerequisite() {
    let secret = "resource \"aws_secretsmanager_secret\" \"a\" {\n name = \"token\"\n}\n";
    let read = "data \"aws_secretsmanager_secret_version\" \"a\" {\n secret_id = \"token\"\n}\n";
    let report = state(&[secret, read]).check(&[]);
    assert_eq!(
        report.clean().prerequisites(),
        ["aws_secretsmanager_secret_version.token"]
    );
    let write = "resource \"aws_secretsmanager_secret_version\" \"a\" {}\n";
    state(&[secret, read, write])
        .check(&[])
        .has("blocked plan-time-need");
}

const FAULT: &str = "resource \"aws_vpc\" \"a\" {}\nresource \"aws_route\" \"a\" {\n for_each = toset([aws_vpc.a.id])\n}\n";

#[test]
fn the_faults_of_a_marked_state_are_advice_unless_it_is_named_or_needed() {
    for directory in ["old --", "old.disabled", "disabled/old"] {
        let repo = Repo::new([(format!("{directory}/main.tf"), backend("old") + FAULT)]);
        repo.check(&[]).has("blocked plan-time-need");

        repo.write("live/main.tf", backend("live"));
        repo.check(&[])
            .has("advice plan-time-need")
            .lacks("blocked");
        repo.wavegraph(&["check", "-v"])
            .success()
            .says("advice, not blocked");
        repo.check(&["--root", directory])
            .has("blocked plan-time-need");

        repo.write("live/main.tf", backend("live") + &remote_state("old"))
            .check(&[])
            .has("blocked plan-time-need");
    }
}
