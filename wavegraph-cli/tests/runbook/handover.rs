//! The commands that install an engine and start it, run with the real programs.

use serde_json::Value;
use wavegraph_testkit::{Cluster, Repo, private_network, tool, tools};

use crate::fixtures::*;

const HEALTH_KEY: &str = "resource.customizations.health.argoproj.io_Application";
const CONTROLLER: &str = "---\napiVersion: apps/v1\nkind: StatefulSet\nmetadata: {name: argocd-application-controller}\n\
    spec:\n  selector: {matchLabels: {app: argocd}}\n  template:\n    metadata: {labels: {app: argocd}}\n    \
    spec: {containers: [{name: main, image: quay.io/argoproj/argocd}]}\n";

/// The commands of the handover that change a cluster.
fn applied(repo: &Repo) -> String {
    commands(
        &step(&repo.report("runbook", &[]), "Hand over")["instructions"],
        "apply",
    )
}

/// A root whose child `engine` manages Argo CD from this source.
fn self_managed(source: &str) -> Repo {
    let engine = application("engine", "engine", "automated: {}")
        .replace("repoURL: 'https://git.example/infra', path: engine", source)
        .replace("namespace: default", "namespace: argocd");
    Repo::new([
        ("root.yaml", application("root", "apps", "automated: {}")),
        ("apps/engine.yaml", engine),
    ])
}

#[test]
fn argo_cd_is_installed_with_the_settings_that_it_will_manage() {
    let here = "repoURL: 'https://git.example/infra', path: engine";
    let chart = self_managed(&format!(
        "{here}, helm: {{valueFiles: [live.yaml], valuesObject: {{cm: {{inline: \"it's\\nhere\"}}}}, \
         parameters: [{{name: cm.listed, value: 'a,b'}}]}}"
    ));
    chart.write(
        "engine/Chart.yaml",
        "{apiVersion: v2, name: engine, version: 1.0.0}",
    );
    chart
        .write("engine/live.yaml", "cm: {filed: live}")
        .write("engine/crds/crd.yaml", APPLICATION_CRD);
    let map = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: argocd-cm}\ndata: ";
    chart.write(
        "engine/templates/all.yaml",
        format!("{map}{{{{ toJson .Values.cm }}}}\n{CONTROLLER}"),
    );

    let expected = serde_json::json!({"filed": "live", "inline": "it's\nhere", "listed": "a,b"});
    let manifests = format!("{map}{expected}\n{CONTROLLER}---{APPLICATION_CRD}");
    let (plain, built) = (self_managed(here), self_managed(here));
    plain.write("engine/all.yaml", &manifests);
    built
        .write(
            "engine/kustomization.yaml",
            "resources: [../upstream/all.yaml]",
        )
        .write("upstream/all.yaml", &manifests);

    private_network(|| {
        let (Some(cluster), Some(_)) = (Cluster::start(), tool("helm")) else {
            return;
        };
        for repo in [chart, plain, built] {
            cluster.attach(&repo);
            let steps = commands(
                &step(&repo.report("runbook", &[]), "Hand over")["instructions"],
                "",
            );
            // Up to the wait for the root, which takes a controller.
            bash(
                &repo,
                steps
                    .split("\nkubectl wait --timeout=5m --for='jsonpath")
                    .next()
                    .unwrap(),
            )
            .success();
            let map = cluster
                .kubectl(&["get", "-n", "argocd", "configmap/argocd-cm", "-o", "json"])
                .success();
            assert_eq!(map.json()["data"], expected);
            cluster
                .kubectl(&[
                    "delete",
                    "-n",
                    "argocd",
                    "configmap/argocd-cm",
                    "application/root",
                ])
                .success();
        }
    });
}

#[test]
fn a_remote_chart_gets_its_values_but_no_credential_is_printed() {
    let values = format!(
        "{{configs: {{cm: {{{HEALTH_KEY}: gate}}, secret: {{githubSecret: hunter2}}, repositories: {{a: {{password: hunter2}}}}}}, \
         extraObjects: [{{apiVersion: v1, kind: Secret, metadata: {{name: a}}, stringData: {{a: hunter2}}}}, \
         {{apiVersion: example.com/v1, kind: Route, metadata: {{name: a}}}}]}}"
    );
    let repo = self_managed(&format!(
        "repoURL: 'https://charts.example', chart: argo-cd, targetRevision: 10.1.1, helm: {{valuesObject: {values}}}"
    ));
    let text = applied(&repo);
    let parts = [
        "--repo=https://charts.example --version=10.1.1",
        HEALTH_KEY,
        r#"yq 'select(.kind != "Route")'"#,
        "./root.yaml",
    ];
    assert_in_order(&text, &parts);
    assert!(!text.contains("hunter2"), "{text}");
}

#[test]
fn an_argo_cd_that_something_else_installs_gets_the_settings_before_the_root() {
    let repo = self_managed(&format!(
        "repoURL: 'https://charts.example', chart: argo-cd, helm: {{valuesObject: {{configs: {{cm: {{{HEALTH_KEY}: gate}}}}}}}}"
    ));
    repo.write(
        "bootstrap/helmfile.yaml",
        "releases: [{name: argocd, namespace: argocd, chart: 'oci://charts.example/argo-cd'}]",
    );
    let text = applied(&repo);
    assert_in_order(
        &text,
        &[
            "kubectl patch",
            HEALTH_KEY,
            "-- configmap argocd-cm",
            "./root.yaml",
        ],
    );
    assert!(!text.contains("helm template"), "{text}");
}

