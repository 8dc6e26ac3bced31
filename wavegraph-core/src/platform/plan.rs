//! The plan of a repository.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use wavegraph_graph::Plan;
use wavegraph_graph::text::plain;

use super::Platform;
use crate::check::Cause;
use crate::report::plan::{Remedy, plan_text};

/// How many causes of deadlock a plan tells the remedy of.
const MOST_CAUSES: usize = 3;

impl Platform {
    /// The order that needs, creation and declared dependencies call for, whatever waves are declared.
    /// With several environments, it is one order that holds in each.
    pub fn plan(&self) -> Plan {
        let mut plan = match self.analyses.as_slice() {
            [only] => only.plan(),
            _ => self.graph().plan(),
        };
        // These also tell why a download failed.
        plan.blind_spots = self.blind_spots().to_vec();
        plan
    }

    /// The plan for people, as `wavegraph plan` prints it.
    pub fn plan_text(&self, plan: &Plan) -> String {
        plan_text(
            plan,
            &self.doubts(),
            self.split_proposals(),
            self.mending(plan),
        )
    }

    /// What `check` and `fix` say of the deadlocks that the plan adds phases for, or cannot break.
    fn mending(&self, plan: &Plan) -> Vec<String> {
        let split = plan.remedies.iter().map(|remedy| &remedy.phase);
        let stuck = plan.cycles.iter().flatten().map(|wait| &wait.from);
        let phases = FxHashSet::from_iter(split.chain(stuck));
        if phases.is_empty() {
            return Vec::new();
        }
        let is_on_a_cycle = |cause: &&Cause| {
            let mut hops = self.findings_of(cause).flat_map(|finding| &finding.cycle);
            hops.any(|hop| phases.contains(&hop.from) || phases.contains(&hop.to))
        };
        let causes = Vec::from_iter(self.causes().iter().filter(is_on_a_cycle));
        let (told, untold) = causes.split_at(causes.len().min(MOST_CAUSES));
        // One change may end several of them.
        let mut lines = IndexMap::new();
        for (cause, remedy) in told.iter().zip(self.remedies(told)) {
            let (steps, command) = match remedy {
                Remedy::Written { steps, command, .. } => {
                    (steps, format!(" (`{}`)", self.loader.command(&command)))
                }
                _ => (plain(&self.findings[cause.findings[0]].help), String::new()),
            };
            lines.entry(steps.clone()).or_insert(steps + &command);
        }
        let more = format!("and {} more; see `wavegraph check`", untold.len());
        let more = (!untold.is_empty()).then_some(more);
        lines.into_values().chain(more).collect()
    }
}
