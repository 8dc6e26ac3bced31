use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use tempfile::TempDir;

use super::GitTree;
use crate::{ReadError, Sources, limits};

fn git(directory: &Path, arguments: &[&str]) -> String {
    let mut git = Command::new("git");
    git.arg("-C").arg(directory).args([
        "-c",
        "user.name=Test",
        "-c",
        "user.email=test@example.com",
    ]);
    let output = git.args(arguments).output().unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

fn write(directory: &Path, file: &str, text: &str) {
    let file = directory.join(file);
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, text).unwrap();
}

fn commit(directory: &Path) {
    git(directory, &["add", "-A"]);
    git(directory, &["commit", "-qm", "Save"]);
}

fn repository(files: &[(&str, &str)]) -> TempDir {
    let top = TempDir::new().unwrap();
    git(top.path(), &["init", "-q"]);
    for (file, text) in files {
        write(top.path(), file, text);
    }
    commit(top.path());
    top
}

fn at_head(directory: &Path) -> Sources {
    Sources::new(Arc::new(GitTree::open(directory, "HEAD").unwrap()))
}

#[test]
fn a_subdirectory_is_read_as_it_was() {
    let top = repository(&[
        ("infra/apps/波 \"a\".yaml", "old"),
        ("infra/b", ""),
        ("other", "x"),
    ]);
    write(top.path(), "infra/apps/波 \"a\".yaml", "new");
    write(top.path(), "infra/added", "new");
    let sources = at_head(&top.path().join("infra"));
    assert_eq!(sources.all_files(), ["apps/波 \"a\".yaml", "b"]);
    assert_eq!(sources.bytes("b").unwrap(), b"");
    assert_eq!(sources.bytes("apps/波 \"a\".yaml").unwrap(), b"old");
    assert_eq!(
        fs::read(top.path().join("infra/apps/波 \"a\".yaml")).unwrap(),
        b"new"
    );
}

#[test]
fn a_directory_that_did_not_exist_is_empty() {
    let top = repository(&[("a", "")]);
    write(top.path(), "new/b", "");
    assert!(at_head(&top.path().join("new")).all_files().is_empty());
}

#[test]
fn ignored_files_are_shown_as_they_are_today() {
    let top = repository(&[(".gitignore", "*.tgz\nvendor/\n"), ("app/Chart.yaml", "")]);
    write(top.path(), "app/charts/redis.tgz", "archive");
    write(top.path(), "vendor/deep/main.tf", "");
    write(top.path(), "app/added.yaml", "");
    let sources = at_head(top.path());
    let files = [
        ".gitignore",
        "app/Chart.yaml",
        "app/charts/redis.tgz",
        "vendor/deep/main.tf",
    ];
    assert_eq!(sources.files_with_ignored(), files);
    assert_eq!(sources.bytes("app/charts/redis.tgz").unwrap(), b"archive");
}

#[test]
fn a_file_past_the_limit_does_not_disturb_the_next() {
    let top = repository(&[
        ("large", &"x".repeat(limits::FILE_SIZE as usize + 10)),
        ("small", "y"),
    ]);
    let sources = at_head(top.path());
    assert_eq!(sources.bytes("large"), Err(ReadError::TooLarge));
    assert_eq!(sources.bytes("small").unwrap(), b"y");
}

#[test]
fn only_a_commit_is_a_revision() {
    let top = repository(&[("a", "")]);
    for revision in ["nowhere", "--all", "HEAD:a", "^HEAD", ""] {
        let error = GitTree::open(top.path(), revision).err().unwrap();
        assert!(
            error.to_string().contains("no such commit"),
            "{revision}: {error}"
        );
    }
}

#[test]
fn trees_that_multiply_are_refused() {
    let top = repository(&[(&"n".repeat(200), "")]);
    for _ in 0..8 {
        let inner = git(top.path(), &["rev-parse", "HEAD^{tree}"]);
        let entries: String = (0..10)
            .map(|name| format!("040000 tree {inner}\t{name}\n"))
            .collect();
        write(top.path(), "entries", &entries);
        let mut mktree = Command::new("git");
        mktree
            .current_dir(top.path())
            .arg("mktree")
            .stdin(fs::File::open(top.path().join("entries")).unwrap());
        let outer = String::from_utf8(mktree.output().unwrap().stdout).unwrap();
        let commit = git(top.path(), &["commit-tree", "-m", "Nest", outer.trim()]);
        git(top.path(), &["update-ref", "HEAD", &commit]);
    }
    assert!(
        GitTree::open(top.path(), "HEAD")
            .err()
            .unwrap()
            .to_string()
            .contains("the limit")
    );
}

#[cfg(unix)]
#[test]
fn links_are_followed_inside_the_directory_only() {
    let top = repository(&[("infra/real", "text"), ("secret", "")]);
    std::os::unix::fs::symlink("real", top.path().join("infra/near")).unwrap();
    std::os::unix::fs::symlink("../secret", top.path().join("infra/far")).unwrap();
    commit(top.path());
    let sources = at_head(&top.path().join("infra"));
    assert_eq!(sources.bytes("near").unwrap(), b"text");
    assert_eq!(sources.bytes("far"), Err(ReadError::Outside));
}

#[cfg(unix)]
#[test]
fn the_configuration_starts_no_program() {
    let top = repository(&[
        ("a", "text"),
        ("gone", "fetched on demand"),
        (".gitattributes", "* filter=x\n"),
    ]);
    let gone = git(top.path(), &["rev-parse", "HEAD:gone"]);
    fs::remove_file(
        top.path()
            .join(".git/objects")
            .join(&gone[..2])
            .join(&gone[2..]),
    )
    .unwrap();
    let mark = top.path().join("ran");
    let touch = format!("touch '{}'; false", mark.display());
    for (key, value) in [
        ("core.fsmonitor", touch.as_str()),
        ("core.pager", &touch),
        ("filter.x.smudge", &touch),
        ("filter.x.clean", &touch),
        ("remote.origin.uploadpack", &touch),
        ("remote.origin.url", "."),
        ("remote.origin.promisor", "true"),
        ("protocol.file.allow", "always"),
    ] {
        git(top.path(), &["config", key, value]);
    }

    let tree = Arc::new(GitTree::open(top.path(), "HEAD").unwrap());
    let sources = Sources::new(tree.clone());
    assert_eq!(sources.bytes("a").unwrap(), b"text");
    assert!(sources.bytes("gone").is_err());
    assert_eq!(tree.lost_file().as_deref(), Some("gone"));
    assert!(!mark.exists());

    git(top.path(), &["ls-files", "--others"]);
    assert!(mark.exists(), "plain git does obey this configuration");
}
