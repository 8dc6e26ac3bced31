//! Order between states.

use wavegraph_testkit::Repo;

use crate::{backend, remote_state};

fn output(name: &str, value: &str) -> String {
    format!("output \"{name}\" {{\n value = {value}\n}}\n")
}

fn named(keyword: &str, type_name: &str, name: &str) -> String {
    format!("{keyword} \"{type_name}\" \"a\" {{\n name = {name}\n}}\n")
}

#[test]
fn reads_backends_and_lookups_make_one_order() {
    let repo = Repo::new([
        (
            "z/main.tf",
            "resource \"aws_s3_bucket\" \"a\" {\n bucket = \"states\"\n}\n".to_owned(),
        ),
        (
            "y/main.tf",
            backend("names") + &output("role", "\"deployer\""),
        ),
        (
            "x/main.tf",
            remote_state("names")
                + &named(
                    "resource",
                    "aws_iam_role",
                    "data.terraform_remote_state.names.outputs.role",
                ),
        ),
        (
            "w/main.tf",
            named("data", "aws_iam_role", "\"deployer\"") + &remote_state("elsewhere"),
        ),
    ]);
    assert_eq!(
        repo.check(&[]).clean().prerequisites(),
        ["s3://states/elsewhere"]
    );
    assert_eq!(
        repo.report("plan", &[]).waves(),
        [["z"], ["y"], ["x"], ["w"]]
    );
    assert_eq!(repo.check(&["--root", "x"]).phases(), ["x", "y", "z"]);
}

#[test]
fn a_loop_is_blocked_only_if_every_link_is_sure() {
    let repo = Repo::new([
        (
            "a/main.tf",
            backend("a") + &named("data", "aws_iam_role", "\"late\""),
        ),
        (
            "b/main.tf",
            remote_state("a") + &named("resource", "aws_iam_role", "\"late\""),
        ),
    ]);
    repo.check(&[]).only("blocked state-order");
    repo.write(
        "a/provider.tf",
        "provider \"aws\" {\n profile = \"another-account\"\n}\n",
    )
    .check(&[])
    .blind_in(&["a"])
    .clean();
    repo.report("plan", &[]).in_order(&["a", "b"]);
}

#[test]
fn an_undefined_output_is_missing_unless_its_reader_allows_for_that() {
    let read = "data.terraform_remote_state.a.outputs.vpc";
    let repo = Repo::new([("a/main.tf", backend("a") + &output("vpcs", "1"))]);
    repo.write("b/main.tf", remote_state("a") + &output("o", read));
    assert_eq!(
        repo.check(&[])
            .only("blocked missing-provider b")
            .location(),
        "b/main.tf:6"
    );
    for guarded in [format!("try({read}, null)"), format!("false ? {read} : 1")] {
        repo.write("b/main.tf", remote_state("a") + &output("o", &guarded))
            .check(&[])
            .clean();
    }
}

#[test]
fn workspaces_chosen_by_tags_are_matched_by_their_directory() {
    let cloud = "terraform {\n cloud {\n workspaces {\n tags = [\"x\"]\n }\n }\n}\n";
    let reader = "variable \"env\" {}\ndata \"tfe_outputs\" \"a\" {\n workspace = \"vpc-peering-${var.env}\"\n}\n";
    let repo = Repo::new([
        ("vpc/main.tf", cloud),
        ("vpc-peering/main.tf", cloud),
        ("app/main.tf", reader),
    ]);
    assert_eq!(
        repo.report("plan", &[]).waves(),
        [vec!["vpc", "vpc-peering"], vec!["app"]]
    );
}

#[test]
fn states_that_hold_each_others_buckets_need_one_bootstrap() {
    let state = |kept_in: &str, makes: &str| {
        backend("a").replace("states", kept_in)
            + &format!("resource \"aws_s3_bucket\" \"a\" {{\n bucket = \"{makes}\"\n}}\n")
    };
    let repo = Repo::new([
        ("a/main.tf", state("west", "east")),
        ("b/main.tf", state("east", "west")),
    ]);
    assert_eq!(repo.check(&[]).faults(), ["manual own-backend a"]);
    repo.report("plan", &[]).in_order(&["a", "b"]);
}

#[test]
fn terramate_orders_by_path_tag_and_nesting() {
    let repo = Repo::txtar(
        r#"
        -- d/stack.tm.hcl --
        stack {
          before = ["../c"]
        }
        -- c/stack.tm.hcl --
        stack {}
        -- c/inner/stack.tm.hcl --
        stack {
          tags = ["core"]
        }
        -- b/stack.tm.hcl --
        stack {
          after = ["tag:core"]
        }
        -- a/stack.tm.hcl --
        stack {
          after = ["/b"]
        }
        "#,
    );
    assert_eq!(
        repo.report("plan", &[]).waves(),
        [["d"], ["c"], ["c/inner"], ["b"], ["a"]]
    );
}
