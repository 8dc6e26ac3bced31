//! What a teardown destroys, and which protections it heeds.

use wavegraph_testkit::{Cluster, Repo, private_network, tool};

use crate::fixtures::*;

const NAMESPACE: &str = "---\n{apiVersion: v1, kind: Namespace, metadata: {name: shop}}\n";
const PRUNE_DISABLED: &str = "kustomize.toolkit.fluxcd.io/prune: disabled";
const HELM_KEEP: &str = "helm.sh/resource-policy: keep";

fn stateful_set(name: &str, more: &str) -> String {
    format!(
        "---\napiVersion: apps/v1\nkind: StatefulSet\nmetadata: {{name: {name}, namespace: shop}}\n\
         spec: {{volumeClaimTemplates: [{{metadata: {{name: data}}, spec: {{}}}}], {more}}}\n"
    )
}

fn database(annotations: &str) -> String {
    format!(
        "---\napiVersion: postgresql.cnpg.io/v1\nkind: Cluster\n\
         metadata: {{name: orders, namespace: shop, annotations: {{{annotations}}}}}\nspec: {{storage: {{size: 1Gi}}}}\n"
    )
}

fn flux_shop(objects: &str) -> Repo {
    let repo = flux(&kustomization("shop", "prune: true"));
    repo.write("shop/all.yaml", objects);
    repo
}

/// Asserts the fate of each named object, and that the page does not also say the opposite.
#[track_caller]
fn assert_fates(repo: &Repo, destroyed: &[&str], orphaned: &[&str]) {
    let (destroys, orphans) = (said(repo, "destroys"), said(repo, "orphans"));
    for (names, expected) in [(destroyed, (true, false)), (orphaned, (false, true))] {
        for name in names.iter().map(|name| format!("/{name}`")) {
            let fate = (destroys.contains(&name), orphans.contains(&name));
            assert_eq!(
                fate, expected,
                "{name}\ndestroys: {destroys}\norphans: {orphans}"
            );
        }
    }
}

fn marked_claims() -> String {
    let marks = [
        ("helm", HELM_KEEP),
        (
            "argo",
            "argocd.argoproj.io/sync-options: 'Replace=true, Delete=false'",
        ),
        ("argo-prune", "argocd.argoproj.io/sync-options: Prune=false"),
        ("flux", PRUNE_DISABLED),
        (
            "flux-capital",
            "kustomize.toolkit.fluxcd.io/prune: Disabled",
        ),
        ("plain", ""),
    ];
    marks.map(|(name, mark)| claim(name, mark, "")).concat()
}

fn helm_shop(objects: &str) -> Repo {
    let repo = flux(&local_release("shop", ""));
    repo.write(
        "charts/shop/Chart.yaml",
        "{apiVersion: v2, name: shop, version: 1.0.0}",
    );
    repo.write("charts/shop/templates/all.yaml", objects);
    repo
}

#[test]
fn each_engine_heeds_only_its_own_marks() {
    let claims = marked_claims();
    assert_fates(
        &flux_shop(&claims),
        &["helm", "argo", "argo-prune", "plain"],
        &["flux", "flux-capital"],
    );
    assert_fates(
        &helm_shop(&claims),
        &["argo", "argo-prune", "flux", "flux-capital", "plain"],
        &["helm"],
    );
    let argo = Repo::new([
        ("root.yaml", application("shop", "shop", "automated: {}")),
        ("shop/all.yaml", claims),
    ]);
    assert_fates(
        &argo,
        &["argo-prune", "flux", "flux-capital", "plain"],
        &["helm", "argo"],
    );
}

#[test]
fn real_helm_leaves_exactly_the_claims_that_are_called_orphans() {
    private_network(|| {
        let (Some(cluster), Some(_)) = (Cluster::start(), tool("helm")) else {
            return;
        };
        let size = "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}";
        let claims = marked_claims() + &claim("hook", "helm.sh/hook: pre-install", "");
        let repo = helm_shop(&claims.replace("spec: {}", size));
        cluster.attach(&repo);
        bash(
            &repo,
            "helm install shop charts/shop -n shop --create-namespace; helm uninstall shop -n shop --wait",
        )
        .success();
        let left = cluster
            .kubectl(&[
                "get",
                "pvc",
                "-n",
                "shop",
                "-o",
                "jsonpath={.items[*].metadata.name}",
            ])
            .success();
        assert_eq!(left.stdout, "helm hook");
        assert_fates(
            &repo,
            &["argo", "argo-prune", "flux", "flux-capital", "plain"],
            &["helm", "hook"],
        );
    });
}

