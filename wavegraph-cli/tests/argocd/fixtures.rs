//! Terse manifests. Each is one document, so they can be concatenated.

use wavegraph_testkit::Repo;

pub const URL: &str = "https://git.example/team/infra";
pub const SOUND: &str = "if obj.status.sync.status == 'Synced' then return obj.status.health end";
pub const HEALTH_ONLY: &str = "return obj.status.health -- whatever its .sync says";

pub fn object(api: &str, kind: &str, name: &str, rest: &str) -> String {
    format!("---\napiVersion: {api}\nkind: {kind}\nmetadata:\n  name: {name}\n{rest}\n")
}

/// `manifest` with one more line of metadata.
pub fn with(manifest: String, line: &str) -> String {
    manifest.replacen("metadata:\n", &format!("metadata:\n  {line}\n"), 1)
}

pub fn annotated(manifest: String, key: &str, value: &str) -> String {
    with(
        manifest,
        &format!("annotations: {{argocd.argoproj.io/{key}: '{value}'}}"),
    )
}

pub fn in_wave(manifest: String, wave: i32) -> String {
    annotated(manifest, "sync-wave", &wave.to_string())
}

/// An automated Application that applies the directory `name` to a namespace of that name.
pub fn app(name: &str) -> String {
    let spec = format!(
        "  namespace: argocd
spec:
  project: default
  source: {{repoURL: '{URL}', path: {name}}}
  destination: {{name: in-cluster, namespace: {name}}}
  syncPolicy: {{automated: {{}}, syncOptions: [CreateNamespace=true]}}"
    );
    object("argoproj.io/v1alpha1", "Application", name, &spec)
}

pub fn settings(key: &str, value: &str) -> String {
    object(
        "v1",
        "ConfigMap",
        "argocd-cm",
        &format!("  namespace: argocd\ndata:\n  {key}: {value:?}"),
    )
}

pub fn health_check(script: &str) -> String {
    settings(
        "resource.customizations.health.argoproj.io_Application",
        script,
    )
}

pub fn crd() -> String {
    let spec = "spec: {group: toys.example, scope: Namespaced, names: {kind: Kite, plural: kites}, versions: [{name: v1, storage: true}]}";
    object(
        "apiextensions.k8s.io/v1",
        "CustomResourceDefinition",
        "kites.toys.example",
        spec,
    )
}

pub fn kite(name: &str) -> String {
    object("toys.example/v1", "Kite", name, "")
}

pub fn config_map(name: &str) -> String {
    object("v1", "ConfigMap", name, "")
}

/// A workload whose pods are labelled `app: name`; `container` holds more keys of their container.
pub fn workload(kind: &str, name: &str, container: &str) -> String {
    let api = if kind == "Job" { "batch/v1" } else { "apps/v1" };
    let pod = format!(
        "{{metadata: {{labels: {{app: {name}}}}}, spec: {{containers: [{{name: main, {container}}}]}}}}"
    );
    object(api, kind, name, &format!("spec:\n  template: {pod}"))
}

pub fn reading(config_map: &str) -> String {
    format!("envFrom: [{{configMapRef: {{name: {config_map}}}}}]")
}

/// A root Application named `root`, and one file in each of these directories.
pub fn platform(directories: &[(&str, &[String])]) -> Repo {
    let repo = Repo::new([("bootstrap.yaml", app("root"))]);
    for (directory, manifests) in directories {
        repo.write(format!("{directory}/all.yaml"), manifests.concat());
    }
    repo
}

/// `user` holds a Kite and `maker` its CRD, in these waves of the root.
pub fn user_and_maker(user: i32, maker: i32, settings: String) -> Repo {
    platform(&[
        (
            "root",
            &[
                in_wave(app("user"), user),
                in_wave(app("maker"), maker),
                settings,
            ],
        ),
        ("user", &[kite("red")]),
        ("maker", &[crd()]),
    ])
}
