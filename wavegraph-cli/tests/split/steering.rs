//! `--by module`, `--by file`, `--move` and pins.

use wavegraph_testkit::Repo;

use crate::{holds, states, with_cluster};

/// A state with no fault.
fn estate() -> Repo {
    Repo::txtar(
        r#"
        -- infra/network.tf --
        resource "aws_vpc" "main" {}
        resource "aws_subnet" "a" { vpc_id = aws_vpc.main.id }
        -- infra/apps.tf --
        module "shop" {
          source = "../app"
          subnet = aws_subnet.a.id
        }
        module "blog" {
          source = "../app"
          subnet = aws_subnet.a.id
        }
        -- infra/dns.tf --
        resource "aws_route53_record" "shop" {
          name    = random_pet.record.id
          records = [module.shop.address]
        }
        -- infra/random.tf --
        resource "random_pet" "record" {}
        -- app/main.tf --
        variable "subnet" {}
        resource "aws_instance" "web" { subnet_id = var.subnet }
        resource "aws_sqs_queue" "jobs" {}
        output "address" { value = aws_instance.web.private_ip }
        "#,
    )
}

const SHOP: &str = "module.shop.aws_instance.web module.shop.aws_sqs_queue.jobs";
const BLOG: &str = "module.blog.aws_instance.web module.blog.aws_sqs_queue.jobs";
const RECORD: &str = "aws_route53_record.shop random_pet.record";
const NETWORK: &str = "aws_vpc.main aws_subnet.a";

#[track_caller]
fn refused(repo: &Repo, options: &[&str], reason: &str) {
    repo.wavegraph(&[&["split", "infra"], options].concat())
        .exits(2)
        .says(reason);
}

#[test]
fn each_module_call_gets_a_state_and_takes_along_what_cannot_stay() {
    assert_eq!(
        states(&estate(), &["--by", "module"]),
        [
            format!("infra: {NETWORK}"),
            format!("infra-shop: {SHOP} {RECORD}"),
            format!("infra-blog: {BLOG}"),
        ]
    );
}

#[test]
fn each_file_gets_a_state_but_one_of_helpers() {
    assert_eq!(
        states(&estate(), &["--by", "file"]),
        [
            format!("infra-network: {NETWORK}"),
            format!("infra: {SHOP} {BLOG}"),
            format!("infra-dns: {RECORD}"),
        ]
    );
}

#[test]
fn files_that_need_each_other_share_a_state() {
    let repo = estate();
    repo.replace(
        "infra/network.tf",
        "{}",
        "{}\nresource \"aws_eip\" \"a\" { instance = module.blog.address }",
    );
    assert_eq!(states(&repo, &["--by", "file"]).len(), 2);
    repo.wavegraph(&["split", "infra", "--by", "file"])
        .says("so they share a state: apps.tf, network.tf.");
}

#[test]
fn a_move_goes_before_or_after_the_old_state_as_references_ask() {
    let repo = estate();
    let moves = [
        "--move",
        "aws_route53_*=dns",
        "--move",
        "network.tf=network",
    ];
    assert_eq!(
        states(&repo, &moves),
        [
            format!("network: {NETWORK}"),
            format!("infra: {SHOP} {BLOG}"),
            format!("dns: {RECORD}"),
        ]
    );
    repo.wavegraph(&[&["split", "infra", "--write"], &moves[..]].concat())
        .success()
        .says("random_pet.record: it stays with what it serves");
    repo.report("plan", &[])
        .in_order(&["network", "infra", "dns"]);
}

#[test]
fn the_first_glob_decides_and_the_old_name_keeps_a_block() {
    let moves = ["--move", "module.shop=infra", "--move", "module.*=apps"];
    assert_eq!(states(&estate(), &moves)[1], format!("apps: {BLOG}"));
}

#[test]
fn a_move_reaches_into_modules_and_combines_with_by() {
    let repo = estate();
    let queues = ["--move", "*.aws_sqs_queue.*=queues"];
    let expected = "queues: module.shop.aws_sqs_queue.jobs module.blog.aws_sqs_queue.jobs";
    assert_eq!(states(&repo, &queues)[1], expected);
    for by in ["file", "module", "provider"] {
        let all = states(&repo, &[&queues[..], &["--by", by]].concat());
        assert!(all.iter().any(|state| state == expected), "{by}: {all:?}");
    }
}

