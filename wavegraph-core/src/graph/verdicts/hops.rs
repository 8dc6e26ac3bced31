//! A loop of events, told as a loop of phases.

use rustc_hash::FxHashSet;

use super::{Cause, Hop, Loop};
use crate::graph::{EventId, GateKind, Graph, PhaseId, ResourceKind};

/// The phase that cannot be applied while `event` is stuck, if it is one of a phase's own.
pub(super) fn phase_held_at(graph: &Graph, event: EventId) -> Option<PhaseId> {
    let phase = graph.phase_of(event);
    let events = graph.events(phase);
    (event == events.started || event == events.applied).then_some(phase)
}

impl Loop {
    /// Each of `waits` is an event and what makes it wait for the next; the first is the cause.
    pub(super) fn of(
        graph: &Graph,
        waits: &[(EventId, Cause)],
        behind: &FxHashSet<PhaseId>,
    ) -> Loop {
        let mut hops: Vec<Hop> = Vec::new();
        let mut was_inside = false;
        for (&(event, cause), &(awaited, _)) in waits.iter().zip(waits.iter().cycle().skip(1)) {
            let shown = match cause {
                Cause::Need(need) => {
                    let need = graph.need(need);
                    let resource = graph.resource(need.resource);
                    let says_more = !need.user.is_empty() && resource.kind != ResourceKind::Api;
                    let purpose = if says_more {
                        format!(" for {}", need.user)
                    } else {
                        String::new()
                    };
                    was_inside = false;
                    Some((format!("needs {resource}{purpose}"), need.span))
                }
                Cause::Gate(gate) if !graph.gate(gate).reason.is_empty() || hops.is_empty() => {
                    let gate = graph.gate(gate);
                    // Of a run of steps inside one phase, the first says it all.
                    let repeats = std::mem::replace(&mut was_inside, gate.kind == GateKind::Inside)
                        && was_inside;
                    (!repeats).then(|| (gate.reason.to_string(), gate.span))
                }
                Cause::Gate(_) => None,
            };
            let (from, to) = (graph.phase_of(event), graph.phase_of(awaited));
            hops.extend(shown.map(|(reason, span)| Hop {
                from,
                to,
                reason,
                span,
            }));
            hops.last_mut().into_iter().for_each(|last| last.to = to);
        }
        let need_of = |&(_, cause): &(EventId, Cause)| {
            if let Cause::Need(need) = cause {
                Some(need)
            } else {
                None
            }
        };
        let phase = need_of(&waits[0]).map_or(hops[0].from, |need| graph.need(need).phase);
        let stuck = behind.len()
            - graph
                .lineage(phase)
                .filter(|own| behind.contains(own))
                .count();
        Loop {
            cause: waits[0].1,
            phase,
            hops,
            needs: waits.iter().filter_map(need_of).collect(),
            stuck,
        }
    }
}
