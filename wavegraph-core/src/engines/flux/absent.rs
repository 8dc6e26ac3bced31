//! Units that another waits for, and that nothing which was read creates.
//!
//! Such a unit is missing, unless content that was not read could really create it.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use wavegraph_graph::digraph::Digraph;
use wavegraph_graph::events::{ClusterId, EventGraph, EventId};
use wavegraph_graph::{Resource, did_you_mean};
use wavegraph_render::substitute::is_unknown;

use super::sources::Reference;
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
    creators: &UnreadCreators,
    absent: &[Absent<'_>],
) {
    let hidden = creators.hidden(&assembly.graph, absent);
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
    fn held(&self, graph: &EventGraph) -> EventId {
        let events = graph.events(self.waiter.phase);
        match self.wait {
            Wait::Dependency => events.started,
            Wait::HealthCheck => events.ready,
        }
    }

    /// Whether it is there under an unknown name, by the config's word, or past a limit on phases.
    pub(super) fn may_exist(&self, context: &Context, assembly: &Assembly, units: &Units) -> bool {
        units.may_be_called(self.cluster, &self.wanted)
            || is_configured_as_present(context, &self.wanted)
            || self.wanted.find(assembly, self.cluster).is_some()
    }

    pub(super) fn assume(&self, assembly: &mut Assembly) {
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
    pub(super) fn report(&self, assembly: &mut Assembly, units: &Units, suggests: bool) {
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
        let namesakes = || units.called(self.cluster, name).filter(is_other);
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

/// A unit whose content was not read, and may hold more units.
struct UnreadCreator {
    started: EventId,
    /// What it puts around every name.
    prefix: SmolStr,
    suffix: SmolStr,
}

/// Unread creators by the cluster that they apply to and the namespace that they force, or an empty one.
#[derive(Default)]
pub(super) struct UnreadCreators(FxHashMap<(ClusterId, SmolStr), Vec<UnreadCreator>>);

impl UnreadCreators {
    pub(super) fn of(assembly: &mut Assembly, units: &Units) -> UnreadCreators {
        let known = |text: &str| SmolStr::new(if is_unknown(text) { "" } else { text });
        let mut creators = UnreadCreators::default();
        for unit in units.iter().filter(|unit| unit.may_hide_units) {
            let spec = unit.kustomization();
            let namespace = known(spec.common().target_namespace().str());
            let place = creators.0.entry((unit.target_cluster(assembly), namespace));
            place.or_default().push(UnreadCreator {
                started: assembly.graph.events(unit.phase).started,
                prefix: known(spec.name_prefix().str()),
                suffix: known(spec.name_suffix().str()),
            });
        }
        creators
    }

    /// The start of each one whose objects could have the name and namespace that are wanted.
    fn candidates<'a>(&'a self, absent: &'a Absent<'_>) -> impl Iterator<Item = usize> {
        let Reference {
            namespace, name, ..
        } = &absent.wanted;
        [SmolStr::default(), namespace.clone()]
            .into_iter()
            .filter_map(|namespace| self.0.get(&(absent.cluster, namespace)))
            .flatten()
            .filter(|it| name.starts_with(it.prefix.as_str()) && name.ends_with(it.suffix.as_str()))
            .map(|it| it.started.index())
    }

    /// For each of `absent`, whether a candidate can start while all that waits for it is held.
    fn hidden(&self, graph: &EventGraph, absent: &[Absent<'_>]) -> Vec<bool> {
        if self.0.is_empty() || absent.is_empty() {
            return vec![false; absent.len()];
        }
        let gates = graph.gates().iter();
        let gates = Digraph::new(
            graph.event_count(),
            gates.map(|gate| (gate.before.index(), gate.after.index())),
        );
        let mut held_by_target: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        for it in absent {
            let held = held_by_target.entry((it.cluster, it.wanted.resource()));
            held.or_default().push(it.held(graph).index());
        }
        // Most candidates wait for nothing that is absent, which one search shows for them all.
        let behind_any = gates.reached_from(held_by_target.values().flatten().copied());
        let is_hidden = |it: &Absent<'_>, held: &[usize]| {
            if self.candidates(it).next().is_none() {
                return false;
            }
            if self.candidates(it).any(|start| !behind_any[start]) {
                return true;
            }
            let behind = gates.reached_from(held.iter().copied());
            self.candidates(it).any(|start| !behind[start])
        };
        let mut answers = FxHashMap::default();
        let mut hidden = Vec::new();
        for it in absent {
            let target = (it.cluster, it.wanted.resource());
            let held = &held_by_target[&target];
            hidden.push(*answers.entry(target).or_insert_with(|| is_hidden(it, held)));
        }
        hidden
    }
}
