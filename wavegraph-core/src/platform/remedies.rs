//! What `fix --only` would do about a cause, for the reports of a check.

use std::cell::LazyCell;

use super::Platform;
use crate::check::Cause;
use crate::fix::{self, Selection};
use crate::report::plan::Remedy;

impl Platform {
    /// One for each of `causes`. This may analyse the repository again, a few times at most and for the
    /// first causes first, so ask once, and only about those that are shown.
    pub(crate) fn remedies(&self, causes: &[&Cause]) -> Vec<Remedy> {
        let select = |cause: &&Cause| Selection::from_iter(self.findings_of(cause));
        let selections = Vec::from_iter(causes.iter().map(select));
        // `fix` too goes on without environments that cannot be read.
        let bystanders = LazyCell::new(|| self.bystanders().unwrap_or_default());
        let previews = fix::preview(&self.analyses, &|| bystanders.as_slice(), &selections);
        let pairs = causes.iter().zip(previews);
        pairs
            .map(|(cause, preview)| Remedy::of(cause.id, preview))
            .collect()
    }
}
