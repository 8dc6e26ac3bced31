//! Two directories with one backend key.

use wavegraph_testkit::{Repo, Tofu};

/// Directories `one` and `two`, each with its backend and a resource of its own.
fn pair(one: &str, two: &str) -> Repo {
    let state = |name: &str, backend: &str| {
        let code =
            format!("terraform {{\n{backend}\n}}\nresource \"terraform_data\" \"{name}\" {{}}\n");
        (format!("{name}/main.tf"), code)
    };
    Repo::new([state("one", one), state("two", two)])
}

fn backend(kind: &str, settings: &str) -> String {
    format!(
        "backend \"{kind}\" {{\n{}\n}}",
        settings.replace("; ", "\n").replace('\'', "\"")
    )
}

fn s3(more: &str) -> String {
    backend(
        "s3",
        &format!("bucket = 'states'; key = 'shop.tfstate'; {more}"),
    )
}

#[test]
fn the_second_apply_destroys_what_the_first_made() {
    let shared = backend("local", "path = '../shared.tfstate'");
    let repo = pair(&shared, &shared);
    let report = repo.check(&[]);
    assert_eq!(
        report.only("shared-state silent two").location(),
        "two/main.tf:3"
    );
    let Some(tofu) = Tofu::offline(&repo) else {
        return;
    };
    tofu.apply("one").success();
    tofu.apply("two").success().says("1 destroyed");
}

#[test]
fn every_backend_is_compared_by_its_own_settings() {
    let backends = [
        s3(""),
        backend("gcs", "bucket = 'states'"),
        backend(
            "azurerm",
            "storage_account_name = 'a'; container_name = 'c'; key = 'k'",
        ),
        backend("consul", "address = 'consul.test'; path = 'shop'"),
        backend(
            "kubernetes",
            "config_context = 'prod'; namespace = 'infra'; secret_suffix = 'shop'",
        ),
        backend("oss", "bucket = 'states'"),
        backend(
            "http",
            "address = 'https://ann:hunter2@states.test/shop?token=hunter2'",
        ),
        backend("pg", "conn_str = 'postgres://ann:hunter2@db.test/states'"),
        "cloud {\norganization = \"acme\"\nworkspaces {\nname = \"shop\"\n}\n}".to_owned(),
    ];
    for backend in backends {
        let report = pair(&backend, &backend).check(&[]);
        assert!(
            !report.only("shared-state").message.contains("hunter2"),
            "{backend}"
        );
    }
}

#[test]
fn keys_in_files_of_settings_and_in_includes_count() {
    let repo = pair(&backend("s3", ""), &backend("s3", ""));
    for (file, key) in [
        ("one/dev", "dev/one"),
        ("one/prod", "prod/one"),
        ("two/dev", "dev/two"),
        ("two/prod", "prod/one"),
    ] {
        repo.write(
            format!("{file}.tfbackend"),
            format!("bucket = \"states\"\nkey = \"{key}\"\n"),
        );
    }
    assert_eq!(
        repo.check(&[]).only("shared-state").location(),
        "two/prod.tfbackend:2"
    );

    let repo = Repo::txtar(
        r#"
        -- root.hcl --
        remote_state {
          backend = "s3"
          config  = { bucket = "states", key = "${basename(get_terragrunt_dir())}.tfstate" }
        }
        -- code/main.tf --
        variable "size" {}
        resource "terraform_data" "this" {}
        "#,
    );
    let unit = |size: u8| {
        format!(
            "include {{\n path = find_in_parent_folders(\"root.hcl\")\n}}\n\
             terraform {{\n source = \"../../code\"\n}}\ninputs = {{ size = {size} }}\n"
        )
    };
    repo.write("dev/db/terragrunt.hcl", unit(1))
        .write("prod/db/terragrunt.hcl", unit(1));
    repo.check(&[]).lacks("shared-state");
    repo.write("prod/db/terragrunt.hcl", unit(9));
    repo.check(&[]).only("shared-state prod/db");
}

#[test]
fn backends_that_may_differ_are_left_alone() {
    let same = |backend: String| (backend.clone(), backend);
    let pairs = [
        same(String::new()),
        same(backend("local", "path = 'state/terraform.tfstate'")),
        same(backend("s3", "key = 'shop.tfstate'")),
        same(backend("s3", "bucket = 'states'")),
        same(backend("s3", "bucket = ''; key = ''")),
        same(backend("s3", "bucket = 'states'; key = var.key")),
        same(backend("s3", "bucket = 'UPDATE_ME'; key = 'shop'")),
        same(backend("s3", "bucket = 'states'; key = '<name>.tfstate'")),
        same(backend("gcs", "")),
        same(backend(
            "kubernetes",
            "namespace = 'infra'; secret_suffix = 'shop'",
        )),
        same("cloud {\norganization = \"acme\"\nworkspaces {\ntags = [\"shop\"]\n}\n}".to_owned()),
        same(backend(
            "remote",
            "organization = 'acme'; workspaces {; prefix = 'shop-'; }",
        )),
        (s3("profile = 'dev'"), s3("profile = 'prod'")),
        (
            s3("workspace_key_prefix = 'one'"),
            s3("workspace_key_prefix = 'two'"),
        ),
        (s3("endpoints = { s3 = 'https://minio.test' }"), s3("")),
    ];
    for (one, two) in pairs {
        assert!(
            pair(&one, &two).check(&[]).find("shared-state").is_empty(),
            "{one}"
        );
    }
}

#[test]
fn states_that_are_chosen_when_they_are_run_are_left_alone() {
    let additions = [
        ("two/name.tf", "locals {\n  name = terraform.workspace\n}\n"),
        ("two/.envrc", "export TF_WORKSPACE=two\n"),
        (
            "ci/apply.sh",
            "tofu init -backend-config=\"key=$1.tfstate\"\n",
        ),
        ("two/prod.tfbackend", "key = \"other.tfstate\"\n"),
    ];
    for (file, text) in additions {
        let repo = pair(&s3(""), &s3(""));
        assert!(
            repo.write(file, text)
                .check(&[])
                .find("shared-state")
                .is_empty(),
            "{file}"
        );
    }
}

#[test]
fn code_that_nobody_applies_is_left_alone() {
    let repo = pair(&s3(""), "");
    let copy = repo.read("one/main.tf");
    repo.write("twin/main.tf", &copy);
    repo.write(
        "examples/small/main.tf",
        copy.replace("\"one\"", "\"small\""),
    );
    repo.write(
        "modules/unused/main.tf",
        copy.replace("\"one\"", "\"unused\""),
    );
    repo.write(
        "common/backend.tf",
        format!("terraform {{\n{}\n}}\n", s3("")),
    );
    repo.check(&[]).lacks("shared-state");
}
