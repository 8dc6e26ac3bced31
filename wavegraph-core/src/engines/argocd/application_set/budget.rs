//! How much one ApplicationSet may make. A matrix multiplies, and a template is copied for each product.

use std::cell::Cell;

use wavegraph_gotemplate::Series;
use wavegraph_source::Span;
use wavegraph_source::manifest::Problem;

/// The most values in a set's parameters and filled templates.
const VALUES: usize = 6_000_000;
/// This much text counts as one value.
const BYTES_IN_A_VALUE: usize = 32;

#[derive(Default)]
pub(super) struct Budget {
    values: Cell<usize>,
    pub(super) renders: Series,
}

impl Budget {
    fn is_spent(&self) -> bool {
        self.values.get() > VALUES
    }

    pub(super) fn spend(&self, values: usize, span: Span) -> Result<(), Problem> {
        self.values.set(self.values.get().saturating_add(values));
        if self.is_spent() {
            let reason =
                format!("its generators and templates make more than {VALUES} values, the limit");
            return Err(Problem::unread(reason, span));
        }
        Ok(())
    }

    pub(super) fn spend_on_text(&self, text: &str, span: Span) -> Result<(), Problem> {
        self.spend(1 + text.len() / BYTES_IN_A_VALUE, span)
    }
}
