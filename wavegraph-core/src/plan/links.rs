//! From events to phases: which phase must come before which, and why.

use wavegraph_graph::{Location, Span};

use super::Digraph;
use crate::graph::{
    GateId, GateKind, Graph, Need, NeedId, NeedStatus, PhaseId, Provision, Verdicts,
};

/// What the planner may ask about a graph beyond its shape.
pub(crate) trait Evidence {
    fn verdicts(&self) -> &Verdicts;

    fn locate(&self, _span: Span, _phase: PhaseId) -> Option<Location> {
        None
    }

    /// Whether this provision of an API is a CRD that another phase could apply instead.
    fn can_split(&self, _provision: &Provision) -> bool {
        true
    }

    /// Whether the object with this need could go to another phase.
    fn can_move(&self, need: &Need) -> bool {
        need.object.is_some()
    }
}

/// `first` comes in an earlier wave than `then`. Both index the plan's phases, which start with the
/// graph's own.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    pub(crate) first: usize,
    pub(crate) then: usize,
    pub(crate) why: Why,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Why {
    Gate(GateId),
    Need(NeedId),
    /// One of the two is a phase that a remedy adds.
    Remedy,
}

impl Why {
    /// The reason as said of the phase that waits, and the line that causes it.
    pub(crate) fn describe(self, graph: &Graph) -> (String, Span) {
        match self {
            Why::Gate(gate) => (graph.gate(gate).reason.to_string(), graph.gate(gate).span),
            Why::Need(need) => {
                let need = graph.need(need);
                (
                    format!("needs {}", graph.resource(need.resource)),
                    need.span,
                )
            }
            Why::Remedy => ("comes after it, as part of a remedy".to_owned(), Span::NONE),
        }
    }
}

/// Creation, declared order, and one provider for each need. Waves count for nothing here.
pub(crate) fn links_of(graph: &Graph, evidence: &dyn Evidence) -> Vec<Link> {
    let mut links = Vec::with_capacity(graph.gates().len());
    for (index, gate) in graph.gates().iter().enumerate() {
        if matches!(
            gate.kind,
            GateKind::Creates | GateKind::Declared | GateKind::Handover
        ) {
            let (first, then) = (
                graph.phase_of(gate.before).index(),
                graph.phase_of(gate.after).index(),
            );
            let holds_itself = gate.after == graph.events(PhaseId::new(then)).started;
            if first != then || holds_itself {
                links.push(Link {
                    first,
                    then,
                    why: Why::Gate(GateId::new(index)),
                });
            }
        }
    }
    let providers: Vec<Vec<PhaseId>> = graph
        .resource_ids()
        .map(|resource| graph.providers(resource))
        .collect();
    let mut choices = Vec::new();
    for (id, need) in graph.need_ids().zip(graph.needs()) {
        let providers = providers[need.resource.index()].as_slice();
        let has_lapsed =
            || need.armed_by.is_some() && evidence.verdicts().status(id) == NeedStatus::Lapsed;
        if providers.binary_search(&need.phase).is_ok()
            || graph.is_granted(need.resource)
            || has_lapsed()
        {
            continue;
        }
        match providers {
            [] => {}
            [only] => links.push(Link {
                first: only.index(),
                then: need.phase.index(),
                why: Why::Need(id),
            }),
            _ => choices.push(id),
        }
    }
    if !choices.is_empty() {
        let earliest = earliest_providers(graph, &links, &choices, &providers);
        links.extend(choices.into_iter().filter_map(|id| {
            let need = graph.need(id);
            let first = earliest[need.resource.index()]?;
            Some(Link {
                first,
                then: need.phase.index(),
                why: Why::Need(id),
            })
        }));
    }
    links
}

/// For each resource with several providers, the one that can come up first. That choice gives the
/// fewest waves, and closes no cycle that another would avoid.
fn earliest_providers(
    graph: &Graph,
    links: &[Link],
    choices: &[NeedId],
    providers: &[Vec<PhaseId>],
) -> Vec<Option<usize>> {
    let count = graph.phases().len();
    let wanted = choices.iter().map(|&id| {
        (
            graph.need(id).resource.index(),
            graph.need(id).phase.index(),
        )
    });
    let consumers = Digraph::new(providers.len(), wanted.clone());
    let offers = providers
        .iter()
        .enumerate()
        .filter(|(_, phases)| phases.len() > 1);
    let offers = offers
        .flat_map(|(resource, phases)| phases.iter().map(move |phase| (phase.index(), resource)));
    let offers = Digraph::new(count, offers);
    let followers = Digraph::new(count, links.iter().map(|link| (link.first, link.then)));

    let mut waiting = vec![0usize; count];
    links
        .iter()
        .map(|link| link.then)
        .chain(wanted.map(|(_, phase)| phase))
        .for_each(|phase| waiting[phase] += 1);
    let component = followers.components();
    let mut upstream_first: Vec<usize> = (0..count).collect();
    upstream_first.sort_by_key(|&phase| component[phase]);
    let mut upstream_first = upstream_first.into_iter();

    let mut earliest = vec![None; providers.len()];
    let mut wave: Vec<usize> = (0..count).filter(|&phase| waiting[phase] == 0).collect();
    loop {
        if wave.is_empty() {
            // Only cycles and what lies behind them are left, so one phase goes regardless.
            let Some(stuck) = upstream_first.find(|&phase| waiting[phase] > 0) else {
                return earliest;
            };
            waiting[stuck] = 0;
            wave.push(stuck);
        }
        wave.sort_by_key(|&phase| (graph.phases()[phase].wave.unwrap_or(0), phase));
        for phase in std::mem::take(&mut wave) {
            let mut released: Vec<_> = followers.edges(phase).collect();
            for (resource, _) in offers.edges(phase) {
                if earliest[resource].is_none() {
                    earliest[resource] = Some(phase);
                    released.extend(consumers.edges(resource));
                }
            }
            for (next, _) in released {
                if waiting[next] == 1 {
                    wave.push(next);
                }
                waiting[next] = waiting[next].saturating_sub(1);
            }
        }
    }
}
