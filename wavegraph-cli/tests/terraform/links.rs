//! Links between states that rest on less than a full address, and what the plan says of them.

use wavegraph_testkit::Repo;

use crate::{backend, remote_state};

fn block(keyword: &str, type_name: &str, body: &str) -> String {
    format!("{keyword} \"{type_name}\" \"a\" {{\n {body}\n}}\n")
}

fn makes(type_name: &str, body: &str) -> String {
    block("resource", type_name, body)
}

fn seeks(type_name: &str, body: &str) -> String {
    block("data", type_name, body)
}

fn cloud(workspaces: &str) -> String {
    format!(
        "terraform {{\n cloud {{\n organization = \"acme\"\n workspaces {{\n {workspaces}\n }}\n }}\n}}\n"
    )
}

const STAGE: &str = "variable \"stage\" {}\n";

#[test]
fn a_name_with_unknown_parts_orders_the_plan_as_a_guess_on_record() {
    let name = "name = \"${var.stage}-events\"";
    let repo = Repo::new([
        ("a/main.tf", seeks("aws_sqs_queue", name) + STAGE),
        ("b/main.tf", makes("aws_sqs_queue", name) + STAGE),
        ("c/main.tf", makes("aws_sqs_queue", "name = \"mail\"")),
    ]);
    let plan = repo.report("plan", &[]);
    assert_eq!(plan.waves(), [vec!["b", "c"], vec!["a"]]);
    assert_eq!(plan.names_of(&plan.json["unlinked"]), ["c"]);
    repo.wavegraph(&["plan"])
        .says("a: it is taken to come after b, since the parts of the name that are known fit")
        .says("only because nothing is known of their order:\n  c\n");
}

#[test]
fn each_environment_looks_up_its_own_name() {
    let repo = Repo::new([
        (
            "app/main.tf",
            seeks("aws_sqs_queue", "name = var.stage") + STAGE,
        ),
        ("app/envs/dev.tfvars", "stage = \"trial\"".to_owned()),
        ("app/envs/prod.tfvars", "stage = \"real\"".to_owned()),
        ("one/main.tf", makes("aws_sqs_queue", "name = \"trial\"")),
        ("two/main.tf", makes("aws_sqs_queue", "name = \"real\"")),
    ]);
    let waves = |environment| {
        repo.report("plan", &["--env", environment, "--root", "app"])
            .waves()
    };
    assert_eq!(waves("dev"), [["one"], ["app"]]);
    assert_eq!(waves("prod"), [["two"], ["app"]]);
    assert_eq!(
        repo.report("plan", &[]).waves(),
        [vec!["one", "two"], vec!["app"]]
    );
}

#[test]
fn a_type_that_the_catalog_lacks_is_matched_by_its_name_and_other_arguments() {
    let subnet = |network: &str| format!("name = \"pods\"\n virtual_network_name = \"{network}\"");
    let repo = Repo::new([
        ("app/main.tf", seeks("azurerm_subnet", &subnet("north"))),
        ("n/main.tf", makes("azurerm_subnet", &subnet("North"))),
        ("s/main.tf", makes("azurerm_subnet", &subnet("south"))),
    ]);
    assert_eq!(repo.check(&["--root", "app"]).phases(), ["app", "n"]);
}

#[test]
fn tags_find_a_resource_through_its_providers_defaults_too() {
    let tagged = |tier: &str| {
        let provider = format!(
            "provider \"aws\" {{\n default_tags {{\n tags = {{ tier = \"{tier}\" }}\n }}\n}}\n"
        );
        provider + &makes("aws_subnet", "")
    };
    let filter = "filter {\n name = \"tag:tier\"\n values = [\"private\"]\n }";
    let repo = Repo::new([
        ("app/main.tf", seeks("aws_subnets", filter)),
        ("inner/main.tf", tagged("private")),
        ("outer/main.tf", tagged("public")),
        ("plain/main.tf", makes("aws_subnet", "")),
    ]);
    assert_eq!(repo.check(&["--root", "app"]).phases(), ["app", "inner"]);
}

#[test]
fn a_module_that_is_not_at_hand_makes_what_it_is_called_after() {
    let call = |module: &str| {
        format!(
            "module \"a\" {{\n source = \"git::https://git.example/m.git//{module}\"\n name = \"keys\"\n}}\n"
        )
    };
    let repo = Repo::new([
        ("app/main.tf", seeks("azurerm_key_vault", "name = \"keys\"")),
        ("maker/main.tf", call("key_vault")),
        ("user/main.tf", call("key_vault_alerts")),
    ]);
    assert_eq!(repo.check(&["--root", "app"]).phases(), ["app", "maker"]);
}

