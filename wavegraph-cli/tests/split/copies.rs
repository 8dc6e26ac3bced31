//! Modules are copied as little as can be.

use serde_json::Value;
use wavegraph_testkit::Repo;

use crate::{TWO_STEPS, holds, states};

fn call(name: &str, source: &str, arguments: &str) -> String {
    format!("module \"{name}\" {{\n  source = \"../{source}\"\n{arguments}}}\n")
}

/// Splits `state`, and returns the directories of the copies.
#[track_caller]
fn copies(repo: &Repo, state: &str) -> Vec<String> {
    let options = ["split", state, "--keep", "1", "--write", "--format", "json"];
    let split = repo.wavegraph(&options).success().json();
    let dir = |copy: &Value| copy["dir"].as_str().unwrap().to_owned();
    split["copies"]
        .as_array()
        .unwrap()
        .iter()
        .map(dir)
        .collect()
}

#[test]
fn calls_that_are_divided_alike_share_one_copy() {
    let repo = Repo::new([
        (
            "infra/main.tf",
            call("a", "site", "") + &call("b", "site", ""),
        ),
        ("site/main.tf", TWO_STEPS.to_owned()),
    ]);
    assert_eq!(copies(&repo, "infra"), ["site-services"]);
    let calls = repo.read("infra-services/main.tf");
    assert_eq!(calls.matches("\"../site-services\"").count(), 2);
    repo.check(&[]).clean();
}

#[test]
fn a_second_state_takes_the_copies_of_the_first() {
    let repo = Repo::new([
        ("infra/main.tf", call("a", "site", "")),
        ("staging/main.tf", call("a", "site", "")),
        ("site/main.tf", TWO_STEPS.to_owned()),
    ]);
    assert_eq!(copies(&repo, "infra"), ["site-main", "site-services"]);
    repo.wavegraph(&["split", "staging", "--keep", "1"])
        .says("Nothing calls site any more");
    assert_eq!(copies(&repo, "staging"), [""; 0]);
    holds(&repo, "staging/main.tf", "../site-main");
    holds(&repo, "staging-services/main.tf", "../site-services");
}

#[test]
fn a_copy_that_has_changed_is_not_taken() {
    let repo = Repo::new([
        ("infra/main.tf", call("a", "site", "")),
        ("staging/main.tf", call("a", "site", "")),
        ("site/main.tf", TWO_STEPS.to_owned()),
    ]);
    copies(&repo, "infra");
    repo.write(
        "site-services/more.tf",
        "resource \"terraform_data\" \"more\" {}\n",
    );
    assert_eq!(copies(&repo, "staging"), ["site-services-a"]);
}

#[test]
fn a_shared_module_stays_whole_at_the_price_of_a_state() {
    let code = "resource \"terraform_data\" \"first\" {}\n".to_owned()
        + &call("middle", "middle", "  key = terraform_data.first.id\n")
        + "resource \"terraform_data\" \"last\" {\n  for_each = toset([module.middle.id])\n}\n";
    let middle = r#"variable "key" {}
resource "terraform_data" "keyed" { for_each = toset([var.key]) }
resource "terraform_data" "free" {}
output "id" { value = terraform_data.free.id }
"#;
    let repo = Repo::new([("infra/main.tf", code.as_str()), ("middle/main.tf", middle)]);
    assert_eq!(states(&repo, &[]).len(), 2);
    repo.write("other/main.tf", call("middle", "middle", "  key = \"a\"\n"));
    assert_eq!(states(&repo, &[]).len(), 3);
    assert_eq!(copies(&repo, "infra"), [""; 0]);
}

#[test]
fn of_two_modules_in_a_loop_the_smaller_is_divided() {
    let half = |extra: &str| {
        format!(
            "variable \"id\" {{}}\nresource \"terraform_data\" \"own\" {{}}\n\
             output \"id\" {{ value = terraform_data.own.id }}\n{extra}"
        )
    };
    let small = half("resource \"terraform_data\" \"reader\" { input = var.id }\n");
    let large = half(
        "resource \"terraform_data\" \"keyed\" { for_each = toset([var.id]) }\n\
         resource \"terraform_data\" \"more\" {}\n",
    );
    let calls = call("small", "small", "  id = module.large.id\n")
        + &call("large", "large", "  id = module.small.id\n");
    let repo = Repo::new([
        ("infra/main.tf", calls),
        ("small/main.tf", small),
        ("large/main.tf", large),
    ]);
    assert_eq!(copies(&repo, "infra"), ["small-services"]);
}
