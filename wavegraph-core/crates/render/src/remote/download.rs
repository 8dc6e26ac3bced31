//! Downloads through the user's own `helm`, `git` and `curl`, so that their credentials apply.

use std::path::Path;
use std::process::{Command, Stdio};
use std::{fs, io};

use wavegraph_gotemplate::version::{self, Constraint};
use wavegraph_source::limits;
use wavegraph_source::manifest::Remote;

use super::helm_home::HelmHome;
use super::{ARCHIVE, FILE, address, archive};

/// Fills the empty directory `content`. `staging` is for anything else that it takes.
pub(super) fn download(
    remote: &Remote,
    helm: &HelmHome,
    staging: &Path,
    content: &Path,
) -> io::Result<()> {
    address::vet(remote).map_err(io::Error::other)?;
    let url = address::url_of(remote);
    let done = match remote {
        Remote::Chart {
            repository,
            name,
            version,
        } => {
            let mut pull = if url.scheme() == Some("oci") {
                pull_from_registry(repository, url.host(), name, version)
            } else {
                pull_from_index(helm, staging, repository, name, version)?
            };
            run(pull.current_dir(content)).and_then(|_| keep_archive(content))
        }
        Remote::Git { url, revision } => Git {
            directory: &staging.join("git"),
        }
        .export(url, revision, content),
        Remote::File { url } => file(url, &content.join(FILE)),
    };
    done.map_err(|error| io::Error::other(url.redact(&error.to_string())))
}

/// Standard output, or the line in which the program says why it failed.
fn run(command: &mut Command) -> io::Result<String> {
    let program = command.get_program().display().to_string();
    let output = command.stdin(Stdio::null()).output();
    let output =
        output.map_err(|error| io::Error::other(format!("cannot run {program}: {error}")))?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
    }
    let complaint = String::from_utf8_lossy(&output.stderr);
    let cause = complaint.lines().find_map(|line| {
        ["Error: ", "fatal: ", "curl: "]
            .iter()
            .find_map(|start| line.strip_prefix(start))
    });
    let cause = cause.or(complaint.lines().last()).map_or_else(
        || output.status.to_string(),
        |line| line.replace(char::is_control, " "),
    );
    Err(io::Error::other(format!("{program}: {cause}")))
}

fn pull_from_registry(repository: &str, host: &str, name: &str, version: &str) -> Command {
    let mut pull = Command::new("helm");
    pull.arg("pull");
    if matches!(host, "localhost" | "127.0.0.1") {
        pull.arg("--plain-http");
    }
    let chart = format!("{}/{name}", repository.trim_end_matches('/'));
    match version.find("sha256:") {
        Some(digest) => pull.arg(format!("{chart}@{}", &version[digest..])),
        None => pull.arg(format!("--version={version}")).arg(chart),
    };
    pull
}

/// Helm uses a repository's stored credentials only when it is named by its alias.
fn pull_from_index(
    helm: &HelmHome,
    staging: &Path,
    repository: &str,
    name: &str,
    version: &str,
) -> io::Result<Command> {
    let mut pull = Command::new("helm");
    // Downloads run side by side, so each keeps its own copy of the index.
    let indexes = [("HELM_REPOSITORY_CACHE", staging.join("indexes"))];
    pull.envs(indexes.clone())
        .arg("pull")
        .arg(format!("--version={version}"));
    match helm.alias(repository) {
        Some(alias) => {
            run(Command::new("helm")
                .envs(indexes)
                .args(["repo", "update", "--", &alias]))?;
            pull.arg("--").arg(format!("{alias}/{name}"))
        }
        None => pull.arg(format!("--repo={repository}")).arg(name),
    };
    Ok(pull)
}

fn keep_archive(content: &Path) -> io::Result<()> {
    let pulled = fs::read_dir(content)?
        .next()
        .ok_or_else(|| io::Error::other("helm saved no archive"))??
        .path();
    archive::unpack(&fs::read(&pulled)?)
        .map_err(|error| io::Error::other(format!("it is not a chart's archive: {error}")))?;
    fs::rename(pulled, content.join(ARCHIVE))
}

