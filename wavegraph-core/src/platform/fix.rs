//! Mending a repository.

use super::Platform;
use crate::fix::{Fix, FixOptions, mend};

impl Platform {
    /// The edits that mend what a change of order can. Each was analysed, and leaves nothing graver.
    pub fn fix(&self, options: &FixOptions) -> Fix {
        mend(&self.analysis, options).0
    }
}
