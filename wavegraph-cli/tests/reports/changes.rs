//! What `check --since` says of a pull request: removals, new doubts, the touched line and the order.

use wavegraph_testkit::{Output, Repo};

use crate::fixtures::{application, flux_app, late_crd};

/// A committed platform that comes up, whose root lists its files.
fn healthy() -> Repo {
    let repo = late_crd();
    repo.replace("apps/operator.yaml", "\"2\"", "\"0\"")
        .write(
            "docs/widget.yaml",
            repo.read("web/widget.yaml").replace("front", "back"),
        )
        .write(
            "apps/kustomization.yaml",
            "resources:\n  - health.yaml\n  - operator.yaml\n  - web.yaml\n  - docs.yaml\n",
        )
        .commit("Start");
    repo
}

fn without_operator(repo: &Repo) -> &Repo {
    repo.remove("apps/operator.yaml")
        .replace("apps/kustomization.yaml", "  - operator.yaml\n", "")
}

fn since(repo: &Repo, format: &str) -> Output {
    repo.wavegraph(&["check", "--since", "HEAD", "--format", format])
}

/// Each annotation up to its message.
fn annotations(repo: &Repo) -> Vec<String> {
    let output = since(repo, "github").stdout;
    let commands = output.lines().filter_map(|line| line.strip_prefix("::"));
    commands
        .map(|it| it.split("::").next().unwrap().to_owned())
        .collect()
}

#[test]
fn removing_a_provider_fails_with_one_annotation_where_it_was_listed() {
    let repo = healthy();
    without_operator(&repo);
    repo.wavegraph(&["check"]).success();
    since(&repo, "text")
        .exits(1)
        .says("(before this change: comes up)")
        .says("this change removes operator, which provided it")
        .never_says("new prerequisite");
    let faults = repo.check(&["--since", "HEAD"]).faults();
    assert_eq!(
        faults,
        [
            "blocked removed-provider docs",
            "blocked removed-provider web"
        ]
    );
    assert_eq!(
        annotations(&repo),
        ["error file=apps/kustomization.yaml,line=3,col=1,title=blocked[removed-provider]"]
    );
}

#[test]
fn a_provider_that_stays_but_no_longer_provides_is_told_apart() {
    let repo = healthy();
    repo.remove("operator/crd.yaml").write(
        "operator/empty.yaml",
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: empty}}",
    );
    since(&repo, "text")
        .exits(1)
        .says("this change keeps operator from providing it");
    assert!(annotations(&repo)[0].starts_with("error file=operator/crd.yaml,"));
}

#[test]
fn one_removed_file_that_several_phases_applied_is_one_cause() {
    let repo = healthy();
    repo.write(
        "common/claim.yaml",
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: common}}",
    )
    .write("common/kustomization.yaml", "resources: [claim.yaml]");
    for name in ["web", "docs"] {
        let pod = format!(
            "{{apiVersion: v1, kind: Pod, metadata: {{name: {name}}}, spec: {{containers: \
             [{{name: main, image: main, envFrom: [{{configMapRef: {{name: common}}}}]}}]}}}}"
        );
        let listing = format!("{{namespace: {name}, resources: [pod.yaml, ../common]}}");
        repo.write(format!("{name}/pod.yaml"), pod)
            .write(format!("{name}/kustomization.yaml"), listing);
    }
    repo.commit("Share a ConfigMap");
    repo.remove("common/claim.yaml")
        .write("common/kustomization.yaml", "resources: []");
    assert_eq!(
        repo.check(&["--since", "HEAD"])
            .find("removed-provider")
            .len(),
        2
    );
    assert_eq!(
        annotations(&repo),
        ["error file=common/kustomization.yaml,line=1,col=1,title=blocked[removed-provider]"]
    );
}

#[test]
fn a_provider_may_move_or_go_with_its_users() {
    let repo = healthy();
    let crd = repo.read("operator/crd.yaml");
    without_operator(&repo).write("web/crd.yaml", crd);
    since(&repo, "text").success();
    repo.remove("web/crd.yaml")
        .remove("web/widget.yaml")
        .remove("docs/widget.yaml");
    since(&repo, "text").success();
}

