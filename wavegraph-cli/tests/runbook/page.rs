//! What a recovery runbook says.

use wavegraph_testkit::Repo;

use crate::fixtures::*;

#[test]
fn every_phase_of_every_example_is_in_one_step() {
    let examples = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../examples")).unwrap();
    for example in examples
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_dir())
    {
        for direction in [&[][..], &["--teardown"]] {
            let runbook = Repo::copy_of(&example).report("runbook", direction);
            let mut stepped = runbook.waves().concat();
            stepped.sort();
            assert_eq!(stepped, runbook.phases(), "{example:?} {direction:?}");
        }
    }
}

#[test]
fn a_state_that_makes_its_bucket_starts_locally_with_its_own_file_and_profile() {
    let repo = Repo::txtar(
        r#"
        -- bucket/main.tf --
        terraform {
          backend "s3" {}
        }
        provider "aws" { profile = "admin" }
        variable "owner" {}
        resource "aws_s3_bucket" "state" { bucket = "acme-state" }
        -- bucket/prod.s3.tfbackend --
        bucket  = "acme-state"
        key     = "bucket.tfstate"
        profile = "state"
        -- app/main.tf --
        terraform {
          backend "s3" {
            bucket = "acme-state"
            key    = "app.tfstate"
          }
        }
        resource "aws_vpc" "main" {}
        "#,
    );
    assert_in_order(
        &page(&repo, &[]),
        &[
            "## Have in hand",
            "`TF_VAR_owner`, which no file sets (for `bucket`; `bucket/main.tf:5`)",
            "`s3` backend, in profile `state`",
            "`aws` provider, in profile `admin`",
            "### 1. Apply the state `bucket`",
            "bootstrap_override.tf",
            "tofu -chdir=./bucket init -migrate-state -force-copy -backend-config=./prod.s3.tfbackend",
            "### 2. Apply the state `app`",
        ],
    );
}

#[test]
fn what_a_plan_cannot_know_is_targeted_first() {
    let repo = Repo::txtar(
        r#"
        -- main.tf --
        resource "aws_subnet" "all" { count = 2 }
        resource "aws_route_table_association" "all" { for_each = toset(aws_subnet.all[*].id) }
        -- .terraform.lock.hcl --
        # This file is maintained automatically by "terraform init".
        "#,
    );
    let plan = "terraform -chdir=. plan -out=recovery.tfplan";
    assert_in_order(
        &page(&repo, &[]),
        &[
            "Blocked: ",
            &format!("{plan} -target=aws_subnet.all\n"),
            &format!("{plan}\n"),
        ],
    );
}

#[test]
fn a_state_waits_for_what_its_releases_need() {
    let repo = Repo::txtar(
        r#"
        -- a/main.tf --
        provider "helm" { kubernetes = { config_path = "~/.kube/config" } }
        resource "helm_release" "web" {
          name      = "web"
          chart     = "../chart"
          namespace = "shop"
        }
        -- b/main.tf --
        provider "kubernetes" { config_path = "~/.kube/config" }
        resource "kubernetes_namespace_v1" "shop" {
          metadata { name = "shop" }
        }
        -- chart/Chart.yaml --
        {apiVersion: v2, name: web, version: 1.0.0}
        "#,
    );
    assert_eq!(
        repo.report("runbook", &[]).waves(),
        [vec!["b"], vec!["a", "web"]]
    );
}

