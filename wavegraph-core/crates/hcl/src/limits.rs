//! How much HCL is evaluated before the rest counts as unread. `docs/terraform.md` lists these.

/// The heaviest value: one for each element, and one for each 16 bytes of text.
pub(crate) const VALUE_WEIGHT: u32 = 1_000_000;
/// The deepest nesting of a value.
pub const VALUE_DEPTH: u32 = 100;
/// The most evaluation steps for one state.
pub const STEPS: u64 = 5_000_000;
/// The deepest nesting of expressions, through templates that call each other.
pub(crate) const EXPRESSION_DEPTH: u32 = 200;
/// The most places in one file that Terraform accepts and the parser must be helped over.
pub(crate) const REPAIRS: usize = 64;
/// The most steps for one expression of a runner's or backend's settings.
pub(crate) const FRUGAL_STEPS: u64 = 200_000;
/// The deepest nesting of Terragrunt files that read each other.
pub const READ_DEPTH: usize = 8;
/// The deepest nesting of module calls.
pub const CALL_DEPTH: usize = 24;
/// The most blocks in one state, with its modules expanded.
pub const BLOCKS: usize = 250_000;
