//! The units that a `terragrunt.stack.hcl` generates, and feature flags.

use wavegraph_testkit::{Output, Repo, tool};

use super::layers;

const STACK_FILE: &str = "live/terragrunt.stack.hcl";
const NETWORK: &str = "live/.terragrunt-stack/network";
const QUEUE: &str = "live/.terragrunt-stack/shop/.terragrunt-stack/queue";
const WORKER: &str = "live/.terragrunt-stack/shop/.terragrunt-stack/worker";

const STACK: &str = r#"
    -- root.hcl --
    locals {
      site = read_terragrunt_config(find_in_parent_folders("site.hcl")).locals.name
    }
    inputs = { name = "${local.site}-${try(values.name, "main")}" }
    -- live/site.hcl --
    locals { name = "north" }
    -- live/terragrunt.stack.hcl --
    locals { catalog = "../catalog" }
    unit "network" {
      source = "${local.catalog}/base"
      path   = "network"
    }
    unit "alerts" {
      source                  = "${local.catalog}/user"
      path                    = "ops/alerts"
      no_dot_terragrunt_stack = true
      values                  = { after = "../../.terragrunt-stack/shop/.terragrunt-stack/worker" }
    }
    stack "shop" {
      source = "${local.catalog}/shop"
      path   = "shop"
      values = { network = "../../../network" }
    }
    -- catalog/shop/site.hcl --
    locals { name = "shop" }
    -- catalog/shop/terragrunt.stack.hcl --
    unit "queue" {
      source = "../../../catalog/user"
      path   = "queue"
      values = { after = values.network, name = "orders" }
    }
    unit "worker" {
      source = "../../../catalog/user"
      path   = "worker"
      values = { after = "../queue", name = "mail" }
    }
    -- catalog/base/terragrunt.hcl --
    inputs = {}
    -- catalog/base/main.tf --
    output "id" { value = "a" }
    -- catalog/user/terragrunt.hcl --
    include "root" { path = find_in_parent_folders("root.hcl") }
    dependency "earlier" { config_path = values.after }
    inputs = { earlier = dependency.earlier.outputs.id }
    -- catalog/user/main.tf --
    variable "name" {}
    resource "aws_sqs_queue" "this" { name = var.name }
    output "id" { value = aws_sqs_queue.this.id }
"#;

const IN_ORDER: [[&str; 1]; 4] = [[NETWORK], [QUEUE], [WORKER], ["live/ops/alerts"]];

#[test]
fn units_are_where_terragrunt_generates_them_and_in_its_order() {
    let repo = Repo::txtar(STACK);
    assert!(repo.check(&[]).clean().blind_spots().is_empty());
    assert_eq!(repo.report("plan", &[]).waves(), IN_ORDER);

    let Some(terragrunt) = tool("terragrunt") else {
        return;
    };
    repo.run(&terragrunt, &["--working-dir=live", "stack", "generate"])
        .success();
    assert_eq!(
        repo.report("plan", &[]).waves(),
        IN_ORDER,
        "with the copies on disk"
    );
    repo.run("rm", &["-r", "catalog"]).success();
    let graph = repo.run(&terragrunt, &["dag", "graph"]).success().stdout;
    let mut theirs = layers(&graph);
    // Terragrunt lists the stacks too.
    theirs[0].retain(|it| !["live", "live/.terragrunt-stack/shop"].contains(it));
    assert_eq!(theirs, IN_ORDER);
}

#[test]
fn values_and_the_files_around_a_copy_reach_its_inputs() {
    let repo = Repo::txtar(STACK);
    repo.write(
        "other/main.tf",
        "data \"aws_sqs_queue\" \"a\" { name = \"shop-mail\" }\n",
    );
    repo.report("plan", &[]).in_order(&[WORKER, "other"]);
}

#[test]
fn a_unit_can_be_named_before_it_is_generated_but_not_split() {
    let repo = Repo::txtar(STACK);
    assert_eq!(repo.check(&["--root", QUEUE]).phases(), [NETWORK, QUEUE]);
    repo.wavegraph(&["check", "--root", "live/.terragrunt-stack/none"])
        .exits(2)
        .says("does not exist");
    let before = repo.snapshot();
    for unit in [QUEUE, "live/ops/alerts"] {
        repo.wavegraph(&["split", unit, "--by", "file", "--write"])
            .exits(2)
            .says("a Terragrunt stack generates it");
    }
    assert_eq!(repo.snapshot(), before);
}

#[test]
fn a_stack_is_refused_just_when_terragrunt_refuses_it() {
    for (old, new) in [
        ("/base\"", "/bsae\""),
        ("/base\"", "/shop\""),
        ("path   = \"network\"", "path = \"../network\""),
        ("path   = \"network\"", ""),
        ("unit \"alerts\"", "unit \"network\""),
        ("locals {", "locals {{"),
    ] {
        let repo = Repo::txtar(STACK);
        let report = repo.replace(STACK_FILE, old, new).check(&[]);
        // Another tool's template marks leave it open whether the file is ever read as it stands.
        if new.contains("{{") {
            report.blind_in(&["live"]).clean();
        } else {
            assert!(
                report.only("blocked").location().starts_with(STACK_FILE),
                "{new}"
            );
        }
        if let Some(terragrunt) = tool("terragrunt") {
            repo.run(&terragrunt, &["--working-dir=live", "stack", "generate"])
                .exits(1);
        }
    }
}

