//! The plan of a repository.

use wavegraph_graph::Plan;

use super::Platform;
use crate::report::plan::plan_text;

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
        plan_text(plan, &self.doubts(), self.split_proposals())
    }
}
