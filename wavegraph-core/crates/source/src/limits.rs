//! How much of a repository is read before it is refused. `docs/limits.md` lists every limit.

/// The largest file, in bytes.
pub const FILE_SIZE: u64 = 32 << 20;
/// The deepest nesting of YAML collections, through aliases too.
pub const NESTING: u32 = 255;
/// The most values in one YAML file, with its aliases expanded.
pub(crate) const YAML_VALUES: u64 = 1_000_000;
/// The most symbolic links followed for one path.
pub(crate) const LINK_HOPS: usize = 40;
/// The most files that one walk reaches through symbolic links to directories.
pub(crate) const LINKED_FILES: usize = 100_000;
