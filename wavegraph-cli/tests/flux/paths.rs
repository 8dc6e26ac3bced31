//! Paths as Flux joins them, and what a source holds.

use wavegraph_testkit::Repo;

use crate::fixture::*;

const FLEET: &str = "url: https://git.example/fleet.git";
const FROM_SECOND: &str = "sourceRef: {kind: GitRepository, name: second}";

/// Whether `apps/web`, with its Widget, was built and nothing else is amiss.
fn builds_web(repo: &Repo) -> bool {
    let report = repo.app("web", &[widget("top")]).check(&[]);
    report.blind_spots().is_empty()
        && report.faults().is_empty()
        && report.prerequisites() == ["toys.example/Widget"]
}

#[test]
fn a_path_stays_inside_its_source() {
    for path in ["../apps/web", "/apps/web", "./x/../../apps//web/"] {
        assert!(
            builds_web(&cluster(&[kustomization_of("web", path, "")])),
            "{path}"
        );
    }
    let repo = cluster(&[kustomization_of("web", "./apps/web/all.yaml", "")]);
    assert_eq!(
        repo.app("web", &[]).check(&[]).faults(),
        ["blocked render-failure web"]
    );
}

#[test]
fn a_component_is_relative_and_is_not_clamped() {
    for (component, is_built) in [
        ("../../parts/toy", true),
        ("/../../parts/toy", false),
        ("../../../parts/toy", false),
        ("https://git.example/parts//toy", false),
    ] {
        let repo = cluster(&[kustomization(
            "web",
            &format!("components: ['{component}']"),
        )]);
        let header = "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n";
        repo.write(
            "parts/toy/kustomization.yaml",
            format!("{header}resources: [a.yaml]\n"),
        )
        .write("parts/toy/a.yaml", namespace("toy"));
        assert_eq!(builds_web(&repo), is_built, "{component}");
        if !is_built {
            assert_eq!(repo.check(&[]).faults(), ["blocked render-failure web"]);
        }
    }
}

#[test]
fn a_sparse_checkout_holds_only_its_directories() {
    let sparse = |directories: &str| {
        let source = git_repository(
            "second",
            &format!("{FLEET}\nsparseCheckout: [{directories}]"),
        );
        cluster(&[source, kustomization("web", FROM_SECOND)])
    };
    assert!(builds_web(&sparse("./apps")) && builds_web(&sparse("clusters, apps/web")));
    let report = sparse("clusters").app("web", &[widget("top")]).check(&[]);
    assert_eq!(report.faults(), ["blocked missing-provider web"]);

    let repo = sparse("apps");
    repo.write(
        "apps/web/kustomization.yaml",
        "resources: [../../base/a.yaml]\n",
    )
    .write("base/a.yaml", namespace("a"));
    repo.wavegraph(&["check"])
        .exits(1)
        .says("sparseCheckout leaves it out");
}

#[test]
fn an_ignored_directory_is_not_in_the_source() {
    let repo = cluster(&[kustomization("web", "")]);
    assert!(builds_web(
        repo.write(".sourceignore", "/apps/\n!/apps/web/all.yaml\n")
    ));
    repo.write(".sourceignore", "/apps/\n");
    assert_eq!(repo.check(&[]).faults(), ["blocked render-failure web"]);
}

#[test]
fn an_included_path_is_read_from_the_included_repository() {
    let including = |path: &str, entry: &str| {
        let source = git_repository("second", &format!("{FLEET}\ninclude: [{entry}]"));
        cluster(&[source, kustomization_of("web", path, FROM_SECOND)])
    };
    let entry = "{repository: {name: flux-system}, fromPath: apps, toPath: shared}";
    assert!(builds_web(&including("./shared/web", entry)));
    assert!(builds_web(&including(
        "./flux-system/apps/web",
        "{repository: {name: flux-system}}"
    )));
    assert_eq!(
        including("./gone", entry).check(&[]).faults(),
        ["blocked missing-provider web"]
    );

    let repo = including("./apps", "{repository: {name: third}, toPath: apps/more}");
    let report = repo.app("web", &[]).check(&[]).blind_in(&["web"]);
    assert_eq!(
        report.clean().prerequisites(),
        ["GitRepository/flux-system/third"]
    );
}

#[test]
fn a_source_that_only_its_reader_creates_blocks_it() {
    let source = git_repository("second", FLEET);
    let repo = cluster(&[kustomization("web", FROM_SECOND)]);
    repo.app("web", std::slice::from_ref(&source));
    assert_eq!(repo.check(&[]).faults(), ["blocked object-order web"]);
    repo.app("web", &[kustomization("child", "")])
        .app("child", std::slice::from_ref(&source));
    assert_eq!(repo.check(&[]).faults(), ["blocked object-order web"]);

    let of_second = release("toys", "").replace("name: flux-system}", "name: second}");
    let repo = cluster(&[of_second]);
    repo.chart("toys", &[kustomization("child", "")])
        .app("child", &[source]);
    assert_eq!(repo.check(&[]).faults(), ["blocked object-order toys"]);
    // The path of another repository need not hold what it holds here.
    repo.app(
        "child",
        &[git_repository("second", "url: https://git.example/other")],
    );
    repo.check(&[]).blind_in(&["toys"]).clean();
}

fn with_pattern(artifact: &str) -> Repo {
    let spec = "pathPattern: '@git/teams/{team}/env-{env}'\nartifacts: [{name: '{team}-{env}', copy: [{from: '@git/teams/{team}/env-{env}/**', to: '@artifact/'}]}]";
    let source = format!("sourceRef: {{kind: ExternalArtifact, name: {artifact}}}");
    let repo = cluster(&[
        artifact_generator(spec),
        kustomization_of("web", "./", &source),
    ]);
    repo.write("teams/Red/env-live/a.yaml", widget("top"))
        .write("teams/Red/notes/a.yaml", "owner: red\n");
    repo
}

#[test]
fn a_path_pattern_makes_an_artifact_for_each_directory() {
    assert!(builds_web(&with_pattern("red-live")));
    let report = with_pattern("red-notes").check(&[]).blind_in(&["web"]);
    assert_eq!(
        report.clean().prerequisites(),
        ["ExternalArtifact/flux-system/red-notes"]
    );
}

#[test]
fn one_unfit_directory_stalls_the_generator() {
    for directory in ["_old", "red"] {
        let repo = with_pattern("red-live");
        repo.write(format!("teams/{directory}/env-live/a.yaml"), namespace("a"));
        let report = repo.check(&[]).blind_in(&["web"]);
        assert_eq!(report.faults(), ["blocked render-failure flux-system"]);
        assert!(builds_web(
            repo.write(".sourceignore", format!("/teams/{directory}/\n"))
        ));
    }
}

#[test]
fn the_artifacts_of_an_unread_source_may_have_any_name() {
    let repo = with_pattern("blue-live");
    repo.replace(
        "clusters/home/sync.yaml",
        "name: flux-system}]",
        "name: far}]",
    )
    .write(
        "clusters/home/far.yaml",
        git_repository("far", "url: https://git.example/far"),
    );
    let report = repo.check(&[]).blind_in(&["web"]);
    assert!(report.clean().prerequisites().is_empty());
}
