//! The plan of a repository.

use wavegraph_graph::Plan;

use super::Platform;

impl Platform {
    /// The order that needs, creation and declared dependencies call for, whatever waves are declared.
    /// With several environments, it is one order that holds in each.
    pub fn plan(&self) -> Plan {
        match self.analyses.as_slice() {
            [only] => only.plan(),
            _ => self.graph().plan(),
        }
    }

    /// The plan for people, as `wavegraph plan` prints it.
    pub fn plan_text(&self, plan: &Plan) -> String {
        crate::report::plan::plan_text(plan, self.blind_spots(), self.split_proposals())
    }
}
