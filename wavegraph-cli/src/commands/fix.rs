//! `wavegraph fix`.

use wavegraph_core::FixOptions;

use super::restore::undo_killed_write;
use crate::repository::Repository;
use crate::{Failure, Status, output, signals};

/// Mend what is blocked, a race or silent, where a change of order can
///
/// Prints a diff, and changes nothing without --write. Every edit is analysed before it is shown.
///
/// For a repository without sync waves or dependsOn, `fix --all` writes the whole order.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Mend only this cause, by the number that `check` prints, or only the findings of this rule;
    /// can be repeated
    #[arg(long, value_name = "CAUSE")]
    only: Vec<String>,
    /// What to keep small when waves must change
    #[arg(long, value_enum, default_value_t)]
    minimize: Minimize,
    /// Install late CRDs early on their own, and leave their chart where it is
    #[arg(long)]
    split_crds: bool,
    /// Also mend what heals by retrying
    #[arg(long)]
    all: bool,
    /// No cluster runs yet, so move objects without protecting them first
    #[arg(long)]
    fresh: bool,
    /// Let Argo CD retry without limit where no order can end a race; a failing sync can then keep
    /// out the commit that mends it
    #[arg(long)]
    unlimited_retries: bool,
    /// Write the changes: all files or none
    #[arg(long)]
    write: bool,
    /// Exit 1 if there is anything to change, other than the second half of a move
    #[arg(long, conflicts_with = "write")]
    check: bool,
    #[command(flatten)]
    repository: Repository,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Minimize {
    /// Change as few waves as possible
    #[default]
    Edits,
    /// Use as few waves as possible
    Waves,
}

pub(crate) fn run(args: Args) -> Result<Status, Failure> {
    let mut options = FixOptions::default();
    options.minimize = match args.minimize {
        Minimize::Edits => wavegraph_core::Minimize::Edits,
        Minimize::Waves => wavegraph_core::Minimize::Waves,
    };
    (options.split_crds, options.all, options.fresh) = (args.split_crds, args.all, args.fresh);
    options.unlimited_retries = args.unlimited_retries;
    options.defer_moves = args.check;
    options.only = args.only;
    if args.write {
        undo_killed_write(&args.repository.path)?;
    }
    let fix = args.repository.load()?.try_fix(&options)?;
    let has_changes = !fix.changes.is_empty();
    if args.write && has_changes {
        signals::uninterrupted(|| fix.changes.write())?;
    }
    output::print(&fix.changes.diff())?;
    output::tell(&fix.summary());
    if has_changes {
        output::tell(if args.write {
            "\nWritten."
        } else {
            "\nNothing was written; add --write."
        });
    }
    Ok(if args.check && has_changes {
        Status::Failed
    } else {
        Status::Success
    })
}
