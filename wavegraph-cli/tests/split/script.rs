//! The migration script's promises, with the real programs and local states.

use std::collections::BTreeMap;

use wavegraph_testkit::{Output, Repo, Tofu, tool, tools};

use crate::two_steps;

/// Applies `infra` as people do before a split: what is needed first, then all.
fn apply(repo: &Repo, program: &[&str], options: &[&str]) {
    for target in [&["-target=terraform_data.early"][..], &[]] {
        let arguments = [
            &program[1..],
            &["apply", "-auto-approve", "-input=false"],
            target,
            options,
        ]
        .concat();
        Output::of(
            repo.command(program[0])
                .current_dir(repo.path().join("infra"))
                .args(arguments),
        )
        .success();
    }
}

fn split(repo: &Repo, keep: &str) {
    repo.wavegraph(&["split", "infra", "--keep", keep, "--write"])
        .success();
}

/// An applied state that has been split in its code.
fn applied_and_split<'a>(repo: &'a Repo, options: &[&str]) -> Option<Tofu<'a>> {
    let tofu = Tofu::offline(repo)?;
    tofu.run("infra", &[&["init"], options].concat()).success();
    apply(repo, &["tofu"], options);
    split(repo, "1");
    Some(tofu)
}

fn migrate(repo: &Repo, options: &[&str]) -> Output {
    repo.run("bash", &[&["infra/migrate_states.sh"], options].concat())
}

/// Every file but those that `init` makes.
fn files(repo: &Repo) -> BTreeMap<String, String> {
    let names = repo
        .snapshot()
        .into_keys()
        .filter(|name| !name.contains(".terraform"));
    names.map(|name| (name.clone(), repo.read(&name))).collect()
}

fn listed(tofu: &Tofu, state: &str) -> usize {
    tofu.run(state, &["state", "list"])
        .stdout
        .lines()
        .filter(|it| it.starts_with("terraform_data"))
        .count()
}

const STAGES: &str = r#"
    -- infra/stage.tf --
    variable "stage" {}

    resource "terraform_data" "named" {
      input = [var.stage, terraform.workspace, keys(terraform_data.late)]
    }
    -- infra/envs/live.tfvars --
    stage = "live"
    -- infra/envs/trial.tfvars --
    stage = "trial"
"#;

#[test]
fn nothing_changes_until_every_plan_is_empty_on_a_local_copy() {
    let repo = two_steps(STAGES);
    let Some(tofu) = applied_and_split(&repo, &["-var-file=envs/live.tfvars"]) else {
        return;
    };
    let before = files(&repo);
    migrate(&repo, &[]).exits(1).says("No state was changed");
    migrate(&repo, &["--var-file", "envs/trial.tfvars"])
        .exits(1)
        .says("1 to change");
    assert_eq!(files(&repo), before);
    migrate(
        &repo,
        &[
            "--var-file",
            "envs/trial.tfvars",
            "--allow-updates",
            "--dry-run",
        ],
    )
    .success();
    migrate(&repo, &["--var-file=infra/envs/live.tfvars", "--dry-run"]).success();
    assert_eq!(files(&repo), before);

    migrate(&repo, &["--var-file", "envs/live.tfvars"]).success();
    tofu.run(
        "infra-services",
        &["plan", "-detailed-exitcode", "-var-file=envs/live.tfvars"],
    )
    .success();
}

#[test]
fn an_applied_state_migrates_to_states_before_and_after_it() {
    let repo = Repo::txtar(
        r#"
        -- infra/main.tf --
        resource "terraform_data" "early" {}
        resource "terraform_data" "middle" { input = terraform_data.early.id }
        module "a" {
          source = "../site"
          id     = terraform_data.middle.id
        }
        module "b" {
          source = "../site"
          id     = terraform_data.middle.id
        }
        -- site/main.tf --
        variable "id" {}
        resource "terraform_data" "server" { input = var.id }
        resource "terraform_data" "record" { input = terraform_data.server.id }
        "#,
    );
    let Some(tofu) = Tofu::offline(&repo) else {
        return;
    };
    tofu.run("infra", &["init"]).success();
    apply(&repo, &["tofu"], &[]);
    let moves = ["--move", "*.early=first", "--move", "*.record=records"];
    repo.wavegraph(&[&["split", "infra", "--write"], &moves[..]].concat())
        .success();
    migrate(&repo, &[]).success();
    for state in ["first", "infra", "records"] {
        tofu.run(state, &["plan", "-detailed-exitcode"]).success();
    }
    tofu.run("records", &["state", "list"])
        .says("module.a.terraform_data.record")
        .says("module.b.terraform_data.record");
}

