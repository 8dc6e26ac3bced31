//! File trees, the text in them, and YAML that remembers where it came from.

mod span;

pub use span::Location;
pub(crate) use span::Span;

#[cfg(feature = "readers")]
mod file;
#[cfg(feature = "readers")]
pub(crate) mod git;
#[cfg(feature = "readers")]
pub(crate) mod limits;
#[cfg(feature = "readers")]
mod node;
#[cfg(feature = "readers")]
pub(crate) mod path;
#[cfg(feature = "readers")]
mod privacy;
#[cfg(feature = "readers")]
mod sources;
#[cfg(feature = "readers")]
mod tree;
#[cfg(feature = "readers")]
pub(crate) mod yaml;

#[cfg(feature = "readers")]
pub(crate) use {
    file::{Encoding, SourceFile},
    node::{Entry, Form, Node, Value},
    privacy::{Privacy, encrypted_with},
    sources::{ReadError, Sources},
    span::FileId,
    tree::{DiskTree, EntryKind, MemoryTree, Tree, TreeEntry},
};
