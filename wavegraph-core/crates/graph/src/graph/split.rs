//! The units of a Terraform state, and their division among several states.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Graph, PhaseId};
use crate::events::{self, PhaseIndex, Units};
use crate::states::Obstacle;
use crate::{Error, Location, Span, did_you_mean};

/// A block of a Terraform state.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unit {
    /// Such as `module.eks.aws_eks_cluster.main`.
    pub address: String,
    /// Whether it makes something. Any other block, such as a local or a provider, can be copied.
    pub is_managed: bool,
    /// Where it is declared.
    pub location: Option<Location>,
}

/// How long before another unit one has to be applied, the mildest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum UnitOrder {
    /// In the same state or an earlier one, as for a reference.
    Weak,
    /// In an earlier state. In the same one the first apply works, but a replacement breaks.
    Fragile,
    /// In an earlier state, or the first plan fails.
    Strict,
}

/// One unit needs another.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnitEdge {
    /// The address of the unit that is needed.
    pub first: String,
    /// The address of the unit that needs it.
    pub then: String,
    /// How long before.
    pub order: UnitOrder,
    /// Why, said of `then`.
    pub reason: String,
    /// The line that needs it.
    pub location: Option<Location>,
}

/// What [`Graph::split_state`] should aim for. States are counted from 1, as in `wavegraph split`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct StateSplitOptions {
    /// Addresses, and the states that they must lie in.
    pub pins: BTreeMap<String, usize>,
    /// The state that units move away from. By default, the one for which the fewest move.
    pub keep: Option<usize>,
    /// Leave together what is only fragile.
    pub blocked_only: bool,
}

/// The fewest states that can each be applied in one run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StateSplit {
    /// The addresses in each state, in the order in which to apply the states. Blocks that can be
    /// copied are left out, unless they are the reason for a state.
    pub states: Vec<Vec<String>>,
    /// The state whose units stay where they are, counted from 1.
    pub kept: usize,
    /// A chain that crosses every boundary: the proof that fewer states will not do.
    pub proof: Vec<UnitEdge>,
}

impl Graph {
    /// Adds a resource to a state. Its address must be new there.
    pub fn add_unit(&mut self, state: PhaseId, address: &str) -> Result<(), Error> {
        let state = self.index_of(state)?;
        if address.trim().is_empty() {
            return Err(Error::Invalid("a unit needs an address".into()));
        }
        if self.find_unit(state, address).is_some() {
            let name = &self.events.phase(state).name;
            return Err(Error::Invalid(format!(
                "{name} already has a unit {address}"
            )));
        }
        let unit = events::Unit {
            address: address.into(),
            is_managed: true,
            span: Span::NONE,
        };
        self.events_mut().units.entry(state).or_default().add(unit);
        Ok(())
    }

    /// Says that, in `state`, the unit `then` needs the unit `first`.
    pub fn add_unit_edge(
        &mut self,
        state: PhaseId,
        first: &str,
        then: &str,
        order: UnitOrder,
    ) -> Result<(), Error> {
        let state = self.index_of(state)?;
        let edge = events::UnitEdge {
            first: self.named_unit(state, first)?,
            then: self.named_unit(state, then)?,
            order,
            reason: "it is declared to need it".into(),
            span: Span::NONE,
        };
        self.events_mut()
            .units
            .entry(state)
            .or_default()
            .edges
            .push(edge);
        Ok(())
    }

    /// The blocks of a state. Other phases have none.
    pub fn units(&self, state: PhaseId) -> Result<Vec<Unit>, Error> {
        let state = self.index_of(state)?;
        let describe = |unit: &events::Unit| Unit {
            address: unit.address.to_string(),
            is_managed: unit.is_managed,
            location: self.locate(unit.span, state),
        };
        let units = self
            .events
            .units(state)
            .into_iter()
            .flat_map(|all| &all.units);
        Ok(units.map(describe).collect())
    }

    /// What the blocks of a state need of each other.
    pub fn unit_edges(&self, state: PhaseId) -> Result<Vec<UnitEdge>, Error> {
        let state = self.index_of(state)?;
        let Some(units) = self.events.units(state) else {
            return Ok(Vec::new());
        };
        Ok(self.describe_edges(state, units, 0..units.edges.len()))
    }

