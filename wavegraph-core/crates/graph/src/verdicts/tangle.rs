//! Breaks all cycles of a vast tangle at once, where finding the shortest one by one would take cubic time.
//!
//! A depth-first search cuts one need out of each cycle that it closes. Those cycles are long, so the one
//! that is shown goes by way of a hub, along two breadth-first trees.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use petgraph::Direction::{self, Incoming, Outgoing};
use petgraph::graph::{EdgeIndex, NodeIndex};
use petgraph::visit::EdgeRef;
use rustc_hash::{FxHashMap, FxHashSet};

use super::blame::Stalled;
use crate::waits::Cause;

/// For each node, the edge that joins it to a node nearer to the hub.
type Tree = FxHashMap<NodeIndex, Option<EdgeIndex>>;

/// Cycles that each start with a need. With those needs met, nothing among `members` is stuck. They must be
/// sorted and strongly connected, wait for nothing else, and have no cycle of gates alone.
pub(super) fn cycles(stalled: &Stalled, members: &[NodeIndex]) -> Vec<Vec<EdgeIndex>> {
    let to_hub = tree(stalled, members, Incoming);
    let from_hub = tree(stalled, members, Outgoing);
    let mut cut = Vec::from_iter(needs_to_cut(stalled, members));
    cut.sort_unstable();
    cut.into_iter()
        .map(|need| cycle_through(stalled, need, &to_hub, &from_hub))
        .collect()
}

fn needs_to_cut(stalled: &Stalled, members: &[NodeIndex]) -> FxHashSet<EdgeIndex> {
    let mut cut = FxHashSet::default();
    let mut freed = FxHashSet::default();
    let mut on_path = FxHashSet::default();
    // For each node, the first of its edges that may still hold it.
    let mut next: FxHashMap<NodeIndex, Option<EdgeIndex>> = members
        .iter()
        .map(|&node| (node, stalled.first_edge(node, Outgoing)))
        .collect();
    for &start in members {
        let mut path = vec![start];
        on_path.insert(start);
        while let Some(&node) = path.last() {
            let Some(edge) = next[&node] else {
                freed.insert(node);
                on_path.remove(&node);
                path.pop();
                continue;
            };
            let awaited = stalled.raw_edges()[edge.index()].target();
            if freed.contains(&awaited) || cut.contains(&edge) {
                // One provider is enough for a resource.
                let is_event = stalled[node].is_some();
                next.insert(node, stalled.next_edge(edge, Outgoing).filter(|_| is_event));
            } else if on_path.insert(awaited) {
                path.push(awaited);
            } else {
                // The path has closed a cycle. Go back to the last need on it.
                while let Some(&last) = path.last() {
                    let is_need = |&edge: &EdgeIndex| matches!(stalled[edge], Some(Cause::Need(_)));
                    if let Some(need) = next[&last].filter(is_need) {
                        cut.insert(need);
                        break;
                    }
                    on_path.remove(&last);
                    path.pop();
                }
            }
        }
    }
    cut
}

fn tree(stalled: &Stalled, members: &[NodeIndex], direction: Direction) -> Tree {
    let hub = members[0];
    let mut tree = Tree::from_iter([(hub, None)]);
    let mut open = VecDeque::from([hub]);
    while let Some(node) = open.pop_front() {
        for edge in stalled.edges_directed(node, direction) {
            let other = match direction {
                Incoming => edge.source(),
                Outgoing => edge.target(),
            };
            if members.binary_search(&other).is_ok()
                && let Entry::Vacant(unseen) = tree.entry(other)
            {
                unseen.insert(Some(edge.id()));
                open.push_back(other);
            }
        }
    }
    tree
}

/// Walks from both ends of `need` towards the hub, until the two walks meet.
fn cycle_through(
    stalled: &Stalled,
    need: EdgeIndex,
    to_hub: &Tree,
    from_hub: &Tree,
) -> Vec<EdgeIndex> {
    let ends = |edge: EdgeIndex| &stalled.raw_edges()[edge.index()];
    let (mut ahead, mut behind) = (ends(need).target(), ends(need).source());
    let (mut forwards, mut backwards) = (vec![need], Vec::new());
    // How many edges each walk had on reaching each of its nodes.
    let (mut reached_forwards, mut reached_backwards) =
        (FxHashMap::default(), FxHashMap::default());
    let meeting = loop {
        reached_forwards.insert(ahead, forwards.len());
        reached_backwards.insert(behind, backwards.len());
        if reached_backwards.contains_key(&ahead) {
            break ahead;
        }
        if reached_forwards.contains_key(&behind) {
            break behind;
        }
        if let Some(edge) = to_hub[&ahead] {
            forwards.push(edge);
            ahead = ends(edge).target();
        }
        if let Some(edge) = from_hub[&behind] {
            backwards.push(edge);
            behind = ends(edge).source();
        }
    };
    forwards.truncate(reached_forwards[&meeting]);
    backwards.truncate(reached_backwards[&meeting]);
    forwards.extend(backwards.into_iter().rev());
    forwards
}
