//! petgraph's algorithms on nodes that are plain numbers.
//!
//! Each edge keeps its index in the list that it came from, so callers can look up what it means.
//! Nothing here recurses, since a chain may be a hundred thousand deep.

use fixedbitset::FixedBitSet;
use petgraph::algo::{astar, kosaraju_scc, toposort};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, EdgeFiltered, EdgeRef, GraphBase, IntoEdges, Visitable};

pub struct Digraph(DiGraph<(), u32>);

impl Digraph {
    pub fn new(nodes: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Digraph {
        Digraph::with_indices(nodes, edges.into_iter().enumerate())
    }

    /// A graph in which each node has edges to those on its list.
    pub fn of_lists(lists: &[Vec<usize>]) -> Digraph {
        let edges = lists
            .iter()
            .enumerate()
            .flat_map(|(from, list)| list.iter().map(move |&to| (from, to)));
        Digraph::new(lists.len(), edges)
    }

    /// A graph of some edges of a longer list, each with its index in that list.
    pub fn with_indices(
        nodes: usize,
        edges: impl Iterator<Item = (usize, (usize, usize))>,
    ) -> Digraph {
        let edges: Vec<_> = edges
            .map(|(index, (from, to))| (from as u32, to as u32, index as u32))
            .collect();
        let mut graph = DiGraph::with_capacity(nodes, edges.len());
        for _ in 0..nodes {
            graph.add_node(());
        }
        // petgraph lists a node's edges newest first, and ties should go to the edge given first.
        for (from, to, index) in edges.into_iter().rev() {
            graph.add_edge(from.into(), to.into(), index);
        }
        Digraph(graph)
    }

    pub fn node_count(&self) -> usize {
        self.0.node_count()
    }

    /// The target and index of each edge that leaves `node`, in the order given.
    pub fn edges(&self, node: usize) -> impl Iterator<Item = (usize, usize)> {
        let edges = self.0.edges(NodeIndex::new(node));
        edges.map(|edge| (edge.target().index(), *edge.weight() as usize))
    }

    /// The nodes with every edge pointing forward, or `None` if there is a cycle.
    pub fn topological_order(&self) -> Option<Vec<usize>> {
        let order = toposort(&self.0, None).ok()?;
        Some(order.into_iter().map(NodeIndex::index).collect())
    }

    /// The strongly connected components, each after all that its edges lead to.
    pub fn groups(&self) -> Vec<Vec<usize>> {
        // Unlike petgraph's Tarjan, its Kosaraju does not recurse.
        let groups = kosaraju_scc(&self.0).into_iter();
        groups
            .map(|members| members.into_iter().map(NodeIndex::index).collect())
            .collect()
    }

    /// Each node's strongly connected component, numbered so that no edge leads to a lower one.
    pub fn components(&self) -> Vec<usize> {
        let mut component = vec![0; self.node_count()];
        for (number, members) in kosaraju_scc(&self.0).into_iter().rev().enumerate() {
            for node in members {
                component[node.index()] = number;
            }
        }
        component
    }

    /// The nodes in rounds, so that every edge that is on no cycle leads to an earlier round.
    pub fn rounds(&self) -> Vec<Vec<usize>> {
        let mut round_of: Vec<Option<usize>> = vec![None; self.node_count()];
        let mut rounds: Vec<Vec<usize>> = Vec::new();
        for node in self.groups().concat() {
            let latest = self.edges(node).filter_map(|(to, _)| round_of[to]).max();
            let round = latest.map_or(0, |latest| latest + 1);
            round_of[node] = Some(round);
            rounds.resize(rounds.len().max(round + 1), Vec::new());
            rounds[round].push(node);
        }
        rounds
    }

    /// `starts`, and every node that edges lead to from them.
    pub fn reached_from(&self, starts: impl IntoIterator<Item = usize>) -> FixedBitSet {
        let mut search = Dfs::empty(&self.0);
        search.stack.extend(starts.into_iter().map(NodeIndex::new));
        while search.next(&self.0).is_some() {}
        search.discovered
    }

    /// The edges of a shortest path over `usable` edges. From a node to itself it is empty.
    pub fn path(
        &self,
        start: usize,
        end: usize,
        usable: impl Fn(usize) -> bool,
    ) -> Option<Vec<usize>> {
        let graph = EdgeFiltered::from_fn(&self.0, |edge| usable(*edge.weight() as usize));
        let path = shortest_path(&graph, NodeIndex::new(start), NodeIndex::new(end))?;
        Some(path.iter().map(|edge| *edge.weight() as usize).collect())
    }

    /// The edges whose ends a longer path joins too: those that a transitive reduction removes.
    ///
    /// Every edge must lead to a node of lower `rank`, so that a search can stop below its lowest goal.
    /// After `budget` steps the remaining edges are taken not to be implied.
    pub fn implied_edges(&self, rank: impl Fn(usize) -> usize, mut budget: usize) -> Vec<usize> {
        // The last node from which a path of two or more edges was found to each node.
        let mut reached_from = vec![usize::MAX; self.node_count()];
        let mut implied = Vec::new();
        for node in 0..self.node_count() {
            let mut open: Vec<usize> = self.edges(node).map(|(to, _)| to).collect();
            let lowest = open.iter().map(|&to| rank(to)).min().unwrap_or(0);
            while budget > 0
                && let Some(reached) = open.pop()
            {
                for (to, _) in self.edges(reached) {
                    budget = budget.saturating_sub(1);
                    if rank(to) >= lowest && reached_from[to] != node {
                        reached_from[to] = node;
                        open.push(to);
                    }
                }
            }
            let found = self.edges(node).filter(|&(to, _)| reached_from[to] == node);
            implied.extend(found.map(|(_, edge)| edge));
        }
        implied
    }
}

/// A path with the fewest edges. Between two nodes it takes the first edge that `graph` lists.
pub(crate) fn shortest_path<G>(
    graph: G,
    start: NodeIndex,
    end: NodeIndex,
) -> Option<Vec<G::EdgeRef>>
where
    G: IntoEdges + Visitable + GraphBase<NodeId = NodeIndex>,
{
    let (_, nodes) = astar(graph, start, |node| node == end, |_| 1_u32, |_| 0)?;
    nodes
        .windows(2)
        .map(|pair| graph.edges(pair[0]).find(|edge| edge.target() == pair[1]))
        .collect()
}
