//! `WAVEGRAPH_LOG`.

use wavegraph_testkit::{Output, Repo};

/// Checks two phases, of which one needs something that is granted and has an escape in its name.
fn check(level: &str) -> Output {
    let config = r#"
version: 1
present: ["Secret/vault/key\e"]
phases:
  - {name: unseal, needs: ["Secret/vault/key\e"]}
  - {name: seed, after: [unseal]}
"#;
    let repo = Repo::new([("wavegraph.yaml", config)]);
    Output::of(
        repo.wavegraph_command()
            .args(["check", "--format", "json"])
            .env("WAVEGRAPH_LOG", level),
    )
}

#[test]
fn debug_follows_the_passes_and_leaves_the_result_alone() {
    let (quiet, logged) = (check("").success(), check("debug").success());
    assert_eq!(quiet.stderr, "");
    assert_eq!(logged.stdout, quiet.stdout);

    let mut rest = logged.stderr.as_str();
    for wanted in [
        r#"pass{name="discover"}: done phases=0 needs=0 gates=0"#,
        r#"pass{name="declared-phases"}: done phases=2 needs=1 gates="#,
        r#"pass{name="rules"}: done phases=2"#,
    ] {
        let found = rest.split_once(wanted);
        (_, rest) = found.unwrap_or_else(|| panic!("no `{wanted}` in {}", logged.stderr));
    }
    assert!(!logged.stderr.contains("granted"));
}

#[test]
fn trace_adds_each_grant_without_control_characters() {
    let log = check("trace").success().stderr;
    assert!(
        log.contains(r"granted resource=Secret/vault/key\u{1b}"),
        "{log}"
    );
    assert!(!log.contains('\u{1b}'));
}

#[test]
fn an_unknown_level_is_wrong_usage() {
    check("loud").exits(2).says("set it to debug or trace");
}