fn file(url: &str, destination: &Path) -> io::Result<()> {
    let mut curl = Command::new("curl");
    curl.args([
        "--silent",
        "--show-error",
        "--fail",
        "--location",
        "--globoff",
        "--netrc-optional",
    ]);
    curl.args([
        "--proto",
        "=http,https",
        "--proto-redir",
        "=http,https",
        "--max-time",
        "300",
    ]);
    curl.args([
        "--max-filesize",
        &limits::FILE_SIZE.to_string(),
        "--url",
        url,
        "--output",
    ]);
    run(curl.arg(destination)).map(drop)
}

/// A bare repository that lives for one download.
struct Git<'a> {
    directory: &'a Path,
}

impl Git<'_> {
    fn command(&self) -> Command {
        let mut git = Command::new("git");
        git.env("GIT_DIR", self.directory)
            .env("GIT_ALLOW_PROTOCOL", "https:http:ssh:git")
            .env("GIT_TERMINAL_PROMPT", "0");
        // A hook that runs wavegraph sets these for its own repository.
        for variable in [
            "GIT_WORK_TREE",
            "GIT_INDEX_FILE",
            "GIT_OBJECT_DIRECTORY",
            "GIT_COMMON_DIR",
        ] {
            git.env_remove(variable);
        }
        for setting in [
            "core.hooksPath=/dev/null",
            "core.fsmonitor=false",
            "maintenance.auto=false",
            "http.lowSpeedLimit=1",
            "http.lowSpeedTime=120",
        ] {
            git.args(["-c", setting]);
        }
        git
    }

    fn run(&self, arguments: &[&str]) -> io::Result<String> {
        run(self.command().args(arguments))
    }

    fn export(&self, url: &str, revision: &str, content: &Path) -> io::Result<()> {
        self.run(&["init", "--quiet", "--bare", "--template="])?;
        // The repository's own attributes must not start the user's filters, or change any byte.
        fs::create_dir_all(self.directory.join("info"))?;
        fs::write(
            self.directory.join("info/attributes"),
            "* -filter -text -ident -working-tree-encoding\n",
        )?;
        let commit = self.fetch(
            url,
            if revision.is_empty() {
                "HEAD"
            } else {
                revision
            },
        )?;
        run(self.command().env("GIT_WORK_TREE", content).args([
            "read-tree",
            "--reset",
            "-u",
            &commit,
        ]))
        .map(drop)
    }

    /// Returns a name for the commit.
    fn fetch(&self, url: &str, revision: &str) -> io::Result<String> {
        let tag = self.newest_tag(url, revision)?;
        let revision = tag.as_deref().unwrap_or(revision);
        let fetched = self.run(&[
            "fetch",
            "--quiet",
            "--no-tags",
            "--depth=1",
            "--",
            url,
            revision,
        ]);
        match fetched {
            Ok(_) => Ok("FETCH_HEAD".to_owned()),
            // Not every server hands out one commit, and none knows a short hash.
            Err(_)
                if revision.len() >= 7 && revision.bytes().all(|byte| byte.is_ascii_hexdigit()) =>
            {
                self.run(&[
                    "fetch",
                    "--quiet",
                    "--tags",
                    "--",
                    url,
                    "refs/heads/*:refs/remotes/origin/*",
                ])?;
                Ok(revision.to_owned())
            }
            Err(error) => Err(error),
        }
    }

    /// The newest tag within `revision`, if that is a range of versions.
    fn newest_tag(&self, url: &str, revision: &str) -> io::Result<Option<String>> {
        let is_range =
            revision.contains(['*', '<', '>', '=', '~', '^', ' ']) || revision.ends_with(".x");
        let Some(range) = Constraint::parse(revision).filter(|_| is_range) else {
            return Ok(None);
        };
        let listed = self.run(&["ls-remote", "--tags", "--refs", "--", url])?;
        let tags = listed
            .lines()
            .filter_map(|line| line.split_once("\trefs/tags/"))
            .filter_map(|(_, tag)| Some((version::parse(tag)?, tag)));
        Ok(tags
            .filter(|(version, _)| range.allows(version))
            .max()
            .map(|(_, tag)| format!("refs/tags/{tag}")))
    }
}
