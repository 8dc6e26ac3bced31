//! What `--write` leaves.

use wavegraph_testkit::{Repo, tool};

use crate::{holds, with_cluster};

/// Splits `infra` with the cluster staying, and holds the result against `check` and `tofu fmt`.
#[track_caller]
fn split(repo: &Repo, options: &[&str]) {
    repo.wavegraph(&[&["split", "infra", "--keep", "1", "--write"], options].concat())
        .success();
    repo.check(&[]).lacks("provider-from-own-state");
    if let Some(tofu) = tool("tofu") {
        repo.run(&tofu, &["fmt", "-check", "-diff", "-recursive"])
            .success();
    }
}

#[test]
fn blocks_move_with_their_comments_and_only_what_they_need() {
    let repo = with_cluster(
        r#"
        -- infra/main.tf --
        variable "team" {}
        variable "size" {}

        locals {
          early_only = var.size
          # Shown on every object.
          owner = "${var.team}-${aws_eks_cluster.main.arn}" # not a secret
          both  = 1                                         # shared
        }

        resource "random_password" "admin" {
          count  = local.both
          length = local.early_only
        }

        /* The first
           administrator. */
        resource "kubernetes_secret_v1" "admin" {
          data = {
            owner    = local.owner
            password = random_password.admin[0].result
            n        = local.both
            policy   = templatefile("${path.module}/policy.json", { shared = file("../shared.txt") })
            plain    = file("policy.json")
          }

          depends_on = [aws_eks_cluster.main]
        }
        -- infra/policy.json --
        -- infra/terraform.tfvars --
        size = 3
        team = "a"
        "#,
    );
    split(&repo, &["--pin", "random_password.admin=1"]);
    let expected = r#"variable "team" {}

locals {
  # Shown on every object.
  owner = "${var.team}-${data.terraform_remote_state.infra.outputs.aws_eks_cluster_main.arn}" # not a secret
  both  = 1                                                                                   # shared
}

/* The first
   administrator. */
resource "kubernetes_secret_v1" "admin" {
  data = {
    owner    = local.owner
    password = sensitive(data.terraform_remote_state.infra.outputs.random_password_admin[0].result)
    n        = local.both
    policy   = templatefile("${path.module}/../infra/policy.json", { shared = file("../shared.txt") })
    plain    = file("../infra/policy.json")
  }

  # An earlier state holds aws_eks_cluster.main.
}
"#;
    assert_eq!(repo.read("infra-services/main.tf"), expected);
    assert_eq!(
        repo.read("infra-services/terraform.tfvars"),
        "team = \"a\"\n"
    );
    holds(
        &repo,
        "infra/main.tf",
        "locals {\n  early_only = var.size\n  both       = 1 # shared\n}\n",
    );
    assert!(!repo.read("infra/main.tf").contains("administrator"));
}

#[test]
fn other_states_follow_an_output_that_moves() {
    let repo = with_cluster(
        r#"
        -- infra/main.tf --
        terraform {
          backend "gcs" {
            bucket = "states"
            prefix = "prod/infra"
          }
        }

        resource "kubernetes_namespace_v1" "apps" {}

        output "namespace" { value = kubernetes_namespace_v1.apps.id }
        output "cluster" { value = aws_eks_cluster.main.id }
        -- app/main.tf --
        data "terraform_remote_state" "up" {
          backend = "gcs"
          config  = { bucket = "states", prefix = "prod/infra" }
        }

        resource "terraform_data" "a" {
          input = [data.terraform_remote_state.up.outputs.namespace, data.terraform_remote_state.up.outputs.cluster]
        }
        "#,
    );
    split(&repo, &[]);
    holds(
        &repo,
        "infra-services/main.tf",
        "prefix = \"prod/infra-services\"",
    );
    holds(&repo, "app/main.tf", "prefix = \"prod/infra-services\"");
    holds(
        &repo,
        "app/main.tf",
        "up_services.outputs.namespace, data.terraform_remote_state.up.outputs.cluster",
    );
    repo.report("plan", &[])
        .in_order(&["infra", "infra-services", "app"]);
}

