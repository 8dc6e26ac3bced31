//! What cannot be read never passes for empty or missing.

use super::*;

/// A tree that refuses whatever is called `locked`. Modes would not stop a test that runs as root.
struct Locked(MemoryTree);

fn refuse_locked(path: &str) -> io::Result<()> {
    if path::file_name(path).starts_with("locked") {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    Ok(())
}

impl Tree for Locked {
    fn list(&self, directory: &str) -> io::Result<Vec<TreeEntry>> {
        refuse_locked(directory)?;
        self.0.list(directory)
    }

    fn read(&self, file: &str) -> io::Result<Vec<u8>> {
        refuse_locked(file)?;
        self.0.read(file)
    }
}

fn sources() -> Sources {
    let files = [
        (".gitignore", "data/"),
        ("apps/locked/a.yaml", ""),
        ("apps/locked.yaml", ""),
        ("apps/open/b.yaml", ""),
        ("data/locked/c", ""),
    ];
    Sources::new(Arc::new(Locked(files.into_iter().collect())))
}

fn paths(unreadable: &[Unreadable]) -> Vec<&str> {
    unreadable.iter().map(|it| it.path.as_str()).collect()
}

#[test]
fn a_file_in_an_unreadable_directory_is_not_missing() {
    let sources = sources();
    assert!(matches!(
        sources.file("apps/locked/a.yaml"),
        Err(ReadError::Unreadable(_))
    ));
    assert!(sources.try_list("apps/locked/below").is_err());
    assert!(sources.try_list("apps/absent").unwrap().is_empty());
}

#[test]
fn a_walk_goes_on_and_says_where_it_could_not_look() {
    let walk = sources().try_walk("apps");
    assert_eq!(walk.files, ["apps/locked.yaml", "apps/open/b.yaml"]);
    assert_eq!(paths(&walk.unreadable), ["apps/locked"]);
}

#[test]
fn what_a_search_passed_over_is_remembered_unless_git_ignores_it() {
    let sources = sources();
    sources.files_with_ignored();
    sources.manifests_mentioning("kind");
    assert_eq!(
        paths(&sources.unreadable()),
        ["apps/locked", "apps/locked.yaml"]
    );
}

#[test]
fn a_directory_that_only_an_edit_makes_is_readable() {
    let directory = tempfile::tempdir().unwrap();
    let sources = Sources::new(Arc::new(crate::DiskTree::open(directory.path()).unwrap()));
    let edited = sources.with_edits(vec![("new/a.yaml".into(), Vec::new())]);
    assert_eq!(edited.walk(""), ["new/a.yaml"]);
    assert_eq!(edited.unreadable(), []);
}