#[test]
fn allowing_updates_allows_no_replacement() {
    let repo = two_steps("");
    let Some(_tofu) = applied_and_split(&repo, &[]) else {
        return;
    };
    repo.replace("infra-services/main.tf", "input ", "triggers_replace ");
    migrate(&repo, &["--allow-updates"])
        .exits(1)
        .says("1 to destroy");
}

#[test]
fn a_rollback_restores_the_old_state_unless_it_would_lose_something() {
    let repo = two_steps("");
    let code = repo.read("infra/main.tf");
    let Some(tofu) = applied_and_split(&repo, &[]) else {
        return;
    };
    migrate(&repo, &["--rollback"])
        .exits(1)
        .says("Nothing has been pushed");
    migrate(&repo, &[]).success();
    migrate(&repo, &["--rollback"]).success();
    assert_eq!(
        [listed(&tofu, "infra"), listed(&tofu, "infra-services")],
        [2, 0]
    );
    repo.write("before/main.tf", code);
    tofu.run(
        "before",
        &[
            "plan",
            "-detailed-exitcode",
            "-state=../infra/terraform.tfstate",
        ],
    )
    .success();

    migrate(&repo, &[]).success();
    repo.write(
        "infra-services/new.tf",
        "resource \"terraform_data\" \"new\" {}\n",
    );
    tofu.apply("infra-services").success();
    migrate(&repo, &["--rollback"])
        .exits(1)
        .says("has changed since the migration");
    assert_eq!(
        [listed(&tofu, "infra"), listed(&tofu, "infra-services")],
        [1, 2]
    );
}

#[test]
fn each_workspace_migrates_by_itself() {
    let repo = two_steps(STAGES);
    let Some(tofu) = Tofu::offline(&repo) else {
        return;
    };
    for name in ["live", "trial"] {
        tofu.run("infra", &["workspace", "new", name]).success();
        apply(
            &repo,
            &["tofu"],
            &[&format!("-var-file=envs/{name}.tfvars")],
        );
    }
    split(&repo, "1");
    migrate(&repo, &["--workspace", "default"])
        .exits(1)
        .says("live trial");
    migrate(
        &repo,
        &[
            "--workspace",
            "live",
            "--var-file",
            "envs/live.tfvars",
            "--dry-run",
        ],
    )
    .success();
    tofu.run("infra-services", &["workspace", "list"])
        .never_says("live");
    migrate(
        &repo,
        &["--workspace", "live", "--var-file", "envs/live.tfvars"],
    )
    .success()
    .says("there: trial");
    assert_eq!(listed(&tofu, "infra"), 3);
    migrate(&repo, &["--var-file", "envs/trial.tfvars"]).success();
    assert_eq!(
        [listed(&tofu, "infra"), listed(&tofu, "infra-services")],
        [1, 2]
    );
}

#[test]
fn each_file_of_backend_settings_migrates_by_itself() {
    let repo = two_steps(
        "-- infra/backend.tf --\nterraform {\n  backend \"local\" {}\n}\n\
         -- infra/live.tfbackend --\npath = \"../states/live.tfstate\"\n\
         -- infra/trial.tfbackend --\npath = \"../states/trial.tfstate\"\n",
    );
    let Some(tofu) = Tofu::offline(&repo) else {
        return;
    };
    for file in ["live.tfbackend", "trial.tfbackend"] {
        tofu.run("infra", &["init", "-reconfigure", "-backend-config", file])
            .success();
        apply(&repo, &["tofu"], &[]);
    }
    split(&repo, "2");
    migrate(&repo, &[]).exits(1).says("live.tfbackend");
    migrate(&repo, &["--backend-config", "path=../states/live.tfstate"])
        .exits(1)
        .says("sets the key");
    for name in ["live", "trial"] {
        migrate(&repo, &["--backend-config", &format!("{name}.tfbackend")]).success();
        assert!(
            repo.read(&format!("states/{name}-base.tfstate"))
                .contains("\"early\"")
        );
        assert!(
            !repo
                .read(&format!("states/{name}.tfstate"))
                .contains("\"early\"")
        );
    }
}

