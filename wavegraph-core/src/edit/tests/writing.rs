//! Changes as a diff, and on disk.

use super::*;

/// A directory with `a.yaml` and `b.yaml`, and changes to both that also add `new/deep/c.yaml`.
fn pending() -> (tempfile::TempDir, Changes) {
    let directory = tempfile::tempdir().unwrap();
    for name in ["a.yaml", "b.yaml"] {
        fs::write(directory.path().join(name), "k: 1\n").unwrap();
    }
    let sources = Sources::new(Arc::new(DiskTree::open(directory.path()).unwrap()));
    let mut editor = Editor::new(&sources);
    for name in ["a.yaml", "b.yaml"] {
        editor
            .set(
                &sources.file(name).unwrap().yaml().documents[0],
                &["k"],
                &json!(2),
            )
            .unwrap();
    }
    editor.create("new/deep/c.yaml", "c: 1\n").unwrap();
    let changes = editor.finish();
    (directory, changes)
}

#[test]
fn changes_read_as_a_diff() {
    let diff = pending().1.diff();
    assert!(
        diff.starts_with("--- a/a.yaml\n+++ b/a.yaml\n@@ -1 +1 @@\n-k: 1\n+k: 2\n"),
        "{diff}"
    );
    assert!(
        diff.ends_with("--- /dev/null\n+++ b/new/deep/c.yaml\n@@ -0,0 +1 @@\n+c: 1\n"),
        "{diff}"
    );
}

#[cfg(unix)]
#[test]
fn writing_keeps_permissions_and_leaves_nothing_else() {
    use std::os::unix::fs::PermissionsExt;
    let (directory, changes) = pending();
    let a = directory.path().join("a.yaml");
    fs::set_permissions(&a, PermissionsExt::from_mode(0o640)).unwrap();
    changes.write().unwrap();
    assert_eq!(fs::read_to_string(&a).unwrap(), "k: 2\n");
    assert_eq!(a.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 3);
}

#[cfg(unix)]
#[test]
fn one_obstacle_stops_every_write() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let refusal = |obstruct: &dyn Fn(&std::path::Path) -> std::io::Result<()>| {
        let (directory, changes) = pending();
        obstruct(directory.path()).unwrap();
        let entries = || fs::read_dir(directory.path()).unwrap().count();
        let before = entries();
        let error = changes.write().unwrap_err();
        assert_eq!(
            fs::read_to_string(directory.path().join("a.yaml")).unwrap(),
            "k: 1\n"
        );
        assert_eq!(entries(), before);
        error
    };
    assert!(matches!(
        refusal(&|root| fs::write(root.join("b.yaml"), "k: 9\n")),
        WriteError::Changed(_)
    ));
    assert!(matches!(
        refusal(&|root| fs::remove_file(root.join("b.yaml"))),
        WriteError::Changed(_)
    ));
    let protect = |root: &std::path::Path| {
        fs::set_permissions(root.join("b.yaml"), PermissionsExt::from_mode(0o444))
    };
    assert!(matches!(refusal(&protect), WriteError::ReadOnly(_)));
    assert!(matches!(
        refusal(&|root| fs::create_dir_all(root.join("new/deep/c.yaml"))),
        WriteError::Exists(_)
    ));
    assert!(matches!(
        refusal(&|root| symlink(".", root.join("new"))),
        WriteError::Outside(_)
    ));
}

#[test]
fn a_failure_midway_undoes_what_was_done() {
    let (directory, mut changes) = pending();
    // `new/deep` is free when it is checked, and a directory by the time that it is written.
    changes.record("new/deep".into(), None, Some(b"x".to_vec()));
    changes.record("first.yaml".into(), None, Some(b"x".to_vec()));
    assert!(changes.write().is_err());
    assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 2);
}
