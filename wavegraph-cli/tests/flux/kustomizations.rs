//! Stages, waiting, sources and variables.

use crate::fixture::*;

const AFTER_OPERATOR: &str = "dependsOn: [{name: operator}]";
const CHECKS_TOYS: &str = "healthChecks: [{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, name: toys, namespace: flux-system}]";

#[test]
fn an_edge_orders_a_release_only_if_its_target_waits() {
    let report = operator_and_widgets("", AFTER_OPERATOR).check(&[]);
    assert_eq!(report.faults(), ["heals crd-order widgets"]);
    report.has("inert-order widgets");
    for waiting in ["wait: true", CHECKS_TOYS] {
        assert!(
            operator_and_widgets(waiting, AFTER_OPERATOR)
                .check(&[])
                .findings()
                .is_empty(),
            "{waiting}"
        );
    }
}

#[test]
fn a_ready_expression_replaces_the_test_for_ready() {
    let report = operator_and_widgets(
        "wait: true",
        "dependsOn: [{name: operator, readyExpr: dep.metadata.generation > 0}]",
    )
    .check(&[]);
    assert_eq!(report.faults(), ["heals crd-order widgets"]);
}

#[test]
fn a_stage_applies_all_or_nothing() {
    let repo = cluster(&[kustomization("all", "")]);
    repo.app("all", &[widget("top"), widget_crd()]);
    assert!(repo.check(&[]).faults().is_empty());
    repo.app("all", &[widget("top"), release("toys", "")])
        .chart("toys", &[widget_crd()]);
    assert_eq!(repo.check(&[]).faults(), ["blocked crd-order all"]);
}

#[test]
fn a_child_cannot_depend_on_a_parent_that_waits() {
    for (parent, is_blocked) in [("wait: true", true), ("", false)] {
        let repo = cluster(&[kustomization("parent", parent)]);
        repo.app(
            "parent",
            &[kustomization("child", "dependsOn: [{name: parent}]")],
        )
        .app("child", &[namespace("a")]);
        assert_eq!(!repo.check(&[]).find("blocked").is_empty(), is_blocked);
    }
}

#[test]
fn a_target_is_missing_unless_something_unread_could_create_it() {
    let repo = cluster(&[kustomization("web", "dependsOn: [{name: db}]")]);
    repo.app("web", &[namespace("web")]);
    assert_eq!(repo.check(&[]).faults(), ["blocked missing-provider web"]);
    let foreign = kustomization("team", "sourceRef: {kind: GitRepository, name: team}");
    repo.write(
        "clusters/home/team.yaml",
        git_repository("team", "url: https://me:hunter2@git.example/team") + &foreign,
    );
    let report = repo.check(&[]);
    assert!(report.blind_in(&["team"]).faults().is_empty());
    repo.wavegraph(&["check", "--format", "json"])
        .never_says("hunter2");
}

#[test]
fn a_health_check_on_nothing_holds_its_dependants() {
    let repo = operator_and_widgets(&CHECKS_TOYS.replace("toys", "games"), AFTER_OPERATOR);
    repo.check(&[]).has("blocked missing-provider operator");
}

#[test]
fn a_missing_path_is_certain_only_on_the_branch_that_is_checked_out() {
    let repo = cluster(&[kustomization("web", "")]);
    assert_eq!(repo.check(&[]).faults(), ["blocked missing-provider web"]);
    let other = git_repository("next", "url: git@git.example:fleet\nref: {branch: next}");
    let report = cluster(&[
        other,
        kustomization("web", "sourceRef: {kind: GitRepository, name: next}"),
    ])
    .check(&[]);
    assert!(report.blind_in(&["web"]).faults().is_empty());
}

#[test]
fn variables_come_from_later_phases_too() {
    let reads =
        "postBuild: {substitute: {B: inline}, substituteFrom: [{kind: ConfigMap, name: settings}]}";
    let repo = cluster(&[kustomization("web", reads), kustomization("settings", "")]);
    repo.app(
        "settings",
        &[config_map("flux-system/settings", "A: shop\nB: beaten")],
    )
    .app("web", &[config_map("${A}-${B}-${C:=c}/x", "")]);
    let report = repo.check(&[]);
    assert_eq!(report.prerequisites(), ["Namespace/shop-inline-c"]);
    assert_eq!(report.faults(), ["heals object-order web"]);
}

