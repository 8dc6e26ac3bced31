//! `wavegraph split`.

use std::path::{Path, PathBuf};

use wavegraph_core::{Loader, SplitBy, SplitOptions};

use super::plan::Format;
use super::restore::undo_killed_write;
use crate::repository::Reading;
use crate::{Failure, Status, output, signals};

/// Divide a Terraform state into the fewest that can each be applied in one run, or as you choose
///
/// Run it at the top of the repository. It prints a diff of the new code and a migration script, and
/// changes nothing without --write. It never touches a state. For a large state with no fault, it
/// proposes cuts.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The state's directory
    state: PathBuf,
    /// Also give each provider family, module call or file a state of its own
    #[arg(long, value_enum)]
    by: Option<By>,
    /// Move the resources, module calls or files that GLOB matches to the new directory NAME
    #[arg(long = "move", value_name = "GLOB=NAME", value_parser = named_glob)]
    moves: Vec<(String, String)>,
    /// Split only for what stops a first apply, not for what is fragile
    #[arg(long)]
    blocked_only: bool,
    /// Put a resource or module call in a state, counted from 1 in apply order
    #[arg(long, value_name = "ADDRESS=NUMBER", value_parser = pin)]
    pin: Vec<(String, usize)>,
    /// Name the next new state's directory
    #[arg(long)]
    name: Vec<String>,
    /// The state that keeps the directory and backend [default: the one that moves the least]
    #[arg(long, value_name = "NUMBER")]
    keep: Option<usize>,
    /// Migrate with import and removed blocks instead of a script
    #[arg(long)]
    import_blocks: bool,
    /// Write the changes: all files or none
    #[arg(long)]
    write: bool,
    /// How to describe the split
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum By {
    Provider,
    Module,
    File,
}

impl From<By> for SplitBy {
    fn from(by: By) -> SplitBy {
        match by {
            By::Provider => SplitBy::Provider,
            By::Module => SplitBy::Module,
            By::File => SplitBy::File,
        }
    }
}

fn named_glob(text: &str) -> Result<(String, String), &'static str> {
    let (glob, name) = text.rsplit_once('=').ok_or("write it as GLOB=NAME")?;
    Ok((glob.to_owned(), name.to_owned()))
}

fn pin(text: &str) -> Result<(String, usize), &'static str> {
    let (address, number) = text.rsplit_once('=').ok_or("write it as ADDRESS=NUMBER")?;
    let number = number
        .parse()
        .ok()
        .filter(|&number| number > 0)
        .ok_or("states are numbered from 1")?;
    Ok((address.to_owned(), number))
}

/// `state` from the working directory, with `/` between its parts.
fn from_here(state: &Path) -> Result<String, Failure> {
    let relative = state
        .strip_prefix(std::env::current_dir()?)
        .unwrap_or(state);
    Ok(relative
        .to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/"))
}

pub(crate) fn run(args: Args) -> Result<Status, Failure> {
    let mut options = SplitOptions::default();
    (options.by, options.moves) = (args.by.map(SplitBy::from), args.moves);
    options.blocked_only = args.blocked_only;
    (options.pins, options.names) = (args.pin, args.name);
    (options.keep, options.import_blocks) = (args.keep, args.import_blocks);
    if args.write {
        undo_killed_write(Path::new("."))?;
    }
    let split = args
        .reading
        .apply_to(Loader::new("."))
        .load()?
        .split(&from_here(&args.state)?, &options)?;
    if args.write {
        signals::uninterrupted(|| split.changes.write())?;
    }
    match args.format {
        Format::Json => output::print(&split.to_json())?,
        Format::Text if args.write || split.changes.is_empty() => output::print(&split.summary())?,
        Format::Text => output::print(&format!("{}\n{}", split.changes.diff(), split.summary()))?,
    }
    if !split.changes.is_empty() {
        output::tell(if args.write {
            "\nWritten."
        } else {
            "\nNothing was written; add --write."
        });
    }
    Ok(Status::Success)
}
