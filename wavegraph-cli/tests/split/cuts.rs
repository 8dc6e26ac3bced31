//! The splits that are proposed beside the one that was asked for.

use serde_json::{Value, json};
use wavegraph_testkit::Repo;

use crate::with_cluster;

fn blocks(kind: &str, name: &str, count: usize, setting: &str) -> String {
    let block = |at| format!("resource \"{kind}\" \"{name}{at}\" {{ {setting} }}\n");
    (0..count).map(block).collect()
}

/// One file: a network that its machines need, queues that need nothing, and a module with one reader.
fn monolith() -> Repo {
    let code = "resource \"aws_vpc\" \"main\" {}\n".to_owned()
        + &blocks(
            "aws_instance",
            "web",
            12,
            "tags = { Network = aws_vpc.main.id }",
        )
        + &blocks("aws_sqs_queue", "q", 5, "")
        + "module \"reports\" {\n  source = \"../reports\"\n  network = aws_vpc.main.id\n}\n"
        + "resource \"aws_ssm_parameter\" \"bucket\" { value = module.reports.bucket }\n";
    let reports = "variable \"network\" {}\noutput \"bucket\" { value = aws_s3_bucket.b0.id }\n"
        .to_owned()
        + &blocks("aws_s3_bucket", "b", 8, "tags = { Network = var.network }");
    Repo::new([("infra/main.tf", code), ("reports/main.tf", reports)])
}

fn split(repo: &Repo, options: &[&str]) -> Value {
    repo.wavegraph(&[&["split", "infra", "--format", "json"], options].concat())
        .success()
        .json()
}

#[test]
fn a_large_state_with_no_fault_gets_cuts_and_no_changes() {
    let repo = monolith();
    let before = repo.snapshot();
    repo.wavegraph(&["split", "infra", "--write"])
        .success()
        .never_says("needs no split")
        .says(
            "wavegraph split infra --move 'aws_instance*=infra-instance'
  1. infra: 15 resources (keeps the backend)
  2. infra-instance: 12 resources (new)
  Blast radius: 27 blocks before, 15 after
  Values that cross: aws_vpc.main.id",
        )
        .says("--move module.reports=infra-reports --move aws_ssm_parameter.bucket=infra-reports");
    assert_eq!(repo.snapshot(), before);
}

#[test]
fn each_command_makes_the_cut_that_it_is_shown_with() {
    let repo = monolith();
    let whole = split(&repo, &[]);
    assert_eq!(whole["blast_radius"], json!({"before": 27, "after": 27}));
    let cuts = whole["cuts"].as_array().unwrap();
    assert!((2..=7).contains(&cuts.len()));
    for cut in cuts {
        let arguments = cut["command"]
            .as_str()
            .unwrap()
            .strip_prefix("wavegraph ")
            .unwrap();
        let script = format!("\"$0\" {arguments} --format json");
        let made = repo.run("bash", &["-c", &script, env!("CARGO_BIN_EXE_wavegraph")]);
        let made = made.success().json();
        for field in ["states", "values", "copies", "blast_radius"] {
            assert_eq!(made[field], cut[field], "{field} of {arguments}");
        }
        assert_eq!(made["cuts"], json!([]));
    }
}

#[test]
fn a_state_with_no_clean_seam_still_gets_a_cut() {
    let link = |at: usize| {
        let kind = |at: usize| ["aws_a_x", "aws_b_x", "aws_c_x"][at % 3];
        format!(
            "resource \"{}\" \"r{}\" {{ id = {}.r{at}.id }}\n",
            kind(at + 1),
            at + 1,
            kind(at)
        )
    };
    let repo = Repo::new([("infra/main.tf", String::from_iter((0..30).map(link)))]);
    repo.add("-- infra/start.tf --\nresource \"aws_a_x\" \"r0\" {}\n");
    repo.write("infra/odd.tf", [3, 6, 9].map(link).concat());
    for at in [3, 6, 9] {
        repo.replace("infra/main.tf", &link(at), "");
    }
    let cuts = &split(&repo, &[])["cuts"];
    assert_eq!(
        cuts[0]["command"],
        "wavegraph split infra --move odd.tf=infra-odd"
    );
}

#[test]
fn a_small_state_gets_none() {
    let repo = Repo::new([("infra/main.tf", blocks("aws_sqs_queue", "q", 5, ""))]);
    repo.wavegraph(&["split", "infra"]).says("needs no split");
    repo.wavegraph(&["split", "infra", "--by", "module"])
        .says("The options find nothing to part");
}

#[test]
fn a_state_for_one_resource_gets_the_split_by_provider_beside_it() {
    let repo = with_cluster("-- infra/apps.tf --\n");
    repo.write(
        "infra/apps.tf",
        blocks("kubernetes_namespace_v1", "n", 5, ""),
    );
    // The fewest moves are the split by provider here.
    assert_eq!(split(&repo, &[])["cuts"], json!([]));
    repo.write("infra/queues.tf", blocks("aws_sqs_queue", "q", 3, ""));
    let fewest = split(&repo, &[]);
    assert_eq!(
        fewest["states"][0]["resources"],
        json!(["aws_eks_cluster.main"])
    );
    assert_eq!(
        fewest["cuts"][0]["command"],
        "wavegraph split infra --by provider"
    );
    assert_eq!(
        fewest["values"],
        json!([{"address": "aws_eks_cluster.main.endpoint", "from": 0, "to": 1}])
    );
}

#[test]
fn a_fault_inside_one_family_does_not_push_it_into_the_state_of_another() {
    let repo = with_cluster(
        "-- infra/main.tf --\nresource \"aws_eip\" \"first\" {}\nresource \"kubernetes_namespace_v1\" \"a\" {}\n",
    );
    repo.write(
        "infra/rules.tf",
        blocks("aws_route", "r", 15, "for_each = toset([aws_eip.first.id])"),
    );
    let states = crate::states(&repo, &["--by", "provider"]);
    assert_eq!(states.len(), 3);
    assert_eq!(states[2], "infra-kubernetes: kubernetes_namespace_v1.a");
}