#[test]
fn a_namespace_takes_what_is_protected_and_what_a_stateful_set_leaves() {
    let deleting = "persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}";
    let objects = claim("uploads", PRUNE_DISABLED, "")
        + &stateful_set("ledger", "")
        + &stateful_set("cache", deleting);
    assert_fates(&flux_shop(&objects), &["cache"], &["uploads", "ledger"]);
    let repo = flux_shop(&(objects.clone() + NAMESPACE));
    assert_fates(&repo, &["uploads", "ledger", "cache"], &[]);
    assert!(said(&repo, "destroys").contains("everything in the namespace `shop`"));

    // Another phase holds the namespace, so the loss is told in that one's step.
    let repo =
        flux(&(kustomization("spaces", "prune: true") + &kustomization("shop", "prune: true")));
    repo.write("shop/all.yaml", objects)
        .write("spaces/all.yaml", NAMESPACE);
    let parts = [
        "Remove `shop`",
        "Remove `spaces`",
        "PersistentVolumeClaim/uploads",
        "-- kustomization spaces\n",
    ];
    assert_in_order(&page(&repo, &["--teardown"]), &parts);
    assert_fates(&repo, &["uploads", "ledger"], &[]);
}

#[test]
fn a_protected_database_is_deleted_only_if_its_namespace_or_crd_takes_it_anyway() {
    let protected = flux_shop(&database(PRUNE_DISABLED));
    assert_fates(&protected, &[], &["orders"]);
    assert_eq!(deleted(&protected), ["shop"]);

    let crd = "---\n{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: clusters.postgresql.cnpg.io}, \
               spec: {group: postgresql.cnpg.io, scope: Namespaced, names: {kind: Cluster}, versions: [{name: v1}]}}\n";
    for objects in [
        database(HELM_KEEP),
        database(PRUNE_DISABLED) + NAMESPACE,
        database(PRUNE_DISABLED) + crd,
    ] {
        let repo = flux_shop(&objects);
        assert_fates(&repo, &["orders"], &[]);
        assert_eq!(deleted(&repo), ["orders", "shop"]);
    }

    // Argo CD never deletes a CRD.
    let objects = database("argocd.argoproj.io/sync-options: Delete=false") + crd;
    let argo = Repo::new([
        ("root.yaml", application("shop", "shop", "automated: {}")),
        ("shop/all.yaml", objects),
    ]);
    assert_fates(&argo, &[], &["orders"]);
}

