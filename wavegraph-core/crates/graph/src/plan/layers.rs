//! The fewest waves, by longest-path layering.

use crate::digraph::Digraph;

pub(super) struct Layers {
    /// Each node's layer, counted from 0.
    pub(super) of: Vec<usize>,
    /// A longest path, as edge indices. No layering can have fewer layers than it has nodes.
    pub(super) proof: Vec<usize>,
    /// The node where that path ends, unless the graph is empty.
    pub(super) last: Option<usize>,
}

/// Puts every node in the earliest layer after all its predecessors. `None` if there is a cycle.
pub(super) fn fewest_layers(graph: &Digraph) -> Option<Layers> {
    let mut of = vec![0; graph.node_count()];
    let mut held_by = vec![None; graph.node_count()];
    for node in graph.topological_order()? {
        for (to, edge) in graph.edges(node) {
            // Of several longest paths, the proof takes the one through the phases that were read first.
            let is_better =
                of[to] <= of[node] || of[to] == of[node] + 1 && held_by[to] > Some((node, edge));
            if is_better {
                of[to] = of[node] + 1;
                held_by[to] = Some((node, edge));
            }
        }
    }
    let last = (0..graph.node_count()).rev().max_by_key(|&node| of[node]);
    let backwards = std::iter::successors(last.and_then(|node| held_by[node]), |&(node, _)| {
        held_by[node]
    });
    let mut proof: Vec<usize> = backwards.map(|(_, edge)| edge).collect();
    proof.reverse();
    Some(Layers { of, proof, last })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{every_numbering, seeded};

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn no_numbering_has_fewer_layers(edges in prop::collection::vec((0..5usize, 0..5usize), 0..7)) {
            let fewest = every_numbering(5, 0..5)
                .filter(|wave| edges.iter().all(|&(from, to)| wave[from] < wave[to]))
                .filter_map(|wave| wave.into_iter().max())
                .min();
            let layers = fewest_layers(&Digraph::new(5, edges.iter().copied()));
            prop_assert_eq!(layers.as_ref().map(|layers| layers.proof.len() as i64), fewest);
            if let Some(Layers { of, proof, .. }) = layers {
                prop_assert!(edges.iter().all(|&(from, to)| of[from] < of[to] && of[to] <= proof.len()));
                prop_assert!(proof.windows(2).all(|pair| edges[pair[0]].1 == edges[pair[1]].0));
            }
        }
    }
}
