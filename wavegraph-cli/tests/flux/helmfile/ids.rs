//! A release's context, namespace and name, in `needs` and in clusters.

use wavegraph_testkit::Repo;

use super::alone;
use crate::fixture::*;

const UNDEFINED: &str = "blocked missing-provider shelf";

fn pair(top: &str, toys: &str, shelf: &str) -> Repo {
    let file = format!(
        "{top}\nreleases:\n- {{name: toys, chart: charts/toys, {toys}}}\n- {{name: shelf, chart: charts/shelf, {shelf}}}\n"
    );
    alone("helmfile.yaml", &file)
}

#[test]
fn a_need_must_match_context_namespace_and_name() {
    for (top, toys, shelf, expected) in [
        ("", "namespace: a", "namespace: a, needs: [toys]", ""),
        ("", "namespace: a", "namespace: b, needs: [toys]", UNDEFINED),
        ("", "", "needs: [default/toys]", UNDEFINED),
        ("", "", "namespace: b, needs: [/toys]", ""),
        (
            "namespace: c",
            "namespace: a",
            "namespace: b, needs: [toys]",
            "",
        ),
        (
            "helmDefaults: {kubeContext: 'arn:cluster/x'}",
            "namespace: a",
            "needs: ['arn:cluster/x/a/toys']",
            "",
        ),
        (
            "environments: {default: {kubeContext: x}}",
            "namespace: a",
            "needs: [x/a/toys]",
            UNDEFINED,
        ),
        (
            "",
            "namespace: a, kubeContext: x",
            "kubeContext: y, needs: [a/toys]",
            UNDEFINED,
        ),
        (
            "",
            "namespace: '{{ env \"SPACE\" }}'",
            "needs: [a/toys]",
            "",
        ),
        ("", "namespace: a, installed: false", "needs: [a/toys]", ""),
        (
            "",
            "namespace: a, installed: false",
            "needs: [b/toys]",
            UNDEFINED,
        ),
        ("", "condition: 'false', needs: [games]", "", UNDEFINED),
    ] {
        let faults = pair(top, toys, shelf).check(&[]).faults();
        assert_eq!(faults.concat(), expected, "{top} {toys} {shelf}");
    }
}

#[test]
fn the_help_spells_the_need_unless_a_flag_sets_the_namespace() {
    let repo = pair("", "namespace: a", "namespace: b, needs: [toys]");
    repo.wavegraph(&["check"]).says("write it as `a/toys`");
    repo.write("up.sh", "helmfile -n c sync");
    assert!(repo.check(&[]).faults().is_empty());
}

#[test]
fn order_passes_through_a_release_that_is_switched_off() {
    let repo = pair("", "", "needs: [games]");
    let off = "- {name: games, chart: charts/toys, installed: false, needs: [toys]}\n";
    repo.write("helmfile.yaml", repo.read("helmfile.yaml") + off);
    assert!(repo.check(&[]).faults().is_empty());
}

#[test]
fn a_need_cannot_name_a_release_of_another_file() {
    let repo = alone(
        "helmfile.yaml",
        "helmfiles: [first.yaml]\nreleases: [{name: shelf, chart: charts/shelf, needs: [toys]}]",
    );
    repo.write("first.yaml", "releases: [{name: toys, chart: charts/toys}]");
    assert_eq!(repo.check(&[]).faults(), [UNDEFINED]);
    repo.replace("helmfile.yaml", "helmfiles:", "bases:")
        .replace("first.yaml", "charts/toys", "./charts/toys");
    assert!(repo.check(&[]).faults().is_empty());
}

#[test]
fn each_context_is_a_cluster() {
    let same = pair("helmDefaults: {kubeContext: east}", "", "");
    assert_eq!(same.check(&[]).faults(), ["race crd-order shelf"]);
    let apart = pair("", "kubeContext: east", "kubeContext: west");
    let report = apart.check(&[]);
    assert!(report.faults().is_empty());
    assert_eq!(report.prerequisites(), ["toys.example/Widget"]);
    let page = apart
        .wavegraph(&["runbook"])
        .says("the contexts `east` and `west`");
    assert_eq!(page.stdout.matches("helmfile --file").count(), 1);
}

#[test]
fn a_teardown_never_selects_a_namesake() {
    let repo = pair("", "kubeContext: east", "kubeContext: west");
    repo.wavegraph(&["runbook", "--teardown"])
        .says("--selector=name=toys destroy")
        .never_says("KUBECONFIG_IN_CLUSTER");
    repo.replace("helmfile.yaml", "name: shelf", "name: toys");
    repo.wavegraph(&["runbook", "--teardown"])
        .says("--kube-context=west -- toys")
        .never_says("--selector");
}

#[test]
fn flux_starts_in_the_context_that_installs_it() {
    let repo = cluster(&[kustomization("all", "")]);
    repo.app("all", &[widget("a")])
        .chart("toys", &[widget_crd()]);
    for (context, prerequisites) in [("west", 0), ("east", 1)] {
        let file = format!(
            "releases:\n- {{name: toys, chart: ../charts/toys, kubeContext: {context}}}\n\
             - {{name: flux, chart: 'oci://registry.example/flux-operator', kubeContext: west}}\n"
        );
        let report = repo.write("bootstrap/helmfile.yaml", file).check(&[]);
        assert_eq!(report.prerequisites().len(), prerequisites);
    }
}
