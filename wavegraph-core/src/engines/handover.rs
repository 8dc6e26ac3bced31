//! Where one engine starts another.

use std::collections::BTreeSet;

use smol_str::SmolStr;
use wavegraph_graph::events::{ClusterId, EventGraph, EventId, GateKind, PhaseIndex};
use wavegraph_procedures::Command;
use wavegraph_source::{Node, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GitOps {
    ArgoCd,
    Flux,
}

/// Where a GitOps engine starts reading. Engines list theirs when they discover, so that Terraform
/// and helmfile can tell which cluster they install into.
#[derive(Clone, Debug)]
pub(crate) struct EntryPoint {
    pub(crate) engine: GitOps,
    pub(crate) path: String,
    pub(crate) cluster: ClusterId,
}

/// Something that has happened before a cluster's GitOps roots start.
#[derive(Clone, Debug)]
pub(crate) struct Prestep {
    pub(crate) cluster: ClusterId,
    pub(crate) event: EventId,
    pub(crate) span: Span,
    /// It is taken to leave the engine installed.
    pub(crate) installs_engine: bool,
}

/// Commands that a phase runs: Terraform's provisioners and helmfile's hooks.
#[derive(Clone, Debug)]
pub(crate) struct CommandRun {
    pub(crate) commands: Vec<Command>,
    /// None if nothing says which cluster they reach.
    pub(crate) cluster: Option<ClusterId>,
    /// The event of that phase which they follow, and the one that waits for them, if one does.
    pub(crate) after: EventId,
    pub(crate) until: Option<EventId>,
}

/// A Terraform module that a phase in a cluster runs.
#[derive(Clone, Debug)]
pub(crate) struct ModuleRun {
    pub(crate) phase: PhaseIndex,
    pub(crate) directory: String,
    pub(crate) variables: Vec<(SmolStr, Node)>,
    /// More variables come from places that cannot be read, so no default is sure to stand.
    pub(crate) has_other_variables: bool,
    /// The outputs that something reads by name, and where.
    pub(crate) wanted_outputs: Vec<(SmolStr, Span)>,
}

/// What installs a GitOps engine also tells it where to read, so nobody has to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pointer {
    pub(crate) engine: GitOps,
    /// None if it may be any cluster.
    pub(crate) cluster: Option<ClusterId>,
}

/// A phase whose content was not read, and may hold objects that become phases.
#[derive(Clone, Debug)]
pub(crate) struct UnreadCreator {
    pub(crate) started: EventId,
    /// The cluster that it applies to.
    pub(crate) cluster: ClusterId,
    /// The namespace that it forces, and what it puts around every name. Each may be empty.
    pub(crate) namespace: SmolStr,
    pub(crate) prefix: SmolStr,
    pub(crate) suffix: SmolStr,
}

#[derive(Default)]
pub(crate) struct Handovers {
    pub(crate) unread_creators: Vec<UnreadCreator>,
    pub(crate) pointers: Vec<Pointer>,
    /// The files and directories that the repository's procedures apply, known before any engine discovers.
    pub(crate) applied_paths: BTreeSet<String>,
    /// The directories that Terraform or a command points Flux at, known before Flux discovers.
    pub(crate) bootstrap_paths: Vec<(String, Span)>,
    /// The helmfiles, or their directories, that a procedure runs before it applies something else.
    pub(crate) early_helmfiles: BTreeSet<String>,
    pub(crate) command_runs: Vec<CommandRun>,
    /// An engine has roots that it has yet to start.
    pub(crate) has_waiting_roots: bool,
    pub(crate) module_runs: Vec<ModuleRun>,
    pub(crate) entry_points: Vec<EntryPoint>,
    pub(crate) presteps: Vec<Prestep>,
}

impl Handovers {
    /// Whether what installs `engine` in `cluster` also gives it its path.
    pub(crate) fn is_pointed(&self, engine: GitOps, cluster: ClusterId) -> bool {
        self.pointers.iter().any(|pointer| {
            pointer.engine == engine && pointer.cluster.is_none_or(|own| own == cluster)
        })
    }

    /// Holds a root phase of a GitOps engine until what runs before it in `cluster`.
    pub(crate) fn hold_root(&self, graph: &mut EventGraph, cluster: ClusterId, root: PhaseIndex) {
        for prestep in self
            .presteps
            .iter()
            .filter(|prestep| prestep.cluster == cluster)
        {
            let reason = format!(
                "starts after {}",
                graph.phase(graph.phase_of(prestep.event)).name
            );
            graph.add_gate(
                prestep.event,
                graph.events(root).started,
                GateKind::Handover,
                reason,
                prestep.span,
            );
        }
    }
}
