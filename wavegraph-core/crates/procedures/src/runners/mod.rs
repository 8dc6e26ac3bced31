//! Task runners.

use std::sync::Arc;

use wavegraph_source::{SourceFile, Span};

use crate::ProcedureKind;
use crate::procedure::Entry;
use crate::reader::Reader;
use crate::shell::{Shell, Status};

pub(crate) struct Target {
    pub(crate) name: String,
    pub(crate) span: Span,
    pub(crate) is_private: bool,
}
pub(crate) fn has_targets(_: ProcedureKind) -> bool {
    false
}
pub(crate) fn kind_of(_: &str) -> Option<ProcedureKind> {
    None
}
pub(crate) fn kind_by_content(_: &SourceFile) -> Option<ProcedureKind> {
    None
}
pub(crate) fn normal_target(_: ProcedureKind, name: &str) -> String {
    name.to_owned()
}
pub(crate) fn without_included(entries: Vec<Entry>) -> Vec<Entry> {
    entries
}
pub(crate) fn targets(
    _: &mut Reader,
    _: &Shell,
    _: ProcedureKind,
    _: &Arc<SourceFile>,
) -> Vec<Target> {
    Vec::new()
}
pub(crate) fn start(_: &mut Reader, _: &Shell, _: ProcedureKind, _: &Arc<SourceFile>, _: &str) {}
impl Reader<'_> {
    pub(crate) fn run_runner(&mut self, _: &Shell, _: &str, _: &[String]) -> Option<Status> {
        None
    }
}
