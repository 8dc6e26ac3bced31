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
fn a_costly_backend_setting_is_unknown() {
    let faults = |turns: usize| {
        let work = format!("sum([for a in range({turns}) : length([for b in range(1000) : b])])");
        let text = format!(
            "terraform {{\n backend \"s3\" {{\n bucket = \"state-${{{work}}}\"\n key = \"a\"\n }}\n}}\n\
             resource \"aws_s3_bucket\" \"state\" {{ bucket = \"state-{turns}000\" }}\n"
        );
        Repo::new([("main.tf", text)]).check(&[]).faults()
    };
    assert_eq!(faults(1), ["manual own-backend ."]);
    assert!(faults(300).is_empty());
}

#[test]
fn terragrunt_files_that_read_each_other_end() {
    let repo = Repo::new([(
        "a/terragrunt.hcl",
        "locals {\n a = read_terragrunt_config(\"terragrunt.hcl\")\n}\n",
    )]);
    assert_eq!(repo.check(&[]).phases(), ["a"]);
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
