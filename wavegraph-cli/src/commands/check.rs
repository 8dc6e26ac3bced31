//! `wavegraph check`.

use std::path::PathBuf;

use clap::ValueEnum;
use wavegraph_core::{Confidence, Outcome, Platform, Policy, TextStyle};

use crate::repository::Repository;
use crate::{Failure, Status, output};

const EXAMPLES: &str = "\
Examples:
  wavegraph check
  wavegraph check --fetch
  wavegraph check --env production --fail-on race
  wavegraph check --since origin/main --deny default-project --format github
  wavegraph check --output sarif=wavegraph.sarif --output markdown=summary.md
  jsonnet -y platform.jsonnet | wavegraph check -";

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Sarif,
    Github,
    Markdown,
}

impl Format {
    fn report(self, platform: &Platform, policy: &Policy, style: TextStyle) -> String {
        match self {
            Format::Text => platform.to_text(policy, style),
            Format::Json => platform.to_json(),
            Format::Sarif => platform.to_sarif(policy),
            Format::Github => platform.to_github(policy),
            Format::Markdown => platform.to_markdown(policy),
        }
    }
}

fn format_and_file(text: &str) -> Result<(Format, PathBuf), &'static str> {
    let parts = text.split_once('=').filter(|(_, file)| !file.is_empty());
    let (format, file) = parts.ok_or("write it as FORMAT=FILE, such as sarif=wavegraph.sarif")?;
    let format = Format::from_str(format, false);
    Ok((
        format.or(Err(
            "the format is one of text, json, sarif, github and markdown",
        ))?,
        file.into(),
    ))
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum MinConfidence {
    Certain,
    Likely,
}

/// Say whether the repository would come up from nothing, and what holds it up
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// How to print the findings
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Also write the findings to a file, in any format; may be repeated
    #[arg(long, value_name = "FORMAT=FILE", value_parser = format_and_file)]
    output: Vec<(Format, PathBuf)>,
    /// Exit 1 on this outcome or worse: blocked, race, silent, fragile, heals, manual or advice
    #[arg(long, value_name = "OUTCOME", default_value_t = Outcome::Blocked)]
    fail_on: Outcome,
    /// Exit 1 only on findings that are at least this sure
    #[arg(long, value_enum, value_name = "CONFIDENCE", default_value_t = MinConfidence::Likely)]
    min_confidence: MinConfidence,
    /// Exit 1 on any finding of this rule
    #[arg(long, value_name = "RULE")]
    deny: Vec<String>,
    /// Report only what has been introduced or removed since this Git revision
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    /// First download the remote content that the cache lacks, as `wavegraph fetch` does
    #[arg(long)]
    fetch: bool,
    /// Show every cause in full, and list prerequisites and blind spots
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    repository: Repository,
}

pub(crate) fn run(args: Args) -> Result<Status, Failure> {
    let policy = args
        .deny
        .iter()
        .try_fold(Policy::default().fail_on(args.fail_on), |policy, rule| {
            policy.deny(rule)
        })?
        .min_confidence(match args.min_confidence {
            MinConfidence::Certain => Confidence::Certain,
            MinConfidence::Likely => Confidence::Likely,
        });
    let loader = args
        .since
        .into_iter()
        .fold(args.repository.loader()?, |loader, revision| {
            loader.since(revision)
        });
    let platform = std::mem::ManuallyDrop::new(if args.fetch {
        super::fetch::and_load(&loader)?
    } else {
        loader.load()?
    });
    let style = TextStyle::default().verbose(args.verbose);
    let on_screen = style.colour(output::wants_colour());
    output::print(&args.format.report(&platform, &policy, on_screen))?;
    for (format, file) in &args.output {
        std::fs::write(file, format.report(&platform, &policy, style))
            .map_err(|error| format!("cannot write {}: {error}", file.display()))?;
    }
    Ok(if platform.fails(&policy) {
        Status::Failed
    } else {
        Status::Success
    })
}
