//! `fix` for Terragrunt, Terramate and the races inside a state.

use wavegraph_testkit::{Repo, tool};

use crate::{CHARTS, backend, remote_state};

/// `app` reads `net`, and each has a file called `name` for its runner.
fn run_by(name: &str, of_net: &str, of_app: &str) -> Repo {
    Repo::new([
        ("net/main.tf".to_owned(), backend("net")),
        (
            "app/main.tf".to_owned(),
            backend("app") + &remote_state("net"),
        ),
        (format!("net/{name}"), of_net.to_owned()),
        (format!("app/{name}"), of_app.to_owned()),
    ])
}

#[track_caller]
fn mend(repo: &Repo) {
    repo.wavegraph(&["fix", "--write"]).success();
    repo.check(&[]).lacks("race").lacks("blocked");
    repo.wavegraph(&["fix", "--check"]).success();
}

#[track_caller]
fn assert_left_alone(repo: &Repo, reason: &str) {
    let before = repo.snapshot();
    repo.wavegraph(&["fix", "--write"]).success().says(reason);
    assert_eq!(repo.snapshot(), before);
}

#[test]
fn a_unit_gains_the_dependency_that_it_reads() {
    let repo = run_by("terragrunt.hcl", "", "# The shop.\ninputs = {}");
    let finding = repo.check(&[]).only("race run-order app");
    assert_eq!(finding.location(), "app/main.tf:7");
    mend(&repo);
    assert_eq!(
        repo.read("app/terragrunt.hcl"),
        "# The shop.\ninputs = {}\n\ndependencies {\n  paths = [\"../net\"]\n}\n"
    );
}

#[test]
fn terragrunt_keeps_included_dependencies_beside_the_new_one() {
    let repo = run_by(
        "terragrunt.hcl",
        "",
        "include {\n  path = \"../root.hcl\"\n}\n",
    );
    repo.write("root.hcl", "dependencies {\n  paths = [\"../dns\"]\n}\n")
        .write("dns/terragrunt.hcl", "")
        .write("dns/main.tf", backend("dns"));
    mend(&repo);
    let Some(terragrunt) = tool("terragrunt") else {
        return;
    };
    repo.run(&terragrunt, &["hcl", "fmt", "--check"]).success();
    repo.run(&terragrunt, &["dag", "graph"])
        .says("\"app\" -> \"net\"")
        .says("\"app\" -> \"dns\"");
}

#[test]
fn order_that_the_runner_has_or_never_uses_is_no_finding() {
    let repo = run_by(
        "terragrunt.hcl",
        "",
        "dependencies {\n  paths = [\"../dns\"]\n}\n",
    );
    repo.write(
        "dns/terragrunt.hcl",
        "dependencies {\n  paths = [\"../net\"]\n}\n",
    )
    .write("dns/main.tf", backend("dns"));
    repo.check(&[]).clean();
    run_by("terragrunt.hcl", "", "")
        .remove("net/terragrunt.hcl")
        .check(&[])
        .clean();
    let workflow = "on: push\njobs: {a: {steps: [{run: cd net; terragrunt apply; cd ../app; terragrunt apply}]}}\n";
    let repo = run_by("terragrunt.hcl", "", "");
    repo.write(".github/workflows/up.yml", workflow)
        .check(&[])
        .clean();
}

#[test]
fn a_stack_gains_an_after_in_the_layout_of_its_list() {
    for (before, after) in [
        ("stack {}\n", "stack {\n  after = [\"../net\"]\n}\n"),
        (
            "stack { name = \"a\" }\r\n",
            "stack {\r\n  name = \"a\"\r\n\r\n  after = [\"../net\"]\r\n}\r\n",
        ),
        (
            "stack {\n  after = []\n}\n",
            "stack {\n  after = [\"../net\"]\n}\n",
        ),
        (
            "stack {\n  after = [\n    \"tag:a\", # why\n  ]\n}\n",
            "stack {\n  after = [\n    \"tag:a\", # why\n    \"../net\",\n  ]\n}\n",
        ),
        (
            "stack {\n  after = [\n    \"tag:a\" # why\n  ]\n}\n",
            "stack {\n  after = [\n    \"../net\",\n    \"tag:a\" # why\n  ]\n}\n",
        ),
        (
            "stack {\n  name  = \"a\"       # one\n  after = [\"tag:a\"] # two\n}\n",
            "stack {\n  name  = \"a\"                 # one\n  after = [\"tag:a\", \"../net\"] # two\n}\n",
        ),
    ] {
        let repo = run_by("stack.tm.hcl", "stack {}\n", before);
        repo.check(&[]).has("race run-order app");
        mend(&repo);
        assert_eq!(repo.read("app/stack.tm.hcl"), after);
    }
}

