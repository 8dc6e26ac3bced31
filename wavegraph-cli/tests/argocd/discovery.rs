//! Finding the roots without a config.

use wavegraph_testkit::Repo;

use crate::fixtures::*;

#[test]
fn environments_that_define_the_same_applications_are_separate_clusters() {
    let root =
        |environment: &str| app("root").replace("path: root", &format!("path: {environment}"));
    let repo = Repo::new([
        ("start/prod.yaml", root("prod")),
        ("start/test.yaml", root("trial")),
        ("prod/all.yaml", app("user")),
        ("trial/all.yaml", app("user") + &app("maker")),
        ("user/all.yaml", kite("red")),
        ("maker/all.yaml", crd()),
    ]);
    let report = repo.check(&[]);
    assert_eq!(report.phases(), ["maker", "root", "root", "user", "user"]);
    assert_eq!(report.faults(), ["race crd-order user"]);
    assert_eq!(report.prerequisites(), ["toys.example/Kite"]);
}

#[test]
fn applications_that_stand_alone_share_a_cluster() {
    let repo = Repo::new([
        ("a.yaml", app("user")),
        ("b.yaml", app("maker")),
        ("user/a.yaml", kite("red")),
        ("maker/a.yaml", crd()),
    ]);
    assert_eq!(repo.check(&[]).faults(), ["race crd-order user"]);
    assert_eq!(repo.check(&["--root", "b.yaml"]).phases(), ["maker"]);
}

#[test]
fn switched_off_and_illustrative_applications_are_no_roots() {
    let repo = platform(&[
        ("root/on", &[app("user")]),
        ("root/off", &[app("gone")]),
        ("docs", &[app("sample")]),
        ("user", &[]),
    ]);
    repo.write("root/kustomization.yaml", "resources: [on/all.yaml]");
    assert_eq!(repo.check(&[]).clean().phases(), ["root", "user"]);
}

#[test]
fn a_root_chart_that_lacks_its_values_makes_blind_spots_and_no_faults() {
    let repo = Repo::new([
        (
            "start/Chart.yaml",
            "{apiVersion: v2, name: start, version: 1.0.0}".into(),
        ),
        (
            "start/templates/all.yaml",
            app("user") + &app("site").replace("path: site", "path: 'sites/{{ .Values.site }}/x'"),
        ),
        ("user/all.yaml", config_map("plain")),
        ("sites/east/x/all.yaml", config_map("plain")),
    ]);
    repo.check(&[]).blind_in(&["start"]).clean();
    repo.write("start/values.yaml", "site:")
        .check(&[])
        .blind_in(&["site"])
        .clean();
    repo.write(
        "wavegraph.yaml",
        "{version: 1, roots: [{path: start, values: {site: east}}]}",
    );
    assert!(repo.check(&[]).clean().blind_spots().is_empty());
    repo.replace("wavegraph.yaml", "east", "west")
        .check(&[])
        .has("blocked missing-provider site");
}

#[test]
fn every_spelling_of_the_remote_is_this_repository() {
    for url in [
        "git@git.example:team/infra.git",
        "ssh://git@git.example/team/infra",
        "https://git.example/Team/infra.git/",
    ] {
        let repo = user_and_maker(1, 2, health_check(SOUND));
        repo.write("bootstrap.yaml", app("root").replace(URL, url));
        assert_eq!(
            repo.check(&[]).faults(),
            ["blocked crd-order user"],
            "{url}"
        );
    }
}

#[test]
fn what_is_switched_off_or_a_demo_is_no_root() {
    for (file, index) in [
        ("apps/off", "resources: [kept]"),
        ("apps/off", "# resources: [off]"),
        ("demo/off", ""),
    ] {
        let repo = platform(&[
            ("root", &[]),
            ("apps/kept", &[app("kept")]),
            (file, &[app("off")]),
        ]);
        repo.write("apps/kustomization.yaml", index);
        for directory in ["apps/kept", file] {
            repo.write(
                format!("{directory}/kustomization.yaml"),
                "resources: [all.yaml]",
            );
        }
        assert!(
            !repo.check(&[]).phases().contains(&"off".into()),
            "{file} {index}"
        );
    }
}

#[test]
fn a_directory_that_a_generator_excludes_may_be_a_root() {
    let directories = "[{path: 'apps/*'}, {path: apps/other, exclude: true}]";
    let spec =
        format!("spec:\n  generators: [{{git: {{repoURL: '{URL}', directories: {directories}}}}}]");
    let set = object("argoproj.io/v1alpha1", "ApplicationSet", "all", &spec);
    let repo = Repo::new([("set.yaml", set), ("apps/other/all.yaml", app("alone"))]);
    assert!(repo.check(&[]).phases().contains(&"alone".into()));
}

#[test]
fn a_path_that_an_overlay_patches_in_is_no_root() {
    let patch = "[{target: {kind: Application}, patch: '- {op: replace, path: /spec/source/path, value: live}'}]";
    let repo = Repo::new([
        ("base/kustomization.yaml", "resources: [all.yaml]".into()),
        ("base/all.yaml", app("root")),
        (
            "start/kustomization.yaml",
            format!("resources: [../base]\npatches: {patch}"),
        ),
        ("live/all.yaml", app("middle")),
        ("middle/all.yaml", app("leaf")),
        ("leaf/all.yaml", config_map("a")),
    ]);
    assert_eq!(repo.check(&[]).clean().phases().len(), 4);
}

#[test]
fn overlays_of_one_root_that_differ_in_their_path_are_environments() {
    let repo = Repo::new([
        ("base/kustomization.yaml", "resources: [all.yaml]".into()),
        ("base/all.yaml", app("root")),
    ]);
    for (name, content) in [("live", app("leaf")), ("spare", config_map("a"))] {
        let patch = format!(
            "[{{target: {{kind: Application}}, patch: '- {{op: replace, path: /spec/source/path, value: {name}}}'}}]"
        );
        repo.write(
            format!("start/{name}/kustomization.yaml"),
            format!("resources: [../../base]\npatches: {patch}"),
        );
        repo.write(format!("{name}/all.yaml"), content);
    }
    assert_eq!(
        repo.check(&[])
            .phases()
            .iter()
            .filter(|name| *name == "root")
            .count(),
        2
    );
}
