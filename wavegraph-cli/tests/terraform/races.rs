//! Cloud resources that name another of their state without waiting for it.

use wavegraph_testkit::{Repo, Report};

const ROLE: &str = "resource \"aws_iam_role\" \"ci\" {\n name = \"ci\"\n}\n";

fn check(parts: &[&str]) -> Report {
    Repo::new([("s/main.tf", parts.concat())]).check(&[])
}

fn policy(settings: &str) -> String {
    format!("resource \"aws_iam_role_policy\" \"a\" {{\n {settings}\n}}\n")
}

#[test]
fn a_name_without_a_reference_is_a_race() {
    let report = check(&[ROLE, &policy("role = \"ci\"")]);
    assert_eq!(report.faults(), ["race object-order s"]);
    assert_eq!(report.only("aws_iam_role.ci").location(), "s/main.tf:5");
}

#[test]
fn any_path_to_the_resource_orders_the_two() {
    let profile = "resource \"aws_iam_instance_profile\" \"a\" {\n role = aws_iam_role.ci.id\n}\n";
    for settings in [
        "role = aws_iam_role.ci.name",
        "role = \"ci\"\n depends_on = [aws_iam_role.ci]",
        "role = \"ci\"\n name = aws_iam_instance_profile.a.name",
    ] {
        check(&[ROLE, profile, &policy(settings)]).clean();
    }
}

#[test]
fn a_name_that_may_mean_something_else_is_no_race() {
    let user = policy("role = \"ci\"");
    check(&[ROLE, &policy("role = \"other\"")]).clean();
    check(&[
        ROLE,
        &user,
        "import {\n to = aws_iam_role.ci\n id = \"ci\"\n}\n",
    ])
    .clean();
    check(&[
        &ROLE.replace("{\n", "{\n count = var.many\n"),
        &user,
        "variable \"many\" {}\n",
    ])
    .clean();
    let account = "provider \"aws\" {\n alias = \"audit\"\n}\n";
    check(&[
        ROLE,
        account,
        &policy("role = \"ci\"\n provider = aws.audit"),
    ])
    .clean();

    let topic =
        "resource \"google_pubsub_topic\" \"a\" {\n name = \"news\"\n project = \"ours\"\n}\n";
    let subscription = |project: &str| {
        format!(
            "resource \"google_pubsub_subscription\" \"a\" {{\n topic = \"news\"\n project = \"{project}\"\n}}\n"
        )
    };
    check(&[topic, &subscription("theirs")]).clean();
    let by_default = topic.replace(" project = \"ours\"\n", "")
        + "provider \"google\" {\n project = \"ours\"\n}\n";
    check(&[&by_default, &subscription("theirs")]).clean();
    check(&[topic, &subscription("ours")]).has("race google_pubsub_topic.a");
}

#[test]
fn names_are_followed_through_variables_lists_and_modules() {
    let repo = Repo::txtar(
        r#"
        -- s/main.tf --
        variable "team" {}
        resource "aws_iam_group" "team" {
          name = "${var.team}-staff"
        }
        module "person" {
          source   = "../person"
          for_each = toset(["a", "b"])
          groups   = ["everyone", "${var.team}-staff"]
        }
        -- person/main.tf --
        variable "groups" {}
        resource "aws_iam_user_group_membership" "this" {
          groups = var.groups
        }
        "#,
    );
    let race = repo.check(&[]).only("race object-order aws_iam_group.team");
    assert_eq!(race.location(), "person/main.tf:3");
    repo.replace(
        "s/main.tf",
        "../person\"",
        "../person\"\n depends_on = [aws_iam_group.team]",
    )
    .check(&[])
    .clean();
}

#[test]
fn a_lookup_that_is_deferred_for_something_else_still_races() {
    let queue = "resource \"aws_sqs_queue\" \"a\" {}\n";
    let lookup = |awaited: &str| {
        format!("data \"aws_iam_role\" \"ci\" {{\n name = \"ci\"\n depends_on = [{awaited}]\n}}\n")
    };
    check(&[ROLE, queue, &lookup("aws_sqs_queue.a")]).has("race object-order aws_iam_role.ci");
    check(&[ROLE, queue, &lookup("aws_iam_role.ci")]).clean();
}

#[test]
fn a_resource_that_waits_for_the_one_which_names_it_is_always_late() {
    let role = ROLE.replace("{\n", "{\n depends_on = [aws_iam_role_policy.a]\n");
    assert_eq!(
        check(&[&role, &policy("role = \"ci\"")]).faults(),
        ["blocked object-order s"]
    );
}

#[test]
fn a_head_start_is_an_assumption() {
    let user = policy("role = \"ci\"\n depends_on = [time_sleep.a]");
    let sleep = "resource \"time_sleep\" \"a\" {\n create_duration = \"30s\"\n}\n";
    let repo = Repo::new([("s/main.tf", [ROLE, sleep, &user].concat())]);
    repo.check(&[]).clean();
    repo.wavegraph(&["check", "-v"])
        .says("aws_iam_role.ci, which is taken to be done before time_sleep.a");
    repo.replace(
        "s/main.tf",
        "name = \"ci\"",
        "name = \"ci\"\n depends_on = [time_sleep.a]",
    )
    .check(&[])
    .has("race object-order");
}
