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
    assert!(repo.read("apps/cloud/all.yaml").contains(
        "name: db\n  namespace: flux-system\nspec:\n  dependsOn:\n    - name: network\n"
    ));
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

#[test]
fn only_auto_and_force_apply_without_a_person() {
    for (settings, is_manual) in [
        ("approvePlan: auto", false),
        ("approvePlan: force", true),
        ("approvePlan: Auto", true),
        ("approvePlan: plan-main", true),
        ("approvePlan: '${APPROVAL}'", false),
        ("approvePlan: auto\nplanOnly: true", true),
        ("force: true\nplanOnly: true", false),
        ("force: true\napprovePlan: disable", true),
    ] {
        let report = cloud(&[terraform("dns", &[settings])]).check(&[]);
        assert_eq!(
            report.find("manual-step dns").len(),
            usize::from(is_manual),
            "{settings}"
        );
    }
}

#[test]
fn no_retries_means_no_attempt() {
    let repo = cloud(&[terraform("dns", &[SAFE, "remediation: {retries: 0}"])]);
    assert_eq!(repo.check(&[]).faults(), ["blocked render-failure dns"]);
}

#[test]
fn a_module_without_outputs_writes_no_secret() {
    let edge = "dependsOn: [{name: network}]";
    let faults = |writer: &str, other: String| {
        let repo = cloud(&[terraform("network", &[SAFE, writer]), other]);
        repo.write("module/main.tf", "locals {}\n")
            .check(&[])
            .faults()
    };
    let blocked = ["blocked missing-provider db"];
    assert_eq!(faults(WRITES, terraform("db", &[SAFE, edge])), blocked);
    assert_eq!(faults(WRITES, terraform("db", &[SAFE, READS])), blocked);
    assert_eq!(
        faults(WRITES, terraform("db", &[SAFE, READS, edge])),
        blocked
    );
    let inputs = "readInputsFromSecrets: [{name: outputs, as: net}]";
    assert_eq!(faults(WRITES, terraform("db", &[SAFE, inputs])), blocked);
    let optional = READS.replace('}', ", optional: true}");
    assert_eq!(
        faults(WRITES, terraform("db", &[SAFE, &optional])),
        ["silent dropped-resource db"]
    );
    assert_eq!(
        faults(
            WRITES,
            workload("apps/v1", "Deployment", "flux-system/web", "outputs")
        ),
        ["blocked missing-provider cloud"]
    );
    assert!(faults("", terraform("db", &[SAFE, edge])).is_empty());
    assert!(faults(WRITES, terraform("db", &[SAFE])).is_empty());
    let by_others = object("v1", "Secret", "flux-system/outputs", "");
    assert!(faults(WRITES, by_others + &terraform("db", &[SAFE, edge, READS])).is_empty());
}

#[test]
fn readers_see_the_keys_as_they_are_renamed() {
    let faults = |outputs: &str, key: &str| {
        let writes = format!("writeOutputsToSecret: {{name: outputs, outputs: [{outputs}]}}");
        let reads = format!("varsFrom: [{{kind: Secret, name: outputs, varsKeys: ['{key}']}}]");
        let reader = terraform("db", &[SAFE, &reads, "dependsOn: [{name: network}]"]);
        cloud(&[terraform("network", &[SAFE, &writes]), reader])
            .check(&[])
            .faults()
            .concat()
    };
    assert_eq!(faults("", "id:network"), "");
    assert_eq!(faults("'id:vpc'", "vpc"), "");
    assert_eq!(faults("", "vpc"), "silent dropped-resource db");
    assert_eq!(faults("'id:vpc'", "id"), "silent dropped-resource db");
    assert_eq!(faults("vpc", "vpc"), "blocked missing-provider network");
}

#[test]
fn a_pod_or_release_fails_on_a_key_that_is_never_written() {
    let blocked = |reader: String| {
        let repo = cloud(&[terraform("network", &[SAFE, WRITES]), reader]);
        repo.chart("toys", &[])
            .check(&[])
            .find("blocked missing-provider")
            .len()
    };
    let pod = |selector: &str| {
        let spec = format!(
            "containers: [{{env: [{{name: A, valueFrom: {{secretKeyRef: {{name: outputs, {selector}}}}}}}]}}]"
        );
        object("v1", "Pod", "flux-system/web", &spec)
    };
    assert_eq!(blocked(pod("key: id")), 0);
    assert_eq!(blocked(pod("key: vpc")), 1);
    assert_eq!(blocked(pod("key: vpc, optional: true")), 0);
    let values = |more: &str| {
        release(
            "toys",
            &format!("valuesFrom: [{{kind: Secret, name: outputs, {more}}}]"),
        )
    };
    assert_eq!(blocked(values("valuesKey: id, targetPath: id")), 0);
    assert_eq!(blocked(values("")), 1);
}