#[test]
fn a_secrets_value_stays_unknown() {
    let secret =
        object("v1", "Secret", "flux-system/settings", "") + "stringData: {SITE: hunter2}\n";
    let repo = cluster(&[
        secret,
        kustomization(
            "web",
            "postBuild: {substituteFrom: [{kind: Secret, name: settings}]}",
        ),
    ]);
    repo.app("web", &[kustomization_of("site", "./sites/${SITE}", "")]);
    let report = repo.check(&[]);
    assert!(report.blind_in(&["site"]).faults().is_empty());
    repo.wavegraph(&["check", "--format", "json"])
        .never_says("hunter2");
}

#[test]
fn an_undefined_variable_fails_only_from_flux_2_9() {
    let repo = cluster(&[kustomization("web", "postBuild: {substitute: {A: a}}")]);
    repo.app("web", &[config_map("default/x", "host: www.${DOMAIN}")]);
    assert_eq!(
        repo.check(&[]).only("silent web").location(),
        "apps/web/all.yaml:8"
    );
    repo.write("wavegraph.yaml", "version: 1\nversions: {flux: '2.9'}\n");
    assert_eq!(repo.check(&[]).faults(), ["blocked render-failure web"]);
}

#[test]
fn its_own_settings_block_it_unless_a_script_applies_them() {
    let repo = cluster(&[kustomization(
        "web",
        "postBuild: {substituteFrom: [{kind: ConfigMap, name: settings}]}",
    )]);
    repo.write(
        "apps/web/settings.yaml",
        config_map("flux-system/settings", "A: a"),
    );
    assert_eq!(repo.check(&[]).faults(), ["blocked object-order web"]);
    let script =
        "kubectl apply -f apps/web/settings.yaml\nflux bootstrap git --path clusters/home\n";
    assert!(
        repo.write("scripts/up.sh", script)
            .check(&[])
            .faults()
            .is_empty()
    );
}

#[test]
fn a_bootstrap_directory_counts_once_something_applies_it() {
    let repo = cluster(&[kustomization("all", "")]);
    repo.app("all", &[widget("top"), release("toys", "")])
        .chart("toys", &[widget_crd()]);
    repo.write("bootstrap/crds.yaml", widget_crd());
    repo.check(&[]).has("blocked crd-order all");
    repo.write("up.sh", "kubectl apply -f bootstrap\nflux install\n");
    assert!(repo.check(&[]).faults().is_empty());
}

#[test]
fn unread_crds_may_come_before_their_chart() {
    let repo = cluster(&[
        kustomization("all", "dependsOn: [{name: early}]"),
        kustomization("early", ""),
    ]);
    repo.app("all", &[widget("top"), release("toys", "")])
        .chart("toys", &[widget_crd()]);
    for (url, is_blocked) in [("toys/crds.yaml", false), ("games/crds.yaml", true)] {
        repo.write(
            "apps/early/kustomization.yaml",
            format!("resources: [https://files.invalid/{url}]\n"),
        );
        assert_eq!(
            !repo.check(&[]).find("blocked").is_empty(),
            is_blocked,
            "{url}"
        );
    }
}

#[test]
fn ignored_files_are_not_in_the_source() {
    let repo = cluster(&[kustomization("web", "")]);
    repo.app("web", &[namespace("web")])
        .write("apps/web/notes.yaml", "owner: me\n");
    assert_eq!(repo.check(&[]).faults(), ["blocked render-failure web"]);
    assert!(
        repo.write(".sourceignore", "notes.yaml\n")
            .check(&[])
            .faults()
            .is_empty()
    );
    repo.write("apps/web/kustomization.yaml", "resources: [all.yaml]\n")
        .write(".sourceignore", "all.yaml\n");
    assert_eq!(repo.check(&[]).faults(), ["blocked render-failure web"]);
}

