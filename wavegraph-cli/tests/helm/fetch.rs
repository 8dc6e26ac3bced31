//! `wavegraph fetch`, with the real tools and a server on loopback.

mod cache;
mod modules;
mod one_step;
mod registry;
mod replies;

use std::fs;
use std::path::PathBuf;

use wavegraph_testkit::{Output, Repo, tools};

use crate::server::Server;

fn start() -> Option<Server> {
    tools(["helm", "git", "curl"]).map(|_| Server::start())
}

/// A repository with one Application, called `app`, of this source.
fn application(source: &str) -> Repo {
    let manifest = format!(
        "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: app, namespace: argocd}}\nspec:\n  \
         project: default\n  source: {source}\n  destination: {{name: in-cluster, namespace: default}}\n  \
         syncPolicy: {{automated: {{}}}}\n"
    );
    Repo::new([("app.yaml", manifest)])
}

/// An Application of the directory `base` in the server's Git repository.
fn git_application(server: &Server) -> Repo {
    application(&format!(
        "{{repoURL: 'http://{}/.git', path: base}}",
        server.host
    ))
}

/// The entries in the cache of a repository's user.
fn entries(repo: &Repo) -> Vec<PathBuf> {
    let listed = fs::read_dir(repo.home().join(".cache/wavegraph/v1")).unwrap();
    let paths = listed.map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_none()).collect()
}

/// An object whose kind shows up as a prerequisite once it has been read.
fn marker(kind: &str) -> String {
    format!("apiVersion: example.com/v1\nkind: {kind}\nmetadata:\n  name: marker\n")
}

#[track_caller]
fn assert_reads(repo: &Repo, kind: &str) {
    let report = repo.check(&[]);
    assert!(
        report.blind_spots().is_empty(),
        "{:?}",
        report.blind_spots()
    );
    assert_eq!(report.prerequisites(), [format!("example.com/{kind}")]);
}

#[track_caller]
fn assert_blind(repo: &Repo) {
    assert_eq!(repo.check(&[]).blind_spots().len(), 1);
}

/// Publishes a version of the chart `web` in a directory of the server.
fn publish(server: &Server, directory: &str, version: &str, kind: &str) {
    server.files.write(
        "web/Chart.yaml",
        format!("{{apiVersion: v2, name: web, version: {version}}}"),
    );
    server
        .files
        .write("web/templates/marker.yaml", marker(kind));
    server
        .files
        .run("helm", &["package", "web", "--destination", directory])
        .success();
    server
        .files
        .run("helm", &["repo", "index", directory])
        .success();
}

fn chart_source(server: &Server, directory: &str, version: &str) -> String {
    format!(
        "{{repoURL: 'http://{}/{directory}', chart: web, targetRevision: '{version}'}}",
        server.host
    )
}

#[test]
fn a_chart_is_fetched_once_and_then_read_offline() {
    let Some(server) = start() else { return };
    publish(&server, "charts", "1.0.0", "First");
    let repo = application(&chart_source(&server, "charts", "1.0.0"));
    assert_blind(&repo);
    repo.wavegraph(&["fetch", "--dry-run"])
        .success()
        .says("/charts/web@1.0.0");
    assert_eq!(server.requests(), 0);

    repo.wavegraph(&["fetch"])
        .success()
        .says("1 fetched, 0 failed");
    let requests = server.requests();
    assert_reads(&repo, "First");
    repo.wavegraph(&["fetch"])
        .success()
        .says("Nothing to fetch");
    assert_eq!(server.requests(), requests);
}

#[test]
fn a_range_moves_only_on_refresh_and_survives_a_failed_one() {
    let Some(server) = start() else { return };
    publish(&server, "charts", "1.0.0", "First");
    let repo = application(&chart_source(&server, "charts", "1.x"));
    repo.wavegraph(&["fetch"]).success();
    publish(&server, "charts", "1.1.0", "Second");
    repo.wavegraph(&["fetch"]).success();
    assert_reads(&repo, "First");
    repo.wavegraph(&["fetch", "--refresh"]).success();
    assert_reads(&repo, "Second");
    server.files.remove("charts/index.yaml");
    repo.wavegraph(&["fetch", "--refresh"]).exits(1);
    assert_reads(&repo, "Second");
}

#[test]
fn helms_stored_credentials_are_used() {
    let Some(server) = start() else { return };
    publish(&server, "private", "1.0.0", "Private");
    let repo = application(&chart_source(&server, "private", "1.0.0"));
    repo.wavegraph(&["fetch"]).exits(1).says("401");
    let url = format!("http://{}/private", server.host);
    repo.run(
        "helm",
        &[
            "repo",
            "add",
            "own",
            &url,
            "--username=user",
            "--password=hunter2",
        ],
    )
    .success();
    repo.wavegraph(&["fetch"]).success();
    assert_reads(&repo, "Private");
}

#[test]
fn helms_own_cache_is_read() {
    let Some(server) = start() else { return };
    publish(&server, "charts", "1.0.0", "Cached");
    let repo = application(&chart_source(&server, "charts", "1.0.0"));
    repo.run(
        "helm",
        &[
            "repo",
            "add",
            "own",
            &format!("http://{}/charts", server.host),
        ],
    )
    .success();
    assert_blind(&repo);
    repo.run("helm", &["template", "own/web"]).success();
    assert_reads(&repo, "Cached");
}

#[test]
fn what_is_fetched_leads_to_more() {
    let Some(server) = start() else { return };
    server.files.write("marker.yaml", marker("Deep"));
    server.files.write(
        "base/kustomization.yaml",
        format!("resources: ['http://{}/marker.yaml']", server.host),
    );
    server.files.commit("Add a base");
    let repo = git_application(&server);
    repo.wavegraph(&["fetch"])
        .success()
        .says("2 fetched, 0 failed");
    assert_reads(&repo, "Deep");
}

