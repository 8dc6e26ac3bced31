//! An `atlantis.yaml`. Follows `server/core/config/raw` in runatlantis/atlantis at 078d0a8.

use std::collections::BTreeSet;

use serde_json::{Map, Value as Json, json};
use wavegraph_source::path;

use super::{Job, Pipeline};
use crate::edit::to_yaml;
use crate::engines::terraform::runbook::cli::Cli;
use crate::engines::terraform::{Program, Runner};
use crate::runbook::shell::{Shell, inert, sh};

const HEADER: [&str; 2] = [
    "Written by `wavegraph plan --format atlantis`.",
    "Atlantis plans every project before it applies any: from nothing, plan and apply once for each group.",
];
const CUSTOM_WORKFLOWS: &str =
    "The server must set `allow_custom_workflows`, and list `workflow` in `allowed_overrides`.";
/// The workflow that units share if they need no arguments. No job has a dot in its name.
const TERRAGRUNT: &str = "terragrunt.unit";

/// Atlantis refuses `..` in a directory, takes some characters for a pattern, and runs one plan at a time.
pub(super) fn takes(cli: Cli) -> bool {
    let is_plain = |text: &str| !text.contains("..") && inert(text) == text;
    let is_workspace = |name: &str| {
        let is_usual = |it: char| it.is_ascii_alphanumeric() || "-_.".contains(it);
        is_plain(name) && name.chars().all(is_usual) && !name.starts_with(['-', '.'])
    };
    let state = cli.state;
    is_plain(&state.directory)
        && !state.directory.contains(['*', '?', '['])
        && cli
            .context
            .analysis
            .sources()
            .is_directory(&state.directory)
        && state
            .variables
            .workspace
            .as_deref()
            .is_none_or(is_workspace)
        && !cli.is_stack()
        && !cli.is_atmos()
}

pub(super) fn write(pipeline: &Pipeline) -> String {
    let mut projects = Vec::new();
    let mut workflows = Map::new();
    for job in &pipeline.jobs {
        let mut project = project(pipeline, job);
        if let Some((name, workflow)) = workflow(job) {
            project["workflow"] = json!(name);
            workflows.insert(name.to_owned(), workflow);
        }
        projects.push(project);
    }
    // Atlantis stops after a group that fails only if it runs in parallel. But projects with one directory
    // and workspace share a working copy.
    let states = pipeline.jobs.iter().map(|job| job.cli.state);
    let copies: BTreeSet<_> = states
        .map(|it| (&it.directory, &it.variables.workspace))
        .collect();
    let is_parallel = copies.len() == pipeline.jobs.len();
    let mut config = json!({
        "version": 3,
        "parallel_plan": is_parallel,
        "parallel_apply": is_parallel,
        "abort_on_execution_order_fail": true,
        "projects": projects,
    });
    let mut header = HEADER.to_vec();
    if !workflows.is_empty() {
        header.push(CUSTOM_WORKFLOWS);
        config["workflows"] = workflows.into();
    }
    pipeline.header(&header) + &to_yaml(&config)
}

fn project(pipeline: &Pipeline, job: &Job) -> Json {
    let state = job.cli.state;
    let mut project = json!({"name": job.name, "dir": path::shown(&state.directory)});
    if let Some(workspace) = &state.variables.workspace {
        project["workspace"] = json!(workspace);
    }
    if Program::of(job.cli.context.analysis.sources(), state) == Some(Program::Tofu) {
        project["terraform_distribution"] = json!("opentofu");
    }
    project["execution_order_group"] = json!(job.wave + 1);
    if !job.after.is_empty() {
        project["depends_on"] = json!(pipeline.names_before(job));
    }
    let others = files_elsewhere(job.cli);
    if !others.is_empty() {
        let own = ["*.tf*", "*.tofu*", "*.hcl"].map(str::to_owned);
        let watched: Vec<String> = own.into_iter().chain(others).collect();
        project["autoplan"] = json!({"when_modified": watched});
    }
    project
}

/// Patterns for the modules, includes and files of variables that a state reads outside its directory.
fn files_elsewhere(cli: Cli) -> BTreeSet<String> {
    let state = cli.state;
    let modules = state.outline.modules.iter();
    let directories = modules.map(|it| path::child(&it.module.directory, "*"));
    let mut files: Vec<String> = directories.collect();
    files.extend(state.variables.passed_files.iter().cloned());
    if let Runner::Terragrunt(unit) = &state.runner {
        files.extend(unit.bodies().map(|(file, _)| file.to_owned()));
    }
    files.retain(|file| {
        path::top(file).is_empty()
            && path::parent(file) != state.directory
            && !file.split('/').any(|part| part == ".terraform")
            && !file.contains(['[', '\\', '!'])
            && inert(file) == *file
    });
    let relative = files.iter().map(|it| path::relative(&state.directory, it));
    relative.collect()
}

/// The name and steps of the workflow that a state needs, unless Atlantis's own will do.
fn workflow<'a>(job: &'a Job) -> Option<(&'a str, Json)> {
    let cli = job.cli;
    let plan = sh!("plan -input=false -out=\"$PLANFILE\"");
    let apply = sh!("apply -input=false \"$PLANFILE\"");
    let has_arguments = cli.init([]) != cli.run(sh!("init"))
        || cli.evaluate(plan.clone(), &[]) != cli.run(plan.clone());
    if !has_arguments && !cli.is_terragrunt() {
        return None;
    }
    if !has_arguments && cli.state.variables.workspace.is_none() {
        let [plan, apply] = [plan, apply].map(|it| sh!("terragrunt --non-interactive {}", it));
        return Some((TERRAGRUNT, stages(vec![plan], apply)));
    }
    // The commands count from the top of the repository, and Atlantis starts in the project.
    let top = Shell::path(&path::relative(&cli.state.directory, ""));
    let from_top = |command: Shell| sh!("cd {} && {}", top, command);
    let planning = [
        cli.init([sh!("-input=false -reconfigure")]),
        cli.evaluate(plan, &[]),
    ];
    let steps = stages(planning.map(from_top).to_vec(), from_top(cli.run(apply)));
    Some((&job.name, steps))
}

fn stages(plan: Vec<Shell>, apply: Shell) -> Json {
    let step = |command: &Shell| json!({"run": {"command": command.to_string(), "shell": "bash"}});
    let plan: Vec<Json> = plan.iter().map(step).collect();
    json!({"plan": {"steps": plan}, "apply": {"steps": [step(&apply)]}})
}
