//! Small platforms, and reading a runbook's JSON.

use serde_json::Value;
use wavegraph_testkit::{Output, Repo, Report};

pub fn application(name: &str, path: &str, policy: &str) -> String {
    format!(
        "---\napiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: {name}, namespace: argocd}}\n\
         spec:\n  project: default\n  source: {{repoURL: 'https://git.example/infra', path: {path}}}\n  \
         destination: {{name: in-cluster, namespace: default}}\n  syncPolicy: {{{policy}}}\n"
    )
}

pub fn kustomization(name: &str, more: &str) -> String {
    format!(
        "---\napiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\n\
         metadata: {{name: {name}, namespace: flux-system}}\n\
         spec: {{interval: 10m, path: ./{name}, sourceRef: {{kind: GitRepository, name: flux-system}}, {more}}}\n"
    )
}

pub fn terraform_object(name: &str, more: &str) -> String {
    format!(
        "---\napiVersion: infra.contrib.fluxcd.io/v1alpha2\nkind: Terraform\n\
         metadata: {{name: {name}, namespace: flux-system}}\n\
         spec: {{interval: 10m, path: ./modules/{name}, sourceRef: {{kind: GitRepository, name: flux-system}}, {more}}}\n"
    )
}

pub const SETTINGS: &str =
    "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings, namespace: default}\n";

/// A bootstrapped Flux cluster whose path holds `units`.
pub fn flux(units: &str) -> Repo {
    let repo = Repo::txtar(
        "
        -- cluster/flux-system/gotk-sync.yaml --
        apiVersion: source.toolkit.fluxcd.io/v1
        kind: GitRepository
        metadata: {name: flux-system, namespace: flux-system}
        spec: {interval: 1m, url: 'ssh://git@git.example/infra', ref: {branch: main}, secretRef: {name: flux-system}}
        ---
        apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: {name: flux-system, namespace: flux-system}
        spec: {interval: 10m, path: ./cluster, prune: true, sourceRef: {kind: GitRepository, name: flux-system}}
        ",
    );
    repo.write("cluster/units.yaml", units);
    repo
}

/// tofu-controller runs `vpc` by itself, and `dns` after an approval.
pub fn tofu_controller() -> Repo {
    let repo = flux(&kustomization("cloud", "prune: true, wait: true"));
    let vpc = terraform_object("vpc", "approvePlan: auto, destroyResourcesOnDeletion: true");
    repo.write(
        "cloud/objects.yaml",
        vpc + &terraform_object("dns", "dependsOn: [{name: vpc}]"),
    );
    repo.write("modules/vpc/main.tf", r#"resource "aws_vpc" "main" {}"#);
    repo.write(
        "modules/dns/main.tf",
        r#"resource "aws_route53_zone" "main" {}"#,
    );
    repo
}

pub fn page(repo: &Repo, args: &[&str]) -> String {
    repo.wavegraph(&[&["runbook"], args].concat())
        .success()
        .stdout
}

/// Asserts that `text` holds these parts in this order.
#[track_caller]
pub fn assert_in_order(text: &str, parts: &[&str]) {
    let mut rest = text;
    for part in parts {
        let Some((_, after)) = rest.split_once(part) else {
            panic!("no {part:?} in its place in:\n{text}")
        };
        rest = after;
    }
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().expect("a list")
}

/// The lines of every command whose instruction is of this kind, or of all if `kind` is empty.
pub fn commands(instructions: &Value, kind: &str) -> String {
    let chosen = list(instructions)
        .iter()
        .filter(|instruction| kind.is_empty() || instruction["kind"] == kind);
    let lines = chosen
        .flat_map(|instruction| list(&instruction["commands"]))
        .filter_map(Value::as_str);
    lines.collect::<Vec<_>>().join("\n")
}

#[track_caller]
pub fn step<'a>(runbook: &'a Report, title: &str) -> &'a Value {
    let mut steps = list(&runbook.json["steps"]).iter();
    let found = steps.find(|step| {
        step["title"]
            .as_str()
            .is_some_and(|own| own.contains(title))
    });
    found.unwrap_or_else(|| panic!("no step is called {title:?} in {:#}", runbook.json["steps"]))
}

pub const APPLICATION_CRD: &str = "
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: applications.argoproj.io}
spec:
  group: argoproj.io
  scope: Namespaced
  names: {kind: Application, plural: applications}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
";

pub fn bash(repo: &Repo, commands: &str) -> Output {
    let mut bash = repo.command("bash");
    Output::of(
        bash.env("STATE_BACKUPS", repo.home().join("saved"))
            .args(["-euo", "pipefail", "-c", commands]),
    )
}

/// A claim in the namespace `shop`.
pub fn claim(name: &str, annotations: &str, spec: &str) -> String {
    format!(
        "---\napiVersion: v1\nkind: PersistentVolumeClaim\n\
         metadata: {{name: {name}, namespace: shop, annotations: {{{annotations}}}}}\nspec: {{{spec}}}\n"
    )
}

/// A Flux release of the chart in `charts/NAME`.
pub fn local_release(name: &str, annotations: &str) -> String {
    format!(
        "---\napiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\n\
         metadata: {{name: {name}, namespace: flux-system, annotations: {{{annotations}}}}}\n\
         spec: {{chart: {{spec: {{chart: ./charts/{name}, sourceRef: {{kind: GitRepository, name: flux-system}}}}}}}}\n"
    )
}

/// The texts of a teardown's instructions of one kind, a line for each.
pub fn said(repo: &Repo, kind: &str) -> String {
    let runbook = repo.report("runbook", &["--teardown"]);
    let instructions = list(&runbook.json["steps"])
        .iter()
        .flat_map(|step| list(&step["instructions"]));
    let texts = instructions
        .filter(|it| it["kind"] == kind)
        .filter_map(|it| it["text"].as_str());
    texts.collect::<Vec<_>>().join("\n")
}

/// The names that a teardown's `kubectl delete` commands list, sorted.
pub fn deleted(repo: &Repo) -> Vec<String> {
    let text = page(repo, &["--teardown"]);
    let targets = text
        .lines()
        .filter(|line| line.starts_with("kubectl delete"))
        .filter_map(|line| line.split_once(" -- "));
    let mut names: Vec<_> = targets
        .flat_map(|(_, words)| words.split(' ').skip(1))
        .map(str::to_owned)
        .collect();
    names.sort();
    names.dedup();
    names
}
