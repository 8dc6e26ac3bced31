//! The wall time and peak memory of other programs.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;
use wait4::Wait4;

use crate::Result;

/// Each job runs at least three times, and then until it has had this long.
const ENOUGH: Duration = Duration::from_secs(2);

#[derive(Clone, Debug, Default)]
pub(crate) struct Measured {
    pub(crate) time: Duration,
    pub(crate) peak_bytes: u64,
    /// What each command printed, if it did not fail.
    pub(crate) outputs: Vec<Option<String>>,
}

/// Commands that run one after another, with an empty home and so without any cache.
pub(crate) struct Job {
    directory: PathBuf,
    commands: Vec<Vec<OsString>>,
}

impl Job {
    pub(crate) fn new(directory: &Path) -> Job {
        Job {
            directory: directory.into(),
            commands: Vec::new(),
        }
    }

    pub(crate) fn then(mut self, program: impl AsRef<OsStr>, arguments: &[&str]) -> Job {
        let arguments = arguments.iter().map(OsString::from);
        self.commands.push(
            [program.as_ref().into()]
                .into_iter()
                .chain(arguments)
                .collect(),
        );
        self
    }

    /// The run with the median time.
    pub(crate) fn measure(self) -> Result<Measured> {
        let start = Instant::now();
        let mut runs = Vec::new();
        while runs.len() < 3 || start.elapsed() < ENOUGH {
            runs.push(self.run_once()?);
        }
        runs.sort_by_key(|run| run.time);
        Ok(runs.swap_remove(runs.len() / 2))
    }

    /// The fastest of a few runs, for work that takes too long to repeat often.
    pub(crate) fn fastest_of(self, runs: usize) -> Result<Measured> {
        let mut fastest = self.run_once()?;
        for _ in 1..runs {
            fastest = std::cmp::min_by_key(fastest, self.run_once()?, |run| run.time);
        }
        Ok(fastest)
    }

    fn run_once(&self) -> Result<Measured> {
        let home = TempDir::new()?;
        let printed = home.path().join("printed");
        let mut measured = Measured::default();
        for command in &self.commands {
            let mut timer = Command::new(std::env::current_exe()?);
            timer
                .arg("time")
                .arg(&printed)
                .arg("--")
                .args(command)
                .current_dir(&self.directory);
            timer
                .env_clear()
                .env("PATH", std::env::var_os("PATH").unwrap_or_default());
            let timed = timer.env("HOME", home.path()).output()?;
            let (time, peak_bytes, status): (Duration, u64, Option<i32>) =
                serde_json::from_slice(&timed.stdout)
                    .map_err(|_| String::from_utf8_lossy(&timed.stderr).into_owned())?;
            measured.time += time;
            measured.peak_bytes = measured.peak_bytes.max(peak_bytes);
            let output = fs::read_to_string(&printed)?;
            let has_worked = status == Some(0) || status == Some(1) && !output.is_empty();
            measured.outputs.push(has_worked.then_some(output));
        }
        Ok(measured)
    }
}

/// Runs a program, and prints its time, peak memory and status. This takes a small process of its
/// own, since a child's peak memory is never reported below its parent's.
pub(crate) fn time(printed: &Path, program: &OsStr, arguments: &[OsString]) -> Result<()> {
    let mut command = Command::new(program);
    command
        .args(arguments)
        .stdin(Stdio::null())
        .stdout(File::create(printed)?)
        .stderr(Stdio::null());
    let start = Instant::now();
    let ended = command
        .spawn()
        .map_err(|error| format!("{}: {error}", program.display()))?
        .wait4()?;
    println!(
        "{}",
        serde_json::to_string(&(start.elapsed(), ended.rusage.maxrss, ended.status.code()))?
    );
    Ok(())
}

impl Measured {
    /// How many lines of all outputs satisfy `is_counted`.
    pub(crate) fn count(&self, is_counted: impl Fn(&str) -> bool) -> usize {
        self.outputs
            .iter()
            .flatten()
            .flat_map(|output| output.lines())
            .filter(|line| is_counted(line))
            .count()
    }
}
