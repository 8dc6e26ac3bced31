//! `wavegraph runbook`.

use crate::output::{self, Failure, Status};
use crate::repository::Repository;

/// Write the steps that bring the platform up from nothing, or take it down
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wavegraph runbook > RECOVERY.md              A page to follow
  wavegraph runbook --format sh > recover.sh   A script that follows it; see its --help
  wavegraph runbook --teardown                 The way down, and what each step destroys")]
pub(crate) struct Args {
    /// Take the platform down instead; never as a script
    #[arg(long)]
    teardown: bool,
    /// What to write
    #[arg(long, value_enum, default_value_t = Format::Markdown)]
    format: Format,
    #[command(flatten)]
    repository: Repository,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Markdown,
    Sh,
    Json,
}

pub(crate) fn run(args: Args) -> Result<Status, Failure> {
    let platform = args.repository.load()?;
    if platform.shown_environment().is_some() {
        let names: Vec<_> = platform
            .environments()
            .iter()
            .map(|it| it.name.as_str())
            .collect();
        let names = names.join(", ");
        return Err(
            format!("a runbook is for one environment; choose one of {names} with --env").into(),
        );
    }
    let runbook = if args.teardown {
        platform.teardown_runbook()
    } else {
        platform.runbook()
    };
    output::print(&match args.format {
        Format::Markdown => runbook.to_markdown(),
        Format::Sh => runbook.to_script()?,
        Format::Json => runbook.to_json(),
    })?;
    Ok(Status::Success)
}
