//! Judging a graph.

use indexmap::IndexMap;

use super::{Graph, PhaseId, UnitOrder};
use crate::events::{NeedId, PhaseIndex, UnitEdge, Units};
use crate::verdicts::{Cycle, Hop, NeedStatus};
use crate::waits::Cause;
use crate::{Assumption, BlindSpot, Location, Outcome, Wait};

/// A reason why a [`Graph`] would not come up, or not smoothly.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// How grave it is.
    pub outcome: Outcome,
    /// The phase that waits.
    pub phase: PhaseId,
    /// What it waits for, or `None` for a cycle of declared order alone.
    pub need: Option<String>,
    /// The shortest cycle, from `phase` on: each waits for the next, and the last for the first. Empty
    /// if no cycle is the cause.
    pub cycle: Vec<PhaseId>,
    /// Why each phase of `cycle` waits for the next.
    pub waits: Vec<Wait>,
    /// What happens, in one sentence.
    pub reason: String,
    /// The line that causes it.
    pub location: Option<Location>,
}

impl Graph {
    /// Every cycle that keeps the graph from coming up, inside a Terraform state too. One never hides
    /// another.
    pub fn verdicts(&self) -> Vec<Verdict> {
        let mut verdicts = self.all_verdicts();
        verdicts.retain(|verdict| verdict.outcome == Outcome::Blocked && !verdict.cycle.is_empty());
        verdicts
    }

    /// The cycles, and also each need that may be met too late, gravest first. What comes of such a need
    /// depends on its [`RetryPolicy`](crate::RetryPolicy).
    pub fn all_verdicts(&self) -> Vec<Verdict> {
        let waits = self.waits();
        let cycles = waits.verdicts().cycles.iter();
        let mut verdicts: Vec<Verdict> = cycles.map(|cycle| self.verdict_of_cycle(cycle)).collect();
        for (&state, units) in &waits.graph.units {
            let edges = gravest_strict_edges(units).into_iter();
            verdicts.extend(edges.map(|edge| self.verdict_of_units(state, units, edge)));
        }
        let mut late: IndexMap<_, (Outcome, NeedId)> = IndexMap::new();
        for (id, need) in waits.graph.need_ids().zip(waits.graph.needs()) {
            if let Some(outcome) = waits.outcome(id) {
                let gravest = late
                    .entry((need.phase, need.resource))
                    .or_insert((outcome, id));
                *gravest = (outcome, id).min(*gravest);
            }
        }
        for (outcome, need) in late.into_values() {
            if !matches!(waits.status(need), NeedStatus::Blocked(_)) {
                verdicts.push(self.verdict_of_need(need, outcome));
            }
        }
        verdicts.sort_by_key(|verdict| verdict.outcome);
        verdicts
    }

    /// What the verdicts take on trust: why each granted or excused need is not among them.
    pub fn assumptions(&self) -> Vec<Assumption> {
        self.waits().assumptions(&self.locator())
    }

    /// What could not be read when the graph was loaded from a repository.
    pub fn blind_spots(&self) -> Vec<BlindSpot> {
        self.waits().blind_spots(&self.locator())
    }

    fn verdict_of_cycle(&self, cycle: &Cycle) -> Verdict {
        let waits: Vec<Wait> = cycle.hops.iter().map(|hop| self.wait_of_hop(hop)).collect();
        let clause = |hop: &Hop| format!("{} {}", self.events.phase(hop.from).name, hop.reason);
        let clauses: Vec<String> = cycle.hops.iter().map(clause).collect();
        Verdict {
            outcome: Outcome::Blocked,
            phase: self.id(cycle.phase),
            need: waits[0].need.clone(),
            cycle: cycle.hops.iter().map(|hop| self.id(hop.from)).collect(),
            reason: clauses.join("; "),
            location: waits[0].location.clone(),
            waits,
        }
    }

    fn wait_of_hop(&self, hop: &Hop) -> Wait {
        let graph = self.waits().graph;
        Wait {
            from: graph.phase(hop.from).id.clone(),
            to: graph.phase(hop.to).id.clone(),
            reason: hop.reason.clone(),
            need: match hop.cause {
                Cause::Need(need) => Some(graph.resource(graph.need(need).resource).to_string()),
                Cause::Gate(_) => None,
            },
            location: self.locate(hop.span, hop.from),
        }
    }

    fn verdict_of_need(&self, id: NeedId, outcome: Outcome) -> Verdict {
        let graph = self.waits().graph;
        let need = graph.need(id);
        let resource = graph.resource(need.resource);
        let name = &graph.phase(need.phase).name;
        let reason = match graph.provisions(need.resource).first() {
            None => format!("{name} needs {resource}, which nothing provides"),
            Some(given) => format!(
                "{name} needs {resource} from {}, and nothing makes it wait: {}",
                graph.phase(graph.phase_of(given.event)).name,
                need.retry_policy
            ),
        };
        Verdict {
            outcome,
            phase: self.id(need.phase),
            need: Some(resource.to_string()),
            cycle: Vec::new(),
            waits: Vec::new(),
            reason,
            location: self.locate(need.span, need.phase),
        }
    }

    /// A state with a strict edge inside waits for itself.
    fn verdict_of_units(&self, state: PhaseIndex, units: &Units, edge: &UnitEdge) -> Verdict {
        let phase = self.events.phase(state);
        let first = &units.units[edge.first].address;

        let wait = Wait {
            from: phase.id.clone(),
            to: phase.id.clone(),
            reason: units.describe(edge),
            need: Some(first.to_string()),
            location: self.locate(edge.span, state),
        };
        let is_blocked = edge.order == UnitOrder::Strict;
        Verdict {
            outcome: if is_blocked {
                Outcome::Blocked
            } else {
                Outcome::Fragile
            },
            phase: self.id(state),
            need: wait.need.clone(),
            cycle: vec![self.id(state)],
            reason: format!("{} {}", phase.name, wait.reason),
            location: wait.location.clone(),
            waits: vec![wait],
        }
    }
}

/// One edge for each unit that others cannot be planned without.
fn gravest_strict_edges(units: &Units) -> Vec<&UnitEdge> {
    let mut gravest: IndexMap<usize, &UnitEdge> = IndexMap::new();
    for edge in units.strict_edges() {
        let known = gravest.entry(edge.first).or_insert(edge);
        if edge.order > known.order {
            *known = edge;
        }
    }
    gravest.into_values().collect()
}
