//! A procedure as it runs for one cluster.

use wavegraph_graph::events::{ClusterId, EventId};
use wavegraph_procedures::{Command, ProcedureKind};

use super::targets::Target;

pub(super) struct Route {
    pub(super) name: String,
    pub(super) runner: Runner,
    /// `None` if it only applies states.
    pub(super) cluster: Option<ClusterId>,
    pub(super) commands: Vec<Command>,
    /// The roots that its commands may start.
    pub(super) targets: Vec<Target>,
}

/// What runs the commands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Runner {
    Procedure(ProcedureKind),
    /// Another engine's phase, from the first event on. The second waits for them, if any does.
    Phase(EventId, Option<EventId>),
}

impl Route {
    /// The roots that `command` starts.
    pub(super) fn started_by(&self, command: &Command) -> Vec<&Target> {
        let targets = self.targets.iter();
        targets
            .filter(|it| it.started_by(command).is_some())
            .collect()
    }
}
