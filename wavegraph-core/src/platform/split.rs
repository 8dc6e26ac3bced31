//! Splitting a Terraform state.

use super::Platform;
use crate::Error;
use crate::engines::terraform::split::{Split, SplitOptions, proposals, split};

impl Platform {
    /// Divides the state in `directory` into the fewest that can each be applied in one run.
    ///
    /// Nothing is written until [`Changes::write`](crate::Changes::write), and no state is ever touched.
    pub fn split(&self, directory: &str, options: &SplitOptions) -> Result<Split, Error> {
        split(&self.analysis, directory, options)
    }

    /// A line for each state that should be split.
    pub(super) fn split_proposals(&self) -> Vec<String> {
        proposals(&self.analysis)
    }
}

impl Split {
    /// The split as JSON, without its changes.
    pub fn to_json(&self) -> String {
        wavegraph_graph::text::pretty_json(self)
    }
}
