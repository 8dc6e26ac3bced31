//! Times wavegraph beside its peers, and writes generated platforms.

mod compare;
mod measure;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{Parser, ValueEnum};
use wavegraph_benches::generate;

// The same as the command's, so that the bare parser is no slower here than there.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    Argocd,
    Flux,
    Terragrunt,
    Terraform,
}

#[derive(Parser)]
enum Task {
    /// Print the table of speeds. Peers come from PATH
    Speed {
        /// A build of wavegraph with the profile `dist`
        binary: PathBuf,
        /// A folder of checkouts to time as well
        checkouts: Option<PathBuf>,
    },
    /// Write a generated platform
    Generate {
        kind: Kind,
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
        Task::Generate {
            kind,
            size,
            directory,
            seed,
        } => {
            let generator = match kind {
                Kind::Argocd => generate::argocd,
                Kind::Flux => generate::flux,
                Kind::Terragrunt => generate::terragrunt,
                Kind::Terraform => generate::root_module,
            };
            Ok(generate::write(&directory, &generator(size, seed))?)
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
