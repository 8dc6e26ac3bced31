//! The results of a check, as users and reports see them.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;
use wavegraph_graph::events::PhaseIndex;
use wavegraph_graph::{BlindSpot, Outcome, Resource, ResourceKind};
use wavegraph_source::{Location, Span};

use super::Fault;
use crate::analysis::Analysis;
use crate::engines::defined_kind;

/// Something that would go wrong on a cold start, or is worth knowing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Finding {
    /// The id of the rule that found it.
    pub rule: String,
    /// What the engine would really do.
    pub outcome: Outcome,
    /// The fault, in one sentence.
    pub message: String,
    /// The id of the phase with the unmet need; none for a fault of the config.
    pub phase: Option<String>,
    /// The resource concerned: `group/Kind`, `Kind/name`, `Kind/namespace/name` or a Terraform address.
    pub need: Option<String>,
    /// The ids of the phases that provide it, or of 50 of them if there are more.
    pub providers: Vec<String>,
    /// The line that causes it.
    pub location: Location,
    /// The shortest loop, if one blocks it.
    pub cycle: Vec<CycleHop>,
    /// More about what would happen.
    pub notes: Vec<String>,
    /// How to mend it.
    pub help: String,
    /// The names of the environments that have it.
    pub environments: Vec<String>,
}

/// One wait of a loop.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct CycleHop {
    /// The id of the phase that waits.
    pub from: String,
    /// The id of the phase that it waits for.
    pub to: String,
    /// Why, said of `from`.
    pub reason: String,
    /// The line that makes it wait.
    pub location: Location,
}

/// Something needed that nothing in the repository provides.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Prerequisite {
    /// The resource.
    pub need: String,
    /// The ids of the phases that need it.
    pub phases: Vec<String>,
    /// The first line that needs it.
    pub location: Location,
    /// Where it could come from: a value of a chart here, or a command in a README or script.
    pub hint: Option<String>,
}

impl Analysis {
    /// As `locate`, with the top of the repository for what no file shows.
    pub(crate) fn location(&self, span: Span, phase: Option<PhaseIndex>) -> Location {
        let nowhere = || Location::new(".", 1, 1);
        self.locate(span, phase).unwrap_or_else(nowhere)
    }

    fn id(&self, phase: PhaseIndex) -> String {
        self.graph().phase(phase).id.clone()
    }

    pub(crate) fn finding(&self, fault: &Fault) -> Finding {
        let hop = |hop: &wavegraph_graph::verdicts::Hop| CycleHop {
            from: self.id(hop.from),
            to: self.id(hop.to),
            reason: hop.reason.clone(),
            location: self.location(hop.span, Some(hop.from)),
        };
        Finding {
            rule: fault.rule.into(),
            outcome: fault.outcome,
            message: fault.message.clone(),
            phase: fault.phase.map(|phase| self.id(phase)),
            need: fault.need.clone(),
            providers: fault
                .providers
                .iter()
                .map(|&phase| self.id(phase))
                .collect(),
            location: self.location(fault.span, fault.phase),
            cycle: fault.cycle.iter().map(hop).collect(),
            notes: fault.notes.clone(),
            help: fault.help.clone(),
            environments: self.environments_of(fault.phase),
        }
    }

    pub(crate) fn prerequisites(&self) -> Vec<Prerequisite> {
        let graph = self.graph();
        let mut users: IndexMap<_, Vec<_>> = IndexMap::new();
        for need in graph
            .need_ids()
            .filter(|&need| self.waits().is_prerequisite(need))
        {
            let need = graph.need(need);
            users
                .entry(graph.resource(need.resource))
                .or_default()
                .push(need);
        }
        users.sort_keys();
        let mut found = Vec::new();
        for (resource, needs) in users {
            let mut phases: Vec<_> = needs.iter().map(|need| need.phase).collect();
            phases.sort_unstable();
            phases.dedup();
            let switch = self.assembly.switched_off.iter().find(|off| {
                let would_provide = match resource.kind() {
                    ResourceKind::Api => defined_kind(&off.object) == *resource,
                    _ => Resource::object(off.object.kind(), None, off.object.name()) == *resource,
                };
                would_provide
                    && graph.phase(off.phase).cluster == graph.cluster_of(needs[0].resource)
            });
            found.push(Prerequisite {
                need: resource.to_string(),
                phases: phases.into_iter().map(|phase| self.id(phase)).collect(),
                location: self.location(needs[0].span, Some(needs[0].phase)),
                hint: switch.map(|off| {
                    format!(
                        "{} would provide it with `{}` switched on",
                        self.name(off.phase),
                        off.value
                    )
                }),
            });
        }
        found
    }

    pub(crate) fn blind_spots(&self) -> Vec<BlindSpot> {
        self.waits().blind_spots(&self.locator())
    }
}
