//! The script, with a `tofu` that only records how it was called.

use std::os::unix::fs::PermissionsExt;

use wavegraph_testkit::{Output, Repo, tool};

use crate::fixtures::*;

/// Logs its arguments, and fails while a file called `fail` holds them.
const RECORDER: &str = "#!/bin/sh\nprintf '%s\\0' \"$@\" >>calls\n! grep -qsxF -e \"$*\" fail\n";

struct Script(Repo);

impl Script {
    fn of(repo: Repo) -> Script {
        repo.write("recover.sh", page(&repo, &["--format=sh"]))
            .write("calls", "");
        for program in ["tofu", "kubectl", "rm"] {
            let file = repo.home().join(program);
            repo.write(
                &file,
                if program == "rm" {
                    "#!/bin/sh\n"
                } else {
                    RECORDER
                },
            );
            std::fs::set_permissions(file, PermissionsExt::from_mode(0o755)).unwrap();
        }
        Script(repo)
    }

    fn for_states(names: &[&str]) -> Script {
        Script::of(Repo::new(names.iter().map(|name| {
            (format!("{name}/main.tf"), r#"resource "aws_vpc" "main" {}"#)
        })))
    }

    fn run(&self, args: &[&str], answers: &str) -> Output {
        let mut command = self.0.command("bash");
        command
            .args([
                "-c",
                r#"PATH=$HOME:$PATH exec bash recover.sh "$@""#,
                "bash",
            ])
            .args(args);
        Output::with_input(&mut command, answers)
    }

    /// The directories in which `verb` has been run since the last call.
    fn take(&self, verb: &str) -> Vec<String> {
        let calls = self.0.read("calls");
        self.0.write("calls", "");
        let words: Vec<_> = calls.split('\0').collect();
        let pairs = words.windows(2).filter(|pair| pair[1] == verb);
        pairs
            .filter_map(|pair| pair[0].strip_prefix("-chdir=./").map(str::to_owned))
            .collect()
    }
}

#[test]
fn a_dry_run_shows_everything_and_runs_nothing() {
    let script = Script::for_states(&["a", "b"]);
    script
        .run(&["--dry-run"], "")
        .success()
        .says("Step 2")
        .says("tofu -chdir=./b apply")
        .never_says("Apply?");
    assert_eq!(script.0.read("calls"), "");
}

#[test]
fn it_asks_before_each_apply_unless_told_not_to() {
    let script = Script::for_states(&["a", "b"]);
    script.run(&[], "").exits(1).says("--from 1");
    assert!(script.take("apply").is_empty());
    script.run(&[], "y\nno\n").exits(1).says("--from 2");
    assert_eq!(script.take("apply"), ["a"]);
    script.run(&["--yes"], "").success().never_says("Apply?");
    assert_eq!(script.take("apply"), ["a", "b"]);
}

#[test]
fn it_stops_at_the_first_failure_and_resumes_there() {
    let script = Script::for_states(&["a", "b", "c"]);
    script.0.write("fail", "-chdir=./b apply recovery.tfplan\n");
    script
        .run(&["--yes"], "")
        .exits(1)
        .says("Stopped in step 2. To resume: recover.sh --from 2");
    assert_eq!(script.take("init"), ["a", "b"]);
    script.0.remove("fail");
    script
        .run(&["--yes", "--from=2"], "")
        .success()
        .never_says("Step 1");
    assert_eq!(script.take("apply"), ["b", "c"]);
}

#[test]
fn wrong_options_run_nothing() {
    let script = Script::for_states(&["a"]);
    for args in [
        &["--from", "2"][..],
        &["--from", "0"],
        &["--from"],
        &["--from=a[$(touch x)]"],
        &["--force"],
    ] {
        script.run(args, "").exits(2);
    }
    assert_eq!(script.0.read("calls"), "");
}

#[test]
fn only_a_person_can_say_that_a_manual_step_is_done() {
    let script = Script::of(Repo::new([(
        "wavegraph.yaml",
        "{version: 1, phases: [{name: unseal}]}",
    )]));
    script.run(&["--yes"], "").exits(1).says("Is it done?");
    script.run(&["--yes"], "y\n").success();
}

#[test]
fn a_wait_that_never_ends_stops_the_script() {
    let script = Script::of(Repo::new([
        ("root.yaml", application("root", "apps", "automated: {}")),
        ("apps/a.yaml", SETTINGS.into()),
    ]));
    let wait = "wait --timeout=5m --for=condition=Established customresourcedefinition/applications.argoproj.io\n";
    script.0.write("fail", wait);
    script
        .run(&["--yes", "--timeout", "1"], "")
        .exits(1)
        .says("--from 1");
    assert!(!script.0.read("calls").contains("apply"));
}

const ODD_NAMES: [&str; 12] = [
    "$(touch pwned)",
    "`touch pwned`",
    "a';touch pwned;'",
    "a\"; touch pwned #",
    "line\ntouch pwned",
    "-rf",
    "~",
    "*",
    "a\\",
    "caf\u{e9} \u{201c}x\u{201d}",
    "\u{1b}[2J\u{202e}",
    "!! ${x} {a,b}",
];

#[test]
fn names_stay_text() {
    let script = Script::for_states(&ODD_NAMES);
    let output = script.run(&["--yes"], "").success();
    let (mut applied, mut names) = (script.take("apply"), ODD_NAMES.to_vec());
    applied.sort();
    names.sort_unstable();
    assert_eq!(applied, names);
    assert!(!script.0.path().join("pwned").exists());
    assert!(
        !output.stdout.contains('\u{1b}') && !page(&script.0, &[]).contains(['\u{1b}', '\u{202e}'])
    );
}

#[test]
fn scripts_pass_shellcheck() {
    let Some(shellcheck) = tool("shellcheck") else {
        return;
    };
    let examples = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../examples")).unwrap();
    let examples = examples
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_dir())
        .map(Repo::copy_of);
    for script in examples
        .chain([tofu_controller()])
        .map(Script::of)
        .chain([Script::for_states(&ODD_NAMES)])
    {
        script.0.run(&shellcheck, &["recover.sh"]).success();
    }
}

#[test]
fn a_teardown_is_never_a_script() {
    let output = tofu_controller().wavegraph(&["runbook", "--teardown", "--format=sh"]);
    assert_eq!(output.exits(2).says("never a script").stdout, "");
}
