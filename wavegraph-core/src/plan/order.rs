//! The plan: every phase in the earliest wave that its needs allow.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;
use serde::Serialize;
use wavegraph_graph::Location;

use super::layers::{Layers, fewest_layers};
use super::links::links_of;
use super::redundant::redundant_links;
use super::untangle::{Offshoot, Untangled, untangle};
use super::{Digraph, Evidence, Link, Why};
use crate::graph::{Graph, Phase, PhaseId, PhaseKind, Verdicts};

const VERSION: u32 = 1;

/// The order that needs, creation and declared dependencies call for, in the fewest waves.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "readers", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Plan {
    /// The version of this format.
    pub version: u32,
    /// The graph's phases, then those that remedies add.
    pub phases: Vec<Phase>,
    /// The ids of the phases in each wave. Those of one wave can come up together.
    pub waves: Vec<Vec<String>>,
    /// One phase of each wave, each waiting for the one before: the proof that no plan is shorter.
    pub critical_path: Vec<String>,
    /// Why each phase of the critical path waits for the one before.
    pub proof: Vec<Wait>,
    /// The changes that the plan assumes, to break cycles.
    pub remedies: Vec<Remedy>,
    /// False if the search was cut short, so that fewer remedies might do.
    pub remedies_are_fewest: bool,
    /// Cycles without a remedy. The waves ignore the first wait of each, so they cannot be followed.
    pub cycles: Vec<Vec<Wait>>,
    /// Declared dependencies that other declared dependencies already imply.
    pub redundant: Vec<Wait>,
    /// Every wait that the waves respect. A pair of phases may have several.
    #[serde(skip)]
    pub(crate) links: Vec<Link>,
    /// The wave of each of `phases`.
    #[serde(skip)]
    pub(crate) wave_of: Vec<usize>,
}

/// One phase waits for another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "readers", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Wait {
    /// The id of the phase that waits.
    pub from: String,
    /// The id of the phase that it waits for.
    pub to: String,
    /// Why, said of `from`.
    pub reason: String,
    /// The line that makes it wait.
    pub location: Option<Location>,
}

/// A new phase, taken out of an existing one to break a cycle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "readers", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Remedy {
    /// What the new phase takes.
    pub kind: RemedyKind,
    /// The id of the phase that it is taken from.
    pub phase: String,
    /// The id of the new phase.
    pub new_phase: String,
}

/// What a [`Remedy`] moves, the least intrusive first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "readers", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum RemedyKind {
    /// The phase's CRDs, to come earlier.
    SplitCrds,
    /// The phase's custom resources, to come later.
    MoveResources,
}

impl RemedyKind {
    /// How the new phase's name ends.
    pub(crate) fn suffix(self) -> &'static str {
        match self {
            RemedyKind::SplitCrds => "-crds",
            RemedyKind::MoveResources => "-resources",
        }
    }
}

/// A graph with nothing else known about it. Most plans never need its verdicts.
struct Bare<'a>(&'a Graph, OnceCell<Verdicts>);

impl Evidence for Bare<'_> {
    fn verdicts(&self) -> &Verdicts {
        self.1.get_or_init(|| Verdicts::of(self.0))
    }
}

impl Graph {
    /// Puts the phases in the fewest waves.
    ///
    /// ```
    /// use wavegraph_core::{Graph, PhaseKind};
    ///
    /// let mut graph = Graph::new();
    /// let issuers = graph.add_phase("issuers", PhaseKind::Application);
    /// let operator = graph.add_phase("cert-manager", PhaseKind::HelmRelease);
    /// graph.add_need(issuers, "cert-manager.io/ClusterIssuer")?;
    /// graph.add_provision(operator, "cert-manager.io/ClusterIssuer")?;
    ///
    /// assert_eq!(graph.plan().waves, [["HelmRelease/cert-manager"], ["Application/issuers"]]);
    /// # Ok::<(), wavegraph_core::Error>(())
    /// ```
    pub fn plan(&self) -> Plan {
        Plan::new(self, &Bare(self, OnceCell::new()))
    }
}

