//! Which resources go where, and what is refused.

use wavegraph_testkit::Repo;

use crate::{states, with_cluster};

fn platform() -> Repo {
    with_cluster(
        r#"
        -- infra/main.tf --
        resource "kubernetes_config_map_v1" "auth" {}
        resource "aws_eks_node_group" "nodes" {
          depends_on = [kubernetes_config_map_v1.auth]
        }
        resource "aws_s3_bucket" "free" {}
        resource "random_id" "record" {}
        resource "cloudflare_dns_record" "api" {
          name    = random_id.record.hex
          content = aws_eks_cluster.main.endpoint
        }
        "#,
    )
}

#[test]
fn the_fewest_resources_move_and_each_move_has_a_reason() {
    let repo = platform();
    let before = repo.snapshot();
    assert_eq!(states(&repo, &[])[0], "infra-base: aws_eks_cluster.main");
    assert_eq!(
        states(&repo, &["--keep", "1"])[1],
        "infra-services: kubernetes_config_map_v1.auth aws_eks_node_group.nodes"
    );
    repo.wavegraph(&["split", "./infra/", "--keep", "1"])
        .success()
        .says("No fewer than 2 will do")
        .says("aws_eks_node_group.nodes follows kubernetes_config_map_v1.auth: it has it in `depends_on` (infra/main.tf:3)");
    assert_eq!(repo.snapshot(), before);
}

#[test]
fn pins_and_names_are_followed_or_refused() {
    let repo = platform();
    let pinned = states(
        &repo,
        &[
            "--pin",
            "aws_s3_bucket.free=1",
            "--keep",
            "2",
            "--name",
            "cloud",
        ],
    );
    assert_eq!(pinned[0], "cloud: aws_eks_cluster.main aws_s3_bucket.free");
    let refused = |options: &[&str]| {
        repo.wavegraph(&[&["split", "infra"], options].concat())
            .exits(2)
    };
    refused(&["--pin", "aws_eks_node_group.nodes=1"])
        .says("cannot be in the state that it is pinned to");
    refused(&["--pin", "aws_s3_bucket.fre=1"]).says("did you mean `aws_s3_bucket.free`");
    refused(&["--pin", "aws_s3_bucket.free=4000000000"]).says("empty");
    refused(&["--keep", "3"]).says("from 1 to 2");
    refused(&["--name", "../out"]).says("need names");
}

#[test]
fn families_get_their_own_states_as_far_as_references_allow() {
    let repo = platform();
    assert_eq!(
        states(&repo, &["--by", "provider"]),
        [
            "infra: aws_eks_cluster.main aws_s3_bucket.free",
            "infra-cloudflare: random_id.record cloudflare_dns_record.api",
            "infra-kubernetes: kubernetes_config_map_v1.auth aws_eks_node_group.nodes",
        ]
    );
    repo.wavegraph(&["split", "infra", "--by", "provider"])
        .says("aws_eks_node_group.nodes is not in the aws provider's own state, since");
}

#[test]
fn a_state_that_needs_no_split_says_so() {
    let repo = platform();
    let before = repo.snapshot();
    repo.wavegraph(&["split", "infra", "--blocked-only", "--write"])
        .success()
        .says("infra needs no split");
    assert_eq!(repo.snapshot(), before);
    repo.wavegraph(&["split", "infr"])
        .exits(2)
        .says("did you mean `infra`");
}

#[test]
fn a_cycle_is_named() {
    let repo = with_cluster(
        "-- infra/main.tf --\nresource \"kubernetes_namespace_v1\" \"a\" {\n  lifecycle {\n    replace_triggered_by = [aws_eks_cluster.main]\n  }\n}\n",
    );
    repo.wavegraph(&["split", "infra"])
        .exits(2)
        .says("no order of states breaks this cycle")
        .says("infra/main.tf:3");
}

#[test]
fn nothing_is_overwritten() {
    let repo = platform();
    repo.write("infra-base/notes.txt", "mine");
    let before = repo.snapshot();
    repo.wavegraph(&["split", "infra", "--write"])
        .exits(2)
        .says("infra-base exists already");
    assert_eq!(repo.snapshot(), before);
}

#[test]
fn modules_that_call_each_other_for_ever_stop_at_the_limit() {
    let repo = with_cluster(
        "-- infra/main.tf --\nmodule \"a\" { source = \"./a\" }\n-- infra/a/main.tf --\nmodule \"a\" { source = \"./\" }\n",
    );
    repo.wavegraph(&["split", "infra"])
        .exits(2)
        .says("32 levels");
}

#[test]
fn a_call_that_expands_to_too_many_blocks_stops_at_the_limit() {
    let repo = with_cluster("-- infra/main.tf --\nmodule \"a\" { source = \"./a\" }\n");
    let calls: String = (0..201)
        .map(|at| format!("module \"m{at}\" {{ source = \"./b\" }}\n"))
        .collect();
    let blocks: String = (0..1000)
        .map(|at| format!("resource \"a_b\" \"r{at}\" {{}}\n"))
        .collect();
    repo.write("infra/a/main.tf", calls)
        .write("infra/a/b/main.tf", blocks);
    repo.wavegraph(&["split", "infra"])
        .exits(2)
        .says("200000 blocks");
}

/// A limit on file size fails a write as a full disk does, or else kills the process in the middle of one.
#[cfg(unix)]
#[test]
fn a_write_that_fails_or_is_killed_loses_nothing() {
    let repo = platform();
    let before = repo.snapshot();
    let limited = |trap: &str| {
        let script = format!("{trap} ulimit -c 0 -f 1; exec \"$0\" split infra --write");
        repo.run("bash", &["-c", &script, env!("CARGO_BIN_EXE_wavegraph")])
    };
    limited("trap '' XFSZ;")
        .exits(2)
        .says("nothing was written");
    assert_eq!(repo.snapshot(), before);
    assert!(!repo.path().join("infra-base").exists());
    assert_ne!(limited("").status, 0);
    let mut after = repo.snapshot();
    after.retain(|path, _| !path.contains(".wavegraph-"));
    assert_eq!(after, before);
}

#[test]
fn a_state_that_only_looks_up_its_own_resource_is_told_of_the_smaller_change() {
    let repo = Repo::txtar(
        r#"
        -- infra/main.tf --
        resource "aws_ssm_parameter" "mail" { name = "/mail" }
        data "aws_ssm_parameter" "mail" { name = "/mail" }
        resource "aws_sns_topic" "alerts" { name = data.aws_ssm_parameter.mail.value }
        "#,
    );
    let split = ["split", "infra"];
    repo.wavegraph(&split).says("without a split");
    repo.write("infra/steps.tf", crate::TWO_STEPS);
    repo.wavegraph(&split).never_says("without a split");
}
