//! `wavegraph fetch`.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use wavegraph_core::{Download, Error, FetchProgress, Loader, Platform};

use crate::repository::Repository;
use crate::{Failure, Status, output};

/// Download the remote charts, Git sources and files that the repository names
///
/// Only this and `check --fetch` use the network. It runs your own curl, git and helm, so your
/// credentials apply. Every other command reads what it has cached. Exits 1 if a download fails.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// List what would be downloaded first, and download nothing
    #[arg(long)]
    dry_run: bool,
    /// Also download what the cache has, to follow branches and version ranges
    #[arg(long, conflicts_with = "dry_run")]
    refresh: bool,
    #[command(flatten)]
    repository: Repository,
}

pub(crate) fn run(args: Args) -> Result<Status, Failure> {
    if args.dry_run {
        output::print(&args.repository.load()?.unfetched().join("\n"))?;
        return Ok(Status::Success);
    }
    let loader = args.repository.loader()?;
    let bar = progress_bar()?;
    let watch = |progress: FetchProgress<'_>| show(&bar, progress);
    let downloads = if args.refresh {
        loader.refetch(watch)
    } else {
        loader.fetch(watch)
    };
    bar.finish_and_clear();
    let downloads = downloads?;
    output::print(&summary(&downloads))?;
    Ok(
        if downloads.iter().all(|download| download.error.is_none()) {
            Status::Success
        } else {
            Status::Failed
        },
    )
}

/// Fetches and loads. Standard output is left to the caller's report.
pub(super) fn and_load(loader: &Loader) -> Result<Platform, Failure> {
    let bar = progress_bar()?;
    let loaded = loader.fetch_and_load(|progress| {
        // A log has no bar, and would show nothing for minutes.
        if bar.is_hidden() {
            output::tell(&format!("fetching {}", progress.source));
        }
        show(&bar, progress);
    });
    bar.finish_and_clear();
    let (platform, downloads) = loaded.map_err(Error::from)?;
    if !downloads.is_empty() {
        output::tell(&summary(&downloads));
    }
    Ok(platform)
}

fn progress_bar() -> Result<ProgressBar, Failure> {
    let style = ProgressStyle::with_template("{spinner} {bar:24} {pos}/{len} {wide_msg}")?;
    let bar = ProgressBar::new(0).with_style(style);
    bar.enable_steady_tick(Duration::from_millis(120));
    Ok(bar)
}

fn show(bar: &ProgressBar, progress: FetchProgress<'_>) {
    bar.set_length(progress.total as u64);
    bar.set_position(progress.done as u64);
    bar.set_message(progress.source.to_owned());
}

fn summary(downloads: &[Download]) -> String {
    let line = |download: &Download| match &download.error {
        None => format!("fetched {}\n", download.source),
        Some(error) => format!("failed  {}: {error}\n", download.source),
    };
    let failed = downloads
        .iter()
        .filter(|download| download.error.is_some())
        .count();
    let total = match (downloads.len(), failed) {
        (0, _) => "Nothing to fetch.".to_owned(),
        (all, _) => format!("\n{} fetched, {failed} failed.", all - failed),
    };
    downloads.iter().map(line).chain([total]).collect()
}
