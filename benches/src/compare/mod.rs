//! The table of speeds: a cold `wavegraph check` beside the tools that only render or list.

mod itself;
mod peers;
mod work;

use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempDir;
use wavegraph_benches::generate::{self, Files};
use wavegraph_core::{Loader, Platform};

use crate::Result;
use crate::measure::{Job, Measured};

pub(crate) const SEED: u64 = 1;

#[derive(Clone, Copy)]
enum Target {
    Faster(f64),
    AtMostSlower(f64),
}

/// A repository, with a timed check of it and the same analysis in process, which says what work it did.
struct Subject {
    name: String,
    directory: PathBuf,
    platform: Platform,
    check: Measured,
    _scratch: Option<TempDir>,
}

impl Subject {
    fn new(binary: &Path, name: String, directory: &Path) -> Result<Subject> {
        let check = Job::new(directory).then(binary, &["check"]).measure()?;
        let platform = Loader::new(directory).load()?;
        let all_phases = format!(" of {} phase", platform.phases().len());
        let is_coverage = |line: &str| line.contains(". Read ") && line.contains(&all_phases);
        require(check.count(is_coverage) == 1, "wavegraph's check")?;
        Ok(Subject {
            name,
            directory: directory.into(),
            platform,
            check,
            _scratch: None,
        })
    }

    fn generated(binary: &Path, name: &str, files: &Files) -> Result<Subject> {
        let scratch = written(files)?;
        let subject = Subject::new(binary, name.into(), scratch.path())?;
        require(
            subject.platform.blind_spots().is_empty(),
            "wavegraph's check",
        )?;
        Ok(Subject {
            _scratch: Some(scratch),
            ..subject
        })
    }
}

pub(crate) fn written(files: &Files) -> Result<TempDir> {
    let scratch = tempfile::Builder::new().prefix("platform").tempdir()?;
    generate::write(scratch.path(), files)?;
    Ok(scratch)
}

pub(crate) fn require(did_its_work: bool, who: &str) -> Result<()> {
    if did_its_work {
        Ok(())
    } else {
        Err(format!("{who} did not do the work").into())
    }
}

fn print_row(work: &str, ours: &Measured, beside: &str, theirs: &Measured, target: Target) {
    let shown = |measured: &Measured| match (
        measured.time.as_secs_f64() * 1000.0,
        measured.peak_bytes >> 20,
    ) {
        (milliseconds, 0) => format!("{milliseconds:.0} ms"),
        (milliseconds, mebibytes) => format!("{milliseconds:.0} ms, {mebibytes} MiB"),
    };
    let slower = ours
        .time
        .div_duration_f64(theirs.time.max(Duration::from_nanos(1)));
    let (ratio, goal, is_met) = match target {
        Target::Faster(times) => (
            format!("{:.0} times faster", 1.0 / slower),
            format!("{times}"),
            1.0 / slower >= times,
        ),
        Target::AtMostSlower(times) => (
            format!("{slower:.1} times as long"),
            format!("at most {times}"),
            slower <= times,
        ),
    };
    println!(
        "| {work} | {} | {beside} | {} | {ratio} | {goal}{} |",
        shown(ours),
        shown(theirs),
        if is_met { "" } else { ", **missed**" }
    );
}

/// One row that cannot be measured does not cost the others.
fn attempt(name: &str, row: Result<()>) {
    if let Err(error) = row {
        eprintln!("{name}: {error}");
    }
}

pub(crate) fn print_table(binary: &Path, checkouts: &[PathBuf]) -> Result<()> {
    println!(
        "| Work | wavegraph | Beside | Which takes | Ratio | Target |\n|---|---|---|---|---|---|"
    );
    let root = Subject::generated(
        binary,
        "A root of 1,000 resources",
        &generate::root_module(1000, SEED),
    )?;
    attempt(&root.name, peers::tofu(&root, 1000));
    let units = Subject::generated(
        binary,
        "200 Terragrunt units",
        &generate::terragrunt(200, SEED),
    )?;
    attempt(&units.name, peers::terragrunt(&units));
    let flux = Subject::generated(
        binary,
        "100 generated Kustomizations",
        &generate::flux(100, SEED),
    )?;
    attempt(&flux.name, peers::kustomize(&flux));
    for checkout in checkouts {
        let name = checkout.file_name().unwrap_or_default().to_string_lossy();
        match Subject::new(binary, name.to_string(), checkout) {
            Ok(subject) => [
                peers::kustomize,
                peers::flux_local,
                peers::helm,
                peers::parser,
            ]
            .into_iter()
            .for_each(|peer| attempt(&name, peer(&subject))),
            Err(error) => attempt(&name, Err(error)),
        }
    }
    let argocd = Subject::generated(
        binary,
        "1,000 generated Applications",
        &generate::argocd(1000, SEED),
    )?;
    attempt(&argocd.name, peers::parser(&argocd));
    itself::fix(binary, &argocd)?;

    itself::planner()
}