#[test]
fn a_state_comes_after_all_makers_that_are_equally_near() {
    let zone = "name = \"example.org\"";
    let repo = Repo::new([
        ("app/main.tf", seeks("aws_route53_zone", zone)),
        ("east/main.tf", makes("aws_route53_zone", zone)),
        ("west/main.tf", makes("aws_route53_zone", zone)),
    ]);
    assert_eq!(
        repo.report("plan", &[]).waves(),
        [vec!["east", "west"], vec!["app"]]
    );
    assert!(repo.check(&[]).clean().prerequisites().is_empty());
}

#[test]
fn a_certificates_star_is_part_of_its_name() {
    let repo = Repo::new([
        (
            "app/main.tf",
            seeks("aws_acm_certificate", "domain = \"*.example.org\""),
        ),
        (
            "tls/main.tf",
            makes("aws_acm_certificate", "domain_name = \"www.example.org\""),
        ),
    ]);
    let report = repo.check(&[]);
    assert_eq!(
        report.prerequisites(),
        ["aws_acm_certificate.*.example.org"]
    );
}

#[test]
fn a_provider_comes_after_the_identity_that_it_acts_as() {
    let assumes = |role: &str| {
        format!(
            "provider \"aws\" {{\n assume_role {{\n role_arn = \"arn:aws:iam::${{var.stage}}:role/ci/{role}\"\n }}\n}}\n{STAGE}"
        )
    };
    let impersonates = "provider \"google\" {\n impersonate_service_account = \"robot@p.iam.gserviceaccount.com\"\n}\n";
    let queue = makes("aws_sqs_queue", "");
    let identities = makes("aws_iam_role", "name = \"deployer\"")
        + &makes("google_service_account", "account_id = \"robot\"");
    let repo = Repo::new([
        ("aws/main.tf", assumes("deployer") + &queue),
        (
            "given/main.tf",
            assumes("OrganizationAccountAccessRole") + &queue,
        ),
        (
            "google/main.tf",
            makes("google_pubsub_topic", "") + impersonates,
        ),
        ("iam/main.tf", identities),
        ("outside/main.tf", assumes("auditor") + &queue),
        ("unused/main.tf", assumes("deployer")),
    ]);
    assert_eq!(repo.report("plan", &[]).waves()[1], ["aws", "google"]);
    assert_eq!(
        repo.check(&[]).clean().prerequisites(),
        ["aws_iam_role.auditor"]
    );
}

#[test]
fn a_workspace_is_made_before_the_state_that_it_holds() {
    let workspace = |label: &str, body: &str| makes("tfe_workspace", body).replace("\"a\"", label);
    let setup = workspace("\"named\"", "name = \"dns-live\"")
        + &workspace(
            "\"tagged\"",
            "name = \"w1\"\n tag_names = [\"net\", \"live\"]",
        )
        + &workspace(
            "\"placed\"",
            "name = \"w2\"\n working_directory = \"/placed/\"",
        )
        + &workspace("\"foreign\"", "name = \"mail\"\n organization = \"other\"");
    let reader = seeks(
        "tfe_outputs",
        "organization = \"acme\"\n workspace = \"w1\"",
    );
    let repo = Repo::new([
        ("mail/main.tf", cloud("name = \"mail\"")),
        ("named/main.tf", cloud("name = \"dns-live\"")),
        ("placed/main.tf", cloud("tags = [\"unknown\"]")),
        ("reader/main.tf", reader),
        ("setup/main.tf", setup),
        ("tagged/main.tf", cloud("tags = [\"net\"]")),
    ]);
    assert_eq!(
        repo.report("plan", &[]).waves(),
        [
            vec!["mail", "setup"],
            vec!["named", "placed", "tagged"],
            vec!["reader"]
        ]
    );
    assert!(repo.check(&[]).clean().prerequisites().is_empty());
}

#[test]
fn a_state_whose_key_is_given_to_init_is_found_by_its_name_and_outputs() {
    let partial = "terraform {\n backend \"s3\" {}\n}\noutput \"vpc\" {\n value = 1\n}\n";
    let reads = |key: &str, output: &str| {
        remote_state(key)
            + &makes(
                "terraform_data",
                &format!("input = data.terraform_remote_state.{key}.outputs.{output}"),
            )
    };
    let repo = Repo::new([
        ("1-network/main.tf", partial.to_owned()),
        ("app/main.tf", reads("network", "vpc")),
        ("other-name/main.tf", reads("legacy", "vpc")),
        ("other-output/main.tf", reads("network", "zone")),
    ]);
    assert_eq!(repo.report("plan", &[]).waves()[1], ["app"]);
    let prerequisites = repo.check(&[]).clean().prerequisites();
    assert_eq!(prerequisites, ["s3://states/legacy", "s3://states/network"]);
}

#[test]
fn a_bucket_with_a_generated_part_is_a_states_own_if_enough_of_its_name_fits() {
    let with = |bucket: &str| {
        let code =
            backend("a").replace("states", "7f3a-acme-states") + &makes("aws_s3_bucket", bucket);
        Repo::new([("a/main.tf", code + &makes("random_id", ""))]).check(&[])
    };
    with("bucket = \"${random_id.a.hex}-acme-states\"").has("own-backend");
    with("bucket_prefix = \"7f3a-acme-\"").has("own-backend");
    with("bucket = \"${random_id.a.hex}-acme-logs\"").lacks("own-backend");
    with("bucket = \"${random_id.a.hex}-acme-${random_id.a.dec}\"").lacks("own-backend");
}

