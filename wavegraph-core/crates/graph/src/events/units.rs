//! The blocks inside a Terraform state, and the order between them.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::states::{self, Division};
use crate::{Span, UnitOrder};

#[derive(Clone, Debug)]
pub struct Unit {
    pub address: SmolStr,
    /// It makes something, so moving it to another state has a cost. Any other block can be copied.
    pub is_managed: bool,
    pub span: Span,
}

/// `then` needs `first`. Both index the state's units.
#[derive(Clone, Debug)]
pub struct UnitEdge {
    pub first: usize,
    pub then: usize,
    pub order: UnitOrder,
    /// Why, as a clause about `then` in which "it" may stand for `first`.
    pub reason: SmolStr,
    pub span: Span,
}

/// All that one state holds.
#[derive(Clone, Debug, Default)]
pub struct Units {
    pub units: Vec<Unit>,
    pub edges: Vec<UnitEdge>,
    /// The first unit with each address. Blocks without a name may share one.
    by_address: FxHashMap<SmolStr, usize>,
}

impl Units {
    pub fn add(&mut self, unit: Unit) {
        self.by_address
            .entry(unit.address.clone())
            .or_insert(self.units.len());
        self.units.push(unit);
    }

    pub(crate) fn find(&self, address: &str) -> Option<usize> {
        self.by_address.get(address).copied()
    }

    /// A strict edge, said of the state.
    pub(crate) fn describe(&self, edge: &UnitEdge) -> String {
        let first = &self.units[edge.first].address;
        let then = &self.units[edge.then].address;
        format!(
            "must apply {first} before it plans {then}, since {}",
            edge.reason
        )
    }

    /// The edges that one apply cannot honour.
    pub fn strict_edges(&self) -> impl Iterator<Item = &UnitEdge> {
        self.edges
            .iter()
            .filter(|edge| edge.order != UnitOrder::Weak)
    }

    /// The problem of dividing these units among states, with the edges in the same order. Edges
    /// from `mildest` up must cross a boundary.
    pub(crate) fn division(&self, mildest: UnitOrder) -> Division {
        let mut readers = vec![Vec::new(); self.units.len()];
        let mut division = Division::default();
        for edge in &self.edges {
            readers[edge.first].push(edge.then);
            division.edges.push(states::Edge {
                from: edge.first,
                to: edge.then,
                is_strict: edge.order >= mildest,
            });
        }
        for (producer, (unit, consumers)) in self.units.iter().zip(readers).enumerate() {
            division.weights.push(u64::from(unit.is_managed));
            if unit.is_managed && !consumers.is_empty() {
                division.values.push(states::SharedValue {
                    producer,
                    consumers,
                });
            }
        }
        division
    }
}
