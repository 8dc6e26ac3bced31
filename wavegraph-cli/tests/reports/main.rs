//! Pictures, reports for CI, suppressions and `init`.

#[cfg(unix)]
mod action;
mod answer;
mod changes;
mod ci;
mod fixtures;
mod formats;
mod graph;
mod init;
mod node;
mod page;
mod since;
mod suppress;
