//! `wavegraph explain`.

use wavegraph_core::Rule;

use crate::{Failure, Status, output};

/// Describe a rule, or list them all
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  wavegraph explain\n  wavegraph explain crd-order")]
pub(crate) struct Args {
    /// The rule, as findings name it
    rule: Option<String>,
}

pub(crate) fn run(args: Args) -> Result<Status, Failure> {
    output::print(&match args.rule.as_deref().map(Rule::named).transpose()? {
        Some(rule) => format!("# {}\n\n{}", rule.id, rule.explanation),
        None => Rule::ALL
            .iter()
            .map(|rule| format!("{:25}{}\n", rule.id, rule.summary))
            .collect(),
    })?;
    Ok(Status::Success)
}
