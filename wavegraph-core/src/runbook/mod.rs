//! The steps that bring a platform up from nothing, or take it down, with their real commands.

mod helmfile;
mod kubectl;
mod kustomize;
mod markdown;
mod model;
mod notes;
mod prose;
mod recovery;
mod script;
mod shell;
mod site;
mod teardown;
mod terraform;

pub use model::{Instruction, InstructionKind, Runbook, RunbookNote, RunbookStep};
pub(crate) use recovery::recovery;
pub(crate) use teardown::teardown;
