//! Servers that send something other than what was asked for, too much, or "come back later".

use std::time::{Duration, Instant};

use super::*;

const SIGN_IN: &str = "<!DOCTYPE html>\n<html><body>Sign in: <form></form></body></html>\n";

#[track_caller]
fn assert_refused(repo: &Repo, cause: &str) {
    repo.wavegraph(&["fetch"]).exits(1).says(cause);
    assert_eq!(entries(repo), Vec::<PathBuf>::new());
    assert_blind(repo);
}

#[test]
fn only_a_manifest_is_kept_as_one() {
    let Some(server) = start() else { return };
    let repo = naming(&server, ["a.yaml".to_owned()]);
    for (reply, cause) in [
        (SIGN_IN, "a web page"),
        ("\n", "it is empty"),
        ("# soon\n", "holds no object"),
        ("Please sign in.", "no manifest"),
        (r#"{"message": "login required"}"#, "no manifest"),
        (
            &(marker("Whole") + "---\napiVersion: v1\nki"),
            "no manifest",
        ),
    ] {
        server.files.write("a.yaml", reply);
        assert_refused(&repo, cause);
    }
    server.files.write("a.yaml", marker("Real"));
    repo.wavegraph(&["fetch"]).success();
    server.files.write("a.yaml", SIGN_IN);
    repo.wavegraph(&["fetch", "--refresh"]).exits(1);
    assert_reads(&repo, "Real");
}

#[test]
fn only_the_chart_that_the_index_describes_is_kept() {
    let Some(server) = start() else { return };
    let archive = |path: &str| fs::read(server.files.path().join(path)).unwrap();
    publish(&server, "charts", "1.0.0", "Wanted");
    publish(&server, "others", "1.0.0", "Rebuilt");
    publish(&server, "others", "2.0.0", "Newer");
    server
        .files
        .replace("web/Chart.yaml", "name: web", "name: db");
    server
        .files
        .run("helm", &["package", "web", "--version=1.0.0"])
        .success();
    let wanted = archive("charts/web-1.0.0.tgz");
    let repo = application(&chart_source(&server, "charts", "1.0.0"));
    for (reply, cause) in [
        (SIGN_IN.into(), "a web page"),
        (Vec::new(), "it is empty"),
        (wanted[..wanted.len() - 4].to_vec(), "not a chart's archive"),
        (archive("db-1.0.0.tgz"), "holds db 1.0.0, not web 1.0.0"),
        (archive("others/web-2.0.0.tgz"), "holds web 2.0.0"),
        (archive("others/web-1.0.0.tgz"), "digest"),
    ] {
        server.files.write("charts/web-1.0.0.tgz", reply);
        assert_refused(&repo, cause);
    }
    let local = "entries: {web: [{version: 1.0.0, urls: ['file:///web.tgz']}]}";
    for (index, cause) in [(SIGN_IN, "no index"), (local, "in the index, its URL")] {
        server.files.write("charts/index.yaml", index);
        assert_refused(&repo, cause);
    }
}

#[test]
fn a_page_in_place_of_a_repository_is_not_kept() {
    let Some(server) = start() else { return };
    server.files.write("portal/info/refs", SIGN_IN);
    let url = format!("http://{}/portal", server.host);
    assert_refused(
        &application(&format!("{{repoURL: '{url}', path: base}}")),
        "git: ",
    );
}

#[test]
fn a_reply_without_end_meets_a_limit() {
    let Some(server) = start() else { return };
    assert_refused(
        &naming(&server, ["endless".to_owned()]),
        "32 MiB, the limit",
    );
    let index = "entries: {web: [{version: 1.0.0, urls: [/endless]}]}";
    server.files.write("charts/index.yaml", index);
    let chart = application(&chart_source(&server, "charts", "1.0.0"));
    assert_refused(&chart, "100 MiB, the limit");
}

#[test]
fn a_small_repository_that_checks_out_huge_meets_a_limit() {
    let Some(server) = start() else { return };
    server
        .files
        .write("large", "a".repeat(4 << 20))
        .commit("Add a file");
    let blob = server.files.git(&["rev-parse", "HEAD:large"]).stdout;
    let copies: Vec<String> = (0..300)
        .map(|at| format!("100644,{},base/{at}", blob.trim()))
        .collect();
    let mut add = vec!["update-index", "--add"];
    add.extend(copies.iter().flat_map(|copy| ["--cacheinfo", copy]));
    server.files.git(&add);
    server.files.git(&["commit", "--message=Copy it"]);
    assert_refused(&git_application(&server), "1024 MiB, the limit");
}

#[test]
fn a_busy_server_is_asked_again_when_it_says_but_not_for_ever() {
    let Some(server) = start() else { return };
    server
        .files
        .write("base/marker.yaml", marker("Late"))
        .commit("Add a marker");
    publish(&server, "charts", "1.0.0", "Late");
    for repo in [
        naming(&server, ["base/marker.yaml".to_owned()]),
        application(&chart_source(&server, "charts", "1.0.0")),
        git_application(&server),
    ] {
        let before = server.requests();
        server.be_busy(1, 3600);
        assert_refused(&repo, "60 seconds, the limit");
        assert_eq!(server.requests(), before + 1);

        let start = Instant::now();
        server.be_busy(1, 2);
        repo.wavegraph(&["fetch"]).success();
        assert!(start.elapsed() >= Duration::from_secs(2));
        assert_reads(&repo, "Late");
    }
    server.be_busy(9, 0);
    let before = server.requests();
    assert_refused(&git_application(&server), "3 retries");
    assert_eq!(server.requests(), before + 4);
}

#[test]
fn a_repositorys_password_does_not_go_to_another_server() {
    let (Some(server), Some(other)) = (start(), start()) else {
        return;
    };
    publish(&other, "private", "1.0.0", "Elsewhere");
    let archive = format!("http://{}/private/web-1.0.0.tgz", other.host);
    let index = format!(
        "apiVersion: v1\nentries: {{web: [{{name: web, version: 1.0.0, urls: ['{archive}']}}]}}"
    );
    server.files.write("private/index.yaml", index);
    let repo = application(&chart_source(&server, "private", "1.0.0"));
    let url = format!("http://{}/private", server.host);
    let add = [
        "repo",
        "add",
        "own",
        &url,
        "--username=user",
        "--password=hunter2",
    ];
    repo.run("helm", &add).success();
    assert_refused(&repo, "401");
    let pass_on = [&add[..], &["--force-update", "--pass-credentials"]].concat();
    repo.run("helm", &pass_on).success();
    repo.wavegraph(&["fetch"]).success();
    assert_reads(&repo, "Elsewhere");
}