#[test]
fn a_computed_list_is_left_to_a_person() {
    let unit = "dependencies {\n  paths = concat([], [])\n}\n";
    assert_left_alone(&run_by("terragrunt.hcl", "", unit), "is computed");
}

const PROVIDER: &str = "provider \"kubernetes\" {\n  config_context = \"one\"\n}\n";

/// The namespace `shop`, with more lines in its metadata.
fn namespace(more: &str) -> String {
    format!(
        "resource \"kubernetes_namespace_v1\" \"shop\" {{\n  metadata {{\n    name = \"shop\"\n{more}  }}\n}}\n"
    )
}

/// An object that names the namespace `shop` without a reference, with more lines in its block.
fn user(name: &str, more: &str) -> String {
    format!(
        "resource \"kubernetes_config_map_v1\" \"{name}\" {{
  metadata {{
    name      = \"{name}\"
    namespace = \"shop\"
  }}
{more}}}
"
    )
}

const CALL: &str = "module \"inner\" {\n  source = \"./inner\"\n}\n";

fn state(root: &[&str], inner: &[&str]) -> Repo {
    let repo = Repo::new([("a/main.tf", [&[PROVIDER], root].concat().join("\n"))]);
    if !inner.is_empty() {
        repo.write("a/call.tf", CALL)
            .write("a/inner/main.tf", inner.join("\n"));
    }
    repo.check(&[]).has("race namespace-order");
    repo
}

#[test]
fn resources_gain_depends_on_that_tofu_accepts() {
    let repo = state(
        &[
            &namespace(""),
            &user("a", ""),
            &user("b", "  depends_on = []\n"),
        ],
        &[],
    );
    repo.agrees_on_remedy("add that to `depends_on`", "to the `depends_on` of");
    mend(&repo);
    let line = "  depends_on = [kubernetes_namespace_v1.shop]\n";
    let expected = [
        PROVIDER,
        &namespace(""),
        &user("a", &format!("\n{line}")),
        &user("b", line),
    ];
    assert_eq!(repo.read("a/main.tf"), expected.join("\n"));
    let Some(tofu) = wavegraph_testkit::Tofu::offline(&repo) else {
        return;
    };
    for args in [&["fmt", "-check"][..], &["init"], &["validate"]] {
        tofu.run("a", args).success();
    }
}

#[test]
fn a_release_waits_for_the_release_with_its_crd() {
    let repo = Repo::txtar(CHARTS);
    repo.write(
        "a/main.tf",
        r#"provider "helm" {}
resource "helm_release" "operator" {
  name  = "operator"
  chart = "../charts/operator"
}
resource "helm_release" "user" {
  name  = "user"
  chart = "../charts/widget"
}
"#,
    );
    repo.check(&[]).has("race crd-order");
    mend(&repo);
    assert!(
        repo.read("a/main.tf")
            .ends_with("\n\n  depends_on = [helm_release.operator]\n}\n")
    );
}

#[test]
fn blocks_in_different_modules_are_ordered_by_their_calls() {
    let repo = state(&[&user("a", "")], &[&namespace("")]);
    mend(&repo);
    assert!(
        repo.read("a/main.tf")
            .contains("depends_on = [module.inner]")
    );

    let repo = state(&[&namespace("")], &[&user("a", "")]);
    mend(&repo);
    assert!(
        repo.read("a/call.tf")
            .contains("depends_on = [kubernetes_namespace_v1.shop]")
    );
}

#[test]
fn depends_on_that_would_change_later_plans_is_only_described() {
    let data = "data \"aws_region\" \"here\" {}\n";
    let repo = state(&[&namespace("")], &[&user("a", ""), data]);
    assert_left_alone(&repo, "put off reading module.inner.data.aws_region.here");

    let lifecycle = "  lifecycle {\n    create_before_destroy = true\n  }\n";
    let repo = state(&[&namespace(""), &user("a", lifecycle)], &[]);
    assert_left_alone(&repo, "would inherit `create_before_destroy`");
}

#[test]
fn no_cycle_is_added() {
    let uses_input =
        "variable \"id\" {}\nresource \"terraform_data\" \"a\" {\n  input = var.id\n}\n";
    let repo = state(&[&user("a", "")], &[&namespace(""), uses_input]);
    repo.replace("a/call.tf", "}", "  id = kubernetes_config_map_v1.a.id\n}");
    assert_left_alone(&repo, "that would be a cycle");
}
