//! Units that another waits for, and that nothing which was read creates.
//!
//! Such a unit is missing, unless content that was not read could really create it.

use wavegraph_graph::events::{ClusterId, EventGraph, EventId};
use wavegraph_graph::{Resource, did_you_mean};

use super::sources::Reference;
use super::unread_units::UnreadCreators;
use super::{Unit, Units, depends_on};
use crate::engines::{Assembly, Context, Diagnostic, DiagnosticKind};

/// Looking for a similar name reads every unit, so only so many findings get a suggestion.
const SUGGESTIONS: usize = 100;

/// How a unit waits for another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wait {
    Dependency,
    HealthCheck,
}

pub(super) struct Absent<'a> {
    pub(super) waiter: &'a Unit,
    pub(super) wait: Wait,
    /// Where `wanted` is looked for.
    pub(super) cluster: ClusterId,
    pub(super) wanted: Reference,
}

/// Reports each of `absent` that cannot exist, and takes the others for needs.
pub(super) fn settle_all(
    context: &Context,
    assembly: &mut Assembly,
    units: &Units,

    absent: &[Absent<'_>],
) {
    let hidden = UnreadCreators::of(assembly).hidden(&assembly.graph, absent);
    for (index, (absent, is_hidden)) in absent.iter().zip(hidden).enumerate() {
        if is_hidden || absent.may_exist(context, assembly, units) {
            absent.assume(assembly);
        } else {
            absent.report(assembly, units, index < SUGGESTIONS);
        }
    }
}

impl Absent<'_> {
    /// What cannot happen without it.
    pub(super) fn held(&self, graph: &EventGraph) -> EventId {
        let events = graph.events(self.waiter.phase);
        match self.wait {
            Wait::Dependency => events.started,
            Wait::HealthCheck => events.ready,
        }
    }

    /// Whether it is there under an unknown name, by the config's word, or past a limit on phases.
    fn may_exist(&self, context: &Context, assembly: &Assembly, units: &Units) -> bool {
        units.may_be_called(self.cluster, &self.wanted)
            || is_configured_as_present(context, &self.wanted)
            || self.wanted.find(assembly, self.cluster).is_some()
    }

    fn assume(&self, assembly: &mut Assembly) {
        let Absent { waiter, wanted, .. } = self;
        match self.wait {
            Wait::Dependency => {
                depends_on::wait_for_resource(assembly, waiter, wanted.resource(), wanted.span);
            }
            Wait::HealthCheck => {
                let reason = format!(
                    "{}, whose health it checks, may come from what was not read",
                    wanted.resource()
                );
                assembly.graph.doubt(waiter.phase, reason, wanted.span);
            }
        }
    }

    /// `suggests` says whether to look for a similar name.
    fn report(&self, assembly: &mut Assembly, units: &Units, suggests: bool) {
        let Absent { waiter, wanted, .. } = self;
        let verb = match self.wait {
            Wait::Dependency => "depends on",
            Wait::HealthCheck => "checks the health of",
        };
        let need = wanted.resource();
        let message = format!("{} {verb} {need}, which does not exist", waiter.name());
        let diagnostic =
            Diagnostic::new(DiagnosticKind::Missing, waiter.phase, message, wanted.span);
        assembly.diagnostic(diagnostic.need(need).help(self.advice(units, suggests)));
    }

    /// What the author may have meant.
    fn advice(&self, units: &Units, suggests: bool) -> String {
        let Reference { kind, name, .. } = &self.wanted;
        let is_other = |other: &&Unit| other.phase != self.waiter.phase;
        let is_of_kind = |other: &&Unit| other.object.kind() == kind;
        let is_here = |unit: &&Unit| unit.cluster == self.cluster;
        let namesakes = || units.called(name).filter(is_here).filter(is_other);
        if let Some(other) = namesakes().find(is_of_kind) {
            let namespace = &other.namespace;
            return format!(
                "{name} is in another namespace: set `namespace: {namespace}` on this entry"
            );
        }
        let mut suggestion = String::new();
        if suggests {
            let in_cluster = units.iter().filter(|other| other.cluster == self.cluster);
            let candidates = in_cluster.filter(is_other).filter(is_of_kind);
            suggestion = did_you_mean(name, candidates.map(Unit::name));
        }
        match (self.wait, namesakes().next()) {
            (Wait::Dependency, Some(other)) if self.waiter.object.kind() == kind => {
                let kind = self.waiter.kind;
                format!(
                    "{name} is a {}, and a {kind} can only depend on a {kind}",
                    other.kind
                )
            }
            (Wait::Dependency, _) => {
                format!("it waits for ever; correct or remove the entry{suggestion}")
            }
            (Wait::HealthCheck, _) => format!(
                "it is never ready, so what depends on it never starts; correct the check{suggestion}"
            ),
        }
    }
}

/// Whether the config's `present` lists it, with its namespace or without.
pub(super) fn is_configured_as_present(context: &Context, wanted: &Reference) -> bool {
    let with_namespace = wanted.resource();
    let without_namespace = Resource::object(&wanted.kind, None, &wanted.name);
    context.config.present.iter().any(|text| {
        let present = Resource::from_text(text);
        present.covers(&with_namespace) || present.covers(&without_namespace)
    })
}
