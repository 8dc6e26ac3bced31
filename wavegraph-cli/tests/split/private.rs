//! What Git ignores, encrypts or is kept from stays out of what a split writes and shows.

use wavegraph_testkit::Repo;

use crate::{holds, refuses, two_steps};

const SECRET: &str = "marmalade-otter";

fn with_secret_variable(files: &str) -> Repo {
    let repo = two_steps(files);
    repo.write("infra/token.tf", "variable \"token\" {}\nresource \"terraform_data\" \"login\" {\n  input = [var.token, terraform_data.late]\n}\n");
    repo.commit("Start");
    repo
}

/// Splits, and requires that the secret is neither shown nor in any new file, and that the user is told.
#[track_caller]
fn keeps(repo: &Repo, told: &str) {
    let before = repo.snapshot();
    repo.wavegraph(&["split", "infra", "--keep", "1"])
        .success()
        .never_says(SECRET)
        .says(told);
    repo.wavegraph(&["split", "infra", "--keep", "1", "--write"])
        .success();
    for (file, bytes) in repo
        .snapshot()
        .iter()
        .filter(|(file, _)| !before.contains_key(*file))
    {
        assert!(!String::from_utf8_lossy(bytes).contains(SECRET), "{file}");
    }
}

#[test]
fn private_values_are_not_copied() {
    let value = format!("token = \"{SECRET}\"\n");
    let ignored =
        format!("-- .gitignore --\n/infra/terraform.tfvars\n-- infra/terraform.tfvars --\n{value}");
    keeps(
        &with_secret_variable(&ignored),
        "-var-file=../infra/terraform.tfvars",
    );

    let filtered = format!(
        "-- .gitattributes --\ninfra/envs/* filter=git-crypt\n-- infra/envs/a.tfvars --\n{value}"
    );
    keeps(
        &with_secret_variable(&filtered),
        "infra/envs/a.tfvars is committed through",
    );

    let sops =
        format!("-- infra/a.tfvars.json --\n{{\"token\": \"ENC[{SECRET}]\", \"sops\": {{}}}}\n");
    keeps(&with_secret_variable(&sops), "is encrypted with SOPS");
}

#[test]
fn the_diff_shows_no_value_of_a_sensitive_variable() {
    let repo = two_steps(&format!(
        "-- infra/token.tf --\nvariable \"token\" {{\n  sensitive = true\n  default = \"{SECRET}\"\n}}\n\
         resource \"terraform_data\" \"login\" {{\n  input = [var.token, terraform_data.late]\n}}\n\
         -- infra/terraform.tfvars --\ntoken = \"{SECRET}\"\n-- infra/stages/live.tfvars --\ntoken = \"{SECRET}\"\n"
    ));
    let shown = repo.wavegraph(&["split", "infra", "--keep", "1"]).success();
    shown
        .says("infra-services/stages/live.tfvars")
        .never_says(SECRET);
}

#[cfg(unix)]
#[test]
fn a_file_that_only_its_owner_reads_is_not_copied() {
    let repo = with_secret_variable("");
    repo.write("infra/a.auto.tfvars", format!("token = \"{SECRET}\"\n"));
    repo.run("chmod", &["-R", "go+r", "."]).success();
    repo.run("chmod", &["600", "infra/a.auto.tfvars"]).success();
    keeps(&repo, "private by its mode");
}

#[test]
fn private_backend_settings_stay_and_may_not_hold_the_key() {
    let files = |block: &str, file: &str| {
        format!(
            "-- .gitignore --\n/infra/backend.hcl\n-- infra/backend.hcl --\nsecret_key = \"{SECRET}\"\n{file}\n\
             -- infra/backend.tf --\nterraform {{\n  backend \"s3\" {{\n    {block}\n  }}\n}}\n"
        )
    };
    keeps(
        &with_secret_variable(&files("key = \"k\"", "bucket = \"b\"")),
        "-backend-config=../infra/backend.hcl",
    );
    refuses(
        &with_secret_variable(&files("bucket = \"b\"", "key = \"k\"")),
        "move the key",
    );
}

#[test]
fn a_units_private_data_stays() {
    let files = format!(
        "-- .gitignore --\n/infra/local.yaml\n-- infra/local.yaml --\ntoken: {SECRET}\n-- infra/terragrunt.hcl --\n"
    );
    keeps(
        &with_secret_variable(&files),
        "infra/local.yaml is ignored by Git",
    );
}

#[test]
fn private_code_is_not_copied() {
    let files = format!(
        "-- .gitignore --\n/infra/secret.tf\n-- infra/secret.tf --\nlocals {{\n  secret = \"{SECRET}\"\n}}\n\
         -- infra/user.tf --\nresource \"terraform_data\" \"user\" {{\n  input = [local.secret, terraform_data.late]\n}}\n"
    );
    let repo = with_secret_variable(&files);
    repo.wavegraph(&["split", "infra", "--keep", "1"])
        .exits(2)
        .says("infra/secret.tf")
        .never_says(SECRET);
}

#[test]
fn a_new_local_state_is_ignored_if_the_old_one_is() {
    let repo = with_secret_variable("-- .gitignore --\n/infra/terraform.tfstate*\n");
    repo.wavegraph(&["split", "infra", "--keep", "1", "--write"])
        .success();
    holds(
        &repo,
        "infra-services/.gitignore",
        "/terraform.tfstate.backup\n",
    );
    repo.git(&["check-ignore", "infra-services/terraform.tfstate"]);
}
