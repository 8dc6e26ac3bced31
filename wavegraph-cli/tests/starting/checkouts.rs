//! One platform in several repositories, and keys of the config that do nothing.

use wavegraph_testkit::Repo;

use crate::fixtures::*;

const RELEASES: &str = r#"
resource "helm_release" "user" {
  name       = "user"
  repository = "https://charts.example/"
  chart      = "user"
}
resource "helm_release" "maker" {
  name       = "maker"
  repository = "https://charts.example"
  chart      = "maker"
  depends_on = [helm_release.user]
}
"#;

/// `infra` is checked, and `charts` lies beside it.
fn side_by_side(config: &str) -> Repo {
    let chart = |name| format!("{{apiVersion: v2, name: {name}, version: 1.0.0}}");
    Repo::new([
        ("infra/wavegraph.yaml", config),
        ("infra/services/main.tf", RELEASES),
        ("charts/charts/user/Chart.yaml", &chart("user")),
        ("charts/charts/user/templates/kite.yaml", KITE),
        ("charts/other/place/Chart.yaml", &chart("maker")),
        ("charts/other/place/crds/kite.yaml", KITE_CRD),
        ("charts/start/root.yaml", &application("shop", "gone", 0)),
    ])
}

const READ: [&str; 3] = ["infra", "--allow", "charts"];

#[test]
fn a_finding_in_a_mapped_chart_is_on_the_charts_own_line() {
    let repo = side_by_side("{version: 1, repos: {'https://charts.example': ../charts}}");
    let finding = repo.check(&READ).only("blocked crd-order user");
    let place = "../charts/charts/user/templates/kite.yaml:3";
    assert_eq!(finding.location(), place);
    repo.wavegraph(&[&["check"], &READ[..]].concat())
        .says(&format!("--> {place}"));
    // A code host can annotate only its own repository.
    repo.wavegraph(&[&["check", "--format", "github"], &READ[..]].concat())
        .says("file=services/main.tf");
}

#[test]
fn a_root_may_lie_in_a_mapped_repository_and_nowhere_else_outside() {
    let config = format!(
        "version: 1\nrepos: {{'{URL}': ../charts}}\nroots: [{{path: ../charts/start/root.yaml}}]\n"
    );
    let repo = side_by_side(&config);
    let finding = repo.check(&READ).only("blocked missing-provider shop");
    assert!(finding.location().starts_with("../charts/start/root.yaml:"));
    assert_eq!(verdicts(&repo, &READ), ["start blocked"]);
    repo.replace("infra/wavegraph.yaml", "../charts/start", "../elsewhere");
    check(&repo, &READ)
        .exits(2)
        .says("wavegraph.yaml:3: the root ../elsewhere/root.yaml lies outside");
}

#[test]
fn each_key_without_effect_gets_a_warning_on_its_line() {
    let repo = Repo::empty();
    deadlocked_cluster(&repo, "live");
    let config = "version: 1
roots:
  - path: clusters/live
    valueFiles: [values.yaml]
repos: {'https://git.example/other.git': spaces}
variables: {UNHEARD_OF: x}
clusters: [{name: edge}]
versions: {argocd: '3.4', flux: '2.8'}
present: [Namespace/orchard, Namespace/ochard]
pin: {shop: 1, shpo: 2}
environments:
  live:
    varFiles: [live.tfvars]
    workspace: live
";
    let output = repo
        .write("wavegraph.yaml", config)
        .wavegraph(&["check"])
        .success();
    let warnings = output
        .stdout
        .lines()
        .filter_map(|it| it.strip_prefix("warning: wavegraph.yaml:"));
    let keys: Vec<_> = warnings
        .map(|it| it.split(" has no effect").next().unwrap())
        .collect();
    let expected = [
        "4: `valueFiles`",
        "5: `https://git.example/other.git`",
        "6: `UNHEARD_OF`",
        "7: `clusters`",
        "8: `versions.argocd`",
        "9: `Namespace/ochard`",
        "10: `shpo`",
        "13: `live.tfvars`",
        "14: `workspace`",
    ];
    assert_eq!(keys, expected);
}

#[test]
fn every_command_spells_the_paths_of_another_checkout_as_the_config_does() {
    let repo = Repo::new([
        (
            "other/network/main.tf",
            "resource \"aws_vpc\" \"main\" {}".to_owned(),
        ),
        (
            "other/clusters/live/flux-system/gotk-sync.yaml",
            sync("clusters/live"),
        ),
        (
            "other/clusters/live/shop.yaml",
            kustomization("shop", "shop", ""),
        ),
        (
            "other/clusters/bare/shop.yaml",
            kustomization("shop", "shop", ""),
        ),
        (
            "other/argo/kustomization.yaml",
            "resources: [root.yaml]".to_owned(),
        ),
        ("other/argo/root.yaml", application("shop", "shop", 0)),
        (
            "other/releases/helmfile.yaml",
            "releases: [{name: shop, chart: ../chart}]".to_owned(),
        ),
        (
            "other/chart/Chart.yaml",
            "{apiVersion: v2, name: shop, version: 1.0.0}".to_owned(),
        ),
        ("other/shop/all.yaml", config_map("default")),
    ]);
    for root in [
        "network",
        "clusters/live",
        "clusters/bare",
        "argo",
        "argo/root.yaml",
        "releases/helmfile.yaml",
    ] {
        let config = format!(
            "{{version: 1, repos: {{'{URL}': ../other}}, roots: [{{path: ../other/{root}}}]}}"
        );
        repo.write("top/wavegraph.yaml", config);
        let reading = ["top", "--allow", "other"];
        repo.check(&reading).clean();
        repo.wavegraph(&[&["runbook"], &reading[..]].concat())
            .says(&format!("../other/{root}"));
        for command in [
            &["check", "-v"][..],
            &["plan"],
            &["init"],
            &["runbook"],
            &["runbook", "--teardown"],
        ] {
            repo.wavegraph(&[command, &reading].concat())
                .success()
                .never_says("%2F");
        }
    }
}

#[test]
fn a_value_that_reaches_a_chart_through_a_block_points_at_that_block() {
    let source =
        "path: shop\n    helm:\n      values: |\n        {{- toYaml .Values | nindent 8 }}";
    let template = application("shop", "shop", 0).replace(
        &format!("{{repoURL: '{URL}', path: shop}}"),
        &format!("\n    repoURL: {URL}\n    {source}"),
    );
    let chart = "{apiVersion: v2, name: any, version: 1.0.0}";
    let repo = Repo::new([
        ("start/Chart.yaml", chart),
        ("start/values.yaml", "aside: 1\nspace: orchard\n"),
        ("start/templates/shop.yaml", &template),
        ("shop/Chart.yaml", chart),
        (
            "shop/templates/all.yaml",
            &config_map("{{ .Values.space }}"),
        ),
    ]);
    let report = check(&repo, &[]).json();
    let place = &report["prerequisites"][0]["location"];
    assert_eq!(place["file"], "start/templates/shop.yaml");
    let line = template
        .lines()
        .nth(place["line"].as_u64().unwrap() as usize - 1);
    assert_eq!(line.unwrap().trim(), "values: |");
}