#[test]
fn a_move_that_cannot_be_made_says_why() {
    let repo = estate();
    refused(
        &repo,
        &["--move", "module.shoop=a"],
        "did you mean `module.shop`",
    );
    refused(&repo, &["--move", "module.shop"], "write it as GLOB=NAME");
    refused(&repo, &["--move", "module.shop=../a"], "need names");
    refused(&repo, &["--move", "module.shop=app"], "app exists already");
    refused(
        &repo,
        &["--move", "*=all"],
        "leave nothing in the old state",
    );
    let crossed = [
        "--move",
        "aws_vpc.*=a",
        "--move",
        "aws_subnet.*=b",
        "--move",
        "module.shop=a",
    ];
    refused(&repo, &crossed, "would need each other");
    refused(
        &repo,
        &crossed,
        "aws_subnet.a follows aws_vpc.main: it refers to it (infra/network.tf:2)",
    );
}

#[test]
fn a_steered_split_still_mends_every_fault() {
    let repo = with_cluster(
        r#"
        -- infra/main.tf --
        resource "kubernetes_namespace_v1" "a" {}
        resource "kubernetes_namespace_v1" "b" {}
        resource "aws_sqs_queue" "jobs" {}
        "#,
    );
    assert_eq!(
        states(&repo, &["--move", "aws_sqs_*=queues"]),
        [
            "infra-base: aws_eks_cluster.main",
            "infra: kubernetes_namespace_v1.a kubernetes_namespace_v1.b",
            "queues: aws_sqs_queue.jobs",
        ]
    );
    // A move that parts the provider from its cluster is enough.
    assert_eq!(states(&repo, &["--move", "kubernetes_*=contents"]).len(), 2);
}

#[test]
fn a_pin_carves_out_what_it_names() {
    let repo = estate();
    let late = states(&repo, &["--pin", "aws_route53_record.shop=2"]);
    assert_eq!(late[1], format!("infra-services: {RECORD}"));
    let early = states(&repo, &["--pin", "aws_subnet.a=1"]);
    assert_eq!(early[0], format!("infra-base: {NETWORK}"));
    assert_eq!(
        states(&repo, &["--pin", "aws_subnet.a=1", "--keep", "2"]),
        early
    );
    refused(&repo, &["--pin", "module.blog=3"], "empty");
}

#[test]
fn a_pin_overrules_by() {
    assert_eq!(
        states(&estate(), &["--by", "file", "--pin", "module.blog=3"])[1..],
        [
            format!("infra-apps: {SHOP}"),
            format!("infra: {BLOG} {RECORD}")
        ]
    );
}

#[test]
fn a_pin_divides_the_only_module() {
    let repo = estate();
    repo.remove("infra/dns.tf")
        .remove("infra/random.tf")
        .remove("infra/network.tf");
    repo.write(
        "infra/apps.tf",
        "module \"shop\" {\n  source = \"../app\"\n  subnet = \"a\"\n}\n",
    );
    assert_eq!(
        states(&repo, &["--pin", "module.shop.aws_sqs_queue.jobs=2"]),
        [
            "infra: module.shop.aws_instance.web",
            "infra-services: module.shop.aws_sqs_queue.jobs"
        ]
    );
}

#[test]
fn what_moves_leaves_no_stray_comment_or_blank_line() {
    let repo = Repo::txtar(
        r#"
        -- infra/main.tf --
        terraform {
          backend "s3" {
            bucket = "states"
            key    = "acme.infra.tfstate"
          }
        }

        locals {
          network = "10.0.0.0/16"

          queue = "jobs"
        }

        # The network

        resource "aws_vpc" "main" {
          cidr_block = local.network
          tags       = { Queue = local.queue }
        }

        # The queues

        resource "aws_sqs_queue" "jobs" {
          name = local.queue
        }
        "#,
    );
    repo.wavegraph(&[
        "split",
        "infra",
        "--move",
        "aws_sqs_*=infra-queues",
        "--write",
    ])
    .success()
    .says("must be kept alike: local.queue.");
    let copy = "infra-queues/main.tf";
    holds(
        &repo,
        copy,
        "locals {\n  queue = \"jobs\"\n}\n\n# The queues\n\nresource",
    );
    holds(&repo, copy, "\"acme.infra-queues.tfstate\"");
}
