//! What is taken for an entry point, and what the report says of the rest.

use wavegraph_testkit::Repo;

use crate::fixtures::*;

fn skipped(repo: &Repo) -> Vec<String> {
    column(repo, &[], "skipped", "path")
}

#[test]
fn a_sibling_of_a_cluster_is_one_too_but_a_base_or_a_stray_is_not() {
    let repo = Repo::empty();
    deadlocked_cluster(&repo, "north");
    for path in ["clusters/south", "clusters/base", "drafts"] {
        repo.write(
            format!("{path}/new.yaml"),
            kustomization("new", "spaces", ""),
        );
    }
    assert_eq!(verdicts(&repo, &[]), ["north blocked", "south comes-up"]);
    assert_eq!(skipped(&repo), ["clusters/base", "drafts"]);
    repo.wavegraph(&["check"])
        .says("skipped: drafts: nothing applies it");
}

#[test]
fn a_sync_file_in_a_base_starts_the_clusters_that_include_it() {
    let repo = Repo::empty();
    repo.write("clusters/shared/flux-system/gotk-sync.yaml", sync("''"))
        .write(
            "clusters/shared/flux-system/kustomization.yaml",
            "resources: [gotk-sync.yaml]",
        );
    for name in ["east", "west"] {
        let patch =
            format!(r#"[{{"op": "add", "path": "/spec/path", "value": "clusters/{name}"}}]"#);
        repo.write(
            format!("clusters/{name}/kustomization.yaml"),
            format!("resources: [../shared/flux-system]\npatches: [{{target: {{kind: Kustomization}}, patch: '{patch}'}}]"),
        );
    }
    assert_eq!(verdicts(&repo, &[]), ["east comes-up", "west comes-up"]);
}

#[test]
fn a_child_with_the_usual_name_is_no_root() {
    let repo = Repo::new([
        ("start/all.yaml", kustomization("platform", "units", "")),
        ("units/all.yaml", kustomization("flux-system", "extras", "")),
        ("extras/all.yaml", config_map("default")),
    ]);
    assert_eq!(verdicts(&repo, &[]), ["start comes-up"]);
}

#[test]
fn a_sync_file_whose_path_is_gone_is_a_leftover_unless_it_is_the_only_one() {
    let repo = Repo::new([("clusters/old/flux-system/gotk-sync.yaml", sync("old"))]);
    repo.check(&[]).has("blocked missing-provider");
    repo.write(
        "clusters/new/flux-system/gotk-sync.yaml",
        sync("clusters/new"),
    );
    assert_eq!(verdicts(&repo, &[]), ["new comes-up"]);
    assert_eq!(skipped(&repo), ["clusters/old"]);
}

#[test]
fn a_retired_application_takes_its_children_with_it_unless_a_command_applies_it() {
    let repo = Repo::new([
        ("install/kustomization.yaml", "resources: [apps]".to_owned()),
        (
            "install/apps/kustomization.yaml",
            "resources: [shop.yaml]".to_owned(),
        ),
        ("install/apps/shop.yaml", application("shop", "shop", 0)),
        ("install/apps/old.yaml", application("old", "group", 0)),
        ("group/alerts.yaml", application("alerts", "gone", 0)),
        ("shop/all.yaml", config_map("default")),
    ]);
    repo.check(&[]).clean();
    assert_eq!(
        skipped(&repo),
        ["group/alerts.yaml", "install/apps/old.yaml"]
    );
    repo.write("up.sh", "kubectl apply -f install/apps/old.yaml\n")
        .check(&[])
        .has("blocked missing-provider alerts");
}

#[test]
fn an_argo_cd_that_manages_itself_under_another_name_has_one_cluster() {
    let by_name =
        |text: String| text.replace("server: 'https://kubernetes.default.svc'", "name: hub");
    let repo = Repo::new([
        (
            "install/kustomization.yaml",
            "resources: [apps.yaml]".to_owned(),
        ),
        ("install/apps.yaml", by_name(application("apps", "apps", 0))),
        (
            "apps/argocd.yaml",
            by_name(application("argocd", "install", 0)),
        ),
    ]);
    assert_eq!(repo.check(&[]).clean().phases(), ["apps", "argocd"]);
    repo.wavegraph(&["check", "-v"])
        .says("the cluster hub is taken to be Argo CD's own");
}

#[test]
fn an_uncalled_module_is_no_state_unless_it_shows_a_sign_or_is_alone() {
    let code = "resource \"aws_vpc\" \"main\" {}\n";
    let repo = Repo::new([("modules/network/main.tf", code)]);
    assert_eq!(repo.check(&[]).phases(), ["modules/network"]);
    assert_eq!(
        repo.write("live/main.tf", code).check(&[]).phases(),
        ["live"]
    );
    assert_eq!(skipped(&repo), ["modules/network"]);
    repo.write("modules/network/provider.tf", "provider \"aws\" {}\n");
    assert_eq!(repo.check(&[]).phases(), ["live", "modules/network"]);
}

#[test]
fn a_report_says_under_its_verdict_that_most_manifests_were_not_reached() {
    let repo = Repo::new([
        ("root.yaml", application("shop", "shop", 0)),
        ("shop/all.yaml", config_map("default")),
    ]);
    for number in 0..6 {
        repo.write(format!("platform/{number}.yaml"), namespace("orchard"));
    }
    let text = repo.wavegraph(&["check"]).success().stdout;
    let start = "warning: no root leads to 6 of the 8 manifest files (6 in platform)";
    assert!(text.lines().nth(2).unwrap().starts_with(start), "{text}");
    assert!(text.contains("Next: `wavegraph init`"), "{text}");
    assert_eq!(verdicts(&repo, &[]), ["default likely"]);
    for format in ["markdown", "github"] {
        repo.wavegraph(&["check", "--format", format])
            .says("no root leads to 6");
    }
    repo.wavegraph(&["check", "--root", "root.yaml"])
        .never_says("warning");
}

#[test]
fn jsonnet_and_tanka_are_told_to_pipe_their_output_in() {
    let repo = Repo::new([("platform.jsonnet", "{}")]);
    repo.wavegraph(&["check"])
        .exits(2)
        .says("jsonnet -y platform.jsonnet | wavegraph check -");
    repo.write("environments/live/main.jsonnet", "{}")
        .wavegraph(&["check"])
        .says("tk show --dangerous-allow-redirect environments/live | wavegraph check -");
}
