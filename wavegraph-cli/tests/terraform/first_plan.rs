//! What is called blocked fails its first plan in the real `tofu`, and its near misses do not.

use wavegraph_testkit::{Cluster, Repo, Tofu, private_network};

use crate::CHARTS;

/// Judges and plans each `(directory, error)`. A state is to be blocked exactly if it names an error.
pub(crate) fn agree(repo: &Repo, tofu: &Tofu, states: &[(&str, Option<&str>)]) {
    let report = repo.check(&[]);
    for &(state, error) in states {
        tofu.run(state, &["init"]).success();
        let plan = tofu.run(state, &["plan"]);
        match error {
            Some(error) => {
                plan.exits(1).says(error);
                report.has(&format!("blocked {state}"));
            }
            None => {
                plan.success();
                report.lacks(&format!("blocked {state}"));
            }
        }
    }
}

const NEW_THINGS: &str = r#"
resource "terraform_data" "one" {
  input = "written"
}
resource "terraform_data" "many" {
  count = 2
}
resource "terraform_data" "none" {
  count = 0
}
resource "local_file" "made" {
  filename = "main.tf"
  content  = "never applied"
}
locals {
  id       = terraform_data.one.id
  filename = local_file.made.filename
}
data "local_file" "direct" {
  filename = local_file.made.filename
}
data "local_file" "through_local" {
  filename = local.filename
}
data "local_file" "after_nothing" {
  filename   = "main.tf"
  depends_on = [terraform_data.none]
}
module "held" {
  source     = "../reader"
  depends_on = [terraform_data.one]
}
module "free" {
  source = "../reader"
  ids    = [local.id]
}
"#;

const READER: &str = r#"
variable "ids" {
  type    = set(string)
  default = []
}
data "local_file" "this" {
  filename = "main.tf"
}
output "size" {
  value = length(data.local_file.this.content) > 0 ? 1 : 0
}
output "ids" {
  value = var.ids
}
"#;

