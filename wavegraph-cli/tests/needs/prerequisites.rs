//! Each prerequisite has the likeliest reason why nothing provides it.

use wavegraph_testkit::Repo;

use crate::fixtures::*;
use crate::{chart_app, in_turn, one_sync, prerequisite, report};

fn reader(secret: &str) -> String {
    workload(
        "Deployment",
        "shop",
        &format!("envFrom: [{{secretRef: {{name: {secret}}}}}]"),
    )
}

fn secret(name: &str) -> String {
    object("v1", "Secret", name, "")
}

#[track_caller]
fn assert_class(repo: &Repo, need: &str, class: &str, hint: &str) {
    let found = prerequisite(&report(repo), need);
    assert_eq!(found["class"], class, "{found}");
    assert!(
        found["hint"].as_str().unwrap_or_default().contains(hint),
        "{found}"
    );
}

#[test]
fn a_root_secret_is_in_hand_and_no_suspect() {
    let repo = one_sync(&[reader("login")]);
    assert_class(&repo, "Secret/root/login", "in-hand", "");
    repo.wavegraph(&["check"])
        .says("Have in hand: Secret/root/login")
        .never_says("prerequisite[");
    assert_eq!(report(&repo).json["environments"][0]["verdict"], "comes-up");
}

#[test]
fn a_slip_of_the_keyboard_is_suspect_and_shown() {
    let repo = one_sync(&[reader("shop-lgoin"), secret("shop-login")]);
    assert_class(
        &repo,
        "Secret/root/shop-lgoin",
        "suspect",
        "called shop-login",
    );
    repo.wavegraph(&["check"])
        .success()
        .says("prerequisite[suspect]: Secret/root/shop-lgoin");
    assert_eq!(report(&repo).json["environments"][0]["verdict"], "likely");
}

#[test]
fn numbered_siblings_are_no_slip() {
    assert_class(
        &one_sync(&[reader("shard-1"), secret("shard-2")]),
        "Secret/root/shard-1",
        "in-hand",
        "",
    );
}

#[test]
fn a_namesake_in_another_namespace_is_suspect() {
    assert_class(
        &in_turn(&[secret("login")], &[reader("login")]),
        "Secret/second/login",
        "suspect",
        "in the namespace first",
    );
}

#[test]
fn a_manifest_that_its_kustomization_leaves_out_is_suspect() {
    let repo = one_sync(&[reader("login")]);
    repo.write(
        "root/kustomization.yaml",
        "resources:\n- all.yaml\n# - login.yaml\n",
    );
    repo.write("root/login.yaml", secret("login"));
    assert_class(&repo, "Secret/root/login", "suspect", "root/login.yaml:5");
    repo.write(
        "root/login.yaml",
        object("bitnami.com/v1alpha1", "SealedSecret", "login", ""),
    );
    assert_class(&repo, "Secret/root/login", "suspect", "root/login.yaml:5");
}

#[test]
fn a_secret_that_is_kept_for_a_person_to_apply_is_in_hand() {
    let repo = one_sync(&[reader("login")]);
    repo.write("by-hand/login.yaml", secret("login"));
    assert_class(&repo, "Secret/root/login", "in-hand", "");
}

#[test]
fn crds_that_are_switched_off_are_suspect() {
    let issuer = object("cert-manager.io/v1", "ClusterIssuer", "main", "");
    let repo = platform(&[
        (
            "root",
            &[
                chart_app("certs", "cert-manager", "1.21.1", ""),
                app("user"),
            ],
        ),
        ("user", &[issuer]),
    ]);
    assert_class(
        &repo,
        "cert-manager.io/ClusterIssuer",
        "suspect",
        "switched on",
    );
}

#[test]
fn an_unknown_operator_probably_makes_the_secret_named_after_its_object() {
    let repo = one_sync(&[crd(), kite("red"), reader("red-token")]);
    assert_class(
        &repo,
        "Secret/root/red-token",
        "unread",
        "Kite red, in root",
    );
}

#[test]
fn what_terraform_lacks_may_be_in_a_cluster_that_was_not_matched() {
    let repo = one_sync(&[object("v1", "Namespace", "mail", "")]);
    repo.write(
        "logins/main.tf",
        r#"
provider "kubernetes" {
  config_path = "~/.kube/config"
}
resource "kubernetes_secret_v1" "login" {
  metadata {
    name      = "login"
    namespace = "mail"
  }
}"#,
    );
    assert_class(
        &repo,
        "Namespace/mail",
        "unread",
        "root provides it, if the two reach the same cluster",
    );
}
