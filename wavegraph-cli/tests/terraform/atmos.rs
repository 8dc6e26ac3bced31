//! Atmos's stacks and components.

use wavegraph_testkit::Repo;

const SETTINGS: &str = "
components: {terraform: {base_path: c, auto_generate_backend_file: true}}
stacks:
  base_path: stacks
  included_paths: ['deploy/**/*']
  excluded_paths: ['**/_*.yaml']
  name_pattern: '{tenant}-{stage}'
templates: {settings: {enabled: true}}
";

/// A project with the code `c/app`, `c/db` and `c/net`, and these manifests below `stacks`.
fn project(manifests: &[(&str, &str)]) -> Repo {
    let repo = Repo::new([("atmos.yaml", SETTINGS)]);
    for code in ["app", "db", "net"] {
        repo.write(
            format!("c/{code}/main.tf"),
            "output \"id\" { value = \"a\" }\n",
        );
    }
    for (name, text) in manifests {
        repo.write(format!("stacks/{name}"), text);
    }
    repo
}

/// A manifest of the stack `acme-STAGE`. Each of `components` is a line.
fn stack(stage: &str, components: &[&str]) -> String {
    let lines: String = components
        .iter()
        .map(|it| format!("    {}\n", it.replace('\n', "\n      ")))
        .collect();
    format!("vars: {{tenant: acme, stage: {stage}}}\ncomponents:\n  terraform:\n{lines}")
}

fn dev(components: &[&str]) -> Repo {
    project(&[("deploy/dev.yaml", &stack("dev", components))])
}

#[track_caller]
fn assert_app_is_last(repo: &Repo) {
    assert!(repo.check(&[]).clean().blind_spots().is_empty());
    assert_eq!(
        repo.report("plan", &[]).waves(),
        [&["c/db", "c/net"][..], &["c/app"]]
    );
}

#[test]
fn every_way_to_name_a_component_orders_it() {
    for settings in [
        "settings: {depends_on: {1: {component: net}, 2: {file: a.txt}}}",
        "settings: {depends_on: [net]}",
        "dependencies: {components: [{component: net}, {kind: folder, path: a}]}",
        "dependencies: {components: [{name: net, stack: '{{ .vars.tenant }}-dev'}]}",
        "vars: {a: [1, !terraform.output net id]}",
        "vars:\n  a: !terraform.state net {{ .stack }} .id\n  b: plain",
        "vars:\n  a: !terraform.state >-\n    net acme-dev\n    .id",
        "env:\n  A: !terraform.state net .id // \"none\"",
        "vars:\n  a: !store ssm net id | default 0",
        "vars:\n  a: '{{ (atmos.Component \"net\" .stack).outputs.id }}'",
        "vars:\n  a: '{{ (atmos.Component \"net\" (printf \"%s-dev\" .vars.tenant)).outputs.id }}'",
    ] {
        println!("{settings}");
        assert_app_is_last(&dev(&[&format!("app:\n{settings}"), "db: {}", "net: {}"]));
    }
}

#[test]
fn a_tag_in_a_comment_or_a_text_orders_nothing() {
    let app =
        "app:\nvars:\n  a: # !terraform.output\n    net id\n  b: [say !terraform.output, net id]";
    assert_eq!(dev(&[app, "net: {}"]).report("plan", &[]).waves().len(), 1);
}

#[test]
fn imports_bases_and_overrides_are_merged_in_order() {
    let base = "components:\n  terraform:\n    base:\n      metadata: {type: abstract, component: app}\n      \
                settings: {depends_on: {1: {component: wrong}}}\n";
    let web = "import: [./base]\ncomponents:\n  terraform:\n    {{ .name }}:\n      metadata: {inherits: [base]}\n";
    let top = "import:\n  - {path: catalog/web, context: {name: web}}\n  - deploy/_*\n  - {path: none, skip_if_missing: true}\n";
    let overrides =
        "overrides: {settings: {depends_on: {1: {component: net}}}}\nimport: [catalog/again]\n";
    let again = "components: {terraform: {web: {vars: {}}}}\n";
    let repo = project(&[
        ("catalog/base.yaml", base),
        ("catalog/web.yaml.tmpl", web),
        ("catalog/again.yml", again),
        ("deploy/_a.yaml", &stack("dev", &["db: {}", "net: {}"])),
        ("deploy/_b.yaml", overrides),
        ("deploy/dev.yaml", top),
    ]);
    assert_app_is_last(&repo);
    repo.wavegraph(&["runbook"])
        .says("atmos terraform apply web --stack=acme-dev");
}

