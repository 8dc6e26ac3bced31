//! What a killed write leaves, and how far it is trusted.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use super::*;

const JOURNAL: &str = ".wavegraph-write/journal";

fn replaced_file(repo: &Repo) -> String {
    let before = to_fix().snapshot();
    changed_since(&to_fix(), repo)
        .into_iter()
        .find(|path| before.contains_key(path))
        .unwrap()
}

#[test]
fn copies_are_hidden_from_git_and_others_and_come_back_with_their_modes() {
    let repo = half_fixed(|repo| {
        for file in repo.snapshot().keys() {
            fs::set_permissions(repo.path().join(file), PermissionsExt::from_mode(0o600)).unwrap();
        }
    });
    let mode = |path: &str| {
        repo.path()
            .join(path)
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o777
    };
    let file = replaced_file(&repo);
    assert_eq!((mode(STAGING), mode(&file)), (0o700, 0o600));
    repo.git(&["init"]);
    repo.git(&["status", "--untracked-files=all"])
        .says(&file)
        .never_says(STAGING);
    repo.wavegraph(&["restore"]).success().says(&file);
    assert_eq!(mode(&file), 0o600);
    assert!(repo.snapshot() == to_fix().snapshot());
}

#[test]
fn an_edit_since_the_kill_is_never_overwritten() {
    let repo = half_fixed(|_| {});
    let file = replaced_file(&repo);
    repo.write(&file, repo.read(&file) + "# mine\n");
    let left = repo.snapshot();
    for arguments in [&["restore"], FIX] {
        repo.wavegraph(arguments)
            .exits(2)
            .says(&file)
            .says("edited since");
        assert!(repo.snapshot() == left);
    }
}

#[test]
fn half_a_write_is_noticed_from_above_and_below() {
    let repo = half_fixed(|_| {});
    repo.wavegraph(&["check", "a"])
        .exits(2)
        .says("stopped halfway");
    let outer = Repo::new(
        repo.snapshot()
            .into_iter()
            .map(|(path, bytes)| (format!("inner/{path}"), bytes)),
    );
    outer
        .wavegraph(FIX)
        .exits(2)
        .says("stopped halfway")
        .says("inner");
}

#[test]
fn a_journal_that_is_not_understood_changes_nothing() {
    for (old, new, reason) in [
        ("\"version\": 1", "\"version\": 2", "not in format 1"),
        ("\"files\"", "files", "damaged"),
        ("\"path\": \"", "\"path\": \"../home/", "not a plain path"),
        ("\"path\": \"", "\"path\": \"/", "not a plain path"),
        ("\"path\": \"", "\"path\": \".git/", "not a plain path"),
        ("\"path\": \"", "\"path\": \"link/", "not a plain path"),
    ] {
        let repo = half_fixed(|_| {});
        repo.write(JOURNAL, repo.read(JOURNAL).replace(old, new));
        let left = repo.snapshot();
        symlink(repo.home(), repo.path().join("link")).unwrap();
        for command in ["restore", "check"] {
            repo.wavegraph(&[command]).exits(2).says(reason);
        }
        fs::remove_file(repo.path().join("link")).unwrap();
        assert!(repo.snapshot() == left);
    }
}

#[test]
fn a_write_in_progress_is_not_undone() {
    let repo = half_fixed(|_| {});
    let held = fs::File::open(repo.path()).unwrap();
    held.lock().unwrap();
    let left = repo.snapshot();
    repo.wavegraph(FIX)
        .exits(2)
        .says("another wavegraph is writing");
    assert!(repo.snapshot() == left);
}
