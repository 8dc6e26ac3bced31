//! Tries out new gates on a copy of the needed view, so that a fix adds only those that are missing and
//! closes no cycle.

use petgraph::algo::has_path_connecting;
use petgraph::graph::{DiGraph, EdgeIndex};
use petgraph::visit::{EdgeFiltered, EdgeRef, Reversed};

use super::{Cause, View, WaitGraph, Waits};
use crate::events::{EventId, PhaseIndex};
use crate::verdicts::NeedStatus;

/// An edge that stands for a need has the phase with that need.
pub struct Precedence(DiGraph<(), Option<PhaseIndex>>);

impl Waits<'_> {
    /// Blocked needs are left out, since they are what a fix is about to change.
    pub fn precedence(self) -> Precedence {
        let whole = &self.storage().graph;
        let mut copy = whole.filter_map(|_, _| Some(()), |_, _| None);
        for edge in whole
            .edge_references()
            .filter(|&edge| self.is_in(View::Needed, edge))
        {
            let needer = match *edge.weight() {
                Some(Cause::Need(need)) if matches!(self.status(need), NeedStatus::Blocked(_)) => {
                    continue;
                }
                Some(Cause::Need(need)) => Some(self.graph.need(need).phase),
                _ => None,
            };
            copy.add_edge(edge.source(), edge.target(), needer);
        }
        Precedence(copy)
    }
}

impl Precedence {
    /// Each pair is an event and one that is to wait for it.
    pub fn add(&mut self, gates: &[(EventId, EventId)]) {
        for &(before, after) in gates {
            self.0
                .add_edge(WaitGraph::node(before), WaitGraph::node(after), None);
        }
    }

    /// Takes back the gates that were added last.
    pub fn undo(&mut self, gates: &[(EventId, EventId)]) {
        for _ in gates {
            self.0.remove_edge(EdgeIndex::new(self.0.edge_count() - 1));
        }
    }

    /// Whether `later` cannot happen before `earlier`, leaving aside the needs of the phase `asker`.
    pub fn precedes(&self, earlier: EventId, later: EventId, asker: Option<PhaseIndex>) -> bool {
        let view =
            EdgeFiltered::from_fn(&self.0, |edge| asker.is_none() || *edge.weight() != asker);
        // An event has few causes and may have very many effects, so the search goes backwards.
        has_path_connecting(
            Reversed(&view),
            WaitGraph::node(later),
            WaitGraph::node(earlier),
            None,
        )
    }
}
