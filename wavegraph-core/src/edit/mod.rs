//! Changing files without disturbing what people wrote in them.

mod changes;
mod diff;
mod draft;
mod editor;
mod peers;
mod splice;
mod template;
#[cfg(test)]
mod tests;
mod write;
mod yaml;

pub use changes::Changes;
pub(crate) use editor::{Declined, Editor};
pub(crate) use splice::{Splice, line_break, line_end, line_start, spliced};
pub use write::WriteError;
pub(crate) use write::{check_whole, restore};
pub(crate) use yaml::to_yaml;
