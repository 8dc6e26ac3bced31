//! Pictures, reports for CI, suppressions and `init`.

mod ci;
mod fixtures;
mod formats;
mod graph;
mod init;
mod node;
mod since;
mod suppress;
