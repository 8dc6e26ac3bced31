//! `wavegraph completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::{Cli, Failure, Status, output};

/// Print completions for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(wavegraph completions bash)")]
pub(crate) struct Args {
    shell: Shell,
}

pub(crate) fn run(args: Args) -> Result<Status, Failure> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "wavegraph", &mut script);
    output::print(&String::from_utf8_lossy(&script))?;
    Ok(Status::Success)
}
