//! Each peer, given the same work. One that has nothing to do in a repository prints no row.

use std::fs;

use wavegraph_core::PhaseKind;

use super::{Subject, Target, print_row, require, work};
use crate::Result;
use crate::measure::Job;

fn is_object(line: &str) -> bool {
    line.starts_with("kind: ")
}

fn phases_of(subject: &Subject, kind: PhaseKind) -> usize {
    subject
        .platform
        .phases()
        .iter()
        .filter(|phase| phase.kind == kind)
        .count()
}

/// Only runs that succeed are timed, so failures never count in wavegraph's favour.
fn render_all(
    subject: &Subject,
    program: &str,
    beside: &str,
    mut runs: Vec<Vec<&str>>,
    target: Target,
) -> Result<()> {
    let job = |runs: &[Vec<&str>]| {
        runs.iter()
            .fold(Job::new(&subject.directory), |job, arguments| {
                job.then(program, arguments)
            })
    };
    if runs.is_empty() {
        return Ok(());
    }
    let mut theirs = job(&runs).measure()?;
    if theirs.outputs.contains(&None) {
        let mut outputs = theirs.outputs.iter();
        runs.retain(|_| outputs.next().is_some_and(Option::is_some));
        require(!runs.is_empty(), program)?;
        theirs = job(&runs).measure()?;
    }
    let (rendered, placed) = (theirs.count(is_object), subject.platform.objects().count());
    require(rendered > 0, program)?;
    let work = format!("{} ({placed} objects)", subject.name);
    print_row(
        &work,
        &subject.check,
        &format!("{} runs of `{beside}` ({rendered} objects)", runs.len()),
        &theirs,
        target,
    );
    Ok(())
}

pub(super) fn kustomize(subject: &Subject) -> Result<()> {
    let paths = work::kustomizations(subject)?;
    let runs = paths.iter().map(|path| {
        vec![
            "build",
            "--load-restrictor",
            "LoadRestrictionsNone",
            "--",
            path,
        ]
    });
    render_all(
        subject,
        "kustomize",
        "kustomize build",
        runs.collect(),
        Target::Faster(25.0),
    )
}

pub(super) fn helm(subject: &Subject) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let mut prepared = Vec::new();
    for (number, release) in work::releases(subject)?.into_iter().enumerate() {
        let values = scratch.path().join(format!("{number}.yaml"));
        fs::write(&values, &release.inline_values)?;
        prepared.push(release.arguments(&values));
    }
    let runs = prepared
        .iter()
        .map(|arguments| arguments.iter().map(String::as_str).collect());
    render_all(
        subject,
        "helm",
        "helm template",
        runs.collect(),
        Target::Faster(20.0),
    )
}

/// flux-local needs a Git repository, and is pointed at the directory that declares the first Kustomization.
pub(super) fn flux_local(subject: &Subject) -> Result<()> {
    let mut units = subject
        .platform
        .phases()
        .iter()
        .filter(|phase| phase.kind == PhaseKind::Kustomization && phase.parent.is_some());
    let Some(first) = units.next().and_then(|phase| phase.location.as_ref()) else {
        return Ok(());
    };
    let path = format!(
        "--path={}",
        first
            .file
            .rsplit_once('/')
            .map_or(".", |(directory, _)| directory)
    );
    let theirs = Job::new(&subject.directory)
        .then("flux-local", &["get", "ks", "--all-namespaces", &path])
        .measure()?;
    let (listed, read) = (
        theirs.count(|line| !line.starts_with("NAME")),
        phases_of(subject, PhaseKind::Kustomization),
    );
    require(listed * 2 > read, "flux-local")?;
    print_row(
        &format!("{} ({read} Kustomizations)", subject.name),
        &subject.check,
        &format!("`flux-local get ks` ({listed})"),
        &theirs,
        Target::Faster(300.0),
    );
    Ok(())
}

pub(super) fn terragrunt(subject: &Subject) -> Result<()> {
    let theirs = Job::new(&subject.directory)
        .then("terragrunt", &["dag", "graph"])
        .measure()?;
    require(
        theirs.count(|line| line.ends_with("\" ;"))
            == phases_of(subject, PhaseKind::TerraformState),
        "terragrunt",
    )?;
    print_row(
        &subject.name,
        &subject.check,
        "`terragrunt dag graph`",
        &theirs,
        Target::Faster(20.0),
    );
    Ok(())
}

pub(super) fn tofu(subject: &Subject, resources: usize) -> Result<()> {
    let theirs = Job::new(&subject.directory)
        .then("tofu", &["graph"])
        .measure()?;
    require(
        theirs.count(|line| line.contains("label = \"terraform_data.")) == resources,
        "tofu",
    )?;
    print_row(
        &subject.name,
        &subject.check,
        "`tofu graph`",
        &theirs,
        Target::Faster(20.0),
    );
    Ok(())
}

/// Only for a repository without local charts or Terraform, whose files are all that there is to read.
pub(super) fn parser(subject: &Subject) -> Result<()> {
    if !work::releases(subject)?.is_empty() || phases_of(subject, PhaseKind::TerraformState) > 0 {
        return Ok(());
    }
    let theirs = Job::new(&subject.directory)
        .then(std::env::current_exe()?, &["parse", "."])
        .measure()?;
    require(
        theirs.count(|documents| documents != "0") == 1,
        "the parser",
    )?;
    print_row(
        &subject.name,
        &subject.check,
        "reading and parsing its files",
        &theirs,
        Target::AtMostSlower(3.0),
    );
    Ok(())
}
