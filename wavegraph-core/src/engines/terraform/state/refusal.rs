//! What keeps Terraform from loading a state, and what wavegraph could not read of it.

use rustc_hash::FxHashSet;
use wavegraph_hcl::Kind;
use wavegraph_source::manifest::{Problem, ProblemKind};

use super::State;

impl State {
    /// Its blind spots, and at most one refusal: Terraform stops there, and so one mistake that
    /// breaks many blocks is one finding.
    pub(in crate::engines::terraform) fn all_problems(&self) -> Vec<Problem> {
        let mut problems = self.problems.clone();
        let mut seen = FxHashSet::default();
        for used in &self.outline.modules {
            if !seen.insert(&used.module.directory) {
                continue;
            }
            problems.extend(used.module.problems.iter().cloned());
            problems.extend(used.module.faults.first().map(|fault| match self.doubt {
                Some(doubt) if used.call.is_none() => Problem::unread(
                    format!("{doubt}; as it stands, {}", fault.message),
                    fault.span,
                ),
                _ => fault.clone(),
            }));
        }
        let root = self.outline.root();
        // Terraform never evaluates a value that no variable takes.
        for (name, problem) in &self.variables.computed {
            problems.extend(root.find(Kind::Variable, "", name).map(|_| problem.clone()));
        }
        problems.extend_from_slice(&self.outline.problems);
        problems.extend_from_slice(&self.variables.problems);
        problems.extend_from_slice(&self.backend.problems);
        problems.extend_from_slice(&self.values.problems);
        let mut has_refusal = false;
        problems.retain(|problem| {
            problem.kind != ProblemKind::Refused || !std::mem::replace(&mut has_refusal, true)
        });
        problems
    }

    /// A state that does not load makes no plan, so what its plan would do is no finding. What it
    /// would provide still counts, so that others are not blamed for its fault.
    pub(in crate::engines::terraform) fn note_refusal(&mut self) {
        let problems = self.all_problems();
        self.is_refused = problems.iter().any(|it| it.kind == ProblemKind::Refused);
        if self.is_refused {
            self.hazards.clear();
        }
    }
}