fn unknown_cluster() -> Repo {
    Repo::new([
        (
            "app/main.tf",
            seeks("aws_eks_cluster", "name = var.stage") + STAGE,
        ),
        ("blue/main.tf", makes("aws_eks_cluster", "name = \"blue\"")),
        (
            "green/main.tf",
            makes("aws_eks_cluster", "name = \"green\""),
        ),
    ])
}

#[test]
fn a_link_that_cannot_be_resolved_is_a_blind_spot_until_the_config_orders_its_state() {
    let repo = unknown_cluster();
    repo.check(&[]).blind_in(&["app"]).clean();
    repo.wavegraph(&["plan"])
        .says("may belong later:\n  app: it cannot be told whether aws_eks_cluster.* comes from blue or green (app/main.tf:2)");
    repo.write(
        "wavegraph.yaml",
        "version: 1\norder: [{phase: app, after: [green]}]\n",
    );
    repo.check(&[]).blind_in(&[]).clean();
    assert_eq!(
        repo.report("plan", &[]).waves(),
        [vec!["blue", "green"], vec!["app"]]
    );
    assert_eq!(repo.check(&["--root", "app"]).phases(), ["app", "green"]);
}

#[test]
fn an_unknown_name_is_no_blind_spot_once_a_maker_is_known_to_come_first() {
    let repo = unknown_cluster();
    repo.write("blue/backend.tf", backend("blue"));
    repo.write("app/reads.tf", remote_state("blue"));
    repo.check(&[]).blind_in(&[]).clean();
}

#[test]
fn a_doubtful_link_yields_to_better_evidence_and_stays_a_blind_spot() {
    let name = "name = \"${var.stage}-events\"";
    let repo = Repo::new([
        (
            "a/main.tf",
            backend("a") + &seeks("aws_sqs_queue", name) + STAGE,
        ),
        (
            "b/main.tf",
            remote_state("a") + &makes("aws_sqs_queue", name) + STAGE,
        ),
    ]);
    repo.check(&[]).blind_in(&["a"]).clean();
    assert_eq!(repo.report("plan", &[]).waves(), [["a"], ["b"]]);
}

#[test]
fn the_configs_order_beats_a_guess_but_not_a_sure_link() {
    let name = "name = \"${var.stage}-events\"";
    let repo = Repo::new([
        ("a/main.tf", seeks("aws_sqs_queue", name) + STAGE),
        (
            "b/main.tf",
            backend("b") + &makes("aws_sqs_queue", name) + STAGE,
        ),
        (
            "wavegraph.yaml",
            "version: 1\norder:\n- {phase: b, after: [a]}\n".to_owned(),
        ),
    ]);
    repo.check(&[]).blind_in(&[]).clean();
    assert_eq!(repo.report("plan", &[]).waves(), [["a"], ["b"]]);
    repo.write("a/reads.tf", remote_state("b"));
    repo.check(&[]).has("blocked");
}

#[test]
fn a_misspelt_name_in_order_gets_a_warning() {
    let repo = unknown_cluster();
    repo.write(
        "wavegraph.yaml",
        "version: 1\norder: [{phase: app, after: [gren]}]\n",
    );
    let warnings = repo.check(&[]).json["warnings"].to_string();
    assert!(
        warnings.contains("`gren` has no effect: no phase has this name"),
        "{warnings}"
    );
    assert!(warnings.contains("green"), "{warnings}");
}

#[test]
fn a_template_of_code_is_a_blind_spot_unless_it_has_been_rendered() {
    let repo = Repo::new([
        ("a/backend.tf", backend("a")),
        ("a/main.tf.jinja", "{{ code }}".to_owned()),
    ]);
    repo.check(&[]).blind_in(&["a"]);
    repo.write("a/main.tf", makes("aws_vpc", ""));
    repo.check(&[]).blind_in(&[]);
}

#[test]
fn a_scripts_loop_over_a_listing_is_an_order_only_if_the_names_are_numbered() {
    let script = "#!/bin/sh\nfor d in $(ls -d */us); do tofu -chdir=$d apply; done\n";
    let states = |first: &str, second: &str| {
        Repo::new([
            ("up.sh".to_owned(), script.to_owned()),
            (
                format!("{first}/main.tf"),
                backend("a") + &remote_state("b"),
            ),
            (format!("{second}/main.tf"), backend("b")),
        ])
    };
    let repo = states("shop/us", "vpc/us");
    repo.check(&[]).clean();
    repo.report("plan", &[]).in_order(&["vpc/us", "shop/us"]);

    let numbered = states("1-shop/us", "2-vpc/us");
    numbered.check(&[]).has("blocked state-order");
}