#[test]
fn counts_and_keys_are_blocked_exactly_when_tofu_cannot_know_them() {
    let (count, for_each) = (
        Some("Invalid count argument"),
        Some("Invalid for_each argument"),
    );
    let cases = [
        ("count = length(local.id)", count),
        (r#"count = local.id != "" ? 1 : 0"#, count),
        ("count = local_file.made.id != null ? 1 : 0", count),
        ("for_each = try({ a = local.id }, {})", for_each),
        ("count = length(compact(terraform_data.many[*].id))", count),
        ("count = length(toset(terraform_data.many[*].id))", count),
        (
            "count = length(data.local_file.direct.content) > 0 ? 1 : 0",
            count,
        ),
        ("count = module.held.size", count),
        ("for_each = toset(terraform_data.many[*].id)", for_each),
        ("for_each = { (local.id) = 1 }", for_each),
        (
            r#"for_each = { for at, it in terraform_data.many : at => it if it.id != "" }"#,
            for_each,
        ),
        ("for_each = module.free.ids", for_each),
        ("count = length(terraform_data.one.input)", None),
        ("for_each = try(local.id.tags, {})", None),
        (
            "input = <<EOT\n EOT\n count = length(local.id)\n triggers_replace = <<EOT\nx\nEOT",
            count,
        ),
        ("count = local.id == true ? 1 : 0", None),
        ("count = can(tolist(local.id)) ? 1 : 0", None),
        (
            "for_each = {\n for k, v in { a = 1 } : k => v > 0 # why\n ? 1\n : 2\n }",
            None,
        ),
        (
            "for_each = toset([for\r\n k in true\n ? [\"a\"]\n : [] : k])",
            None,
        ),
        ("count = length(terraform_data.many[*].id)", None),
        (r#"count = "x-${local.id}" != null ? 1 : 0"#, None),
        (r#"count = "x-${local.id}" != "" ? 1 : 0"#, None),
        (r#"count = false && local.id != "" ? 1 : 0"#, None),
        (r#"count = coalesce("a", local.id) == "a" ? 1 : 0"#, None),
        ("count = length(toset([local.id]))", None),
        (
            "count = length(data.local_file.through_local.content) > 0 ? 1 : 0",
            None,
        ),
        (
            "count = length(data.local_file.after_nothing.content) > 0 ? 1 : 0",
            None,
        ),
        ("count = module.free.size", None),
        ("count = local.id != null ? 1 : 0", None),
        (
            "count = length(toset(terraform_data.many[*].id)) > 0 ? 1 : 0",
            None,
        ),
        (r#"count = length("x-${local.id}") > 0 ? 1 : 0"#, None),
        (r#"count = (local.id == "" ? 1 : 2) > 0 ? 1 : 0"#, None),
        (r#"count = jsonencode([local.id]) != "" ? 1 : 0"#, None),
        ("for_each = merge({ a = local.id }, { b = local.id })", None),
        ("for_each = toset(keys({ a = local.id }))", None),
        (
            "for_each = { for at, it in terraform_data.many : at => it.id }",
            None,
        ),
    ];
    let repo = Repo::new([("reader/main.tf", READER)]);
    let Some(tofu) = Tofu::offline(&repo) else {
        return;
    };
    let names: Vec<String> = (0..cases.len())
        .map(|number| format!("case-{number}"))
        .collect();
    for (name, (setting, _)) in names.iter().zip(cases) {
        repo.write(
            format!("{name}/main.tf"),
            format!("{NEW_THINGS}resource \"terraform_data\" \"user\" {{\n  {setting}\n}}\n"),
        );
    }
    let states: Vec<_> = names
        .iter()
        .zip(cases)
        .map(|(name, (_, error))| (name.as_str(), error))
        .collect();
    agree(&repo, &tofu, &states);
}

#[test]
fn a_lookup_is_blocked_exactly_when_tofu_does_not_defer_it() {
    let cases = [
        ("", Some("Read local file data source error")),
        ("count = length(local_file.made)", None),
        ("depends_on = [local.name]", None),
        (
            "lifecycle {\n postcondition {\n condition = self.id != \"\"\n error_message = \"m\"\n }\n }",
            None,
        ),
    ];
    let repo = Repo::empty();
    let Some(tofu) = Tofu::offline(&repo) else {
        return;
    };
    for (number, (setting, error)) in cases.into_iter().enumerate() {
        let [real, cloud] = [("local_file", "filename", "content = \"a\""), ("aws_s3_bucket", "bucket", "")].map(|(kind, key, more)| {
            format!(
                "resource \"{kind}\" \"made\" {{\n count = 1\n {key} = \"new\"\n {more}\n}}\nlocals {{\n name = {kind}.made[0].{key}\n}}\n\
                 data \"{kind}\" \"read\" {{\n {key} = local.name\n {}\n}}\n",
                setting.replace("local_file", kind)
            )
        });
        let state = format!("case-{number}");
        repo.write(format!("{state}/main.tf"), real);
        tofu.run(&state, &["init"]).success();
        tofu.run(&state, &["plan"])
            .exits(i32::from(error.is_some()))
            .says(error.unwrap_or("read during apply"));
        // Only cloud resources are known to be looked up by name.
        let blocked = Repo::new([("main.tf", cloud)])
            .check(&[])
            .find("blocked")
            .len();
        assert_eq!(blocked, usize::from(error.is_some()), "{setting}");
    }
}

const NAMESPACE: &str =
    "resource \"kubernetes_namespace_v1\" \"a\" {\n metadata {\n name = \"typed\"\n }\n}\n";

fn manifest(name: &str, api_version: &str, kind: &str, more: &str) -> String {
    format!(
        "resource \"kubernetes_manifest\" \"{name}\" {{\n manifest = {{ apiVersion = \"{api_version}\", kind = \"{kind}\", metadata = {{ name = \"{name}\" }} }}\n {more}\n}}\n"
    )
}

#[test]
fn a_provider_from_its_own_state_blocks_only_the_users_that_plan_against_the_cluster() {
    private_network(|| {
        let repo = Repo::empty();
        let (Some(cluster), Some(tofu)) = (Cluster::start(), Tofu::offline(&repo)) else {
            return;
        };
        let provider = |tls: &str| {
            format!(
                "resource \"terraform_data\" \"cluster\" {{\n input = {{ host = {:?}, ca = {:?} }}\n}}\n\
                 provider \"kubernetes\" {{\n host = terraform_data.cluster.output.host\n token = {:?}\n {tls}\n}}\n",
                cluster.url(),
                cluster.certificate(),
                cluster.token()
            )
        };
        let late = provider("cluster_ca_certificate = terraform_data.cluster.output.ca");
        let lookup = |more: &str| {
            format!(
                "data \"kubernetes_namespace_v1\" \"a\" {{\n metadata {{\n name = \"default\"\n }}\n {more}\n}}\n"
            )
        };
        repo.write("typed/main.tf", late.clone() + NAMESPACE)
            .write(
                "manifest/main.tf",
                late.clone() + &manifest("a", "v1", "Namespace", ""),
            )
            .write("lookup/main.tf", late.clone() + &lookup(""))
            .write(
                "deferred/main.tf",
                late.clone() + &lookup("depends_on = [terraform_data.cluster]"),
            )
            .write("insecure/main.tf", provider("insecure = true") + NAMESPACE)
            .write(
                "switched-off/main.tf",
                late.clone() + &manifest("a", "v1", "Namespace", "count = 0"),
            )
            .write("unused/main.tf", late);
        let states = [
            ("manifest", Some("Failed to construct REST client")),
            ("lookup", Some("localhost")),
            ("insecure", Some("cannot load Kubernetes client config")),
            ("typed", None),
            ("deferred", None),
            ("switched-off", None),
            ("unused", None),
        ];
        agree(&repo, &tofu, &states);
        repo.check(&[])
            .has("fragile typed")
            .has("fragile deferred")
            .lacks("unused")
            .lacks("switched-off");

        // Fragile: it comes up, and then the cluster cannot be replaced.
        tofu.apply("typed").success();
        tofu.run("typed", &["plan", "-replace=terraform_data.cluster"])
            .exits(1)
            .says("localhost");
    });
}

#[test]
fn a_manifest_cannot_take_its_kind_from_its_own_state_but_a_chart_or_a_later_state_can() {
    private_network(|| {
        let repo = Repo::txtar(CHARTS);
        let (Some(cluster), Some(tofu)) = (Cluster::start(), Tofu::offline(&repo)) else {
            return;
        };
        cluster.attach(&repo);
        let providers = "provider \"kubernetes\" {\n config_path = \"~/.kube/config\"\n}\n\
                         provider \"helm\" {\n kubernetes = { config_path = \"~/.kube/config\" }\n}\n";
        let release = |name: &str, more: &str| {
            format!(
                "resource \"helm_release\" \"{name}\" {{\n name = \"{name}\"\n chart = \"../charts/{name}\"\n {more}\n}}\n"
            )
        };
        let (operator, after) = (
            release("operator", ""),
            "depends_on = [helm_release.operator]",
        );
        let widget = |more| manifest("a", "acme.example/v1", "Widget", more);

        repo.write(
            "together/main.tf",
            [providers, &operator, &widget(after)].concat(),
        );
        agree(
            &repo,
            &tofu,
            &[("together", Some("did not recognize GroupVersionKind"))],
        );
        assert_eq!(
            repo.check(&[]).faults(),
            ["blocked plan-time-need together"]
        );

        repo.remove("together/main.tf")
            .write(
                "charted/main.tf",
                [providers, &operator, &release("widget", after)].concat(),
            )
            .write("later/main.tf", [providers, &widget("")].concat());
        repo.check(&[]).clean();
        repo.report("plan", &[]).in_order(&["operator", "later"]);
        tofu.apply("charted").success();
        tofu.apply("later").success();
    });
}
