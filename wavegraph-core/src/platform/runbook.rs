//! Runbooks for a platform.

#[cfg(test)]
mod rehearsal;

use super::Platform;
use crate::runbook::{self, Runbook};

impl Platform {
    /// The steps that bring the platform up from nothing, with their commands.
    ///
    /// ```
    /// use wavegraph_core::Loader;
    ///
    /// let files = [("network/main.tf", r#"resource "aws_vpc" "main" {}"#)];
    /// let runbook = Loader::from_files(files).load()?.runbook();
    ///
    /// assert_eq!(runbook.steps[0].title, "Apply the state `network`");
    /// assert!(runbook.to_script()?.contains("tofu -chdir=./network init"));
    /// # Ok::<(), wavegraph_core::Error>(())
    /// ```
    pub fn runbook(&self) -> Runbook {
        runbook::recovery(&self.analysis)
    }

    /// The steps that take the platform down, with what each would destroy and orphan.
    pub fn teardown_runbook(&self) -> Runbook {
        runbook::teardown(&self.analysis)
    }
}
