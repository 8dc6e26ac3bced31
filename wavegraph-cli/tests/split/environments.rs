//! One split serves every environment.

use wavegraph_testkit::Repo;

use crate::states;

/// A lookup of a role that the state makes, and `optional` in each of them in turn.
fn role_and_lookup(in_role: &str, in_lookup: &str) -> Repo {
    let code = format!(
        r#"variable "on" {{ default = false }}
variable "teams" {{ default = {{}} }}
resource "aws_iam_role" "deploy" {{
  {in_role}
  name = "deploy"
}}
data "aws_iam_role" "deploy" {{
  {in_lookup}
  name = "deploy"
}}
resource "aws_instance" "web" {{ tags = data.aws_iam_role.deploy }}
"#
    );
    Repo::new([("infra/main.tf", code)])
}

#[test]
fn a_block_that_a_variable_switches_off_counts() {
    for switch in [
        "count = var.on ? 1 : 0",
        "for_each = var.teams",
        "count = terraform.workspace == \"live\" ? 1 : 0",
    ] {
        let repo = role_and_lookup("", switch);
        repo.check(&[]).lacks("plan-time-need");
        assert_eq!(states(&repo, &[]).len(), 2, "{switch}");
        repo.wavegraph(&["split", "infra"])
            .says("it looks it up while planning, with other variables");
    }
}

#[test]
fn a_block_that_is_always_off_does_not() {
    assert_eq!(states(&role_and_lookup("", "count = 0"), &[]).len(), 1);
}

#[test]
fn making_a_thing_or_else_looking_it_up_takes_no_split() {
    let repo = role_and_lookup("count = var.on ? 1 : 0", "count = var.on ? 0 : 1");
    assert_eq!(states(&repo, &[]).len(), 1);
}

#[test]
fn a_late_count_inside_a_module_that_is_off_counts() {
    let repo = Repo::new([
        (
            "infra/main.tf",
            "variable \"on\" { default = false }\nmodule \"extra\" {\n  source = \"./extra\"\n  count  = var.on ? 1 : 0\n}\n",
        ),
        ("infra/extra/main.tf", crate::TWO_STEPS),
    ]);
    assert_eq!(states(&repo, &[]).len(), 2);
}

#[test]
fn a_fault_that_one_file_of_variables_causes_counts() {
    let repo = role_and_lookup("", "");
    repo.replace(
        "infra/main.tf",
        "  name = \"deploy\"\n}\nresource",
        "  name = var.role\n}\nresource",
    );
    repo.add(
        r#"
        -- infra/variables.tf --
        variable "role" {}
        -- infra/staging.tfvars --
        role = "shared"
        -- infra/production.tfvars --
        role = "deploy"
        "#,
    );
    assert_eq!(states(&repo, &[]).len(), 2);
}
