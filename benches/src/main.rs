//! Times wavegraph beside its peers, and writes generated platforms.

mod compare;
mod growth;
mod measure;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::Parser;
use clap::builder::PossibleValuesParser;
use wavegraph_benches::generate::{self, SHAPES};

// The same as the command's, so that the bare parser is no slower here than there.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Parser)]
enum Task {
    /// Print the table of speeds. Peers come from PATH
    Speed {
        /// A build of wavegraph with the profile `dist`
        binary: PathBuf,
        /// A folder of checkouts to time as well
        checkouts: Option<PathBuf>,
    },
    /// Print the table of growth
    Growth {
        /// A build of wavegraph with the profile `dist`
        binary: PathBuf,
        /// Only these shapes
        #[arg(value_parser = shape_names())]
        shapes: Vec<String>,
    },
    /// Write a generated platform
    Generate {
        #[arg(value_parser = shape_names())]
        shape: String,
        size: usize,
        directory: PathBuf,
        #[arg(long, default_value_t = 1)]
        seed: u64,
    },
    /// Read and parse a repository's files, and print how many documents they hold
    Parse { directory: PathBuf },
    #[command(hide = true)]
    Time {
        printed: PathBuf,
        program: OsString,
        arguments: Vec<OsString>,
    },
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Speed { binary, checkouts } => {
            let checkouts = checkouts.as_deref().map(checkouts_in).transpose()?;
            compare::print_table(&binary.canonicalize()?, &checkouts.unwrap_or_default())
        }
        Task::Growth { binary, shapes } => growth::print_table(&binary.canonicalize()?, &shapes),
        Task::Generate {
            shape,
            size,
            directory,
            seed,
        } => {
            let shape = SHAPES
                .iter()
                .find(|it| it.name == shape)
                .ok_or("no such shape")?;
            Ok(generate::write(&directory, &(shape.generate)(size, seed))?)
        }
        Task::Time {
            printed,
            program,
            arguments,
        } => measure::time(&printed, &program, &arguments),
        Task::Parse { directory } => {
            println!(
                "{}",
                wavegraph_source::standalone::parse_repository(&directory)?
            );
            Ok(())
        }
    }
}

fn shape_names() -> PossibleValuesParser {
    SHAPES
        .iter()
        .map(|shape| shape.name)
        .collect::<Vec<_>>()
        .into()
}

fn checkouts_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut checkouts = folder
        .canonicalize()?
        .read_dir()?
        .map(|entry| Ok(entry?.path()))
        .collect::<Result<Vec<_>>>()?;
    checkouts.retain(|checkout| checkout.is_dir());
    checkouts.sort();
    Ok(checkouts)
}