#[test]
fn a_phase_that_asks_to_leave_its_objects_is_not_overruled() {
    let repo = flux(&kustomization(
        "shop",
        "prune: true, deletionPolicy: Orphan",
    ));
    repo.write(
        "shop/all.yaml",
        claim("uploads", "", "") + &database("") + NAMESPACE,
    );
    assert_fates(&repo, &[], &["uploads", "orders"]);
    assert!(!page(&repo, &["--teardown"]).contains(r#""prune":true"#));

    let overriding = claim(
        "scratch",
        "argocd.argoproj.io/sync-options: Delete=confirm",
        "",
    );
    let argo = Repo::new([
        (
            "root.yaml",
            application("shop", "shop", "syncOptions: [Delete=false]"),
        ),
        ("shop/all.yaml", claim("uploads", "", "") + &overriding),
    ]);
    assert_fates(&argo, &["scratch"], &["uploads"]);

    argo.write(
        "root.yaml",
        "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {name: all, namespace: argocd}\nspec:\n  \
         syncPolicy: {preserveResourcesOnDeletion: true}\n  generators: [{list: {elements: [{name: shop}]}}]\n  \
         template:\n    metadata: {name: '{{name}}'}\n    spec:\n      project: default\n      \
         source: {repoURL: 'https://git.example/infra', path: shop}\n      destination: {name: in-cluster}\n",
    );
    assert_fates(&argo, &[], &["uploads", "scratch"]);
    assert!(!page(&argo, &["--teardown"]).contains("resources-finalizer"));
}

#[test]
fn a_protected_release_stays_unless_its_namespace_goes() {
    let repo = helm_shop(&claim("uploads", "", ""));
    let release = local_release("shop", PRUNE_DISABLED)
        .replace("flux-system, annotations", "shop, annotations");
    let release = release.replace(
        "name: flux-system}",
        "name: flux-system, namespace: flux-system}",
    );
    repo.write("cluster/units.yaml", kustomization("apps", "prune: true"))
        .write("apps/all.yaml", &release);
    assert_eq!(deleted(&repo), ["apps"]);
    assert_fates(&repo, &[], &["uploads"]);

    repo.write("apps/all.yaml", release + NAMESPACE);
    assert_eq!(deleted(&repo), ["apps", "shop"]);
    assert_fates(&repo, &["uploads"], &[]);
}

#[test]
fn a_volume_outlives_its_claim_only_by_its_reclaim_policy() {
    let class = |name: &str, policy: &str, is_default: bool| {
        format!(
            "---\n{{apiVersion: storage.k8s.io/v1, kind: StorageClass, reclaimPolicy: {policy}, metadata: {{name: {name}, \
             annotations: {{storageclass.kubernetes.io/is-default-class: '{is_default}'}}}}}}\n"
        )
    };
    let volume = |name: &str, spec: &str| {
        format!(
            "---\n{{apiVersion: v1, kind: PersistentVolume, metadata: {{name: {name}}}, spec: {{{spec}}}}}\n"
        )
    };
    let objects = [
        NAMESPACE.to_owned(),
        class("lasting", "Retain", true),
        class("brief", "Delete", false),
        volume("share", ""),
        volume("disk", "persistentVolumeReclaimPolicy: Delete"),
        claim("by-default", "", ""),
        claim("by-class", "", "storageClassName: brief"),
        claim("on-share", "", "storageClassName: brief, volumeName: share"),
        claim("on-disk", "", "storageClassName: lasting, volumeName: disk"),
        claim("on-unknown", "", "volumeName: elsewhere"),
        stateful_set("ledger", ""),
    ];
    let destroyed = ["by-class", "on-disk", "disk", "on-unknown"];
    assert_fates(
        &flux_shop(&objects.concat()),
        &destroyed,
        &["by-default", "on-share", "ledger"],
    );
}

#[test]
fn every_loss_is_named_and_what_is_unknown_counts_as_one() {
    let names: Vec<_> = (0..40).map(|number| format!("disk-{number}")).collect();
    let claims: String = names.iter().map(|name| claim(name, "", "")).collect();
    let unknown = "---\n{apiVersion: stores.example/v1, kind: Ledger, metadata: {name: books, namespace: shop}}\n";
    let observed = "---\n{apiVersion: s3.aws.upbound.io/v1, kind: Bucket, metadata: {name: watched}, \
                    spec: {forProvider: {}, managementPolicies: [Observe]}}\n";
    let repo = flux_shop(&(claims + unknown + observed));
    let destroyed: Vec<_> = names.iter().map(String::as_str).chain(["books"]).collect();
    assert_fates(&repo, &destroyed, &["watched"]);

    repo.write(
        "shop/kustomization.yaml",
        "resources: ['https://files.example/shop.yaml']",
    );
    assert!(said(&repo, "destroys").contains("any data in the parts of `shop` that were not read"));
}

#[test]
fn a_users_catalog_says_what_a_kind_holds() {
    let repo = flux_shop(
        "{apiVersion: stores.example/v1, kind: Ledger, metadata: {name: books}, spec: {keep: true}}",
    );
    repo.write("wavegraph.yaml", "{version: 1, catalog: [own.yaml]}").write(
        "own.yaml",
        "{version: 1, teardown: {contents: [{kinds: [stores.example/Ledger], what: the entries of, leftIf: [spec.keep]}]}}",
    );
    assert!(said(&repo, "orphans").starts_with("the entries of `Ledger/books`"));
}

#[test]
fn a_namespace_that_cannot_be_deleted_takes_nothing_and_stalls_nothing() {
    let repo =
        flux_shop(&(claim("uploads", PRUNE_DISABLED, "") + NAMESPACE).replace("shop", "default"));
    assert_fates(&repo, &[], &["uploads"]);
    let parts = [
        "-- namespace default kustomize.toolkit.fluxcd.io/prune=disabled",
        "kubectl delete",
    ];
    assert_in_order(&page(&repo, &["--teardown"]), &parts);
}

#[test]
fn a_suspended_terraform_object_is_resumed_only_once_it_is_being_deleted() {
    let repo = tofu_controller();
    repo.replace(
        "cloud/objects.yaml",
        "approvePlan: auto",
        "approvePlan: auto, suspend: true",
    );
    let parts = [
        "Remove `vpc`",
        "--wait=false",
        r#"{"suspend":false}"#,
        "kubectl delete",
    ];
    assert_in_order(&page(&repo, &["--teardown"]), &parts);
}
