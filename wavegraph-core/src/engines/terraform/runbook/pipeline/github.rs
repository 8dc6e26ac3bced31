//! A workflow for GitHub Actions.
//!
//! The inputs of actions follow `action.yml` in opentofu/setup-opentofu at 000eeb8, in
//! cloudposse/github-action-setup-atmos, and in gruntwork-io/terragrunt-action at v3, which only installs
//! when it has no command.

use serde_json::{Map, Value as Json, json};

use super::{Job, Pipeline};
use crate::edit::to_yaml;
use crate::engines::terraform::Runner;
use crate::engines::terraform::runbook::apply::early_targets;
use crate::engines::terraform::runbook::atmos;
use crate::engines::terraform::runbook::cli::Cli;
use crate::runbook::shell::{Shell, inert, sh};

const HEADER: [&str; 2] = [
    "Written by `wavegraph plan --format github`. It is started by hand, and applies without showing a plan.",
    "Give each job its credentials and variables: `wavegraph runbook` lists them.",
];
/// The release that the commands are tested with.
const TERRAGRUNT_VERSION: &str = "1.0.6";

pub(super) fn write(pipeline: &Pipeline) -> String {
    let mut jobs = Map::new();
    for job in &pipeline.jobs {
        jobs.insert(job.name.clone(), settings(pipeline, job));
    }
    let workflow = json!({
        "name": "Apply states",
        "on": {"workflow_dispatch": {}},
        "permissions": {"contents": "read"},
        "concurrency": "apply-states",
        "defaults": {"run": {"shell": "bash"}},
        "env": {"TF_IN_AUTOMATION": "1", "TF_INPUT": "0"},
        "jobs": jobs,
    });
    pipeline.header(&HEADER) + &to_yaml(&workflow)
}

fn settings(pipeline: &Pipeline, job: &Job) -> Json {
    let cli = job.cli;
    let title = inert(cli.state.name()).replace("${{", "$ {{");
    let mut settings = json!({"name": title});
    if !job.after.is_empty() {
        settings["needs"] = json!(pipeline.names_before(job));
    }
    settings["runs-on"] = json!("ubuntu-latest");
    let script = script(cli);
    let mut variables = Map::new();
    for name in Shell::variables_in(&script) {
        let store = match name.starts_with("TF_VAR_") {
            true => "secrets",
            false => "vars",
        };
        variables.insert(name.to_owned(), json!(format!("${{{{ {store}.{name} }}}}")));
    }
    if cli.is_terragrunt() {
        variables.insert("TG_NON_INTERACTIVE".to_owned(), json!("true"));
        variables.insert("TG_TF_PATH".to_owned(), json!(cli.program()));
    }
    let mut apply = json!({"name": "Apply"});
    if !variables.is_empty() {
        apply["env"] = variables.into();
    }
    apply["run"] = json!(script);
    let mut steps = installation(cli);
    steps.push(apply);
    settings["steps"] = steps.into();
    settings
}

fn installation(cli: Cli) -> Vec<Json> {
    let program = match cli.program() {
        "tofu" => json!({"uses": "opentofu/setup-opentofu@v1", "with": {"tofu_wrapper": false}}),
        _ => json!({"uses": "hashicorp/setup-terraform@v3", "with": {"terraform_wrapper": false}}),
    };
    let mut steps = vec![json!({"uses": "actions/checkout@v4"}), program];
    if cli.is_terragrunt() {
        let with = json!({"tg_version": TERRAGRUNT_VERSION, "tf_path": cli.program()});
        steps.push(json!({"uses": "gruntwork-io/terragrunt-action@v3", "with": with}));
    }
    if cli.is_atmos() {
        let with = json!({"install-wrapper": false});
        steps.push(json!({"uses": "cloudposse/github-action-setup-atmos@v2", "with": with}));
    }
    steps
}

fn script(cli: Cli) -> String {
    let mut commands = Vec::new();
    let mut rounds = early_targets(cli.state);
    rounds.push(Vec::new());
    if let Runner::Atmos(component) = &cli.state.runner {
        for instance in &component.instances {
            // Unlike `apply`, this asks no question.
            let verb = || sh!("deploy");
            let apply =
                |targets: &Vec<String>| atmos::command(cli, component, verb(), instance, targets);
            commands.extend(rounds.iter().map(apply));
        }
    } else if cli.is_stack() {
        commands.push(cli.run(sh!("stack run --backend-bootstrap apply")));
    } else {
        commands.push(cli.init([]));
        for targets in &rounds {
            commands.push(cli.evaluate(sh!("apply -auto-approve"), targets));
        }
    }
    // GitHub evaluates `${{` before any shell sees it. A name with a `$` is always in `$'…'`, where
    // Bash reads this escape as the same brace.
    let generation = cli.generation().into_iter().flat_map(|(_, it)| it.commands);
    let commands = generation.chain(commands.iter().map(Shell::to_string));
    let lines = commands.map(|command| command + "\n");
    lines.collect::<String>().replace("${{", "$\\x7b{")
}
