//! Order between Applications.

use wavegraph_testkit::Repo;

use crate::fixtures::*;

#[test]
fn waves_order_children_only_with_the_health_check() {
    let faults = |user, maker, settings| user_and_maker(user, maker, settings).check(&[]).faults();
    assert!(faults(2, 1, health_check(SOUND)).is_empty());
    assert_eq!(faults(1, 1, health_check(SOUND)), ["race crd-order user"]);
    assert_eq!(
        faults(1, 2, health_check(SOUND)),
        ["blocked crd-order user"]
    );
    assert_eq!(faults(1, 2, String::new()), ["race crd-order user"]);
    user_and_maker(2, 1, String::new())
        .check(&[])
        .has("race user")
        .has("inert-order root");
}

#[test]
fn the_older_key_gates_too() {
    let older = settings(
        "resource.customizations",
        &format!("argoproj.io/Application:\n  health.lua: {SOUND}"),
    );
    user_and_maker(1, 2, older)
        .check(&[])
        .has("blocked crd-order user");
}

#[test]
fn health_alone_opens_the_gate_between_a_childs_waves_from_3_4() {
    let repo = user_and_maker(2, 1, health_check(HEALTH_ONLY));
    repo.check(&[]).clean();

    repo.write("maker/all.yaml", config_map("first") + &in_wave(crd(), 1));
    assert_eq!(repo.check(&[]).faults(), ["race crd-order user"]);

    repo.write("wavegraph.yaml", "{version: 1, versions: {argocd: '3.3'}}");
    repo.check(&[]).clean();
}

#[test]
fn the_retry_limit_decides_between_race_and_heals() {
    for (retry, outcome) in [
        ("{limit: -1}", "heals"),
        ("{limit: 50}", "race"),
        ("{backoff: {duration: 5s}}", "race"),
    ] {
        let repo = user_and_maker(0, 0, String::new());
        repo.write(
            "root/all.yaml",
            app("maker")
                + &app("user")
                    .replace("automated: {}", &format!("automated: {{}}, retry: {retry}")),
        );
        assert_eq!(
            repo.check(&[]).faults(),
            [format!("{outcome} crd-order user")],
            "{retry}"
        );
    }
}

#[test]
fn a_deployment_with_waves_behind_it_runs_out_of_time() {
    let pod = with(
        workload("Deployment", "web", &reading("tuning")),
        "namespace: default",
    );
    let repo = platform(&[
        ("root", &[app("user"), app("maker")]),
        ("user", &[pod]),
        ("maker", &[with(config_map("tuning"), "namespace: default")]),
    ]);
    assert_eq!(repo.check(&[]).faults(), ["heals object-order user"]);
    repo.write("user/later.yaml", in_wave(config_map("later"), 1));
    assert_eq!(repo.check(&[]).faults(), ["race object-order user"]);
}

#[test]
fn each_destination_is_judged_on_its_own() {
    let repo = user_and_maker(1, 2, health_check(SOUND));
    repo.replace(
        "root/all.yaml",
        "name: in-cluster, namespace: maker",
        "name: edge, namespace: maker",
    );
    assert_eq!(
        repo.check(&[]).clean().prerequisites(),
        ["Cluster/edge", "toys.example/Kite"]
    );
}

#[test]
fn a_destination_waits_for_the_secret_that_registers_it() {
    let secret = object(
        "v1",
        "Secret",
        "edge",
        "  labels: {argocd.argoproj.io/secret-type: cluster}\nstringData: {name: edge, server: 'https://edge.example'}",
    );
    let user = app("user").replace("name: in-cluster", "server: 'https://edge.example/'");
    let repo = platform(&[
        ("root", &[user, in_wave(secret, 1), health_check(SOUND)]),
        ("user", &[]),
    ]);
    let report = repo.check(&[]);
    report.has("blocked object-order user Secret/root/edge");
    assert_eq!(report.phase("user")["cluster"], "edge");
}

#[test]
fn an_application_that_holds_itself_does_not_wait_for_itself() {
    let repo = Repo::new([(
        "root/all.yaml",
        app("root") + &health_check(SOUND) + &in_wave(config_map("later"), 1),
    )]);
    assert_eq!(repo.check(&[]).clean().phases(), ["root"]);
}

#[test]
fn a_manual_application_is_judged_as_if_someone_synced_it() {
    let repo = user_and_maker(2, 1, health_check(SOUND));
    repo.write(
        "bootstrap.yaml",
        app("root").replace("automated: {}", "automated: {enabled: false}"),
    );
    assert_eq!(repo.check(&[]).faults(), ["manual manual-step root"]);
}

#[test]
fn the_example_shows_its_loop_with_lines() {
    let repo = Repo::copy_of("examples/platform");
    assert_eq!(repo.check(&[]).faults(), ["blocked crd-order cert-manager"]);
    repo.wavegraph(&["check"])
        .exits(1)
        .says("--> apps/cert-manager.yaml:21:22")
        .says("root waits in wave 3 for cert-manager to be healthy (apps/cert-manager.yaml:8)")
        .says("cause 1: holds up 4 phases");
}

#[test]
fn crds_that_come_with_the_cluster_are_there_from_the_start() {
    let repo = Repo::copy_of("examples/platform");
    let url = "https://raw.githubusercontent.com/prometheus-operator/prometheus-operator/v0.93.0/stripped-down-crds.yaml";
    repo.write(
        "talos/patch.yaml",
        format!("cluster:\n  extraManifests:\n    # - {url}\n"),
    );
    repo.check(&[]).has("blocked cert-manager");
    repo.replace("talos/patch.yaml", "# -", "-")
        .check(&[])
        .clean();
}

