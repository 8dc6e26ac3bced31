//! Finding real tools, and skipping the tests whose tools are missing.

use std::ffi::{OsStr, OsString};
use std::fs::OpenOptions;
use std::io::Write;
use std::path::PathBuf;
use std::{env, io, thread};

use crate::repo::checkout;

/// A program that is installed. Give a reference to [`Repo::run`](crate::Repo::run).
#[derive(Debug, Clone)]
pub struct Tool(PathBuf);

impl AsRef<OsStr> for Tool {
    fn as_ref(&self) -> &OsStr {
        self.0.as_os_str()
    }
}

/// Finds a program in `$WAVEGRAPH_TOOLS/bin`, else `.tools/bin`, else on `PATH`.
///
/// A missing one [`skip`]s the test, which should then return:
///
/// ```no_run
/// let Some(helm) = wavegraph_testkit::tool("helm") else { return };
/// ```
pub fn tool(name: &str) -> Option<Tool> {
    let mut candidates = directories().map(|directory| directory.join(name));
    candidates
        .find(|path| path.is_file())
        .map(Tool)
        .or_else(|| skip(&format!("{name} is not installed")))
}

/// Finds several programs, as [`tool`] does.
pub fn tools<const N: usize>(names: [&str; N]) -> Option<[Tool; N]> {
    names
        .into_iter()
        .map(tool)
        .collect::<Option<Vec<_>>>()?
        .try_into()
        .ok()
}

/// Reports that the running test cannot run here, and gives `None` for it to return on.
///
/// The report goes to the file `$WAVEGRAPH_SKIPPED`, else to the terminal. Under CI the test fails.
pub fn skip<T>(reason: &str) -> Option<T> {
    let line = format!("skipped {}: {reason}\n", test_name());
    assert!(
        env::var_os("CI").is_none_or(|value| value.is_empty()),
        "CI may not skip a test: {line}"
    );
    // Unlike eprintln, a direct write is not captured by the test harness.
    let written = match env::var_os("WAVEGRAPH_SKIPPED") {
        Some(path) => {
            let file = OpenOptions::new().create(true).append(true).open(path);
            file.and_then(|mut file| file.write_all(line.as_bytes()))
        }
        None => io::stderr().write_all(line.as_bytes()),
    };
    written.expect("the skip is recorded");
    None
}

/// The test harness names each thread after its test.
pub(crate) fn test_name() -> String {
    thread::current()
        .name()
        .unwrap_or("an unnamed test")
        .to_owned()
}

/// Where `scripts/test` installs the real tools.
pub(crate) fn prefix() -> PathBuf {
    env::var_os("WAVEGRAPH_TOOLS").map_or_else(|| checkout().join(".tools"), PathBuf::from)
}

/// A `PATH` on which the real tools come first.
pub(crate) fn search_path() -> OsString {
    env::join_paths(directories()).expect("no directory holds the separator of PATH")
}

fn directories() -> impl Iterator<Item = PathBuf> {
    let inherited: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    [prefix().join("bin"), prefix().join("venv/bin")]
        .into_iter()
        .chain(inherited)
}
