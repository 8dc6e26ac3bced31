//! Small Flux repositories. Each `spec` is YAML, written as if at the left margin.

use wavegraph_testkit::Repo;

pub const SOURCE: &str = "sourceRef: {kind: GitRepository, name: flux-system}";

/// One document. `name` may be `namespace/name`.
pub fn object(api: &str, kind: &str, name: &str, spec: &str) -> String {
    let metadata = match name.split_once('/') {
        Some((namespace, name)) => format!("  name: {name}\n  namespace: {namespace}"),
        None => format!("  name: {name}"),
    };
    let body: String = spec
        .lines()
        .filter(|line| !line.is_empty())
        .map(|line| format!("  {line}\n"))
        .collect();
    let field = if matches!(kind, "ConfigMap" | "Secret") {
        "data"
    } else {
        "spec"
    };
    let body = if body.is_empty() {
        body
    } else {
        format!("{field}:\n{body}")
    };
    format!("---\napiVersion: {api}\nkind: {kind}\nmetadata:\n{metadata}\n{body}")
}

/// A Kustomization in flux-system that applies `apps/NAME`.
pub fn kustomization(name: &str, spec: &str) -> String {
    kustomization_of(name, &format!("./apps/{name}"), spec)
}

pub fn kustomization_of(name: &str, path: &str, spec: &str) -> String {
    let source = if spec.contains("sourceRef") {
        ""
    } else {
        SOURCE
    };
    let spec = format!("interval: 10m\npath: {path}\nprune: true\n{source}\n{spec}");
    object(
        "kustomize.toolkit.fluxcd.io/v1",
        "Kustomization",
        &format!("flux-system/{name}"),
        &spec,
    )
}

pub fn git_repository(name: &str, spec: &str) -> String {
    object(
        "source.toolkit.fluxcd.io/v1",
        "GitRepository",
        &format!("flux-system/{name}"),
        spec,
    )
}

/// A HelmRelease in flux-system of the chart in `charts/NAME`.
pub fn release(name: &str, spec: &str) -> String {
    let spec = format!("chart:\n  spec:\n    chart: ./charts/{name}\n    {SOURCE}\n{spec}");
    object(
        "helm.toolkit.fluxcd.io/v2",
        "HelmRelease",
        &format!("flux-system/{name}"),
        &spec,
    )
}

pub fn namespace(name: &str) -> String {
    object("v1", "Namespace", name, "")
}

pub fn config_map(name: &str, data: &str) -> String {
    object("v1", "ConfigMap", name, data)
}

pub fn widget_crd() -> String {
    let spec = "group: toys.example\nscope: Cluster\nnames: {kind: Widget, plural: widgets}\nversions: [{name: v1, served: true, storage: true}]";
    object(
        "apiextensions.k8s.io/v1",
        "CustomResourceDefinition",
        "widgets.toys.example",
        spec,
    )
}

pub fn widget(name: &str) -> String {
    object("toys.example/v1", "Widget", name, "size: 1 # the smallest")
}

/// A workload that reads a Secret.
pub fn workload(api: &str, kind: &str, name: &str, secret: &str) -> String {
    let spec = format!(
        "template: {{spec: {{containers: [{{name: a, image: a, envFrom: [{{secretRef: {{name: {secret}}}}}]}}]}}}}"
    );
    object(api, kind, name, &spec)
}

/// A bootstrapped cluster whose path holds `declarations`.
pub fn cluster(declarations: &[String]) -> Repo {
    let sync = git_repository(
        "flux-system",
        "url: https://git.example/fleet.git\nref: {branch: main}",
    ) + &kustomization_of("flux-system", "./clusters/home", "");
    Repo::new([
        ("clusters/home/flux-system/gotk-sync.yaml", sync),
        ("clusters/home/sync.yaml", declarations.concat()),
    ])
}

pub trait Files {
    /// Writes `apps/NAME/all.yaml`.
    fn app(&self, name: &str, documents: &[String]) -> &Self;
    /// Writes `charts/NAME` with one template.
    fn chart(&self, name: &str, documents: &[String]) -> &Self;
}

impl Files for Repo {
    fn app(&self, name: &str, documents: &[String]) -> &Repo {
        self.write(format!("apps/{name}/all.yaml"), documents.concat())
    }

    fn chart(&self, name: &str, documents: &[String]) -> &Repo {
        self.write(
            format!("charts/{name}/Chart.yaml"),
            format!("apiVersion: v2\nname: {name}\nversion: 1.0.0\n"),
        )
        .write(
            format!("charts/{name}/templates/all.yaml"),
            documents.concat(),
        )
    }
}

/// `operator` applies the release `toys`, which installs the CRD that `widgets` uses.
pub fn operator_and_widgets(operator: &str, widgets: &str) -> Repo {
    let repo = cluster(&[
        kustomization("operator", operator),
        kustomization("widgets", widgets),
    ]);
    repo.app("operator", &[release("toys", "")])
        .chart("toys", &[widget_crd()])
        .app("widgets", &[widget("top")]);
    repo
}

/// A ResourceSet in flux-system.
pub fn resource_set(name: &str, spec: &str) -> String {
    object(
        "fluxcd.controlplane.io/v1",
        "ResourceSet",
        &format!("flux-system/{name}"),
        spec,
    )
}

/// A Kustomization whose source, of the same name, is a repository that is not at hand.
pub fn foreign_kustomization(name: &str, spec: &str) -> String {
    let spec = format!("sourceRef: {{kind: GitRepository, name: {name}}}\n{spec}");
    git_repository(name, &format!("url: https://git.example/{name}")) + &kustomization(name, &spec)
}

/// Gives a controller one more argument, by a patch that `flux bootstrap` applies.
pub fn pass_flag(repo: &Repo, controller: &str, flag: &str) {
    let patch = format!(
        "[{{\"op\": \"add\", \"path\": \"/spec/template/spec/containers/0/args/-\", \"value\": \"{flag}\"}}]"
    );
    repo.write(
        "clusters/home/flux-system/kustomization.yaml",
        format!("resources: [gotk-sync.yaml]\npatches:\n  - target: {{kind: Deployment, name: '{controller}'}}\n    patch: '{patch}'\n"),
    );
}

/// An ArtifactGenerator in flux-system whose source `git` is the root's.
pub fn artifact_generator(spec: &str) -> String {
    object(
        "source.extensions.fluxcd.io/v1beta1",
        "ArtifactGenerator",
        "flux-system/parts",
        &format!("sources: [{{alias: git, kind: GitRepository, name: flux-system}}]\n{spec}"),
    )
}
