//! `fix --only` mends the causes that it names, and the account tells each thing once.

use wavegraph_testkit::Repo;

use crate::platform::{add_child, application, directory, gated, waves};

/// Two Applications need `queues`, which is cause 1, and one needs `caches`. Each shares a wave with them.
fn two_races() -> Repo {
    let repo = gated();
    add_child(&repo, "queues", 1, &["Queue"], &[]);
    add_child(&repo, "orders", 1, &[], &["Queue"]);
    add_child(&repo, "billing", 1, &[], &["Queue"]);
    add_child(&repo, "caches", 1, &["Cache"], &[]);
    add_child(&repo, "search", 1, &[], &["Cache"]);
    repo
}

#[test]
fn one_cause_is_mended_and_the_other_is_left_untold() {
    for (cause, left) in [
        ("1", &["race crd-order search"][..]),
        ("2", &["race crd-order billing", "race crd-order orders"]),
    ] {
        let repo = two_races();
        repo.wavegraph(&["fix", "--write", "--only", cause])
            .success()
            .never_says("left");
        let mut faults = repo.check(&[]).faults();
        faults.sort();
        assert_eq!(faults, left);
    }
}

#[test]
fn several_causes_or_their_rule_can_be_named() {
    for only in [
        &["--only", "1", "--only", "2"][..],
        &["--only", "crd-order"],
    ] {
        let repo = two_races();
        repo.wavegraph(&[&["fix", "--write"], only].concat())
            .success();
        repo.check(&[]).clean();
    }
    let other_rule = two_races().wavegraph(&["fix", "--only", "webhook-order"]);
    assert_eq!(other_rule.success().says("Nothing to fix").stdout, "");
}

#[test]
fn an_unknown_cause_is_an_error_and_nothing_is_written() {
    let repo = two_races();
    let before = repo.snapshot();
    for (name, message) in [
        ("99", "there is no cause 99"),
        ("0", "there is no cause 0"),
        ("crd-ordr", "crd-order"),
    ] {
        repo.wavegraph(&["fix", "--write", "--only", "1", "--only", name])
            .exits(2)
            .says(message);
    }
    assert_eq!(repo.snapshot(), before);
}

/// Three environments, each with its own copy of a wave that is too late.
fn copies() -> Repo {
    let one = gated();
    add_child(&one, "queues", 5, &["Queue"], &[]);
    add_child(&one, "orders", 2, &[], &["Queue"]);
    add_child(&one, "billing", 2, &[], &["Queue"]);
    let repo = Repo::empty();
    for (path, content) in one.snapshot() {
        if path.starts_with("manifests/") {
            repo.write(path, content);
        } else if let Some(file) = path.strip_prefix("apps/") {
            for name in ["a", "b", "c"] {
                repo.write(format!("envs/{name}/{file}"), &content);
                let root = application("root", 0, &directory(&format!("envs/{name}")));
                repo.write(format!("roots/{name}.yaml"), root);
            }
        }
    }
    repo
}

#[test]
fn a_step_is_told_once_with_the_number_of_its_files() {
    let repo = copies();
    let output = repo
        .wavegraph(&["fix", "--write", "--only", "1"])
        .says("move queues from wave 5 to 1, in 3 files");
    assert_eq!(output.stderr.matches("move queues").count(), 1);
    repo.check(&[]).clean();
}

#[test]
fn what_is_left_is_listed_by_cause() {
    let repo = copies();
    repo.write(
        "wavegraph.yaml",
        "version: 1\npin: {queues: 5, orders: 2, billing: 2}\n",
    );
    for name in ["a", "b", "c"] {
        let options = "      prune: true\n    syncOptions: [FailOnSharedResource=true]\n";
        repo.replace(
            &format!("envs/{name}/queues.yaml"),
            "      prune: true\n",
            options,
        );
    }
    let output = repo
        .wavegraph(&["fix"])
        .says("6 findings left, with 1 cause")
        .says("and 5 more, in 3 environments");
    assert_eq!(output.stderr.matches("blocked[crd-order]").count(), 1);
}

#[test]
fn the_waves_of_other_causes_stay() {
    let repo = two_races();
    repo.wavegraph(&["fix", "--write", "--only", "2"]);
    assert_eq!(waves(&repo, ["queues", "orders", "billing"]), [1, 1, 1]);
}
