//! Each new state has a key of its own, or the split is refused.

use wavegraph_testkit::Repo;

use crate::{holds, refuses, two_steps};

fn with_backend(kind: &str, settings: &str) -> Repo {
    let repo = two_steps("");
    let lines = settings.replace("; ", "\n").replace('\'', "\"");
    let opening = if kind == "cloud" {
        kind.to_owned()
    } else {
        format!("backend \"{kind}\"")
    };
    repo.write(
        "infra/backend.tf",
        format!("terraform {{\n{opening} {{\n{lines}\n}}\n}}\n"),
    );
    repo
}

/// Splits, and requires that the new directory holds `wanted` in `file`, whatever the spacing.
#[track_caller]
fn gives(repo: &Repo, file: &str, wanted: &str) {
    repo.wavegraph(&["split", "infra", "--write"]).success();
    let text = repo
        .read(&format!("infra-services/{file}"))
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    assert!(
        text.contains(&wanted.replace('\'', "\"")),
        "{file} lacks {wanted}: {text}"
    );
    // Where the key is only given at `init`, the new state reads one that no file names.
    let report = repo.check(&[]);
    let reads_unknown_key = report.json["blind_spots"]
        .to_string()
        .contains("cannot be told from its settings");
    let blind: &[&str] = if reads_unknown_key {
        &["infra-services"]
    } else {
        &[]
    };
    report.blind_in(blind).clean();
}

#[test]
fn every_backend_gets_a_key_even_where_the_old_one_goes_by_its_default() {
    let cases = [
        (
            "s3",
            "bucket = 'b'; key = 'prod/infra/state'",
            "key = 'prod/infra-services/state'",
        ),
        (
            "s3",
            "bucket = 'b'; key = var.key",
            "key = '${var.key}-services'",
        ),
        ("gcs", "bucket = 'b'", "prefix = 'infra-services'"),
        (
            "gcs",
            "bucket = 'b'; prefix = ''",
            "prefix = 'infra-services'",
        ),
        ("oss", "bucket = 'b'", "key = 'terraform-services.tfstate'"),
        (
            "cos",
            "bucket = 'b'; prefix = 'shop'",
            "prefix = 'shop-services'",
        ),
        (
            "pg",
            "conn_str = 'postgres://db.test/a'",
            "schema_name = 'terraform_remote_state-services'",
        ),
        (
            "azurerm",
            "storage_account_name = 'a'; container_name = 'c'; key = 'k'",
            "key = 'k-services'",
        ),
        ("consul", "path = 'shop'", "path = 'shop-services'"),
        (
            "kubernetes",
            "secret_suffix = 'shop'",
            "secret_suffix = 'shop-services'",
        ),
        (
            "local",
            "path = '../all.tfstate'; workspace_dir = '../all'",
            "'../all-services.tfstate' workspace_dir = '../all-services'",
        ),
        (
            "http",
            "address = 'https://infra/s/a?x=1'; unlock_address = 'https://infra/s/a/unlock'",
            "'https://infra/s/a-services?x=1' unlock_address = 'https://infra/s/a-services/unlock'",
        ),
    ];
    for (kind, settings, wanted) in cases {
        let repo = with_backend(kind, settings);
        repo.write("infra/key.tf", "variable \"key\" {}\n");
        gives(&repo, "backend.tf", wanted);
    }
}

#[test]
fn a_state_with_a_default_key_is_read_with_literal_settings() {
    let repo =
        two_steps("-- infra/backend.tf --\nterraform {\n  backend \"gcs\" { bucket = \"b\" }\n}\n");
    gives(&repo, "from_earlier_states.tf", "config = { bucket = 'b' }");
    holds(
        &repo,
        "infra-services/backend.tf",
        "{\n    bucket = \"b\"\n\n    prefix = \"infra-services\"\n  }",
    );
    repo.report("plan", &[])
        .in_order(&["infra", "infra-services"]);
}

#[test]
fn a_key_that_the_code_does_not_tell_is_refused() {
    let cases = [
        ("s3", ""),
        ("s3", "bucket = 'b'; key = ''"),
        ("gcs", ""),
        ("pg", ""),
        ("http", ""),
        (
            "cloud",
            "organization = 'acme'; workspaces {; tags = ['shop']; }",
        ),
        ("unheard_of", "key = 'k'"),
    ];
    for (kind, settings) in cases {
        refuses(&with_backend(kind, settings), "does not tell the key");
    }
    refuses(
        &with_backend("http", "address = 'https://states.test/'"),
        "might both work on",
    );
    refuses(
        &with_backend("s3", "bucket = 'b'; key = basename(path.cwd)"),
        "depend on the directory",
    );
}

