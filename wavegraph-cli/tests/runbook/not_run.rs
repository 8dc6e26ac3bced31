//! A runbook never applies what nobody runs.

use wavegraph_testkit::{Repo, Tofu, tool};

use crate::fixtures::*;

const STATE: &str = "resource \"terraform_data\" \"one\" {}\n";

fn titles(repo: &Repo, args: &[&str]) -> Vec<String> {
    let runbook = repo.report("runbook", args);
    list(&runbook.json["steps"])
        .iter()
        .map(|step| step["title"].as_str().unwrap().to_owned())
        .collect()
}

fn unit(repo: &Repo, directory: &str, settings: &str) {
    repo.write(format!("{directory}/terragrunt.hcl"), settings)
        .write(format!("{directory}/main.tf"), STATE);
}

#[test]
fn ignored_directories_and_other_checkouts_are_passed_over_unless_named() {
    let repo = Repo::new([("live/main.tf", STATE), ("forced/main.tf", STATE)]);
    repo.commit("Add two states");
    repo.write(".gitignore", "scratch/\nforced/\n*.local.yaml\n")
        .write("scratch/try/main.tf", STATE);
    repo.write(
        "root.local.yaml",
        application("trial", "live", "automated: {}"),
    );
    repo.git(&["worktree", "add", "--quiet", "--detach", ".trees/feature"])
        .success();
    repo.git(&["clone", "--quiet", ".", "vendor/copy"])
        .success();
    repo.write(
        "vendor/copy/root.yaml",
        application("root", "live", "automated: {}"),
    );
    assert_eq!(
        titles(&repo, &[]),
        ["Apply the state `forced`", "Apply the state `live`"]
    );
    assert_eq!(
        titles(&repo, &["--root=scratch/try"]),
        ["Apply the state `scratch/try`"]
    );
}

#[test]
fn an_ignored_manifest_in_a_root_directory_is_not_applied() {
    let repo = Repo::new([
        (
            "start/root.yaml",
            application("root", "apps", "automated: {}").as_str(),
        ),
        ("start/mine.yaml", SETTINGS),
        ("apps/settings.yaml", SETTINGS),
        (".gitignore", "mine.yaml"),
    ]);
    assert_in_order(
        &page(&repo, &["--root=start"]),
        &["kubectl apply --server-side --filename=./start/root.yaml\n"],
    );
}

#[test]
fn a_stacks_units_are_generated_and_run_and_its_templates_are_not() {
    let repo = Repo::txtar(
        r#"
        -- live/terragrunt.stack.hcl --
        locals { library = "../library" }
        unit "queue" {
          source = "${local.library}/queue"
          path   = "queue"
        }
        stack "inner" {
          source = "../library/pair"
          path   = "inner"
        }
        -- library/queue/terragrunt.hcl --
        terraform { source = "../../../modules/queue" }
        -- library/pair/terragrunt.stack.hcl --
        unit "cache" {
          source = "${get_repo_root()}/library/cache"
          path   = "cache"
        }
        "#,
    );
    repo.write("modules/queue/main.tf", STATE);
    unit(&repo, "library/cache", "");
    unit(&repo, "library/unused", "inputs = { size = values.size }");
    assert_eq!(
        titles(&repo, &[]),
        [
            "Apply the state `live/.terragrunt-stack/inner/.terragrunt-stack/cache`",
            "Apply the state `live/.terragrunt-stack/queue`"
        ]
    );

    let (Some(_), Some(_)) = (tool("terragrunt"), Tofu::offline(&repo)) else {
        return;
    };
    repo.commit("Add a stack");
    let run = |args: &[&str]| {
        let runbook = repo.report("runbook", args);
        let steps = list(&runbook.json["steps"]).iter();
        let steps = Vec::from_iter(steps.map(|it| commands(&it["instructions"], ""))).join("\n");
        let output = bash(
            &repo,
            &format!("export TG_NON_INTERACTIVE=true TG_NO_COLOR=true TF_CLI_ARGS_destroy=-auto-approve; {steps}"),
        )
        .success();
        output.stdout + &output.stderr
    };
    assert_eq!(run(&[]).matches("Resources: 1 added").count(), 2);
    assert_eq!(
        run(&["--teardown"])
            .matches("Resources: 1 destroyed")
            .count(),
        2
    );
}

