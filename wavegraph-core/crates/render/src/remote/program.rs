//! Runs one of the user's programs, and ends it if it takes too long or writes too much.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{io, thread};

/// The longest that one program runs.
const TIME: Duration = Duration::from_secs(10 * 60);
/// The most that one program prints. Git's list of a revision's files comes nearest.
const PRINTED: u64 = 64 << 20;
const BETWEEN_LOOKS: Duration = Duration::from_millis(10);

/// Where a program stores what it downloads, and how much that may be.
#[derive(Clone, Copy)]
pub(super) struct Quota<'a> {
    pub(super) path: &'a Path,
    pub(super) bytes: u64,
}

impl Quota<'_> {
    pub(super) fn exceeded(self) -> io::Error {
        io::Error::other(format!(
            "its file size is more than {} MiB, the limit",
            self.bytes >> 20
        ))
    }
}

/// Standard output, or the line in which the program says why it failed.
pub(super) fn run(command: &mut Command, quota: Quota<'_>) -> io::Result<String> {
    run_with_input(command, "", quota)
}

/// As `run`. Unlike arguments, `input` is hidden from the machine's other users.
pub(super) fn run_with_input(
    command: &mut Command,
    input: &str,
    quota: Quota<'_>,
) -> io::Result<String> {
    let program = command.get_program().display().to_string();
    // Files never fill up as pipes do, so nothing has to read them while the program runs.
    let printed = tempfile::tempdir()?;
    let [output, complaint] = ["output", "complaint"].map(|name| printed.path().join(name));
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(File::create(&output)?)
        .stderr(File::create(&complaint)?)
        .spawn()
        .map_err(|error| io::Error::other(format!("cannot run {program}: {error}")))?;
    let ended = send(&mut child, input).and_then(|()| watch(&mut child, quota, printed.path()));
    if ended.is_err() {
        child.kill()?;
        child.wait()?;
    }
    let status = ended?;
    let read = |file| fs::read(file).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    if status.success() {
        return read(&output);
    }
    let cause = cause_in(&read(&complaint)?).unwrap_or_else(|| status.to_string());
    Err(io::Error::other(format!("{program}: {cause}")))
}

fn send(child: &mut Child, input: &str) -> io::Result<()> {
    match child.stdin.take() {
        Some(mut pipe) => io::Write::write_all(&mut pipe, input.as_bytes()),
        None => Ok(()),
    }
}

fn watch(child: &mut Child, quota: Quota<'_>, printed: &Path) -> io::Result<ExitStatus> {
    let start = Instant::now();
    loop {
        let status = child.try_wait()?;
        if size_of_path(quota.path) > quota.bytes {
            return Err(quota.exceeded());
        }
        if size_of_path(printed) > PRINTED {
            return Err(io::Error::other(format!(
                "its list of files or tags is larger than {} MiB, the limit",
                PRINTED >> 20
            )));
        }
        if let Some(status) = status {
            return Ok(status);
        }
        if start.elapsed() > TIME {
            return Err(io::Error::other(format!(
                "it takes more than {} minutes, the limit",
                TIME.as_secs() / 60
            )));
        }
        thread::sleep(BETWEEN_LOOKS);
    }
}

/// A running program makes and renames files, so one that is not there counts as empty.
fn size_of_path(path: &Path) -> u64 {
    match fs::symlink_metadata(path) {
        Ok(found) if found.is_dir() => {
            let entries = fs::read_dir(path).into_iter().flatten().flatten();
            entries.map(|entry| size_of_path(&entry.path())).sum()
        }
        Ok(found) => found.len(),
        Err(_) => 0,
    }
}

fn cause_in(complaint: &str) -> Option<String> {
    let marked = complaint.lines().find_map(|line| {
        ["Error: ", "fatal: ", "curl: "]
            .iter()
            .find_map(|start| line.strip_prefix(start))
    });
    let line = marked.or(complaint.lines().last())?;
    Some(line.replace(char::is_control, " "))
}
