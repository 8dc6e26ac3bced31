//! How much of a procedure is read. A limit that is passed leaves an `Unread` that names it.

/// The most work in one procedure. A command, a task or a template is a step, as is each `STEP_TEXT` of text.
pub(crate) const STEPS: usize = 200_000;
pub(crate) const STEP_TEXT: usize = 256;
/// The most commands in one procedure.
pub(crate) const COMMANDS: usize = 5_000;
/// The deepest nesting of calls, includes, branches, loops and substitutions, taken together.
pub(crate) const DEPTH: usize = 96;
/// The deepest nesting in the text of one script or expression.
pub(crate) const NESTING: usize = 48;
/// The most turns of one loop, and the most words that one pattern yields.
pub(crate) const TURNS: usize = 2_000;
/// The largest script or value, in bytes.
pub(crate) const TEXT: usize = 1 << 20;
/// The longest text, in bytes, that is searched with a shell pattern or read as one expression.
pub(crate) const SHORT_TEXT: usize = 2_048;
/// The most values in one Ansible variable.
pub(crate) const VALUES: usize = 100_000;