#[test]
fn a_list_replaces_the_one_below_unless_it_is_to_be_appended() {
    let base = "base: {metadata: {type: abstract}, dependencies: {components: [{component: net}]}}";
    let waves = |tag: &str, settings: &str| {
        let app = format!(
            "app:\nmetadata: {{inherits: [base]}}\ndependencies:\n  components: {tag}\n    - component: db"
        );
        let repo = dev(&[base, &app, "db: {}", "net: {settings: {depends_on: [db]}}"]);
        repo.write("atmos.yaml", format!("{SETTINGS}{settings}"));
        repo.report("plan", &[]).waves().len()
    };
    assert_eq!(waves("", ""), 2);
    assert_eq!(waves("!append", ""), 3);
    assert_eq!(waves("", "settings: {list_merge_strategy: append}"), 3);
}

#[test]
fn a_component_between_two_instances_of_another_makes_no_loop() {
    let outer = "outer: {metadata: {component: net}, settings: {depends_on: [db]}}";
    let repo = dev(&["net: {}", "db: {settings: {depends_on: [net]}}", outer]);
    assert!(repo.check(&[]).clean().blind_spots().is_empty());
    repo.report("plan", &[])
        .in_order(&["c/net/net@acme-dev", "c/db", "c/net/outer@acme-dev"]);
}

#[test]
fn instances_of_one_state_are_applied_in_their_order_and_destroyed_in_reverse() {
    let edge = "edge:\nmetadata: {component: net}\nvars:\n  hub: !terraform.output hub id";
    let repo = dev(&[edge, "hub: {metadata: {component: net}}"]);
    repo.check(&[]).clean();
    let place = |args: &[&str], command: &str| repo.wavegraph(args).stdout.find(command).unwrap();
    assert!(place(&["runbook"], "apply hub") < place(&["runbook"], "apply edge"));
    let down = ["runbook", "--teardown"];
    assert!(place(&down, "destroy edge") < place(&down, "destroy hub"));
    repo.wavegraph(&["split", "c/net", "--by", "file"])
        .exits(2)
        .says("Atmos runs it");
}

#[test]
fn two_stacks_with_opposite_orders_make_no_loop_but_one_stack_does() {
    let (app, db) = (
        "app: {settings: {depends_on: [db]}}",
        "db: {settings: {depends_on: [app]}}",
    );
    let repo = project(&[
        ("deploy/dev.yaml", &stack("dev", &[app, "db: {}"])),
        ("deploy/prod.yaml", &stack("prod", &["app: {}", db])),
    ]);
    assert!(repo.check(&[]).clean().blind_spots().is_empty());
    repo.report("plan", &["--env", "acme-prod"])
        .in_order(&["c/app/app@acme-prod", "c/db/db@acme-prod"]);
    dev(&[app, db]).check(&[]).has("blocked");
}

#[test]
fn a_stack_brings_what_it_needs_of_another() {
    let net = |stage| stack(stage, &["net: {}"]);
    let repo = project(&[
        ("deploy/core.yaml", &net("core")),
        ("deploy/prod.yaml", &net("prod")),
        (
            "deploy/dev.yaml",
            &stack(
                "dev",
                &["app: {settings: {depends_on: {a: {component: net, stage: core}}}}"],
            ),
        ),
    ]);
    repo.report("plan", &[]).in_order(&["c/net", "c/app"]);
    repo.wavegraph(&["runbook", "--env", "acme-dev"])
        .says("apply net --stack=acme-core")
        .never_says("acme-prod");
}

#[test]
fn a_stacks_variables_decide_a_fault_in_that_stack_alone() {
    let repo = project(&[
        (
            "deploy/dev.yaml",
            &stack("dev", &["app: {vars: {copies: false}}"]),
        ),
        (
            "deploy/prod.yaml",
            &stack("prod", &["app: {vars: {copies: true}}"]),
        ),
        (
            "deploy/test.yaml",
            &stack("test", &["app: {vars: {copies: !env COPIES}}"]),
        ),
    ]);
    let code = "variable \"copies\" { default = true }\nresource \"terraform_data\" \"a\" {}\n\
                resource \"terraform_data\" \"b\" { for_each = var.copies ? toset([terraform_data.a.id]) : [] }\n";
    let report = repo.write("c/app/main.tf", code).check(&[]);
    assert_eq!(
        report.only("blocked").json["environments"],
        serde_json::json!(["acme-prod"])
    );
    repo.wavegraph(&["runbook", "--env", "acme-prod"])
        .says("apply app --stack=acme-prod -- -target=terraform_data.a");
}

