//! Phases in columns with the edges between them, as SVG, DOT and Mermaid.

mod build;
mod card;
mod dot;
mod edges;
mod layout;
mod mermaid;
pub mod svg;
pub mod theme;

use std::collections::BTreeSet;
use std::str::FromStr;

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::digraph::Digraph;
use crate::{Error, Location, Outcome, PhaseKind};

/// What the columns of a picture stand for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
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
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
pub struct Drawing {
    pub order: Order,
    pub phases: Vec<Card>,
    /// At most one for each ordered pair of phases.
    pub edges: Vec<Edge>,
    /// The ids along the longest chain of the plan. Empty for the other orders.
    pub critical_path: Vec<String>,
}

/// A phase, and what is known of it.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
pub struct Card {
    pub id: String,
    pub kind: PhaseKind,
    pub name: String,
    pub namespace: Option<String>,
    pub cluster: Option<String>,
    /// The id of the phase that creates it.
    pub parent: Option<String>,
    /// The wave that it declares.
    pub wave: Option<i64>,
    pub location: Option<Location>,
    /// Counted from 1.
    pub column: usize,
    /// It does not exist yet: the plan adds it to break a cycle.
    pub proposed: bool,
    /// The gravest outcome among its findings.
    pub verdict: Option<Outcome>,
    /// Why parts of it could not be read.
    pub blind_spots: Vec<String>,
    /// What it needs from elsewhere, and what it gives itself too late.
    pub needs: Vec<Needed>,
    /// What other phases need comes first.
    pub provides: Vec<Provided>,
    #[serde(skip)]
    pub critical: bool,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
pub struct Needed {
    pub resource: String,
    /// The ids of the phases that provide it; none for a prerequisite.
    pub providers: Vec<String>,
    /// The outcome of its finding, if it has one.
    pub outcome: Option<Outcome>,
    pub location: Location,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
pub struct Provided {
    pub resource: String,
    pub location: Location,
}

/// `to` comes after `from`, or ought to.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
pub struct Edge {
    pub from: String,
    pub to: String,
    pub kind: EdgeKind,
    /// It is part of a cycle.
    pub cycle: bool,
    /// It is part of the critical path.
    pub critical: bool,
    /// It follows from other edges, and so is not drawn.
    pub implied: bool,
    /// The indices of `from` and `to` among the phases.
    #[serde(skip)]
    pub ends: (usize, usize),
}

/// Where two phases are tied in several ways, the last of these that applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum EdgeKind {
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

impl Drawing {
    pub fn to_svg(&self) -> String {
        svg::standalone(self)
    }

    pub fn to_dot(&self) -> String {
        dot::render(self)
    }

    pub fn to_mermaid(&self) -> String {
        mermaid::render(self)
    }

    /// Only the phase with this id, all that it comes after and all that comes after it.
    pub fn around(&self, id: &str) -> Drawing {
        let count = self.phases.len();
        let centre = self.phases.iter().position(|card| card.id == id);
        let ends = self.edges.iter().map(|edge| edge.ends);
        let mut kept = Digraph::new(count, ends.clone()).reached_from(centre);
        kept |= Digraph::new(count, ends.map(|(from, to)| (to, from))).reached_from(centre);
        self.part(&kept)
    }

    /// Only the phases at these indices, and those that the plan proposes for them, with no empty column.
    pub fn among(&self, phases: impl Iterator<Item = usize>) -> Drawing {
        let mut kept = FixedBitSet::with_capacity(self.phases.len());
        kept.extend(phases);
        for &Edge { ends, .. } in &self.edges {
            for (own, other) in [ends, (ends.1, ends.0)] {
                if kept[own] && self.phases[other].proposed {
                    kept.insert(other);
                }
            }
        }
        let mut part = self.part(&kept);
        part.close_gaps();
        part
    }

    /// Numbers the columns that have phases from 1 on.
    fn close_gaps(&mut self) {
        let used = BTreeSet::from_iter(self.phases.iter().map(|card| card.column));
        let numbers: FxHashMap<usize, usize> = used.into_iter().zip(1..).collect();
        for card in &mut self.phases {
            card.column = numbers[&card.column];
        }
    }

    fn part(&self, kept: &FixedBitSet) -> Drawing {
        let new_index: FxHashMap<usize, usize> = kept.ones().zip(0..).collect();
        let phases: Vec<Card> = kept.ones().map(|old| self.phases[old].clone()).collect();
        let mut edges = Vec::new();
        for edge in &self.edges {
            if kept[edge.ends.0] && kept[edge.ends.1] {
                edges.push(Edge {
                    ends: (new_index[&edge.ends.0], new_index[&edge.ends.1]),
                    ..edge.clone()
                });
            }
        }
        edges::mark_implied(&phases, &mut edges);
        let ids: FxHashSet<&String> = phases.iter().map(|card| &card.id).collect();
        let mut critical_path = self.critical_path.clone();
        critical_path.retain(|id| ids.contains(id));
        Drawing {
            order: self.order,
            phases,
            edges,
            critical_path,
        }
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
