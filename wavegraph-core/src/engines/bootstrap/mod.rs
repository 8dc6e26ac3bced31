//! The bootstrap: the commands that a person runs on the way to a root, and those that Terraform's
//! provisioners and helmfile's hooks run. Nothing is ever executed.

mod adoption;
mod content;
mod deletion;
mod handover;
mod holes;
mod route;
mod runbook;
mod select;
mod steps;
mod targets;
mod waits;
mod way;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use wavegraph_graph::Resource;
use wavegraph_graph::events::{ClusterId, EventId, PhaseIndex};
use wavegraph_procedures::{Command, Procedure};

use super::{About, Assembly, Context, Engine, Reader, Sourcing};
use crate::fix::Fixes;
use crate::runbook::Controller;

/// Consecutive commands of one procedure, with no root between them.
struct Segment {
    /// The procedure's name.
    procedure: String,
    commands: Vec<Command>,
    /// Talos runs it, and no person.
    is_automatic: bool,
}

#[derive(Default)]
pub(crate) struct Bootstrap {
    procedures: Arc<[Procedure]>,
    selection: select::Selection,
    segments: FxHashMap<PhaseIndex, Segment>,
    handovers: Vec<handover::Handover>,
    waits: Vec<waits::Pending>,
    /// The events of the commands that have run by the time that an engine gets going, each with the
    /// clause that says so.
    early: FxHashMap<EventId, Arc<str>>,
    unchecked: Vec<adoption::Unchecked>,
    /// The kinds that a procedure uses before it installs the engine that serves them.
    premature: Vec<(ClusterId, Resource)>,
}

impl Engine for Bootstrap {
    fn about(&self) -> About {
        About {
            name: "bootstrap",
            entry_point: None,
            rules: &[],
            order_help: Some(
                "run this command later: after the one that provides it, and after a `kubectl wait` for that",
            ),
            race_help: None,
            config_keys: &["versions.helm"],
        }
    }

    fn sourcing<'a>(&'a self, _: &'a Assembly) -> Option<Sourcing<'a>> {
        None
    }

    fn fixes(&self) -> Option<Fixes> {
        None
    }

    fn controller(&self) -> Option<&dyn Controller> {
        None
    }
}

impl Reader for Bootstrap {
    fn discover(&mut self, context: &Context, assembly: &mut Assembly) {
        self.procedures = context.procedures();
        for procedure in self.procedures.iter() {
            targets::announce(context.sources(), procedure, &mut assembly.handovers);
        }
    }

    fn start(&mut self, _: &Context, _: &mut Assembly) {}

    fn advance(&mut self, context: &Context, assembly: &mut Assembly, stalled: bool) -> bool {
        let procedures = self.procedures.clone();
        let routes = self.selection.next(context, assembly, &procedures, stalled);
        let has_routes = !routes.is_empty();
        for route in routes {
            self.place(context, assembly, route);
        }
        has_routes
    }

    fn finish(&mut self, _: &Context, assembly: &mut Assembly) {
        for handover in &self.handovers {
            handover.add_gates(assembly);
        }
        adoption::hold_for_orphans(assembly, &self.unchecked);
        for wait in &self.waits {
            wait.add_gates(assembly);
        }
    }

    fn linked(&mut self, _: &Context, assembly: &mut Assembly) {
        let graph = &mut assembly.graph;
        for (cluster, kind) in self.premature.drain(..) {
            let kind = graph.intern(Some(cluster), kind);
            graph.revoke(kind);
        }
        adoption::excuse_adopted(assembly, &self.segments, &self.unchecked);
        adoption::excuse_early(assembly, &self.early, &self.segments);
    }
}
