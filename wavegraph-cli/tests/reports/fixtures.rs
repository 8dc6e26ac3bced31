//! Repositories that several tests use.

use serde_json::{Value, json};
use wavegraph_testkit::Repo;

/// Names that would break out of some format if they were written into it as they are.
pub const AWKWARD_NAMES: [&str; 9] = [
    "say \"hi\" it's \\",
    "<img src=x onerror=alert(1)>",
    "</script><!-- &amp; ]]>",
    "`tick` *b* _i_ ~~s~~ | $$x$$",
    "two\n::error::lines %0A",
    "波 волна موج 🌊",
    "[link](https://a.example)",
    "1. {{data}} #35; fa:fa-car",
    "- www.a.example %% @all",
];

pub fn application(name: &str, wave: i32, project: &str) -> String {
    format!(
        "apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: {name}
  namespace: argocd
  annotations:
    argocd.argoproj.io/sync-wave: \"{wave}\"
spec:
  project: {project}
  source: {{repoURL: \"https://git.example/infra\", path: {name}}}
  destination: {{server: \"https://kubernetes.default.svc\", namespace: default}}
  syncPolicy: {{automated: {{}}}}
"
    )
}

/// Gated waves in which `web` comes before the CRD that it needs, and so blocks `docs` too.
pub fn late_crd() -> Repo {
    let repo = Repo::txtar(
        r#"
        -- apps/health.yaml --
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: argocd-cm, namespace: argocd}
        data:
          resource.customizations.health.argoproj.io_Application: |
            hs = {status = "Progressing"}
            if obj.status ~= nil and obj.status.health ~= nil and obj.status.sync.status == "Synced" then
              hs.status = obj.status.health.status
            end
            return hs
        -- web/widget.yaml --
        apiVersion: example.com/v1
        kind: Widget
        metadata: {name: front}
        -- web/secret.yaml --
        {apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {password: hunter2}}
        -- operator/crd.yaml --
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: widgets.example.com}
        spec:
          group: example.com
          scope: Namespaced
          names: {kind: Widget, plural: widgets}
          versions: [{name: v1, served: true, storage: true}]
        -- docs/site.yaml --
        {apiVersion: v1, kind: ConfigMap, metadata: {name: site}}
        "#,
    );
    repo.write("root.yaml", application("apps", 0, "platform"));
    for (name, wave) in [("web", 1), ("operator", 2), ("docs", 3)] {
        repo.write(
            format!("apps/{name}.yaml"),
            application(name, wave, "platform"),
        );
    }
    repo
}

pub fn declared(phases: impl IntoIterator<Item = Value>) -> Repo {
    let config = json!({"version": 1, "complete": true, "phases": Vec::from_iter(phases)});
    Repo::new([("wavegraph.yaml", format!("{config:#}"))])
}

/// A chain of phases with awkward names, each blocked on a Secret of that name.
pub fn awkward() -> Repo {
    declared(AWKWARD_NAMES.iter().enumerate().map(|(index, name)| {
        let before = &AWKWARD_NAMES[index.saturating_sub(1)..index];
        json!({"name": name, "after": before, "needs": [format!("Secret/a/{name}")]})
    }))
}

/// `count` phases in ten waves, each after two of the wave before.
pub fn large(count: usize) -> Repo {
    let width = count / 10;
    declared((0..count).map(|index| {
        let earlier = |step| {
            format!(
                "service-{}",
                (index / width - 1) * width + index * step % width
            )
        };
        let after = if index < width {
            Vec::new()
        } else {
            vec![earlier(1), earlier(7)]
        };
        json!({"name": format!("service-{index}"), "kind": "HelmRelease", "after": after})
    }))
}

/// A Flux cluster whose `grafana` waits for an operator's CRD, and has a pod that reads what its own release makes.
pub fn flux_app() -> Repo {
    let kustomization = |name: &str, more: &str| {
        format!(
            "apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {{name: {name}, namespace: flux-system}}
spec:
{more}  interval: 10m0s
  path: ./{name}
  prune: true
  sourceRef: {{kind: GitRepository, name: flux-system}}
"
        )
    };
    let repo = Repo::txtar(
        r#"
        -- grafana/release.yaml --
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: grafana, namespace: default}
        spec:
          interval: 1h
          chart:
            spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}}
        -- grafana/pod.yaml --
        apiVersion: v1
        kind: Pod
        metadata: {name: probe, namespace: default}
        spec: {containers: [{name: probe, image: probe, envFrom: [{configMapRef: {name: grafana}}]}]}
        -- grafana/widget.yaml --
        {apiVersion: example.com/v1, kind: Widget, metadata: {name: front, namespace: default}}
        -- chart/Chart.yaml --
        {apiVersion: v2, name: grafana, version: 1.0.0}
        -- chart/templates/settings.yaml --
        {apiVersion: v1, kind: ConfigMap, metadata: {name: grafana}}
        -- cluster/flux-system/gotk-sync.yaml --
        apiVersion: source.toolkit.fluxcd.io/v1
        kind: GitRepository
        metadata: {name: flux-system, namespace: flux-system}
        spec: {interval: 1m, url: "https://git.example/infra"}
        ---
        apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: {name: flux-system, namespace: flux-system}
        spec: {interval: 10m, path: ./cluster, prune: true, sourceRef: {kind: GitRepository, name: flux-system}}
        "#,
    );
    repo.write("operator/crd.yaml", late_crd().read("operator/crd.yaml"))
        .write("cluster/operator.yaml", kustomization("operator", ""))
        .write(
            "cluster/apps.yaml",
            kustomization("grafana", "  dependsOn: [{name: operator}]\n"),
        );
    repo
}