    /// Divides a state into the fewest states, then moves the fewest units, then lets the fewest values
    /// cross between states.
    ///
    /// This is arithmetic on the graph. `Platform::split` also keeps modules whole where it can, and
    /// writes the code and the migration.
    ///
    /// ```
    /// use wavegraph_core::{Graph, PhaseKind, StateSplitOptions, UnitOrder};
    ///
    /// let mut graph = Graph::new();
    /// let state = graph.add_phase("platform", PhaseKind::TerraformState);
    /// graph.add_unit(state, "aws_eks_cluster.main")?;
    /// graph.add_unit(state, "kubernetes_manifest.issuer")?;
    /// graph.add_unit_edge(state, "aws_eks_cluster.main", "kubernetes_manifest.issuer", UnitOrder::Strict)?;
    ///
    /// let split = graph.split_state(state, &StateSplitOptions::default())?;
    /// assert_eq!(split.states, [["aws_eks_cluster.main"], ["kubernetes_manifest.issuer"]]);
    /// # Ok::<(), wavegraph_core::Error>(())
    /// ```
    pub fn split_state(
        &self,
        state: PhaseId,
        options: &StateSplitOptions,
    ) -> Result<StateSplit, Error> {
        let state = self.index_of(state)?;
        let name = &self.events.phase(state).name;
        let Some(units) = self.events.units(state) else {
            return Err(Error::Impossible(format!("{name} has no units to split")));
        };
        let mildest = if options.blocked_only {
            UnitOrder::Strict
        } else {
            UnitOrder::Fragile
        };
        let mut division = units.division(mildest);
        for (address, &number) in &options.pins {
            let level = level_of(
                number,
                units.units.len(),
                &format!("the state of {address}"),
            )?;
            division
                .pins
                .push((self.named_unit(state, address)?, level));
        }
        let bounds = division
            .bounds(1)
            .map_err(|obstacle| self.refusal(state, units, obstacle))?;
        let keep = options
            .keep
            .map(|number| level_of(number, bounds.count, "the state to keep"));
        let assignment = division.assign(&bounds, keep.transpose()?);

        let mut is_listed: Vec<bool> = units.units.iter().map(|unit| unit.is_managed).collect();
        for edge in division.edges.iter().filter(|edge| edge.is_strict) {
            is_listed[edge.to] = true;
        }
        for &(unit, _) in &division.pins {
            is_listed[unit] = true;
        }
        let mut states = vec![Vec::new(); bounds.count];
        for (index, unit) in units
            .units
            .iter()
            .enumerate()
            .filter(|&(index, _)| is_listed[index])
        {
            states[assignment.levels[index]].push(unit.address.to_string());
        }
        if let Some(empty) = states
            .iter()
            .position(Vec::is_empty)
            .filter(|_| bounds.count > 1)
        {
            return Err(Error::Impossible(format!(
                "the pins leave state {} empty",
                empty + 1
            )));
        }
        Ok(StateSplit {
            states,
            kept: assignment.home + 1,
            proof: self.describe_edges(state, units, bounds.proof(&division)),
        })
    }

    fn find_unit(&self, state: PhaseIndex, address: &str) -> Option<usize> {
        self.events.units(state)?.find(address)
    }

    fn named_unit(&self, state: PhaseIndex, address: &str) -> Result<usize, Error> {
        self.find_unit(state, address).ok_or_else(|| {
            let units = self
                .events
                .units(state)
                .into_iter()
                .flat_map(|all| &all.units);
            let nearest = did_you_mean(address, units.map(|unit| unit.address.as_str()));
            let name = &self.events.phase(state).name;
            Error::UnknownName(format!("{name} has no unit {address}{nearest}"))
        })
    }

    fn describe_edges(
        &self,
        state: PhaseIndex,
        units: &Units,
        edges: impl IntoIterator<Item = usize>,
    ) -> Vec<UnitEdge> {
        let describe = |edge: &events::UnitEdge| UnitEdge {
            first: units.units[edge.first].address.to_string(),
            then: units.units[edge.then].address.to_string(),
            order: edge.order,
            reason: edge.reason.to_string(),
            location: self.locate(edge.span, state),
        };
        edges
            .into_iter()
            .map(|edge| describe(&units.edges[edge]))
            .collect()
    }

    fn refusal(&self, state: PhaseIndex, units: &Units, obstacle: Obstacle) -> Error {
        let (problem, edges) = match obstacle {
            Obstacle::Cycle(edges) => ("no split breaks this cycle".to_owned(), edges),
            Obstacle::Pin(unit, edges) => (
                format!("{} cannot come that early", units.units[unit].address),
                edges,
            ),
        };
        let edges = self.describe_edges(state, units, edges);
        let clauses: Vec<String> = edges
            .iter()
            .map(|edge| format!("{} needs {}", edge.then, edge.first))
            .collect();
        Error::Impossible(format!("{problem}: {}", clauses.join("; ")))
    }
}

/// The level, from 0, of a state that the user counts from 1.
fn level_of(number: usize, count: usize, what: &str) -> Result<usize, Error> {
    if (1..=count).contains(&number) {
        Ok(number - 1)
    } else {
        Err(Error::Invalid(format!("{what} must be from 1 to {count}")))
    }
}