#[test]
fn a_reader_that_would_miss_the_old_state_stops_it_before_any_push() {
    let repo = two_steps("-- infra/backend.tf --\nterraform {\n  backend \"local\" {}\n}\n");
    let Some(tofu) = Tofu::offline(&repo) else {
        return;
    };
    tofu.run(
        "infra",
        &["init", "-backend-config=path=../elsewhere.tfstate"],
    )
    .success();
    apply(&repo, &["tofu"], &[]);
    split(&repo, "1");
    let before = files(&repo);
    migrate(&repo, &[])
        .exits(1)
        .says("Unable to find remote state");
    assert_eq!(files(&repo), before);
}

#[test]
fn a_state_that_holds_resources_is_not_pushed_over() {
    let repo = two_steps("");
    let Some(_tofu) = applied_and_split(&repo, &[]) else {
        return;
    };
    repo.write(
        "infra-services/terraform.tfstate",
        repo.read("infra/terraform.tfstate"),
    );
    let before = files(&repo);
    migrate(&repo, &[]).exits(1).says("holds resources already");
    assert_eq!(files(&repo), before);
}

#[test]
fn encrypted_states_stay_encrypted_and_read_each_other() {
    let repo = two_steps(
        r#"
        -- .gitignore --
        *.tfvars
        -- infra/terraform.tfvars --
        phrase = "seven herons wade the weir"
        -- infra/encryption.tf --
        variable "phrase" {}

        terraform {
          encryption {
            key_provider "pbkdf2" "own" {
              passphrase = var.phrase
              iterations = 200000
            }
            method "aes_gcm" "own" {
              keys = key_provider.pbkdf2.own
            }
            state {
              method   = method.aes_gcm.own
              enforced = true
            }
            plan {
              method = method.aes_gcm.own
            }
          }
        }
        "#,
    );
    repo.commit("Start");
    let Some(tofu) = applied_and_split(&repo, &[]) else {
        return;
    };
    migrate(&repo, &[]).success();
    assert!(
        repo.read("infra-services/terraform.tfstate")
            .contains("encrypted_data")
    );
    tofu.run(
        "infra-services",
        &[
            "plan",
            "-detailed-exitcode",
            "-var-file=../infra/terraform.tfvars",
        ],
    )
    .success();
    repo.git(&["status", "--short", "--untracked-files"])
        .never_says(".migrate_states");
}

#[test]
fn the_program_is_the_one_that_the_repository_uses() {
    let Some(_both) = tools(["terraform", "tofu"]) else {
        return;
    };
    let repo = two_steps(
        "-- infra/pet.tf --\nresource \"random_pet\" \"a\" {\n  prefix = keys(terraform_data.late)[0]\n}\n",
    );
    let Some(_providers) = Tofu::offline(&repo) else {
        return;
    };
    repo.run("terraform", &["-chdir=infra", "init"]).success();
    apply(&repo, &["terraform"], &[]);
    split(&repo, "1");
    migrate(&repo, &["--binary", "no-such-program"])
        .exits(1)
        .says("not installed");
    migrate(&repo, &[]).success().says("with Terraform v");
    assert!(
        repo.read("infra-services/terraform.tfstate")
            .contains("registry.terraform.io/hashicorp/random")
    );
    migrate(&repo, &["--rollback"]).success();

    for (file, text) in [
        (".terraform-version", "1.9.0\n"),
        (".tool-versions", "terraform 1.9.0\n"),
    ] {
        let repo = two_steps("");
        split(repo.write(file, text), "1");
        crate::holds(&repo, "infra/migrate_states.sh", "program='terraform'");
    }
}

#[test]
fn a_unit_with_an_included_key_migrates_into_a_state_of_its_own() {
    let repo = two_steps(
        r#"
        -- root.hcl --
        remote_state {
          backend  = "local"
          generate = { path = "backend.tf", if_exists = "overwrite" }
          config   = { path = "${get_parent_terragrunt_dir()}/states/shop.tfstate" }
        }
        -- infra/terragrunt.hcl --
        include "root" {
          path = find_in_parent_folders("root.hcl")
        }
        "#,
    );
    let (Some(_tofu), Some(_terragrunt)) = (Tofu::offline(&repo), tool("terragrunt")) else {
        return;
    };
    apply(&repo, &["terragrunt", "run", "--"], &[]);
    split(&repo, "2");
    let before = repo.read("states/shop.tfstate");
    migrate(&repo, &["--dry-run"]).success();
    assert_eq!(repo.read("states/shop.tfstate"), before);
    migrate(&repo, &[]).success();
    assert!(repo.read("states/shop-base.tfstate").contains("\"early\""));
    assert!(!repo.read("states/shop.tfstate").contains("\"early\""));
}
