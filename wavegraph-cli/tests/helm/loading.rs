//! `Chart.yaml`, lock files and values are accepted and refused as by the real Helm.

use wavegraph_render::standalone::helm::{Charts, Request};
use wavegraph_testkit::Repo;

use crate::compare::Helm;

const HEAD: &str = "apiVersion: v2\nname: app\nversion: 1.0.0\n";

/// Compares a sound chart in which `file` has each of these contents.
#[track_caller]
fn compare(file: &str, contents: impl IntoIterator<Item = String>) {
    let Some(helm) = Helm::find() else { return };
    let request = Request {
        chart: "app",
        name: "demo",
        namespace: "apps",
        ..Request::default()
    };
    let mut verdicts = Vec::new();
    for content in contents {
        let repo = Repo::new([
            ("app/Chart.yaml", HEAD),
            ("app/charts/db/Chart.yaml", "{name: db, version: 1.0.0}"),
        ]);
        repo.write(format!("app/{file}"), &content);
        let theirs = helm.theirs(repo.path(), &request);
        let ours = helm.ours(&Charts::on_disk(repo.path()).unwrap(), &request);
        assert_eq!(
            (ours.refused.len(), ours.unread.len()),
            (usize::from(theirs.is_err()), 0),
            "{content}\n{ours:?}\n{theirs:?}"
        );
        verdicts.push(theirs.is_ok());
    }
    assert!(verdicts.contains(&true) && verdicts.contains(&false));
}

#[test]
fn names_and_versions() {
    let versions = [
        "1",
        "1.0",
        "v1.2.3",
        "2024.01.05",
        "1.2.3.4",
        "latest",
        "1.2.3-",
        "1.2.3-01",
        "1.2.3+",
        "''",
    ];
    let versions = versions.map(|version| format!("name: app\nversion: {version}"));
    let names = [
        "name: 12",
        "Name: app",
        "name: a/b",
        "name: ..",
        "title: app",
    ];
    let names = names.map(|name| format!("{name}\nversion: 1.0.0"));
    compare("Chart.yaml", versions.into_iter().chain(names));
}

#[test]
fn the_other_fields_of_a_chart() {
    let fields = [
        "type: Application",
        "deprecated: 'true'",
        "deprecated: yes",
        "keywords: web",
        "keywords: [1, null]",
        "maintainers: [someone]",
        "maintainers: [null]",
        "annotations: {a: [b]}",
        "annotations: {a: true}",
        "description: {a: b}",
        "unheard: {of: [it]}",
        "---\n: : [",
        "dependencies:",
        "dependencies: {}",
        "dependencies: [{name: db, version: 1.0.0}, {name: db, version: 1.0.0}]",
        "dependencies: [{name: db, version: 1.0.0}, {name: db, version: 1.0.0, alias: Second_db}]",
        "dependencies: [{name: db, version: 1.0.0, alias: my.db}]",
        "dependencies: [{name: db, version: 1.0.0, tags: data}]",
        "dependencies: [{name: db, version: 1.0.0, condition: true}]",
    ];
    compare("Chart.yaml", fields.map(|field| format!("{HEAD}{field}\n")));
}

#[test]
fn lock_files_and_values() {
    compare(
        "Chart.lock",
        ["", "digest: a", "[", "text", "dependencies: db"].map(String::from),
    );
    let values = [
        "# none",
        "1: a",
        "a: 1\na: 2",
        "a: 1\n---\nb: 1",
        "global: a",
        "[]",
        "text",
        "a: [.inf]",
        "a: 1\n---\n[b]",
        "db: 1",
    ];
    compare("values.yaml", values.map(String::from));
}
