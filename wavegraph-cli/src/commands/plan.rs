//! `wavegraph plan`.

use crate::repository::Repository;
use crate::{Failure, Status, output};

/// Print the order that needs call for, in the fewest waves
///
/// Declared waves play no part; declared dependencies are kept. Exits 1 if a cycle has no remedy.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// How to write the plan
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    repository: Repository,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub(super) enum Format {
    #[default]
    Text,
    Json,
}

pub(crate) fn run(args: Args) -> Result<Status, Failure> {
    let platform = args.repository.load()?;
    let plan = platform.plan();
    output::print(&match args.format {
        Format::Text => platform.plan_text(&plan),
        Format::Json => plan.to_json(),
    })?;
    Ok(if plan.cycles.is_empty() {
        Status::Success
    } else {
        Status::Failed
    })
}
