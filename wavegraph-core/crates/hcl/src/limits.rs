//! How much HCL is evaluated before the rest counts as unread. `docs/terraform.md` lists these.

/// The heaviest value: one for each element, and one for each 16 bytes of text.
pub(crate) const VALUE_WEIGHT: u32 = 1_000_000;
/// The deepest nesting of a value.
pub const VALUE_DEPTH: u32 = 100;
/// The most evaluation steps for one state.
pub const STEPS: u64 = 5_000_000;
/// The deepest nesting of expressions, through templates that call each other.
pub(crate) const EXPRESSION_DEPTH: u32 = 200;
/// The deepest nesting of blocks, brackets and template directives in one file.
/// It must fit in the 2 MiB stack of a thread, in a debug build too.
pub(crate) const SYNTAX_DEPTH: usize = 128;
/// The most bytes of one compiled regular expression.
pub(crate) const PATTERN_SIZE: usize = 1 << 20;
/// The most evaluation steps for the Terragrunt files of one unit.
pub const UNIT_STEPS: u64 = 1_000_000;
/// The deepest nesting of Terragrunt files that read each other.
pub const READ_DEPTH: usize = 32;
/// The most pairs of one state's releases whose order a plan is told.
pub const RELEASE_PAIRS: usize = 250_000;
/// The most steps in the search for blocks of one state that name each other and do not wait.
pub const ORDER_STEPS: usize = 5_000_000;
/// The deepest nesting of module calls.
pub const CALL_DEPTH: usize = 24;
/// The most blocks in one state, with its modules expanded.
pub const BLOCKS: usize = 250_000;
