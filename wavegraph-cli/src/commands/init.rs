//! `wavegraph init`.

use super::restore::undo_killed_write;
use crate::repository::Repository;
use crate::{Failure, Status, output, signals};

const EXAMPLES: &str = "\
Examples:
  wavegraph init                                     Print a draft
  wavegraph init --root clusters/production --write  Save one for this entry point";

/// Draft wavegraph.yaml from what the repository leaves open
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Save the draft as wavegraph.yaml, unless that exists
    #[arg(long)]
    write: bool,
    #[command(flatten)]
    repository: Repository,
}

pub(crate) fn run(args: Args) -> Result<Status, Failure> {
    if args.write {
        undo_killed_write(&args.repository.path)?;
    }
    let platform = args.repository.load()?;
    if args.write {
        let changes = platform.init()?;
        signals::uninterrupted(|| changes.write())?;
        output::tell("Wrote wavegraph.yaml; uncomment what is true in it.");
    } else {
        output::print(&platform.draft_config())?;
    }
    Ok(Status::Success)
}