#[test]
fn a_backend_that_an_edit_would_not_reach_is_refused() {
    let repo = with_backend("s3", "bucket = 'b'; key = 'shop'");
    refuses(
        repo.write(
            "infra/override.tf",
            "terraform {\n  backend \"local\" {}\n}\n",
        ),
        "overrides another",
    );
    for backend in [
        r#"{"gcs": {"bucket": "b"}}"#,
        r#"{"s3": {"bucket": "b", "key": "k"}}"#,
    ] {
        let json = format!(r#"{{"terraform": {{"backend": {backend}}}}}"#);
        refuses(
            two_steps("").write("infra/backend.tf.json", json),
            "JSON is not rewritten",
        );
    }
}

#[test]
fn files_of_settings_are_copied_with_new_keys() {
    let repo = with_backend("s3", "region = 'r'");
    for name in ["dev", "prod"] {
        repo.write(
            format!("infra/stages/{name}.tfbackend"),
            format!("bucket = \"b\"\nkey = \"{name}\"\n"),
        );
    }
    gives(&repo, "stages/prod.tfbackend", "key = 'prod-services'");
    holds(
        &repo,
        "infra-services/from_earlier_states.tf",
        "}[var.backend_file]",
    );

    let repo = with_backend("s3", "");
    repo.write("backends/prod.hcl", "bucket = \"b\"\nkey = \"prod\"\n");
    gives(&repo, "backends/prod.hcl", "key = 'prod-services'");
    repo.report("plan", &[])
        .in_order(&["infra", "infra-services"]);
}

#[test]
fn shared_settings_without_a_key_complete_the_reader_and_are_not_copied() {
    let repo = with_backend("s3", "key = 'shop'");
    repo.write("config/backend.tfvars", "bucket = \"b\"\n")
        .write("infra/bucket.tf", "variable \"bucket\" {}\n");
    gives(
        &repo,
        "from_earlier_states.tf",
        "config = { key = 'shop' bucket = 'b' }",
    );
    assert!(
        !repo
            .snapshot()
            .contains_key("infra-services/config/backend.tfvars")
    );
}

#[test]
fn a_key_that_is_in_use_is_refused() {
    let taken = "bucket = \"b\"\nkey = \"shop-services\"\n";
    let others = [
        (
            format!("terraform {{\nbackend \"s3\" {{\n{taken}}}\n}}\n"),
            "belongs to other",
        ),
        (
            format!(
                "data \"terraform_remote_state\" \"a\" {{\nbackend = \"s3\"\nconfig = {{\n{taken}}}\n}}\n"
            ),
            "that other reads",
        ),
    ];
    for (code, reason) in others {
        let repo = with_backend("s3", "bucket = 'b'; key = 'shop'");
        repo.write(
            "other/main.tf",
            code + "provider \"random\" {}\nresource \"random_pet\" \"a\" {}\n",
        );
        refuses(&repo, reason);
        repo.wavegraph(&["split", "infra", "--name", "queues"])
            .success();
    }
    let repo = with_backend("local", "path = '../shop.tfstate'");
    refuses(repo.write("shop-services.tfstate", "{}"), "exists already");
}

const INCLUDE: &str = "include \"root\" {\n  path = find_in_parent_folders(\"root.hcl\")\n}\n";

fn unit(own: &str, root: &str) -> Repo {
    let repo = two_steps("");
    repo.write("infra/terragrunt.hcl", own.replace('\'', "\""))
        .write("root.hcl", root.replace('\'', "\""));
    repo
}

fn remote_state(config: &str) -> String {
    format!("remote_state {{\n  backend = 's3'\n  config = {config}\n}}\n")
}

fn generate(kind: &str, settings: &str) -> String {
    format!(
        "generate 'backend' {{\n  path = 'backend.tf'\n  if_exists = 'overwrite'\n  contents = <<EOT\n\
         terraform {{\n  backend '{kind}' {{\n    bucket = 'b'\n{settings}  }}\n}}\nEOT\n}}\n"
    )
}

#[test]
fn a_unit_gets_a_key_however_the_old_one_has_its_own() {
    let fixed = remote_state("{ bucket = 'b', key = 'shop' }");
    let from_local = "locals {\n  all = { bucket = 'b', key = 'shop' }\n}\n".to_owned()
        + &remote_state("local.all");
    let at_run_time = remote_state("{ bucket = 'b', key = get_env('KEY') }");
    let cases = [
        (fixed.as_str(), "", "key = 'shop-services'"),
        (&from_local, "", "key = '${local.all.key}-services'"),
        (
            "remote_state = { backend = 's3', config = { bucket = 'b', key = 'shop' } }\n",
            "",
            "'shop-services'",
        ),
        (
            &generate("s3", "    key = '${get_env('STAGE')}/shop' # old\n"),
            "",
            "/shop-services' # old",
        ),
        (&generate("gcs", ""), "", "prefix = 'infra-services'"),
        (
            INCLUDE,
            &fixed,
            "key = '${include.root.remote_state.config.key}-services'",
        ),
        (
            &INCLUDE.replace("\"root\" ", ""),
            &at_run_time,
            "key = '${include.remote_state.config.key}-services'",
        ),
    ];
    for (own, root, wanted) in cases {
        gives(&unit(own, root), "terragrunt.hcl", wanted);
    }
}

#[test]
fn a_key_that_follows_the_units_path_is_left_alone() {
    let key = "'${get_aws_account_id()}/${path_relative_to_include()}/state'";
    for root in [
        remote_state(&format!("{{ bucket = 'b', key = {key} }}")),
        generate("s3", &format!("key = {key}\n")),
    ] {
        gives(
            &unit(INCLUDE, &root),
            "terragrunt.hcl",
            "root.hcl') } dependency",
        );
    }
}

#[test]
fn a_unit_whose_key_cannot_be_changed_is_refused() {
    refuses(
        &unit(INCLUDE, &generate("s3", "key = 'shop'\n")),
        "path_relative_to_include",
    );
    let passed = "terraform {\n  extra_arguments 'a' {\n    arguments = ['-backend-config=key=shop']\n  }\n}\n";
    refuses(&unit(passed, ""), "does not tell the key");
    refuses(
        &unit("remote_state = yamldecode(run_cmd('./backend'))\n", ""),
        "does not tell the key",
    );
}

#[test]
fn a_backend_that_terramate_generates_is_refused() {
    let repo = with_backend("s3", "bucket = 'b'; key = 'shop'");
    let generated = format!(
        "// TERRAMATE: GENERATED AUTOMATICALLY DO NOT EDIT\n\n{}",
        repo.read("infra/backend.tf")
    );
    repo.write("infra/backend.tf", generated)
        .write("infra/stack.tm.hcl", "stack {}\n");
    refuses(&repo, "`terramate generate` would undo that");
}