#[test]
fn the_config_can_say_that_it_now_comes_from_outside() {
    let repo = healthy();
    without_operator(&repo).write("wavegraph.yaml", "{version: 1, present: [example.com/*]}");
    since(&repo, "text").success();
    repo.write(
        "wavegraph.yaml",
        "{version: 1, ignore: [{rule: removed-provider, reason: planned}]}",
    );
    since(&repo, "text").success();
    repo.check(&[]).lacks("unused-suppression");
}

#[test]
fn a_provider_that_goes_out_of_sight_is_a_new_blind_spot_and_no_fault() {
    let repo = healthy();
    let remote = "repoURL: \"https://charts.example\", chart: gadgets, targetRevision: 1.0.0";
    repo.replace(
        "apps/operator.yaml",
        "repoURL: \"https://git.example/infra\", path: operator",
        remote,
    );
    since(&repo, "text")
        .success()
        .says("new blind spot: operator: the chart gadgets")
        .says("new prerequisite[unread]: example.com/Widget");
    since(&repo, "markdown").says("#### New blind spots");
    assert_eq!(
        since(&repo, "json").json()["since"]["new_blind_spots"][0]["phase"],
        "Application/argocd/operator"
    );
    assert!(annotations(&repo)[0].starts_with("notice file=apps/operator.yaml,"));

    repo.commit("Use the chart");
    repo.replace("apps/operator.yaml", "1.0.0", "1.1.0");
    since(&repo, "text")
        .success()
        .never_says("new blind spot")
        .never_says("new prerequisite");
    assert!(annotations(&repo).is_empty());
}

#[test]
fn a_new_suspect_prerequisite_is_a_warning() {
    let repo = healthy();
    let pod = "{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: \
               [{name: web, image: web, envFrom: [{secretRef: {name: logim}}]}]}}";
    repo.write("web/pod.yaml", pod);
    since(&repo, "text")
        .success()
        .says("new prerequisite[suspect]: Secret/default/logim");
    let only = annotations(&repo);
    assert_eq!(only.len(), 1);
    assert!(only[0].starts_with("warning file=web/pod.yaml,line=1,"));
}

#[test]
fn the_annotation_stands_on_the_wave_that_was_changed() {
    let repo = healthy();
    repo.replace("apps/operator.yaml", "\"0\"", "\"9\"")
        .replace("web/secret.yaml", "hunter2", "hunter3");
    let only = annotations(&repo);
    assert_eq!(only.len(), 1);
    assert!(
        only[0].starts_with("error file=apps/operator.yaml,line=7,"),
        "{only:?}"
    );
}

#[test]
fn deleting_a_flux_dependency_is_one_cause_too() {
    let repo = flux_app();
    repo.commit("Start");
    repo.remove("cluster/operator.yaml");
    since(&repo, "text").exits(1);
    assert_eq!(annotations(&repo).len(), 1);
}

#[test]
fn a_new_cause_has_the_number_that_fix_knows() {
    let repo = healthy();
    let config = "{version: 1, phases: [{name: a, after: [c]}, {name: b, after: [a]}, {name: c, after: [b]}, \
                  {name: d, after: [c]}, {name: e, after: [d]}]}";
    repo.write("wavegraph.yaml", config).commit("Add a loop");
    repo.replace("apps/operator.yaml", "\"0\"", "\"9\"");
    since(&repo, "text").says("Next: `wavegraph fix --only 2`");
    repo.wavegraph(&["fix", "--only", "2", "--write"]).success();
    since(&repo, "text")
        .success()
        .says("`wavegraph check` shows the older findings");
}

#[test]
fn the_summary_shows_how_the_order_changed() {
    let repo = healthy();
    since(&repo, "markdown").says("The order in which phases start has not changed.");
    repo.replace("apps/docs.yaml", "\"3\"", "\"1\"")
        .write("apps/extra.yaml", application("extra", 5, "platform"))
        .write(
            "extra/site.yaml",
            "{apiVersion: v1, kind: ConfigMap, metadata: {name: extra}}",
        )
        .replace(
            "apps/kustomization.yaml",
            "  - docs.yaml\n",
            "  - docs.yaml\n  - extra.yaml\n",
        );
    since(&repo, "markdown")
        .success()
        .says("| docs | round 4, wave 3 | round 3, wave 1 |")
        .says("| extra | absent | round 4 |")
        .never_says("| web ");
}
