//! Terraform objects: their order, their state and their teardown.

use wavegraph_testkit::Repo;

use crate::fixture::*;

const SAFE: &str = "approvePlan: auto\nbackendConfig: {disable: true}";
const WRITES: &str = "writeOutputsToSecret: {name: outputs}";
const READS: &str = "varsFrom: [{kind: Secret, name: outputs}]";
const DESTROYS: &str = "destroyResourcesOnDeletion: true";

fn terraform(name: &str, settings: &[&str]) -> String {
    let spec = format!("path: ./module\n{SOURCE}\n{}", settings.join("\n"));
    object(
        "infra.contrib.fluxcd.io/v1alpha2",
        "Terraform",
        &format!("flux-system/{name}"),
        &spec,
    )
}

fn cloud(documents: &[String]) -> Repo {
    let repo = cluster(&[kustomization("cloud", "")]);
    repo.app("cloud", documents)
        .write("module/main.tf", "output \"id\" {\n  value = 1\n}\n");
    repo
}

#[test]
fn reading_outputs_orders_nothing_until_fix_adds_the_edge() {
    let repo = cloud(&[
        terraform("network", &[SAFE, WRITES]),
        terraform("db", &[SAFE, READS]),
    ]);
    assert_eq!(repo.check(&[]).faults(), ["heals object-order db"]);
    repo.wavegraph(&["fix", "--all", "--write"]);
    assert!(
        repo.read("apps/cloud/all.yaml")
            .ends_with("  dependsOn:\n    - name: network\n")
    );
    assert!(repo.check(&[]).faults().is_empty());
}

#[test]
fn bounded_attempts_make_it_a_race() {
    let repo = cloud(&[
        terraform("network", &[SAFE, WRITES]),
        terraform("db", &[SAFE, READS, "remediation: {retries: 3}"]),
    ]);
    assert_eq!(repo.check(&[]).faults(), ["race object-order db"]);
}

#[test]
fn the_defaults_wait_for_a_person_and_keep_state_in_the_cluster() {
    let report = cloud(&[terraform("dns", &[])]).check(&[]);
    assert_eq!(
        report.faults(),
        ["fragile state-in-cluster dns", "manual manual-step dns"]
    );
    assert!(
        report
            .prerequisites()
            .contains(&"ServiceAccount/flux-system/tf-runner".to_owned())
    );
}

#[test]
fn a_destroy_needs_its_variables_to_outlive_it() {
    let reader = terraform(
        "queue",
        &[SAFE, DESTROYS, "varsFrom: [{kind: ConfigMap, name: names}]"],
    );
    let repo = cloud(&[reader, config_map("flux-system/names", "a: b")]);
    assert_eq!(repo.check(&[]).faults(), ["fragile teardown-order queue"]);
    let kept = "  name: names\n  annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}\n";
    assert!(
        repo.replace("apps/cloud/all.yaml", "  name: names\n", kept)
            .check(&[])
            .faults()
            .is_empty()
    );
}

#[test]
fn depends_on_keeps_outputs_for_a_destroy() {
    for (edge, findings) in [("", 1), ("dependsOn: [{name: network}]", 0)] {
        let repo = cloud(&[
            terraform("network", &[SAFE, WRITES]),
            terraform("db", &[SAFE, READS, DESTROYS, edge]),
        ]);
        assert_eq!(repo.check(&[]).find("teardown-order db").len(), findings);
    }
}
