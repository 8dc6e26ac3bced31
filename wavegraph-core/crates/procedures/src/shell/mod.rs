//! Reads shell scripts by interpreting them over values that may have holes.

mod arithmetic;
mod branches;
mod builtins;
mod calls;
mod conditions;
mod expand;
mod filters;
mod listing;
mod loops;
mod parameters;
mod parse;
mod run;
mod script;
mod state;
mod syntax;
mod text_tools;
mod tokens;
mod words;
mod wrappers;

pub(crate) use calls::DOWNLOADED_SCRIPT;
pub(crate) use calls::is_shell_script;
pub(crate) use parse::SYNTAX_ERROR;
pub(crate) use script::Script;
pub(crate) use state::{Shell, Status};
pub(crate) use syntax::Block;
pub(crate) use words::is_name;
