//! Mending a repository.

use super::Platform;
use crate::fix::{self, Fix, FixOptions};

impl Platform {
    /// The edits that mend what a change of order can. Each was analysed, and leaves nothing graver.
    pub fn fix(&self, options: &FixOptions) -> Fix {
        fix::run(&self.analysis, options).0
    }
}
