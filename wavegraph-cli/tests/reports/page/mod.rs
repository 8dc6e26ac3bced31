//! The page of `wavegraph graph`. The scripts in `tests/node/page` drive it in Chromium.

mod platform;

use serde_json::{Map, Value};
use wavegraph_core::Loader;
use wavegraph_testkit::Repo;

use crate::fixtures::{awkward, large, late_crd};
use crate::node;

fn page(repo: &Repo, arguments: &[&str]) -> String {
    let arguments = [&["graph"], arguments].concat();
    repo.wavegraph(&arguments).success().stdout
}

/// Runs `script` beside `files`.
fn drive(script: &str, files: &[(&str, String)]) {
    let files = Repo::new(files.iter().cloned());
    if let Some(output) = node::run(&files, &format!("page/{script}.test.js"), &[]) {
        output.success();
    }
}

fn drive_platform(script: &str) {
    drive(
        script,
        &[("platform.html", page(&platform::generate(), &[]))],
    );
}

/// By id, what `wavegraph impact --format json` prints. One run of the command vouches for the rest.
fn impacts(repo: &Repo) -> Map<String, Value> {
    let platform = Loader::new(repo.path()).load().expect("a platform");
    let mut impacts = Map::new();
    for phase in platform.phases() {
        let impact = platform.impact(&phase.id).expect("a known phase");
        let json = serde_json::from_str(&impact.to_json()).expect("JSON");
        impacts.insert(phase.id.clone(), json);
    }
    let printed = repo.wavegraph(&["impact", "web", "--format", "json"]);
    let printed = printed.success().json();
    assert_eq!(impacts[printed["phase"].as_str().expect("an id")], printed);
    impacts
}

#[test]
fn it_agrees_with_check_and_impact() {
    let repo = platform::generate();
    let check = |format| repo.wavegraph(&["check", "--format", format]).exits(1);
    drive(
        "answers",
        &[
            ("platform.html", page(&repo, &[])),
            ("check.txt", check("text").stdout),
            ("check.json", check("json").stdout),
            ("impacts.json", Value::from(impacts(&repo)).to_string()),
        ],
    );
}

#[test]
fn it_compares_today_with_the_fixed_order() {
    drive_platform("compare");
}

#[test]
fn its_address_holds_the_view() {
    drive_platform("address");
}

#[test]
fn it_searches_and_filters() {
    drive_platform("finding");
}

#[test]
fn its_picture_is_legible_and_can_be_moved() {
    let repo = platform::generate();
    drive(
        "picture",
        &[
            ("platform.html", page(&repo, &[])),
            (
                "around.html",
                page(&repo, &["--around", "Kustomization/invoices"]),
            ),
            ("image.html", page(&repo, &["--format=svg", "--env=edge"])),
            ("awkward.html", page(&awkward(), &[])),
            ("large.html", page(&large(500), &[])),
        ],
    );
}

#[test]
fn it_is_the_same_on_any_number_of_threads() {
    let repo = late_crd();
    let page = |threads| {
        repo.wavegraph_command()
            .arg("graph")
            .env("RAYON_NUM_THREADS", threads)
            .output()
    };
    assert_eq!(page("1").unwrap().stdout, page("4").unwrap().stdout);
}