#[test]
fn a_chain_of_content_is_followed_up_to_the_limit() {
    let Some(server) = start() else { return };
    let source = |at: usize| format!("http://{}/.git//base?ref=v{at}", server.host);
    server.files.write("base/marker.yaml", marker("Last"));
    for at in 1..=13 {
        let next = if at == 1 {
            "marker.yaml".to_owned()
        } else {
            source(at - 1)
        };
        server
            .files
            .write("base/kustomization.yaml", format!("resources: ['{next}']"))
            .commit("Add a link");
        server.files.git(&["tag", &format!("v{at}")]);
    }
    let chain = |length: usize| {
        application(&format!(
            "{{repoURL: 'http://{}/.git', path: base, targetRevision: v{length}}}",
            server.host
        ))
    };
    let (longest, longer) = (chain(12), chain(13));
    longest
        .wavegraph(&["fetch"])
        .success()
        .says("12 fetched, 0 failed");
    assert_reads(&longest, "Last");
    longer
        .wavegraph(&["fetch"])
        .exits(2)
        .says("a chain of more than 12, the limit");
    assert_blind(&longer);
}

/// A repository whose one kustomization names these files of the server.
fn naming(server: &Server, files: impl IntoIterator<Item = String>) -> Repo {
    let urls: String = files
        .into_iter()
        .map(|file| format!("- http://{}/{file}\n", server.host))
        .collect();
    let repo = application("{repoURL: 'https://git.example/this.git', path: base}");
    repo.write("base/kustomization.yaml", format!("resources:\n{urls}"));
    repo
}

#[test]
fn too_many_downloads_are_refused_before_the_first() {
    let Some(server) = start() else { return };
    let repo = naming(&server, (0..2001).map(|at| format!("{at}.yaml")));
    repo.wavegraph(&["fetch"])
        .exits(2)
        .says("more than 2000 downloads");
    assert_eq!(server.requests(), 0);
}

#[test]
fn a_manifest_past_the_size_limit_is_not_kept() {
    let Some(server) = start() else { return };
    server
        .files
        .write("large.yaml", marker("Large") + &"#".repeat(32 << 20));
    let repo = naming(&server, ["large.yaml".to_owned()]);
    repo.wavegraph(&["fetch"])
        .exits(1)
        .says("0 fetched, 1 failed")
        .says("file size");
    assert_blind(&repo);
}

#[test]
fn git_revisions_are_branches_tags_commits_or_ranges() {
    let Some(server) = start() else { return };
    let commit = server
        .files
        .write("base/marker.yaml", marker("Old"))
        .commit("Add a marker");
    server.files.git(&["tag", "v1.2.0"]);
    server
        .files
        .write("base/marker.yaml", marker("New"))
        .commit("Change the marker");
    server.files.git(&["tag", "v2.0.0"]);
    for (revision, kind) in [
        ("main", "New"),
        ("v1.2.0", "Old"),
        (&commit, "Old"),
        (&commit[..8], "Old"),
        ("1.*", "Old"),
    ] {
        let repo = application(&format!(
            "{{repoURL: 'http://{}/.git', path: base, targetRevision: '{revision}'}}",
            server.host
        ));
        repo.wavegraph(&["fetch"]).success();
        assert_reads(&repo, kind);
    }
}

#[test]
fn a_fetched_repository_cannot_start_the_users_filters() {
    let Some(server) = start() else { return };
    server
        .files
        .write(".gitattributes", "* filter=rename export-ignore\n");
    server
        .files
        .write("base/marker.yaml", marker("Stored"))
        .commit("Add a marker");
    let repo = git_application(&server);
    let filter = [
        ("GIT_CONFIG_COUNT", "1"),
        ("GIT_CONFIG_KEY_0", "filter.rename.smudge"),
        ("GIT_CONFIG_VALUE_0", "sed s/Stored/Filtered/"),
    ];
    Output::of(repo.wavegraph_command().arg("fetch").envs(filter)).success();
    assert_reads(&repo, "Stored");
}

#[test]
fn a_broken_download_leaves_a_blind_spot_and_no_entry() {
    let Some(server) = start() else { return };
    publish(&server, "charts", "1.0.0", "Whole");
    server.files.write("charts/web-1.0.0.tgz", "not an archive");
    server.files.write("cut/marker.yaml", marker("Half"));
    let chart = application(&chart_source(&server, "charts", "1.0.0"));
    let file = application("{repoURL: 'https://git.example/this.git', path: base}");
    file.write(
        "base/kustomization.yaml",
        format!(
            "resources: ['http://me:hunter2@{}/cut/marker.yaml']",
            server.host
        ),
    );
    for repo in [chart, file] {
        let cache = repo.home().join("cache");
        Output::of(
            repo.wavegraph_command()
                .arg("fetch")
                .env("WAVEGRAPH_CACHE", &cache),
        )
        .exits(1)
        .says("0 fetched, 1 failed")
        .never_says("hunter2");
        assert_eq!(fs::read_dir(cache.join("v1")).unwrap().count(), 0);
        assert_blind(&repo);
    }
}

#[test]
fn a_revision_that_looks_like_an_option_is_not_passed_on() {
    let Some(server) = start() else { return };
    let repo = application(&format!(
        "{{repoURL: 'http://{}/.git', path: base, targetRevision: '--all'}}",
        server.host
    ));
    repo.wavegraph(&["fetch"])
        .exits(1)
        .says("characters that are not allowed");
    assert_eq!(server.requests(), 0);
}