#[test]
fn a_value_that_names_no_unit_is_blocked() {
    let repo = Repo::txtar(STACK);
    repo.replace(
        "catalog/shop/terragrunt.stack.hcl",
        "\"../queue\"",
        "\"../qeueu\"",
    );
    assert_eq!(
        repo.check(&[]).faults(),
        [format!("blocked missing-provider {WORKER}")]
    );
}

#[test]
fn what_cannot_be_listed_is_a_blind_spot_of_its_stack() {
    let repo = Repo::txtar(STACK);
    repo.replace(
        STACK_FILE,
        "path   = \"network\"",
        "path = run_cmd(\"name\")",
    );
    let report = repo.check(&[]).blind_in(&["live", QUEUE]);
    assert_eq!(
        report.clean().phases(),
        ["live", QUEUE, WORKER, "live/ops/alerts"]
    );

    let holds = |other| {
        format!("stack \"a\" {{\n source = \"${{get_repo_root()}}/{other}\"\n path = \"a\"\n}}\n")
    };
    let repo = Repo::new([
        ("one/terragrunt.stack.hcl", holds("two")),
        ("two/terragrunt.stack.hcl", holds("one")),
    ]);
    repo.wavegraph(&["check", "-v"])
        .success()
        .says("stacks hold each other");
}

const REMOTE: &str = r#"
    -- live/terragrunt.stack.hcl --
    unit "app" {
      source = "git::https://git.example/catalog.git//user?ref=v1"
      path   = "app"
      values = { after = "../store", files = "./src", top = ".." }
    }
    unit "store" {
      source = "git::https://git.example/catalog.git//base?ref=v1"
      path   = "store"
    }
"#;
const APP_AND_STORE: [&str; 2] = ["live/.terragrunt-stack/app", "live/.terragrunt-stack/store"];

#[test]
fn a_unit_without_its_source_is_a_state_after_the_units_that_its_values_name() {
    let [app, store] = APP_AND_STORE;
    let repo = Repo::txtar(REMOTE);
    repo.check(&[]).blind_in(&APP_AND_STORE).clean();
    assert_eq!(repo.report("plan", &[]).waves(), [[store], [app]]);
    repo.wavegraph(&["fetch", "--dry-run"])
        .says("git.example/catalog.git@v1");
    repo.wavegraph(&["runbook"])
        .says("terragrunt --working-dir=./live stack generate")
        .says("terragrunt --working-dir=./live/.terragrunt-stack/app plan");

    repo.replace(
        STACK_FILE,
        "path   = \"store\"",
        "path = \"store\"\nvalues = { reader = \"../app\" }",
    );
    repo.check(&[]).blind_in(&APP_AND_STORE).clean();
}

#[test]
fn a_copy_on_disk_stands_in_for_a_source_that_is_not_at_hand() {
    let [app, store] = APP_AND_STORE;
    let repo = Repo::txtar(REMOTE);
    repo.write(format!("{app}/terragrunt.hcl"), "").write(
        format!("{store}/terragrunt.hcl"),
        "dependencies { paths = [\"../app\"] }\n",
    );
    assert!(repo.check(&[]).blind_spots().is_empty());
    assert_eq!(repo.report("plan", &[]).waves(), [[app], [store]]);
}

#[test]
fn autoinclude_adds_a_dependency_and_one_on_a_stack_is_on_all_its_units() {
    let repo = Repo::txtar(STACK);
    let added = r#"
        unit "last" {
          source = "../catalog/base"
          path   = "last"
          autoinclude {
            dependency "shop" { config_path = stack.shop.path }
          }
        }
        unit "off" {
          source  = "../catalog/base"
          path    = "off"
          enabled = false
        }
    "#;
    repo.write(STACK_FILE, repo.read(STACK_FILE) + added);
    assert_eq!(repo.check(&[]).clean().phases().len(), 5);
    repo.report("plan", &[])
        .in_order(&[WORKER, "live/.terragrunt-stack/last"]);
}

#[test]
fn a_feature_flag_reaches_locals_dependencies_and_excludes() {
    let repo = Repo::txtar(
        r#"
        -- a/terragrunt.hcl --
        feature "late" { default = false }
        locals { is_late = feature.late.value }
        dependency "b" {
          config_path = "../b"
          enabled     = local.is_late
        }
        -- b/terragrunt.hcl --
        -- c/terragrunt.hcl --
        feature "late" { default = false }
        exclude {
          if      = feature.late.value ? "1" : "0"
          actions = ["APPLY"]
        }
        "#,
    );
    assert_eq!(repo.report("plan", &[]).waves(), [["a", "b", "c"]]);
    let flagged = repo.report("plan", &["--var", "TG_FEATURE=late=true"]);
    assert_eq!(flagged.waves(), [["b"], ["a"]]);

    let Some(terragrunt) = tool("terragrunt") else {
        return;
    };
    let mut graph = repo.command(&terragrunt);
    let graph = Output::of(graph.args(["dag", "graph"]).env("TG_FEATURE", "late=true"));
    graph.success().says("\"a\" -> \"b\"");
}

#[test]
fn no_run_leaves_a_unit_out_even_when_it_is_named() {
    for (more, title) in [
        ("", "Apply the state `a`"),
        ("no_run = true", "Leave out the state `a`"),
    ] {
        let settings = format!("exclude {{\n if = true\n actions = [\"all\"]\n {more}\n}}\n");
        Repo::new([("a/terragrunt.hcl", settings)])
            .wavegraph(&["runbook", "--root=a"])
            .says(title);
    }
}