#[test]
fn states_that_need_nothing_of_each_other_run_in_parallel() {
    let repo = Repo::new(
        ["a", "b"].map(|name| (format!("{name}/main.tf"), r#"resource "aws_vpc" "main" {}"#)),
    );
    assert_in_order(
        &page(&repo, &[]),
        &["### 1.", "Steps 1 and 2 can run in parallel", "### 2."],
    );
}

#[test]
fn state_secrets_are_saved_and_restored_before_flux_starts() {
    assert_in_order(
        &page(&tofu_controller(), &[]),
        &[
            "`STATE_BACKUPS`, set to the directory",
            "## While the cluster still runs",
            "save flux-system tfstate-default-vpc",
            "Hand over to Flux",
            "Restore the state of `vpc` and `dns`",
            "flux install",
            "flux create secret git --url=ssh://git@git.example/infra -- flux-system",
            "kubectl apply --server-side --filename=./cluster/flux-system/gotk-sync.yaml",
            "Approve `dns`",
            "storeReadablePlan: human",
        ],
    );
}

#[test]
fn a_parent_is_awaited_only_after_the_approval_that_it_waits_for() {
    let runbook = tofu_controller().report("runbook", &[]);
    let (parent, approval) = (step(&runbook, "`cloud`"), step(&runbook, "Approve"));
    assert_eq!(
        (&parent["automatic"], &approval["automatic"]),
        (&true.into(), &false.into())
    );
    assert_eq!(commands(&parent["instructions"], "await"), "");
    assert!(commands(&approval["instructions"], "await").contains("-- kustomization cloud"));
}

#[test]
fn manual_syncs_races_and_outside_secrets_have_their_place() {
    let repo = Repo::txtar(
        "
        -- crds/namespace.yaml --
        {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
        -- web/pod.yaml --
        apiVersion: v1
        kind: Pod
        metadata: {name: web, namespace: shop}
        spec: {containers: [{name: web, envFrom: [{secretRef: {name: keys}}]}]}
        ",
    );
    repo.write("root.yaml", application("root", "apps", "automated: {}"));
    let manual = application("spaces", "crds", "syncOptions: [ServerSideApply=true]");
    repo.write(
        "apps/all.yaml",
        manual + &application("web", "web", "automated: {}"),
    );
    assert_in_order(
        &page(&repo, &[]),
        &[
            "Argo CD, running in namespace `argocd`",
            "The content of `Secret/shop/keys` (for `web`; `web/pod.yaml:4`)",
            "kubectl apply --server-side --filename=./root.yaml",
            "Sync `spaces`",
            r#"{"operation":{"sync":{"syncOptions":["ServerSideApply=true"]}}}"#,
            "By itself: `web`",
            "needs `Secret/shop/keys`, which nothing",
            "**May need a retry:**",
            "**Wait:** until `web` is ready",
        ],
    );
}

#[test]
fn what_operators_make_secrets_from_must_be_in_hand() {
    let repo = flux(&kustomization("web", "prune: true"));
    repo.add(
        "
        -- web/secrets.yaml --
        apiVersion: external-secrets.io/v1
        kind: ExternalSecret
        metadata: {name: web, namespace: default}
        spec: {secretStoreRef: {name: vault}, data: [{remoteRef: {key: db}}], dataFrom: [{extract: {key: mail}}]}
        ---
        {apiVersion: bitnami.com/v1alpha1, kind: SealedSecret, metadata: {name: tls, namespace: default}}
        ",
    );
    let parts = [
        "## Have in hand",
        "controller's private keys",
        "`vault`, reachable and holding `db` and `mail` (for `web`",
    ];
    assert_in_order(&page(&repo, &[]), &parts);
}

#[test]
fn nothing_behind_a_suspension_is_awaited() {
    let repo = flux(
        &(kustomization("a", "suspend: true") + &kustomization("b", "dependsOn: [{name: a}]")),
    );
    repo.write("a/settings.yaml", SETTINGS)
        .write("b/settings.yaml", SETTINGS);
    let runbook = repo.report("runbook", &[]);
    assert_eq!(step(&runbook, "Decide on `a`")["automatic"], false);
    assert_eq!(
        commands(&step(&runbook, "`b`")["instructions"], "await"),
        ""
    );
}

#[test]
fn blocked_findings_and_blind_spots_come_first() {
    let repo = flux(&(kustomization("a", "dependsOn: [{name: gone}]") + &kustomization("b", "")));
    repo.write("a/settings.yaml", SETTINGS).write(
        "b/kustomization.yaml",
        "resources: ['https://x.example/y.yaml']",
    );
    assert_in_order(
        &page(&repo, &[]),
        &[
            "## Read this first",
            "- Blocked: a ",
            "- Not read",
            "## Have in hand",
        ],
    );
}

#[test]
fn each_command_picks_its_cluster_where_there_are_several() {
    let repo = Repo::new([("web/settings.yaml", SETTINGS)]);
    for cluster in ["prod", "eu-test"] {
        repo.write(
            format!("clusters/{cluster}/web.yaml"),
            kustomization("web", "prune: true"),
        );
    }
    let runbook = repo.report(
        "runbook",
        &["--root=clusters/prod", "--root=clusters/eu-test"],
    );
    let instructions = list(&runbook.json["steps"])
        .iter()
        .flat_map(|step| list(&step["instructions"]));
    let mut firsts: Vec<_> = instructions
        .filter_map(|instruction| instruction["commands"][0].as_str())
        .collect();
    firsts.sort_unstable();
    firsts.dedup();
    assert_eq!(
        firsts,
        [
            r#"export KUBECONFIG="${KUBECONFIG_EU_TEST:?}""#,
            r#"export KUBECONFIG="${KUBECONFIG_PROD:?}""#
        ]
    );
}

#[test]
fn a_helmfile_is_one_command_after_the_manifests_beside_it() {
    let repo = flux(&kustomization("web", "prune: true"));
    repo.write("web/settings.yaml", SETTINGS).write(
        "bootstrap/secrets/keys.yaml",
        "apiVersion: v1\nkind: Secret\n",
    );
    repo.write(
        "bootstrap/helmfile.yaml",
        "releases:\n- {name: cilium, namespace: kube-system, chart: 'oci://charts.example/cilium'}\n\
         - {name: flux-instance, namespace: flux-system, chart: 'oci://charts.example/flux-instance', needs: [kube-system/cilium]}\n",
    );
    let text = page(&repo, &[]);
    let steps = [
        "apply `bootstrap/secrets/keys.yaml`",
        "helmfile --file=./bootstrap/helmfile.yaml sync",
        "By itself: Flux reads",
    ];
    assert_in_order(&text, &steps);
    assert_eq!(text.matches("helmfile --file").count(), 1);
}