#[test]
fn the_units_applied_are_those_that_terragrunt_applies() {
    let repo = Repo::new([
        ("root.hcl", "feature \"retired\" { default = true }\n"),
        (".terragrunt-excludes", "# Kept for reference.\nlisted\n"),
    ]);
    let include = "include \"root\" { path = find_in_parent_folders(\"root.hcl\") }\n";
    let exclude = |condition: &str, more: &str| {
        format!("exclude {{\nif = {condition}\nactions = [\"all\"]\n{more}\n}}\n")
    };
    unit(&repo, "plain", "");
    unit(&repo, "listed", "");
    unit(
        &repo,
        "flagged",
        &format!(
            "feature \"off\" {{ default = true }}\n{}",
            exclude("feature.off.value", "")
        ),
    );
    unit(
        &repo,
        "inherited",
        &format!("{include}{}", exclude("feature.retired.value", "")),
    );
    unit(
        &repo,
        "revived",
        &format!(
            "{include}feature \"retired\" {{ default = false }}\n{}",
            exclude("feature.retired.value", "")
        ),
    );
    unit(&repo, "below", "");
    unit(
        &repo,
        "above",
        &format!(
            "dependencies {{ paths = [\"../below\"] }}\n{}",
            exclude("true", "exclude_dependencies = true")
        ),
    );
    assert_eq!(
        titles(&repo, &[]),
        ["Apply the state `plain`", "Apply the state `revived`"]
    );

    let (Some(_), Some(_)) = (tool("terragrunt"), Tofu::offline(&repo)) else {
        return;
    };
    bash(&repo, "terragrunt run --all --non-interactive apply").success();
    let applied = bash(
        &repo,
        "find . -name terraform.tfstate -size +0 | cut -d/ -f2 | sort -u",
    )
    .success();
    assert_eq!(applied.stdout, "plain\nrevived\n");
}

#[test]
fn an_excluded_unit_that_others_depend_on_is_neither_applied_nor_destroyed() {
    for exclusion in [
        "skip = true",
        "exclude {\nif = true\nactions = [\"all_except_output\"]\n}",
    ] {
        let repo = Repo::empty();
        unit(&repo, "shared", exclusion);
        unit(
            &repo,
            "app",
            "dependencies { paths = [\"../shared\"] }\nprevent_destroy = true",
        );
        assert_eq!(
            titles(&repo, &[]),
            ["Leave out the state `shared`", "Apply the state `app`"]
        );
        for direction in [&[][..], &["--teardown"]] {
            assert!(!page(&repo, direction).contains("--working-dir=./shared"));
        }
        assert!(said(&repo, "by-hand").contains("`prevent_destroy` from `terragrunt.hcl`"));
        assert_eq!(
            titles(&repo, &["--root=shared"]),
            ["Apply the state `shared`"]
        );
    }
}

#[test]
fn an_included_skip_counts_only_if_it_is_worked_out_for_each_unit() {
    let repo = Repo::empty();
    for name in ["app", "trial"] {
        unit(
            &repo,
            name,
            "include { path = find_in_parent_folders(\"root.hcl\") }",
        );
    }
    repo.write("root.hcl", "skip = true\n");
    assert_eq!(
        titles(&repo, &[]),
        ["Apply the state `app`", "Apply the state `trial`"]
    );
    repo.write(
        "root.hcl",
        "skip = path_relative_to_include() == \"trial\"\n",
    );
    assert_eq!(titles(&repo, &[]), ["Apply the state `app`"]);
}

#[test]
fn a_person_judges_an_exclusion_that_no_file_settles() {
    let repo = Repo::empty();
    unit(
        &repo,
        "trial",
        "exclude {\nif = get_env(\"STAGE\") == \"live\"\nactions = [\"apply\"]\n}",
    );
    assert_in_order(
        &page(&repo, &[]),
        &[
            "**By hand:** read this unit's `exclude` block",
            "terragrunt --working-dir",
        ],
    );
}