#[test]
fn a_root_with_a_chart_in_its_base_and_no_namespaces_is_applied() {
    let repo = Repo::txtar(
        "
        -- start/kustomization.yaml --
        resources: [root.yaml, ../base]
        -- base/kustomization.yaml --
        helmCharts: [{name: extra, releaseName: extra}]
        -- base/charts/extra/Chart.yaml --
        {apiVersion: v2, name: extra, version: 1.0.0}
        -- base/charts/extra/values.yaml --
        {}
        ",
    );
    repo.write("base/charts/extra/templates/settings.yaml", SETTINGS)
        .write("apps/settings.yaml", SETTINGS);
    repo.write(
        "start/root.yaml",
        application("root", "apps", "automated: {}").replace(", namespace: argocd", ""),
    );
    private_network(|| {
        let (Some(cluster), Some(_)) = (Cluster::start(), tools(["kustomize", "helm"])) else {
            return;
        };
        cluster.attach(&repo);
        cluster.apply(APPLICATION_CRD).success();
        bash(&repo, "kubectl create namespace argocd; kubectl wait --for=condition=Established --timeout=3m crds --all").success();
        bash(&repo, &applied(&repo)).success();
        cluster
            .kubectl(&["get", "-n", "argocd", "application/root"])
            .success();
        cluster
            .kubectl(&["get", "-n", "default", "configmap/settings"])
            .success();
    });
}

/// What each `flux` command of the handover would apply.
fn exported(repo: &Repo) -> Vec<Value> {
    let text = applied(repo);
    let lines = text.lines().filter(|line| line.starts_with("flux "));
    lines
        .flat_map(|line| {
            bash(repo, &line.replacen("flux ", "flux --export=true ", 1))
                .success()
                .yaml_documents()
        })
        .collect()
}

#[test]
fn flux_is_installed_with_the_controllers_that_the_repository_uses() {
    let Some(_) = tool("flux") else { return };
    let kinds = [
        ("image.toolkit.fluxcd.io/v1", "ImagePolicy"),
        ("image.toolkit.fluxcd.io/v1", "ImageUpdateAutomation"),
        ("source.extensions.fluxcd.io/v1beta1", "ArtifactGenerator"),
    ];
    let serves = |repo: &Repo, kind: &str| {
        exported(repo)
            .iter()
            .any(|object| object["spec"]["names"]["kind"] == kind)
    };
    for (version, kind) in kinds {
        let object = format!(
            "{{apiVersion: {version}, kind: {kind}, metadata: {{name: a, namespace: flux-system}}}}"
        );
        assert!(serves(&flux(&object), kind), "{kind}");
        assert!(!serves(&flux(SETTINGS), kind), "{kind}");
    }
}

#[test]
fn a_first_source_that_is_an_artifact_is_made_as_one() {
    let Some(_) = tool("flux") else { return };
    let source = "apiVersion: source.toolkit.fluxcd.io/v1\nkind: OCIRepository\nmetadata: {name: flux-system, namespace: flux-system}\n\
                  spec: {url: 'oci://registry.example/infra', ref: {tag: stable}}\n";
    let web = kustomization("web", "prune: true").replace("GitRepository", "OCIRepository");
    let repo = Repo::new([
        ("cluster/all.yaml", source.to_owned() + &web),
        ("web/settings.yaml", SETTINGS.into()),
    ]);
    repo.write("wavegraph.yaml", "{version: 1, roots: [{path: cluster}]}");
    let objects = exported(&repo);
    let spec = |kind: &str| {
        &objects
            .iter()
            .find(|object| object["kind"] == kind)
            .expect(kind)["spec"]
    };
    assert_eq!(spec("OCIRepository")["ref"]["tag"], "stable");
    assert_eq!(spec("Kustomization")["sourceRef"]["kind"], "OCIRepository");
}

#[test]
fn a_backend_config_has_only_the_suffix_that_it_sets() {
    let repo = tofu_controller();
    repo.replace(
        "cloud/objects.yaml",
        "approvePlan: auto",
        "approvePlan: auto, backendConfig: {secretSuffix: net}",
    );
    assert_in_order(
        &page(&repo, &[]),
        &["save flux-system tfstate-default-net\n"],
    );
    repo.replace(
        "cloud/objects.yaml",
        "secretSuffix: net",
        "inClusterConfig: true",
    );
    let text = page(&repo, &[]);
    assert_in_order(
        &text,
        &["Blocked: vpc has a backendConfig without a secretSuffix"],
    );
    assert!(!text.contains("tfstate-default-vpc"));
}

#[test]
fn tfctl_is_asked_only_for_a_plan_that_is_stored() {
    let repo = tofu_controller();
    let asks = || {
        commands(
            &step(&repo.report("runbook", &[]), "Approve")["instructions"],
            "",
        )
        .contains("tfctl show plan")
    };
    assert!(!asks());
    repo.replace(
        "cloud/objects.yaml",
        "dependsOn:",
        "storeReadablePlan: human, dependsOn:",
    );
    assert!(asks());
}
