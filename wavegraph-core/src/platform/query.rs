//! Questions about single phases and resources, by name.

use wavegraph_graph::{Chain, Error, Impact, Reasons};

use super::Platform;

impl Platform {
    /// What the phase with this name or id waits for, and why each of its other needs is no fault.
    /// Of a resource, it tells who provides it and who needs it: see [`Graph::why_named`](crate::Graph::why_named).
    pub fn why(&self, phase: &str) -> Result<Reasons, Error> {
        self.graph().why_named(phase)
    }

    /// The chain by which `phase` waits for `other`, or else `other` for `phase`.
    pub fn chain(&self, phase: &str, other: &str) -> Result<Chain, Error> {
        self.graph()
            .chain(self.find_phase(phase)?, self.find_phase(other)?)
    }

    /// All that cannot come up without the phase or resource with this name.
    pub fn impact(&self, phase: &str) -> Result<Impact, Error> {
        self.graph().impact_named(phase)
    }
}
