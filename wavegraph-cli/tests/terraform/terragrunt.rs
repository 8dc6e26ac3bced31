//! Terragrunt units.

mod stacks;

use std::collections::BTreeSet;

use wavegraph_testkit::{Repo, tool};

const UNITS: &str = r#"
    -- live/root.hcl --
    locals {
      name = local.env.locals.name
      env  = read_terragrunt_config(find_in_parent_folders("env.hcl"))
    }
    inputs = { env = local.name }
    -- live/needs-cluster.hcl --
    dependency "cluster" {
      config_path = "${get_terragrunt_dir()}/../cluster"
    }
    -- live/prod/env.hcl --
    locals {
      name = "prod"
    }
    -- live/prod/network/terragrunt.hcl --
    terraform {
      source = "../../../modules//plain"
    }
    -- live/prod/dns/terragrunt.hcl --
    terraform {
      source = "../../../modules//plain"
    }
    -- live/prod/cluster/terragrunt.hcl --
    include "root" {
      path   = find_in_parent_folders("root.hcl")
      expose = true
    }
    terraform {
      source = "${get_parent_terragrunt_dir()}/../modules//cluster"
    }
    dependency "network" {
      config_path = "../../${include.root.locals.name}/network"
    }
    dependency "unused" {
      config_path = "../apps"
      enabled     = false
    }
    inputs = { vpc = dependency.network.outputs.id }
    -- live/prod/apps/terragrunt.hcl --
    include "cluster" {
      path = find_in_parent_folders("needs-cluster.hcl")
    }
    terraform {
      source = "../../../modules//plain"
    }
    dependencies {
      paths = ["../dns"]
    }
    -- modules/plain/main.tf --
    output "id" {
      value = "a"
    }
    -- modules/cluster/main.tf --
    variable "env" {}
    resource "aws_eks_cluster" "main" {
      name = var.env
    }
"#;

/// A seeded platform in which each unit depends on up to three earlier ones.
fn generated(count: usize) -> Repo {
    let repo = Repo::empty();
    let mut seed = 7_usize;
    for unit in 0..count {
        let mut text = String::new();
        for label in 0..unit.min(3) {
            seed = (seed * 1103 + 12345) % 65537;
            text += &format!(
                "dependency \"d{label}\" {{\n config_path = \"../u{}\"\n}}\n",
                seed % unit
            );
        }
        repo.write(format!("u{unit}/terragrunt.hcl"), text)
            .write(format!("u{unit}/main.tf"), "");
    }
    repo
}

/// The layers of what `terragrunt dag graph` prints.
fn layers(graph: &str) -> Vec<Vec<&str>> {
    let lines: Vec<Vec<&str>> = graph
        .lines()
        .map(|line| line.split('"').skip(1).step_by(2).collect())
        .collect();
    let mut left: BTreeSet<&str> = lines.iter().flatten().copied().collect();
    let mut layers = Vec::new();
    while !left.is_empty() {
        let waits = |unit: &str| {
            lines
                .iter()
                .any(|edge| edge.len() == 2 && edge[0] == unit && left.contains(edge[1]))
        };
        let layer: Vec<&str> = left.iter().copied().filter(|unit| !waits(unit)).collect();
        assert!(!layer.is_empty(), "{graph}");
        left.retain(|unit| !layer.contains(unit));
        layers.push(layer);
    }
    layers
}

#[test]
fn waves_are_the_layers_of_terragrunts_own_graph() {
    let Some(terragrunt) = tool("terragrunt") else {
        return;
    };
    for repo in [Repo::txtar(UNITS), generated(30)] {
        let graph = repo.run(&terragrunt, &["dag", "graph"]).success().stdout;
        assert_eq!(repo.report("plan", &[]).waves(), layers(&graph));
    }
}

#[test]
fn inputs_name_what_a_unit_makes() {
    let repo = Repo::txtar(UNITS);
    repo.write(
        "other/main.tf",
        "data \"aws_eks_cluster\" \"a\" {\n name = \"prod\"\n}\n",
    )
    .check(&[])
    .clean();
    repo.report("plan", &[])
        .in_order(&["live/prod/cluster", "other"]);
}

#[test]
fn a_generated_provider_is_judged_with_the_module() {
    let repo = Repo::txtar(UNITS);
    let generate = "generate \"k\" {\n path = \"k.tf\"\n contents = <<-HCL\n  provider \"kubernetes\" {\n    host = aws_eks_cluster.main.endpoint\n    token = \"${run_cmd(\"token\")}\"\n  }\n HCL\n}\ninputs =";
    repo.replace("live/root.hcl", "inputs =", generate).write(
        "live/prod/cluster/extra.tf",
        "resource \"kubernetes_namespace_v1\" \"a\" {}\n",
    );
    assert_eq!(
        repo.check(&[]).only("fragile live/prod/cluster").location(),
        "live/root.hcl:5"
    );
}

