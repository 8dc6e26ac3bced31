//! What must happen before what, so that edges are added only where they are needed and close no loop.

use rustc_hash::FxHashSet;

use crate::check::Analysis;
use crate::graph::{EventId, NeedStatus, PhaseId};

pub(super) struct Precedence {
    /// For each event, what it waits for; with the phase whose need that is, unless it is a gate.
    waits: Vec<Vec<(EventId, Option<PhaseId>)>>,
}

impl Precedence {
    pub(super) fn of(analysis: &Analysis) -> Precedence {
        let graph = analysis.graph();
        let mut waits = vec![Vec::new(); graph.event_count()];
        for gate in graph.gates() {
            waits[gate.after.index()].push((gate.before, None));
        }
        let met = graph.need_ids().filter(|&id| {
            matches!(
                analysis.verdicts.status(id),
                NeedStatus::Safe | NeedStatus::Unordered
            )
        });
        for need in met.map(|id| graph.need(id)) {
            if let [only] = graph.provisions(need.resource) {
                waits[need.holds.index()].push((only.event, Some(need.phase)));
            }
        }
        Precedence { waits }
    }

    pub(super) fn add(&mut self, gates: &[(EventId, EventId)]) {
        gates
            .iter()
            .for_each(|&(before, after)| self.waits[after.index()].push((before, None)));
    }

    /// Takes back the gates that were added last.
    pub(super) fn undo(&mut self, gates: &[(EventId, EventId)]) {
        gates
            .iter()
            .for_each(|&(_, after)| _ = self.waits[after.index()].pop());
    }

    /// Whether `later` cannot happen before `earlier`, leaving aside the needs of the phase `asker`.
    pub(super) fn precedes(
        &self,
        earlier: EventId,
        later: EventId,
        asker: Option<PhaseId>,
    ) -> bool {
        let mut seen = FxHashSet::from_iter([later]);
        let mut open = vec![later];
        while let Some(event) = open.pop() {
            if event == earlier {
                return true;
            }
            let waits = self.waits[event.index()]
                .iter()
                .filter(|(_, needer)| asker.is_none() || *needer != asker);
            open.extend(
                waits
                    .map(|&(before, _)| before)
                    .filter(|&before| seen.insert(before)),
            );
        }
        false
    }
}
