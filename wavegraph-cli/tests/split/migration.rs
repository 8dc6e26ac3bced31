//! Both promises, with the real `tofu` and a real API server: a split comes up from nothing, and a
//! state that was applied before it migrates to empty plans, however often the script is killed.

use std::collections::BTreeSet;

use wavegraph_testkit::{Cluster, Moto, Output, Repo, Tofu, private_network, tool};

/// `terraform_data.cluster` stands for a cluster: its address is unknown until it is applied.
const PLATFORM: &str = r#"
    -- infra/main.tf --
    variable "host" {}
    variable "token" {}
    variable "ca" {}

    resource "terraform_data" "cluster" {
      input = { host = var.host, ca = var.ca }
    }

    provider "kubernetes" {
      host                   = terraform_data.cluster.output.host
      cluster_ca_certificate = terraform_data.cluster.output.ca
      token                  = var.token
    }

    resource "random_password" "join" {
      length = 20
    }

    resource "terraform_data" "absent" {
      count = 0
    }

    module "team" {
      source   = "./team"
      for_each = toset(["a", "b.c"])
      name     = replace(each.key, ".", "-")
    }

    data "kubernetes_namespace_v1" "system" {
      metadata {
        name = "kube-system"
      }
      depends_on = [terraform_data.cluster]
    }

    resource "kubernetes_secret_v1" "join" {
      metadata {
        name      = "join"
        namespace = module.team["a"].namespace
      }
      data = {
        token  = random_password.join.result
        system = data.kubernetes_namespace_v1.system.id
        absent = try(terraform_data.absent[0].id, "none")
        text   = file("${path.module}/text.txt")
      }
    }
    -- infra/text.txt --
    text
    -- infra/team/main.tf --
    variable "name" {}

    resource "random_id" "suffix" {
      byte_length = 2
    }

    resource "kubernetes_config_map_v1" "this" {
      metadata {
        name = "${var.name}-${random_id.suffix.hex}"
      }
    }

    output "namespace" {
      value = kubernetes_config_map_v1.this.metadata[0].namespace
    }
"#;

/// A chart's CRD, and a resource of its kind: one more state.
const WIDGETS: &str = r#"
    -- infra/widgets.tf --
    provider "helm" {
      kubernetes = {
        host                   = terraform_data.cluster.output.host
        cluster_ca_certificate = terraform_data.cluster.output.ca
        token                  = var.token
      }
    }

    resource "helm_release" "widgets" {
      name  = "widgets"
      chart = "../chart"
    }

    resource "kubernetes_manifest" "widget" {
      manifest = {
        apiVersion = "example.org/v1"
        kind       = "Widget"
        metadata   = { name = "one" }
      }
      depends_on = [helm_release.widgets]
    }
    -- chart/Chart.yaml --
    {apiVersion: v2, name: widgets, version: 1.0.0}
    -- chart/crds/widget.yaml --
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.org}
    spec:
      group: example.org
      scope: Cluster
      names: {kind: Widget, plural: widgets}
      versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
"#;

const S3: &str = r#"
    -- infra/backend.tf --
    terraform {
      backend "s3" {
        bucket                  = "states"
        key                     = "infra.tfstate"
        region                  = "us-east-1"
        use_path_style          = true
        skip_metadata_api_check = true
      }
    }
"#;

/// Runs `tofu`, then kills the script the first time that each step which writes has been run.
const KILLER: &str = r#"#!/bin/sh
tofu "$@" || exit
case "$1 $2" in "state pull" | "state mv" | "state rm" | "state push" | apply*) ;; *) exit ;; esac
grep -qxF "$PWD $*" "$HOME/steps" && exit
echo "$PWD $*" >>"$HOME/steps"
kill -9 "$(cat "$HOME/script")"
exit 1
"#;

fn platform(cluster: &Cluster, extras: &[&str]) -> Repo {
    let repo = Repo::txtar(PLATFORM);
    extras.iter().for_each(|files| _ = repo.add(files));
    let values = format!(
        "host = {:?}\ntoken = {:?}\nca = {:?}\n",
        cluster.url(),
        cluster.token(),
        cluster.certificate()
    );
    repo.write("infra/terraform.tfvars", values);
    repo
}

/// Splits so that the secret crosses and the module is divided. Returns the states in order.
fn split(repo: &Repo, keep: &str) -> Vec<String> {
    let pins = [
        "random_password.join=1",
        "terraform_data.absent=1",
        "module.team.random_id.suffix=1",
    ];
    let options = pins
        .iter()
        .flat_map(|pin| ["--pin", pin])
        .chain(["--keep", keep, "--write"]);
    let states = crate::states(repo, &options.collect::<Vec<_>>());
    states
        .iter()
        .filter_map(|state| Some(state.split_once(':')?.0.to_owned()))
        .collect()
}

fn comes_up(extras: &[&str], count: usize) {
    let Some(cluster) = Cluster::start() else {
        return;
    };
    let repo = platform(&cluster, extras);
    let Some(tofu) = Tofu::offline(&repo) else {
        return;
    };
    let states = split(&repo, "1");
    assert_eq!(states.len(), count);
    repo.report("plan", &[])
        .in_order(&states.iter().map(String::as_str).collect::<Vec<_>>());
    states
        .iter()
        .for_each(|state| _ = tofu.apply(state).success());
    cluster.kubectl(&["get", "secret", "join"]).success();
}