#[test]
fn a_generated_artifact_is_read_where_its_files_lie() {
    let copy = "sources: [{alias: git, kind: GitRepository, name: flux-system}]\nartifacts: [{name: parts, copy: [{from: '@git/apps/**', to: '@artifact/'}]}]";
    let generator = object(
        "source.extensions.fluxcd.io/v1beta1",
        "ArtifactGenerator",
        "flux-system/split",
        copy,
    );
    let repo = cluster(&[
        kustomization_of(
            "web",
            "./web",
            "sourceRef: {kind: ExternalArtifact, name: parts}",
        ),
        kustomization("split", "dependsOn: [{name: web}]"),
    ]);
    repo.app("split", &[generator]).app("web", &[widget("top")]);
    let report = repo.check(&[]);
    report.has("blocked object-order web");
    assert_eq!(report.prerequisites(), ["toys.example/Widget"]);
    repo.write("clusters/home/split.yaml", repo.read("apps/split/all.yaml"))
        .app("split", &[]);
    assert!(repo.check(&[]).faults().is_empty());
}

#[test]
fn a_resource_set_renders_each_input_after_what_it_depends_on() {
    let spec = "dependsOn: [{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, name: toys, namespace: flux-system, ready: true}]
inputs: [{team: Red Team}, {team: blue}]
resources:
  - {apiVersion: toys.example/v1, kind: Widget, metadata: {name: '<< inputs.team | slugify >>'}}
resourcesTemplate: |
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: a, namespace: << inputs.team | slugify >>}";
    let repo = cluster(&[
        release("toys", ""),
        object(
            "fluxcd.controlplane.io/v1",
            "ResourceSet",
            "flux-system/teams",
            spec,
        ),
    ]);
    let report = repo.chart("toys", &[widget_crd()]).check(&[]);
    assert!(report.faults().is_empty());
    assert_eq!(
        report.prerequisites(),
        [
            "Namespace/blue",
            "Namespace/red-team",
            "fluxcd.controlplane.io/ResourceSet"
        ]
    );
}

#[test]
fn the_top_kustomization_is_read_leniently_and_those_below_are_not() {
    let sloppy = "resources: [all.yaml]\nnote: hello\nimages: [{name: postgres, newTag: 16}]\n";
    let repo = cluster(&[kustomization("app", "")]);
    repo.app("app", &[config_map("flux-system/a", "")])
        .write("apps/app/kustomization.yaml", sloppy);
    repo.check(&[]).clean();
    repo.replace("clusters/home/sync.yaml", "./apps/app", "./apps")
        .check(&[])
        .has("blocked render-failure app");
}

#[test]
fn an_object_that_flux_is_told_to_skip_needs_nothing() {
    let faults = |mark: &str| {
        let marked = widget("a").replace(
            "metadata:\n",
            &format!("metadata:\n  labels: {{kustomize.toolkit.fluxcd.io/{mark}}}\n"),
        );
        let repo = cluster(&[kustomization("all", "")]);
        repo.app("all", &[release("toys", ""), marked])
            .chart("toys", &[widget_crd()])
            .check(&[])
            .faults()
    };
    assert_eq!(faults("ssa: Merge"), ["blocked crd-order all"]);
    assert!(faults("ssa: Ignore").is_empty() && faults("reconcile: disabled").is_empty());
}

#[test]
fn a_check_of_its_own_health_is_dropped() {
    let check = "healthChecks: [{kind: Kustomization, name: app, namespace: flux-system}]";
    let repo = cluster(&[
        kustomization("app", check),
        kustomization("next", "dependsOn: [{name: app}]"),
    ]);
    repo.app("app", &[namespace("a")])
        .app("next", &[namespace("b")])
        .check(&[])
        .clean();
}

#[test]
fn one_invalid_name_for_a_variable_fails_the_build() {
    let repo = cluster(&[kustomization(
        "app",
        "postBuild: {substitute: {my-name: a}}",
    )]);
    repo.app("app", &[namespace("a")])
        .wavegraph(&["check"])
        .exits(1)
        .says("`my-name` is no valid name");
}

#[test]
fn a_directory_copied_below_the_path_is_found() {
    let spec = "sources: [{alias: r, kind: GitRepository, name: flux-system}]\nartifacts: [{name: web, copy: [{from: '@r/apps/web/', to: '@artifact/apps/web/'}]}]";
    let generator = object(
        "source.extensions.fluxcd.io/v1beta1",
        "ArtifactGenerator",
        "flux-system/all",
        spec,
    );
    let repo = cluster(&[
        generator,
        kustomization("web", "sourceRef: {kind: ExternalArtifact, name: web}"),
    ]);
    assert!(
        repo.app("web", &[widget("a")])
            .check(&[])
            .prerequisites()
            .contains(&"toys.example/Widget".into())
    );
}
