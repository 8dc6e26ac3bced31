//! A cycle of events, told as a cycle of phases.

use crate::events::{EventGraph, EventId, GateKind, Need, NeedId, PhaseIndex};
use crate::waits::Cause;
use crate::{ResourceKind, Span};

/// `from` waits for `to`.
#[derive(Clone, Debug)]
pub struct Hop {
    pub from: PhaseIndex,
    pub to: PhaseIndex,
    /// Said of `from`: "needs Namespace/x", "depends on infra".
    pub reason: String,
    pub span: Span,
    pub cause: Cause,
}

/// Waits that keep each other from ever being met.
#[derive(Clone, Debug)]
pub struct Cycle {
    /// The wait that it is blamed on, and that is then assumed met.
    pub cause: Cause,
    pub phase: PhaseIndex,
    /// The shortest cycle, starting with the cause.
    pub hops: Vec<Hop>,
    /// Every need on the cycle, the cause first.
    pub needs: Vec<NeedId>,
}

/// An event on a cycle, and what makes it wait for the next.
#[derive(Clone, Copy)]
pub(super) struct Waiting {
    pub(super) event: EventId,
    pub(super) cause: Cause,
}

impl Cycle {
    /// The first of `waits` is the cause.
    pub(super) fn of(graph: &EventGraph, waits: &[Waiting]) -> Cycle {
        let hops = hops(graph, waits);
        let cause = waits[0].cause;
        let phase = match cause {
            Cause::Need(need) => graph.need(need).phase,
            Cause::Gate(_) => hops[0].from,
        };
        let needs = waits.iter().filter_map(|wait| match wait.cause {
            Cause::Need(need) => Some(need),
            Cause::Gate(_) => None,
        });
        Cycle {
            cause,
            phase,
            hops,
            needs: needs.collect(),
        }
    }
}

/// One hop for each wait that is worth telling. Any other wait lengthens the hop before it.
fn hops(graph: &EventGraph, waits: &[Waiting]) -> Vec<Hop> {
    let mut hops: Vec<Hop> = Vec::new();
    let is_inside =
        |cause| matches!(cause, Cause::Gate(gate) if graph.gate(gate).kind == GateKind::Inside);
    for (wait, awaited) in waits.iter().zip(waits.iter().cycle().skip(1)) {
        let to = graph.phase_of(awaited.event);
        let (reason, span) = match wait.cause {
            Cause::Need(need) => (need_clause(graph, graph.need(need)), graph.need(need).span),
            Cause::Gate(gate) => (graph.gate(gate).reason.to_string(), graph.gate(gate).span),
        };
        match hops.last_mut() {
            // Of a run of steps inside one phase, the first says it all.
            Some(last) if reason.is_empty() || is_inside(last.cause) && is_inside(wait.cause) => {
                last.to = to
            }
            _ => hops.push(Hop {
                from: graph.phase_of(wait.event),
                to,
                reason,
                span,
                cause: wait.cause,
            }),
        }
    }
    hops
}

fn need_clause(graph: &EventGraph, need: &Need) -> String {
    let resource = graph.resource(need.resource);
    // The user of a kind is an object of that kind, which says nothing new.
    if need.user.is_empty() || resource.kind() == ResourceKind::Api {
        format!("needs {resource}")
    } else {
        format!("needs {resource} for {}", need.user)
    }
}

/// The hops that lead from one phase to another. Where a parent creates one child only once another is
/// ready, one hop joins the two children, which is how people think of waves.
pub fn hops_between_phases(graph: &EventGraph, hops: &[Hop]) -> Vec<Hop> {
    let mut between: Vec<Hop> = hops
        .iter()
        .filter(|hop| hop.from != hop.to)
        .cloned()
        .collect();
    let count = between.len();
    let is_child = |hop: &Hop, parent: &Hop| graph.phase(hop.from).parent == Some(parent.from);
    let is_parent_in_between: Vec<bool> = (0..count)
        .map(|at| {
            let (before, after) = (
                &between[(at + count - 1) % count],
                &between[(at + 1) % count],
            );
            count > 2 && is_child(before, &between[at]) && is_child(after, &between[at])
        })
        .collect();
    for at in (0..count).filter(|&at| is_parent_in_between[at]) {
        let Hop {
            to, reason, cause, ..
        } = between[at].clone();
        let child = &mut between[(at + count - 1) % count];
        child.to = to;
        child.reason = format!("{}, which {reason}", child.reason);
        child.cause = cause;
    }
    let hops = between.into_iter().zip(is_parent_in_between);
    hops.filter(|(_, is_merged)| !is_merged)
        .map(|(hop, _)| hop)
        .collect()
}
