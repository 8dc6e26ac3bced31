//! `wavegraph restore`.

use std::path::{Path, PathBuf};

use wavegraph_core::Loader;

use crate::{Failure, Status, output, signals};

/// Undo a --write that was killed halfway
///
/// A run with --write does this first by itself. A file that has been edited since is never overwritten.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The repository
    #[arg(default_value = ".")]
    path: PathBuf,
}

pub(crate) fn run(args: Args) -> Result<Status, Failure> {
    if !undo_killed_write(&args.path)? {
        output::tell("No write had stopped halfway.");
    }
    Ok(Status::Success)
}

/// Says which files it put back, and returns whether there were any.
pub(super) fn undo_killed_write(repository: &Path) -> Result<bool, Failure> {
    if repository.as_os_str() == "-" {
        return Ok(false);
    }
    let restored = signals::uninterrupted(|| Loader::new(repository).restore())?;
    if !restored.is_empty() {
        output::tell(&format!(
            "A write had stopped halfway. Put back as before it: {}",
            restored.join(", ")
        ));
    }
    Ok(!restored.is_empty())
}
