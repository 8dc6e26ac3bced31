//! One file per command: parse arguments, call the core, print.

mod catalog;
mod check;
mod completions;
mod explain;
mod fetch;
mod fix;
mod graph;
mod impact;
mod init;
mod plan;
mod restore;
mod runbook;
mod split;
mod why;

use crate::{Failure, Status};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Check(check::Args),
    Plan(plan::Args),
    Fix(fix::Args),
    Split(split::Args),
    Runbook(runbook::Args),
    Graph(graph::Args),
    Why(why::Args),
    Impact(impact::Args),
    Explain(explain::Args),
    Init(init::Args),
    Restore(restore::Args),
    Fetch(fetch::Args),
    Catalog(catalog::Args),
    Completions(completions::Args),
}

impl Command {
    pub(crate) fn run(self) -> Result<Status, Failure> {
        match self {
            Command::Check(args) => check::run(args),
            Command::Plan(args) => plan::run(args),
            Command::Fix(args) => fix::run(args),
            Command::Split(args) => split::run(args),
            Command::Runbook(args) => runbook::run(args),
            Command::Graph(args) => graph::run(args),
            Command::Why(args) => why::run(args),
            Command::Impact(args) => impact::run(args),
            Command::Explain(args) => explain::run(args),
            Command::Init(args) => init::run(args),
            Command::Restore(args) => restore::run(args),
            Command::Fetch(args) => fetch::run(args),
            Command::Catalog(args) => catalog::run(args),
            Command::Completions(args) => completions::run(args),
        }
    }
}
