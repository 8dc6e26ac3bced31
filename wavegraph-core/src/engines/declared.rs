//! The `phases` and `order` of the config: what no file shows.

use rustc_hash::{FxHashMap, FxHashSet};
use wavegraph_graph::events::{
    ClusterId, EventGraph, GateKind, Need, NewPhase, PhaseIndex, Provision,
};
use wavegraph_graph::{Error, PhaseKind, Resource, did_you_mean};
use wavegraph_source::{Node, Span};

use super::{Assembly, Context};
use crate::config::DeclaredPhase;
use crate::engines::retries;

pub(crate) fn add_phases(context: &Context, assembly: &mut Assembly) -> Result<(), Error> {
    let written = context.config.document.field("phases").items();
    let mut declared: Vec<_> = context.config.phases.iter().zip(written).collect();
    if context.config.scope.environment.is_some() {
        keep_own(&mut declared, &assembly.graph);
    }
    assembly.declared_count = declared.len();
    let graph = &mut assembly.graph;
    let add = |(declared, node): (&DeclaredPhase, &Node)| {
        let span = node.field("name").span;
        graph.insert_phase(NewPhase {
            kind: declared.kind,
            name: declared.name.clone(),
            span,
            ..NewPhase::default()
        })
    };
    let phases: Vec<_> = declared.iter().copied().map(add).collect();
    if phases.is_empty() {
        return Ok(());
    }
    let by_name = PhasesByName::of(graph);
    for (phase, (_, node)) in phases.into_iter().zip(declared) {
        let mut clusters = Vec::new();
        for target in node.field("after").items() {
            let name = target.text().unwrap_or_default();
            let mut earlier = by_name.find(graph, &name);
            if earlier.is_empty() {
                let place = context
                    .sources()
                    .locate(target.span)
                    .map(|at| format!("{at}: "))
                    .unwrap_or_default();
                let nearest = did_you_mean(
                    &name,
                    graph.phases().iter().map(|phase| phase.name.as_str()),
                );
                return Err(Error::Config(format!(
                    "{place}no phase is called `{name}`{nearest}"
                )));
            }
            if earlier.len() > 1 {
                earlier.retain(|&first| first != phase);
            }
            for first in earlier {
                add_after(graph, phase, first, &name, target.span);
                clusters.extend(graph.phase(first).cluster);
            }
        }
        add_resources(graph, phase, node, clusters);
    }
    Ok(())
}

/// An entry of `order`. Its phases go by name or id.
pub(crate) struct Order {
    pub(crate) phase: String,
    pub(crate) after: Vec<(String, Span)>,
}

pub(crate) fn order(context: &Context) -> Vec<Order> {
    let name = |node: &Node| node.text().unwrap_or_default().into_owned();
    let entry = |written: &Node| Order {
        phase: name(written.field("phase")),
        after: Vec::from_iter(
            written
                .field("after")
                .items()
                .iter()
                .map(|it| (name(it), it.span)),
        ),
    };
    let written = context.config.document.field("order").items();
    written.iter().map(entry).collect()
}

/// A name that no phase has may belong to another environment. If none has it, that gets a warning.
pub(crate) fn add_order(context: &Context, graph: &mut EventGraph) {
    if context.config.order.is_empty() {
        return;
    }
    let by_name = PhasesByName::of(graph);
    for entry in order(context) {
        for phase in by_name.find(graph, &entry.phase) {
            for (name, span) in &entry.after {
                let mut earlier = by_name.find(graph, name);
                earlier.retain(|&first| first != phase);
                // Namesakes in several clusters are each ordered with their own.
                let is_beside =
                    |it: &PhaseIndex| graph.phase(*it).cluster == graph.phase(phase).cluster;
                if earlier.iter().any(is_beside) {
                    earlier.retain(is_beside);
                }
                for first in earlier {
                    add_after(graph, phase, first, name, *span);
                }
            }
        }
    }
}

struct PhasesByName(FxHashMap<String, Vec<PhaseIndex>>);

impl PhasesByName {
    fn of(graph: &EventGraph) -> PhasesByName {
        let mut by_name = FxHashMap::<String, Vec<PhaseIndex>>::default();
        for phase in graph.phase_ids() {
            let name = graph.phase(phase).name.clone();
            by_name.entry(name).or_default().push(phase);
        }
        PhasesByName(by_name)
    }

