//! Scratch repositories, and programs run inside them.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

use crate::tool::search_path;
use crate::{Output, Report};

/// A temporary directory of files, with an empty home directory beside it. Both go when it is dropped.
#[derive(Debug)]
pub struct Repo {
    root: PathBuf,
    home: PathBuf,
    _scratch: TempDir,
}

impl Repo {
    /// A repository without files.
    pub fn empty() -> Self {
        let scratch = tempfile::tempdir().expect("a temporary directory");
        let (root, home) = (scratch.path().join("repo"), scratch.path().join("home"));
        for directory in [&root, &home] {
            fs::create_dir(directory).expect("a directory in the temporary one");
        }
        Self {
            root,
            home,
            _scratch: scratch,
        }
    }

    /// A repository of `(path, content)` pairs.
    pub fn new(files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<[u8]>)>) -> Self {
        let repo = Self::empty();
        for (path, content) in files {
            repo.write(path, content);
        }
        repo
    }

    /// A repository of the files in `archive`: see [`Repo::add`].
    #[track_caller]
    pub fn txtar(archive: &str) -> Self {
        let repo = Self::empty();
        repo.add(archive);
        repo
    }

    /// A copy of a directory, named relative to the top of this checkout, such as `examples/argocd`.
    pub fn copy_of(directory: impl AsRef<Path>) -> Self {
        Self::new(files_under(&checkout().join(directory)))
    }

    /// Writes the files in `archive`, each of which follows a `-- path --` line.
    ///
    /// The indentation of the first such line is removed from every line.
    #[track_caller]
    pub fn add(&self, archive: &str) -> &Self {
        let files = unpack(archive);
        assert!(!files.is_empty(), "no `-- path --` line in the archive");
        for (path, text) in files {
            self.write(path, text);
        }
        self
    }

    /// Creates or replaces a file.
    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().expect("a file has a parent"))
            .expect("the file's directory");
        fs::write(path, content).expect("the file is writable");
        self
    }

    /// Replaces the first occurrence of `old`, which the file must hold.
    #[track_caller]
    pub fn replace(&self, path: &str, old: &str, new: &str) -> &Self {
        let text = self.read(path);
        assert!(text.contains(old), "{path} does not hold {old:?}:\n{text}");
        self.write(path, text.replacen(old, new, 1))
    }

    /// Deletes a file.
    pub fn remove(&self, path: &str) -> &Self {
        fs::remove_file(self.root.join(path)).expect("the file exists");
        self
    }

    /// The text of a file.
    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        match fs::read_to_string(self.root.join(path)) {
            Ok(text) => text,
            Err(error) => panic!("cannot read {path}: {error}"),
        }
    }

    /// Every file outside `.git`, by path, for comparing before and after.
    pub fn snapshot(&self) -> BTreeMap<String, Vec<u8>> {
        files_under(&self.root)
    }

    /// The top of the repository.
    pub fn path(&self) -> &Path {
        &self.root
    }

    /// The home directory of the programs that run here.
    pub fn home(&self) -> &Path {
        &self.home
    }

    /// A command that runs here with an empty home, the real tools on `PATH`, and no other variable
    /// of the caller's, so that it can never pick up a real cluster or account.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.root)
            .env_clear()
            .env("HOME", &self.home)
            .env("PATH", search_path());
        command
    }

    /// Runs a program here.
    #[track_caller]
    pub fn run(&self, program: impl AsRef<OsStr>, args: &[&str]) -> Output {
        Output::of(self.command(program).args(args))
    }

    /// Runs Git here, as a fixed author at a fixed time, and asserts that it succeeds.
    #[track_caller]
    pub fn git(&self, args: &[&str]) -> Output {
        let mut git = self.command("git");
        git.env("GIT_CONFIG_NOSYSTEM", "1");
        for role in ["AUTHOR", "COMMITTER"] {
            git.env(format!("GIT_{role}_NAME"), "Test")
                .env(format!("GIT_{role}_EMAIL"), "test@example.invalid")
                .env(format!("GIT_{role}_DATE"), "2024-01-01T00:00:00Z");
        }
        Output::of(git.args(args)).success()
    }

    /// Commits every file, on branch `main` of a new Git repository if there is none. Returns the hash.
    #[track_caller]
    pub fn commit(&self, subject: &str) -> String {
        self.git(&["init", "--quiet", "--initial-branch=main"]);
        self.git(&["add", "--all"]);
        self.git(&["commit", "--quiet", "--allow-empty", "--message", subject]);
        self.git(&["rev-parse", "HEAD"]).stdout.trim().to_owned()
    }

    /// The `wavegraph` command, ready for arguments. Only tests of `wavegraph-cli` have it.
    pub fn wavegraph_command(&self) -> Command {
        self.command(env::var_os("CARGO_BIN_EXE_wavegraph").expect("a test in wavegraph-cli/tests"))
    }

    /// Runs `wavegraph` here.
    #[track_caller]
    pub fn wavegraph(&self, args: &[&str]) -> Output {
        Output::of(self.wavegraph_command().args(args))
    }

    /// Runs `wavegraph check --format json` with more arguments.
    #[track_caller]
    pub fn check(&self, args: &[&str]) -> Report {
        self.report("check", args)
    }

    /// Runs `wavegraph COMMAND --format json` with more arguments.
    #[track_caller]
    pub fn report(&self, command: &str, args: &[&str]) -> Report {
        Report::new(&self.wavegraph(&[&[command, "--format", "json"], args].concat()))
    }
}

