//! What scripts, task runners, READMEs and playbooks would do to a cluster. Nothing is ever executed.

#![warn(unreachable_pub)]
#![warn(
    clippy::unwrap_used,
    clippy::print_stdout,
    clippy::print_stderr,
    clippy::exit
)]

mod model;

pub use model::*;
