//! How far one build may go before it is refused.

use wavegraph_source::limits::NESTING;
use wavegraph_source::manifest::Problem;
use wavegraph_source::{Node, Span, Value};

/// The longest chain of kustomizations that include one another.
pub(super) const DEPTH: usize = 64;
/// The most kustomizations in one build, each counted as often as it is included.
pub(super) const KUSTOMIZATIONS: usize = 20_000;
/// The most objects in one build.
pub(super) const OBJECTS: usize = 250_000;
/// The most values that one kustomization's patches and replacements write. Eight bytes of text count as one.
const WRITTEN_VALUES: usize = 5_000_000;

/// Counts what is written, since copying a value into itself doubles it each time.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Growth(usize);

impl Growth {
    /// Allows `value` to be written `depth` levels down, by the text at `span`.
    pub(super) fn allow(&mut self, value: &Node, depth: usize, span: Span) -> Result<(), Problem> {
        self.0 += 1 + value.str().len() / 8;
        if self.0 > WRITTEN_VALUES {
            let message = format!(
                "patches and replacements write more than {WRITTEN_VALUES} values, the limit"
            );
            return Err(Problem::unread(message, span));
        }
        if depth > NESTING as usize {
            return Err(Problem::unread(
                format!("this nests values deeper than {NESTING} levels, the limit"),
                span,
            ));
        }
        match &value.value {
            Value::Seq(items) => items
                .iter()
                .try_for_each(|item| self.allow(item, depth + 1, span)),
            Value::Map(entries) => entries
                .iter()
                .try_for_each(|entry| self.allow(&entry.value, depth + 1, span)),
            _ => Ok(()),
        }
    }
}