/// The top of wavegraph's own checkout.
pub(crate) fn checkout() -> PathBuf {
    let package =
        env::var_os("CARGO_MANIFEST_DIR").unwrap_or_else(|| env!("CARGO_MANIFEST_DIR").into());
    Path::new(&package)
        .ancestors()
        .find(|directory| directory.join(".ci").is_dir())
        .expect("packages lie in the checkout")
        .to_owned()
}

fn files_under(root: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    let mut pending = vec![(root.to_owned(), String::new())];
    while let Some((directory, prefix)) = pending.pop() {
        for entry in fs::read_dir(&directory).expect("the directory exists") {
            let entry = entry.expect("the directory is readable");
            let name = format!("{prefix}{}", entry.file_name().display());
            let kind = entry.file_type().expect("the entry has a type");
            if kind.is_file() {
                files.insert(name, fs::read(entry.path()).expect("the file is readable"));
            } else if kind.is_dir() && name != ".git" {
                pending.push((entry.path(), name + "/"));
            }
        }
    }
    files
}

fn unpack(archive: &str) -> Vec<(&str, String)> {
    let mut files: Vec<(&str, String)> = Vec::new();
    let mut margin = None;
    for line in archive.trim_end_matches(' ').split_inclusive('\n') {
        let indent = line.len() - line.trim_start_matches(' ').len();
        let line = &line[indent.min(margin.unwrap_or(indent))..];
        if let Some(path) = line
            .trim_end()
            .strip_prefix("-- ")
            .and_then(|rest| rest.strip_suffix(" --"))
        {
            margin.get_or_insert(indent);
            files.push((path, String::new()));
        } else if let Some((_, text)) = files.last_mut() {
            text.push_str(line);
        }
    }
    files
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_indented_archive_loses_only_its_margin() {
        let files = unpack("a comment\n  -- a/b --\n  x:\n    y: 1\n\n  ---\n  -- c --\n  ");
        assert_eq!(
            files,
            [
                ("a/b", "x:\n  y: 1\n\n---\n".to_owned()),
                ("c", String::new())
            ]
        );
    }

    #[test]
    fn programs_see_none_of_the_callers_variables() {
        let output = Repo::empty().run("env", &[]).success();
        let names: Vec<_> = output
            .stdout
            .lines()
            .filter_map(|line| line.split('=').next())
            .collect();
        assert_eq!(names, ["HOME", "PATH"]);
    }
}
