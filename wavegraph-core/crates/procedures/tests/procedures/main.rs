//! Reads small repositories, and compares what their procedures do with a line for each command.

mod ansible;
mod commands;
mod discovery;
mod hostile;
#[cfg(unix)]
mod real_runs;
mod runners;
mod shell;

use wavegraph_procedures::{Action, Chart, Command, Content, Variables, read};
use wavegraph_source::Sources;

type Files<'a> = &'a [(&'a str, &'a str)];

fn sources(files: Files) -> Sources {
    Sources::in_memory(files.iter().copied())
}

fn commands_with(files: Files, name: &str, variables: &[(&str, &str)]) -> Vec<Command> {
    let variables: Variables = variables
        .iter()
        .map(|(name, value)| (name.to_string(), value.to_string()))
        .collect();
    let procedures = read(&sources(files), name, &variables).expect("it can be read");
    procedures
        .into_iter()
        .flat_map(|procedure| procedure.commands)
        .collect()
}

fn does(files: Files, name: &str) -> Vec<String> {
    commands_with(files, name, &[]).iter().map(line).collect()
}

/// What a script does that is alone in its repository.
fn script(text: &str) -> Vec<String> {
    does(&[("up.sh", text)], "up.sh")
}

/// `?` marks a conditional command, and `~` one that may fail.
fn line(command: &Command) -> String {
    let within = |namespace: &Option<String>| {
        namespace
            .as_ref()
            .map(|name| format!(" in {name}"))
            .unwrap_or_default()
    };
    let action = match &command.action {
        Action::Apply(apply) => {
            let content: Vec<String> = apply.content.iter().map(content).collect();
            let only: String = apply
                .only_kinds
                .iter()
                .map(|kind| format!(" only {kind}"))
                .collect();
            content.join(" + ") + &within(&apply.namespace) + &only
        }
        Action::Wait(wait) => {
            let verb = if wait.is_for_existence {
                "await"
            } else {
                "wait"
            };
            format!(
                "{verb} {}/{}{}",
                wait.kind,
                wait.name.as_deref().unwrap_or("*"),
                within(&wait.namespace)
            )
        }
        Action::HelmInstall(call) => format!(
            "helm {} {}{}",
            call.release,
            chart(&call.chart),
            within(&call.namespace)
        ),
        Action::Helmfile(call) => format!("helmfile {}", call.path),
        Action::InstallFlux { path } => format!("flux {}", path.as_deref().unwrap_or("install")),
        Action::Terraform(call) => format!("terraform {}", call.directory),
        Action::Unread { reason } => format!("unread: {reason}"),
    };
    format!(
        "{}{}{action}",
        if command.is_conditional { "?" } else { "" },
        if command.may_fail { "~" } else { "" }
    )
}

fn content(content: &Content) -> String {
    match content {
        Content::Path { path, .. } => path.clone(),
        Content::Kustomization(directory) => format!("kustomize {directory}"),
        Content::Url(url) => url.clone(),
        Content::Objects(objects) => {
            let names: Vec<String> = objects
                .iter()
                .map(|object| format!("{}/{}", object.kind(), object.name()))
                .collect();
            names.join(",")
        }
        Content::Chart(call) => format!("template {}", chart(&call.chart)),
        Content::Helmfile(call) => format!("template {}", call.path),
        Content::Unread { reason } => format!("unread: {reason}"),
    }
}

fn chart(chart: &Chart) -> String {
    match chart {
        Chart::Directory(directory) => directory.clone(),
        Chart::Remote {
            repository,
            name,
            version,
        } => format!("{repository}#{name}@{}", version.as_deref().unwrap_or("")),
    }
}

/// The first object that a command spells out.
fn object(command: &Command) -> serde_json::Value {
    let Action::Apply(apply) = &command.action else {
        panic!("{command:?} applies nothing")
    };
    let Content::Objects(objects) = &apply.content[0] else {
        panic!("{command:?} has no objects")
    };
    serde_json::to_value(&objects[0].node).expect("a node is JSON")
}

const SPACE: &str = "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: shop\n";