impl Plan {
    pub(crate) fn new(graph: &Graph, evidence: &dyn Evidence) -> Plan {
        let (
            Untangled {
                links,
                offshoots,
                cycles,
                is_heuristic,
            },
            layers,
        ) = lay_out(graph, evidence);
        let mut plan = Plan {
            version: VERSION,
            phases: graph.phases().to_vec(),
            waves: vec![Vec::new(); layers.last.map_or(0, |last| layers.of[last] + 1)],
            critical_path: Vec::new(),
            proof: Vec::new(),
            remedies: Vec::new(),
            remedies_are_fewest: !is_heuristic,
            cycles: Vec::new(),
            redundant: Vec::new(),
            links,
            wave_of: layers.of,
        };
        offshoots
            .into_iter()
            .for_each(|offshoot| plan.add_offshoot(graph, offshoot));
        for (phase, &wave) in plan.phases.iter().zip(&plan.wave_of) {
            plan.waves[wave].push(phase.id.clone());
        }
        let proof = layers.proof.iter().map(|&link| plan.links[link]);
        let path = proof.clone().map(|link| link.first).chain(layers.last);
        plan.critical_path = path.map(|phase| plan.phases[phase].id.clone()).collect();
        plan.proof = plan.waits(graph, evidence, proof);
        let each_waiting_for_the_next = |cycle: &Vec<Link>| {
            plan.waits(
                graph,
                evidence,
                cycle
                    .iter()
                    .take(1)
                    .chain(cycle.iter().skip(1).rev())
                    .copied(),
            )
        };
        plan.cycles = cycles.iter().map(each_waiting_for_the_next).collect();
        plan.redundant = plan.waits(
            graph,
            evidence,
            redundant_links(graph, &plan.links, &plan.wave_of),
        );
        plan
    }

    fn add_offshoot(&mut self, graph: &Graph, Offshoot { kind, of }: Offshoot) {
        let mut phase = self.phases[of].clone();
        while graph.phase_id(&phase.id).is_some() {
            phase.id.push_str(kind.suffix());
            phase.name.push_str(kind.suffix());
        }
        phase.wave = None;
        if kind == RemedyKind::SplitCrds {
            phase.kind = PhaseKind::CrdSet;
        }
        self.remedies.push(Remedy {
            kind,
            phase: self.phases[of].id.clone(),
            new_phase: phase.id.clone(),
        });
        self.phases.push(phase);
    }

    fn waits(
        &self,
        graph: &Graph,
        evidence: &dyn Evidence,
        links: impl IntoIterator<Item = Link>,
    ) -> Vec<Wait> {
        let wait = |Link { first, then, why }| {
            let (reason, span) = why.describe(graph);
            let location =
                (then < graph.phases().len()).then(|| evidence.locate(span, PhaseId::new(then)));
            let id = |phase: usize| self.phases[phase].id.clone();
            Wait {
                from: id(then),
                to: id(first),
                reason,
                location: location.flatten(),
            }
        };
        links.into_iter().map(wait).collect()
    }

    /// One link for each pair of phases that has any.
    pub(crate) fn distinct_links(&self) -> Vec<Link> {
        let mut seen = FxHashSet::default();
        self.links
            .iter()
            .filter(|link| seen.insert((link.first, link.then)))
            .copied()
            .collect()
    }

    /// Each pair of phases that the plan orders directly, by id: the first comes before the second.
    pub fn edges(&self) -> Vec<(&str, &str)> {
        let id = |phase: usize| self.phases[phase].id.as_str();
        self.distinct_links()
            .into_iter()
            .map(|link| (id(link.first), id(link.then)))
            .collect()
    }

    /// The ids of the phases that exist today, in the waves in which to take them down: each goes
    /// before everything that it needs, and before the phase that created it.
    pub fn teardown(&self) -> Vec<Vec<String>> {
        let added: FxHashSet<&String> = self
            .remedies
            .iter()
            .map(|remedy| &remedy.new_phase)
            .collect();
        let existing = |wave: &Vec<String>| {
            wave.iter()
                .filter(|id| !added.contains(id))
                .cloned()
                .collect()
        };
        self.waves
            .iter()
            .rev()
            .map(existing)
            .filter(|wave: &Vec<String>| !wave.is_empty())
            .collect()
    }
}

/// The links without cycles, and the waves that they give.
fn lay_out(graph: &Graph, evidence: &dyn Evidence) -> (Untangled, Layers) {
    let layers_of = |order: &Untangled| {
        let count = graph.phases().len() + order.offshoots.len();
        fewest_layers(&Digraph::new(
            count,
            order.links.iter().map(|link| (link.first, link.then)),
        ))
    };
    let mut order = Untangled {
        links: links_of(graph, evidence),
        ..Untangled::default()
    };
    if let Some(layers) = layers_of(&order) {
        return (order, layers);
    }
    order = untangle(graph, evidence, order.links);
    // Whatever creates a phase creates its offshoot too, unless that closes a loop.
    let created = order
        .offshoots
        .iter()
        .zip(graph.phases().len()..)
        .filter_map(|(offshoot, then)| {
            Some(Link {
                first: graph.phases()[offshoot.of].parent_id?.index(),
                then,
                why: Why::Remedy,
            })
        });
    let created: Vec<Link> = created.collect();
    let ends = order
        .links
        .iter()
        .chain(&created)
        .map(|link| (link.first, link.then));
    let component = Digraph::new(graph.phases().len() + order.offshoots.len(), ends).components();
    order.links.extend(
        created
            .into_iter()
            .filter(|link| component[link.first] != component[link.then]),
    );
    let layers = layers_of(&order).expect("untangling leaves no cycle");
    (order, layers)
}