#[test]
fn a_workspace_in_the_cloud_is_read_through_tfe_outputs() {
    let repo = with_cluster(
        "-- infra/main.tf --\nterraform {\n  cloud {\n    organization = \"acme\"\n    workspaces {\n      name = \"prod\"\n    }\n  }\n}\n\
         resource \"kubernetes_namespace_v1\" \"apps\" {}\n",
    );
    split(&repo, &[]);
    holds(&repo, "infra-services/main.tf", "name = \"prod-services\"");
    holds(
        &repo,
        "infra-services/cluster.tf",
        "nonsensitive(local.from_infra.aws_eks_cluster_main).endpoint",
    );
    repo.report("plan", &[])
        .in_order(&["infra", "infra-services"]);
}

#[test]
fn a_module_that_others_call_is_divided_in_copies() {
    let module = "resource \"aws_iam_role\" \"a\" {}\n\nresource \"kubernetes_service_account_v1\" \"a\" {\n  role = aws_iam_role.a.arn\n}\n";
    let repo = with_cluster(
        "-- infra/main.tf --\nmodule \"team\" {\n  source = \"../team\"\n  count  = 2\n}\n\
         -- other/main.tf --\nmodule \"team\" {\n  source = \"../team\"\n}\n",
    );
    repo.write("team/main.tf", module);
    split(&repo, &["--pin", "module.team.aws_iam_role.a=1"]);
    assert_eq!(repo.read("team/main.tf"), module);
    holds(&repo, "infra/main.tf", "source = \"../team-main\"");
    holds(
        &repo,
        "infra-services/main.tf",
        "outputs.module_team_aws_iam_role_a[count.index]",
    );
    holds(
        &repo,
        "team-services/main.tf",
        "role = var.aws_iam_role_a.arn",
    );
}

#[test]
fn line_ends_survive() {
    let repo = with_cluster("-- infra/main.tf --\nresource \"kubernetes_namespace_v1\" \"a\" {}\n");
    repo.write(
        "infra/cluster.tf",
        repo.read("infra/cluster.tf").replace('\n', "\r\n"),
    );
    repo.wavegraph(&["split", "infra", "--write"]).success();
    assert_eq!(
        repo.read("infra/cluster.tf"),
        "resource \"aws_eks_cluster\" \"main\" {\r\n  name = \"main\"\r\n}\r\n"
    );
}

#[test]
fn import_and_removed_blocks_can_stand_in_for_the_script() {
    let repo = with_cluster("-- infra/main.tf --\nresource \"kubernetes_namespace_v1\" \"a\" {}\n");
    split(&repo, &["--import-blocks"]);
    holds(
        &repo,
        "infra/migration.tf",
        "from = kubernetes_namespace_v1.a",
    );
    holds(
        &repo,
        "infra-services/migration.tf",
        "to = kubernetes_namespace_v1.a",
    );
    assert!(!repo.snapshot().contains_key("infra/migrate_states.sh"));
}

#[test]
fn the_script_passes_shellcheck_whatever_the_directory_is_called() {
    let Some(shellcheck) = tool("shellcheck") else {
        return;
    };
    let repo = Repo::new([(
        "it's $(here)/main.tf",
        format!(
            "{}resource \"kubernetes_namespace_v1\" \"a\" {{}}\n",
            crate::CLUSTER
        ),
    )]);
    repo.wavegraph(&["split", "it's $(here)", "--write"])
        .success();
    holds(
        &repo,
        "it's $(here)/migrate_states.sh",
        r"states=('.' '../it'\''s $(here)-services')",
    );
    repo.run(
        &shellcheck,
        &["--exclude=SC2016", "it's $(here)/migrate_states.sh"],
    )
    .success();
}
