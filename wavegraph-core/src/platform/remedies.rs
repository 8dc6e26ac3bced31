//! What `fix --only` would do about a cause, for the reports of a check.

use std::cell::LazyCell;
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::Platform;
use crate::check::Cause;
use crate::fix::{self, Selection};
use crate::report::plan::Remedy;

/// The answers given so far, by the ids of the causes that were asked about together.
pub(super) type KnownRemedies = Mutex<FxHashMap<Vec<usize>, Vec<Remedy>>>;

impl Platform {
    /// One for each of `causes`. This may analyse the repository again, a few times at most and for the
    /// first causes first, so ask only about those that are shown. Reports that show the same share that work.
    pub(crate) fn remedies(&self, causes: &[&Cause]) -> Vec<Remedy> {
        let ids = Vec::from_iter(causes.iter().map(|cause| cause.id));
        let known = || {
            self.known_remedies
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        if let Some(remedies) = known().get(&ids) {
            return remedies.clone();
        }
        // Trials run on a pool of threads, so the lock is not held meanwhile.
        let remedies = self.try_remedies(causes);
        known().insert(ids, remedies.clone());
        remedies
    }

    fn try_remedies(&self, causes: &[&Cause]) -> Vec<Remedy> {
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