    /// The phases of this name, or else the one with this id.
    fn find(&self, graph: &EventGraph, name: &str) -> Vec<PhaseIndex> {
        match self.0.get(name) {
            Some(named) => named.clone(),
            None => Vec::from_iter(graph.phase_with_id(name)),
        }
    }
}

/// Makes `phase` start once `first`, which the config calls `name`, is ready.
fn add_after(graph: &mut EventGraph, phase: PhaseIndex, first: PhaseIndex, name: &str, span: Span) {
    let (before, after) = (graph.events(first).ready, graph.events(phase).started);
    let reason = format!("comes after {name}");
    graph.add_gate(before, after, GateKind::Declared, reason, span);
}

/// A phase that comes after one which this environment lacks belongs to another environment.
fn keep_own(declared: &mut Vec<(&DeclaredPhase, &Node)>, graph: &EventGraph) {
    let read = graph.phases().iter().flat_map(|it| [&it.name, &it.id]);
    let read: FxHashSet<&String> = read.collect();
    loop {
        let mut own = FxHashSet::default();
        for (phase, _) in &*declared {
            own.extend([phase.name.clone(), format!("{}/{}", phase.kind, phase.name)]);
        }
        let count = declared.len();
        declared.retain(|(it, _)| {
            it.after
                .iter()
                .all(|name| read.contains(name) || own.contains(name))
        });
        if declared.len() == count {
            return;
        }
    }
}

/// A person can run a declared phase that follows no engine's phase before any engine starts, so
/// needing what it provides is no race.
pub(crate) fn excuse_early_provisions(_: &Context, assembly: &mut Assembly) {
    if assembly.declared_count == 0 {
        return;
    }
    let graph = &mut assembly.graph;
    let first = graph.phases().len() - assembly.declared_count;
    let is_declared = |phase: PhaseIndex| phase.index() >= first;
    let mut followers: FxHashMap<PhaseIndex, Vec<PhaseIndex>> = FxHashMap::default();
    for gate in graph
        .gates()
        .iter()
        .filter(|gate| gate.kind == GateKind::Declared)
    {
        followers
            .entry(graph.phase_of(gate.before))
            .or_default()
            .push(graph.phase_of(gate.after));
    }
    let mut open: Vec<_> = followers
        .keys()
        .copied()
        .filter(|&phase| {
            !is_declared(phase) && graph.phase(phase).kind != PhaseKind::TerraformState
        })
        .collect();
    let mut late = FxHashSet::default();
    while let Some(phase) = open.pop() {
        open.extend(
            followers
                .get(&phase)
                .into_iter()
                .flatten()
                .filter(|&&follower| late.insert(follower)),
        );
    }
    let is_early = |given: &Provision| {
        is_declared(graph.phase_of(given.event)) && !late.contains(&graph.phase_of(given.event))
    };
    let early: Vec<_> = graph
        .resource_ids()
        .map(|resource| graph.provisions(resource).iter().copied().find(is_early))
        .collect();
    for need in graph.need_ids() {
        if let Some(given) = early[graph.need(need).resource.index()] {
            let provider = &graph.phase(graph.phase_of(given.event)).name;
            let reason = format!("a person can run {provider} before any engine starts");
            graph.excuse(need, reason, given.span);
        }
    }
}

/// A declared phase acts on the clusters of the phases that it follows, or else on every cluster.
fn add_resources(
    graph: &mut EventGraph,
    phase: PhaseIndex,
    node: &Node,
    mut clusters: Vec<ClusterId>,
) {
    clusters.sort_unstable();
    clusters.dedup();
    if clusters.is_empty() {
        clusters.extend(graph.cluster_ids());
    }
    let scopes: Vec<_> = if clusters.is_empty() {
        vec![None]
    } else {
        clusters.into_iter().map(Some).collect()
    };
    let events = graph.events(phase);
    for scope in scopes {
        for needed in node.field("needs").items() {
            let resource = graph.intern(scope, Resource::from_text(needed.str()));
            graph.insert_need(Need::new(
                phase,
                resource,
                events.started,
                events.applied,
                retries::in_order("a person runs it, and does so in the order of the plan"),
                needed.span,
            ));
        }
        for provided in node.field("provides").items() {
            let resource = graph.intern(scope, Resource::from_text(provided.str()));
            graph.provide(
                resource,
                Provision {
                    event: events.ready,
                    object: None,
                    span: provided.span,
                },
            );
        }
    }
}
