//! Judges every need of a graph.
//!
//! Events run to a fixed point. Where they stall, a cycle is recorded, its cause is assumed met, and
//! they go on. A need is then safe if its attempt could not happen with all its providers removed.

mod blame;
mod cycle;
mod nearby;
mod questions;
mod run;
mod sweep;
mod tangle;
#[cfg(test)]
mod tests;

pub use cycle::{Cycle, Hop, hops_between_phases};
pub use questions::Dependence;
use questions::Questions;
use run::Run;

use crate::Attempts;
use crate::events::{EventGraph, EventId, NeedId};
use crate::waits::{Cause, WaitGraph};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NeedStatus {
    /// The resource exists before anything here runs.
    Granted,
    /// A provider is enforced to come first, or lateness is harmless.
    Safe,
    /// Nothing here provides it: a prerequisite, unless the need is implied.
    Unprovided,
    /// The consumer must come before the webhook's configuration, so there is no need.
    Lapsed,
    /// It comes, but nothing makes it come first. The need's retry policy gives the outcome.
    Unordered,
    /// It never comes; the index is into `Verdicts::cycles`.
    Blocked(usize),
}

#[derive(Clone, Debug)]
pub struct Verdicts {
    statuses: Vec<NeedStatus>,
    /// The needs that keep their event from happening until they are met.
    holding: Vec<NeedId>,
    pub cycles: Vec<Cycle>,
    pub(crate) wait_graph: WaitGraph,
}

impl Verdicts {
    pub fn of(graph: &EventGraph) -> Verdicts {
        let _span = tracing::debug_span!("judge").entered();
        let wait_graph = WaitGraph::of(graph);
        let mut statuses: Vec<_> = graph
            .need_ids()
            .map(|need| status_by_supply(graph, need))
            .collect();
        let is_open = |need: NeedId| match statuses[need.index()] {
            NeedStatus::Unordered => true,
            // A webhook without a backend may still be registered too late to matter.
            NeedStatus::Unprovided => graph.need(need).armed_by.is_some(),
            _ => false,
        };
        let (webhooks, others): (Vec<_>, Vec<_>) = graph
            .need_ids()
            .filter(|&need| is_open(need))
            .partition(|&need| graph.need(need).armed_by.is_some());

        let mut holding: Vec<_> = others
            .iter()
            .copied()
            .filter(|&need| graph.need(need).attempts() != Attempts::GoesOn)
            .collect();
        let mut run = Run::to_the_end(graph, &wait_graph, &holding, &[]);
        let armed = judge_webhooks(&run, &webhooks, &mut statuses);
        if !armed.is_empty() {
            holding.extend(armed);
            run = Run::to_the_end(graph, &wait_graph, &holding, &[]);
        }

        for &(need, found) in &run.blocked {
            statuses[need.index()] = NeedStatus::Blocked(found);
        }
        for need in graph.need_ids() {
            if statuses[need.index()] == NeedStatus::Unordered
                && graph.need(need).attempts() == Attempts::InOrder
            {
                statuses[need.index()] = NeedStatus::Safe;
            }
        }
        let doubtful: Vec<_> = others
            .into_iter()
            .filter(|need| statuses[need.index()] == NeedStatus::Unordered)
            .collect();
        for (need, is_safe) in doubtful.iter().zip(provided_first(&run, &doubtful)) {
            if is_safe {
                statuses[need.index()] = NeedStatus::Safe;
            }
        }
        let cycles = run.cycles;
        tracing::debug!(needs = statuses.len(), cycles = cycles.len(), "judged");
        Verdicts {
            statuses,
            holding,
            cycles,
            wait_graph,
        }
    }

    pub fn status(&self, need: NeedId) -> NeedStatus {
        self.statuses[need.index()]
    }

    /// For each of `needs`, whether a provider is enforced to come before its first attempt.
    pub(crate) fn provided_first(&self, graph: &EventGraph, needs: &[NeedId]) -> Vec<bool> {
        if needs.is_empty() {
            return Vec::new();
        }
        provided_first(&self.replay(graph), needs)
    }

    /// The run again, with the cause of each cycle assumed met from the start, so that it never stalls.
    fn replay<'a>(&'a self, graph: &'a EventGraph) -> Run<'a> {
        let mut holding = self.holding.clone();
        holding.retain(|&need| !matches!(self.status(need), NeedStatus::Blocked(_)));
        let blamed = self.cycles.iter().filter_map(|cycle| match cycle.cause {
            Cause::Gate(gate) => Some(gate),
            Cause::Need(_) => None,
        });
        Run::to_the_end(
            graph,
            &self.wait_graph,
            &holding,
            &blamed.collect::<Vec<_>>(),
        )
    }

    /// For each event, the numbers of those `groups` without whose events it could not happen.
    pub fn dependence_on(&self, graph: &EventGraph, groups: &[&[EventId]]) -> Dependence {
        Dependence::on(&self.replay(graph), groups)
    }
}

/// A need that something here provides is unordered until more is known.
fn status_by_supply(graph: &EventGraph, need: NeedId) -> NeedStatus {
    let resource = graph.need(need).resource;
    if graph.is_granted(resource) {
        NeedStatus::Granted
    } else if graph.provisions(resource).is_empty() {
        NeedStatus::Unprovided
    } else {
        NeedStatus::Unordered
    }
}

fn provided_first(run: &Run<'_>, needs: &[NeedId]) -> Vec<bool> {
    let mut questions = Questions::default();
    for need in needs.iter().map(|&need| run.graph.need(need)) {
        questions.ask_of_resource(run.graph, need.resource, need.attempt);
    }
    questions.answers(run)
}

/// Settles the webhook needs that are safe or lapse, and returns those that are sure to be armed
/// before their backend is sure to answer. Only those can hold anything.
fn judge_webhooks(run: &Run<'_>, webhooks: &[NeedId], statuses: &mut [NeedStatus]) -> Vec<NeedId> {
    let mut open = Vec::new();
    for (&need, is_safe) in webhooks.iter().zip(provided_first(run, webhooks)) {
        if is_safe {
            statuses[need.index()] = NeedStatus::Safe;
        } else {
            open.push(need);
        }
    }
    let (mut armed_first, mut applied_first) = (Questions::default(), Questions::default());
    for need in open.iter().map(|&need| run.graph.need(need)) {
        let armed_by = need.armed_by.unwrap_or(need.attempt);
        armed_first.ask(armed_by, need.attempt);
        applied_first.ask(need.holds, armed_by);
    }
    for (need, lapses) in open.iter().zip(applied_first.answers(run)) {
        if lapses {
            statuses[need.index()] = NeedStatus::Lapsed;
        }
    }
    let armed = open.into_iter().zip(armed_first.answers(run));
    armed
        .filter(|&(need, is_armed)| is_armed && statuses[need.index()] == NeedStatus::Unordered)
        .map(|(need, _)| need)
        .collect()
}
