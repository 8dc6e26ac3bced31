//! `wavegraph catalog`.

use std::path::PathBuf;

use wavegraph_core::LearnedChart;

use crate::output::{print, tell};
use crate::{Failure, Status};

/// Show what is known about remote charts and kinds, or learn a new chart
#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the built-in entries (the default)
    List,
    /// Print a built-in entry
    Show {
        /// A chart, an API group, or any name from `catalog list`
        name: String,
    },
    /// Derive an entry from a real chart, and print it
    Learn {
        /// The chart's directory or archive; name several versions for one entry that covers them all
        #[arg(required = true)]
        chart: Vec<PathBuf>,
        /// Values that the chart cannot render without
        #[arg(long, value_name = "FILE")]
        values: Option<PathBuf>,
    },
}

pub(crate) fn run(args: Args) -> Result<Status, Failure> {
    match args.action.unwrap_or(Action::List) {
        Action::List => print(&wavegraph_core::catalog_names().join("\n"))?,
        Action::Show { name } => print(wavegraph_core::catalog_entry(&name)?)?,
        Action::Learn { chart, values } => {
            let learned = LearnedChart::from_files(&chart, values.as_deref())?;
            for warning in &learned.warnings {
                tell(&format!("warning: {warning}"));
            }
            print(&learned.entry)?;
        }
    }
    Ok(Status::Success)
}