#[test]
fn the_component_that_makes_the_backend_comes_first() {
    let backend = "terraform: {backend_type: s3, backend: {s3: {bucket: states, key: a}}}\n";
    let manifest = stack(
        "dev",
        &["app: {}", "db: {vars: {name: '{{ .backend.s3.bucket }}'}}"],
    ) + backend;
    let repo = project(&[("deploy/dev.yaml", &manifest)]);
    repo.write(
        "c/db/main.tf",
        "variable \"name\" {}\nresource \"aws_s3_bucket\" \"a\" { bucket = var.name }\n",
    )
    .write("c/app/main.tf", "resource \"terraform_data\" \"a\" {}\n");
    assert_eq!(repo.check(&[]).faults(), ["manual own-backend c/db"]);
    repo.report("plan", &[]).in_order(&["c/db", "c/app"]);
}

#[test]
fn abstract_and_disabled_components_are_not_applied() {
    let repo = dev(&[
        "app: {settings: {depends_on: [db]}}",
        "db: {metadata: {enabled: false}}",
        "net: {metadata: {type: abstract}}",
    ]);
    let report = repo.check(&[]);
    assert_eq!(report.phases(), ["c/app"]);
    assert!(report.blind_spots().is_empty());
    assert_eq!(report.json["skipped"].as_array().unwrap().len(), 2);
}

#[test]
fn what_cannot_be_followed_is_a_blind_spot() {
    for (app, reason) in [
        (
            "settings: {depends_on: [gone]}",
            "gone, which in the stack acme-dev is no Terraform component",
        ),
        (
            "vars:\n  a: !terraform.output db id",
            "db, which in the stack acme-dev is disabled",
        ),
        (
            "vars:\n  a: !terraform.output net {{ env \"S\" }} id",
            "is computed",
        ),
        (
            "vars:\n  a: '{{ (atmos.Component $name .stack).outputs.id }}'",
            "is computed",
        ),
        ("vars:\n  a: ${output.net.id}", "Atmos does not fill in"),
        ("vars: !include values.yaml", "`vars` is computed"),
        ("metadata: {inherits: [gone]}", "inherits from gone"),
    ] {
        let repo = dev(&[
            &format!("app:\n{app}"),
            "db: {metadata: {enabled: false}}",
            "net: {}",
        ]);
        repo.check(&[]).blind_in(&["c/app"]).clean();
        repo.wavegraph(&["check", "-v"]).says(reason);
    }
    for import in [
        "https://me:hush@git.example/a.yaml",
        "gone",
        "deploy/dev",
        "broken",
        "'{{ .a }}'",
    ] {
        let manifest = format!("import: [{import}]\n{}", stack("dev", &["app: {}"]));
        let repo = project(&[
            ("deploy/dev.yaml", &manifest),
            ("broken.yaml.tmpl", "{{ range .none }}\n- a\nb: c\n"),
        ]);
        repo.check(&[]).blind_in(&["c/app"]).clean();
        repo.wavegraph(&["check", "--format=json"])
            .never_says("hush");
    }
    let repo = project(&[("deploy/dev.yaml", "import: [gone]\n")]);
    assert_eq!(repo.check(&[]).blind_spots(), ["stacks/deploy/dev.yaml"]);
    assert_eq!(
        repo.remove("stacks/deploy/dev.yaml")
            .check(&[])
            .blind_spots(),
        ["atmos.yaml"]
    );
}

#[test]
fn code_that_is_not_vendored_keeps_its_place_in_the_order() {
    let repo = dev(&[
        "app: {settings: {depends_on: [cache]}}",
        "cache: {settings: {depends_on: [net]}}",
        "net: {}",
    ]);
    repo.check(&[]).blind_in(&["c/cache"]).clean();
    repo.report("plan", &[])
        .in_order(&["c/net", "c/cache", "c/app"]);
}
