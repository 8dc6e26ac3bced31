//! The `wavegraph` command.

use std::process::ExitCode;

// A typical check takes a quarter less time than with the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    ExitCode::from(wavegraph_cli::run(std::env::args_os()))
}
