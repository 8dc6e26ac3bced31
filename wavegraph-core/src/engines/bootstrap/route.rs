//! A procedure as it runs for one cluster.

use wavegraph_graph::events::{ClusterId, EventId, HOME_CLUSTER};
use wavegraph_procedures::{Command, ProcedureKind};

use super::targets::{Target, all_targets, nearest_clusters};
use crate::engines::entry::RootKind;
use crate::engines::{Assembly, Context};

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

/// The commands that other engines' phases run. Those whose cluster is open wait until all roots are known.
pub(super) fn inside_phases(
    context: &Context,
    assembly: &mut Assembly,
    is_last: bool,
) -> Vec<Route> {
    let has_roots = assembly
        .roots
        .read
        .iter()
        .any(|it| it.kind == RootKind::GitOps);
    let runs = &mut assembly.handovers.command_runs;
    let due: Vec<_> = runs.extract_if(.., |_| has_roots || is_last).collect();
    let mut routes = Vec::new();
    for run in due {
        let name = assembly
            .graph
            .phase(assembly.graph.phase_of(run.after))
            .name
            .clone();
        let mut clusters = match run.cluster {
            Some(cluster) => vec![cluster],
            None => nearest_clusters(assembly, &name),
        };
        if clusters.is_empty() {
            clusters.push(assembly.graph.cluster(HOME_CLUSTER));
        }
        for cluster in clusters {
            let mut targets = all_targets(context, assembly, Some(cluster));
            targets.retain(|it| it.kind == RootKind::GitOps);
            routes.push(Route {
                name: name.clone(),
                runner: Runner::Phase(run.after, run.until),
                cluster: Some(cluster),
                commands: run.commands.clone(),
                targets,
            });
        }
    }
    routes
}
