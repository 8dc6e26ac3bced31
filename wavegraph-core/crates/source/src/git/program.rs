//! Running `git` so that a repository's own configuration cannot start anything else.
//!
//! Only plumbing that applies no filter, hook or pager is used. That leaves three ways for a
//! configuration to act, each closed in `command`: a file-system monitor, a partial clone's
//! fetch of a missing object, and a bare repository committed as a directory.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use crate::limits;

/// The most bytes of file names taken from Git, which a few nested trees can multiply without end.
const LISTING_SIZE: u64 = 64 << 20;

fn command(directory: &Path, arguments: &[&str]) -> Command {
    let mut git = Command::new("git");
    git.arg("-C").arg(directory);
    git.args([
        "--no-pager",
        "-c",
        "core.fsmonitor=",
        "-c",
        "safe.bareRepository=explicit",
    ])
    .args(arguments);
    // Older releases ignore the first; the empty list of protocols then stops their fetch.
    git.env("GIT_NO_LAZY_FETCH", "1")
        .env("GIT_ALLOW_PROTOCOL", "")
        .env("GIT_OPTIONAL_LOCKS", "0");
    // A hook inherits these, and they would override the directory.
    for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
        git.env_remove(variable);
    }
    git.stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    git
}

/// A running `git`, ended when dropped.
struct Process(Child);

impl Process {
    fn start(git: &mut Command) -> io::Result<Process> {
        git.spawn()
            .map(Process)
            .map_err(|error| io::Error::other(format!("git cannot be run: {error}")))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Either fails only if the process has ended already.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// A command's one line of output. The error is Git's own first line.
pub(super) fn line(directory: &Path, arguments: &[&str]) -> io::Result<String> {
    let output = command(directory, arguments)
        .stderr(Stdio::piped())
        .output();
    let output = output.map_err(|error| io::Error::other(format!("git cannot be run: {error}")))?;
    let first = |bytes: &[u8]| {
        String::from_utf8_lossy(bytes)
            .lines()
            .next()
            .unwrap_or_default()
            .to_owned()
    };
    if output.status.success() {
        Ok(first(&output.stdout))
    } else {
        Err(io::Error::other(
            first(&output.stderr)
                .trim_start_matches("fatal: ")
                .to_owned(),
        ))
    }
}

/// The records that a command prints under `-z`.
pub(super) fn records(directory: &Path, arguments: &[&str]) -> io::Result<Vec<String>> {
    let mut process = Process::start(&mut command(directory, arguments))?;
    let mut bytes = Vec::new();
    if let Some(output) = process.0.stdout.take() {
        output.take(LISTING_SIZE + 1).read_to_end(&mut bytes)?;
    }
    if bytes.len() as u64 > LISTING_SIZE {
        let message = format!(
            "its list of files is larger than {} MiB, the limit",
            LISTING_SIZE >> 20
        );
        return Err(io::Error::other(message));
    }
    if !process.0.wait()?.success() {
        return Err(io::Error::other(
            "Git cannot list its files; this clone may not hold them",
        ));
    }
    Ok(String::from_utf8_lossy(&bytes)
        .split_terminator('\0')
        .map(str::to_owned)
        .collect())
}

/// One `git cat-file` that answers for every file, since a process for each would dominate the time.
pub(super) struct Blobs(Process);

impl Blobs {
    pub(super) fn open(directory: &Path) -> io::Result<Blobs> {
        Process::start(command(directory, &["cat-file", "--batch"]).stdin(Stdio::piped()))
            .map(Blobs)
    }

    /// A blob's content, cut one byte past the limit for a file.
    pub(super) fn read(&mut self, id: &str) -> io::Result<Vec<u8>> {
        let child = &mut self.0.0;
        let (Some(requests), Some(answers)) = (&mut child.stdin, &mut child.stdout) else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        requests.write_all(format!("{id}\n").as_bytes())?;
        // Git writes nothing beyond this answer, so the buffer ends empty.
        let mut answer = BufReader::new(answers);
        let mut header = String::new();
        answer.read_line(&mut header)?;
        let size = header
            .trim_end()
            .split_once(" blob ")
            .and_then(|(_, size)| size.parse::<u64>().ok());
        let size = size.ok_or_else(|| io::Error::other("this clone does not hold it"))?;
        let kept = size.min(limits::FILE_SIZE + 1);
        let mut bytes = vec![0; kept as usize];
        answer.read_exact(&mut bytes)?;
        io::copy(&mut answer.take(size - kept + 1), &mut io::sink())?;
        Ok(bytes)
    }
}
