//! A small app-of-apps platform for tests to build on.

use wavegraph_testkit::{Output, Repo};

const HEALTH_CHECK: &str = r#"  resource.customizations.health.argoproj.io_Application: |
    if obj.status ~= nil and obj.status.sync.status == "Synced" then return obj.status.health end
    return {status = "Progressing"}
"#;

/// A root that reads `apps/`, and an `argocd-cm` without a health check.
pub fn ungated() -> Repo {
    let settings = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: argocd-cm\n  namespace: argocd\n\
        data:\n  url: https://argocd.example # for links\n";
    Repo::new([
        (
            "root.yaml",
            application("root", 0, &directory("apps")).as_str(),
        ),
        ("apps/argocd-cm.yaml", settings),
    ])
}

/// As `ungated`, but waves wait for their Applications.
pub fn gated() -> Repo {
    let repo = ungated();
    repo.write(
        "apps/argocd-cm.yaml",
        repo.read("apps/argocd-cm.yaml") + HEALTH_CHECK,
    );
    repo
}

pub fn directory(path: &str) -> String {
    format!(
        "    repoURL: https://git.example/platform.git\n    targetRevision: main\n    path: {path}\n"
    )
}

pub fn application(name: &str, wave: i64, source: &str) -> String {
    format!(
        "apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: {name}
  namespace: argocd
  annotations:
    argocd.argoproj.io/sync-wave: \"{wave}\" # chosen with care
spec:
  project: default
  source:
{source}  destination:
    server: https://kubernetes.default.svc
    namespace: default
  syncPolicy:
    automated:
      prune: true
"
    )
}

pub fn crd(kind: &str) -> String {
    let plural = kind.to_lowercase() + "s";
    format!(
        "apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: {plural}.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {{kind: {kind}, plural: {plural}}}
  versions: [{{name: v1, served: true, storage: true}}]
"
    )
}

pub fn resource(kind: &str, name: &str) -> String {
    format!(
        "# Sized for the busiest day.\napiVersion: example.com/v1\nkind: {kind}\nmetadata:\n  name: {name}\n"
    )
}

/// Writes `manifests/NAME`, with a CRD for each kind that it defines and an object of each that it uses.
pub fn add_manifests(repo: &Repo, name: &str, defines: &[&str], uses: &[&str]) {
    let settings = format!("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {name}\n");
    let documents = defines
        .iter()
        .map(|kind| crd(kind))
        .chain(uses.iter().map(|kind| resource(kind, name)));
    repo.write(
        format!("manifests/{name}/all.yaml"),
        documents
            .chain([settings])
            .collect::<Vec<_>>()
            .join("---\n"),
    );
}

pub fn add_child(repo: &Repo, name: &str, wave: i64, defines: &[&str], uses: &[&str]) {
    repo.write(
        format!("apps/{name}.yaml"),
        application(name, wave, &directory(&format!("manifests/{name}"))),
    );
    add_manifests(repo, name, defines, uses);
}

pub fn waves<const N: usize>(repo: &Repo, names: [&str; N]) -> [i64; N] {
    let report = repo.check(&[]);
    names.map(|name| report.phase(name)["wave"].as_i64().expect("a wave"))
}

/// Runs `fix --write`, which must leave a clean repository that a second run leaves alone.
#[track_caller]
pub fn fix(repo: &Repo, args: &[&str]) -> Output {
    fix_blind_in(repo, args, &[])
}

/// As [`fix`], where these phases cannot be read.
pub fn fix_blind_in(repo: &Repo, args: &[&str], unread: &[&str]) -> Output {
    let output = repo
        .wavegraph(&[&["fix", "--write"], args].concat())
        .success();
    repo.check(&[]).blind_in(unread).clean();
    repo.wavegraph(&[&["fix", "--check"], args].concat())
        .success()
        .says("Nothing to fix");
    output
}

/// The lines that a diff removes and adds.
pub fn changed_lines(output: &Output) -> Vec<&str> {
    let is_change = |line: &&str| {
        line.starts_with(['+', '-']) && !line.starts_with("+++") && !line.starts_with("--- ")
    };
    output.stdout.lines().filter(is_change).collect()
}
