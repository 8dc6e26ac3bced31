//! What a teardown says.

use wavegraph_testkit::Repo;

use crate::fixtures::*;

/// An operator with a webhook, and an application that uses it and has a load balancer and volumes.
pub fn operator_and_application() -> Repo {
    let repo =
        flux(&(kustomization("operator", "prune: true") + &kustomization("shop", "prune: false")));
    repo.add(
        "
        -- operator/all.yaml --
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: buckets.s3.aws.upbound.io}
        spec:
          group: s3.aws.upbound.io
          scope: Cluster
          names: {kind: Bucket, plural: buckets}
          versions:
            - name: v1
              served: true
              storage: true
              schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
        ---
        {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: guard}}
        -- shop/all.yaml --
        {apiVersion: s3.aws.upbound.io/v1, kind: Bucket, metadata: {name: cache}, spec: {forProvider: {}}}
        ---
        {apiVersion: s3.aws.upbound.io/v1, kind: Bucket, metadata: {name: archive}, spec: {forProvider: {}, deletionPolicy: Orphan}}
        ---
        {apiVersion: v1, kind: Service, metadata: {name: edge, namespace: default}, spec: {type: LoadBalancer, ports: [{port: 80}]}}
        ---
        apiVersion: v1
        kind: PersistentVolumeClaim
        metadata: {name: orders, namespace: default}
        spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
        ",
    );
    repo
}

#[test]
fn each_thing_goes_before_what_it_needs_in_order_to_go() {
    assert_in_order(
        &page(&operator_and_application(), &["--teardown"]),
        &[
            "Stop syncing the cluster",
            "-- kustomization flux-system\n",
            "-- kustomization operator shop\n",
            "--namespace=default -- service edge",
            "Remove `shop`",
            "**Destroys:** the cloud resources behind `Bucket/cache`",
            "**Orphans:** the cloud resources behind `Bucket/archive`",
            "**Destroys:** the volumes and data of `PersistentVolumeClaim/orders`",
            "delete --ignore-not-found -- bucket.s3.aws.upbound.io",
            r#""prune":true"#,
            "delete --ignore-not-found --namespace=flux-system -- kustomization shop",
            "-- validatingwebhookconfiguration.admissionregistration.k8s.io guard",
            "delete --ignore-not-found --namespace=flux-system -- kustomization operator",
            "Leave the rest of `flux-system`",
        ],
    );
}

#[test]
fn a_parents_custom_resource_goes_before_the_child_that_serves_it() {
    let repo = operator_and_application();
    let bucket = "---\n{apiVersion: s3.aws.upbound.io/v1, kind: Bucket, metadata: {name: logs}}\n";
    repo.write("cluster/units.yaml", kustomization("parent", "prune: true"));
    repo.write(
        "parent/all.yaml",
        kustomization("operator", "prune: true") + bucket,
    );
    let delete = |name: &str| {
        format!("delete --ignore-not-found --namespace=flux-system -- kustomization {name}")
    };
    assert_in_order(
        &page(&repo, &["--teardown"]),
        &["upbound.io logs", &delete("operator"), &delete("parent")],
    );
}

#[test]
fn terraform_objects_say_what_they_destroy_and_go_before_their_inputs() {
    let repo = tofu_controller();
    repo.report("runbook", &["--teardown"])
        .in_order(&["dns", "vpc", "cloud"]);
    let losses = [
        "**Orphans:** all that `dns` manages: `aws_route53_zone`",
        "**Destroys:** all that `vpc` manages: `aws_vpc`",
    ];
    assert_in_order(&page(&repo, &["--teardown"]), &losses);
}

#[test]
fn an_engine_that_manages_itself_is_never_deleted() {
    let repo = Repo::new([("root.yaml", application("root", "apps", "automated: {}"))]);
    let children = application("argocd", "argocd", "automated: {}")
        + &application("web", "web", "automated: {}");
    repo.write("apps/all.yaml", children)
        .write("argocd/a.yaml", SETTINGS.replace("settings", "argocd-cm"))
        .write("web/a.yaml", SETTINGS);
    let text = page(&repo, &["--teardown"]);
    let deletions: Vec<_> = text
        .lines()
        .filter(|line| line.starts_with("kubectl delete"))
        .collect();
    assert_eq!(
        deletions,
        ["kubectl delete --ignore-not-found --namespace=argocd -- application.argoproj.io web"]
    );
    assert_in_order(
        &text,
        &["resources-finalizer.argocd.argoproj.io", "kubectl delete"],
    );
}

#[test]
fn the_state_bucket_goes_last_after_its_state_has_left_it() {
    let repo = Repo::txtar(
        r#"
        -- a/main.tf --
        terraform {
          backend "s3" {
            bucket = "acme-state"
            key    = "a.tfstate"
          }
        }
        resource "aws_s3_bucket" "state" {
          bucket = "acme-state"
          lifecycle { prevent_destroy = true }
        }
        -- b/main.tf --
        resource "aws_vpc" "main" {}
        "#,
    );
    let parts = [
        "-chdir=./b destroy",
        "`prevent_destroy` from `aws_s3_bucket.state`",
        "-migrate-state",
        "-chdir=./a destroy",
    ];
    assert_in_order(&page(&repo, &["--teardown"]), &parts);
}
