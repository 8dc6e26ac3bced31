//! The order of Terraform states: how much of it is in doubt, and how a pipeline would run it.

use super::Platform;
use crate::Error;
use crate::engines::DiagnosticKind;
use crate::engines::terraform::{self, Terraform};
use crate::report::plan::Doubts;

impl Platform {
    pub(super) fn doubts(&self) -> Doubts<'_> {
        let mut doubts = Doubts {
            assumptions: self.assumptions(),
            ..Doubts::default()
        };
        for analysis in &self.analyses {
            for (phase, _) in analysis.engine::<Terraform>().judged() {
                doubts.states.insert(&analysis.graph().phase(phase).id);
            }
            for unresolved in analysis.diagnostics_of(DiagnosticKind::UnresolvedOrder) {
                doubts.unresolved.insert(&unresolved.message);
            }
        }
        doubts
    }

    /// An `atlantis.yaml` with a project for each Terraform state, in the order of the plan.
    ///
    /// It is an error if there is no state that Atlantis could apply.
    pub fn atlantis_config(&self) -> Result<String, Error> {
        terraform::atlantis_config(&self.analyses, self.main())
    }

    /// A GitHub Actions workflow with a job for each Terraform state, in the order of the plan.
    ///
    /// It is an error if there is no state to apply.
    ///
    /// ```
    /// use wavegraph_core::Loader;
    ///
    /// let files = [("network/main.tf", r#"resource "aws_vpc" "main" {}"#)];
    /// let workflow = Loader::from_files(files).load()?.github_workflow()?;
    ///
    /// assert!(workflow.contains("tofu -chdir=./network apply -auto-approve"));
    /// # Ok::<(), wavegraph_core::Error>(())
    /// ```
    pub fn github_workflow(&self) -> Result<String, Error> {
        terraform::github_workflow(&self.analyses, self.main())
    }
}
