//! From events to phases: which phase must come before which, and why.

use fixedbitset::FixedBitSet;
use petgraph::visit::{Dfs, EdgeFiltered};
use rustc_hash::FxHashMap;

use super::providers::earliest_providers;
use super::{Cause, View, WaitGraph, Waits};
use crate::Span;
use crate::events::{EventGraph, GateId, GateKind, NeedId, PhaseIndex, ResourceId};
use crate::verdicts::NeedStatus;

/// `first` comes in an earlier wave than `then`. Both index the plan's phases, which start with the
/// graph's own.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub first: usize,
    pub then: usize,
    /// None if one of the two is a phase that a remedy adds.
    pub cause: Option<Cause>,
    /// The phase that the cause names, if that is not `first` but a phase that awaits it.
    pub through: Option<PhaseIndex>,
}

impl Link {
    pub(crate) fn new(first: PhaseIndex, then: PhaseIndex, cause: Cause) -> Link {
        Link {
            cause: Some(cause),
            ..Link::of_remedy(first.index(), then.index())
        }
    }

    pub(crate) fn of_remedy(first: usize, then: usize) -> Link {
        Link {
            first,
            then,
            cause: None,
            through: None,
        }
    }

    pub fn ends(&self) -> (usize, usize) {
        (self.first, self.then)
    }

    pub fn need(&self) -> Option<NeedId> {
        match self.cause? {
            Cause::Need(need) => Some(need),
            Cause::Gate(_) => None,
        }
    }

    pub fn gate(&self) -> Option<GateId> {
        match self.cause? {
            Cause::Gate(gate) => Some(gate),
            Cause::Need(_) => None,
        }
    }

    /// The resource that `then` needs from `first` itself.
    pub(crate) fn resource(&self, graph: &EventGraph) -> Option<ResourceId> {
        let need = self.need().filter(|_| self.through.is_none())?;
        Some(graph.need(need).resource)
    }

    /// Why, said of the phase that waits.
    pub(crate) fn reason(&self, graph: &EventGraph) -> String {
        let direct = match self.cause {
            Some(Cause::Gate(gate)) => graph.gate(gate).reason.to_string(),
            Some(Cause::Need(need)) => {
                format!("needs {}", graph.resource(graph.need(need).resource))
            }
            None => "comes after it, as part of a remedy".to_owned(),
        };
        let Some(through) = self.through else {
            return direct;
        };
        let awaited = &graph.phases()[self.first].name;
        match self.need() {
            Some(_) => format!(
                "{direct} from {}, which waits for {awaited}",
                graph.phase(through).name
            ),
            None => format!("{direct}, which waits for {awaited}"),
        }
    }

    pub(crate) fn span(&self, graph: &EventGraph) -> Span {
        match self.cause {
            Some(Cause::Gate(gate)) => graph.gate(gate).span,
            Some(Cause::Need(need)) => graph.need(need).span,
            None => Span::NONE,
        }
    }
}

/// For a resource and a phase, the events that are enforced to follow its provision below that phase.
type ProvidedBelow = FxHashMap<(ResourceId, PhaseIndex), FixedBitSet>;

impl Waits<'_> {
    /// Creation, declared order, and one provider for each need, with any cycles that they make. Waves
    /// count for nothing here.
    pub fn links(self) -> Vec<Link> {
        let graph = self.graph;
        let mut links = self.links_of_gates();
        let providers: Vec<Vec<PhaseIndex>> =
            graph.resource_ids().map(|id| graph.providers(id)).collect();
        let mut provided_below = ProvidedBelow::default();
        let mut choices = Vec::new();
        for (id, need) in graph.need_ids().zip(graph.needs()) {
            let providers = providers[need.resource.index()].as_slice();
            if !self.orders_phases(id, providers) {
                continue;
            }
            match providers {
                [] => {}
                [only] => links.push(Link::new(*only, need.phase, Cause::Need(id))),
                _ if self.is_met_from_below(id, &mut provided_below) => {}
                _ => choices.push(id),
            }
        }
        links.extend(self.through_awaited(&links));
        if !choices.is_empty() {
            let earliest = earliest_providers(self, &links, &choices, &providers);
            let mut chosen = Vec::new();
            for id in choices {
                let need = graph.need(id);
                let first = earliest[need.resource.index()];
                chosen.extend(first.map(|first| Link::new(first, need.phase, Cause::Need(id))));
            }
            chosen.extend(self.through_awaited(&chosen));
            links.extend(chosen);
        }
        links
    }

    fn links_of_gates(self) -> Vec<Link> {
        let graph = self.graph;
        let mut links = Vec::with_capacity(graph.gates().len());
        for (id, gate) in graph.gate_ids().zip(graph.gates()) {
            if matches!(
                gate.kind,
                GateKind::Creates | GateKind::Declared | GateKind::Handover
            ) {
                let first = graph.phase_of(gate.before);
                let then = graph.phase_of(gate.after);
                if first != then || gate.after == graph.events(then).started {
                    links.push(Link::new(first, then, Cause::Gate(id)));
                }
            }
        }
        links
    }

    /// Whether a need is a matter for the order of phases. `providers` are those of its resource.
    fn orders_phases(self, id: NeedId, providers: &[PhaseIndex]) -> bool {
        let need = self.graph.need(id);
        if self.graph.is_granted(need.resource) {
            return false;
        }
        if need.armed_by.is_some() && self.status(id) == NeedStatus::Lapsed {
            return false;
        }
        if providers.binary_search(&need.phase).is_err() {
            return true;
        }
        // A phase can put its own steps in order. But what it gives only once it is ready is too late for
        // itself, so it takes another provider, or else it is a cycle.
        self.provides_only_when_ready(need.phase, need.resource)
            && self.holds(id)
            && (providers.len() > 1 || matches!(self.status(id), NeedStatus::Blocked(_)))
    }

    pub(super) fn provides_only_when_ready(self, phase: PhaseIndex, resource: ResourceId) -> bool {
        let ready = self.graph.events(phase).ready;
        let mut provisions = self.graph.provisions(resource).iter();
        provisions.all(|given| given.event == ready || self.graph.phase_of(given.event) != phase)
    }

    /// Whether a phase that the needing phase creates is enforced to provide the resource in time, as a
    /// state's own Helm release may. Then no other provider has to come first.
    fn is_met_from_below(self, id: NeedId, known: &mut ProvidedBelow) -> bool {
        let need = self.graph.need(id);
        let following = known
            .entry((need.resource, need.phase))
            .or_insert_with(|| self.following_provisions_below(need.resource, need.phase));
        following.contains(need.attempt.index())
    }

    fn following_provisions_below(self, resource: ResourceId, phase: PhaseIndex) -> FixedBitSet {
        let graph = self.graph;
        let below: Vec<_> = graph
            .provisions(resource)
            .iter()
            .filter(|given| graph.is_within(graph.phase_of(given.event), phase))
            .map(|given| WaitGraph::node(given.event))
            .collect();
        if below.is_empty() {
            return FixedBitSet::new();
        }
        let view = EdgeFiltered::from_fn(&self.storage().graph, |edge| {
            self.is_in(View::Enforced, edge)
        });
        let mut search = Dfs::empty(&view);
        search.stack = below;
        while search.next(&view).is_some() {}
        search.discovered
    }
}
