//! Questions about single phases, by name.

use wavegraph_graph::{Chain, Error, Impact, Reasons};

use super::Platform;

impl Platform {
    /// What the phase with this name or id waits for, and why each of its other needs is no fault.
    pub fn why(&self, phase: &str) -> Result<Reasons, Error> {
        self.graph().why(self.find_phase(phase)?)
    }

    /// The chain by which `phase` waits for `other`, or else `other` for `phase`.
    pub fn chain(&self, phase: &str, other: &str) -> Result<Chain, Error> {
        self.graph()
            .chain(self.find_phase(phase)?, self.find_phase(other)?)
    }

    /// All that cannot come up without the phase with this name or id.
    pub fn impact(&self, phase: &str) -> Result<Impact, Error> {
        self.graph().impact(self.find_phase(phase)?)
    }
}
