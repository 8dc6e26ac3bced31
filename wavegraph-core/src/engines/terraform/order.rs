//! Orders things that depend on each other, without recursion.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

/// The numbers below `count` in groups that depend on each other, each after all that it depends on.
/// An edge goes from what depends to what it depends on.
pub(super) fn groups(
    count: usize,
    edges: impl IntoIterator<Item = (usize, usize)>,
) -> Vec<Vec<usize>> {
    let mut graph = DiGraph::<(), ()>::with_capacity(count, count);
    for _ in 0..count {
        graph.add_node(());
    }
    graph.extend_with_edges(
        edges
            .into_iter()
            .map(|(from, to)| (NodeIndex::new(from), NodeIndex::new(to))),
    );
    let numbers = |group: Vec<NodeIndex>| group.into_iter().map(NodeIndex::index).collect();
    kosaraju_scc(&graph).into_iter().map(numbers).collect()
}

/// As `groups`, in one list. The members of a loop come in no particular order.
pub(super) fn sorted(count: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Vec<usize> {
    groups(count, edges).concat()
}

/// For each number, that of its group: two are in one loop when these are equal.
pub(super) fn group_numbers(
    count: usize,
    edges: impl IntoIterator<Item = (usize, usize)>,
) -> Vec<usize> {
    let mut numbers = vec![0; count];
    for (number, group) in groups(count, edges).into_iter().enumerate() {
        group
            .into_iter()
            .for_each(|member| numbers[member] = number);
    }
    numbers
}

/// The numbers in rounds, each depending only on earlier rounds, loops aside.
pub(super) fn rounds(needs: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let edges = needs
        .iter()
        .enumerate()
        .flat_map(|(from, all)| all.iter().map(move |&to| (from, to)));
    let mut round_of: Vec<Option<usize>> = vec![None; needs.len()];
    let mut rounds: Vec<Vec<usize>> = Vec::new();
    for member in sorted(needs.len(), edges) {
        let round = needs[member]
            .iter()
            .filter_map(|&need| round_of[need])
            .max()
            .map_or(0, |last| last + 1);
        round_of[member] = Some(round);
        rounds.resize(rounds.len().max(round + 1), Vec::new());
        rounds[round].push(member);
    }
    rounds
}

/// Marks `starts` and all that `next` leads to from them.
pub(super) fn reach<I: IntoIterator<Item = usize>>(
    count: usize,
    starts: impl IntoIterator<Item = usize>,
    next: impl Fn(usize) -> I,
) -> Vec<bool> {
    let mut reached = vec![false; count];
    let mut open: Vec<usize> = starts.into_iter().collect();
    while let Some(member) = open.pop() {
        if !std::mem::replace(&mut reached[member], true) {
            open.extend(next(member));
        }
    }
    reached
}
