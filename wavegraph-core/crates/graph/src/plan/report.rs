//! The plan as users get it.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::{ExtractedPhase, PlannedOrder, name_suffix};
use crate::digraph::Digraph;
use crate::drawing::Drawing;
use crate::events::{EventGraph, GateKind, PhaseIndex};
use crate::waits::{Link, Waits};
use crate::{BlindSpot, Locate, Location, Phase, PhaseKind, text};

const VERSION: u32 = 1;

/// The most declared links that are searched for redundant ones.
const MOST_DECLARED: usize = 100_000;

/// Links followed in all, past which the remaining phases are not searched for redundant ones.
const SEARCH_BUDGET: usize = 10_000_000;

/// The order that needs, creation and declared dependencies call for, in the fewest waves.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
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
    /// The ids of the Terraform states that nothing orders with any other, where there are several. Nothing
    /// may be known of their order, which does not show that they have none.
    pub unlinked: Vec<String>,
    /// What could not be read or resolved. Each may hide needs, which would call for more waves.
    pub blind_spots: Vec<BlindSpot>,
    /// Every wait that the waves respect. A pair of phases may have several.
    #[serde(skip)]
    pub(crate) links: Vec<Link>,
    /// The wave of each of `phases`.
    #[serde(skip)]
    pub(crate) wave_of: Vec<usize>,
}

/// One phase waits for another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Wait {
    /// The id of the phase that waits.
    pub from: String,
    /// The id of the phase that it waits for.
    pub to: String,
    /// Why, said of `from`.
    pub reason: String,
    /// The resource that it needs from that phase, if that is why.
    pub need: Option<String>,
    /// The line that makes it wait.
    pub location: Option<Location>,
}

/// A new phase, taken out of an existing one to break a cycle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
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
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum RemedyKind {
    /// The phase's CRDs, to come earlier.
    SplitCrds,
    /// The phase's custom resources, to come later.
    MoveResources,
}

impl Wait {
    /// `phases` are those that the link's ends index.
    pub(crate) fn of(
        link: &Link,
        graph: &EventGraph,
        phases: &[Phase],
        locate: Locate<'_>,
    ) -> Wait {
        let exists = link.then < graph.phases().len();
        let location = exists.then(|| locate(link.span(graph), PhaseIndex::new(link.then)));
        Wait {
            from: phases[link.then].id.clone(),
            to: phases[link.first].id.clone(),
            reason: link.reason(graph),
            need: link
                .resource(graph)
                .map(|id| graph.resource(id).to_string()),
            location: location.flatten(),
        }
    }
}

/// The plan of a graph. `phases` are its own, as users see them.
pub fn describe(waits: Waits<'_>, phases: &[Phase], locate: Locate<'_>) -> Plan {
    let graph = waits.graph;
    let order = waits.planned();
    let mut phases = phases.to_vec();
    let mut remedies = Vec::new();
    for extracted in &order.extracted {
        let new = new_phase(graph, &phases[extracted.of], extracted);
        remedies.push(Remedy {
            kind: extracted.kind,
            phase: phases[extracted.of].id.clone(),
            new_phase: new.id.clone(),
        });
        phases.push(new);
    }
    let mut waves = vec![Vec::new(); order.critical_path.len()];
    for (phase, &wave) in phases.iter().zip(&order.wave_of) {
        waves[wave].push(phase.id.clone());
    }
    let told = |links: &[Link]| -> Vec<Wait> {
        links
            .iter()
            .map(|link| Wait::of(link, graph, &phases, locate))
            .collect()
    };
    Plan {
        version: VERSION,
        waves,
        critical_path: order
            .critical_path
            .iter()
            .map(|&phase| phases[phase].id.clone())
            .collect(),
        proof: told(&order.proof),
        remedies,
        remedies_are_fewest: !order.is_heuristic,
        cycles: order.cycles.iter().map(|cycle| told(cycle)).collect(),
        redundant: told(&redundant_links(graph, &order)),
        unlinked: unlinked_states(graph, &order.links),
        blind_spots: waits.blind_spots(locate),
        phases,
        links: order.links,
        wave_of: order.wave_of,
    }
}

