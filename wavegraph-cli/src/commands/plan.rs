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
    format: PlanFormat,
    #[command(flatten)]
    repository: Repository,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub(super) enum Format {
    #[default]
    Text,
    Json,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum PlanFormat {
    #[default]
    Text,
    Json,
    /// An atlantis.yaml that applies the Terraform states in order
    Atlantis,
    /// A GitHub Actions workflow that applies the Terraform states in order
    Github,
}

pub(crate) fn run(args: Args) -> Result<Status, Failure> {
    let platform = args.repository.load()?;
    let plan = platform.plan();
    output::print(&match args.format {
        PlanFormat::Text => platform.plan_text(&plan),
        PlanFormat::Json => plan.to_json(),
        PlanFormat::Atlantis => platform.atlantis_config()?,
        PlanFormat::Github => platform.github_workflow()?,
    })?;
    Ok(if plan.cycles.is_empty() {
        Status::Success
    } else {
        Status::Failed
    })
}
