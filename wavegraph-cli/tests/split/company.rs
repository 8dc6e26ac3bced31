//! What stays together: servers and logins, helpers and what they serve, objects and their namespaces.

use wavegraph_testkit::Repo;

use crate::{states, with_cluster};

/// A server whose password is made here, and a provider with these settings.
fn database(settings: &str) -> Repo {
    let repo = Repo::txtar(
        r#"
        -- infra/main.tf --
        resource "random_password" "admin" {}
        resource "acme_server" "main" {
          login    = "admin"
          password = random_password.admin.result
        }
        resource "random_password" "reader" {}
        resource "mysql_user" "reader" { plaintext_password = random_password.reader.result }
        resource "mysql_database" "a" {}
        resource "mysql_database" "b" {}
        "#,
    );
    repo.write(
        "infra/provider.tf",
        format!("provider \"mysql\" {{\n{settings}\n}}\n"),
    );
    repo
}

#[test]
fn a_server_and_its_password_go_before_the_provider() {
    let password = "password = random_password.admin.result";
    for settings in [
        password.to_owned(),
        format!("username = acme_server.main.login\n{password}"),
    ] {
        assert_eq!(
            states(&database(&settings), &[])[0],
            "infra-base: random_password.admin acme_server.main"
        );
    }
}

#[test]
fn a_helper_moves_with_what_it_serves() {
    let repo = database("password = random_password.admin.result");
    assert_eq!(
        states(&repo, &["--keep", "1"])[1],
        "infra-services: random_password.reader mysql_user.reader mysql_database.a mysql_database.b"
    );
}

#[test]
fn a_login_stays_with_its_cluster() {
    let repo = with_cluster(
        r#"
        -- infra/main.tf --
        resource "aws_eks_access_entry" "ci" { cluster_name = aws_eks_cluster.main.name }
        resource "kubernetes_namespace_v1" "a" {}
        "#,
    );
    assert_eq!(
        states(&repo, &["--keep", "2"])[0],
        "infra-base: aws_eks_cluster.main aws_eks_access_entry.ci"
    );
}

#[test]
fn the_bucket_of_the_backend_is_in_the_first_state() {
    let repo = with_cluster(
        r#"
        -- infra/main.tf --
        terraform {
          backend "s3" {
            bucket = "acme-states"
            key    = "infra.tfstate"
          }
        }
        resource "aws_s3_bucket" "states" { bucket = "acme-states" }
        resource "kubernetes_namespace_v1" "a" {}
        "#,
    );
    assert_eq!(
        states(&repo, &["--keep", "2"])[0],
        "infra-base: aws_eks_cluster.main aws_s3_bucket.states"
    );
}

#[test]
fn a_namespace_that_is_only_named_comes_first() {
    let repo = Repo::txtar(
        r#"
        -- infra/a.tf --
        resource "kubernetes_config_map_v1" "settings" {
          metadata {
            name      = "settings"
            namespace = "shop"
          }
        }
        -- infra/b.tf --
        resource "kubernetes_namespace_v1" "shop" {
          metadata { name = "shop" }
        }
        "#,
    );
    assert_eq!(
        states(&repo, &["--by", "file"]),
        [
            "infra: kubernetes_namespace_v1.shop",
            "infra-a: kubernetes_config_map_v1.settings"
        ]
    );
}

#[test]
fn a_remote_module_gets_no_login_that_it_does_without() {
    let repo = database("password = random_password.admin.result");
    repo.write(
        "infra/queue.tf",
        "module \"queue\" {\n  source = \"acme/queue/aws\"\n}\n",
    );
    repo.wavegraph(&["split", "infra", "--move", "module.queue=queue", "--write"])
        .success();
    let files = repo.snapshot();
    assert!(files.contains_key("queue/queue.tf") && !files.contains_key("queue/provider.tf"));
}
