//! The written code passes the real `tofu validate`.

use wavegraph_testkit::{Repo, Tofu, tool};

use crate::{holds, refuses, two_steps};

#[track_caller]
fn validates(repo: &Repo, options: &[&str]) {
    repo.wavegraph(&[&["split", "infra", "--keep", "1", "--write"], options].concat())
        .success();
    let Some(tofu) = Tofu::offline(repo) else {
        return;
    };
    for state in ["infra", "infra-services"] {
        tofu.run(state, &["init"]).success();
        tofu.run(state, &["validate"])
            .success()
            .never_says("Warning");
    }
}

#[test]
fn a_divided_module_is_passed_the_providers_that_it_declares() {
    let repo = Repo::txtar(
        r#"
        -- infra/main.tf --
        terraform {
          required_providers {
            random = { source = "hashicorp/random" }
            local  = { source = "hashicorp/local" }
          }
        }
        provider "random" { alias = "early" }
        provider "random" { alias = "unused" }
        provider "random" { alias = "late" }
        module "site" {
          source    = "./site"
          providers = { local = local, random.late = random.late, random.early = random.early, random.unused = random.unused }
        }
        -- infra/site/main.tf --
        terraform {
          required_providers {
            local = { source = "hashicorp/local" }
            random = {
              source                = "hashicorp/random"
              configuration_aliases = [random.early, random.late, random.unused]
            }
          }
        }
        resource "random_pet" "name" { provider = random.early }
        resource "local_file" "note" {
          filename = "note.txt"
          content  = random_pet.name.id
        }
        resource "random_pet" "queue" {
          provider = random.late
          for_each = toset([local_file.note.id])
        }
        "#,
    );
    validates(&repo, &[]);
}

#[test]
fn a_call_on_one_line_takes_new_arguments() {
    let repo = Repo::new([
        ("infra/main.tf", "module \"all\" { source = \"./all\" }\n"),
        ("infra/all/main.tf", crate::TWO_STEPS),
    ]);
    validates(&repo, &[]);
}

/// A module that moves whole, and whose inner module has `code`.
fn with_worker(code: &str) -> Repo {
    let repo = two_steps(
        r#"
        -- infra/boot.txt --
        hello
        -- infra/worker.tf --
        module "worker" {
          source     = "../worker"
          depends_on = [terraform_data.late]
        }
        -- worker/main.tf --
        module "inner" {
          source = "./inner"
        }
        "#,
    );
    repo.write(
        "worker/inner/main.tf",
        format!("resource \"terraform_data\" \"a\" {{}}\nlocals {{\n{code}\n}}\n"),
    );
    repo
}

#[test]
fn a_moved_module_reaches_the_files_of_the_old_root() {
    let repo = with_worker(
        "a = file(\"${path.root}/boot.txt\")\nb = file(\"boot.txt\")\nname = \"boot.txt\"\nc = file(local.name)\n\
         own = file(\"${path.module}/main.tf\")",
    );
    validates(&repo, &[]);
    holds(
        &repo,
        "worker/inner/main.tf",
        "${path.root}/../infra/boot.txt",
    );
}

#[test]
fn a_module_that_others_call_is_not_edited_for_its_paths() {
    let other = "module \"worker\" {\n  source = \"../worker\"\n}\n";
    let repo = with_worker("a = file(\"${path.root}/boot.txt\")");
    let before = repo
        .write("other/main.tf", other)
        .read("worker/inner/main.tf");
    validates(&repo, &[]);
    assert_eq!(repo.read("worker/inner/main.tf"), before);

    let repo = with_worker("a = fileset(path.root, \"*.txt\")");
    repo.write("other/main.tf", other)
        .write("infra/more.tf", "resource \"terraform_data\" \"x\" {}\n");
    repo.wavegraph(&["split", "infra", "--keep", "1"])
        .exits(2)
        .says("pass it the path as a variable");
}

#[test]
fn a_divided_module_reaches_the_files_of_the_old_root() {
    let late = crate::TWO_STEPS.replace("each.key", "file(\"${path.root}/boot.txt\")");
    let call = "module \"all\" {\n  source = \"./all\"\n}\n";
    validates(
        &Repo::new([
            ("infra/main.tf", call),
            ("infra/all/main.tf", &late),
            ("infra/boot.txt", ""),
        ]),
        &[],
    );
}

#[test]
fn a_source_in_an_absent_submodule_leads_to_the_same_place() {
    let repo = two_steps(
        "-- .gitmodules --\n[submodule \"lib\"]\n  path = infra/lib\n\
         -- infra/job.tf --\nmodule \"job\" {\n  source = \"./lib/job\"\n  input = terraform_data.late\n}\n",
    );
    repo.wavegraph(&["split", "infra", "--keep", "1", "--write"])
        .success();
    holds(&repo, "infra-services/job.tf", "\"../infra/lib/job\"");
}

#[test]
fn a_reader_does_not_take_the_name_of_another() {
    let reader = "data \"terraform_remote_state\" \"infra\" {\n  backend = \"local\"\n}\n\
                  resource \"terraform_data\" \"b\" {\n  input = [data.terraform_remote_state.infra.outputs, terraform_data.late]\n}\n";
    validates(two_steps("").write("infra/reader.tf", reader), &[]);
}

#[test]
fn a_new_unit_has_what_terragrunt_adds_to_the_module_and_reaches_the_old_units_files() {
    let repo = two_steps(
        r#"
        -- infra/terragrunt.hcl --
        generate "check" {
          path      = "region.tf"
          if_exists = "overwrite"
          contents  = "output \"region\" { value = var.region }"
        }
        -- infra/more.tf --
        variable "region" { default = "north" }
        resource "terraform_data" "boot" {
          input = [file("${path.module}/boot.txt"), terraform_data.late]
        }
        -- infra/boot.txt --
        "#,
    );
    repo.wavegraph(&["split", "infra", "--keep", "1", "--write"])
        .success();
    let (Some(_tofu), Some(terragrunt)) = (Tofu::offline(&repo), tool("terragrunt")) else {
        return;
    };
    for unit in ["infra", "infra-services"] {
        repo.run(
            &terragrunt,
            &["run", "--working-dir", unit, "--", "apply", "-auto-approve"],
        )
        .success();
    }
}

#[test]
fn a_generated_resource_is_not_managed_twice() {
    let unit = "generate \"a\" {\n  path = \"a.tf\"\n  contents = \"resource \\\"random_pet\\\" \\\"a\\\" {}\"\n}\n";
    refuses(
        two_steps("").write("infra/terragrunt.hcl", unit),
        "random_pet.a would be in both",
    );
}
