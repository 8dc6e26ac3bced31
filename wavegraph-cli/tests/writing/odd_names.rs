//! Whatever a file is called, its name stays text in every output.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use super::*;

const NAMES: [&str; 4] = [
    "a/two words é.yaml",
    "a/\"quoted\" \\ `so`,%0A.yaml",
    "a/one\n::error::two\r\t.yaml",
    "a/\u{1b}[31m\u{9b}0m\u{202e}.yaml",
];

fn with_name(name: &str) -> Repo {
    let repo = to_fix();
    repo.write(name, repo.read("a/all.yaml"))
        .remove("a/all.yaml");
    repo
}

#[track_caller]
fn assert_text(output: &Output) {
    let text = format!("{}{}", output.stdout, output.stderr);
    let is_odd = |it: char| it.is_control() && !"\n\t".contains(it) || it == '\u{202e}';
    assert!(
        !text.contains(is_odd) && !text.contains("\n::error::two"),
        "{text:?}"
    );
}

#[test]
fn git_and_patch_apply_the_diff() {
    for name in NAMES {
        let written = with_name(name);
        let output = written.wavegraph(FIX).success();
        assert_text(&output);
        for (program, argument) in [("git", "apply"), ("patch", "-p1")] {
            let patched = with_name(name);
            Output::with_input(patched.command(program).arg(argument), &output.stdout).success();
            assert!(
                patched.snapshot() == written.snapshot(),
                "{program}: {name:?}"
            );
        }
    }
}

#[test]
fn no_report_holds_a_control_character() {
    for name in NAMES {
        let repo = with_name(name);
        repo.write(
            name.replace("a/", "b/"),
            fixtures::config_map("x\u{9b}\u{1b}"),
        );
        for format in ["text", "github", "sarif", "markdown"] {
            assert_text(&repo.wavegraph(&["check", "--format", format]).exits(1));
        }
    }
}

#[test]
fn a_name_that_is_not_utf_8_is_a_blind_spot_that_says_so() {
    let repo = to_fix();
    repo.write(OsStr::from_bytes(b"a/caf\xe9.yaml"), "")
        .wavegraph(&["check", "-v"])
        .says("a/caf\u{fffd}.yaml cannot be read: its name is not UTF-8");
}
