//! `wavegraph impact`.

use wavegraph_core::Impact;

use super::why::Question;
use crate::{Failure, Status};

/// List all that cannot come up without a phase or a resource
#[derive(clap::Args)]
pub(crate) struct Args {
    /// A phase's name or id, or a resource such as ServiceMonitor or Secret/NAME
    phase: String,
    #[command(flatten)]
    question: Question,
}

pub(crate) fn run(args: Args) -> Result<Status, Failure> {
    args.question
        .print(args.question.load()?.impact(&args.phase)?, Impact::to_json)
}
