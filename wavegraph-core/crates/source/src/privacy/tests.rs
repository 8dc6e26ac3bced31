use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use super::Privacy;
use crate::{DiskTree, Sources};

fn git(directory: &Path, arguments: &[&str]) -> std::process::Output {
    let mut git = Command::new("git");
    git.current_dir(directory)
        .args(["-c", "user.name=t", "-c", "user.email=t@example.com"]);
    git.env_remove("GIT_DIR")
        .env_remove("GIT_INDEX_FILE")
        .args(arguments)
        .output()
        .unwrap()
}

fn write(top: &Path, files: &[(&str, &str)]) {
    for (file, text) in files {
        fs::create_dir_all(top.join(file).parent().unwrap()).unwrap();
        fs::write(top.join(file), text).unwrap();
    }
}

fn open(directory: &Path) -> Sources {
    Sources::new(Arc::new(DiskTree::open(directory).unwrap()))
}

#[test]
fn what_is_ignored_is_what_git_says() {
    let paths = [
        "a.tfvars",
        "keep.tfvars",
        "forced.tfvars",
        "local/main.tf",
        "local/keep.tfvars",
        "deep/local/main.tf",
        "deep/b.tfvars",
        "deep/absent/notes.txt",
        "notes.txt",
        "scratch",
        "scratch/new/file.yaml",
        "mine.yaml",
        "main.tf",
    ];
    for (format, index_version) in [("sha1", "2"), ("sha1", "4"), ("sha256", "2")] {
        let top = tempfile::tempdir().unwrap();
        git(top.path(), &["init", "--object-format", format]);
        write(
            top.path(),
            &[
                (".gitignore", "*.tfvars\r\n!keep.tfvars\n/infra/local/\n[\n"),
                (".git/info/exclude", "mine.yaml\n"),
                ("infra/.gitignore", "scratch/\n"),
                ("infra/deep/.gitignore", "!b.tfvars\n*.txt\n"),
                ("infra/scratch/x", ""),
                ("infra/forced.tfvars", ""),
                ("infra/added-later.tf", ""),
            ],
        );
        let infra = top.path().join("infra");
        git(
            &infra,
            &["add", "--force", ".gitignore", "deep", "forced.tfvars"],
        );
        git(&infra, &["add", "--intent-to-add", "added-later.tf"]);
        git(&infra, &["update-index", "--index-version", index_version]);
        let whole = open(top.path());
        let part = open(&infra);
        let mut ignored = 0;
        for path in paths {
            let expected = git(&infra, &["check-ignore", path]).status.success();
            assert_eq!(part.is_ignored_by_git(path), expected, "{path}");
            assert_eq!(
                whole.is_ignored_by_git(&format!("infra/{path}")),
                expected,
                "infra/{path}"
            );
            ignored += usize::from(expected);
        }
        assert_eq!(ignored, 7);
    }
}

#[test]
fn a_linked_work_tree_shares_the_exclusions_and_an_ignored_copy_has_none() {
    let top = tempfile::tempdir().unwrap();
    git(top.path(), &["init"]);
    git(
        top.path(),
        &["commit", "--allow-empty", "--message", "first"],
    );
    git(top.path(), &["worktree", "add", "linked"]);
    write(
        top.path(),
        &[
            (".git/info/exclude", "mine.yaml\ncopy/\n"),
            ("copy/a.yaml", ""),
        ],
    );
    assert!(open(&top.path().join("linked")).is_ignored_by_git("mine.yaml"));
    assert!(open(top.path()).is_ignored_by_git("copy/a.yaml"));
    assert!(!open(&top.path().join("copy")).is_ignored_by_git("a.yaml"));
}

#[test]
fn encrypted_files_are_known_in_every_format() {
    let privacy = |text: &str| Sources::in_memory([("file", text)]).privacy("file");
    for text in [
        "a: ENC[AES256_GCM,data:eA==]\nsops:\n  mac: ENC[AES256_GCM,data:eA==]\n",
        "{\"data\":\"ENC[AES256_GCM,data:eA==]\",\"sops\":{\"mac\":\"x\"}}",
        "{\n\t\"a\": 1,\n\t\"sops\": {\n\t\t\"lastmodified\": \"2024\"\n\t}\n}",
        "A=ENC[AES256_GCM,data:eA==]\nsops_mac=ENC[AES256_GCM,data:eA==]\n",
        "[a]\nb = 1\n\n[sops]\nmac = ENC[AES256_GCM,data:eA==]\n",
    ] {
        assert_eq!(privacy(text), Some(Privacy::Encrypted("SOPS")), "{text}");
    }
    assert_eq!(
        privacy("$ANSIBLE_VAULT;1.1;AES256\n6231\n"),
        Some(Privacy::Encrypted("ansible-vault"))
    );
    assert_eq!(privacy("sops:\n  enabled: true\n"), None);
    assert_eq!(
        privacy("decryption:\n  provider: sops # for ENC[...] values\n"),
        None
    );
}

#[test]
fn the_last_attribute_that_matches_gives_the_filter() {
    let sources = Sources::in_memory([
        (
            ".gitattributes",
            "[attr]hush filter=crypt\nvault/** filter=git-crypt diff=git-crypt\n*.bin filter=lfs\n",
        ),
        (
            "vault/.gitattributes",
            "open.yaml !filter\n\"two words\" hush\n",
        ),
    ]);
    assert_eq!(
        sources.privacy("vault/new/a.yaml"),
        Some(Privacy::Filtered("git-crypt".into()))
    );
    assert_eq!(
        sources.privacy("vault/two words"),
        Some(Privacy::Filtered("crypt".into()))
    );
    for open in ["vault/open.yaml", "a.yaml", "a.bin"] {
        assert_eq!(sources.privacy(open), None, "{open}");
    }
}

#[cfg(unix)]
#[test]
fn a_mode_is_private_only_beside_more_open_ones() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let top = tempfile::tempdir().unwrap();
    write(top.path(), &[("main.tf", ""), ("own.tfvars", "")]);
    symlink("own.tfvars", top.path().join("link.tfvars")).unwrap();
    let set_mode =
        |file, mode| fs::set_permissions(top.path().join(file), PermissionsExt::from_mode(mode));
    set_mode("main.tf", 0o644).unwrap();
    set_mode("own.tfvars", 0o600).unwrap();
    assert_eq!(open(top.path()).privacy("own.tfvars"), Some(Privacy::Mode));
    assert_eq!(open(top.path()).privacy("link.tfvars"), Some(Privacy::Mode));
    assert_eq!(open(top.path()).privacy("main.tf"), None);
    set_mode("main.tf", 0o600).unwrap();
    assert_eq!(open(top.path()).privacy("own.tfvars"), None);
}
