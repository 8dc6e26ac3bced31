//! Results as text, JSON and pictures.

pub(crate) mod account;
pub(crate) mod draft;
pub(crate) mod github;
pub(crate) mod json;
pub(crate) mod markdown;
pub(crate) mod picture;
pub(crate) mod plan;
#[cfg(test)]
mod published;
pub(crate) mod sarif;
pub(crate) mod summary;
pub(crate) mod table;
pub(crate) mod text;
pub(crate) mod verdict;

pub use picture::Picture;
pub use text::TextStyle;
