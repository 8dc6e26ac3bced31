//! HCL with spans: its syntax, Terraform modules, and evaluation that knows what it does not know.

mod eval;
mod functions;
pub(crate) mod limits;
mod loops;
mod mentions;
mod module;
mod nodes;
mod operators;
pub(crate) mod parse;
mod syntax;
mod types;
mod unknown;
mod value;

#[cfg(test)]
mod tests;

pub(crate) use eval::{Evaluator, Failure, Outcome, Scope};
pub(crate) use functions::{absolute_path, any_number_of, resolve_path};
pub(crate) use mentions::Mention;
pub(crate) use module::{Declaration, Kind, Library, Module, is_module_file};
pub(crate) use nodes::{UNKNOWN_TEXT, documents, from_node, to_node};
pub(crate) use syntax::{Attribute, Block, Body, Expr, ExprKind, Part};
pub(crate) use types::conform;
pub(crate) use unknown::{Lateness, Origin, Sketch, Unknown};
pub(crate) use value::Value;
