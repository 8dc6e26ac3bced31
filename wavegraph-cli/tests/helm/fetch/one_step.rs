//! `wavegraph check --fetch`.

use serde_json::Value;

use super::*;

/// Standard output, which must be nothing but the report.
#[track_caller]
fn report(output: &Output) -> Value {
    serde_json::from_str(&output.stdout).unwrap()
}

#[test]
fn it_fetches_what_fetched_content_names_and_reports_on_all() {
    let Some(server) = start() else { return };
    server.files.write("marker.yaml", marker("Deep"));
    let base = format!("resources: ['http://{}/marker.yaml']", server.host);
    server
        .files
        .write("base/kustomization.yaml", base)
        .commit("Add a base");
    let repo = git_application(&server);
    let first = repo
        .wavegraph(&["check", "--fetch", "--format=json"])
        .success();
    assert_eq!(
        report(&first)["prerequisites"][0]["need"],
        "example.com/Deep"
    );
    assert!(
        first.stderr.contains("2 fetched, 0 failed"),
        "{}",
        first.stderr
    );

    let requests = server.requests();
    let second = repo
        .wavegraph(&["check", "--fetch", "--format=json"])
        .success();
    assert_eq!(
        (second.stdout, second.stderr),
        (first.stdout, String::new())
    );
    assert_eq!(server.requests(), requests);
}

#[test]
fn a_failed_download_is_a_blind_spot_that_says_why() {
    let Some(server) = start() else { return };
    let unknown = chart_source(&server, "charts", "1.0.0");
    let cataloged = unknown.replace("chart: web", "chart: cert-manager");
    for source in [unknown, cataloged] {
        let repo = application(&source);
        let output = repo
            .wavegraph(&["check", "--fetch", "--format=json"])
            .success();
        let report = report(&output);
        let [blind_spot] = &report["blind_spots"].as_array().unwrap()[..] else {
            panic!("{report}");
        };
        let reason = blind_spot["reason"].as_str().unwrap();
        assert!(
            reason.contains("could not be fetched") && reason.contains("404"),
            "{reason}"
        );
    }
}

#[test]
fn a_limit_or_a_cache_that_cannot_be_written_does_not_fail_the_check() {
    let Some(server) = start() else { return };
    let many = naming(&server, (0..2001).map(|at| format!("{at}.yaml")));
    let output = many
        .wavegraph(&["check", "--fetch", "--format=json"])
        .success();
    assert!(output.stdout.contains("more than 2000 downloads"));

    let repo = naming(&server, ["a.yaml".to_owned()]);
    let mut check = repo.wavegraph_command();
    check
        .args(["check", "--fetch", "--format=json"])
        .env("WAVEGRAPH_CACHE", "app.yaml");
    assert!(
        Output::of(&mut check)
            .success()
            .stdout
            .contains("cannot write")
    );
    assert_eq!(server.requests(), 0);
}

#[test]
fn a_fault_that_the_earlier_version_of_a_chart_had_is_not_new() {
    let Some(server) = start() else { return };
    let broken = "{{ fail `no` }}";
    for (version, kind) in [("1.0.0", broken), ("1.1.0", broken), ("0.9.0", "Sound")] {
        publish(&server, "charts", version, kind);
    }
    for (earlier, status) in [("1.0.0", 0), ("0.9.0", 1)] {
        let repo = application(&chart_source(&server, "charts", earlier));
        repo.commit("Add an application");
        repo.replace("app.yaml", &format!("'{earlier}'"), "'1.1.0'");
        let output = repo
            .wavegraph(&["check", "--fetch", "--since=HEAD"])
            .exits(status);
        assert!(output.stderr.contains("2 fetched"), "{}", output.stderr);
    }
}

#[test]
fn a_terraform_module_that_fails_says_why_too() {
    let Some(server) = start() else { return };
    let state = format!(
        "terraform {{\n  backend \"local\" {{}}\n}}\n\
        module \"net\" {{\n  source = \"git::http://{}/net.git\"\n}}\n",
        server.host
    );
    let output = Repo::new([("main.tf", state)]).wavegraph(&["check", "--fetch", "--format=json"]);
    assert!(output.success().stdout.contains("could not be fetched"));
}
