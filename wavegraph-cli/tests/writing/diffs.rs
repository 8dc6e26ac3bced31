//! The diffs that the commands print show no secret.

use super::*;

/// A ConfigMap that two workloads read, and whose late wave stands in the third line after a Secret's data.
fn after_a_secret() -> Repo {
    let repo = Repo::new([("bootstrap.yaml", fixtures::app("root"))]);
    let pod = fixtures::workload("Deployment", "web", &fixtures::reading("tuning"));
    let secret =
        "---\napiVersion: v1\nkind: Secret\nmetadata: {name: login}\nstringData:\n  pin: hush\n";
    let late = "---\nmetadata:\n  annotations: {argocd.argoproj.io/sync-wave: '1'}\n  name: tuning\n\
                apiVersion: v1\nkind: ConfigMap\n";
    let second = pod.replace("name: web", "name: shop");
    repo.write("root/all.yaml", [&pod, &second, secret, late].concat());
    repo
}

#[test]
fn a_fix_beside_a_secret_leaves_it_out_and_still_applies() {
    let (patched, written) = (after_a_secret(), after_a_secret());
    let diff = written
        .wavegraph(FIX)
        .success()
        .says("name: tuning")
        .never_says("hush")
        .stdout;
    Output::with_input(patched.command("git").arg("apply"), &diff).success();
    assert!(patched.snapshot() == written.snapshot());
}

#[test]
fn a_split_masks_the_sensitive_values_that_it_moves_and_writes_them_whole() {
    let repo = to_split();
    repo.add(
        r#"
-- infra/login.tf --
variable "pin" {
  sensitive = true
  default   = "hush-default"
}

resource "kubernetes_secret" "login" {
  metadata { name = "login" }
  data = { pin = var.pin }
}
-- infra/terraform.tfvars --
pin = "hush-value"
"#,
    );
    let split = |more: &[&str]| {
        repo.wavegraph(&[&["split", "infra", "--keep", "1"], more].concat())
            .success()
            .never_says("hush")
    };
    split(&[]).says("cannot be applied").says("var.pin");
    split(&["--format", "json"]);
    split(&["--write"]);
    let all = String::from_utf8(repo.snapshot().into_values().flatten().collect()).unwrap();
    assert!(
        all.contains("hush-default") && all.contains("hush-value") && !all.contains("<hidden>")
    );
}

#[test]
fn a_password_with_a_slash_is_left_out_of_the_context() {
    let repo = after_a_secret();
    let comment = "  name: tuning # https://me:12/hush@git.example/r\n";
    repo.replace("root/all.yaml", "  name: tuning\n", comment)
        .wavegraph(FIX)
        .says("sync-wave")
        .never_says("hush");
}
