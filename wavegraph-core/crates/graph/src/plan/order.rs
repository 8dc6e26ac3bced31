//! The planned view: every phase in the earliest wave that its links allow.

use rustc_hash::FxHashSet;

use super::RemedyKind;
use super::layers::{Layers, fewest_layers};
use super::untangle::untangle;
use crate::PhaseKind;
use crate::digraph::Digraph;
use crate::events::{EventGraph, PhaseIndex};
use crate::waits::{Fans, Link, Waits};

/// A phase that a remedy takes out of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ExtractedPhase {
    pub kind: RemedyKind,
    pub of: usize,
}

/// How the name of the phase that a remedy adds ends.
pub fn name_suffix(kind: RemedyKind) -> &'static str {
    match kind {
        RemedyKind::SplitCrds => "-crds",
        RemedyKind::MoveResources => "-resources",
    }
}

/// Phases are numbered as in the graph, followed by the extracted ones.
#[derive(Default)]
pub struct PlannedOrder {
    /// Every wait that the waves respect. A pair of phases may have several.
    pub links: Vec<Link>,
    pub extracted: Vec<ExtractedPhase>,
    pub wave_of: Vec<usize>,
    /// One phase of each wave, and the links between them.
    pub(crate) critical_path: Vec<usize>,
    pub(crate) proof: Vec<Link>,
    /// Cycles that block and have no remedy. Each link's `first` is the next one's `then`.
    pub(crate) cycles: Vec<Vec<Link>>,
    /// The search for remedies was cut short.
    pub(crate) is_heuristic: bool,
}

impl Waits<'_> {
    /// The links without their cycles, and the waves that they give.
    pub fn planned(self) -> PlannedOrder {
        let _span = tracing::debug_span!("plan").entered();
        let mut fans = Fans::thin();
        loop {
            let order = self.order_of(self.links_with(&mut fans));
            if !fans.add_latest(&order.wave_of) {
                return order;
            }
        }
    }

    fn order_of(self, links: Vec<Link>) -> PlannedOrder {
        let mut order = PlannedOrder {
            links,
            ..PlannedOrder::default()
        };
        let layers = order.layers(self.graph).unwrap_or_else(|| {
            order = untangle(self, std::mem::take(&mut order.links));
            order.add_creators(self.graph);
            order.add_cluster_makers(self.graph);
            order
                .layers(self.graph)
                .expect("untangling leaves no cycle")
        });
        order.proof = layers.proof.iter().map(|&link| order.links[link]).collect();
        order.critical_path = order
            .proof
            .iter()
            .map(|link| link.first)
            .chain(layers.last)
            .collect();
        order.wave_of = layers.of;
        tracing::debug!(
            waves = order.critical_path.len(),
            remedies = order.extracted.len(),
            "planned"
        );
        order
    }
}

impl PlannedOrder {
    fn phase_count(&self, graph: &EventGraph) -> usize {
        graph.phases().len() + self.extracted.len()
    }

    fn layers(&self, graph: &EventGraph) -> Option<Layers> {
        fewest_layers(&Digraph::new(
            self.phase_count(graph),
            self.links.iter().map(Link::ends),
        ))
    }

    /// Whatever creates a phase creates what is extracted from it too, unless that closes a cycle.
    fn add_creators(&mut self, graph: &EventGraph) {
        let mut created = Vec::new();
        for (extracted, then) in self.extracted.iter().zip(graph.phases().len()..) {
            let parent = graph.phases()[extracted.of].parent;
            created.extend(parent.map(|parent| Link::of_remedy(parent.index(), then)));
        }
        let ends = self.links.iter().chain(&created).map(Link::ends);
        let component = Digraph::new(self.phase_count(graph), ends).components();
        created.retain(|link| component[link.first] != component[link.then]);
        self.links.extend(created);
    }

    /// CRDs need a cluster, which one of the states before their old phase makes. So they come after
    /// those states. One that uses the CRDs itself counts only if there is no other.
    fn add_cluster_makers(&mut self, graph: &EventGraph) {
        let is_state = |it: &PhaseIndex| graph.phase(*it).kind == PhaseKind::TerraformState;
        let states: Vec<PhaseIndex> = graph.phase_ids().filter(is_state).collect();
        let count = self.phase_count(graph);
        for (extracted, new) in self.extracted.iter().zip(graph.phases().len()..) {
            if states.is_empty() || extracted.kind != RemedyKind::SplitCrds {
                continue;
            }
            let ends = self.links.iter().map(Link::ends);
            let later = Digraph::new(count, ends.clone()).reached_from([new]);
            let backwards = Digraph::new(count, ends.map(|(first, then)| (then, first)));
            let earlier = backwards.reached_from([extracted.of]);
            let followers = graph.phase_ids().filter(|phase| later[phase.index()]);
            let parents = followers.filter_map(|phase| graph.phase(phase).parent);
            let users: FxHashSet<PhaseIndex> = parents.collect();
            let mut makers = states.clone();
            makers.retain(|state| earlier[state.index()] && !later[state.index()]);
            if makers.iter().any(|state| !users.contains(state)) {
                makers.retain(|state| !users.contains(state));
            }
            let links = makers.iter().map(|it| Link::of_remedy(it.index(), new));
            self.links.extend(links);
        }
    }
}
