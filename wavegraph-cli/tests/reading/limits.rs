//! Past each limit, one file is a blind spot that names the limit, and the rest is still judged.

use wavegraph_testkit::Repo;

use crate::fixtures::*;

fn with_file(content: &str) -> Repo {
    let repo = user_and_maker(1, 2, health_check(SOUND));
    repo.write("maker/hostile.yaml", config_map("hostile") + content);
    repo
}

#[track_caller]
fn assert_unread(repo: &Repo, limit: &str) {
    let report = repo.check(&[]).blind_in(&["maker"]);
    assert_eq!(report.faults(), ["blocked crd-order user"]);
    let blind_spots = report.json["blind_spots"].to_string();
    assert!(blind_spots.contains(limit), "{blind_spots}");
}

#[track_caller]
fn leaves_unread(content: String, limit: &str) {
    assert_unread(&with_file(&content), limit);
}

#[test]
fn a_large_file() {
    let repo = with_file("");
    let path = repo.path().join("maker/hostile.yaml");
    let file = std::fs::File::options().write(true).open(path).unwrap();
    file.set_len(101 << 20).unwrap();
    assert_unread(&repo, "larger than 100 MiB");
}

#[test]
fn a_file_of_many_values() {
    leaves_unread(
        format!("data: [{}]", "a,".repeat(6_000_000)),
        "more than 6000000 values",
    );
}

#[test]
fn deep_nesting() {
    leaves_unread(
        format!("data: {}", "[".repeat(100_000)),
        "deeper than 255 levels",
    );
}

#[test]
fn nesting_through_aliases() {
    let chain: String = (1..300)
        .map(|n| format!("k{n}: &a{n} [*a{}]\n", n - 1))
        .collect();
    leaves_unread(format!("k0: &a0 x\n{chain}"), "deeper than 255 levels");
}

#[test]
fn aliases_that_multiply() {
    let levels: String = (1..30)
        .map(|n| format!("k{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1))
        .collect();
    leaves_unread(format!("k0: &a0 x\n{levels}"), "more than 1000000 values");
}

#[cfg(unix)]
#[test]
fn links_that_multiply_a_charts_files() {
    let repo = user_and_maker(1, 2, health_check(SOUND));
    repo.write(
        "user/Chart.yaml",
        "{apiVersion: v2, name: user, version: 1.0.0}",
    );
    repo.write("user/templates/kite.yaml", kite("red"));
    for n in 0..400 {
        repo.write(format!("shared/{n}.txt"), "");
    }
    let link = |n| {
        std::os::unix::fs::symlink("../shared", repo.path().join(format!("user/link{n}"))).unwrap()
    };
    (0..240).for_each(link);
    repo.wavegraph(&["check"]).exits(1).says("user needs Kite");
    (240..260).for_each(link);
    repo.wavegraph(&["check", "-v"])
        .success()
        .says("more than 100000 files through symbolic links, the limit");
}

#[test]
fn more_objects_than_memory_would_hold() {
    let users = (0..260).map(|n| app("many").replacen("name: many", &format!("name: user{n}"), 1));
    let many = (0..2000).map(|n| config_map(&format!("map{n}")));
    let repo = platform(&[
        ("root", &Vec::from_iter(users)),
        ("many", &Vec::from_iter(many)),
    ]);
    repo.wavegraph(&["check", "-v"])
        .success()
        .says("260 blind spots")
        .says("more than 500000 objects, the limit");
}
