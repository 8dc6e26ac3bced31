//! A directory as a stack would generate it. Nothing is written: its files are read where they lie.

use std::iter::successors;
use std::sync::Arc;

use wavegraph_hcl::Value;
use wavegraph_source::{Sources, path};

#[derive(Debug)]
pub(in crate::engines::terraform::terragrunt) struct Copied {
    /// Where the copy would lie.
    pub(super) place: String,
    pub(super) template: String,
    /// What the stack writes to the copy's file of values.
    pub(super) values: Value,
    /// The copy of the stack that makes this one, if that is generated too.
    pub(super) outer: Option<Arc<Copied>>,
}

impl Copied {
    /// This copy, and then those that it lies in.
    pub(super) fn chain(&self) -> impl Iterator<Item = &Copied> {
        successors(Some(self), |copy| copy.outer.as_deref())
    }

    /// Where the file or directory lies that would be at `path` once all is generated.
    pub(in crate::engines::terraform::terragrunt) fn original(
        &self,
        sources: &Sources,
        path: &str,
    ) -> Option<String> {
        self.chain()
            .filter_map(|copy| path::join(&copy.template, path::within(&copy.place, path)?))
            .find(|original| sources.resolve(original).is_ok())
    }

    /// The values that would be written to `directory`.
    pub(in crate::engines::terraform::terragrunt) fn values_in(
        &self,
        directory: &str,
    ) -> Option<&Value> {
        let copy = self.chain().find(|copy| copy.place == directory)?;
        Some(&copy.values)
    }
}
