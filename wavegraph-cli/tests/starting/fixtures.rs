use wavegraph_testkit::{Output, Repo};

pub const URL: &str = "https://git.example/platform.git";

pub fn application(name: &str, path: &str, wave: i32) -> String {
    format!(
        "---\napiVersion: argoproj.io/v1alpha1\nkind: Application\n\
         metadata: {{name: {name}, namespace: argocd, annotations: {{argocd.argoproj.io/sync-wave: '{wave}'}}}}\n\
         spec:\n  project: default\n  source: {{repoURL: '{URL}', path: {path}}}\n  \
         destination: {{server: 'https://kubernetes.default.svc', namespace: default}}\n  \
         syncPolicy: {{automated: {{}}}}\n"
    )
}

pub fn kustomization(name: &str, path: &str, more: &str) -> String {
    format!(
        "---\napiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\n\
         metadata: {{name: {name}, namespace: flux-system}}\n\
         spec:\n  interval: 10m\n  prune: true\n  sourceRef: {{kind: GitRepository, name: flux-system}}\n  \
         path: {path}\n  {more}\n"
    )
}

/// What `flux bootstrap` writes for `path`.
pub fn sync(path: &str) -> String {
    format!(
        "apiVersion: source.toolkit.fluxcd.io/v1\nkind: GitRepository\n\
         metadata: {{name: flux-system, namespace: flux-system}}\nspec: {{interval: 1m, url: '{URL}'}}\n{}",
        kustomization("flux-system", path, "")
    )
}

pub fn namespace(name: &str) -> String {
    format!("---\napiVersion: v1\nkind: Namespace\nmetadata:\n  name: {name}\n")
}

pub fn config_map(namespace: &str) -> String {
    format!(
        "---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: prices\n  namespace: {namespace}\n"
    )
}

pub const KITE: &str =
    "---\napiVersion: toys.example/v1\nkind: Kite\nmetadata:\n  name: red\n  namespace: default\n";

pub const KITE_CRD: &str = "---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: kites.toys.example
spec:
  group: toys.example
  scope: Namespaced
  names: {kind: Kite, plural: kites}
  versions: [{name: v1, served: true, storage: true}]
";

/// A Flux cluster in which `shop` needs a namespace from `spaces`, which depends on it.
pub fn deadlocked_cluster(repo: &Repo, name: &str) {
    let units = kustomization("shop", "shop", "")
        + &kustomization("spaces", "spaces", "dependsOn: [{name: shop}]");
    let path = format!("clusters/{name}");
    repo.write(format!("{path}/flux-system/gotk-sync.yaml"), sync(&path))
        .write(format!("{path}/units.yaml"), units)
        .write("shop/all.yaml", config_map("orchard"))
        .write("spaces/all.yaml", namespace("orchard"));
}

pub fn check(repo: &Repo, args: &[&str]) -> Output {
    repo.wavegraph(&[&["check", "--format", "json"], args].concat())
}

/// One field of each entry of a list in the report of `check`.
pub fn column(repo: &Repo, args: &[&str], list: &str, field: &str) -> Vec<String> {
    let report = check(repo, args).json();
    let entries = report[list].as_array().unwrap().iter();
    entries
        .map(|entry| entry[field].as_str().unwrap().to_owned())
        .collect()
}

/// Such as `live blocked`.
pub fn verdicts(repo: &Repo, args: &[&str]) -> Vec<String> {
    let names = column(repo, args, "environments", "name").into_iter();
    let verdicts = column(repo, args, "environments", "verdict");
    names
        .zip(verdicts)
        .map(|(name, verdict)| format!("{name} {verdict}"))
        .collect()
}
