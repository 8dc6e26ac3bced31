//! wavegraph's typed graph.

#![warn(unreachable_pub)]
#![warn(
    clippy::unwrap_used,
    clippy::print_stdout,
    clippy::print_stderr,
    clippy::exit
)]

mod error;
mod resource;
mod span;

pub use error::{Error, LoadError, did_you_mean};
pub use resource::{Resource, ResourceKind};
pub use span::{FileId, Location, Span};
