//! Splitting a Terraform state.

use wavegraph_source::path;

use super::Platform;
use crate::Error;
use crate::analysis::Analysis;
use crate::engines::terraform::split::{Split, SplitOptions, proposals, split};

impl Platform {
    /// Divides the state in `directory` into the fewest that can each be applied in one run, in every
    /// environment, or as `options` steer it. For a large state with no fault it proposes [`Split::cuts`].
    ///
    /// Nothing is written until [`Changes::write`](crate::Changes::write), and no state is ever touched.
    pub fn split(&self, directory: &str, options: &SplitOptions) -> Result<Split, Error> {
        let name = path::join("", directory).unwrap_or_default();
        let has_it = |it: &&Analysis| it.phases.iter().any(|it| it.name == path::shown(&name));
        let analysis = self.analyses.iter().find(has_it).unwrap_or(self.main());
        split(&self.analyses, analysis, directory, options)
    }

    /// A line for each state that should be split.
    pub(super) fn split_proposals(&self) -> Vec<String> {
        proposals(&self.analyses)
    }
}

impl Split {
    /// The split as JSON, without its changes.
    pub fn to_json(&self) -> String {
        wavegraph_graph::text::pretty_json(self)
    }
}
