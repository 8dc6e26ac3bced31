//! The `wavegraph` command, as a function, so that the Python wheel can offer it too.

#![warn(missing_docs)]
#![warn(clippy::unwrap_used)]

mod commands;
mod log;
mod output;
mod repository;
mod signals;

use std::ffi::OsString;

use clap::Parser;
use output::{Failure, Status};

const EXAMPLES: &str = "\
Examples:
  wavegraph check                     Would this repository come up from nothing?
  wavegraph plan                      In what order?
  wavegraph fix --write               Write that order back
  wavegraph graph > platform.html     See it
  wavegraph explain crd-order         Read about a rule

Exit status: 0 for success, 1 for findings that fail, 2 for wrong usage or nothing to read.";

/// Would this infrastructure repository come up from nothing, and in what order?
#[derive(Parser)]
#[command(name = "wavegraph", bin_name = "wavegraph", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

/// Runs the command with these arguments, the first being its own name, and returns its exit status.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    let cli = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli,
        Err(error) => {
            // With the output closed, there is nobody left to tell.
            let _ = error.print();
            return if error.use_stderr() { 2 } else { 0 };
        }
    };
    match log::start().and_then(|()| cli.command.run()) {
        Ok(Status::Success) => 0,
        Ok(Status::Failed) => 1,
        Err(failure) => {
            output::tell(&format!("error: {failure}"));
            2
        }
    }
}