fn resources(tofu: &Tofu, states: &[String]) -> Vec<String> {
    let listed = states
        .iter()
        .map(|state| tofu.run(state, &["state", "list"]).stdout)
        .collect::<String>();
    listed
        .lines()
        .filter(|address| !address.starts_with("data."))
        .map(str::to_owned)
        .collect()
}

fn migrates(repo: &Repo, keep: &str, count: usize) {
    let Some(tofu) = Tofu::offline(repo) else {
        return;
    };
    tofu.run("infra", &["init"]).success();
    for target in [
        "-target=terraform_data.cluster",
        "-exclude=kubernetes_manifest.widget",
        "-refresh=false",
    ] {
        tofu.run("infra", &["apply", "-auto-approve", target])
            .success();
    }
    let before: BTreeSet<String> = resources(&tofu, &["infra".to_owned()])
        .into_iter()
        .collect();
    let states = split(repo, keep);
    assert_eq!(states.len(), count);
    repo.write(repo.home().join("killer"), KILLER)
        .write(repo.home().join("steps"), "");
    let start =
        r#"chmod +x ~/killer; echo $$ >~/script; TOFU=~/killer exec bash infra/migrate_states.sh"#;
    let run = || {
        Output::of(
            repo.command("bash")
                .args(["-c", start])
                .env("AWS_EC2_METADATA_DISABLED", "true"),
        )
    };
    let mut kills = 0;
    let last = loop {
        let output = run();
        assert_eq!(
            resources(&tofu, &states)
                .into_iter()
                .collect::<BTreeSet<_>>(),
            before,
            "{}",
            output.stdout
        );
        if repo
            .read(&repo.home().join("steps").to_string_lossy())
            .lines()
            .count()
            == kills
        {
            break output;
        }
        kills += 1;
    };
    last.success().says("Done.");
    assert!(kills > 2 * count, "only {kills} kills");
    assert_eq!(resources(&tofu, &states).len(), before.len());
    states
        .iter()
        .for_each(|state| _ = tofu.run(state, &["plan", "-detailed-exitcode"]).success());
}

#[test]
fn two_states_come_up_from_nothing() {
    private_network(|| comes_up(&[], 2));
}

#[test]
fn three_states_come_up_from_nothing() {
    private_network(|| comes_up(&[WIDGETS], 3));
}

#[test]
fn an_applied_state_migrates_into_two_on_s3() {
    private_network(|| {
        let (Some(cluster), Some(moto), Some(curl)) =
            (Cluster::start(), Moto::start(), tool("curl"))
        else {
            return;
        };
        let repo = platform(&cluster, &[S3]);
        moto.attach(&repo, &["default"]);
        repo.run(
            &curl,
            &[
                "--fail",
                "--silent",
                "-X",
                "PUT",
                &format!("{}/states", moto.url()),
            ],
        )
        .success();
        migrates(&repo, "1", 2);
    });
}

#[test]
fn an_applied_state_migrates_into_three_and_keeps_the_middle() {
    private_network(|| {
        let Some(cluster) = Cluster::start() else {
            return;
        };
        migrates(&platform(&cluster, &[WIDGETS]), "2", 3);
    });
}

#[test]
fn a_terragrunt_unit_migrates() {
    private_network(|| {
        let (Some(cluster), Some(terragrunt)) = (Cluster::start(), tool("terragrunt")) else {
            return;
        };
        let repo = Repo::txtar(
            r#"
            -- root.hcl --
            remote_state {
              backend  = "local"
              generate = { path = "backend.tf", if_exists = "overwrite" }
              config   = { path = "${get_parent_terragrunt_dir()}/states/${path_relative_to_include()}.tfstate" }
            }
            -- infra/terragrunt.hcl --
            include "root" {
              path = find_in_parent_folders("root.hcl")
            }

            terraform {
              source = "../modules/platform"
            }

            inputs = {
              name = "apps"
            }
            -- modules/platform/main.tf --
            variable "name" {}

            resource "terraform_data" "cluster" {
              input = "~/.kube/config"
            }

            provider "kubernetes" {
              config_path = terraform_data.cluster.output
            }

            resource "kubernetes_namespace_v1" "apps" {
              metadata {
                name = var.name
              }
            }
            "#,
        );
        cluster.attach(&repo);
        let Some(_tofu) = Tofu::offline(&repo) else {
            return;
        };
        let run = |unit, command: &[&str]| {
            repo.run(
                &terragrunt,
                &[&["run", "--working-dir", unit, "--"], command].concat(),
            )
            .success()
        };
        run("infra", &["apply", "-auto-approve"]);
        repo.wavegraph(&["split", "infra", "--write"]).success();
        repo.run("bash", &["infra/migrate_states.sh"]).success();
        run("infra-services", &["state", "list"]).says("kubernetes_namespace_v1.apps");
        cluster.kubectl(&["get", "namespace", "apps"]).success();
    });
}
