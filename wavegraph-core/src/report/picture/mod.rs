//! Phases in columns with the edges between them, as SVG, DOT, Mermaid, JSON and a page.

mod build;
mod card;
mod dot;
mod edges;
mod enforced;
mod layout;
mod mermaid;
pub(crate) mod page;
mod svg;
mod theme;

use std::str::FromStr;

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::Serialize;
use wavegraph_source::Location;

use crate::Error;
use crate::check::Finding;
use crate::graph::{Outcome, PhaseKind};
use crate::plan::{Digraph, Plan};

const VERSION: u32 = 1;

/// What the columns of a [`Picture`] stand for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Order {
    /// The waves of the plan: the order that needs and creation call for.
    #[default]
    Planned,
    /// The order that the engines enforce.
    Today,
    /// The order that they would enforce after `wavegraph fix --fresh`.
    Fixed,
}

impl FromStr for Order {
    type Err = Error;

    fn from_str(name: &str) -> Result<Order, Error> {
        match name {
            "planned" => Ok(Order::Planned),
            "today" => Ok(Order::Today),
            "fixed" => Ok(Order::Fixed),
            _ => Err(Error::UnknownName(format!(
                "no order is called `{name}`; use planned, today or fixed"
            ))),
        }
    }
}

/// Phases in columns, with the edges between them.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Picture {
    /// The version of this format.
    version: u32,
    order: Order,
    phases: Vec<Card>,
    /// At most one for each ordered pair of phases.
    edges: Vec<Edge>,
    /// The ids along the longest chain of the plan. Empty for the other orders.
    critical_path: Vec<String>,
    findings: Vec<Finding>,
}

/// A phase, and what is known of it.
#[derive(Clone, Debug, Serialize, JsonSchema)]
struct Card {
    id: String,
    kind: PhaseKind,
    name: String,
    namespace: Option<String>,
    cluster: Option<String>,
    /// The id of the phase that creates it.
    parent: Option<String>,
    /// The wave that it declares.
    wave: Option<i64>,
    location: Option<Location>,
    /// Counted from 1.
    column: usize,
    /// It does not exist yet: the plan adds it to break a cycle.
    proposed: bool,
    /// The gravest outcome among its findings.
    verdict: Option<Outcome>,
    /// Why parts of it could not be read.
    blind_spots: Vec<String>,
    /// What it needs from elsewhere, and what it gives itself too late.
    needs: Vec<Needed>,
    /// What other phases need comes first.
    provides: Vec<Provided>,
    #[serde(skip)]
    critical: bool,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
struct Needed {
    resource: String,
    /// The ids of the phases that provide it; none for a prerequisite.
    providers: Vec<String>,
    /// The outcome of its finding, if it has one.
    outcome: Option<Outcome>,
    location: Location,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
struct Provided {
    resource: String,
    location: Location,
}

/// `to` comes after `from`, or ought to.
#[derive(Clone, Debug, Serialize, JsonSchema)]
struct Edge {
    from: String,
    to: String,
    kind: EdgeKind,
    /// It is part of a loop.
    cycle: bool,
    /// It is part of the critical path.
    critical: bool,
    /// It follows from other edges, and so is not drawn.
    implied: bool,
    /// The indices of `from` and `to` among the phases.
    #[serde(skip)]
    ends: (usize, usize),
}

/// Where two phases are tied in several ways, the last of these that applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum EdgeKind {
    /// `to` needs `from`, and whoever applies them keeps that order.
    Needed,
    /// The engine makes `to` wait for `from`.
    Enforced,
    /// `from` creates `to`.
    Creates,
    /// `to` needs `from`, but nothing makes it wait.
    Unenforced,
}

impl Order {
    fn column_title(self, column: usize) -> String {
        // Enforced order is not numbered as any declared wave is, so it avoids the word.
        format!(
            "{} {column}",
            if self == Order::Planned {
                "Wave"
            } else {
                "Round"
            }
        )
    }
}

impl Picture {
    /// A standalone SVG image, with a legend.
    pub fn to_svg(&self) -> String {
        svg::standalone(self)
    }

    /// A graph for Graphviz's `dot`.
    pub fn to_dot(&self) -> String {
        dot::render(self)
    }

    /// A Mermaid flowchart. What exceeds Mermaid's default limits is left out, and the chart says so.
    pub fn to_mermaid(&self) -> String {
        mermaid::render(self)
    }

    /// The picture's data, in a versioned format.
    pub fn to_json(&self) -> String {
        super::json::pretty(self)
    }

    /// Only the phase with this id, all that it comes after and all that comes after it.
    pub(crate) fn around(mut self, id: &str) -> Picture {
        let mut kept = vec![false; self.phases.len()];
        if let Some(centre) = self.phases.iter().position(|card| card.id == id) {
            let ends = self.edges.iter().map(|edge| edge.ends);
            let later = Digraph::new(kept.len(), ends.clone()).reached_from(centre);
            let earlier =
                Digraph::new(kept.len(), ends.map(|(from, to)| (to, from))).reached_from(centre);
            kept = (0..kept.len())
                .map(|phase| phase == centre || later[phase] || earlier[phase])
                .collect();
        }
        let new_index: Vec<usize> = kept
            .iter()
            .scan(0, |next, &kept| {
                Some(std::mem::replace(next, *next + usize::from(kept)))
            })
            .collect();
        self.phases = self
            .phases
            .into_iter()
            .zip(&kept)
            .filter_map(|(card, kept)| kept.then_some(card))
            .collect();
        self.edges
            .retain(|edge| kept[edge.ends.0] && kept[edge.ends.1]);
        for edge in &mut self.edges {
            edge.ends = (new_index[edge.ends.0], new_index[edge.ends.1]);
        }
        edges::mark_implied(&self.phases, &mut self.edges);
        let ids: FxHashSet<&String> = self.phases.iter().map(|card| &card.id).collect();
        self.findings.retain(|finding| {
            finding
                .phase
                .as_ref()
                .is_some_and(|phase| ids.contains(phase))
        });
        self.critical_path.retain(|id| ids.contains(id));
        self
    }

    /// The edges to draw, with those that must stand out last.
    fn drawn_edges(&self) -> Vec<&Edge> {
        let mut drawn: Vec<&Edge> = self.edges.iter().filter(|edge| !edge.implied).collect();
        drawn.sort_by_key(|edge| (edge.cycle, edge.critical));
        drawn
    }

    fn layout(&self) -> layout::Layout {
        let columns: Vec<usize> = self.phases.iter().map(|card| card.column).collect();
        layout::Layout::new(
            &columns,
            &self
                .drawn_edges()
                .iter()
                .map(|edge| edge.ends)
                .collect::<Vec<_>>(),
        )
    }
}

impl Plan {
    /// The waves as a standalone SVG image. [`Platform::picture`](crate::Platform::picture) adds
    /// verdicts, and shows which order is enforced.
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
        Picture::of_plan(self).to_svg()
    }
}