#[test]
fn a_missing_unit_or_output_and_a_loop_are_blocked() {
    let cluster = "live/prod/cluster/terragrunt.hcl";
    let faults = |file, old, new| {
        Repo::txtar(UNITS)
            .replace(file, old, new)
            .check(&[])
            .faults()
    };
    assert_eq!(
        faults(cluster, "outputs.id", "outputs.ids"),
        ["blocked missing-provider live/prod/cluster"]
    );
    assert_eq!(
        faults("live/prod/apps/terragrunt.hcl", "../dns", "../dsn"),
        ["blocked missing-provider live/prod/apps"]
    );
    Repo::txtar(UNITS)
        .replace(cluster, "= false", "= true")
        .check(&[])
        .only("blocked dependency-cycle");
}

const BLOCKED_BY_DEFAULT: &str = r#"
variable "n" { default = null }
resource "terraform_data" "x" {}
resource "terraform_data" "y" { count = var.n != null ? var.n : length(terraform_data.x.id) }
"#;

#[test]
fn what_a_unit_may_switch_off_or_set_is_no_fault() {
    let blocked = |unit: &str| {
        let gone = "dependency \"gone\" { config_path = \"../gone\" }\n";
        let files = [
            ("module/main.tf", BLOCKED_BY_DEFAULT),
            ("gone.hcl", gone),
            ("a/terragrunt.hcl", unit),
        ];
        Repo::new(files)
            .write("b/terragrunt.hcl", "")
            .check(&[])
            .find("blocked")
            .len()
    };
    let unit = |terraform: &str, more: &str| {
        format!("terraform {{\n source = \"../module?ref=v1\"\n {terraform}\n}}\n{more}\n")
    };
    let given = |more: &str| unit("", &format!("inputs = {{ n = 1 }}\n{more}"));
    assert_eq!(blocked(&unit("", "")), 1);
    assert_eq!(blocked(&given("include {\n path = \"../gone.hcl\"\n}")), 1);
    for text in [
        given(""),
        given("include {\n path = \"../gone.hcl\"\n merge_strategy = \"no_merge\"\n}"),
        given("dependency \"gone\" {\n config_path = \"../gone\"\n enabled = feature.x.value\n}"),
        unit("", "exclude {\n if = true\n actions = [\"all\"]\n}"),
        unit(
            "",
            "generate \"v\" {\n path = \"a.auto.tfvars\"\n contents = \"n = 1\"\n}",
        ),
        unit(
            "extra_arguments \"v\" {\n arguments = [\"-var\", \"n=1\"]\n }",
            "",
        ),
        unit(
            "extra_arguments \"v\" {\n env_vars = { TF_VAR_n = 1 }\n }",
            "",
        ),
    ] {
        assert_eq!(blocked(&text), 0, "{text}");
    }
}

#[test]
fn a_dependency_in_a_file_that_is_only_read_still_orders_the_plan() {
    let repo = Repo::new([
        ("shared.hcl", "dependency \"z\" { config_path = \"z\" }\n"),
        (
            "a/terragrunt.hcl",
            "locals { shared = read_terragrunt_config(\"../shared.hcl\") }\n",
        ),
        ("a/main.tf", "resource \"terraform_data\" \"a\" {}\n"),
        ("z/terragrunt.hcl", ""),
        ("z/main.tf", "output \"id\" { value = 1 }\n"),
    ]);
    repo.report("plan", &[]).in_order(&["z", "a"]);
    let nested = "dependency \"z\" { config_path = \"../z\" }\ninputs = { ids = [dependency.z.outputs.ids] }\n";
    repo.write("a/terragrunt.hcl", nested)
        .check(&[])
        .has("blocked missing-provider a");
}

#[test]
fn a_source_in_the_work_tree_is_read_however_it_is_spelled() {
    for source in [
        r#""git::../module?ref=v1""#,
        r#"get_env("LIVE") == "yes" ? "git::https://git.example/m" : "../module""#,
    ] {
        let unit = format!("terraform {{\n source = {source}\n}}\n");
        let repo = Repo::new([
            ("module/main.tf", BLOCKED_BY_DEFAULT),
            ("a/terragrunt.hcl", &unit),
        ]);
        assert_eq!(repo.check(&[]).faults(), ["blocked plan-time-need a"]);
    }
}
