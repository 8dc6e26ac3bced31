//! Runbooks for a platform.

#[cfg(test)]
mod rehearsal;

use super::Platform;
use crate::runbook::{self, Runbook, RunbookNote};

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
        self.with_choice(runbook::recovery(self.main()))
    }

    /// The steps that take the platform down, with what each would destroy and orphan.
    pub fn teardown_runbook(&self) -> Runbook {
        self.with_choice(runbook::teardown(self.main()))
    }

    /// The environment that runbooks and pictures show, if they can show only one of those that were read.
    pub fn shown_environment(&self) -> Option<&str> {
        let name = self.main().config().scope.environment.as_deref();
        name.filter(|_| self.analyses.len() > 1)
    }

    fn with_choice(&self, mut runbook: Runbook) -> Runbook {
        if let Some(name) = self.shown_environment() {
            let note = RunbookNote {
                text: format!(
                    "This covers only the environment `{name}`. Choose another with `--env`."
                ),
                phases: Vec::new(),
                location: None,
            };
            runbook.warnings.insert(0, note);
        }
        runbook
    }
}
