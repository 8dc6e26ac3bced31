//! Runaway configurations end as blind spots that name their limit, and long ones are read.

use wavegraph_testkit::Repo;

fn stops_at(repo: &Repo, limit: &str) {
    repo.wavegraph(&["check", "--format", "json"])
        .success()
        .says(limit);
}

#[test]
fn instances_and_values_are_bounded() {
    stops_at(
        &Repo::new([("main.tf", "resource \"a_b\" \"c\" {\n count = 1e12\n}\n")]),
        "5000000 steps, the limit",
    );
    let doubling: String = (1..60)
        .map(|at| format!(" l{at} = [local.l{0}, local.l{0}]\n", at - 1))
        .collect();
    stops_at(
        &Repo::new([("main.tf", format!("locals {{\n l0 = 1\n{doubling}}}\n"))]),
        "1000000 parts, the limit",
    );
}

#[test]
fn modules_and_templates_that_call_themselves_are_cut_off() {
    let call = |name| format!("module \"{name}\" {{\n source = \"./\"\n}}\n");
    stops_at(
        &Repo::new([("main.tf", call("a"))]),
        "nest more than 24 deep, the limit",
    );
    stops_at(
        &Repo::new([("main.tf", call("a") + &call("b"))]),
        "the limit",
    );
    let again = r#"templatefile("a.tpl", {})"#;
    let files = [
        ("main.tf", format!("locals {{\n a = {again}\n}}\n")),
        ("a.tpl", format!("x${{{again}}}")),
    ];
    stops_at(
        &Repo::new(files),
        "expressions nest more than 200 deep, the limit",
    );
}

#[test]
fn modules_that_multiply_their_blocks_are_cut_off() {
    let calls: String = (0..300)
        .map(|at| format!("module \"m{at}\" {{ source = \"./wide\" }}\n"))
        .collect();
    let blocks: String = (0..1000)
        .map(|at| format!("resource \"a_b\" \"r{at}\" {{}}\n"))
        .collect();
    stops_at(
        &Repo::new([("main.tf", calls), ("wide/main.tf", blocks)]),
        "more than 250000 blocks, the limit",
    );
}

#[test]
fn a_backend_follows_any_chain_of_locals() {
    let chain: String = (1..=20)
        .map(|at| format!(" l{at} = local.l{}\n", at - 1))
        .collect();
    let text = format!(
        "locals {{\n l0 = \"state\"\n{chain}}}\nterraform {{\n backend \"s3\" {{\n bucket = local.l20\n key = \"a\"\n }}\n}}\n\
         resource \"aws_s3_bucket\" \"state\" {{ bucket = \"state\" }}\n"
    );
    assert_eq!(
        Repo::new([("main.tf", text)]).check(&[]).faults(),
        ["manual own-backend ."]
    );
}

#[test]
fn terragrunt_files_are_bounded() {
    let unit =
        |value: &str| Repo::new([("a/terragrunt.hcl", format!("locals {{\n a = {value}\n}}\n"))]);
    stops_at(
        &unit("read_terragrunt_config(\"terragrunt.hcl\")"),
        "read each other more than 32 deep, the limit",
    );
    stops_at(
        &unit("[for a in range(1000) : length([for b in range(1000) : b])]"),
        "1000000 steps, the limit",
    );
}

#[test]
fn the_deepest_nesting_fits_the_stack_and_more_is_a_blind_spot() {
    for (open, close) in [
        ("[", "]"),
        ("{a=", "}"),
        ("\"x${", "}\""),
        ("try(", ")"),
        ("1||2&&3==4<5+6*(", ")"),
        ("[for a in [1]:", "]"),
    ] {
        let nested = |depth: usize| {
            let value = format!(
                "{}templatefile(\"a\", {{}}){}",
                open.repeat(depth),
                close.repeat(depth)
            );
            let template = format!("${{{value}}}");
            Repo::new([
                ("main.tf", format!("locals {{\n a = {value}\n}}\n")),
                ("a", template),
            ])
        };
        nested(124)
            .wavegraph(&["check"])
            .success()
            .never_says("128 deep");
        stops_at(&nested(1000), "nest more than 128 deep, the limit");
    }
}

#[test]
fn long_conditions_are_read() {
    let comparisons: Vec<String> = (0..2000).map(|at| format!("local.zone == {at}")).collect();
    let choices: String = comparisons
        .iter()
        .map(|it| format!("{it} ? a_b.c.id : "))
        .collect();
    let text = format!(
        "resource \"a_b\" \"c\" {{}}\nlocals {{\n zone = 1999\n known = ({})\n id = {choices}\"\"\n}}\n\
         resource \"a_b\" \"d\" {{\n count = local.known ? length(local.id) : 0\n}}\n",
        comparisons.join(" ||\n")
    );
    Repo::new([("main.tf", text)])
        .check(&[])
        .blind_in(&[])
        .has("blocked plan-time-need a_b.c");
}

#[test]
fn each_instance_may_search_a_large_map() {
    let entries: String = (0..6000).map(|at| format!(" k{at} = 1\n")).collect();
    let text = format!(
        "locals {{\n all = {{\n{entries}}}\n}}\nresource \"a_b\" \"c\" {{\n for_each = local.all\n}}\n\
         resource \"a_b\" \"d\" {{\n for_each = local.all\n a = lookup(a_b.c, each.key).id\n b = contains(keys(local.all), each.key)\n}}\n"
    );
    Repo::new([("main.tf", text)]).check(&[]).clean();
}

#[test]
fn a_long_chain_of_blocks_is_followed_to_its_end() {
    let chain: String = (1..=10_000)
        .map(|at| format!(" l{at} = local.l{}\n", at - 1))
        .collect();
    let text = format!(
        "resource \"a_b\" \"c\" {{}}\nlocals {{\n l0 = a_b.c.id\n{chain}}}\nresource \"a_b\" \"d\" {{\n count = length(local.l10000)\n}}\n"
    );
    Repo::new([("main.tf", text)])
        .check(&[])
        .has("blocked plan-time-need a_b.c");
}