fn unlinked_states(graph: &EventGraph, links: &[Link]) -> Vec<String> {
    let is_state = |phase: &PhaseIndex| graph.phase(*phase).kind == PhaseKind::TerraformState;
    let mut states: Vec<PhaseIndex> = graph.phase_ids().filter(is_state).collect();
    if states.len() < 2 {
        return Vec::new();
    }
    // A release stands for its state, and a phase that a remedy adds for none.
    let holder = |phase: usize| {
        let own = (phase < graph.phases().len()).then(|| PhaseIndex::new(phase))?;
        Some(graph.lineage(own).find(is_state).unwrap_or(own))
    };
    let ends = links.iter().map(|link| [link.first, link.then].map(holder));
    let linked: FxHashSet<_> = ends.filter(|[a, b]| a != b).flatten().collect();
    states.retain(|&state| !linked.contains(&Some(state)));
    let id = |state| graph.phase(state).id.clone();
    states.into_iter().map(id).collect()
}

fn new_phase(graph: &EventGraph, origin: &Phase, extracted: &ExtractedPhase) -> Phase {
    let mut phase = origin.clone();
    while graph.phase_with_id(&phase.id).is_some() {
        phase.id.push_str(name_suffix(extracted.kind));
        phase.name.push_str(name_suffix(extracted.kind));
    }
    phase.wave = None;
    if extracted.kind == RemedyKind::SplitCrds {
        phase.kind = PhaseKind::CrdSet;
    }
    phase
}

/// Each declared link whose phases a longer chain of declared links joins too.
fn redundant_links(graph: &EventGraph, order: &PlannedOrder) -> Vec<Link> {
    // Only a wait for a whole phase, before anything else is done, carries over to the next.
    let is_whole_wait = |link: &&Link| {
        link.gate()
            .map(|gate| graph.gate(gate))
            .is_some_and(|gate| {
                gate.kind == GateKind::Declared
                    && gate.before == graph.phases()[link.first].events.ready
                    && gate.after == graph.phases()[link.then].events.started
            })
    };
    let declared: Vec<&Link> = order
        .links
        .iter()
        .filter(is_whole_wait)
        .take(MOST_DECLARED + 1)
        .collect();
    if declared.len() > MOST_DECLARED {
        return Vec::new();
    }
    let backwards = Digraph::new(
        order.wave_of.len(),
        declared.iter().map(|link| (link.then, link.first)),
    );
    let implied = backwards.implied_edges(|phase| order.wave_of[phase], SEARCH_BUDGET);
    implied.into_iter().map(|link| *declared[link]).collect()
}

impl Plan {
    /// Each pair of phases that the plan orders directly, by id: the first comes before the second.
    /// These have no cycle; [`Graph::edges`](crate::Graph::edges) keeps the cycles. Where over a
    /// hundred phases wait for one that awaits over a hundred others, only the last of those are paired with them.
    pub fn edges(&self) -> Vec<(&str, &str)> {
        let mut seen = FxHashSet::default();
        let id = |phase: usize| self.phases[phase].id.as_str();
        self.links
            .iter()
            .filter(|link| seen.insert(link.ends()))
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
        let mut waves = self.waves.clone();
        for wave in &mut waves {
            wave.retain(|id| !added.contains(id));
        }
        waves.retain(|wave| !wave.is_empty());
        waves.reverse();
        waves
    }

    /// As the command prints it with `--format json`.
    pub fn to_json(&self) -> String {
        text::pretty_json(self)
    }

    /// The waves as a standalone SVG image. `Platform::picture` adds verdicts, and shows which order
    /// is enforced.
    ///
    /// ```
    /// use wavegraph_core::{Graph, PhaseKind};
    ///
    /// let mut graph = Graph::new();
    /// let network = graph.add_phase("network", PhaseKind::TerraformState);
    /// let cluster = graph.add_phase("cluster", PhaseKind::TerraformState);
    /// graph.add_order(network, cluster)?;
    ///
    /// assert!(graph.plan().to_svg().contains(">Wave 2<"));
    /// # Ok::<(), wavegraph_core::Error>(())
    /// ```
    pub fn to_svg(&self) -> String {
        Drawing::of_plan(self).to_svg()
    }
}
