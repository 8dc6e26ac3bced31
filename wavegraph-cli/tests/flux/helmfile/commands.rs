//! What follows from the command that runs a helmfile.

use wavegraph_testkit::Repo;

use super::{TWO_RELEASES, alone};
use crate::fixture::*;

const FAILED_DIFF: &str = "blocked render-failure shelf";

fn ordered(top: &str, more: &str, script: &str) -> Repo {
    let releases = TWO_RELEASES.replace("NEEDS", &format!("needs: [toys/toys], {more}"));
    let repo = alone("helmfile.yaml", &format!("{top}\n{releases}"));
    repo.write("scripts/up.sh", script);
    repo
}

#[test]
fn only_a_plain_apply_diffs_before_the_crds_exist() {
    for (script, expected) in [
        ("helmfile apply", FAILED_DIFF),
        (
            "helmfile -e \"$STAGE\" \\\n  -f \"$TOP/helmfile.yaml\" apply --context 3",
            FAILED_DIFF,
        ),
        ("helmfile apply --skip-diff-on-install=false", FAILED_DIFF),
        ("helmfile apply --skip-diff-on-install", ""),
        ("helmfile apply --skip-diff-validation-on-install", ""),
        ("helmfile apply --diff-args=--disable-validation", ""),
        ("helmfile -l name=toys apply && helmfile apply", ""),
        ("helmfile sync\nhelmfile apply", ""),
        ("helmfile apply $FLAGS", ""),
        ("helmfile -f other/helmfile.yaml apply", ""),
        ("# helmfile apply\necho helmfile will apply it", ""),
    ] {
        let faults = ordered("", "", script).check(&[]).faults();
        assert_eq!(faults.concat(), expected, "{script}");
    }
}

#[test]
fn the_helmfile_can_switch_the_validation_off() {
    for (top, more, expected) in [
        ("", "disableValidationOnInstall: true", ""),
        ("", "disableValidation: true", ""),
        ("", "disableOpenAPIValidation: true", FAILED_DIFF),
        ("helmDefaults: {disableValidation: true}", "", ""),
        (
            "helmDefaults: {disableValidation: true}",
            "disableValidation: false",
            FAILED_DIFF,
        ),
        ("helmDefaults: {diffArgs: [--disable-validation]}", "", ""),
        ("hooks: [{events: [prepare], command: ./crds.sh}]", "", ""),
        (
            "hooks: [{events: [presync], command: ./crds.sh}]",
            "",
            FAILED_DIFF,
        ),
    ] {
        let repo = ordered(top, more, "helmfile apply");
        repo.write("crds.sh", "#!/bin/sh\n");
        let faults = repo.check(&[]).faults();
        assert_eq!(faults.concat(), expected, "{top}{more}");
    }
}

#[test]
fn the_diff_misses_the_charts_own_crds_but_not_those_of_an_earlier_file() {
    let repo = alone(
        "helmfile.yaml",
        "helmfiles: [first.yaml]\nreleases: [{name: shelf, chart: charts/shelf}]",
    );
    repo.write("first.yaml", "releases: [{name: toys, chart: charts/toys}]")
        .write("README.md", "Run `helmfile apply`.");
    assert!(repo.check(&[]).faults().is_empty());
    repo.write("first.yaml", "releases: []")
        .write("charts/shelf/crds/widget.yaml", widget_crd());
    assert_eq!(repo.check(&[]).faults(), [FAILED_DIFF]);
    repo.wavegraph(&["runbook"])
        .says("helmfile --file=./helmfile.yaml sync");
}

fn in_directory(directory: &str) -> Repo {
    let repo = alone(
        &format!("{directory}/1.yaml"),
        "releases: [{name: toys, chart: ../charts/toys}]",
    );
    repo.write(
        format!("{directory}/2.yaml"),
        "releases: [{name: shelf, chart: ../charts/shelf}]",
    );
    repo
}

#[test]
fn the_files_of_a_directory_run_at_once_unless_a_command_orders_them() {
    for (script, expected) in [
        ("", "race crd-order shelf"),
        ("helmfile -f helmfile.d sync", "race crd-order shelf"),
        ("helmfile --sequential-helmfiles apply", ""),
        (
            "helmfile -f helmfile.d/1.yaml sync; helmfile -f helmfile.d/2.yaml sync",
            "",
        ),
        ("for it in helmfile.d/*; do helmfile -f $it sync; done", ""),
    ] {
        let repo = in_directory("helmfile.d");
        let faults = repo.write("up.sh", script).check(&[]).faults();
        assert_eq!(faults.concat(), expected, "{script}");
    }
}

#[test]
fn an_included_directory_runs_at_once_and_a_pattern_in_turn() {
    let repo = in_directory("parts");
    repo.write("helmfile.yaml", "helmfiles: [parts/*.yaml]");
    assert!(repo.check(&[]).faults().is_empty());
    repo.write("helmfile.yaml", "helmfiles: [parts]");
    assert_eq!(repo.check(&[]).faults(), ["race crd-order shelf"]);
    repo.write("justfile", "up:\n  helmfile sync --sequential-helmfiles");
    assert!(repo.check(&[]).faults().is_empty());
    repo.wavegraph(&["runbook"])
        .says("sync --sequential-helmfiles");
}
