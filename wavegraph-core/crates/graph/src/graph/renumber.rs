//! New waves for the phases of a graph.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Graph, PhaseId};
use crate::Error;
use crate::events::{EventGraph, PhaseIndex};
use crate::numbering::{Constraint, Constraints, Cost, Item, Lean, Unsatisfiable};
use crate::text::Names;
use crate::waits::Link;

/// What to keep small when waves must change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Minimize {
    /// Change as few waves as possible.
    #[default]
    Edits,
    /// Use as few waves as possible.
    Waves,
}

/// What [`Graph::renumber`] should aim for. Start from the default and set what differs.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RenumberOptions {
    /// What to keep small.
    pub minimize: Minimize,
    /// Phases, and the waves that they must have.
    pub pins: BTreeMap<PhaseId, i64>,
}

/// Waves under which every phase comes after all that it needs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Renumbering {
    /// The wave of every phase.
    pub waves: BTreeMap<PhaseId, i64>,
    /// The phases whose wave this changes. A phase without a wave is in wave 0.
    pub changed: Vec<PhaseId>,
    /// False if that could not be proved to be the best answer.
    pub is_best: bool,
}

/// Phases with one parent, whose waves count among themselves.
#[derive(Default)]
struct Siblings {
    members: Vec<PhaseIndex>,
    /// Between indices of `members`, each with the link that causes it.
    constraints: Vec<Constraint>,
    links: Vec<Link>,
}

impl Graph {
    /// Numbers the waves among each set of siblings, so that each phase comes after all that it, or
    /// anything that it creates, needs. It is an error if a cycle or the pins allow no such numbers.
    ///
    /// This is arithmetic on the graph. To change a repository use `Platform::fix`, which knows what
    /// each engine does with a wave.
    ///
    /// ```
    /// use wavegraph_core::{Graph, PhaseKind, PhaseSpec, RenumberOptions};
    ///
    /// let mut graph = Graph::new();
    /// let shop = graph.insert_phase(PhaseSpec::new("shop", PhaseKind::Application).wave(1))?;
    /// let base = graph.insert_phase(PhaseSpec::new("base", PhaseKind::Application).wave(5))?;
    /// graph.add_need(shop, "Namespace/shop")?;
    /// graph.add_provision(base, "Namespace/shop")?;
    ///
    /// let mut options = RenumberOptions::default();
    /// options.pins.insert(shop, 1);
    /// assert_eq!(graph.renumber(&options)?.waves[&base], 0);
    /// # Ok::<(), wavegraph_core::Error>(())
    /// ```
    pub fn renumber(&self, options: &RenumberOptions) -> Result<Renumbering, Error> {
        for &phase in options.pins.keys() {
            self.index_of(phase)?;
        }
        let mut renumbering = Renumbering {
            waves: BTreeMap::new(),
            changed: Vec::new(),
            is_best: true,
        };
        for siblings in siblings(&self.events, &self.links_without_cycles()?) {
            let items = siblings
                .members
                .iter()
                .map(|&phase| self.item(phase, options));
            let items = items.collect::<Result<Vec<Item>, Error>>()?;
            let problem = Constraints::new(&items, &siblings.constraints).map_err(
                |Unsatisfiable(chain)| {
                    let chain: Vec<Link> = chain
                        .into_iter()
                        .rev()
                        .map(|at| siblings.links[at])
                        .collect();
                    self.impossible("no waves satisfy both the pins and these waits", &chain)
                },
            )?;
            let numbering = match options.minimize {
                Minimize::Edits => problem.fewest_edits(Lean::Later),
                Minimize::Waves => problem.fewest_waves(),
            };
            renumbering.is_best &= numbering.exact;
            for (&phase, wave) in siblings.members.iter().zip(numbering.waves) {
                renumbering.waves.insert(self.id(phase), wave);
                if wave != self.events.phase(phase).wave.unwrap_or(0) {
                    renumbering.changed.push(self.id(phase));
                }
            }
        }
        renumbering.changed.sort_unstable();
        Ok(renumbering)
    }

    fn links_without_cycles(&self) -> Result<Vec<Link>, Error> {
        let order = self.waits().planned();
        if let Some(cycle) = order.cycles.first() {
            return Err(self.impossible("no waves can order this cycle", cycle));
        }
        if let Some(extracted) = order.extracted.first() {
            return Err(Error::Impossible(format!(
                "no waves can order the cycle through {}; the plan names a remedy",
                self.phases[extracted.of].name
            )));
        }
        Ok(order.links)
    }

    fn item(&self, phase: PhaseIndex, options: &RenumberOptions) -> Result<Item, Error> {
        let node = self.events.phase(phase);
        let (wave, cost) = match options.pins.get(&self.id(phase)) {
            Some(&pinned) => (pinned, Cost::Pinned),
            None => (node.wave.unwrap_or(0), Cost::Edit),
        };
        let too_large = |_| {
            Error::Invalid(format!(
                "the wave {wave} of {} does not fit in 32 bits",
                node.name
            ))
        };
        let wave = i32::try_from(wave).map_err(too_large)?;
        Ok(Item { wave, cost })
    }

    fn impossible(&self, problem: &str, links: &[Link]) -> Error {
        let names = Names::of(&self.phases);
        let sentences: Vec<String> = links
            .iter()
            .map(|link| names.sentence(&self.wait(link)))
            .collect();
        Error::Impossible(format!("{problem}: {}", sentences.join("; ")))
    }
}

fn siblings(graph: &EventGraph, links: &[Link]) -> Vec<Siblings> {
    let mut by_parent: BTreeMap<Option<PhaseIndex>, Siblings> = BTreeMap::new();
    let mut place = FxHashMap::default();
    for phase in graph.phase_ids() {
        let members = &mut by_parent
            .entry(graph.phase(phase).parent)
            .or_default()
            .members;
        place.insert(phase, members.len());
        members.push(phase);
    }
    for link in links {
        if let Some((first, then)) = lift_to_siblings(graph, link) {
            let siblings = by_parent.entry(graph.phase(first).parent).or_default();
            siblings.constraints.push(Constraint {
                first: place[&first],
                then: place[&then],
                // Declared order holds within a wave too, so it only must not be reversed.
                strict: link.need().is_some(),
            });
            siblings.links.push(*link);
        }
    }
    by_parent.into_values().collect()
}

/// The two children of the link's lowest common ancestor that hold its ends. `None` if one end creates
/// the other, which no wave can change.
fn lift_to_siblings(graph: &EventGraph, link: &Link) -> Option<(PhaseIndex, PhaseIndex)> {
    let mut first = PhaseIndex::new(link.first);
    let mut then = PhaseIndex::new(link.then);
    // A parent has a lower index than its children, so the end with the later parent is the one to climb.
    while graph.phase(first).parent != graph.phase(then).parent {
        if graph.phase(first).parent > graph.phase(then).parent {
            first = graph.phase(first).parent?;
        } else {
            then = graph.phase(then).parent?;
        }
    }
    (first != then).then_some((first, then))
}
