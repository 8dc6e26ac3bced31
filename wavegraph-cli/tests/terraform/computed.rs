//! Which attributes a first plan knows: by the type of the resource, and by `import` blocks.

use wavegraph_testkit::{Repo, Tofu};

use crate::first_plan::agree;

const COUNT: Option<&str> = Some("Invalid count argument");
const FOR_EACH: Option<&str> = Some("Invalid for_each argument");

/// Writes each text as a state of its own, and compares the verdicts with the real plans.
fn agree_on(repo: &Repo, cases: &[(String, Option<&str>)]) {
    let Some(tofu) = Tofu::offline(repo) else {
        return;
    };
    let names: Vec<String> = (0..cases.len()).map(|at| format!("case-{at}")).collect();
    let mut states = Vec::new();
    for (name, (text, error)) in names.iter().zip(cases) {
        repo.write(format!("{name}/main.tf"), text);
        states.push((name.as_str(), *error));
    }
    agree(repo, &tofu, &states);
}

fn user(setting: &str) -> String {
    format!("resource \"terraform_data\" \"user\" {{\n {setting}\n}}\n")
}

#[test]
fn an_attribute_that_its_type_computes_is_unknown_and_a_default_is_not() {
    let made = "resource \"local_file\" \"a\" {\n count = 2\n filename = \"f${count.index}\"\n content = \"a\"\n}\n\
                resource \"random_string\" \"a\" {\n length = 4\n}\n";
    let cases = [
        ("count = length(local_file.a[0].content_md5)", COUNT),
        (
            "for_each = { for it in local_file.a : it.content_sha1 => it }",
            FOR_EACH,
        ),
        (
            "for_each = { for it in local_file.a : it.filename => it.content_sha1 }",
            None,
        ),
        ("count = length(local_file.a[0].file_permission)", None),
        ("count = random_string.a.special ? 1 : 0", None),
    ];
    let cases = cases.map(|(setting, error)| (made.to_owned() + &user(setting), error));
    agree_on(&Repo::empty(), &cases);
}

#[test]
fn the_catalog_knows_what_each_cloud_computes_and_what_it_plans() {
    for (resource, attribute, is_blocked) in [
        ("aws_db_instance", "master_user_secret", true),
        ("aws_eks_cluster", "certificate_authority", true),
        ("aws_acm_certificate", "domain_validation_options", false),
        ("aws_sqs_queue", "region", false),
        ("google_compute_global_address", "address", true),
        ("google_service_account", "email", false),
        ("azurerm_linux_web_app", "outbound_ip_address_list", true),
        ("unheard_of", "things", false),
    ] {
        let count = format!("count = length({resource}.a.{attribute})");
        let text = format!("resource \"{resource}\" \"a\" {{}}\n{}", user(&count));
        let found = Repo::new([("main.tf", text)])
            .check(&[])
            .find("blocked plan-time-need");
        assert_eq!(found.len(), usize::from(is_blocked), "{count}");
    }
}

#[test]
fn an_import_makes_only_its_own_instances_known() {
    let made = "module \"pair\" {\n source = \"../pair\"\n for_each = toset([\"a\", \"b\"])\n}\n";
    let import = |repeat: &str, keys: &str| {
        format!(
            "import {{\n {repeat}\n to = module.pair{keys}\n id = \"aabbccdd-eeff-4011-8233-445566778899\"\n}}\n"
        )
    };
    let literal = import("", r#"["a"].random_uuid.this[1]"#);
    let repeated = import("for_each = local.old", "[each.key].random_uuid.this[0]")
        + "locals {\n old = toset([\"b\"])\n}\n";
    let cases = [
        (&literal, r#"["a"].ids[1]"#, None),
        (&literal, r#"["a"].ids[0]"#, FOR_EACH),
        (&literal, r#"["b"].ids[1]"#, FOR_EACH),
        (&repeated, r#"["b"].ids[0]"#, None),
        (&repeated, r#"["a"].ids[0]"#, FOR_EACH),
    ];
    let cases = cases.map(|(import, key, error)| {
        let user = user(&format!("for_each = toset([module.pair{key}])"));
        ([made, import, &user].concat(), error)
    });
    let pair = "resource \"random_uuid\" \"this\" {\n count = 2\n}\noutput \"ids\" {\n value = random_uuid.this[*].id\n}\n";
    agree_on(&Repo::new([("pair/main.tf", pair)]), &cases);
}

#[test]
fn a_lookup_finds_only_the_imported_instance() {
    let state = |name: &str| {
        let text = format!(
            "resource \"aws_sqs_queue\" \"a\" {{\n for_each = toset([\"old\", \"new\"])\n name = each.key\n}}\n\
             import {{\n to = aws_sqs_queue.a[\"old\"]\n id = \"old\"\n}}\n\
             data \"aws_sqs_queue\" \"a\" {{\n name = \"{name}\"\n}}\n"
        );
        Repo::new([("main.tf", text)]).check(&[])
    };
    state("old").clean();
    state("new").has("blocked plan-time-need aws_sqs_queue.a");
}

#[test]
fn one_line_of_a_module_is_one_cause() {
    let calls = ["a", "b", "c", "d"].map(|name| {
        format!(
            "module \"{name}\" {{\n source = \"../role\"\n arns = [aws_iam_policy.read.arn]\n}}\n"
        )
    });
    let state = calls.concat() + "resource \"aws_iam_policy\" \"read\" {}\n";
    let role = "variable \"arns\" {}\n".to_owned() + &user("for_each = toset(var.arns)");
    let repo = Repo::new([
        ("east/main.tf", &state),
        ("west/main.tf", &state),
        ("role/main.tf", &role),
    ]);
    assert_eq!(
        repo.check(&[]).faults(),
        ["blocked plan-time-need east", "blocked plan-time-need west"]
    );
    repo.wavegraph(&["check"])
        .says("the same line is in module.b.terraform_data.user, module.c.terraform_data.user and 1 more")
        .says("the same goes for west")
        .never_says("west cannot make");
}
