//! How much of a repository is read. What lies past a limit is a blind spot. `docs/limits.md` lists them.

/// The largest file, in bytes. GitHub takes none larger.
pub const FILE_SIZE: u64 = 100 << 20;
/// The deepest nesting of YAML collections, through aliases too.
pub const NESTING: u32 = 255;
/// The most keys and values written in one YAML file. A bundle of CRDs has one for every 40 bytes or so.
pub(crate) const YAML_VALUES: u64 = 6_000_000;
/// The most values that the aliases and merge keys of one YAML file copy.
pub(crate) const YAML_COPIES: u64 = 1_000_000;
/// The most symbolic links followed for one path. Go, and so each engine, follows as many.
pub(crate) const LINK_HOPS: usize = 255;
/// The most files that one walk reaches through symbolic links to directories.
pub(crate) const LINKED_FILES: usize = 100_000;
