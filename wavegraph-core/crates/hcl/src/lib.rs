//! HCL with spans: its syntax, Terraform modules, and evaluation with partly unknown values.

#![warn(unreachable_pub)]
#![warn(
    clippy::unwrap_used,
    clippy::print_stdout,
    clippy::print_stderr,
    clippy::exit
)]

mod chains;
mod compare;
mod eval;
mod functions;
mod library;
pub mod limits;
mod loading;
mod loops;
mod mentions;
mod module;
mod nodes;
mod operators;
pub mod parse;
mod schema;
pub mod standalone;
mod syntax;
mod types;
mod unknown;
mod value;

#[cfg(test)]
mod tests;

pub use eval::{Effort, Evaluator, Failure, Outcome, Scope};
pub use functions::{absolute_path, any_number_of, resolve_path};
pub use library::{Library, Parsed};
pub use loading::{ModuleFile, is_module_file, is_override};
pub use mentions::Mention;
pub use module::{Declaration, Kind, Module};
pub use nodes::{UNKNOWN_TEXT, documents, from_node, to_node};
pub use schema::misspelt;
pub use syntax::{Attribute, Block, Body, Expr, ExprKind, Part, Step};
pub use types::conform;
pub use unknown::{KnownAt, Origin, Sketch, Unknown};
pub use value::Value;
