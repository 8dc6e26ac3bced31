//! `wavegraph why`.

use std::fmt::Display;
use std::path::PathBuf;

use wavegraph_core::{Chain, Loader, Platform, Reasons};

use super::plan::Format;
use crate::repository::Reading;
use crate::{Failure, Status, output};

/// Show what a phase waits for, who provides and needs a resource, or the chain between two phases
#[derive(clap::Args)]
pub(crate) struct Args {
    /// A phase's name or id, or a resource such as ServiceMonitor or Secret/NAME
    phase: String,
    /// Another phase, to show how one waits for the other
    other: Option<String>,
    #[command(flatten)]
    question: Question,
}

/// What `why` and `impact` share.
#[derive(clap::Args)]
pub(super) struct Question {
    /// The repository
    #[arg(long, short = 'C', default_value = ".")]
    path: PathBuf,
    /// How to write the answer
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    reading: Reading,
}

impl Question {
    pub(super) fn load(&self) -> Result<Platform, Failure> {
        Ok(self.reading.apply_to(Loader::new(&self.path)).load()?)
    }

    pub(super) fn print<A: Display>(
        &self,
        answer: A,
        to_json: fn(&A) -> String,
    ) -> Result<Status, Failure> {
        output::print(&match self.format {
            Format::Text => answer.to_string(),
            Format::Json => to_json(&answer),
        })?;
        Ok(Status::Success)
    }
}

pub(crate) fn run(args: Args) -> Result<Status, Failure> {
    let platform = args.question.load()?;
    match &args.other {
        None => args
            .question
            .print(platform.why(&args.phase)?, Reasons::to_json),
        Some(other) => args
            .question
            .print(platform.chain(&args.phase, other)?, Chain::to_json),
    }
}
