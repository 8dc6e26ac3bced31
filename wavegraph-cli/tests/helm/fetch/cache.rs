//! Entries that are damaged, older than checksums, or in Helm's own cache.

use super::*;

/// A repository for each kind of entry, and the file of the entry that holds its marker.
fn one_of_each(server: &Server) -> [(Repo, &'static str); 3] {
    server
        .files
        .write("base/marker.yaml", marker("Kept"))
        .commit("Add a marker");
    publish(server, "charts", "1.0.0", "Kept");
    [
        (
            naming(server, ["base/marker.yaml".to_owned()]),
            "content.yaml",
        ),
        (
            application(&chart_source(server, "charts", "1.0.0")),
            "chart.tgz",
        ),
        (git_application(server), "base/marker.yaml"),
    ]
}

#[track_caller]
fn assert_mended_by_fetch(repo: &Repo) {
    let checked = repo.wavegraph(&["check", "-v"]).success();
    checked
        .says("is damaged")
        .says("run `wavegraph fetch` again");
    repo.wavegraph(&["fetch"]).success().says("1 fetched");
    assert_reads(repo, "Kept");
}

#[test]
fn a_damaged_entry_is_a_blind_spot_until_it_is_fetched_again() {
    let Some(server) = start() else { return };
    for (repo, file) in one_of_each(&server) {
        repo.wavegraph(&["fetch"]).success();
        let entry = entries(&repo).remove(0);
        let whole = fs::read(entry.join(file)).unwrap();
        fs::write(entry.join(file), &whole[..whole.len() - 3]).unwrap();
        assert_mended_by_fetch(&repo);
        fs::remove_file(entry.join(file)).unwrap();
        assert_mended_by_fetch(&repo);
        fs::remove_dir_all(&entry).unwrap();
        fs::write(&entry, "").unwrap();
        assert_mended_by_fetch(&repo);
    }
}

#[test]
fn an_entry_without_a_checksum_is_judged_by_its_content() {
    let Some(server) = start() else { return };
    for (repo, file) in one_of_each(&server) {
        repo.wavegraph(&["fetch"]).success();
        let entry = entries(&repo).remove(0);
        fs::remove_file(entry.with_extension("sum")).unwrap();
        assert_reads(&repo, "Kept");
        repo.wavegraph(&["fetch"])
            .success()
            .says("Nothing to fetch");
        match file.split_once('/') {
            Some((directory, _)) => fs::remove_dir_all(entry.join(directory)).unwrap(),
            None => fs::write(entry.join(file), "<html>Sign in</html>").unwrap(),
        }
        assert_mended_by_fetch(&repo);
    }
}

#[test]
fn an_archive_in_helms_cache_counts_only_for_its_own_repository() {
    let Some(server) = start() else { return };
    publish(&server, "ours", "1.0.0", "Ours");
    publish(&server, "theirs", "1.0.0", "Theirs");
    let repo = application(&chart_source(&server, "ours", "1.0.0"));
    let add = |name: &str| {
        let url = format!("http://{}/{name}", server.host);
        repo.run("helm", &["repo", "add", name, &url]).success();
    };
    let leave_as_helm_3 = |name: &str| {
        let cached = repo.home().join(".cache/helm/repository/web-1.0.0.tgz");
        fs::copy(server.files.path().join(name).join("web-1.0.0.tgz"), cached).unwrap();
    };
    add("theirs");
    leave_as_helm_3("theirs");
    assert_blind(&repo);
    add("ours");
    repo.run("helm", &["template", "theirs/web"]).success();
    assert_blind(&repo);
    leave_as_helm_3("ours");
    assert_reads(&repo, "Ours");
}