#[test]
fn crds_that_a_readme_applies_on_the_way_to_the_root_are_there() {
    let repo = Repo::copy_of("examples/platform");
    let url = "https://raw.githubusercontent.com/prometheus-operator/prometheus-operator/v0.93.0/stripped-down-crds.yaml";
    let page = format!("```sh\nkubectl apply -f {url}\nkubectl apply -f root.yaml\n```\n");
    repo.write("vendor/README.md", &page);
    repo.write("vendor/Chart.yaml", "name: vendor\n");
    repo.write("README.md", format!("See {url}\n"));
    repo.check(&[]).has("blocked cert-manager");

    repo.write("README.md", page).check(&[]).clean();
    repo.wavegraph(&["check", "-v"])
        .says("README.md applies it first");
}

#[test]
fn only_what_a_readme_applies_before_the_root_counts() {
    let repo = user_and_maker(0, 0, String::new());
    repo.write("maker/kustomization.yaml", "resources: [all.yaml]\n");
    let (maker, root) = (
        "kustomize build maker | kubectl apply -f -\n",
        "kubectl apply -f bootstrap.yaml\n",
    );
    let check = |commands: String| {
        repo.write("README.md", format!("```sh\n{commands}```\n"))
            .check(&[])
    };
    for example in [
        maker.to_owned(),
        format!("{root}{maker}"),
        format!("# {maker}{root}"),
        format!("kubectl create namespace maker\n{root}"),
    ] {
        check(example).has("race crd-order user");
    }
    check(format!("{maker}{root}")).clean();
}

#[test]
fn a_kustomization_applied_by_hand_provides_only_what_it_lists() {
    let repo = user_and_maker(0, 0, String::new());
    repo.write("kustomization.yaml", "resources: [settings.yaml]\n")
        .write("settings.yaml", config_map("a"));
    repo.write(
        "setup.sh",
        "kubectl apply -k .\nkubectl apply -f bootstrap.yaml\n",
    );
    repo.check(&[]).has("race crd-order user");
}

fn user_of_namespace(user_wave: i32, namespace_wave: i32) -> Repo {
    let user = app("user").replace("CreateNamespace=true", "");
    let namespace = in_wave(object("v1", "Namespace", "user", ""), namespace_wave);
    platform(&[
        ("root", &[in_wave(user, user_wave), namespace]),
        ("user", &[config_map("settings")]),
    ])
}

#[test]
fn what_a_parent_applies_with_a_child_is_there_for_the_child() {
    user_of_namespace(1, 1).check(&[]).clean();
    user_of_namespace(1, 1).check(&["--root", "root"]).clean();
    user_of_namespace(1, 2)
        .check(&[])
        .has("race namespace-order user");
}

#[test]
fn a_sync_by_hand_is_made_in_the_order_of_the_plan() {
    let repo = user_and_maker(0, 0, String::new());
    repo.check(&[]).has("race crd-order user");
    repo.replace("root/all.yaml", "automated: {}, ", "");
    repo.check(&[]).has("manual user").lacks("crd-order");
    repo.report("plan", &[]).in_order(&["maker", "user"]);
}

#[test]
fn a_sync_by_hand_cannot_mend_a_cycle() {
    let repo = user_and_maker(1, 2, health_check(SOUND));
    repo.replace("root/all.yaml", "automated: {}, ", "")
        .check(&[])
        .has("blocked crd-order user");
}

#[test]
fn a_root_chart_that_only_passes_outside_values_on_is_a_blind_spot() {
    let application = app("user").replace(
        "path: user}",
        "path: user, helm: {valuesObject: {{ toJson .Values }} } }",
    );
    let repo = Repo::new([
        ("start/Chart.yaml", "name: start\nversion: 1.0.0\n".into()),
        ("start/templates/user.yaml", application),
        ("user/Chart.yaml", "name: user\nversion: 1.0.0\n".into()),
        (
            "user/templates/all.yaml",
            config_map("{{ .Values.cluster.name }}"),
        ),
        ("other.yaml", app("other")),
        ("other/all.yaml", config_map("settings")),
    ]);
    repo.check(&[]).blind_in(&["start"]).clean();
    repo.wavegraph(&["check", "-v"])
        .says("all its values come from outside");
}

#[test]
fn an_application_without_a_name_is_refused() {
    let repo = platform(&[("root", &[app("user").replacen("name: user", "name:", 1)])]);
    repo.wavegraph(&["check"])
        .exits(1)
        .says("this Application has no name");
}

#[test]
fn a_loop_is_not_blamed_on_a_phase_that_only_shares_its_namespace() {
    let other = |manifest: String| manifest.replace("Kite", "Yoyo").replace("kites", "yoyos");
    let bystander = app("a").replace("namespace: a}", "namespace: b}");
    let repo = platform(&[
        ("root", &[bystander, app("b"), app("c")]),
        ("a", &[kite("red")]),
        (
            "b",
            &[
                crd(),
                other(kite("blue")),
                annotated(config_map("early"), "hook", "PreSync"),
            ],
        ),
        ("c", &[other(crd()), kite("green")]),
    ]);
    repo.check(&[]).lacks("blocked a").only("blocked crd-order");
}
