//! From Terraform into a cluster, and back.

use wavegraph_testkit::Repo;

use crate::{backend, remote_state};

fn config_map(namespace: &str) -> String {
    format!(
        "resource \"kubernetes_config_map_v1\" \"a\" {{\n metadata {{\n name = \"a\"\n namespace = {namespace}\n }}\n}}\n"
    )
}

const NAMESPACE: &str =
    "resource \"kubernetes_namespace_v1\" \"a\" {\n metadata {\n name = \"shop\"\n }\n}\n";

#[test]
fn inside_a_state_only_references_order_objects() {
    let faults = |namespace| {
        Repo::new([("s/main.tf", config_map(namespace) + NAMESPACE)])
            .check(&[])
            .faults()
    };
    assert_eq!(faults("\"shop\""), ["race namespace-order s"]);
    assert_eq!(faults("kubernetes_namespace_v1.a.id"), [""; 0]);
}

#[test]
fn states_share_a_cluster_when_their_providers_trace_to_it() {
    let provider = |host| format!("provider \"kubernetes\" {{\n host = {host}\n}}\n");
    let cluster = "resource \"aws_eks_cluster\" \"a\" {\n name = \"prod\"\n}\noutput \"host\" {\n value = aws_eks_cluster.a.endpoint\n}\n";
    let lookup = "data \"aws_eks_cluster\" \"a\" {\n name = \"prod\"\n}\n";
    let repo = Repo::new([
        ("cluster/main.tf", backend("cluster") + cluster),
        (
            "tenants/main.tf",
            remote_state("cluster")
                + &provider("data.terraform_remote_state.cluster.outputs.host")
                + NAMESPACE,
        ),
        (
            "apps/main.tf",
            provider("data.aws_eks_cluster.a.endpoint") + lookup + &config_map("\"shop\""),
        ),
    ]);
    repo.check(&[]).clean();
    repo.report("plan", &[])
        .in_order(&["cluster", "tenants", "apps"]);

    repo.replace("apps/main.tf", "prod", "another");
    assert!(
        repo.check(&[])
            .prerequisites()
            .contains(&"Namespace/shop".to_owned())
    );
}

