//! Downloads one revision of a Git repository, through the user's `git`.

use std::path::Path;
use std::process::Command;
use std::time::Duration;
use std::{fs, io, thread};

use wavegraph_gotemplate::version::{self, Constraint};
use wavegraph_source::{GitUrl, read_text};

use super::http;
use super::program::{self, Quota};

/// The most bytes of a transfer, and of a checkout.
const SIZE: u64 = 1 << 30;

/// A bare repository that lives for one download.
pub(super) struct Git<'a> {
    pub(super) directory: &'a Path,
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
        program::run(self.command().args(arguments), self.quota())
    }

    fn quota(&self) -> Quota<'_> {
        Quota {
            path: self.directory,
            bytes: SIZE,
        }
    }

    /// Runs a command that reaches the server, and again if that is busy. Git shows a reply's headers
    /// only in its trace.
    fn ask_server(&self, arguments: &[&str]) -> io::Result<String> {
        let trace = self.directory.join("trace");
        let mut waited: u64 = 0;
        let mut retries = 0;
        loop {
            fs::write(&trace, "")?;
            let mut git = self.command();
            git.env("GIT_TRACE_CURL", &trace)
                .env("GIT_TRACE_CURL_NO_DATA", "1");
            let error = match program::run(git.args(arguments), self.quota()) {
                Err(error) if http::is_busy(&error) => error,
                ended => return ended,
            };
            let seconds = retry_after(&read_text(&trace)?).unwrap_or(1 << retries);
            waited = waited.saturating_add(seconds);
            if retries == http::RETRIES || waited > http::PATIENCE {
                return Err(http::still_busy(&error));
            }
            thread::sleep(Duration::from_secs(seconds));
            retries += 1;
        }
    }

    /// A few small objects can stand for a huge tree, so it is measured before it is written.
    fn check_size(&self, commit: &str) -> io::Result<()> {
        let listed = self.run(&["ls-tree", "-r", "-t", "--long", commit])?;
        // Directories and submodules have `-` for a size.
        let size = |line: &str| line.split_whitespace().nth(3)?.parse::<u64>().ok();
        if listed.lines().filter_map(size).sum::<u64>() > SIZE {
            return Err(self.quota().exceeded());
        }
        Ok(())
    }

    pub(super) fn export(&self, url: &str, revision: &str, content: &Path) -> io::Result<()> {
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
        self.check_size(&commit)?;
        let mut check_out = self.command();
        check_out
            .env("GIT_WORK_TREE", content)
            .args(["read-tree", "--reset", "-u", &commit]);
        program::run(&mut check_out, self.quota())?;
        if content.join(".gitmodules").is_file() {
            self.keep_submodule_commits(url, content)?;
        }
        Ok(())
    }

    /// Leaves what a clone would tell of its submodules, so that one can be fetched when it is needed.
    fn keep_submodule_commits(&self, url: &str, content: &Path) -> io::Result<()> {
        let kept = content.join(".git");
        fs::create_dir(&kept)?;
        fs::copy(self.directory.join("index"), kept.join("index"))?;
        let parsed = GitUrl::new(url);
        let origin = match parsed.scheme() {
            Some("ssh") => parsed.without_password(),
            _ => parsed.without_credentials(),
        };
        let mut config = self.command();
        config.args(["config", "--file"]).arg(kept.join("config"));
        program::run(config.args(["remote.origin.url", &origin]), self.quota()).map(drop)
    }

    /// Returns a name for the commit.
    fn fetch(&self, url: &str, revision: &str) -> io::Result<String> {
        let tag = self.newest_tag(url, revision)?;
        let revision = tag.as_deref().unwrap_or(revision);
        let fetched = self.ask_server(&[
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
            Err(error) if is_hash(revision) && !http::is_busy(&error) => {
                self.ask_server(&[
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
        let listed = self.ask_server(&["ls-remote", "--tags", "--refs", "--", url])?;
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

fn is_hash(revision: &str) -> bool {
    revision.len() >= 7 && revision.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// The seconds in the last `Retry-After` of a trace.
fn retry_after(trace: &str) -> Option<u64> {
    let trace = trace.to_ascii_lowercase();
    let (_, after) = trace.rsplit_once("recv header: retry-after:")?;
    after.lines().next()?.trim().parse().ok()
}
