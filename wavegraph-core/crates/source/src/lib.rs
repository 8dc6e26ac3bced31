//! File trees, the text in them, and YAML that remembers where it came from.

#![warn(unreachable_pub)]
#![warn(
    clippy::unwrap_used,
    clippy::print_stdout,
    clippy::print_stderr,
    clippy::exit
)]

mod file;
pub mod git;
pub mod limits;
pub mod manifest;
mod node;
pub mod path;
mod privacy;
mod sources;
pub mod standalone;
mod tree;
pub mod yaml;

pub use file::{Encoding, SourceFile, read_text};
pub use git::GitUrl;
pub use node::{Entry, Form, Node, Value};
pub use privacy::{Privacy, encrypted_with};
pub use sources::{ReadError, Sources, Unreadable, Walk};
pub use tree::{DiskTree, EntryKind, MemoryTree, Tree, TreeEntry};
pub use wavegraph_graph::{FileId, Location, Span};