#[test]
fn manifests_keep_their_lines_through_templates_and_document_lists() {
    let repo = Repo::txtar(
        r#"
        -- s/main.tf --
        variable "name" {}
        data "kubectl_file_documents" "all" {
          content = file("${path.module}/all.yaml")
        }
        resource "kubectl_manifest" "all" {
          for_each  = data.kubectl_file_documents.all.manifests
          yaml_body = each.value
        }
        resource "kubectl_manifest" "settings" {
          yaml_body = templatefile("settings.yaml", { name = var.name })
        }
        -- s/all.yaml --
        {apiVersion: v1, kind: Namespace, metadata: {name: other}}
        ---
        {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
        -- s/settings.yaml --
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: ${name}
          namespace: shop
        "#,
    );
    assert_eq!(
        repo.check(&[]).only("race Namespace/shop").location(),
        "s/settings.yaml:5"
    );
}

const CHAIN: &str = r#"
    -- boot/main.tf --
    resource "flux_bootstrap_git" "this" {
      path = "clusters/prod"
    }
    resource "kubernetes_config_map_v1" "vars" {
      metadata {
        name      = "vars"
        namespace = "flux-system"
      }
      data       = { folder = "queue" }
      depends_on = [flux_bootstrap_git.this]
    }
    -- unrelated/main.tf --
    resource "aws_vpc" "a" {}
    -- clusters/prod/cloud.yaml --
    apiVersion: kustomize.toolkit.fluxcd.io/v1
    kind: Kustomization
    metadata: {name: cloud, namespace: flux-system}
    spec:
      path: ./cloud
      sourceRef: {kind: GitRepository, name: flux-system}
      postBuild: {substituteFrom: [{kind: ConfigMap, name: vars}]}
    -- cloud/queue.yaml --
    apiVersion: infra.contrib.fluxcd.io/v1alpha2
    kind: Terraform
    metadata:
      name: ${folder}
      namespace: flux-system
    spec:
      path: ./modules/queue
      approvePlan: auto
      sourceRef: {kind: GitRepository, name: flux-system}
      vars: [{name: alarms, value: false}]
    -- modules/queue/main.tf --
    variable "alarms" {}
    resource "aws_sqs_queue" "a" {}
    resource "aws_cloudwatch_metric_alarm" "a" {
      for_each = toset(var.alarms ? [aws_sqs_queue.a.arn] : [])
    }
"#;

#[test]
fn one_plan_runs_from_terraform_through_flux_to_terraform() {
    let repo = Repo::txtar(CHAIN);
    repo.report("plan", &[])
        .in_order(&["boot", "flux-system", "cloud", "queue"]);
    let named = repo.check(&["--root", "clusters/prod"]);
    assert_eq!(
        named.lacks("blocked").phases(),
        ["boot", "cloud", "flux-system", "queue"]
    );
}

#[test]
fn a_module_that_the_controller_runs_is_judged_with_its_variables() {
    let with = |old, new| {
        Repo::txtar(CHAIN)
            .replace("cloud/queue.yaml", old, new)
            .check(&[])
    };
    with("value: false", "value: true").has("blocked plan-time-need queue");
    with("name: alarms", "name: alarm").has("blocked missing-provider queue var.alarms");
}

#[test]
fn an_application_that_terraform_applies_follows_its_state() {
    let repo = Repo::txtar(
        r#"
        -- boot/main.tf --
        resource "kubernetes_manifest" "root" {
          manifest = {
            apiVersion = "argoproj.io/v1alpha1"
            kind       = "Application"
            metadata   = { name = "root", namespace = "argocd" }
            spec = {
              project     = "default"
              source      = { repoURL = "https://git.example/infra", path = "apps" }
              destination = { server = "https://kubernetes.default.svc" }
              syncPolicy  = { automated = {} }
            }
          }
        }
        -- apps/shop.yaml --
        {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
        "#,
    );
    repo.check(&[]).blind_in(&[""; 0]).clean();
    assert_eq!(repo.report("plan", &[]).waves(), [["boot"], ["root"]]);
}

#[test]
fn what_a_provisioner_applies_is_a_blind_spot() {
    let code = "resource \"terraform_data\" \"seed\" {\n  provisioner \"local-exec\" {\n    command = \"kubectl apply -k seed\"\n  }\n}\n";
    let repo = Repo::new([("cluster/main.tf", code)]);
    assert_eq!(repo.check(&[]).blind_spots(), ["cluster"]);
    assert!(
        repo.replace("cluster/main.tf", "apply -k", "get")
            .check(&[])
            .blind_spots()
            .is_empty()
    );
}

#[test]
fn an_object_in_a_namespace_of_the_engines_does_not_hold_the_engine_back() {
    let state = "resource \"flux_bootstrap_git\" \"f\" { path = \"cluster\" }\n".to_owned()
        + &config_map("\"shop\"");
    let namespace = "{apiVersion: v1, kind: Namespace, metadata: {name: shop}}\n";
    let repo = Repo::new([
        ("s/main.tf", state.as_str()),
        ("cluster/shop.yaml", namespace),
    ]);
    assert_eq!(repo.check(&[]).faults(), ["race namespace-order s"]);
}

#[test]
fn what_follows_an_unread_manifest_is_no_race() {
    let unread =
        "variable \"all\" {}\nresource \"kubectl_manifest\" \"all\" { yaml_body = var.all }\n";
    let user =
        config_map("\"shop\"").replacen("{\n", "{\n depends_on = [kubectl_manifest.all]\n", 1);
    Repo::new([("s/main.tf", user + NAMESPACE + unread)])
        .check(&[])
        .blind_in(&["s"])
        .clean();
}

#[test]
fn what_the_cloud_supplies_is_no_prerequisite() {
    let lookup =
        |name| format!("data \"aws_ssm_parameter\" \"a\" {{ name = \"{name}\" }}\n{NAMESPACE}");
    let count = |name| {
        Repo::new([("s/main.tf", lookup(name))])
            .check(&[])
            .prerequisites()
            .len()
    };
    assert_eq!([count("/team/key"), count("/aws/service/ami")], [1, 0]);
}

#[test]
fn what_a_provisioner_applies_is_only_adopted_later() {
    let repo = Repo::copy_of("examples/platform");
    let seed = |command: &str| {
        let provisioner = format!(
            "provisioner \"local-exec\" {{\n command = \"{command}\"\n working_dir = \"${{path.module}}/..\"\n }}"
        );
        repo.write(
            "start/main.tf",
            format!("resource \"terraform_data\" \"seed\" {{\n {provisioner}\n}}\n"),
        )
        .check(&[])
    };
    seed("kubectl diff -f apps/prometheus-stack.yaml").has("blocked crd-order");
    let url = "https://raw.githubusercontent.com/prometheus-operator/prometheus-operator/v0.93.0/stripped-down-crds.yaml";
    seed(&format!("kubectl apply -f {url}")).lacks("crd-order");
    // An Application only starts the installation.
    seed("kubectl apply -f apps/prometheus-stack.yaml").has("race crd-order cert-manager");
}
