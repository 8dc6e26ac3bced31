//! The wait graph as petgraph holds it, and its edges looked up from either end.

use petgraph::Direction::{self, Incoming, Outgoing};
use petgraph::graph::{DiGraph, NodeIndex};

use super::Cause;
use crate::events::{EventGraph, EventId, GateId, NeedId, ResourceId};

/// A node for each event, then one for each resource. Every edge leads from what comes first: a gate
/// joins two events, a provision leads from an event to a resource, and a need from a resource to the
/// event that it holds. A provision has no cause.
#[derive(Clone, Debug)]
pub(crate) struct WaitGraph {
    pub(super) graph: DiGraph<(), Option<Cause>>,
    events: usize,
}

impl WaitGraph {
    pub(crate) fn of(graph: &EventGraph) -> WaitGraph {
        let events = graph.event_count();
        let nodes = events + graph.resource_ids().len();
        let mut edges = DiGraph::with_capacity(nodes, graph.gates().len() + graph.needs().len());
        for _ in 0..nodes {
            edges.add_node(());
        }
        let node_of = |resource: ResourceId| NodeIndex::new(events + resource.index());
        // petgraph lists a node's edges newest first, and ties should go to what was read first.
        for resource in graph.resource_ids().rev() {
            for given in graph.provisions(resource).iter().rev() {
                edges.add_edge(WaitGraph::node(given.event), node_of(resource), None);
            }
        }
        for id in graph.need_ids().rev() {
            let need = graph.need(id);
            edges.add_edge(
                node_of(need.resource),
                WaitGraph::node(need.holds),
                Some(Cause::Need(id)),
            );
        }
        for id in graph.gate_ids().rev() {
            let gate = graph.gate(id);
            edges.add_edge(
                WaitGraph::node(gate.before),
                WaitGraph::node(gate.after),
                Some(Cause::Gate(id)),
            );
        }
        WaitGraph {
            graph: edges,
            events,
        }
    }

    pub(super) fn node(event: EventId) -> NodeIndex {
        NodeIndex::new(event.index())
    }

    pub(super) fn resource_at(&self, node: NodeIndex) -> ResourceId {
        ResourceId::new(node.index() - self.events)
    }

    pub(crate) fn gates_from(&self, event: EventId) -> impl Iterator<Item = GateId> {
        self.gates(event, Outgoing)
    }

    pub(crate) fn gates_into(&self, event: EventId) -> impl Iterator<Item = GateId> {
        self.gates(event, Incoming)
    }

    pub(crate) fn gates(
        &self,
        event: EventId,
        direction: Direction,
    ) -> impl Iterator<Item = GateId> {
        let edges = self.graph.edges_directed(WaitGraph::node(event), direction);
        edges.filter_map(|edge| match edge.weight() {
            Some(Cause::Gate(gate)) => Some(*gate),
            _ => None,
        })
    }

    pub(crate) fn needs_holding(&self, event: EventId) -> impl Iterator<Item = NeedId> {
        self.needs(WaitGraph::node(event), Incoming)
    }

    pub(crate) fn needs_of(&self, resource: ResourceId) -> impl Iterator<Item = NeedId> {
        self.needs(NodeIndex::new(self.events + resource.index()), Outgoing)
    }

    fn needs(&self, node: NodeIndex, direction: Direction) -> impl Iterator<Item = NeedId> {
        let edges = self.graph.edges_directed(node, direction);
        edges.filter_map(|edge| match edge.weight() {
            Some(Cause::Need(need)) => Some(*need),
            _ => None,
        })
    }

    pub(crate) fn provided_by(&self, event: EventId) -> impl Iterator<Item = ResourceId> {
        self.graph
            .neighbors(WaitGraph::node(event))
            .filter(|node| node.index() >= self.events)
            .map(|node| self.resource_at(node))
    }
}
